"""Agglomerative clustering: join the two closest groups, again and again."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clusterlab.core.arrays import ROUNDING, frozen
from clusterlab.core.distances import Distances, as_distances
from clusterlab.core.errors import InputError
from clusterlab.core.matrix import GroupMatrix
from clusterlab.core.merges import Merge
from clusterlab.core.rules import RULES, Rule, rule_name
from clusterlab.core.tree import Tree


def linkage(
    data: Any,
    method: str = "average",
    *,
    metric: str | None = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Tree:
    """Build a tree from a table (with the options of `distances`) or from Distances.

    method: "single", "complete", "average" (UPGMA), "weighted" (WPGMA), "ward", "centroid"
    or "median".
    """
    method = rule_name(method)
    rule = RULES[method]
    d = as_distances(data, metric, standardize, transform)
    if rule.squared and not d.is_euclidean:
        raise InputError(
            f"{rule.title} linkage works with the centres of groups, so it needs straight-line "
            f"distances (it squares them itself), and these are not: {d.description}. "
            "Use the Euclidean metric, or single, complete or average linkage."
        )
    children, heights, tied = (frozen(np.array(x)) for x in zip(*agglomerate(d, rule), strict=True))
    return Tree(d, method, f"{rule.title} linkage", children, heights, tied, Merge)


def agglomerate(d: Distances, rule: Rule) -> Iterator[tuple[tuple[int, int], float, bool]]:
    """Each merge in turn: the two nodes that join, their height, and whether it was a tie."""
    groups = GroupMatrix(d, rule)
    node = list(range(len(d)))  # the node of the tree that each row stands for
    height = 0.0
    for new_node in range(len(d), 2 * len(d) - 1):
        pairs = groups.closest_pairs()
        i, j = next(pairs)
        tied = next(pairs, None) is not None
        distance = float(groups.distance(i, j))
        if abs(distance - height) > ROUNDING * height:  # else it is the same height again
            height = distance
        yield (node[i], node[j]), height, tied
        groups.merge(i, j)
        node[i] = new_node
