"""How much each variable contributes to distances."""

import numpy as np

from clusterlab.core.arrays import Floats
from clusterlab.core.metrics import METRICS
from clusterlab.core.observations import Observations


def pair_terms(points: Observations, metric: str, i: int, j: int) -> Floats:
    """What each variable adds to the sum for one pair."""
    return METRICS[metric].terms(points.values[i], points.values[j])


def total_terms(points: Observations, metric: str) -> Floats:
    """The same, summed over every pair. For squares this is in proportion to the variances."""
    values, terms = points.values, METRICS[metric].terms
    return np.sum([terms(row, values[i + 1 :]).sum(axis=0) for i, row in enumerate(values)], axis=0)


def as_shares(terms: Floats) -> Floats:
    return terms / (terms.sum() or 1)
