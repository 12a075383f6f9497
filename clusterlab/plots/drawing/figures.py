"""Whole figures, for notebooks and for print."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass, replace
from io import BytesIO
from numbers import Real
from typing import Any  # noqa: TID251 (for matplotlib's keywords)

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from clusterlab.errors import InputError
from clusterlab.plots.drawing import style
from clusterlab.plots.drawing.axes import draw_panel, name_points, thin_matrix
from clusterlab.plots.drawing.dendrogram import name_leaves, thin_flags, thin_scales
from clusterlab.plots.drawing.style import keep_text_literal, wrap
from clusterlab.plots.layouts.maps import known_groups
from clusterlab.plots.layouts.printing import FRAME, NAME_PITCH
from clusterlab.plots.panels import PIXELS_AN_INCH, Dendrogram, Matrix, Picture, Scatter
from clusterlab.prose.words import labels, printable
from clusterlab.results import Size
from clusterlab.tables.groups import Groups
from clusterlab.trees.hierarchy import Hierarchy

MAX_LABELS = 150
USUAL_WIDTH = 10.0  # inches
NARROWEST_PANEL = 1.7  # inches, on average, with its labels


class NotebookFigure(Figure):
    """Shows itself in a notebook without pyplot, which would keep every figure alive."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """With TrueType fonts: journals refuse matplotlib's usual Type 3."""
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **options)

    def _repr_mimebundle_(self, **options: object) -> dict[str, bytes | str]:
        return self.as_picture(dpi=100)

    def as_picture(self, dpi: int) -> dict[str, bytes | str]:
        if style.undrawable(self):  # the browser has more fonts
            return {"image/svg+xml": render(self, "svg").decode()}
        return {"image/png": render(self, "png", dpi)}


def figure_of(
    picture: Picture, width: float = USUAL_WIDTH, caption: str = "", size: Size | None = None
) -> NotebookFigure:
    """`size`, in inches, overrides the one that would suit the picture."""
    picture, caption = _printable(picture), printable(caption)
    height = sum(picture.heights) / PIXELS_AN_INCH + 0.3
    # Long names get room of their own, and take none from the tree.
    extra = 0.075 * max(0, max(map(len, picture.names), default=0) - 16)
    roots = [panel.root for panel in picture.panels.values() if isinstance(panel, Dendrogram)]
    width += extra * sum(root != "top" for root in roots)
    if "top" in roots:
        height += extra
    size = (width, height) if size is None else _checked(size)
    figure = NotebookFigure(size, layout="constrained")
    if figure.get_figwidth() < NARROWEST_PANEL * len(picture.widths) and picture.stacks:
        picture = _stacked(picture)
    shape = np.shape(picture.grid)
    grid = figure.add_gridspec(*shape, width_ratios=picture.widths, height_ratios=picture.heights)
    axes = {}
    with rc_context({"font.size": 9}):
        for name, panel in picture.panels.items():
            rows, columns = np.nonzero(np.array(picture.grid) == name)
            cells = grid[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
            # A subfigure each, so that one panel's long labels take no room from the next.
            axes[name] = figure.add_subfigure(cells).add_subplot()
            draw_panel(axes[name], panel, picture)
        if picture.grouping and picture.grouping.legend:
            _name_clusters(figure, picture.grouping.legend)
    if caption:
        figure.supxlabel(caption, fontsize=8, x=0.01, ha="left")
    _wrap_texts(figure, axes)
    keep_text_literal(figure)
    with _any_glyph():
        _settle(figure, axes, picture)
    return figure


def _name_clusters(figure: Figure, legend: dict[str, int]) -> None:
    """Above the panels, in as many columns as there is room for."""
    swatches = [Patch(color=style.colour(index)) for index in legend.values()]
    columns = style.legend_columns(list(legend), figure.get_figwidth())
    figure.legend(swatches, legend, loc="outside upper left", ncols=columns, **style.LEGEND)


def _stacked(picture: Picture) -> Picture:
    """One panel under another, each as tall as it was."""
    spans = [(np.array(picture.grid) == name).any(axis=1) for name in picture.panels]
    heights = [int(np.array(picture.heights)[rows].sum()) for rows in spans]
    return replace(picture, grid=[[name] for name in picture.panels], widths=[1], heights=heights)


def width_for_names(picture: Picture) -> float:
    """Inches enough to name the leaves of any upright tree, unless they are very many."""
    widths = [USUAL_WIDTH]
    trees = {name: each for name, each in picture.panels.items() if isinstance(each, Dendrogram)}
    for name, tree in trees.items():
        if tree.root == "top" and len(tree.order) <= MAX_LABELS and not tree.anonymous:
            columns = (np.array(picture.grid) == name).any(axis=0)
            share = np.array(picture.widths)[columns].sum() / sum(picture.widths)
            needed = NAME_PITCH * len(tree.order) + FRAME + tree.margin / PIXELS_AN_INCH
            widths.append(needed / share)
    return max(widths)


def _checked(size: Size) -> Size:
    inches = np.array(size, object)
    if inches.shape != (2,) or not all(isinstance(x, Real) and 1 <= float(x) <= 50 for x in inches):
        raise InputError(f"A size is a width and a height, from 1 to 50 inches, not {size!r}.")
    return float(inches[0]), float(inches[1])


def _printable(part: Any) -> Any:
    if isinstance(part, str):
        return printable(part)
    if isinstance(part, list):
        return [_printable(each) for each in part]
    if isinstance(part, dict):
        return {key: _printable(each) for key, each in part.items()}
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **_printable(vars(part)))
    return part


def _wrap_texts(figure: Figure, axes: dict[str, Axes]) -> None:
    """Each within its own panel, however narrow the figure."""
    for ax in axes.values():
        width, height = np.divide(ax.figure.bbox.size, figure.dpi)
        # At the panel's edge: above the axes, a title would start to the right of the tick labels.
        ax.figure.suptitle(ax.get_title("left"), x=0.02, ha="left", fontsize=10, fontweight="bold")
        ax.set_title("", loc="left")
        wrap(ax.figure.texts[-1], width)
        wrap(ax.xaxis.label, width - 0.5)
        wrap(ax.yaxis.label, height - 0.8)
    for caption in figure.texts:
        wrap(caption, figure.get_figwidth())


def _settle(figure: Figure, axes: dict[str, Axes], picture: Picture) -> None:
    """Add what depends on the room that there is."""
    layout = figure.get_layout_engine()
    assert layout
    layout.execute(figure)
    matrices = {name: each for name, each in picture.panels.items() if isinstance(each, Matrix)}
    heat = axes["heat"] if any(matrix.margins for matrix in matrices.values()) else None
    for name, matrix in matrices.items():
        style.thin_names(axes[name], axes[name].yaxis, matrix.rows)
    if matrices:  # those names take some of the columns' width
        layout.execute(figure)
    for name, panel in picture.panels.items():
        if isinstance(panel, Dendrogram):
            name_leaves(axes[name], panel, picture.names, room=heat)
        if isinstance(panel, Matrix) and not panel.margins:  # or else the tree above has them
            style.thin_names(axes[name], axes[name].xaxis, panel.columns)
    if any(isinstance(panel, Dendrogram | Matrix) for panel in picture.panels.values()):
        layout.execute(figure)
    for name, panel in picture.panels.items():
        axes[name].apply_aspect()
        if isinstance(panel, Dendrogram):
            thin_flags(axes[name])
        if isinstance(panel, Dendrogram) and panel.diagram:
            thin_scales(axes[name])
        if isinstance(panel, Matrix):
            thin_matrix(axes[name], panel)
        if isinstance(panel, Scatter):
            name_points(axes[name], panel, picture.names)
    if heat:
        figure.set_layout_engine("none")
        above, below = axes["tree"].get_position(), heat.get_position()
        axes["tree"].set_position((below.x0, above.y0, below.width, above.height))


def tree_figure(
    tree: Hierarchy, panel: Dendrogram, ax: Axes | None, groups: Groups | None, size: Size | None
) -> Figure:
    d, names = tree.distances, labels(tree.names)
    known = known_groups(groups, tree.names)
    along = NAME_PITCH * 1.1 * len(tree) + FRAME if len(tree) <= MAX_LABELS else 0  # inches
    tall = 400 if panel.root == "top" else max(400, int(PIXELS_AN_INCH * along))
    picture = Picture.row({"tree": panel}, tall, names=names, known=known)
    if ax is not None:
        draw_panel(ax, _printable(panel), _printable(picture))
        name_leaves(ax, panel, names)
        keep_text_literal(ax)
        return ax.figure.figure  # the whole figure, even if `ax` is in a subfigure
    caption = d.description if d.recipe and (d.recipe.standardize or d.recipe.transform) else ""
    least = min(6, 2 + len(tree) / 2)  # so that a tree of a few leaves fits a phone
    width = max(least, along or USUAL_WIDTH) if panel.root == "top" else 6
    return figure_of(picture, width + 1 if known else width, caption, size)


def render_as_laid_out(figure: Figure, kind: str) -> bytes:
    """For one that nobody has altered since it was made. A second layout would double the time."""
    figure.set_layout_engine(None)
    return render(figure, kind)


def render(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """The figure as "svg", "pdf" or "png", with text that can still be edited."""
    if kind != "svg" and (text := style.undrawable(figure)):
        raise InputError(
            f"No font on this machine can draw {text!r}. Save as SVG, or install a font that can."
        )
    file = BytesIO()
    with rc_context({"svg.fonttype": "none"}), _any_glyph():
        figure.savefig(file, format=kind, dpi=dpi)
    return file.getvalue()


@contextmanager
def _any_glyph() -> Iterator[None]:
    """A missing glyph is no fault: an SVG leaves letters to its viewer, and other kinds refuse."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        yield
