"""Drawing a dendrogram with matplotlib, upright or on its side."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.plots.drawing import style
from clusterlab.plots.drawing.diagram import draw_diagram
from clusterlab.plots.drawing.style import BESIDE, MARKERS, badge, colour, write
from clusterlab.plots.panels import NEUTRAL, Dendrogram, Known, Plate
from clusterlab.trees.tree import top_nodes

CLEAR = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.3}


def draw_dendrogram(ax: Axes, tree: Dendrogram, plate: Plate) -> None:
    n, x, known = len(tree.order), tree.x, plate.known
    y, group = np.concatenate([np.zeros(n), tree.heights]), top_nodes(tree.children, tree.joined)
    shades = np.full_like(tree.colours, NEUTRAL) if known and known.coloured else tree.colours
    forks, colours, at = [], [], partial(_at, tree)
    for merge in range(*tree.shown):
        (a, b), height = tree.children[merge], tree.heights[merge]
        forks.append([at(x[a], y[a]), at(x[a], height), at(x[b], height), at(x[b], y[b])])
        colours.append(colour(shades[group[n + merge]] if merge < tree.joined else NEUTRAL))
        if flag := tree.flags.get(merge):
            write(ax, flag, at(x[n + merge], height), (2, 2), size=7, bbox=CLEAR, label="flag")
    ax.add_collection(LineCollection(forks, colors=colours, linewidths=1.5 if n < 100 else 0.7))
    if tree.line is not None:
        draw_line = ax.axhline if tree.root == "top" else ax.axvline
        draw_line(tree.line, color="black", linestyle="--", linewidth=1)
    for merge in tree.marked:
        ax.plot(*at(x[n + merge], y[n + merge]), "o", color=colour(0), ms=5)
    places = x[tree.order]
    edges = np.concatenate([[-0.5], (places[1:] + places[:-1]) / 2, [n - 0.5]])
    floor = _draw_groups(ax, tree, group[:n], shades, edges)
    if known:
        floor = _draw_known(ax, tree, known, floor)
    _frame(ax, tree, [] if tree.anonymous else [plate.names[row] for row in tree.order], floor)
    if tree.diagram:
        draw_diagram(ax, tree, tree.diagram, floor, edges[np.unique(tree.starts[group[:n]])[1:]])


def _at(tree: Dendrogram, leaf: Any, height: Any) -> tuple[Any, Any]:
    return (leaf, height) if tree.root == "top" else (height, leaf)


def _draw_groups(ax: Axes, tree: Dendrogram, nodes: Ints, shades: Ints, edges: Floats) -> float:
    """A numbered strip under each group's leaves. Returns how far down the drawing now reaches."""
    n, top, at = len(nodes), tree.axis.high, partial(_at, tree)
    if tree.cores is not None and tree.line is not None:
        nodes = nodes[tree.cores <= tree.line * (1 + ROUNDING)]
    groups = [node for node in dict.fromkeys(nodes) if tree.colours[node] != NEUTRAL]
    floor = -0.07 * top if groups else 0.0
    for number, node in enumerate(groups, 1):
        start, stop = edges[tree.starts[node] + np.array([0, tree.sizes[node]])]
        gap = min(max(0.05, n / 500), (stop - start) / 4)  # which parts strips of one colour
        first, size, shade = start + gap, stop - start - 2 * gap, shades[node]
        ax.add_patch(Rectangle(at(first, floor), *at(size, 0.06 * top), color=colour(shade), lw=0))
        if tree.shown[1] == n - 1 and (len(groups) <= 20 or size > n / 50):
            ax.text(*at(first + size / 2, floor + 0.03 * top), str(number), **badge(shade))
    return floor


def _draw_known(ax: Axes, tree: Dendrogram, known: Known, floor: float) -> float:
    """In colour, one row of marks; otherwise a row for each kind. Returns the new floor."""
    n, top, upright = len(tree.order), tree.axis.high, tree.root == "top"
    size = min(5, 1 + 200 / n)
    for code, label in enumerate(known.labels):
        leaves = np.flatnonzero(known.codes[tree.order] == code)
        if known.coloured:
            again, shape = divmod(code, len(MARKERS))
            marks = _at(tree, tree.x[tree.order[leaves]], np.full(len(leaves), floor - 0.03 * top))
            look: Any = {"color": colour(code), "mfc": "none" if again else colour(code)}
            ax.plot(*marks, MARKERS[shape], ms=size, **look)
        else:
            floor -= 0.05 * top
            (ax.bar if upright else ax.barh)(leaves, 0.035 * top, 0.9, floor, color="#444444")
            place, turn = ((-0.6, floor), 0) if upright else ((floor, n - 0.4), 90)
            ax.text(*place, f"{label} ", ha="right", size=7, rotation=turn, rotation_mode="anchor")
    if known.coloured:
        kinds = ax.lines[-len(known.labels) :]
        ax.legend(kinds, known.labels, fontsize=8, frameon=False, markerscale=5 / size, **BESIDE)
        floor -= 0.05 * top
    return floor


def _frame(ax: Axes, tree: Dendrogram, names: list[str], floor: float) -> None:
    n, top, upright = len(tree.order), tree.axis.high, tree.root == "top"
    heights, leaves = (ax.yaxis, ax.xaxis) if upright else (ax.xaxis, ax.yaxis)
    heights.set_ticks(style.round_numbers(0, top, 8, steps=[1, 2, 5]))
    heights.set_label_text(tree.axis.title)
    leaves.set_tick_params(length=0)
    ax.spines["left" if upright else "bottom"].set_bounds(0, top)
    ax.spines["bottom" if upright else "left"].set_visible(False)
    size = style.text_size(ax, n, across=upright)
    if size < 4:
        names = []
        leaves.set_label_text("" if tree.anonymous else f"{n:,} specimens")
    if upright:
        ax.set(xlim=(-0.6, n - 0.4), ylim=(floor, top))
        style.label_columns(ax, names, size)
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
