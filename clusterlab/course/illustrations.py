"""What the lessons show besides results: the trilobite of lesson 00, and source code."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.plots.panels import LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The animal lies along the x axis, with its head on the left.
FRONT, NECK, HIPS, TAIL = 0.0, 3.0, 7.8, 10.0
HALF_WIDTH = 2.8  # of the head
SEGMENTS = 8
GLABELLA_FRONT, GLABELLA_WIDTH = 0.5, 1.9
SHELL, RAISED, INK = "#ece5d8", "#d3c5aa", "#595959"


def draw_trilobite() -> "Figure":
    """A simplified trilobite from above, with the three lengths of lesson 00.

    Returns
    -------
    Figure

    Examples
    --------
    >>> from clusterlab.course import draw_trilobite
    >>> figure = draw_trilobite()
    """
    from clusterlab.plots.drawing.figures import NotebookFigure

    figure = NotebookFigure((6.4, 3.9), layout="constrained")
    ax = figure.add_subplot(aspect="equal", xlim=(-3.4, 10.3), ylim=(-4.3, 4.2))
    ax.set_axis_off()
    _draw_animal(ax)
    side = GLABELLA_WIDTH / 2
    _measure(ax, [FRONT, TAIL], [-3.4, -3.4], ([FRONT, TAIL], [0, 0]), LIGHT[0])
    _measure(ax, [GLABELLA_FRONT, NECK], [3.3, 3.3], ([GLABELLA_FRONT, NECK], [0, 0]), LIGHT[5])
    _measure(ax, [-0.6, -0.6], [-side, side], ([1.75, 1.75], [-side, side]), LIGHT[2])
    ax.text(TAIL / 2, -3.6, "body length", ha="center", va="top", size=12)
    ax.text(1.75, 3.5, "glabella length", ha="center", va="bottom", size=12)
    ax.text(-0.9, 0, "glabella\nwidth", ha="right", va="center", size=12)
    return figure


def _draw_animal(ax: "Axes") -> None:
    from matplotlib.patches import Ellipse

    half_turn = np.linspace(0, np.pi, 50)
    along, across = np.sin(half_turn), np.cos(half_turn)
    step = (HIPS - NECK) / SEGMENTS
    widths = np.linspace(0.92, 0.7, SEGMENTS) * HALF_WIDTH
    ax.fill(HIPS + (TAIL - HIPS) * along, 0.95 * widths[-1] * across, fc=SHELL, ec=INK)
    ax.fill(HIPS + 0.75 * (TAIL - HIPS) * along, 0.3 * widths[-1] * across, fc=RAISED, ec=INK)
    for x, width in zip(NECK + step * np.arange(SEGMENTS), widths, strict=True):
        outline = x + step * np.array([0, 0, 1.3, 1, 1, 1.3, 0])
        ax.fill(outline, width * np.array([0, 0.85, 1, 0.7, -0.7, -1, -0.85]), fc=SHELL, ec=INK)
        ax.fill(
            x + step * np.array([0, 1, 1, 0]),
            width * np.array([1, 1, -1, -1]) / 3,
            fc=RAISED,
            ec=INK,
        )
    ax.fill(NECK - (NECK - FRONT) * along, HALF_WIDTH * across, fc=SHELL, ec=INK)
    length = NECK - GLABELLA_FRONT
    ax.add_patch(Ellipse((NECK - length / 2, 0), length, GLABELLA_WIDTH, fc=RAISED, ec=INK))
    for side in (-1, 1):
        ax.add_patch(Ellipse((2.1, 1.65 * side), 0.7, 0.35, color=INK))


def _measure(
    ax: "Axes", xs: list[float], ys: list[float], ends: tuple[list[float], list[float]], colour: str
) -> None:
    """An arrow with two heads, and a dotted line from each to the place where the length ends."""
    arrow = {"arrowstyle": "<->", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", (xs[0], ys[0]), (xs[1], ys[1]), arrowprops=arrow)
    ax.plot([xs, ends[0]], [ys, ends[1]], ":", color=colour)


@dataclass(frozen=True, repr=False)
class Listing:
    """The package's own source, so that a lesson cannot drift apart from it."""

    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}```"


def show_source(*functions: Callable[..., object]) -> Listing:
    """Show source code as it is installed. Lesson 12 does.

    Parameters
    ----------
    *functions : functions or classes

    Returns
    -------
    Listing
        It shows itself.

    Examples
    --------
    >>> from clusterlab.course import show_source
    >>> show_source(cl.dunn).code.splitlines()[1]
    'def dunn('
    """
    return Listing("\n\n".join(map(inspect.getsource, functions)))
