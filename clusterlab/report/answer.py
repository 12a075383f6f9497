"""An answer: some clusters, how their number was chosen, and whether the verdict supports them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.evidence.assess.assessment import Assessment
from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.assess.wording import NOTHING_FOUND, verdict_account
from clusterlab.evidence.assess.zones import Zones, zones_account, zones_of
from clusterlab.evidence.curves import fewest_near_the_best, standing_out
from clusterlab.partitions.methods import Partition
from clusterlab.prose.words import count
from clusterlab.results import Account
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.cuts import Cut, best_k
from clusterlab.trees.hierarchy import Hierarchy

MAX_REGROWN = 200  # observations up to which our own loops can grow a tree for each resample

Judgement = Evidence | Zones  # the verdict on a table, or on rows that are in order

NEARLY = 0.9  # an adjusted Rand index at which two clusterings differ only along their borders

WHY_SUPPORTED = {
    "zone": "their borders are abrupt",
    "cluster": "valleys of low density separate them, and the table is more clustered than reference data sets",
}
WHY_NOT = {
    "gradient": "the change is gradual, with no break in it",
    **NOTHING_FOUND,
}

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
    cut: Cut  # the tree that is shown, and its phenon line
    chosen_by: str = ""  # a key of CHOSEN_BY; empty if the method itself chose the number
    other: Grouping | None = None  # the clusters, if no line across the tree gives them
    partition: Partition | None = None  # the method that found those, unless the verdict did

    @property
    def tree(self) -> Hierarchy:
        return self.cut.tree

    @property
    def grouping(self) -> Grouping:
        return self.other or self.cut.grouping

    @property
    def how_chosen(self) -> str:
        if not self.chosen_by:
            return ""
        noun = "cluster" if self.other else self.tree.method.noun
        return f"The number of {noun}s {CHOSEN_BY[self.chosen_by].format(noun=noun)}."

    @property
    def in_short(self) -> str:
        return ON_SCREEN.get(self.chosen_by, self.how_chosen)

    def repeated(self, seed: int) -> Callable[[Distances], Ints] | None:
        """The same method, as a function of a resample. None if it is too slow to run many times."""
        k, partition, method = self.cut.k, self.partition, self.tree.method
        if partition and partition.resampled:
            return lambda d: partition.group(d, self.grouping.k, seed).numbers
        is_quick = method.scipy or len(self.tree) <= MAX_REGROWN
        if self.other or not (is_quick and method.places_everyone):
            return None
        return lambda d: method.quick_cut(d, k)


def verdict_on(
    table: pd.DataFrame | Distances, tree: Hierarchy, seed: int = 0, either_scaling: bool = False
) -> Judgement:
    """By the tree's own distances, unless it may try the variables both raw and standardized."""
    recipe = tree.distances.recipe or Recipe.of()
    if tree.method.keeps_order:
        return zones_of(table, recipe, seed)
    if either_scaling or not tree.distances.recipe:
        return Assessment(replace(recipe, standardize=False), None, seed).evidence(table)
    return Assessment(recipe, recipe.standardize, seed).evidence(table)


def account_of(verdict: Judgement) -> Account:
    return zones_account(verdict) if isinstance(verdict, Zones) else verdict_account(verdict)


def are_the_verdicts_clusters(numbers: Ints, verdict: Judgement) -> bool:
    """The same clusters with the same numbers, wherever the outliers are put."""
    found = verdict.grouping.numbers
    same = (numbers == found)[found > 0].all() and numbers.max() == verdict.k
    return bool(verdict.has_groups and same)


class Support(NamedTuple):
    """Whether the verdict supports some clusters, or they are only a segmentation."""

    supported: bool
    sentence: str


def support_for(numbers: Ints, verdict: Judgement) -> Support:
    k = int(numbers.max())
    noun = "zone" if isinstance(verdict, Zones) else "cluster"
    segmentation = "Nothing is divided here"
    if k > 1:
        segmentation = f"This is a segmentation into {k} parts, not a set of supported {noun}s"
    if not verdict.has_groups:
        return Support(False, f"{segmentation}: {WHY_NOT[verdict.kind]}.")

    found = verdict.grouping.numbers
    ours, theirs = numbers[found > 0], found[found > 0]
    match = adjusted_rand(ours, theirs)
    supported = f"These are {k} supported {noun}s"
    if match == 1 and k == verdict.k:
        return Support(True, f"{supported}: {WHY_SUPPORTED[noun]}.")
    if match >= NEARLY and k == verdict.k:
        why = "they differ from the verdict's in only a few observations"
        return Support(True, f"{supported}: {why}.")
    whole = all(np.ptp(ours[theirs == number]) == 0 for number in range(1, verdict.k + 1))
    if whole and 1 < k == len(set(ours)) and ours.all():
        return Support(True, f"{supported}, which the verdict divides further, into {verdict.k}.")
    which = "only" if k > verdict.k else "another division, into"
    return Support(False, f"{segmentation}: the evidence is for {which} {count(verdict.k, noun)}.")


def k_by_silhouette(silhouettes: pd.Series, highest: bool = False) -> tuple[int, str]:
    """A number of clusters, and a key of CHOSEN_BY, from the mean silhouette of each number.

    Unless the `highest` is wanted, a flat curve gives the fewest clusters that score nearly as well.
    """
    if silhouettes.empty:
        return 1, "none"
    best, fewest = best_k(silhouettes), fewest_near_the_best(silhouettes)
    if highest or standing_out(silhouettes) is not None or fewest == best:
        return best, "silhouette"
    return fewest, "fewest"
