"""Whole figures, for notebooks and for print."""

from io import BytesIO
from typing import cast

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from clusterlab.core.cuts import height_for_k
from clusterlab.core.tree import Tree
from clusterlab.plots.drawing import draw_panel, name_points
from clusterlab.plots.geometry import dendrogram
from clusterlab.plots.panels import Plate, Scatter

MOST_LABELS = 150


class NotebookFigure(Figure):
    """Shows itself in a notebook without pyplot, which would keep every figure alive."""

    def _repr_png_(self) -> bytes:
        return render(self, "png", dpi=100)


def plate_figure(plate: Plate, width: float = 10, caption: str = "") -> Figure:
    figure = NotebookFigure((width, sum(plate.heights) / 90 + 0.3), layout="constrained")
    grid = figure.add_gridspec(
        len(plate.heights),
        len(plate.widths),
        width_ratios=plate.widths,
        height_ratios=plate.heights,
    )
    axes = {}
    with rc_context({"font.size": 9}):
        for name, panel in plate.panels.items():
            rows, columns = np.nonzero(np.array(plate.grid) == name)
            cells = grid[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
            # A subfigure each, so that one panel's long labels take no room from the next.
            axes[name] = figure.add_subfigure(cells).add_subplot()
            draw_panel(axes[name], panel, plate)
    if caption:
        figure.supxlabel(caption, fontsize=9, x=0.01, ha="left")
    keep_text_literal(figure)
    for name, panel in plate.panels.items():
        if isinstance(panel, Scatter) and panel.named:
            figure.draw_without_rendering()
            name_points(axes[name], panel, plate.names)
    return figure


def tree_figure(
    tree: Tree, k: int | None, height: float | None, rule: str | None, ax: Axes | None
) -> Figure:
    if (k, height, rule) != (None, None, None):
        k = int(tree.cut(k, height=height, rule=rule).max())
        height = height_for_k(tree.levels, k) if height is None else height
    panel, names = dendrogram(tree, k, height), [str(name) for name in tree.names]
    plate = Plate(panels={"tree": panel}, grid=[["tree"]], widths=[1], heights=[400], names=names)
    if ax is None:
        width = max(6, 1 + len(tree) / 9) if len(tree) <= MOST_LABELS else 10
        return plate_figure(plate, width, tree.distances.description)
    draw_panel(ax, panel, plate)
    keep_text_literal(ax)
    return cast(Figure, ax.figure)


def keep_text_literal(drawing: Figure | Axes) -> None:
    """A name with dollar signs in it is not a formula."""
    for text in drawing.findobj(Text):
        text.set_parse_math(False)


def render(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """The figure as "svg", "pdf" or "png", with text that can still be edited."""
    file = BytesIO()
    with rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}):
        figure.savefig(file, format=kind, dpi=dpi)
    return file.getvalue()
