"""Are some groups more spread out than others? Anderson's (2006) test, as in vegan's betadisper."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.results import Result
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import members

MOST_ROUNDS = 1000  # of the search for a median, which usually settles within fifty


@dataclass(frozen=True, eq=False)
class Dispersion(Result):
    """Whether known groups differ in spread. It comes with `permanova`, which lesson 14 teaches.

    Attributes
    ----------
    f, p_value : float
        Of an analysis of variance of each specimen's distance from its group's spatial median.
        NaN if those distances do not vary within groups, as when every group is a pair.
    spreads : Series
        Each group's mean distance from its median.
    """

    f: float
    p_value: float
    spreads: pd.Series


def dispersion(d: Distances, labels: Ints, kinds: pd.Index) -> Dispersion:
    apart = _from_medians(d, labels)
    sizes = np.bincount(labels)
    spreads = np.bincount(labels, apart) / sizes
    between = sizes @ (spreads - apart.mean()) ** 2
    within = ((apart - spreads[labels]) ** 2).sum()
    freedoms = len(sizes) - 1, len(labels) - len(sizes)
    varies = within > ROUNDING * (apart**2).sum()
    f = between / freedoms[0] / (within / freedoms[1]) if varies else np.nan
    return Dispersion(
        float(f), float(fdtrc(*freedoms, f)), pd.Series(spreads, kinds, name="spread")
    )


def _from_medians(d: Distances, labels: Ints) -> Floats:
    """Where no map fits the distances, the axes with negative eigenvalues count against the rest."""
    values, vectors = np.linalg.eigh(d.inner_products())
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
    for _ in range(MOST_ROUNDS if scale else 0):
        lengths = np.linalg.norm(points - centre, axis=1).clip(ROUNDING * scale)
        previous, centre = centre, np.average(points, axis=0, weights=1 / lengths)
        if np.linalg.norm(centre - previous) < ROUNDING * scale:
            break
    return centre
