"""The first answer: the clusters that are shown before the user has chosen anything.

It starts from two things. The verdict is the result of the test for clusters, `assess`. The starting
tree is one that suits the kind of table, and is never a density tree. This module only chooses what
to show. Afterwards, `support_for` in `answer.py` says whether those clusters deserve belief.

An `Answer` is a cut of a tree. Its field `other` may hold clusters to show in place of the cut's.
Its `chosen_by` says how the number of clusters was chosen: see `CHOSEN_BY` in `answer.py`.
The `numbers` of a cut or of the verdict are each row's cluster, from 1 to k, or 0 for an outlier.
"""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.evidence.indices import silhouette
from clusterlab.report.answer import Answer, Judgement, are_the_verdicts_clusters, k_by_silhouette
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.cuts import Cut, best_k, cut_into, mean_silhouettes, nearest_cut, usual_cut
from clusterlab.trees.hierarchy import Hierarchy

MAX_SHARE = 0.9  # of the rows that are not outliers. A cut with more in one cluster divides little
LARGE_SHARE = 0.6  # of all the rows. So large a cluster may be several that touch
LINKAGES_FOR_ANY_SHAPE = ("average", "single")  # the verdict's clusters may be long or curved


def first_answer(start: Hierarchy, verdict: Judgement) -> Answer:
    # 1. With no clusters, show a segmentation: a useful division that is not claimed to be real.
    if not verdict.has_groups:
        return _segmentation(_trees_to_segment(start), verdict) or _by_usual_rule(start)

    # 2. If a phenon line across some tree gives the verdict's clusters, show that line.
    for tree in _trees_worth_trying(start, verdict):
        cut = cut_into(tree, verdict.k)
        if are_the_verdicts_clusters(cut.numbers, verdict):
            return Answer(cut, chosen_by="verdict")

    # 3. No line gives them. The verdict counts clusters that touch as one, so a cut that divides
    #    them may fit better. It is then called a segmentation.
    d = _distances_as_tested(start, verdict)
    tree = start if d is start.distances else start.method.build(d)
    if finer_cut := _better_cut_into_more_clusters(tree, verdict):
        return Answer(finer_cut, chosen_by="finer_silhouette")

    # 4. Otherwise, show the verdict's clusters as colours beside a tree that does not give them.
    #    No rule chose their number, so there is no `chosen_by`.
    return Answer(cut_into(tree, verdict.k), other=verdict.grouping)


def first_answer_on_chosen_tree(tree: Hierarchy, verdict: Judgement) -> Answer:
    """The first answer for a user who has chosen the tree, but not the number of clusters."""
    if verdict.has_groups:
        cut = nearest_cut(tree, verdict.k)  # a density tree may have no cut into so many
        if are_the_verdicts_clusters(cut.numbers, verdict):
            return Answer(cut, chosen_by="verdict")
        if cut.k == verdict.k and _is_balanced(cut.numbers, verdict):
            return Answer(cut, chosen_by="verdicts_k")  # as many clusters, but not the same ones
    return _segmentation([tree], verdict) or _by_usual_rule(tree)


# 1. A segmentation


def _trees_to_segment(start: Hierarchy) -> Iterator[Hierarchy]:
    """The starting tree, and then one by a linkage that makes clusters of more even size."""
    yield start
    if start.method.keeps_order:  # no other method keeps a sediment core's levels in order
        return
    linkage = "ward" if start.distances.is_euclidean else "complete"
    yield LINKAGES[linkage].build(start.distances)


def _segmentation(trees: Iterable[Hierarchy], verdict: Judgement) -> Answer | None:
    """From the first of these trees that has a balanced cut or, for a sediment core, zones."""
    for tree in trees:
        if not tree.method.places_everyone:  # a density tree, whose noise has no silhouette
            continue
        if tree.method.keeps_order:  # a sediment core has a rule of its own, the broken stick
            zones = _by_usual_rule(tree)
            if zones.cut.k > 1:  # if not, the silhouette decides, as for any other tree
                return zones
        silhouettes = mean_silhouettes(tree, allowed=lambda numbers: _is_balanced(numbers, verdict))
        if not silhouettes.empty:
            # The best k, or the "fewest" clusters that score nearly as well if none stands out.
            k, reason = k_by_silhouette(silhouettes)
            chosen_by = "balanced_fewest" if reason == "fewest" else "balanced_silhouette"
            return Answer(cut_into(tree, k), chosen_by=chosen_by)
    return None


def _is_balanced(numbers: Ints, verdict: Judgement) -> bool:
    """False if nearly all the observations are in one cluster."""
    is_outlier = verdict.grouping.numbers == 0
    sizes = np.bincount(numbers[~is_outlier])
    outside_the_largest = sizes.sum() - sizes.max()
    # In a small table, MAX_SHARE alone would allow a cut that only splits off one row.
    return bool(sizes.max() <= MAX_SHARE * sizes.sum() and outside_the_largest > 1)


def _by_usual_rule(tree: Hierarchy) -> Answer:
    """By the greatest gap between merges or, for a sediment core, by the broken stick."""
    cut = usual_cut(tree)
    return Answer(cut, chosen_by=tree.method.usual_rule if cut.k > 1 else "none")


# 2. A tree that shows the verdict's clusters


def _trees_worth_trying(start: Hierarchy, verdict: Judgement) -> Iterator[Hierarchy]:
    """The starting tree, and then others for which a quick trial gives the verdict's clusters.

    The trial may break a tie in another way than the real tree does, so the caller must check.
    """
    yield start
    if start.method.keeps_order:  # no other method keeps a sediment core's levels in order
        return
    # dict.fromkeys drops the repeats.
    matrices = dict.fromkeys([start.distances, _distances_as_tested(start, verdict)])
    methods = dict.fromkeys([start.method, *(LINKAGES[name] for name in LINKAGES_FOR_ANY_SHAPE)])
    _, *other_pairs = product(matrices, methods)  # the first pair is the starting tree's
    for d, method in other_pairs:
        if are_the_verdicts_clusters(method.quick_cut(d, verdict.k), verdict):
            yield method.build(d)


def _distances_as_tested(start: Hierarchy, verdict: Judgement) -> Distances:
    """The verdict may have found its clusters on another scaling than the starting tree's."""
    points = start.distances.points
    if points is None:  # the user gave distances, so there is no table to scale
        return start.distances
    tested_recipe = verdict.distances.recipe
    if tested_recipe == points.recipe:
        return start.distances
    return as_distances(points.raw, tested_recipe)


# 3. A cut into more clusters than the verdict's


def _better_cut_into_more_clusters(tree: Hierarchy, verdict: Judgement) -> Cut | None:
    """Only if one of the verdict's clusters is large, and the cut has a higher mean silhouette."""
    numbers = verdict.grouping.numbers
    is_clustered = numbers > 0
    sizes = np.bincount(numbers[is_clustered])
    has_large_cluster = sizes.max() > LARGE_SHARE * len(tree)
    if tree.method.keeps_order or not has_large_cluster:
        return None

    # The verdict's own number of clusters competes too. If it wins, more are no better.
    def has_enough_clusters(numbers_of_cut: Ints) -> bool:
        return bool(numbers_of_cut.max() >= verdict.k)

    mean_for_each_k = mean_silhouettes(tree, allowed=has_enough_clusters)
    if mean_for_each_k.empty or best_k(mean_for_each_k) == verdict.k:
        return None

    # An outlier has no silhouette.
    verdicts_silhouettes = silhouette(tree.distances, verdict.grouping)[is_clustered]
    mean_of_each_cluster = verdicts_silhouettes.groupby(numbers[is_clustered]).mean()
    # A negative mean shows a cluster that wraps round another, as a ring does. A cut would slice it.
    wraps_round = mean_of_each_cluster.min() < 0
    if wraps_round or mean_for_each_k.max() <= verdicts_silhouettes.mean():
        return None
    return cut_into(tree, best_k(mean_for_each_k))
