"""Drawing a dendrogram with matplotlib, upright or on its side."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from clusterlab.arrays import ROUNDING
from clusterlab.plots.drawing.diagram import draw_diagram
from clusterlab.plots.drawing.style import BADGE, MARKERS, badge, colour, label_columns, text_size
from clusterlab.plots.panels import NEUTRAL, Dendrogram, Plate
from clusterlab.trees.tree import top_nodes

CLEAR = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.3}


def draw_dendrogram(ax: Axes, tree: Dendrogram, plate: Plate) -> None:
    n, x, top, upright = len(tree.order), tree.x, tree.axis.high, tree.root == "top"
    y, group = np.concatenate([np.zeros(n), tree.heights]), top_nodes(tree.children, tree.joined)

    def at(leaf: Any, height: Any) -> tuple[Any, Any]:
        return (leaf, height) if upright else (height, leaf)

    forks, colours, plain = [], [], bool(plate.known and plate.known.coloured)
    for merge in range(*tree.shown):
        (a, b), height = tree.children[merge], tree.heights[merge]
        forks.append([at(x[a], y[a]), at(x[a], height), at(x[b], height), at(x[b], y[b])])
        colours.append(
            colour(tree.colours[group[n + merge]] if merge < tree.joined and not plain else NEUTRAL)
        )
        if flag := tree.flags.get(merge):
            ax.annotate(
                flag,
                at(x[n + merge], height),
                (2, 2),
                textcoords="offset points",
                size=7,
                bbox=CLEAR,
                label="flag",
            )
    ax.add_collection(LineCollection(forks, colors=colours, linewidths=1.5 if n < 100 else 0.7))
    if tree.line is not None:
        (ax.axhline if upright else ax.axvline)(
            tree.line, color="black", linestyle="--", linewidth=1
        )
    for merge in tree.marked:
        ax.plot(*at(x[n + merge], y[n + merge]), "o", color=colour(0), ms=5)

    floor, places = 0.0, x[tree.order]
    edges = np.concatenate([[-0.5], (places[1:] + places[:-1]) / 2, [n - 0.5]])
    placed = (
        slice(None)
        if tree.cores is None or tree.line is None
        else tree.cores <= tree.line * (1 + ROUNDING)
    )
    if coloured := [g for g in dict.fromkeys(group[:n][placed]) if tree.colours[g] != NEUTRAL]:
        floor = -0.07 * top
    for number, g in enumerate(coloured, 1):
        first, index = edges[tree.starts[g]] + 0.05, NEUTRAL if plain else tree.colours[g]
        size = edges[tree.starts[g] + tree.sizes[g]] - 0.05 - first
        ax.add_patch(Rectangle(at(first, floor), *at(size, 0.06 * top), color=colour(index), lw=0))
        if tree.shown[1] == n - 1 and (len(coloured) <= 20 or size > n / 50):
            ax.text(
                *at(first + size / 2, floor + 0.03 * top), str(number), bbox=badge(index), **BADGE
            )
    if (known := plate.known) and known.coloured:
        floor -= 0.05 * top
        for code, label in enumerate(known.labels):
            leaves = places[known.codes[tree.order] == code]
            marks = at(leaves, np.full(len(leaves), floor + 0.02 * top))
            ax.plot(
                *marks,
                MARKERS[code % len(MARKERS)],
                color=colour(code),
                ms=min(5, 1 + 200 / n),
                mfc=colour(code) if code < len(MARKERS) else "none",
                label=label,
            )
        ax.legend(
            ax.lines[-len(known.labels) :],
            known.labels,
            fontsize=8,
            frameon=False,
            loc="upper left",
            bbox_to_anchor=(1, 1),
        )
    elif known:
        for code, label in enumerate(known.labels):
            floor -= 0.05 * top
            leaves = np.flatnonzero(known.codes[tree.order] == code)
            (ax.bar if upright else ax.barh)(leaves, 0.035 * top, 0.9, floor, color="#444444")
            place = at(-0.6 if upright else n - 0.4, floor)
            ax.text(
                *place,
                f"{label} ",
                ha="right",
                size=7,
                rotation=90 * (not upright),
                rotation_mode="anchor",
            )
    _frame(ax, tree, [] if tree.anonymous else [plate.names[row] for row in tree.order], floor)
    if tree.diagram:
        draw_diagram(ax, tree, tree.diagram, floor, edges[np.unique(tree.starts[group[:n]])[1:]])


def _frame(ax: Axes, tree: Dendrogram, names: list[str], floor: float) -> None:
    n, top, upright = len(tree.order), tree.axis.high, tree.root == "top"
    heights, leaves = (ax.yaxis, ax.xaxis) if upright else (ax.xaxis, ax.yaxis)
    heights.set_ticks(
        [t for t in MaxNLocator(8, steps=[1, 2, 5]).tick_values(0, top) if 0 <= t <= top]
    )
    heights.set_label_text(tree.axis.title)
    leaves.set_tick_params(length=0)
    ax.spines["left" if upright else "bottom"].set_bounds(0, top)
    ax.spines["bottom" if upright else "left"].set_visible(False)
    size = text_size(ax, n, across=upright)
    if size < 4:
        names = []
        leaves.set_label_text("" if tree.anonymous else f"{n:,} specimens")
    if upright:
        ax.set(xlim=(-0.6, n - 0.4), ylim=(floor, top))
        label_columns(ax, names, size)
    else:
        ax.set(ylim=(n - 0.5, -0.5), xlim=(floor, top) if tree.root == "right" else (top, floor))
        ax.tick_params(labelleft=tree.root == "right", labelright=tree.root == "left")
        ax.set_yticks(range(len(names)), names, fontsize=size)


def thin_flags(ax: Axes) -> None:
    """Of flags that overlap, keep the highest. The figure must be laid out already."""
    kept: list[Bbox] = []
    for text in [text for text in reversed(ax.texts) if text.get_label() == "flag"]:
        if text.get_window_extent().count_overlaps(kept):
            text.remove()
        else:
            kept.append(text.get_window_extent())
