"""Drawing a dendrogram with matplotlib, upright or on its side, and a core's pollen diagram."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.plots.drawing import style
from clusterlab.plots.drawing.style import LEGEND, MARKERS, SMALLEST, badge, colour, write
from clusterlab.plots.panels import (
    FAINT,
    INK,
    NEUTRAL,
    Colouring,
    Dendrogram,
    Diagram,
    Known,
    Picture,
)
from clusterlab.tables.groups import by_first_appearance
from clusterlab.trees.nodes import top_nodes

MAX_NUMBERED = 20  # clusters, of which even the narrowest gets its number
SYMBOLS = {"tie": "D", "inversion": "v"}  # as words, these would lie across the branches
CLEAR = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.3}

# For a pollen diagram
ROOM = 4.5  # for the taxa, as a multiple of the tree's
MAX_HEIGHT_STEPS = 4  # on the tree's scale, which is about an inch long
MAX_DEPTH_STEPS = 14
ROUND_STEPS = [1, 2, 5, 10]  # as on screen

Place = TypeVar("Place", float, Floats)


def draw_dendrogram(ax: Axes, tree: Dendrogram, picture: Picture) -> None:
    n, x, known = len(tree.order), tree.x, picture.known
    y, group = np.concatenate([np.zeros(n), tree.heights]), top_nodes(tree.children, tree.joined)
    forks, colours = [], []
    for merge in range(*tree.shown):
        (a, b), height = tree.children[merge], tree.heights[merge]
        corners = (x[a], y[a]), (x[a], height), (x[b], height), (x[b], y[b])
        forks.append([_at(tree, *corner) for corner in corners])
        of_group = tree.colours[group[n + merge]] if merge < tree.joined else NEUTRAL
        colours.append(colour(tree.colours[n + merge] if tree.strip else of_group))
    ax.add_collection(LineCollection(forks, colors=colours, linewidths=1.5 if n < 100 else 0.7))
    _draw_flags(ax, tree)
    if tree.line is not None:
        draw_line = ax.axhline if tree.root == "top" else ax.axvline
        draw_line(tree.line, color="black", linestyle="--", linewidth=1)
    for merge in tree.marked:
        ax.plot(*_at(tree, x[n + merge], y[n + merge]), "o", color=colour(0), ms=5)
    places = x[tree.order]
    edges = np.concatenate([[-0.5], (places[1:] + places[:-1]) / 2, [n - 0.5]])
    groups = tree.strip or _cut_by_line(tree, group[:n])
    floor = _draw_groups(ax, tree, groups, edges)
    if known:
        draw_known = _mark_known if known.coloured else _strip_known
        floor = draw_known(ax, tree, known, floor)
    _frame(ax, tree, floor)
    if tree.diagram:
        borders = edges[1:-1][np.diff(groups.numbers[tree.order]) != 0]
        _draw_diagram(ax, tree, tree.diagram, floor, borders)


def _at(tree: Dendrogram, leaf: Place, height: Place) -> tuple[Place, Place]:
    return (leaf, height) if tree.root == "top" else (height, leaf)


def _draw_flags(ax: Axes, tree: Dendrogram) -> None:
    symbols = {}
    for merge, flag in sorted(tree.flags.items()):
        if merge not in range(*tree.shown):
            continue
        place = _at(tree, tree.x[len(tree.order) + merge], tree.heights[merge])
        if flag in SYMBOLS:
            [symbols[flag]] = ax.plot(*place, SYMBOLS[flag], ms=4, mfc="white", mec="black")
        else:
            write(ax, flag, place, (2, 2), size=SMALLEST, bbox=CLEAR, label="flag")
    if symbols:
        key = Legend(ax, list(symbols.values()), list(symbols), ncols=2, **style.ABOVE, **LEGEND)
        ax.add_artist(key).set_clip_on(False)


def _cut_by_line(tree: Dendrogram, nodes: Ints) -> Colouring:
    grouped = tree.colours[nodes] != NEUTRAL
    if tree.cores is not None and tree.line is not None:
        grouped &= tree.cores <= tree.line * (1 + ROUNDING)
    return Colouring(by_first_appearance(nodes, is_noise=~grouped), tree.colours[nodes])


def _draw_groups(ax: Axes, tree: Dendrogram, groups: Colouring, edges: Floats) -> float:
    """A numbered strip under each cluster's leaves. Returns how far down the drawing now reaches."""
    top = tree.axis.high
    first, last = tree.drawn_leaves
    n, numbers = last - first, groups.numbers[tree.order]
    floor = -0.07 * top if numbers.any() else 0.0
    borders = [first, *(first + 1 + np.flatnonzero(np.diff(numbers[first:last]))), last]
    finished = tree.shown[1] == len(tree.order) - 1
    few = len(borders) <= MAX_NUMBERED + 1 and not tree.strip
    for begin, end in pairwise(borders):
        if not numbers[begin]:
            continue
        start, stop = edges[begin], edges[end]
        gap = min(max(0.05, n / 500), (stop - start) / 4)  # which parts strips of one colour
        shade = groups.colours[tree.order[begin]]
        extent = _at(tree, stop - start - 2 * gap, 0.06 * top)
        ax.add_patch(Rectangle(_at(tree, start + gap, floor), *extent, color=colour(shade), lw=0))
        if finished and (few or stop - start > n / 30):
            middle = _at(tree, (start + stop) / 2, floor + 0.03 * top)
            ax.text(*middle, str(numbers[begin]), **badge(shade))
    return floor


def _mark_known(ax: Axes, tree: Dendrogram, known: Known, floor: float) -> float:
    """One row of marks, with a legend. Returns the new floor.

    As on a map, colours are kept for the clusters that were found, if there are any.
    """
    top = tree.axis.high
    size = min(5, 1 + 200 / len(tree.order))
    for code in range(len(known.labels)):
        leaves = np.flatnonzero(known.codes[tree.order] == code)
        again, shape = divmod(code, len(MARKERS))
        marks = _at(tree, tree.x[tree.order[leaves]], np.full(len(leaves), floor - 0.03 * top))
        shade = colour(code if (tree.colours == NEUTRAL).all() else INK)
        ax.plot(*marks, MARKERS[shape], ms=size, color=shade, mfc="none" if again else shade)
    kinds = ax.lines[-len(known.labels) :]
    ax.legend(
        kinds, known.labels, title=known.title, markerscale=5 / size, **LEGEND, **style.BESIDE
    )
    return floor - 0.05 * top


def _strip_known(ax: Axes, tree: Dendrogram, known: Known, floor: float) -> float:
    """A row for the title, and then a row of bars for each kind. Returns the new floor."""
    top, upright = tree.axis.high, tree.root == "top"
    row = (0.05 if upright else 0.07) * top
    bar = 0.035 * top
    # The words stand where the rows begin: at the left, or at the foot of a tree on its side.
    _, last = tree.drawn_leaves
    start = -0.6 if upright else last - 0.4
    turn = 0 if upright else 90
    label_at = partial(ax.text, size=SMALLEST, va="center", rotation=turn, rotation_mode="anchor")

    floor -= 1.2 * row  # a little more, to part the title from the clusters' numbers
    title_at = _at(tree, start, floor + bar / 2)
    label_at(*title_at, known.heading, weight="bold", in_layout=False)
    for code, label in enumerate(known.labels):
        floor -= row
        leaves = np.flatnonzero(known.codes[tree.order] == code)
        (ax.bar if upright else ax.barh)(leaves, bar, 0.9, floor, color="#444444")
        label_at(*_at(tree, start, floor + bar / 2), f"{label} ", ha="right")
    return floor


def _frame(ax: Axes, tree: Dendrogram, floor: float) -> None:
    top, upright = tree.axis.high, tree.root == "top"
    heights, leaves = (ax.yaxis, ax.xaxis) if upright else (ax.xaxis, ax.yaxis)
    heights.set_ticks(style.round_numbers(0, top, 8 if upright else 5, steps=[1, 2, 5]))
    heights.set_label_text(tree.axis.title)
    leaves.set_tick_params(length=0)
    ax.spines["left" if upright else "bottom"].set_bounds(0, top)
    ax.spines["bottom" if upright else "left"].set_visible(False)
    leaves.set_ticks([])
    first, last = tree.drawn_leaves
    if upright:
        ax.set(xlim=(first - 0.6, last - 0.4), ylim=(floor, top))
    else:
        limits = (floor, top) if tree.root == "right" else (top, floor)
        ax.set(ylim=(last - 0.5, first - 0.5), xlim=limits)
        ax.tick_params(labelleft=tree.root == "right", labelright=tree.root == "left")


def name_leaves(ax: Axes, tree: Dendrogram, names: Sequence[str], room: Axes | None = None) -> None:
    """Or say why not. The figure must be laid out already.

    `room` is the heat map below the tree, whose width the tree will be given.
    """
    if tree.anonymous or tree.diagram:
        return
    leaves = range(*tree.drawn_leaves)
    axis = ax.xaxis if tree.root == "top" else ax.yaxis
    if not style.fit_names(room or ax, axis, leaves, [names[tree.order[leaf]] for leaf in leaves]):
        axis.set_label_text(
            f"{len(tree.order):,} observations, too many to name at this size", size=8
        )
        if tree.root == "top":
            style.wrap(axis.label, ax.bbox.width / ax.figure.dpi)


def thin_flags(ax: Axes) -> None:
    """Of flags that overlap, keep the highest. The figure must be laid out already."""
    flags = [text for text in reversed(ax.texts) if text.get_label() == "flag"]
    for flag in style.crowded_out(flags, ax.figure.dpi):
        flag.remove()


def _draw_diagram(
    ax: Axes, tree: Dendrogram, diagram: Diagram, floor: float, borders: Floats
) -> None:
    """In the axes of its tree, and to the left of it."""
    n, top, depth = len(tree.order), tree.axis.high, diagram.axis
    y, edge = tree.x[:n], floor - (ROOM + 0.15) * top
    left, unit = edge, ROOM * top / sum(diagram.limits)
    heights = style.round_numbers(0, top, MAX_HEIGHT_STEPS, steps=ROUND_STEPS)
    ticks = [(height, f"{height:g}") for height in heights]
    for taxon, percents, limit in zip(diagram.taxa, diagram.percents, diagram.limits, strict=True):
        right = left + unit * percents
        for start, stop in diagram.runs:
            ax.fill_betweenx(y[start:stop], left, right[start:stop], color=colour(FAINT), lw=0)
        ax.hlines(y, left, right, "black", lw=0.5)
        ax.axvline(left, color="black", lw=0.6)
        write(ax, taxon, (left, -0.5), (5, 3), rotation=55, rotation_mode="anchor", size=8)
        tens = range(10, int(limit), 10)
        ticks += [(left + unit * each, str(each) if each == tens[-1] else "") for each in tens]
        left += unit * limit
    ax.hlines(borders, edge, floor, "black", lw=0.8, linestyles="--")
    ax.set_xticks([place for place, _ in ticks], [text for _, text in ticks], fontsize=SMALLEST)
    least, greatest = sorted([depth.low, depth.high])
    depths = style.round_numbers(least, greatest, MAX_DEPTH_STEPS, steps=ROUND_STEPS)
    places = (depths - depth.low) / (depth.high - depth.low) * (n - 1)
    ax.set_yticks(places, [f"{each:g}" for each in depths], fontsize=8)
    ax.tick_params(axis="y", length=3)
    ax.set(xlim=(edge, top), ylabel=depth.title)

    # The taxa and the tree share one axis, so each scale has its own title beneath it.
    ax.set_xlabel("Percent, with a tick every 10", loc="left", size=SMALLEST)
    measure = tree.axis.title.partition(" (")[0].replace(" of ", "\nof ")
    write(
        ax, measure, (1, 0), (0, -18), size=SMALLEST, xycoords="axes fraction", ha="right", va="top"
    )


def thin_scales(ax: Axes) -> None:
    """Hide numbers that would touch. The figure must be laid out already.

    The two ends of the tree's scale come first, since a scale cannot be read from one number.
    """
    numbers = [label for label in ax.get_xticklabels() if label.get_text()]
    of_tree = [label for label in numbers if label.get_position()[0] >= 0]
    of_taxa = [label for label in numbers if label.get_position()[0] < 0]
    zero, *others = of_tree
    for label in style.crowded_out([zero, *reversed(others), *of_taxa], ax.figure.dpi):
        label.set_visible(False)
