"""What the matplotlib drawings share."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from clusterlab.arrays import Floats
from clusterlab.plots.drawing.fonts import keep_text_literal
from clusterlab.plots.palette import LIGHT
from clusterlab.plots.panels import FAINT, INK, NEUTRAL

SMALLEST = 7  # points: journals refuse smaller lettering
LARGEST_NAME = 9
LETTER_WIDTH = 0.6  # of its height, in a line of ordinary text
MARKERS = "o^sDvP"
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}  # for a legend
LEGEND: dict[str, Any] = {"fontsize": 8, "title_fontsize": 8, "frameon": False, "alignment": "left"}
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


def fit_names(ax: Axes, axis: Axis, places: Sequence[float], names: Sequence[str]) -> bool:
    """Name the places along an axis, if there is room. The figure must be laid out already."""
    across = axis is ax.xaxis
    length = (ax.bbox.width if across else ax.bbox.height) * 72 / ax.figure.dpi
    pitch = length / max(len(names), 1)
    if pitch < SMALLEST:
        axis.set_ticks([])
        return False
    size = float(np.clip(0.8 * pitch, SMALLEST, LARGEST_NAME))
    level = not across or LETTER_WIDTH * size * max(map(len, names), default=0) < pitch
    axis.set_ticks(places, names, fontsize=size, rotation=0 if level else 90)
    for label in axis.get_ticklabels():
        keep_text_literal(label)
    return True


def wrap(text: Text, inches: float) -> None:
    """Break its lines so that it is no wider than this."""
    letters = inches * 72 / (LETTER_WIDTH * float(text.get_fontsize()))
    bolder = 1.1 if text.get_fontweight() == "bold" else 1
    text.set_text(textwrap.fill(text.get_text(), max(int(letters / bolder), 8)))
