"""The clusters to open on: those that the verdict supports, or else a segmentation.

Only the verdict says that there are clusters, and it is asked once. The trees are tried for the
picture alone, so trying several cannot raise the rate of false claims.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.evidence.assess.assessment import assess
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones
from clusterlab.evidence.curves import fewest_near_the_best, standing_out
from clusterlab.evidence.indices import silhouette
from clusterlab.partitions.methods import Partition
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.grouping import Grouping
from clusterlab.trees import cuts
from clusterlab.trees.methods import METHODS
from clusterlab.trees.tree import Tree

MAX_SHARE = 0.9  # of the observations. More is one large cluster and a few outliers
LARGE_SHARE = 0.6  # of the observations. Such a cluster, if no tree cuts it out, is often several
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
    "verdicts_k": "was that which a test for {noun}s found",
    "fewest": "was the smallest whose mean silhouette was near the highest",
    "balanced_fewest": "was the smallest whose mean silhouette was near the highest, among cuts "
    "that left no more than nine tenths of the observations together",
    "balanced_silhouette": "was that with the highest mean silhouette, up to ten, among cuts that "
    "left no more than nine tenths of the observations together",
    "finer_silhouette": "was that with the highest mean silhouette, up to ten, and no fewer than a "
    "test for clusters found",
}
ON_SCREEN = {
    "verdict": "The verdict found them, and this line cuts them out.",
    "user": "",
    "verdicts_k": "The number of clusters is the one that the verdict found.",
    "silhouette": "This number of clusters has the best silhouette.",
    "fewest": "This is the smallest number of clusters whose silhouette is near the best.",
    "balanced_fewest": "This is the smallest number of clusters whose silhouette is near the best, "
    "among cuts that do not leave nearly all the rows in one cluster.",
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
    partition: Partition | None = None  # the method that found those, unless the verdict did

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


def first_answer(start: Tree, verdict: Verdict | Zones) -> Answer:
    """`start` suits the kind of table. Another tree may replace it, or none give the clusters."""
    if not verdict.has_groups:
        return _segmentation(_for_segmenting(start), verdict) or _by_usual_rule(start)
    for tree in _showing(verdict, start):
        answer = Answer(tree, *tree._line(verdict.k), "verdict")
        if are_the_verdicts(answer.grouping.numbers, verdict):
            return answer
    d = _as_judged(verdict, start)
    tree = start if d is start.distances else start._made_by.build(d)
    return _finer(tree, verdict) or Answer(tree, *tree._line(verdict.k), other=verdict.grouping)


def best_cut(tree: Tree, verdict: Verdict | Zones) -> Answer:
    """Of a tree that the user has chosen."""
    if verdict.has_groups:
        with suppress(InputError):  # a density tree may have no such cut
            answer = Answer(tree, *tree._line(verdict.k), "verdict")
            if are_the_verdicts(answer.grouping.numbers, verdict):
                return answer
            if _is_balanced(answer.grouping.numbers, verdict):
                return replace(answer, chosen_by="verdicts_k")
    return _segmentation([tree], verdict) or _by_usual_rule(tree)


def k_by_silhouette(silhouettes: pd.Series, highest: bool = False) -> tuple[int, str]:
    """With a key of CHOSEN_BY. Unless the `highest` is wanted, a flat curve gives few clusters."""
    if silhouettes.empty:
        return 1, "none"
    best, fewest = cuts.best_k(silhouettes), fewest_near_the_best(silhouettes)
    if highest or standing_out(silhouettes) or fewest == best:
        return best, "silhouette"
    return fewest, "fewest"


def _as_judged(verdict: Verdict | Zones, start: Tree) -> Distances:
    """Every observation's distances, on the scaling that the verdict went by."""
    recipe, points = verdict.distances.recipe, start.distances.points
    if recipe == start.distances.recipe or not points:
        return start.distances
    return as_distances(points._made_from[1], recipe)


def _showing(verdict: Verdict | Zones, start: Tree) -> Iterator[Tree]:
    """Trees that may show the verdict's clusters, the likeliest first."""
    yield start
    if start._family.keeps_order:
        return
    methods = dict.fromkeys([start._made_by, *(METHODS[name] for name in FOR_ANY_SHAPE)])
    for d in dict.fromkeys([start.distances, _as_judged(verdict, start)]):
        for method in methods:
            if are_the_verdicts(method.quick_cut(d, verdict.k), verdict):
                yield method.build(d)


def _finer(tree: Tree, verdict: Verdict | Zones) -> Answer | None:
    """The verdict counts clusters that touch as one. If that leaves one large cluster, a finer cut says more."""
    found = verdict._numbers
    if tree._family.keeps_order or np.bincount(found).max() <= LARGE_SHARE * len(found):
        return None
    try:
        k = cuts.best_k(cuts.mean_silhouettes(tree, lambda numbers: numbers.max() >= verdict.k))
    except InputError:
        return None
    ours, theirs = (silhouette(tree.distances, each) for each in (tree.cut(k), verdict.groups))
    # A ring wraps round another cluster, and any cut would slice it.
    wraps_round = theirs.groupby(found).mean().min() < 0
    if k == verdict.k or ours.mean() <= theirs.mean() or wraps_round:
        return None
    return Answer(tree, *tree._line(k), "finer_silhouette")


def _is_balanced(numbers: Ints, verdict: Verdict | Zones) -> bool:
    """Whether these are more than one large cluster and a few outliers."""
    sizes = np.bincount(numbers[verdict._numbers > 0])
    rest = sizes.sum() - sizes.max()
    return bool(sizes.max() <= MAX_SHARE * sizes.sum() and rest > 1)


def _segmentation(trees: Iterable[Tree], verdict: Verdict | Zones) -> Answer | None:
    """From the first of these trees that has a balanced cut."""
    for tree in trees:
        if tree._family.keeps_order and (zones := _by_usual_rule(tree)).k > 1:
            return zones
        with suppress(InputError):
            balanced = cuts.mean_silhouettes(tree, lambda numbers: _is_balanced(numbers, verdict))
            k, chosen_by = k_by_silhouette(balanced)
            return Answer(tree, *tree._line(k), f"balanced_{chosen_by}")
    return None


def _for_segmenting(start: Tree) -> Iterator[Tree]:
    yield start
    if not start._family.keeps_order:
        evener = METHODS["ward" if start.distances.is_euclidean else "complete"]
        yield evener.build(start.distances)


def _by_usual_rule(tree: Tree) -> Answer:
    k, height = tree._first_line()
    return Answer(tree, k, height, tree._usual_rule if k > 1 else "none")
