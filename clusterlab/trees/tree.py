"""The tree that every hierarchical method returns.

Nodes are numbered as in SciPy: specimens are 0 to n - 1, and merge m makes node n + m. Children
come before their parents, so one loop up or down the merges does the work of a recursion.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import Floats, Ints, frozen
from clusterlab.errors import InputError, whole_number
from clusterlab.prose.trees import of_tree
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import found_in, members, numbered
from clusterlab.trees import cophenetic, cuts, export
from clusterlab.trees.placing import nearest_groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from clusterlab.trees.methods import Method


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A hierarchy of specimens. See `steps`, `cut`, `cophenetic` and `plot`."""

    distances: Distances
    made_by: "Method"
    children: Ints  # the two nodes of each merge; the one with the lowest row comes first
    heights: Floats
    tied: NDArray[np.bool_]
    step_at: Callable[["Tree", int], Any]

    def __post_init__(self) -> None:
        for array in (self.children, self.heights, self.tied):
            frozen(array)

    @property
    def method(self) -> Any:
        """Its name or, for a rule of your own, the function."""
        return self.made_by.choice

    @property
    def title(self) -> str:
        return self.made_by.title + (" linkage" if self.made_by.links else "")

    @property
    def names(self) -> pd.Index:
        return self.distances.names

    @cached_property
    def steps(self) -> tuple[Any, ...]:
        """How the tree was built, in the order in which it happened."""
        steps = (self.step_at(self, index) for index in range(len(self) - 1))
        return tuple(sorted(steps, key=lambda step: step.number))

    @cached_property
    def levels(self) -> Floats:
        """Heights that never fall. A line keeps a merge only if it keeps all those inside it."""
        return frozen(np.maximum.accumulate(self.heights))

    @property
    def inversions(self) -> Ints:
        """The merges that are lower than one that they contain."""
        return np.flatnonzero(self.heights < self.levels)

    def cut(
        self, k: int | None = None, *, height: float | None = None, rule: str | None = None
    ) -> pd.Series:
        """Each specimen's group. Give one of: the number of groups `k`, the `height` of the
        phenon line, or a `rule` ("greatest_gap", "first_long_gap" or, for CONISS, "broken_stick")."""
        return self.groups_at(*self.line(k, height, rule))

    def predict(
        self,
        new: Any,
        k: int | None = None,
        *,
        height: float | None = None,
        rule: str | None = None,
    ) -> pd.Series:
        """Each new specimen takes the group of its nearest specimen in this cut."""
        return nearest_groups(self, new, *self.line(k, height, rule))

    def line(self, k: Any = None, height: Any = None, rule: Any = None) -> tuple[int, float]:
        """The number of groups and the height, from whichever is given."""
        if sum(given is not None for given in (k, height, rule)) != 1:
            raise InputError("Give exactly one of k, height and rule, as in tree.cut(k=3).")
        if k is not None:
            k = whole_number("k, the number of groups,", k, 1, len(self))
            return k, self.height_for(k)
        if height is None:
            height = cuts.height_for_k(self.levels, cuts.k_by_rule(self, rule))
        return self.k_at(height), float(min(height, 1e300))

    # Where every specimen has a group, k alone decides a cut. A density tree overrides these.

    def k_at(self, height: float) -> int:
        return cuts.k_at_height(self.levels, height)

    def height_for(self, k: int) -> float:
        return cuts.height_for_k(self.levels, k)

    @property
    def usual_rule(self) -> str:
        return "broken_stick" if self.made_by.in_order else "greatest_gap"

    def first_line(self) -> tuple[int, float]:
        """Where to start when nobody says."""
        return self.line(rule=self.usual_rule) if np.ptp(self.levels) else self.line(k=1)

    def nearest_k(self, k: int) -> int:
        return min(k, len(self))

    def merges_kept(self, k: int, height: float) -> int:
        return len(self) - k

    def groups_at(self, k: int, height: float) -> pd.Series:
        groups = numbered(self.nodes_after(len(self) - k), self.names)
        return found_in(self.distances.origin, groups)

    def cophenetic(self) -> Distances:
        """The distances that the tree implies: the height at which each pair first joins."""
        return Distances(frozen(cophenetic.implied_distances(self)), self.names)

    @cached_property
    def cophenetic_correlation(self) -> float:
        """Pearson's r between observed and implied distances; NaN if either does not vary."""
        return cophenetic.correlation(self)

    def to_scipy(self) -> Floats:
        """The linkage matrix of scipy.cluster.hierarchy."""
        return np.column_stack([export.sides(self), self.heights, self.sizes[len(self) :]])

    def to_hclust(self) -> export.Hclust:
        """The merge table, heights, order and labels of R's hclust."""
        return export.to_hclust(self)

    def to_newick(self) -> str:
        """Newick text. A branch is half the difference in height between its ends, so that the
        path from one specimen to another is as long as their cophenetic distance."""
        return export.to_newick(self)

    def plot(
        self,
        k: int | None = None,
        *,
        height: float | None = None,
        rule: str | None = None,
        ax: "Axes | None" = None,
        known: Any = None,
        size: tuple[float, float] | None = None,
    ) -> "Figure":
        """The dendrogram, with groups and phenon line if given a cut. Save it with `savefig`.

        `known` groups colour the leaves. `size` is the width and height in inches.
        """
        from clusterlab.plots.drawing.figures import tree_figure

        if (k, height, rule) != (None, None, None):
            k, height = self.line(k, height, rule)
        return tree_figure(self, k, height, ax, known, size)

    @cached_property
    def sizes(self) -> Ints:
        """The number of specimens under each node."""
        sizes = [1] * len(self)
        for left, right in self.children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return frozen(np.array(sizes))

    @cached_property
    def starts(self) -> Ints:
        """Where each node's specimens begin, counting along the leaves of the dendrogram."""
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

    def names_of(self, rows: Ints) -> tuple[Hashable, ...]:
        return tuple(self._labels[row] for row in rows)

    def nodes_after(self, merges: int) -> Ints:
        """The highest node above each specimen once the first so many merges are made."""
        return top_nodes(self.children, merges)[: len(self)]

    def groups_after(self, merges: int) -> list[Ints]:
        """The rows of each group at that stage, lowest row first."""
        return members(pd.factorize(self.nodes_after(merges))[0])

    @cached_property
    def _labels(self) -> list[Hashable]:
        return self.names.tolist()

    def __len__(self) -> int:
        return len(self.distances)

    def __repr__(self) -> str:
        return of_tree(self)


def top_nodes(children: Ints, merges: int) -> Ints:
    """For each node, the highest one above it once the first so many merges are made."""
    n = len(children) + 1
    top = list(range(2 * n - 1))
    for merge, (left, right) in reversed(list(enumerate(children[:merges].tolist()))):
        top[left] = top[right] = top[n + merge]
    return np.array(top)


@dataclass(frozen=True, repr=False)
class Step:
    """One fork of a tree."""

    tree: Tree
    index: int  # into the tree's children and heights

    @property
    def number(self) -> int:
        """1 for the first thing that the method did."""
        return self.index + 1

    @property
    def left(self) -> tuple[Hashable, ...]:
        return self.tree.names_of(self.tree.rows_of(self.tree.children[self.index, 0]))

    @property
    def right(self) -> tuple[Hashable, ...]:
        return self.tree.names_of(self.tree.rows_of(self.tree.children[self.index, 1]))

    @property
    def height(self) -> float:
        return float(self.tree.heights[self.index])

    @property
    def tied(self) -> bool:
        """Whether another choice was just as good, so that the order of the rows decided."""
        return bool(self.tree.tied[self.index])


def clades(children: Ints, leaves: Any) -> Any:
    """For each node, the sum of its leaves' rows."""
    sums = np.concatenate([leaves, leaves[1:]])
    for node, (left, right) in enumerate(children.tolist(), len(leaves)):
        np.add(sums[left], sums[right], out=sums[node])
    return sums
