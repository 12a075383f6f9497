"""Examining some rows under one scaling: their outliers, their valleys and the Monte Carlo test."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import chdtrc

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import generator
from clusterlab.evidence.assess.monte_carlo import MonteCarloTest, monte_carlo_test
from clusterlab.evidence.assess.outliers import unmasked_outliers
from clusterlab.evidence.assess.ties import jittered_points
from clusterlab.evidence.assess.valleys import NeighbourGraph, Valley, strength
from clusterlab.evidence.resampling import Checked
from clusterlab.notices import Tick
from clusterlab.tables.distances import Distances, as_distances, measured
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.recipe import Recipe

MIN_TESTED = 10
ENOUGH = 50  # with fewer observations than this, even clear clusters often go unseen
THIN = 0.9  # the share of the variation along one path that may make a gradient
SWAMPING = 0.8  # a variable with this share of the variance makes any table look thin
# A gradient is evenly filled. Its middle is cut into stretches, whose counts are compared.
MIDDLE = (0.05, 0.95)
STRETCHES = 4
UNEVEN = 2.5  # the fullest over the emptiest; a normal curve gives 1.9
BEYOND_CHANCE = 0.01
PLACES = 9  # of a scaled value: far more than were measured, and far fewer than a float has
# The learner's seed draws only the reference data sets, so that it cannot move a valley.
JITTER_SEED = 0


@dataclass(frozen=True, eq=False)
class Examination:
    distances: Distances  # of the observations looked at, outliers included
    kept: Ints  # the rows that are not outliers
    inliers: Distances
    labels: Ints  # of those rows: the modes that valleys part, whether or not they beat the reference data sets
    valleys: Sequence[Valley] = ()
    points: Floats | None = None  # None if there was nothing to test
    graph: NeighbourGraph | None = None
    test: MonteCarloTest | None = None

    @classmethod
    def at(cls, data: Checked, recipe: Recipe, exact: Collection[int]) -> Self:
        """`exact` are the columns whose ties are real."""
        d = _distances(data, recipe)
        kept = np.setdiff1d(np.arange(len(d)), unmasked_outliers(data, d))
        # Measured again, since an outlier inflates the standard deviations.
        inliers = d if len(kept) == len(d) else _distances(data.take(kept), recipe)
        if len(kept) < MIN_TESTED or not inliers.condensed.any():
            return cls(d, kept, inliers, np.zeros_like(kept))
        points = jittered_points(inliers, exact, generator(JITTER_SEED))
        graph = NeighbourGraph(points)
        labels, valleys = graph.modes()
        return cls(d, kept, inliers, labels, valleys, points, graph)

    def tested(self, seed: int, tick: Tick) -> Self:
        if self.points is None:
            return self
        return replace(self, test=monte_carlo_test(self.points, self.strength, seed, tick))

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def labels_with_outliers(self) -> Ints:
        """For every observation that was looked at. An outlier has −1."""
        labels = np.full(len(self.distances), -1)
        labels[self.kept] = self.labels
        return labels

    @property
    def weakest_valley(self) -> Valley | None:
        return min(self.valleys, key=lambda valley: float(valley.surplus), default=None)

    @property
    def strength(self) -> float:
        return strength(self.labels, self.valleys)

    @cached_property
    def kind(self) -> str:
        if not self.test:
            return "too_few" if len(self.kept) < MIN_TESTED else "none"
        if self.k > 1 and self.test.is_significant:
            return "groups"
        enough = len(self.distances) >= ENOUGH
        if enough and self.k == 1 and self.path is not None:
            return "gradient" if _evenly_filled(self.path) else "unclear"
        if self.test.is_significant or (enough and self.k > 1):
            return "unclear"
        return "none" if enough else "too_few"

    @property
    def swamped(self) -> bool:
        table = self.inliers.points
        return bool(table and as_shares(np.nanvar(table.values, axis=0)).max() > SWAMPING)

    @cached_property
    def path(self) -> Floats | None:
        """Each observation's place, if they all lie along one narrow path."""
        if not self.graph or self.swamped:
            return None
        places, share = self.graph.main_path()
        return places if share >= THIN else None


def _distances(data: Checked, recipe: Recipe) -> Distances:
    """Scaled values differ in their last digits from one unit to another, which would break ties."""
    if isinstance(data, Distances) or not (recipe.standardize or recipe.metric.mixed):
        return as_distances(data, recipe)
    points = recipe.points(data)
    return measured(replace(points, values=points.values.round(PLACES)))


def _evenly_filled(places: Floats) -> bool:
    low, high = np.quantile(places, MIDDLE)
    counts = np.histogram(places, np.linspace(low, high, STRETCHES + 1))[0]
    chi_squared = ((counts - counts.mean()) ** 2).sum() / counts.mean()
    by_chance = chdtrc(STRETCHES - 1, chi_squared) > BEYOND_CHANCE
    return bool(by_chance or counts.max() < UNEVEN * counts.min())
