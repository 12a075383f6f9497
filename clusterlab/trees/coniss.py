"""CONISS: Ward's method for a sequence, in which only neighbours may merge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.core.linkage import Merge, ward
from clusterlab.tables.distances import Distances
from clusterlab.trees.agglomerative import MergeStep, recorded
from clusterlab.trees.fast_search import GroupMatrix
from clusterlab.trees.tree import Tree
from clusterlab.trees.wording import zoning_sentence

if TYPE_CHECKING:
    from clusterlab.trees.methods import Method


def _merges_of_neighbours(d: Distances) -> Iterator[Merge]:
    zones = GroupMatrix(d.square() ** 2)
    while len(rows := np.flatnonzero(zones.hidden == 0)) > 1:
        costs = zones.cells[rows[:-1], rows[1:]]
        best, *rivals = np.flatnonzero(costs <= costs.min() * (1 + ROUNDING))
        yield (merge := zones.before(rows[best], rows[best + 1], tied=bool(rivals)))
        zones.merge(merge, ward)


def by_neighbours(d: Distances, method: "Method") -> Tree:
    merges = partial(_merges_of_neighbours, d)
    tree = recorded(d, method, merges)
    totals = np.cumsum(tree.heights**2 / 2)  # a merge adds half its squared Ward distance
    return replace(tree, heights=totals, _step_at=partial(Zoning, merges=merges))


class Zoning(MergeStep):
    """Its matrices hold what joining two zones would add to the sum of squares."""

    @property
    def arithmetic(self) -> tuple[str, ...]:  # type: ignore[override]
        return (zoning_sentence(self),)

    def _square(self, made: int) -> Floats:
        costs = super()._square(made) ** 2 / 2
        places = np.arange(len(costs))
        return np.where(abs(places[:, None] - places) == 1, costs, np.nan)
