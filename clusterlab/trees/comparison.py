"""Setting one tree against another of the same observations."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.trees.tree import Tree, clades


def shared_merges(tree: Tree, other: Tree) -> list[int]:
    """The merges of `tree`, bar the last, that make a cluster which `other` has too."""
    n = len(tree)
    groups = {other._rows_of(node).tobytes() for node in range(n, 2 * n - 2)}
    return [merge for merge in range(n - 2) if tree._rows_of(n + merge).tobytes() in groups]


def tree_correlation(tree: Tree, other: Tree) -> float:
    """Pearson's r between the distances that the two trees imply."""
    a, b = tree.cophenetic().condensed, other.cophenetic().condensed
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else np.nan


def rotated(tree: Tree, merges: Collection[int]) -> Tree:
    """The same tree for drawing, with the two sides of these merges swapped."""
    children = tree.children.copy()
    children[list(merges)] = children[list(merges), ::-1]
    return replace(tree, children=children)


def untangling(tree: Tree, places: Ints | Floats) -> set[int]:
    """The rotations that bring the leaves nearest to the order of `places`."""
    middles = clades(tree.children, places[:, None].astype(float))[:, 0] / tree.sizes
    return set(np.flatnonzero(np.diff(middles[tree.children])[:, 0] < 0).tolist())
