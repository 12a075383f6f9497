"""The tree that every hierarchical method returns.

Nodes are numbered as in SciPy: observations are 0 to n - 1, and merge m makes node n + m. Children
come before their parents, so one loop up or down the merges does the work of a recursion.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import Floats, Ints, frozen
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, whole_number, yes_or_no
from clusterlab.prose.python import Call, Script
from clusterlab.results import Result
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping, Procedure
from clusterlab.tables.groups import members
from clusterlab.tables.nearest import BY_NEAREST_IN_R, by_nearest
from clusterlab.tables.observations import Observations
from clusterlab.tables.types import Groups, Size, Table
from clusterlab.trees import cophenetic, cuts, export
from clusterlab.trees.colours import node_colours
from clusterlab.trees.wording import cut_sentences, tree_summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from clusterlab.trees.families import Family
    from clusterlab.trees.methods import Method

MAX_REGROWN = 200  # observations up to which our own loops can grow a tree for each resample


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Result):
    """A hierarchy of observations, from `linkage`, `divisive`, `coniss` or `density`.

    Lessons 02 to 04 teach it.

    Attributes
    ----------
    steps : tuple
        Each merge, with its `.left`, `.right`, `.height`, `.matrix` and `.arithmetic`.
    heights : array
        Those of the merges.
    cophenetic_correlation : float
        How faithful it is to the distances: 1 if it distorts none.
    distances : Distances
        Those that it was built from.
    method : str or function
    names : Index
    order : array
        The rows, from the first leaf to the last.
    children, sizes : array
        The two nodes that each merge joins, numbered as in SciPy, and the size of each node.
    tied : array
        For each merge, whether another was just as close.
    title : str
        The name of the method.
    inversions : array
        The merges that are lower than one that they contain.

    Methods
    -------
    cut(k, height, rule)
        Each observation's cluster.
    grouping(k, height, rule)
        The same, with how it was made.
    predict(new, k, height, rule)
        The cluster of each new observation.
    plot(k, height, rule)
        The dendrogram.
    cophenetic()
        The distances that the tree implies.
    to_scipy()
    to_hclust()
    to_newick()
        The tree, for other programs.

    Examples
    --------
    >>> cl.linkage([0, 1, 5]).steps[0]
    Merge 1: #0 joins #1 at 1.000
    """

    distances: Distances
    _made_by: "Method"
    children: Ints  # the two nodes of each merge; the one with the lowest row comes first
    heights: Floats
    tied: NDArray[np.bool_]
    _step_at: Callable[["Tree", int], Any]
    _palette: tuple[int, ...] = field(default=(), kw_only=True)  # in place of the first few colours

    def __post_init__(self) -> None:
        for array in (self.children, self.heights, self.tied):
            frozen(array)

    @property
    def method(self) -> Any:
        """Its name or, for a rule of your own, the function."""
        return self._made_by.choice

    @property
    def title(self) -> str:
        return self._made_by.title + (" linkage" if self._family.function == "linkage" else "")

    @property
    def _family(self) -> "Family":
        return self._made_by.family

    @property
    def names(self) -> pd.Index:
        return self.distances.names

    @cached_property
    def steps(self) -> tuple[Any, ...]:
        """How the tree was built, in the order in which it happened."""
        steps = (self._step_at(self, index) for index in range(len(self) - 1))
        return tuple(sorted(steps, key=lambda step: step.number))

    @cached_property
    def _levels(self) -> Floats:
        """Heights that never fall. A line keeps a merge only if it keeps all those inside it."""
        return frozen(np.maximum.accumulate(self.heights))

    @property
    def inversions(self) -> Ints:
        """The merges that are lower than one that they contain."""
        return np.flatnonzero(self.heights < self._levels)

    @with_shared_help
    def cut(
        self, k: int | None = None, *, height: float | None = None, rule: str | None = None
    ) -> pd.Series:
        """Cut the tree into clusters with a phenon line. Lesson 03 teaches it.

        Parameters
        ----------
        $cut

        Returns
        -------
        Series
            Each observation's cluster, numbered from 1.

        Examples
        --------
        >>> tree = cl.linkage([0, 1, 5, 7], "ward")
        >>> tree.cut(rule="silhouette").tolist()
        [1, 1, 2, 2]
        """
        return self.grouping(k, height=height, rule=rule).groups

    @with_shared_help
    def predict(
        self,
        new: Table,
        k: int | None = None,
        *,
        height: float | None = None,
        rule: str | None = None,
    ) -> pd.Series:
        """Give each new observation the cluster of its nearest old one. Lesson 14 teaches it.

        Parameters
        ----------
        new : table
            With the variables that were clustered, as they were measured. It is scaled for you.
        $cut

        Returns
        -------
        Series
            A cluster for each row. In a density tree, −1 if it is noise.

        Examples
        --------
        >>> tree = cl.linkage([0, 1, 5, 7], "ward")
        >>> tree.predict([6, 0.5], k=2).tolist()
        [2, 1]
        """
        return self.grouping(k, height=height, rule=rule).predict(new)

    @with_shared_help
    def grouping(
        self, k: int | None = None, *, height: float | None = None, rule: str | None = None
    ) -> Grouping:
        """Cut the tree, and keep how that was done with the clusters. Lesson 14 uses it.

        Parameters
        ----------
        $cut

        Returns
        -------
        Grouping

        Examples
        --------
        >>> tree = cl.linkage([0, 1, 5, 7], "ward")
        >>> tree.grouping(k=2).words
        'A tree was built by Ward linkage, and cut into 2 clusters.'
        """
        return self._grouping_at(*self._line(k, height, rule))

    def _line(self, k: Any = None, height: Any = None, rule: Any = None) -> tuple[int, float]:
        """The number of clusters and the height, from whichever is given."""
        if sum(given is not None for given in (k, height, rule)) != 1:
            raise InputError("Give exactly one of k, height and rule, as in tree.cut(k=3).")
        if k is not None:
            k = whole_number("k, the number of clusters,", k, 1, len(self))
            return k, self._height_for(k)
        if height is None:
            height = self._height_by(rule)
        return self._k_at(height), float(min(height, 1e300))

    # Where every observation has a cluster, k alone decides a cut. A density tree overrides these.

    @property
    def _floors(self) -> Floats:
        """For each observation, the height below which it is in no cluster."""
        return np.zeros(len(self))

    def _k_at(self, height: float) -> int:
        return cuts.k_at_height(self._levels, height)

    def _height_by(self, rule: str) -> float:
        return cuts.height_for_k(self._levels, cuts.k_by_rule(self, rule))

    def _height_for(self, k: int) -> float:
        return cuts.height_for_k(self._levels, k)

    @property
    def _usual_rule(self) -> str:
        return self._family.rules[0]

    def _first_line(self) -> tuple[int, float]:
        """Where to start when nobody says."""
        return self._line(rule=self._usual_rule) if np.ptp(self._levels) else self._line(k=1)

    def _nearest_k(self, k: int) -> int:
        return min(k, len(self))

    def _merges_kept(self, k: int, height: float) -> int:
        return len(self) - k

    def _numbers_at(self, k: int, height: float) -> Ints:
        return pd.factorize(self._nodes_after(len(self) - k))[0] + 1

    def _colours_at(self, k: int, height: float) -> list[int]:
        """Those of clusters 1, 2, 3 and so on."""
        numbers, firsts = np.unique(self._numbers_at(k, height), return_index=True)
        nodes = self._nodes_after(self._merges_kept(k, height))
        return self._colours[nodes[firsts[numbers > 0]]].tolist()

    @cached_property
    def _colours(self) -> Ints:
        return frozen(node_colours(self))

    def _grouping_at(self, k: int, height: float) -> Grouping:
        numbers, colours = self._numbers_at(k, height), self._colours_at(k, height)
        return Grouping(numbers, self.distances, self._cut_at(k, height), colours)

    def _cut_at(self, k: int, height: float) -> "TreeCut":
        return TreeCut(self, k, height)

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
        path from one observation to another is as long as their cophenetic distance."""
        return export.to_newick(self)

    @with_shared_help
    def plot(
        self,
        k: int | None = None,
        *,
        height: float | None = None,
        rule: str | None = None,
        ax: "Axes | None" = None,
        known: Groups | None = None,
        size: Size | None = None,
        sideways: bool | None = None,
    ) -> "Figure":
        """Draw the dendrogram, with its clusters if you give a cut. Lesson 14 teaches it.

        Parameters
        ----------
        $cut
        ax : matplotlib Axes, optional
            To draw in, in place of a new figure.
        $known
        $size
        sideways : bool, optional
            Whether it lies on its side, which gives long names more room.

        Returns
        -------
        matplotlib.figure.Figure
            Save it with `savefig`. Names that would be under 7 pt are left off, and it says so.

        Examples
        --------
        >>> tree = cl.linkage([0, 1, 5, 7], "ward")
        >>> tree.plot(k=2, size=(3.3, 2.5), sideways=True).savefig("tree.pdf")
        """
        from clusterlab.plots.drawing.figures import tree_figure
        from clusterlab.plots.layouts.trees import dendrogram, for_print

        if (k, height, rule) != (None, None, None):
            k, height = self._line(k, height, rule)
        panel = for_print(dendrogram(self, k, height), self)
        if sideways is not None:
            panel = replace(panel, root="right" if yes_or_no("sideways", sideways) else "top")
        return tree_figure(self, panel, ax, known, size)

    @cached_property
    def sizes(self) -> Ints:
        """The number of observations under each node."""
        sizes = [1] * len(self)
        for left, right in self.children.tolist():
            sizes.append(sizes[left] + sizes[right])
        return frozen(np.array(sizes))

    @cached_property
    def _starts(self) -> Ints:
        """Where each node's observations begin, counting along the leaves of the dendrogram."""
        starts = np.zeros(2 * len(self) - 1, np.intp)
        for merge, (left, right) in reversed(list(enumerate(self.children.tolist()))):
            starts[left] = starts[len(self) + merge]
            starts[right] = starts[left] + self.sizes[left]
        return frozen(starts)

    @cached_property
    def order(self) -> Ints:
        """The rows, from the first leaf to the last."""
        return frozen(np.argsort(self._starts[: len(self)]))

    @property
    def _first_rows(self) -> Ints:
        """The row of each node's first leaf."""
        return self.order[self._starts]

    def _rows_of(self, node: int) -> Ints:
        return np.sort(self.order[self._starts[node] : self._starts[node] + self.sizes[node]])

    def _names_of(self, rows: Ints) -> tuple[Hashable, ...]:
        return tuple(self._labels[row] for row in rows)

    def _nodes_after(self, merges: int) -> Ints:
        """The highest node above each observation once the first so many merges are made."""
        return top_nodes(self.children, merges)[: len(self)]

    def _groups_after(self, merges: int) -> list[Ints]:
        """The rows of each cluster at that stage, lowest row first."""
        return members(pd.factorize(self._nodes_after(merges))[0])

    @cached_property
    def _labels(self) -> list[Hashable]:
        return self.names.tolist()

    def __len__(self) -> int:
        return len(self.distances)

    def __repr__(self) -> str:
        return tree_summary(self)


@dataclass(frozen=True)
class TreeCut(Procedure):
    """A tree, and the phenon line that cut it."""

    tree: Tree
    k: int
    height: float

    @property
    def keeps_order(self) -> bool:
        return self.tree._family.keeps_order

    @property
    def is_repeatable(self) -> bool:
        is_quick = bool(self.tree._made_by.scipy) or len(self.tree) <= MAX_REGROWN
        return is_quick and self.tree._family.places_everyone

    def repeat(self, d: Distances) -> Ints:
        return self.tree._made_by.quick_cut(d, self.k)

    def place(self, new: Observations) -> Ints:
        return by_nearest(
            self.tree.distances.points, self.tree._numbers_at(self.k, self.height), new
        )

    def sentences(self) -> list[str]:
        return cut_sentences(self.tree, self.k, self.height)

    def sources(self) -> Sequence[str]:
        return *self.tree._family.sources, *self.tree._made_by.sources

    def call(self) -> Call:
        return self.tree._made_by.call(self.tree.distances._options, {"k": self.k})

    def standard_script(self, table: str) -> Script | None:
        return self.tree._family.python(self.tree, self.k, self.height, table)

    def r(self) -> str:
        return self.tree._family.r(self.tree, self.k, self.height)

    def r_place(self) -> str:
        return BY_NEAREST_IN_R


def top_nodes(children: Ints, merges: int) -> Ints:
    """For each node, the highest one above it once the first so many merges are made."""
    n = len(children) + 1
    top = list(range(2 * n - 1))
    for merge, (left, right) in reversed(list(enumerate(children[:merges].tolist()))):
        top[left] = top[right] = top[n + merge]
    return np.array(top)


@dataclass(frozen=True, repr=False)
class TreeStep:
    """One fork of a tree."""

    tree: Tree
    index: int  # into the tree's children and heights

    @property
    def number(self) -> int:
        """1 for the first thing that the method did."""
        return self.index + 1

    @property
    def left(self) -> tuple[Hashable, ...]:
        return self.tree._names_of(self.tree._rows_of(self.tree.children[self.index, 0]))

    @property
    def right(self) -> tuple[Hashable, ...]:
        return self.tree._names_of(self.tree._rows_of(self.tree.children[self.index, 1]))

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
