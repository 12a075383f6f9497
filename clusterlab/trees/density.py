"""Single linkage that discounts sparse observations. Its phenon line is DBSCAN's radius."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import ROUNDING, Floats, Ints, frozen
from clusterlab.core.linkage import Merge, single
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.prose.python import Call
from clusterlab.prose.words import listing
from clusterlab.tables.distances import Distances
from clusterlab.tables.nearest import distances_to
from clusterlab.tables.observations import Observations
from clusterlab.trees import cuts
from clusterlab.trees.agglomerative import recorded, search
from clusterlab.trees.in_r import DENSITY_PLACING
from clusterlab.trees.tree import Tree, TreeCut

if TYPE_CHECKING:
    from clusterlab.trees.methods import Method

MAX_NEIGHBOURS = 100


def by_density(d: Distances, method: "Method") -> Tree:
    """Single linkage on mutual reachability: no distance is less than either core distance."""
    neighbours = whole_number("neighbours", method.neighbours, 1, MAX_NEIGHBOURS)
    if neighbours > len(d):
        raise InputError(
            f"A core point needs {neighbours} neighbours, but the table has only {len(d)} rows. "
            "Ask for fewer neighbours."
        )
    cores = np.array([np.partition(row, neighbours - 1)[neighbours - 1] for row in d.square()])
    tree = recorded(d, method, partial(_merges_by_reach, d, cores))
    # Ties are the rule here, since an observation reaches all its neighbours at once. They change no cut.
    untied = np.zeros_like(tree.tied)
    return DensityTree(d, method, tree.children, tree.heights, untied, tree._step_at, frozen(cores))


def _merges_by_reach(d: Distances, cores: Floats) -> Iterator[Merge]:
    """The stretched distances are made afresh each time, since they take as much room again."""
    reach = d.square()
    np.maximum(reach, cores, out=reach)
    np.maximum(reach, cores[:, None], out=reach)
    np.fill_diagonal(reach, 0)
    return search(reach, single)


@dataclass(frozen=True, eq=False, repr=False)
class DensityTree(Tree):
    """A density tree, from `density`. Lesson 13 teaches it. It has all that a `Tree` has.

    Attributes
    ----------
    cores : array
        Each observation's core distance. Until the line reaches that, it is noise, labelled −1.
    """

    cores: Floats

    @property
    def _floors(self) -> Floats:
        return self.cores

    def _height_by(self, rule: str) -> float:
        """The longest gaps lie under the last noise points, with one cluster. So only those with more count."""
        rule = choose("rule for a density tree", rule, self._family.rules)
        lines, counts, merits = self._gaps
        if counts.max() < 2:
            raise InputError("No radius gives two clusters, so no gap rule can place the line.")
        merits = np.where(counts > 1, merits, 0)
        enough = merits.max() / (1 if rule == "greatest_gap" else 2)
        return float(lines[np.flatnonzero(merits >= enough)[0]])

    def _radii_for(self, height: float) -> tuple[float, float]:
        """The range of radii around this one that gives as many clusters."""
        bounds = np.append(np.unique([0, *self._levels, *self.cores]), np.inf)
        counts = self._gaps[1]
        here = int(bounds.searchsorted(height * (1 + ROUNDING), side="right")) - 1
        others = np.flatnonzero(counts != counts[here])
        below, above = (
            others[others < here].max(initial=-1),
            others[others > here].min(initial=len(counts)),
        )
        return float(bounds[below + 1]), float(bounds[above])

    def _k_at(self, height: float) -> int:
        return super()._k_at(height) - int(self._loose(height).sum())

    def _loose(self, height: float) -> NDArray[np.bool_]:
        return self.cores > height * (1 + ROUNDING)

    def _height_for(self, k: int) -> float:
        """The middle of the best gap with k clusters: wide, and with few observations left out."""
        lines, counts, merits = self._gaps
        if k not in counts:
            choices = listing(sorted(set(counts.tolist()) - {0}), 12)
            raise InputError(f"No radius gives {k} clusters. This tree can give {choices}.")
        return float(lines[np.where(counts == k, merits, -1).argmax()])

    def _first_line(self) -> tuple[int, float]:
        lines, counts, merits = self._gaps
        best = np.lexsort((merits, counts > 1))[-1]
        return int(counts[best]), float(lines[best])

    def _nearest_k(self, k: int) -> int:
        return min(set(self._gaps[1].tolist()) - {0}, key=lambda count: abs(count - k))

    @cached_property
    def _gaps(self) -> tuple[Floats, Ints, Floats]:
        events = np.unique([0, *self._levels, *self.cores])
        bounds = np.append(events, events[-1] * cuts.HEADROOM)
        lines = (bounds[:-1] + bounds[1:]) / 2
        placed = np.sort(self.cores).searchsorted(lines)
        return lines, np.array([self._k_at(line) for line in lines]), np.diff(bounds) * placed**2.0

    def _numbers_at(self, k: int, height: float) -> Ints:
        nodes = self._nodes_after(self._merges_kept(k, height))
        return pd.factorize(np.where(self._loose(height), np.nan, nodes))[0] + 1

    def _cut_at(self, k: int, height: float) -> TreeCut:
        return DensityCut(self, k, height)

    def _merges_kept(self, k: int, height: float) -> int:
        return len(self) - cuts.k_at_height(self._levels, height)


class DensityCut(TreeCut):
    """Which observations are noise depends on the height, and not only on k."""

    def call(self) -> Call:
        return replace(super().call(), cut={"height": float(self.height)})

    def place(self, new: Observations) -> Ints:
        """As for the old observations: it must be a core point, and within reach of a cluster."""
        tree = self.tree
        assert tree.distances.points
        numbers = tree._numbers_at(self.k, self.height)
        placed = []
        for apart in distances_to(tree.distances.points, new):
            within = apart <= self.height * (1 + ROUNDING)
            itself = apart.min(axis=1) > 0  # unless it is one of the old, and counted already
            is_core = within.sum(axis=1) + itself >= tree._made_by.neighbours
            nearest = np.where(numbers > 0, apart, np.inf).argmin(axis=1)
            reached = within[np.arange(len(apart)), nearest]
            placed.append(np.where(is_core & reached, numbers[nearest], 0))
        return np.concatenate(placed)

    def r_place(self) -> str:
        return DENSITY_PLACING
