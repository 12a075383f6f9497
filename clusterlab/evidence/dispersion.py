"""Are some groups more spread out than others? Anderson's (2006) test, as in vegan's betadisper."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.results import Result
from clusterlab.tables.distances import Distances, inner_products
from clusterlab.tables.groups import members

MAX_ROUNDS = 1000  # of the search for a median, which usually settles within fifty


@dataclass(frozen=True, eq=False, repr=False)
class Dispersion(Result):
    """Whether known groups differ in spread. It comes with `permanova`, which lesson 14 teaches.

    Attributes
    ----------
    f, p_value : float
        Of an analysis of variance of each observation's distance from its group's spatial median.
        NaN if those distances do not vary within groups, as when every group is a pair.
    spreads : Series
        Each group's mean distance from its median. NaN for a group of one, which is not tested.
    """

    f: float
    p_value: float
    _spreads: pd.Series

    @property
    def spreads(self) -> pd.Series:
        return self._spreads.copy()

    def __repr__(self) -> str:
        return (
            f"Dispersion(f={self.f!r}, p_value={self.p_value!r}, spreads={self._spreads.to_dict()})"
        )


def dispersion(d: Distances, labels: Ints, kinds: pd.Index) -> Dispersion:
    """A group of one takes no part. It is its own median, and would pass for a very tight group."""
    has_spread = np.bincount(labels) > 1
    rows = np.flatnonzero(has_spread[labels])
    _, tested = np.unique(labels[rows], return_inverse=True)  # numbered from 0 again
    apart = _from_medians(d.take(rows), tested)

    means = np.bincount(tested, apart) / np.bincount(tested)
    spreads = pd.Series(np.nan, kinds, name="spread")
    spreads[has_spread] = means
    f, p_value = _analysis_of_variance(apart, tested, means)
    return Dispersion(f, p_value, spreads)


def _analysis_of_variance(values: Floats, labels: Ints, means: Floats) -> tuple[float, float]:
    """F and its p-value, or NaN for both if there is nothing to compare."""
    sizes = np.bincount(labels)
    between = sizes @ (means - values.mean()) ** 2
    within = ((values - means[labels]) ** 2).sum()
    varies = within > ROUNDING * (values**2).sum()
    if len(sizes) < 2 or not varies:
        return np.nan, np.nan
    freedoms = len(sizes) - 1, len(labels) - len(sizes)
    f = (between / freedoms[0]) / (within / freedoms[1])
    return float(f), float(fdtrc(*freedoms, f))


def _from_medians(d: Distances, labels: Ints) -> Floats:
    """Where no map fits the distances, the axes with negative eigenvalues count against the rest."""
    values, vectors = np.linalg.eigh(inner_products(d))
    coordinates = vectors * np.sqrt(abs(values))
    least = ROUNDING * values.max()
    squares = np.zeros(len(d))
    for sign in (1, -1):
        points = coordinates[:, sign * values > least]
        for rows in members(labels):
            offsets = points[rows] - _spatial_median(points[rows])
            squares[rows] += sign * (offsets**2).sum(axis=1)
    return np.sqrt(squares.clip(0))


def _spatial_median(points: Floats) -> Floats:
    """The point with the least sum of distances to these, by Weiszfeld's reweighting."""
    centre = points.mean(axis=0)
    scale = np.linalg.norm(points - centre)
    for _ in range(MAX_ROUNDS if scale else 0):
        lengths = np.linalg.norm(points - centre, axis=1).clip(ROUNDING * scale)
        previous, centre = centre, np.average(points, axis=0, weights=1 / lengths)
        if np.linalg.norm(centre - previous) < ROUNDING * scale:
            break
    return centre
