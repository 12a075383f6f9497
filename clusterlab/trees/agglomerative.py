"""From the merges of `core.linkage` to a Tree, whose steps can be opened up again."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats
from clusterlab.core import linkage
from clusterlab.errors import check_size
from clusterlab.progress import progress
from clusterlab.prose.words import group_name
from clusterlab.tables import own_functions
from clusterlab.tables.distances import Distances
from clusterlab.tables.own_functions import checked_distance
from clusterlab.trees.fast_search import Join, agglomerate_large, single_linkage
from clusterlab.trees.tree import Tree, TreeStep
from clusterlab.trees.wording import merge_sentence, update_sentence

if TYPE_CHECKING:
    from clusterlab.trees.methods import Method

Merges = Callable[[], Iterator[linkage.Merge]]  # every call starts again from the first merge


def by_rule(d: Distances, method: "Method") -> Tree:
    merges = partial(_merges_by_rule, d, method)
    if method.rule is linkage.single and len(d) > LESSON_SIZED and (joins := single_linkage(d)):
        return from_joins(d, method, joins, merges)
    return recorded(d, method, merges)


def _merges_by_rule(d: Distances, method: "Method") -> Iterator[linkage.Merge]:
    assert method.rule
    matrix = d.square()
    if method.squared:
        matrix *= matrix
    return search(matrix, method.rule)


def search(matrix: Floats, rule: linkage.Rule) -> Iterator[linkage.Merge]:
    """By the core's own loop, unless that would be slow."""
    loop = linkage.agglomerate if len(matrix) <= LESSON_SIZED else agglomerate_large
    return loop(matrix, rule)


def by_own_rule(d: Distances, method: "Method") -> Tree:
    """The learner's function is asked once about each two clusters, however often steps are replayed."""
    check_size("A rule of your own", len(d), own_functions.MAX_ROWS)
    square, names, slack = d.square(), d.names.tolist(), ROUNDING * d.condensed.max()
    start, answers = np.zeros_like(square), dict[int, Floats]()

    def between(one: list[int], other: list[int]) -> float:
        def pair() -> str:
            return " and ".join(group_name([names[row] for row in rows]) for rows in (one, other))

        return checked_distance(method.choice, [square[one][:, other].ravel()], pair, slack)

    def rule(merge: linkage.Merge) -> Floats:
        answers[len(merge.groups)] = linkage.from_members(merge, between)
        tick()
        return answers[len(merge.groups)]

    with progress("Applying your rule", 2 * len(d)) as tick, np.errstate(all="ignore"):
        for i in range(len(d)):
            start[i, i + 1 :] = [between([i], [j]) for j in range(i + 1, len(d))]
            tick()
        start += start.T
        for _ in linkage.agglomerate(start, rule):
            pass
    return recorded(d, method, partial(linkage.agglomerate, start, partial(_as_answered, answers)))


def _as_answered(answers: dict[int, Floats], merge: linkage.Merge) -> Floats:
    return answers[len(merge.groups)]


def recorded(d: Distances, method: "Method", merges: Merges) -> Tree:
    joins = (
        (merge.groups[merge.a][0], merge.groups[merge.b][0], float(merge.height), merge.tied)
        for merge in merges()
    )
    return from_joins(d, method, joins, merges)


def from_joins(d: Distances, method: "Method", joins: Iterable[Join], merges: Merges) -> Tree:
    """`merges` is called only if a step's matrix is asked for."""
    node = list(
        range(len(d))
    )  # the node of the tree that each cluster's first observation stands for
    children, heights, tied, height = [], [], [], 0.0
    for new_node, (first, second, apart, was_tied) in enumerate(joins, len(d)):
        distance = math.sqrt(apart) if method.squared else apart
        if abs(distance - height) > ROUNDING * height:  # else it is the same height again
            height = distance
        children.append((node[first], node[second]))
        heights.append(height)
        tied.append(was_tied)
        node[first] = new_node
    steps = partial(MergeStep, merges=merges)
    return Tree(d, method, np.array(children), np.array(heights), np.array(tied), steps)


@dataclass(frozen=True, repr=False)
class Update:
    """How the distance from a new cluster to one other cluster was worked out."""

    step: "MergeStep"
    other: tuple[Hashable, ...]
    from_left: float
    from_right: float
    distance: float

    @property
    def is_exact(self) -> bool:
        """Whether the old distances, rounded as they are shown, give the new one as it is shown."""
        step, method = self.step, self.step.tree._made_by
        if not method.rule:
            return True
        places, power = step.tree.distances._decimals, 2 if method.squared else 1
        sizes = np.array([len(step.left), len(step.right), len(self.other)])
        matrix = squareform(np.round([step.height, self.from_left, self.from_right], places))
        merge = linkage.Merge([], sizes, matrix**power, 0, 1, False)
        by_hand = method.rule(merge)[2] ** (1 / power)
        rounded_up = by_hand * (1 + 1e-12)  # by hand, a half rounds up
        return bool(round(rounded_up, places) == round(self.distance, places))

    @property
    def working(self) -> str:
        return update_sentence(self)

    def __repr__(self) -> str:
        return f"to {group_name(self.other)}: {self.working}"


@dataclass(frozen=True, repr=False)
class MergeStep(TreeStep):
    """Its matrices are replayed on request: keeping them all would take n³."""

    merges: Merges

    @property
    def matrix(self) -> pd.DataFrame:
        """The distances between clusters before this merge."""
        return self._frame(self.index)

    @property
    def next_matrix(self) -> pd.DataFrame:
        """The distances between clusters after it."""
        return self._frame(self.index + 1)

    @property
    def arithmetic(self) -> tuple[Update, ...]:
        """The sum that gives each new distance in `next_matrix`."""
        tree, groups = self.tree, self.tree._groups_after(self.index)
        merging = tree._first_rows[tree.children[self.index]]
        a, b = np.searchsorted([rows[0] for rows in groups], merging)
        old, new = self._square(self.index), np.insert(self._square(self.index + 1)[a], b, 0)
        return tuple(
            Update(self, tree._names_of(rows), float(old[a, c]), float(old[b, c]), float(new[c]))
            for c, rows in enumerate(groups)
            if c not in (a, b)
        )

    def _square(self, made: int) -> Floats:
        if made == len(self.tree) - 1:
            return np.zeros((1, 1))
        merge = next(islice(self.merges(), made, None))
        rows = [row for row, group in enumerate(merge.groups) if group]
        square = merge.matrix[np.ix_(rows, rows)]
        np.fill_diagonal(square, 0)
        return np.sqrt(square) if self.tree._made_by.squared else square

    def _frame(self, made: int) -> pd.DataFrame:
        names = [self.tree._names_of(rows) for rows in self.tree._groups_after(made)]
        labels = [group_name(group) if len(group) > 1 else group[0] for group in names]
        return pd.DataFrame(self._square(made), labels, labels)

    def __repr__(self) -> str:
        return merge_sentence(self)
