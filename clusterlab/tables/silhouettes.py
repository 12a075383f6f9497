"""Silhouettes: how much nearer each observation is to its own cluster than to the next."""

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.tables.groups import means


def silhouette_widths(square: Floats, labels: Ints) -> Floats:
    """`labels` run from 0, with none unused."""
    rows = np.arange(len(labels))
    sizes = np.bincount(labels)
    sums = means(square, labels, len(sizes)).T * sizes
    to_own = sums[rows, labels] / (sizes[labels] - 1).clip(1)
    sums[rows, labels] = np.inf
    to_next = (sums / sizes).min(axis=1)
    scored = (sizes[labels] > 1) & (to_own != to_next)
    return np.divide(
        to_next - to_own, np.maximum(to_own, to_next), out=np.zeros(len(rows)), where=scored
    )
