"""Laying out trees and distances as panels."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from clusterlab.arrays import Floats, Ints
from clusterlab.plots.panels import (
    NEUTRAL,
    Axis,
    Colouring,
    Dendrogram,
    Matrix,
    Path,
    Scatter,
    titled,
)
from clusterlab.prose.words import rounded
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import shared_rows
from clusterlab.trees.cophenetic import joining_merges
from clusterlab.trees.cuts import HEADROOM, Cut
from clusterlab.trees.hierarchy import Hierarchy
from clusterlab.trees.nodes import top_nodes

MAX_PAIRS = 4000
MAX_FLAGGED = 30  # observations up to which there is room to mark ties and inversions


def _unit(tree: Hierarchy) -> str:
    return tree.distances.unit if tree.method.height_is_distance else ""


def _height_axis(tree: Hierarchy, title: str) -> Axis:
    return Axis(titled(title, _unit(tree)), 0, float(tree.levels[-1]) * HEADROOM or 1)


def cut_colouring(cut: Cut) -> Colouring:
    numbers = cut.numbers
    return Colouring(numbers, np.where(numbers, cut.tree.colours[cut.nodes], NEUTRAL))


def cut_dendrogram(cut: Cut) -> Dendrogram:
    """With the phenon line, and coloured by the clusters that it gives."""
    panel = dendrogram(cut.tree)
    return replace(panel, colours=cut.tree.colours, joined=cut.merges_kept, line=cut.height)


def dendrogram(tree: Hierarchy, k: int | None = None, order: Ints | None = None) -> Dendrogram:
    """The tree, with no phenon line, and coloured if it is to show k branches. `order` rearranges the leaves."""
    n, order = len(tree), tree.order if order is None else order
    starts = np.argsort(order).tolist()
    x = [float(start) for start in starts]
    for left, right in tree.children.tolist():
        x.append((x[left] + x[right]) / 2)
        starts.append(min(starts[left], starts[right]))
    flags = dict.fromkeys(np.flatnonzero(tree.tied).tolist(), "tie")
    flags |= dict.fromkeys(tree.inversions.tolist(), "inversion")
    return Dendrogram(
        title=tree.title,
        axis=_height_axis(tree, tree.method.height_title),
        children=tree.children,
        heights=tree.heights,
        order=order,
        x=np.array(x),
        starts=np.array(starts),
        sizes=tree.sizes,
        colours=np.full(2 * n - 1, NEUTRAL) if k is None else tree.colours,
        shown=(0, n - 1),
        joined=n - (k or 1),
        cores=tree.cores,
        root=tree.method.root,
        flags=flags if n <= MAX_FLAGGED else {},
        decimals=tree.distances.decimals,
    )


def with_strip(panel: Dendrogram, groups: Colouring) -> Dendrogram:
    """With clusters that were found in another way. A branch is coloured if it lies within one."""
    colours = groups.colours.tolist()
    for left, right in panel.children.tolist():
        colours.append(colours[left] if colours[left] == colours[right] else NEUTRAL)
    return replace(panel, strip=groups, colours=np.array(colours), flags={})


def for_print(panel: Dendrogram, tree: Hierarchy) -> Dendrogram:
    """With no menu beside it, the axis has to name the distance."""
    recipe, unit = tree.distances.recipe, _unit(tree)
    distance = f"{recipe.metric.title} distance" if recipe else "given distances"
    details = f"{distance}, {unit}" if unit else distance
    title = f"{tree.method.height_title} ({details})"
    return replace(panel, axis=replace(panel.axis, title=title))


def cophenetic_scatter(tree: Hierarchy) -> Scatter:
    """Observed against implied distance. The points may be a sample; r never is."""
    n, d = len(tree), tree.distances
    title = f"Distortion: r = {rounded(tree.cophenetic_correlation)}"
    if len(d.condensed) <= MAX_PAIRS:
        pairs = np.arange(len(d.condensed))
    else:
        pairs = np.random.default_rng(0).choice(len(d.condensed), MAX_PAIRS, replace=False)
        title += f"; {MAX_PAIRS:,} sampled pairs drawn"
    row_starts = np.cumsum([0, *range(n - 1, 1, -1)])
    first = np.searchsorted(row_starts, pairs, side="right") - 1
    second = pairs - row_starts[first] + first + 1
    observed, implied = d.condensed[pairs], tree.heights[joining_merges(tree, first, second)]
    comparable = tree.method.height_is_distance
    x = Axis(titled("Observed distance", d.unit), 0, float(observed.max()) * HEADROOM or 1)
    y = _height_axis(tree, "In the tree" if comparable else tree.method.height_title)
    faithful = Path(min(x.high, y.high) * np.array([(0, 0), (1, 1)]), dashed=True, label="1:1")
    return Scatter(
        title=title,
        x=x,
        y=y,
        points=np.column_stack([observed, implied]),
        first=first,
        second=second,
        paths=[faithful] if comparable else [],
        decimals=d.decimals,
    )


def lower_triangle(
    title: str, square: Floats, labels: list[str], members: list[list[int]], d: Distances
) -> Matrix:
    """Each distance once. The first row and last column would be empty, so they are left out."""
    values = np.where(np.tri(len(square), k=-1, dtype=bool), square, np.nan)
    return Matrix(
        title=titled(title, d.unit),
        values=values[1:, :-1],
        rows=labels[1:],
        columns=labels[:-1],
        row_members=members[1:],
        column_members=members[:-1],
        top=float(max(d.condensed.max(), np.nanmax(square))),
        decimals=d.decimals,
    )


def recoloured(tree: Dendrogram, wanted: Ints) -> Dendrogram:
    """With each cluster in the colour that most of its observations had before, as far as that can be."""
    nodes = top_nodes(tree.children, tree.joined)[: len(wanted)]
    tops, cluster_of_row = np.unique(nodes, return_inverse=True)
    old_colours, colour_of_row = np.unique(wanted, return_inverse=True)
    shared = shared_rows(cluster_of_row, colour_of_row)
    clusters, matches = linear_sum_assignment(shared, maximize=True)
    colours = tree.colours.copy()
    colours[tops[clusters]] = old_colours[matches]
    return replace(tree, colours=colours)
