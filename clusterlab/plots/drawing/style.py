"""What the matplotlib drawings share: colours, labels that fit, and fonts for other scripts."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any  # noqa: TID251 (for matplotlib's keywords)

import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from clusterlab.arrays import Floats
from clusterlab.plots.panels import FAINT, INK, LIGHT, NEUTRAL

SMALLEST = 7  # points: journals refuse smaller lettering
LARGEST_NAME = 9
LETTER_WIDTH = 0.6  # of its height, in a line of ordinary text
LINE_HEIGHT = 1.2  # of the lettering's size
MIN_GAP = 2  # points between two labels side by side, or they read as one
MAX_STRIDE = 6  # if fewer than one name in so many would fit, they would tell the reader nothing
MARKERS = "o^sDvP"
BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}  # for a legend
ABOVE: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderpad": 0}
LEGEND: dict[str, Any] = {"fontsize": 8, "title_fontsize": 8, "frameon": False, "alignment": "left"}
GREYS = {NEUTRAL: "#707070", INK: "black", FAINT: "#c4c4c4"}

DEFAULT_FONT = "DejaVu Sans"


def colour(index: int) -> str:
    return GREYS.get(index, LIGHT[index % len(LIGHT)])


def badge(index: int) -> dict[str, Any]:
    """The style of a cluster's number."""
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour(index)}
    return {"bbox": box, "ha": "center", "va": "center", "fontsize": 8, "fontweight": "bold"}


def legend_columns(labels: Sequence[str], inches: float) -> int:
    letters = 5 + LETTER_WIDTH * max(map(len, labels))  # its mark and its margins take five
    return max(1, int(inches / (letters * LEGEND["fontsize"] / 72)))


def write(
    ax: Axes, text: object, at: Sequence[float] | Floats, offset: tuple[int, int], **style: Any
) -> Text:
    """So many points to the right of a place in the data, and so many above it."""
    x, y = at
    return ax.annotate(str(text), (x, y), offset, textcoords="offset points", **style)


def round_numbers(low: float, high: float, most: int, steps: Sequence[int]) -> Floats:
    ticks = np.array(MaxNLocator(most, steps=steps).tick_values(low, high))
    return ticks[(low <= ticks) & (ticks <= high)]


def fit_names(ax: Axes, axis: Axis, places: Sequence[float], names: Sequence[str]) -> bool:
    """Name the places along an axis, if there is room. The figure must be laid out already."""
    pitch = _pitch(ax, axis, len(names))
    if pitch < SMALLEST:
        axis.set_ticks([])
        return False
    _set_names(axis, places, names, pitch)
    return True


def thin_names(ax: Axes, axis: Axis, names: Sequence[str]) -> None:
    """Name every row or column, or every second, and so on. The figure must be laid out already."""
    pitch = _pitch(ax, axis, len(names))
    stride = math.ceil(LINE_HEIGHT * SMALLEST / pitch)
    if stride > MAX_STRIDE:
        axis.set_ticks([])
        return
    _set_names(axis, range(0, len(names), stride), names[::stride], pitch * stride)
    axis.set_tick_params(length=2 if stride > 1 else 0)  # to show which of them has the name


def _pitch(ax: Axes, axis: Axis, places: int) -> float:
    """The points from one place to the next, if they fill the length of `ax`."""
    pixels = ax.bbox.width if isinstance(axis, XAxis) else ax.bbox.height
    return pixels * 72 / ax.figure.dpi / max(places, 1)


def _width(text: str, size: float) -> float:
    """In points. It is measured, since "M11" is far wider than three ordinary letters."""
    font = FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _set_names(axis: Axis, places: Sequence[float], names: Sequence[str], pitch: float) -> None:
    size = float(np.clip(0.8 * pitch, SMALLEST, LARGEST_NAME))
    across = isinstance(axis, XAxis)
    level = not across or all(_width(name, size) + MIN_GAP < pitch for name in names)
    axis.set_ticks(places, names, fontsize=size, rotation=0 if level else 90)
    for label in axis.get_ticklabels():
        keep_text_literal(label)


def crowded_out(texts: Iterable[Text], dpi: float) -> list[Text]:
    """Those that would touch one that comes before them. The figure must be laid out already."""
    gap = MIN_GAP * dpi / 72
    kept: list[Bbox] = []
    crowded = []
    for text in texts:
        box = text.get_window_extent()
        if Bbox([[box.x0 - gap, box.y0], [box.x1 + gap, box.y1]]).count_overlaps(kept):
            crowded.append(text)
        else:
            kept.append(box)
    return crowded


def wrap(text: Text, inches: float) -> None:
    """Break its lines so that it is no wider than this."""
    letters = inches * 72 / (LETTER_WIDTH * float(text.get_fontsize()))
    bolder = 1.1 if text.get_fontweight() == "bold" else 1
    text.set_text(textwrap.fill(text.get_text(), max(int(letters / bolder), 8)))


@cache
def family_with(character: str) -> str | None:
    fonts = font_manager.fontManager.ttflist
    for font in sorted(fonts, key=lambda f: (f.name != DEFAULT_FONT, f.weight != 400, f.name)):
        stand_in = "Last Resort" in font.name  # it has a box for every character
        if not stand_in and font_manager.get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return None


def unusual(text: Text) -> list[str]:
    return [each for each in text.get_text() if not each.isascii() and each.isprintable()]


def keep_text_literal(drawing: Artist) -> None:
    """A name with dollar signs in it is not a formula, and one in another script needs its font."""
    for text in drawing.findobj(Text):
        text.set_parse_math(False)
        families = set(filter(None, map(family_with, unusual(text)))) - {DEFAULT_FONT}
        if families:
            text.set_fontfamily([DEFAULT_FONT, *sorted(families), "sans-serif"])


def undrawable(drawing: Artist) -> str | None:
    """The first text that no installed font can draw."""
    lacking = (text for text in drawing.findobj(Text) if not all(map(family_with, unusual(text))))
    return next((text.get_text() for text in lacking), None)
