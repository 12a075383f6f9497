"""How firm each group is: whether the same method finds it again in other samples (Hennig 2007)."""

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError, generator
from clusterlab.evidence.bootstrap import MOST_SPECIMENS, SMALLEST_JUDGED
from clusterlab.progress import progress
from clusterlab.tables.grouping import Grouping

RESAMPLES = 50  # enough for two figures of a mean


def support(grouping: Grouping, seed: int = 0) -> Floats:
    """For each group, its mean Jaccard similarity to the likest group of a resample.

    NaN where that cannot be judged: the method is too slow to repeat, or the group is too small.
    """
    numbers, k = grouping.numbers, grouping.k
    sizes = np.bincount(numbers, minlength=k + 1)[1:]
    judged = np.minimum(sizes, len(numbers) - sizes) >= SMALLEST_JUDGED
    if not grouping.regroup or len(numbers) > MOST_SPECIMENS or not judged.any():
        return np.full(k, np.nan)

    random = generator(seed)
    total, tries = np.zeros(k), np.zeros(k)
    with progress("Resampling", RESAMPLES) as tick:
        for _ in range(RESAMPLES):
            # A specimen drawn twice counts once. In any order, or ties would pass for support.
            rows = np.unique(random.integers(len(numbers), size=len(numbers)))
            rows = rows if grouping.in_order else random.permutation(rows)
            try:
                again = grouping.regroup(grouping.distances.take(rows))
            except InputError:  # this sample will not bear so many groups
                again = np.zeros(len(rows), np.intp)
            total += _best_overlaps(numbers[rows], again, k)
            tries += np.isin(np.arange(1, k + 1), numbers[rows])
            tick()
    return np.where(judged, total / tries.clip(1), np.nan)


def _best_overlaps(old: Ints, new: Ints, k: int) -> Floats:
    shared = np.zeros((k + 1, new.max() + 1))
    np.add.at(shared, (old, new), 1)
    in_either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / in_either.clip(1))[1:, 1:].max(axis=1, initial=0)
