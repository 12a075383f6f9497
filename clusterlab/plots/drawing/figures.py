"""Whole figures, for notebooks and for print."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass, replace
from io import BytesIO
from numbers import Real
from typing import Any, cast

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clusterlab.errors import InputError
from clusterlab.plots.drawing.axes import draw_panel, name_points
from clusterlab.plots.drawing.dendrogram import thin_flags
from clusterlab.plots.drawing.fonts import keep_text_literal, undrawable
from clusterlab.plots.drawing.style import fit_columns
from clusterlab.plots.layouts.cores import diagram_plate
from clusterlab.plots.layouts.maps import known_groups
from clusterlab.plots.layouts.trees import dendrogram, for_print
from clusterlab.plots.panels import Dendrogram, Matrix, Plate, Scatter
from clusterlab.prose.words import labels, printable
from clusterlab.tables.cores import depths_of
from clusterlab.trees.tree import Tree

MOST_LABELS = 150
Size = tuple[float, float]


class NotebookFigure(Figure):
    """Shows itself in a notebook without pyplot, which would keep every figure alive."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        """With TrueType fonts: journals refuse matplotlib's usual Type 3."""
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **options)

    def _repr_mimebundle_(self, **options: object) -> dict[str, bytes | str]:
        if undrawable(self):  # the browser has more fonts
            return {"image/svg+xml": render(self, "svg").decode()}
        return {"image/png": render(self, "png", dpi=100)}


def plate_figure(
    plate: Plate, width: float = 10, caption: str = "", size: Size | None = None
) -> Figure:
    """`size`, in inches, overrides the one that would suit the plate."""
    plate, caption = _printable(plate), printable(caption)
    height = sum(plate.heights) / 90 + 0.3
    # Long names get room of their own, and take none from the tree.
    extra = 0.075 * max(0, max(map(len, plate.names), default=0) - 16)
    roots = [panel.root for panel in plate.panels.values() if isinstance(panel, Dendrogram)]
    suited = width + extra * (len(roots) - roots.count("top")), height + extra * ("top" in roots)
    figure = NotebookFigure(suited if size is None else _checked(size), layout="constrained")
    shape = np.shape(plate.grid)
    grid = figure.add_gridspec(*shape, width_ratios=plate.widths, height_ratios=plate.heights)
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
    with _any_glyph():
        _settle(figure, axes, plate)
    return figure


def _checked(size: Any) -> Size:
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
    return replace(cast(Any, part), **_printable(vars(part))) if is_dataclass(part) else part


def _settle(figure: Figure, axes: dict[str, Axes], plate: Plate) -> None:
    """Place what depends on the finished layout."""
    figure.draw_without_rendering()
    for name, panel in plate.panels.items():
        if isinstance(panel, Matrix) or (isinstance(panel, Dendrogram) and panel.root == "top"):
            fit_columns(axes[name])
        if isinstance(panel, Dendrogram) and len(panel.flags) > 1:
            figure.draw_without_rendering()
            thin_flags(axes[name])
        if isinstance(panel, Scatter) and panel.named:
            figure.draw_without_rendering()
            name_points(axes[name], panel, plate.names)
    if any(isinstance(panel, Matrix) and panel.margins for panel in plate.panels.values()):
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        above, below = axes["tree"].get_position(), axes["heat"].get_position()
        axes["tree"].set_position((below.x0, above.y0, below.width, above.height))


def tree_figure(
    tree: Tree, k: int | None, height: float | None, ax: Axes | None, known: Any, size: Size | None
) -> Figure:
    panel, d = for_print(dendrogram(tree, k, height), tree), tree.distances
    tall = 400 if panel.root == "top" else min(max(400, 11 * len(tree)), 1600)
    known = known_groups(known, tree.names)
    plate = Plate.row({"tree": panel}, tall, names=labels(tree.names), known=known)
    if ax is not None:
        draw_panel(ax, _printable(panel), _printable(plate))
        keep_text_literal(ax)
        return cast(Figure, ax.figure)
    caption = d.description if d.recipe and (d.recipe.standardize or d.recipe.transform) else ""
    if panel.root != "top":
        return plate_figure(plate, 6, caption, size)
    width = max(6, 1 + len(tree) / 9) if len(tree) <= MOST_LABELS else 10
    return plate_figure(plate, width + 1 if known else width, caption, size)


def diagram_figure(core: pd.DataFrame, tree: Tree, k: int, line: float) -> Figure:
    plate = diagram_plate(core, depths_of(core), tree, k, line)
    panel = for_print(cast(Dendrogram, plate.panels["tree"]), tree)
    return plate_figure(replace(plate, panels={"tree": panel}), 9)


def render(figure: Figure, kind: str, dpi: int = 300) -> bytes:
    """The figure as "svg", "pdf" or "png", with text that can still be edited."""
    if kind != "svg" and (text := undrawable(figure)):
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
