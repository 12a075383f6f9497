"""Hennig's (2007) stability of a cluster: how well the same method finds it in other samples."""

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError, generator
from clusterlab.evidence.bootstrap import MAX_ROWS, SMALLEST_JUDGED
from clusterlab.evidence.resampling import resamples
from clusterlab.tables.grouping import Grouping

RESAMPLES = 50  # enough for two figures of a mean


def jaccard_stability(grouping: Grouping, seed: int = 0) -> Floats:
    """For each cluster, its mean Jaccard similarity to the most similar cluster of a resample.

    NaN where that cannot be judged: the method is too slow to repeat, or the cluster is too small.
    """
    numbers, k, procedure = grouping.numbers, grouping.k, grouping.procedure
    sizes = np.bincount(numbers, minlength=k + 1)[1:]
    judged = np.minimum(sizes, len(numbers) - sizes) >= SMALLEST_JUDGED
    if not procedure.is_repeatable or len(numbers) > MAX_ROWS or not judged.any():
        return np.full(k, np.nan)

    total, tries = np.zeros(k), np.zeros(k)
    for rows, d in resamples(grouping.distances, RESAMPLES, generator(seed), procedure.keeps_order):
        try:
            again = procedure.repeat(d)
        except InputError:  # this sample has too few different rows for so many clusters
            again = np.zeros(len(rows), np.intp)
        total += _best_overlaps(numbers[rows], again, k)
        tries += np.isin(np.arange(1, k + 1), numbers[rows])
    return np.where(judged, total / tries.clip(1), np.nan)


def _best_overlaps(old: Ints, new: Ints, k: int) -> Floats:
    shared = np.zeros((k + 1, new.max() + 1))
    np.add.at(shared, (old, new), 1)
    in_either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / in_either.clip(1))[1:, 1:].max(axis=1, initial=0)
