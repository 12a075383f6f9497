"""Observations that are far from all others. They are named, and take no part in the search for clusters."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.evidence.resampling import Checked
from clusterlab.tables.distances import Distances, measured
from clusterlab.tables.observations import frame_of, plain
from clusterlab.tables.recipe import RawTable

MIN_ROWS = 8  # observations: fewer give no standard to judge by
MAX_OUTLYING = 0.2  # where more than this share are far from the rest, the table is just sparse
NEIGHBOURS = 5  # whose own spacing is the local standard
TIMES_LOCAL = 2  # an outlier is further from its neighbours than so many times that spacing,
TIMES_MEDIAN = 1.25  # and than so many times the table's median distance
EXTREME = 4  # standard deviations from the mean; a normal variable is that far once in 16,000


class Extreme(NamedTuple):
    variable: Hashable
    value: float


def unmasked_outliers(data: Checked, d: Distances) -> Ints:
    """A huge value inflates its variable's standard deviation, and so hides a smaller mistake.

    So `data`, whose distances are `d`, is standardized again without the outliers found so far.
    """
    found = outliers(d)
    if isinstance(data, Distances) or not (d.recipe and d.recipe.standardize):
        return found
    known = 0
    while len(found) > known:
        known = len(found)
        others = np.delete(np.arange(len(d)), found)
        more = np.union1d(found, outliers(measured(d.recipe.points(data, scaled_by=others))))
        if len(more) <= MAX_OUTLYING * len(d):
            found = more
    return found


def outliers(d: Distances) -> Ints:
    if len(d) < MIN_ROWS:
        return np.empty(0, np.intp)
    square = as_lengths(d, d.square())
    to_others = square + np.diag(np.full(len(d), np.inf))
    far = are_remote(to_others, square)
    return np.flatnonzero(far) if far.mean() <= MAX_OUTLYING else np.empty(0, np.intp)


def extreme_values(table: RawTable | None, outlying: Flags) -> list[Extreme | None]:
    """Each outlying row's most extreme value. None if it is only its combination that is unusual."""
    if table is None or not outlying.any():
        return [None] * int(outlying.sum())
    numbers = frame_of(table).select_dtypes("number", exclude="timedelta")
    values = numbers.to_numpy(float, na_value=np.nan)
    others = pd.DataFrame(values[~outlying])
    deviations = abs(pd.DataFrame(values[outlying]) - others.mean()) / others.std()

    extremes: list[Extreme | None] = []
    for row, far in zip(values[outlying], deviations.fillna(0).to_numpy(), strict=True):
        if far.max(initial=0) < EXTREME:
            extremes.append(None)
        else:
            column = int(far.argmax())
            extremes.append(Extreme(plain(numbers.columns[column]), float(row[column])))
    return extremes


def are_remote(apart: Floats, square: Floats) -> Flags:
    """`apart` has a row for each observation to be judged, of its distances to those of `square`."""
    neighbours = np.argsort(apart, axis=1, kind="stable")[:, :NEIGHBOURS]
    # The second nearest, so that a remote pair are outliers too.
    reach = apart[np.arange(len(apart)), neighbours[:, 1]]
    usual_reach = np.sort(square, axis=1)[:, 2]
    local = np.median(usual_reach[neighbours], axis=1)
    overall = np.median(squareform(square, checks=False))
    return (reach > TIMES_LOCAL * local) & (reach > TIMES_MEDIAN * overall)


def as_lengths(d: Distances, distances: Floats) -> Floats:
    """Squared distances would make every remote observation look an outlier."""
    squared = d.recipe and d.recipe.metric.sums_squares and not d.recipe.metric.euclidean
    return np.sqrt(distances) if squared else distances
