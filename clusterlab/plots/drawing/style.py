"""What the matplotlib drawings share."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from clusterlab.plots.palette import LIGHT
from clusterlab.plots.panels import FAINT, INK, NEUTRAL

MARKERS = "o^sDvP"
BADGE: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8, "fontweight": "bold"}


def colour(index: int) -> str:
    return {NEUTRAL: "#707070", INK: "black", FAINT: "#c4c4c4"}.get(
        index, LIGHT[index % len(LIGHT)]
    )


def badge(index: int) -> dict[str, Any]:
    return {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour(index)}


def text_size(ax: Axes, labels: int, across: bool = True) -> float:
    """The font size at which so many labels fit side by side, or one above another."""
    return min(9, 0.8 * (ax.bbox.width if across else ax.bbox.height) * 72 / ax.figure.dpi / labels)


def label_columns(ax: Axes, labels: Sequence[str], size: float) -> None:
    """Level if they fit, else upright."""
    letters = max(map(len, labels), default=0) * len(labels)
    level = 0.5 * size * letters < ax.bbox.width * 72 / ax.figure.dpi
    ax.set_xticks(range(len(labels)), labels, rotation=0 if level else 90, fontsize=size - level)
