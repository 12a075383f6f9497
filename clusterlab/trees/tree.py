"""`Tree`: what users see of a Hierarchy, and the forms in which other programs read it."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, yes_or_no
from clusterlab.prose.words import rounded
from clusterlab.results import Forwarded, Result, Size
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.groups import Groups
from clusterlab.tables.observations import Table
from clusterlab.trees.cuts import Cut, cut_at, cut_by, cut_into
from clusterlab.trees.hierarchy import Hierarchy, LinkageChoice, Step
from clusterlab.trees.nodes import Nodes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_STEPS_PRINTED = 20


@dataclass(frozen=True, repr=False)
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

    _tree: Hierarchy

    steps = Forwarded[tuple[Step, ...]]("_tree.steps")
    heights = Forwarded[Floats]("_tree.heights")
    cophenetic_correlation = Forwarded[float]("_tree.cophenetic_correlation")
    distances = Forwarded[Distances]("_tree.distances")
    method = Forwarded[LinkageChoice]("_tree.method.choice")
    names = Forwarded[pd.Index]("_tree.names")
    order = Forwarded[Ints]("_tree.order")
    children = Forwarded[Ints]("_tree.children")
    sizes = Forwarded[Ints]("_tree.sizes")
    tied = Forwarded[Flags]("_tree.tied")
    title = Forwarded[str]("_tree.title")
    inversions = Forwarded[Ints]("_tree.inversions")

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
        return self._cut(k, height, rule).grouping

    def _cut(self, k: int | None, height: float | None, rule: str | None) -> Cut:
        if sum(given is not None for given in (k, height, rule)) != 1:
            raise InputError("Give exactly one of k, height and rule, as in tree.cut(k=3).")
        if k is not None:
            return cut_into(self._tree, k)
        return cut_by(self._tree, str(rule)) if height is None else cut_at(self._tree, height)

    def cophenetic(self) -> Distances:
        """The distances that the tree implies: the height at which each pair first joins."""
        return self._tree.cophenetic()

    def to_scipy(self) -> Floats:
        """The linkage matrix of scipy.cluster.hierarchy."""
        return np.column_stack([_sides(self._tree), self.heights, self.sizes[len(self) :]])

    def to_hclust(self) -> "Hclust":
        """The merge table, heights, order and labels of R's hclust."""
        n, nodes = len(self), _sides(self._tree)
        merge = np.where(nodes < n, -nodes - 1, nodes - n + 1)
        # R draws the first column on the left, so `order` has to follow `merge`.
        order = Nodes(nodes, self.heights).order + 1
        return Hclust(merge, self.heights, order, tuple(map(str, self.names)))

    def to_newick(self) -> str:
        """Newick text. A branch is half the difference in height between its ends, so that the
        path from one observation to another is as long as their cophenetic distance."""
        return as_newick(self._tree)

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
        from clusterlab.plots.layouts.trees import cut_dendrogram, dendrogram, for_print

        is_cut = (k, height, rule) != (None, None, None)
        panel = cut_dendrogram(self._cut(k, height, rule)) if is_cut else dendrogram(self._tree)
        panel = for_print(panel, self._tree)
        if sideways is not None:
            panel = replace(panel, root="right" if yes_or_no("sideways", sideways) else "top")
        return tree_figure(self._tree, panel, ax, known, size)

    def __len__(self) -> int:
        return len(self._tree)

    def __repr__(self) -> str:
        steps = self.steps
        shown = steps if len(steps) <= MAX_STEPS_PRINTED else (*steps[:5], "...", *steps[-5:])
        heading = (
            f"{self.title} of {len(self):,} observations · {self.distances.description} · "
            f"cophenetic r = {rounded(self.cophenetic_correlation)}"
        )
        return "\n".join([heading, *self.distances.notes, *(f"  {step}" for step in shown)])


class DensityTree(Tree):
    """A density tree, from `density`. Lesson 13 teaches it. It has all that a `Tree` has.

    Attributes
    ----------
    cores : array
        Each observation's core distance. Until the line reaches that, it is noise, labelled −1.
    """

    cores = Forwarded[Floats]("_tree.cores")


def as_tree(tree: Hierarchy) -> Tree:
    return Tree(tree) if tree.cores is None else DensityTree(tree)


@dataclass(frozen=True, eq=False, repr=False)
class Hclust(Result):
    """As in R: -i is row i, +m is the cluster that merge m made, and counting starts at 1."""

    merge: Ints
    height: Floats
    order: Ints
    labels: tuple[str, ...]

    def __repr__(self) -> str:
        columns = {"[,1]": self.merge[:, 0], "[,2]": self.merge[:, 1], "height": self.height}
        rows = [f"[{m + 1},]" for m in range(len(self.height))]
        return pd.DataFrame(columns, rows).to_string(max_rows=40)


def _sides(tree: Hierarchy) -> Ints:
    """R and SciPy put the lower node first. Doing so for a core would shuffle its levels."""
    return tree.children if tree.method.keeps_order else np.sort(tree.children)


def as_newick(tree: Hierarchy) -> str:
    text = {row: _newick_label(str(name)) for row, name in enumerate(tree.names)}
    heights = np.concatenate([np.zeros(len(tree)), tree.heights])
    for node, children in enumerate(tree.children.tolist(), len(tree)):
        branches = (f"{text.pop(c)}:{(heights[node] - heights[c]) / 2:.12g}" for c in children)
        text[node] = f"({','.join(branches)})"
    return text.popitem()[1] + ";"


def _newick_label(name: str) -> str:
    # Unquoted, an underscore would be read as a space.
    if re.fullmatch(r"[A-Za-z0-9.-]+", name):
        return name
    return "'" + name.replace("'", "''") + "'"
