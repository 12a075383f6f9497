"""Placing new observations by their nearest neighbours among the old."""

from collections.abc import Iterator

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError
from clusterlab.tables.observations import Observations

AT_ONCE = 500  # new observations, so that their distances fit in memory
BY_NEAREST_IN_R = "groups[apply(apart, 1, which.min)]"


def distances_to(old: Observations, new: Observations) -> Iterator[Floats]:
    """From each new observation to each old one, some rows at a time. Infinite where none can be had."""
    metric = old._made_from[0].metric
    for start in range(0, len(new), AT_ONCE):
        apart = metric.across(new.values[start : start + AT_ONCE], old.values)
        if (blank := np.isnan(apart).all(axis=1)).any():
            name = new.names[start + int(blank.argmax())]
            raise InputError(f"Row {name} has no value that can be compared.")
        yield np.where(np.isnan(apart), np.inf, apart)


def by_nearest(old: Observations | None, numbers: Ints, new: Observations) -> Ints:
    """Each takes the number of the nearest old observation, even if that is 0."""
    assert old
    return np.concatenate([numbers[apart.argmin(axis=1)] for apart in distances_to(old, new)])


def by_nearest_centre(old: Observations | None, centres: Ints, new: Observations) -> Ints:
    """`centres` has the row of one old observation for each cluster, in the order of their numbers."""
    assert old
    return by_nearest(old.take(centres), np.arange(1, len(centres) + 1), new)
