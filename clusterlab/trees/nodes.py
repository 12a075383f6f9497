"""The shape of a tree: which nodes each merge joins, at what height, and the order of the leaves.

Nodes are numbered as in SciPy: observations are 0 to n - 1, and merge m makes node n + m. Children
come before their parents, so one loop up or down the merges does the work of a recursion.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints, frozen
from clusterlab.results import Result
from clusterlab.tables.groups import members


@dataclass(frozen=True, eq=False, repr=False)
class Nodes(Result):
    # The two nodes of each merge. Every method puts the one with the lowest row first.
    children: Ints
    heights: Floats

    def __len__(self) -> int:
        """The number of observations."""
        return len(self.children) + 1

    @cached_property
    def levels(self) -> Floats:
        """Heights that never fall. A line keeps a merge only if it keeps all those inside it."""
        return frozen(np.maximum.accumulate(self.heights))

    @property
    def inversions(self) -> Ints:
        """The merges that are lower than one that they contain."""
        return np.flatnonzero(self.heights < self.levels)

    @cached_property
    def sizes(self) -> Ints:
        """The number of observations under each node."""
        sizes = [1] * len(self)
        for left, right in self.children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return frozen(np.array(sizes))

    @cached_property
    def starts(self) -> Ints:
        """Where each node's observations begin, counting along the leaves of the dendrogram.

        This sets the order of the leaves: at each merge, the first child is drawn first.
        """
        starts = np.zeros(2 * len(self) - 1, np.intp)
        for merge, (left, right) in reversed(list(enumerate(self.children.tolist()))):
            starts[left] = starts[len(self) + merge]
            starts[right] = starts[left] + self.sizes[left]
        return frozen(starts)

    @cached_property
    def order(self) -> Ints:
        """The rows, from the first leaf to the last."""
        return frozen(np.argsort(self.starts[: len(self)]))

    @property
    def first_rows(self) -> Ints:
        """The row of each node's first leaf."""
        return self.order[self.starts]

    def rows_of(self, node: int) -> Ints:
        return np.sort(self.order[self.starts[node] : self.starts[node] + self.sizes[node]])

    def nodes_after(self, merges: int) -> Ints:
        """The highest node above each observation once the first so many merges are made."""
        return top_nodes(self.children, merges)[: len(self)]

    def groups_after(self, merges: int) -> list[Ints]:
        """The rows of each cluster at that stage, lowest row first."""
        return members(pd.factorize(self.nodes_after(merges))[0])


def top_nodes(children: Ints, merges: int) -> Ints:
    """For each node, the highest one above it once the first so many merges are made."""
    n = len(children) + 1
    top = list(range(2 * n - 1))
    for merge, (left, right) in reversed(list(enumerate(children[:merges].tolist()))):
        top[left] = top[right] = top[n + merge]
    return np.array(top)


def clades(children: Ints, leaves: np.ndarray) -> np.ndarray:
    """For each node, the sum of its leaves' rows."""
    sums = np.concatenate([leaves, leaves[1:]])
    for node, (left, right) in enumerate(children.tolist(), len(leaves)):
        np.add(sums[left], sums[right], out=sums[node])
    return sums


def untangling(tree: Nodes, places: Ints | Floats) -> set[int]:
    """The rotations that bring the leaves nearest to the order of `places`."""
    middles = clades(tree.children, places[:, None].astype(float))[:, 0] / tree.sizes
    return set(np.flatnonzero(np.diff(middles[tree.children])[:, 0] < 0).tolist())


def shared_merges(tree: Nodes, other: Nodes) -> list[int]:
    """The merges of `tree`, bar the last, that make a cluster which `other` has too."""
    n = len(tree)
    groups = {other.rows_of(node).tobytes() for node in range(n, 2 * n - 2)}
    return [merge for merge in range(n - 2) if tree.rows_of(n + merge).tobytes() in groups]
