"""Single linkage that discounts sparse specimens. Its phenon line is DBSCAN's radius."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

from clusterlab.arrays import ROUNDING, Floats, Ints, frozen
from clusterlab.errors import InputError, whole_number
from clusterlab.prose.words import listing
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import found_in
from clusterlab.trees import cuts
from clusterlab.trees.agglomerative import by_rule
from clusterlab.trees.tree import Tree

if TYPE_CHECKING:
    from clusterlab.trees.methods import Method

MOST_NEIGHBOURS = 100


def by_density(d: Distances, method: "Method") -> Tree:
    """Two specimens are no closer than either is to a crowd: their mutual reachability."""
    neighbours = whole_number("neighbours", method.neighbours, 1, MOST_NEIGHBOURS)
    if neighbours > len(d):
        raise InputError(
            f"A crowd of {neighbours} needs as many specimens, and there are {len(d)}. Ask for fewer neighbours."
        )
    square = d.square()
    cores = np.array([np.partition(row, neighbours - 1)[neighbours - 1] for row in square])
    np.maximum(square, cores, out=square)
    np.maximum(square, cores[:, None], out=square)
    reach = Distances(frozen(squareform(square, checks=False)), d.names)
    del square
    tree = by_rule(reach, method)
    # Ties are the rule here, since a specimen reaches all its neighbours at once. They change no cut.
    untied = np.zeros_like(tree.tied)
    return DensityTree(d, method, tree.children, tree.heights, untied, tree.step_at, frozen(cores))


@dataclass(frozen=True, eq=False, repr=False)
class DensityTree(Tree):
    """A specimen is in no group, number 0, until the line reaches its core distance."""

    cores: Floats

    def k_at(self, height: float) -> int:
        return super().k_at(height) - int(self.loose(height).sum())

    def loose(self, height: float) -> NDArray[np.bool_]:
        return self.cores > height * (1 + ROUNDING)

    def height_for(self, k: int) -> float:
        """The middle of the best gap with k groups: wide, and with few specimens left out."""
        lines, counts, merits = self._gaps
        if k not in counts:
            choices = listing(sorted(set(counts.tolist()) - {0}), 12)
            raise InputError(f"No radius gives {k} groups. This tree can give {choices}.")
        return float(lines[np.where(counts == k, merits, -1).argmax()])

    def first_line(self) -> tuple[int, float]:
        lines, counts, merits = self._gaps
        best = np.lexsort((merits, counts > 1))[-1]
        return int(counts[best]), float(lines[best])

    def nearest_k(self, k: int) -> int:
        return min(set(self._gaps[1].tolist()) - {0}, key=lambda count: abs(count - k))

    @cached_property
    def _gaps(self) -> tuple[Floats, Ints, Floats]:
        events = np.unique([0, *self.levels, *self.cores])
        bounds = np.append(events, events[-1] * cuts.HEADROOM)
        lines = (bounds[:-1] + bounds[1:]) / 2
        placed = np.sort(self.cores).searchsorted(lines)
        return lines, np.array([self.k_at(line) for line in lines]), np.diff(bounds) * placed**2.0

    def groups_at(self, k: int, height: float) -> pd.Series:
        nodes = self.nodes_after(self.merges_kept(k, height))
        numbers = pd.factorize(np.where(self.loose(height), np.nan, nodes))[0] + 1
        return found_in(self.distances.origin, pd.Series(numbers, self.names.copy(), name="group"))

    def merges_kept(self, k: int, height: float) -> int:
        return len(self) - cuts.k_at_height(self.levels, height)
