"""What the matplotlib drawings share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from clusterlab.arrays import Floats
from clusterlab.plots.palette import LIGHT
from clusterlab.plots.panels import FAINT, INK, NEUTRAL

MARKERS = "o^sDvP"
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}  # for a legend
GREYS = {NEUTRAL: "#707070", INK: "black", FAINT: "#c4c4c4"}


def colour(index: int) -> str:
    return GREYS.get(index, LIGHT[index % len(LIGHT)])


def badge(index: int) -> dict[str, Any]:
    """The style of a group's number."""
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour(index)}
    return {"bbox": box, "ha": "center", "va": "center", "fontsize": 8, "fontweight": "bold"}


def write(ax: Axes, text: object, at: Any, offset: tuple[int, int], **style: Any) -> Text:
    """So many points to the right of a place in the data, and so many above it."""
    return ax.annotate(str(text), tuple(at), offset, textcoords="offset points", **style)


def round_numbers(low: float, high: float, most: int, **options: Any) -> Floats:
    ticks = np.array(MaxNLocator(most, **options).tick_values(low, high))
    return ticks[(low <= ticks) & (ticks <= high)]


def text_size(ax: Axes, labels: int, across: bool = True) -> float:
    """The font size at which so many labels fit side by side, or one above another."""
    return min(9, 0.8 * (ax.bbox.width if across else ax.bbox.height) * 72 / ax.figure.dpi / labels)


def fit_columns(ax: Axes) -> None:
    """Stand up names that would touch. The figure must be laid out already, legend and all."""
    names = ax.get_xticklabels()
    room = ax.bbox.width / max(len(names), 1)
    if any(name.get_window_extent().width > 0.9 * room for name in names):
        ax.tick_params("x", labelrotation=90, labelsize=text_size(ax, len(names)))


def label_columns(ax: Axes, labels: Sequence[str], size: float) -> None:
    """Level if they fit, else upright."""
    letters = max(map(len, labels), default=0) * len(labels)
    level = 0.5 * size * letters < ax.bbox.width * 72 / ax.figure.dpi
    ax.set_xticks(range(len(labels)), labels, rotation=0 if level else 90, fontsize=size - level)
