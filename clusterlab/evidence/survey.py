"""One look at a table, under one scaling: its outliers, its valleys and its decoys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.evidence.ground import ground, outliers
from clusterlab.evidence.tightness import Tightness, against_decoys
from clusterlab.evidence.valleys import Landscape, Valley
from clusterlab.progress import Tick
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.recipe import Recipe

FEWEST_TESTED = 10
ENOUGH = 50  # with fewer specimens than this, even clear groups often go unseen
THIN = 0.9  # the share of the variation along one path that makes a gradient


@dataclass(frozen=True, eq=False)
class Survey:
    distances: Distances  # of the specimens surveyed, outliers included
    kept: Ints  # the rows that are not outliers
    inliers: Distances
    labels: Ints  # of those rows: the crowds that valleys part, whether or not they beat the decoys
    valleys: Sequence[Valley] = ()
    values: Floats | None = None  # None if there was nothing to test
    landscape: Landscape | None = None
    tightness: Tightness | None = None

    @classmethod
    def of(cls, data: Any, recipe: Recipe, random: np.random.Generator) -> Self:
        d = as_distances(data, recipe)
        kept = np.setdiff1d(np.arange(len(d)), outliers(lengths(d, d.square())))
        # Measured again, since an outlier inflates the standard deviations.
        inliers = d if len(kept) == len(d) else as_distances(data.take(kept), recipe)
        if len(kept) < FEWEST_TESTED or not inliers.condensed.any():
            return cls(d, kept, inliers, 0 * kept)
        table = inliers.points if isinstance(data, Distances) else data.take(kept)
        landscape = Landscape(values := ground(inliers, table, random))
        return cls(d, kept, inliers, *landscape.crowds(), values, landscape)

    def tested(self, random: np.random.Generator, tick: Tick) -> Self:
        if self.values is None:
            return self
        return replace(self, tightness=against_decoys(self.values, random, tick))

    @property
    def strength(self) -> float:
        """The evidence for each crowd's weakest valley, summed as roots so that every crowd counts."""
        return sum(
            min(float(valley.surplus()) for valley in self.valleys if group in valley.sides) ** 0.5
            for group in range(self.labels.max() + 1)
            if self.labels.any()
        )

    @cached_property
    def kind(self) -> str:
        if not (self.tightness and self.landscape):
            return "too_few" if len(self.kept) < FEWEST_TESTED else "none"
        if self.labels.any() and self.tightness.beats_decoys:
            return "groups"
        if len(self.distances) >= ENOUGH and not self.labels.any() and self._is_a_path():
            return "gradient"
        if self.tightness.beats_decoys:
            return "unclear"
        return "too_few" if len(self.distances) < ENOUGH else "none"

    def _is_a_path(self) -> bool:
        """Any table is thin if one variable swamps the rest, or stands alone."""
        assert self.landscape
        points = self.inliers.points
        if points and as_shares(np.nanvar(points.values, axis=0)).max() > 0.8:
            return False
        return self.landscape.thinness() >= THIN


def lengths(d: Distances, distances: Floats) -> Floats:
    """Squared distances would make every remote specimen look an outlier."""
    squared = d.recipe and d.recipe.metric.sums_squares and not d.recipe.metric.euclidean
    return np.sqrt(distances) if squared else distances
