"""Laying out trees and distances as panels."""

from dataclasses import replace

import numpy as np
import pandas as pd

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
from clusterlab.trees.cophenetic import joining_merges
from clusterlab.trees.cuts import HEADROOM
from clusterlab.trees.density import DensityTree
from clusterlab.trees.tree import Tree, top_nodes

MAX_PAIRS = 4000
MAX_FLAGGED = 30  # observations up to which there is room to mark ties and inversions


def _unit(tree: Tree) -> str:
    return tree.distances.unit if tree._family.height_is_distance else ""


def tree_colouring(tree: Tree, k: int, line: float | None = None) -> Colouring:
    """With no line, k counts the branches, whether or not they are noise."""
    nodes = tree._nodes_after(len(tree) - k if line is None else tree._merges_kept(k, line))
    numbers = pd.factorize(nodes)[0] + 1 if line is None else tree._numbers_at(k, line)
    return Colouring(numbers, np.where(numbers, tree._colours[nodes], NEUTRAL))


def dendrogram(
    tree: Tree, k: int | None = None, line: float | None = None, order: Ints | None = None
) -> Dendrogram:
    """The tree, coloured by its k clusters. `order` rearranges the leaves."""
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
        axis=Axis(
            titled(tree._family.height, _unit(tree)), 0, float(tree._levels[-1]) * HEADROOM or 1
        ),
        children=tree.children,
        heights=tree.heights,
        order=order,
        x=np.array(x),
        starts=np.array(starts),
        sizes=tree.sizes,
        colours=np.full(2 * n - 1, NEUTRAL) if k is None else tree._colours,
        shown=(0, n - 1),
        joined=n - (k or 1) if k is None or line is None else tree._merges_kept(k, line),
        cores=tree.cores if isinstance(tree, DensityTree) else None,
        line=None if line is None else min(line, 1e300),
        root=tree._family.root,
        flags=flags if n <= MAX_FLAGGED else {},
        decimals=tree.distances._decimals,
    )


def with_strip(panel: Dendrogram, groups: Colouring) -> Dendrogram:
    """With clusters that were found in another way. A branch is coloured if it lies within one."""
    colours = groups.colours.tolist()
    for left, right in panel.children.tolist():
        colours.append(colours[left] if colours[left] == colours[right] else NEUTRAL)
    return replace(panel, strip=groups, colours=np.array(colours), flags={})


def for_print(panel: Dendrogram, tree: Tree) -> Dendrogram:
    """With no menu beside it, the axis has to name the distance."""
    recipe, unit = tree.distances.recipe, _unit(tree)
    distance = f"{recipe.metric.title} distance" if recipe else "given distances"
    details = f"{distance}, {unit}" if unit else distance
    title = f"{tree._family.height} ({details})"
    return replace(panel, axis=replace(panel.axis, title=title))


def cophenetic_scatter(tree: Tree) -> Scatter:
    """Observed against implied distance. The points may be a sample; r never is."""
    n, d = len(tree), tree.distances
    pairs = np.arange(len(d.condensed) if len(d.condensed) <= MAX_PAIRS else 0)
    title = f"Distortion: r = {rounded(tree.cophenetic_correlation)}"
    if not len(pairs):
        pairs = np.random.default_rng(0).choice(len(d.condensed), MAX_PAIRS, replace=False)
        title += f"; {MAX_PAIRS:,} sampled pairs drawn"
    row_starts = np.cumsum([0, *range(n - 1, 1, -1)])
    first = np.searchsorted(row_starts, pairs, side="right") - 1
    second = pairs - row_starts[first] + first + 1
    observed, implied = d.condensed[pairs], tree.heights[joining_merges(tree, first, second)]
    right, top = float(observed.max()) * HEADROOM or 1, float(tree._levels[-1]) * HEADROOM or 1
    comparable = tree._family.height_is_distance
    faithful = Path(min(right, top) * np.array([(0, 0), (1, 1)]), dashed=True, label="1:1")
    return Scatter(
        title=title,
        x=Axis(titled("Observed distance", d.unit), 0, right),
        y=Axis(titled("In the tree" if comparable else tree._family.height, _unit(tree)), 0, top),
        points=np.column_stack([observed, implied]),
        first=first,
        second=second,
        paths=[faithful] if comparable else [],
        decimals=d._decimals,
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
        decimals=d._decimals,
    )


def recoloured(tree: Dendrogram, wanted: Ints) -> Dendrogram:
    """With each cluster in the colour that most of its observations had before, as far as that can be."""
    from scipy.optimize import linear_sum_assignment  # slow to load, and seldom needed

    nodes = top_nodes(tree.children, tree.joined)[: len(wanted)]
    shared = pd.crosstab(nodes, wanted)
    groups, matches = linear_sum_assignment(shared, maximize=True)
    colours = tree.colours.copy()
    colours[shared.index[groups]] = shared.columns[matches]
    return replace(tree, colours=colours)
