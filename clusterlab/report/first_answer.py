"""The clusters to open on: those that the verdict supports, or else a partition.

Only the verdict says that there are clusters, and it is asked once. The trees are tried for the
picture alone, so trying several cannot raise the rate of false claims.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.evidence.assess.assessment import assess
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones
from clusterlab.evidence.indices import silhouette
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.grouping import Grouping
from clusterlab.trees import cuts
from clusterlab.trees.methods import METHODS, Method
from clusterlab.trees.tree import Tree

MAX_SHARE = 0.9  # of the observations. More is one large cluster and a few outliers
LARGE_SHARE = (
    0.6  # of the observations. A cluster with more, which no tree cuts out, is usually several
)
FOR_ANY_SHAPE = ("average", "single")  # Ward's clusters are round, and the verdict's need not be

# How the number of clusters was chosen, for a methods paragraph. It follows "The number of clusters".
CHOSEN_BY = {
    "user": "was chosen by the analyst",
    "none": "was one, since no division stood out",
    "greatest_gap": "was set by the greatest gap between the heights of merges",
    "first_long_gap": "was set by the lowest gap between merges that was half the greatest or more",
    "silhouette": "was that with the highest mean silhouette, up to ten",
    "broken_stick": "was set by comparison with a broken-stick model",
    "verdict": "was that which a test for {noun}s found",
    "balanced_silhouette": "was that with the highest mean silhouette, up to ten, among cuts that "
    "left no more than nine tenths of the observations together",
    "finer_silhouette": "was that with the highest mean silhouette, up to ten, and no fewer than a "
    "test for clusters found",
}
ON_SCREEN = {
    "verdict": "The verdict found them, and this line cuts them out.",
    "balanced_silhouette": "The phenon line is at the best silhouette, among cuts "
    "that do not leave nearly all the rows in one cluster.",
    "finer_silhouette": "The phenon line is at the best silhouette. For the verdict's clusters, see Clusters from.",
}


@dataclass(frozen=True)
class Answer:
    tree: Tree
    k: int
    height: float
    chosen_by: str = ""  # a key of CHOSEN_BY; none if the method itself chose the number
    other: Grouping | None = None  # the clusters, if no line across the tree gives them

    @property
    def grouping(self) -> Grouping:
        return self.other or self.tree._grouping_at(self.k, self.height)

    @property
    def how_chosen(self) -> str:
        if not self.chosen_by:
            return ""
        noun = "cluster" if self.other else self.tree._family.noun
        return f"The number of {noun}s {CHOSEN_BY[self.chosen_by].format(noun=noun)}."

    @property
    def in_short(self) -> str:
        return ON_SCREEN.get(self.chosen_by, self.how_chosen)


def verdict_on(
    table: pd.DataFrame | Distances, tree: Tree, seed: int = 0, either_scaling: bool = False
) -> Verdict | Zones:
    """By the tree's own distances, unless it may try the variables both raw and standardized."""
    recipe, in_order = tree.distances.recipe, tree._family.keeps_order
    choices = recipe.keywords if recipe else {}
    if either_scaling and not in_order:
        choices["standardize"] = None
    return assess(table, seed, **choices, in_order=in_order)


def are_the_verdicts(numbers: Ints, verdict: Verdict | Zones) -> bool:
    """The same clusters with the same numbers, wherever the outliers are put."""
    found = verdict._numbers
    same = (numbers == found)[found > 0].all() and numbers.max() == verdict.k
    return bool(verdict.has_groups and same)


def first_answer(start: Tree, verdict: Verdict | Zones, any_tree: bool = True) -> Answer:
    """`start` suits the kind of table. With `any_tree` another may replace it, or none give the clusters."""
    if verdict.has_groups:
        for tree in _showing(verdict, start, any_tree):
            with suppress(InputError):  # a density tree may have no such cut
                k, height = tree._line(verdict.k)
                if are_the_verdicts(tree._numbers_at(k, height), verdict):
                    return Answer(tree, k, height, "verdict")
        if any_tree:
            d = _as_judged(verdict, start)
            tree = start if d is start.distances else start._made_by.build(d)
            own = Answer(tree, *tree._line(verdict.k), "", verdict.grouping)
            return _finer(tree, verdict) or own
    return _partition(start, verdict._numbers > 0, any_tree)


def _as_judged(verdict: Verdict | Zones, start: Tree) -> Distances:
    """Every observation's distances, on the scaling that the verdict went by."""
    recipe, points = verdict.distances.recipe, start.distances.points
    if recipe == start.distances.recipe or not points:
        return start.distances
    return as_distances(points._made_from[1], recipe)


def _showing(verdict: Verdict | Zones, start: Tree, any_tree: bool) -> Iterator[Tree]:
    """Trees that may show the verdict's clusters, the likeliest first."""
    yield start
    if not any_tree or start._family.keeps_order:
        return
    methods = dict.fromkeys([start._made_by, *(METHODS[name] for name in FOR_ANY_SHAPE)])
    for d in dict.fromkeys([start.distances, _as_judged(verdict, start)]):
        for method in methods:
            if are_the_verdicts(method.quick_cut(d, verdict.k), verdict):
                yield method.build(d)


def _finer(tree: Tree, verdict: Verdict | Zones) -> Answer | None:
    """The verdict counts clusters that touch as one. If that leaves one large cluster, a finer cut says more."""
    if isinstance(verdict, Verdict) and verdict.label_columns:
        return None  # the tree still has those columns, so its finer cuts may only be their values
    found = verdict._numbers
    if tree._family.keeps_order or np.bincount(found).max() <= LARGE_SHARE * len(found):
        return None
    try:
        k = cuts.best_silhouette(tree, lambda numbers: numbers.max() >= verdict.k)
    except InputError:
        return None
    ours, theirs = (silhouette(tree.distances, each) for each in (tree.cut(k), verdict.groups))
    wraps_round = (
        theirs.groupby(found).mean().min() < 0
    )  # as a ring does, which any cut would slice
    if k == verdict.k or ours.mean() <= theirs.mean() or wraps_round:
        return None
    return Answer(tree, *tree._line(k), "finer_silhouette")


def _partition(start: Tree, inliers: NDArray[np.bool_], any_tree: bool) -> Answer:
    def is_balanced(numbers: Ints) -> bool:
        sizes = np.bincount(numbers[inliers])
        return bool(sizes.max() <= MAX_SHARE * sizes.sum() and sizes.sum() - sizes.max() > 1)

    usual = _by_rule(start)
    if start._family.keeps_order and usual.k > 1:
        return usual
    for tree in _for_partitioning(start, any_tree):
        with suppress(InputError):
            k = cuts.best_silhouette(tree, is_balanced)
            return Answer(tree, *tree._line(k), "balanced_silhouette")
    return usual


def _for_partitioning(start: Tree, any_tree: bool) -> Iterator[Tree]:
    yield start
    if any_tree and not start._family.keeps_order:
        evener: Method = METHODS["ward" if start.distances.is_euclidean else "complete"]
        yield evener.build(start.distances)


def _by_rule(tree: Tree) -> Answer:
    k, height = tree._first_line()
    return Answer(tree, k, height, tree._usual_rule if k > 1 else "none")
