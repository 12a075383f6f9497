"""Jittering tied values. The gap between counts of 2 and 3, or between yes and no, is no valley."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.evidence.crowds import AXES
from clusterlab.tables.distances import Distances
from clusterlab.tables.ordination import pcoa

TWIN_SPREAD = 0.35  # of the distance to the next specimen, so that twins seldom overtake it
EXACT_SHARE = 0.1  # of the gap between two measured values, which is real and must stay open
MOST_PLACES = 12
FEWEST_STEPS = 2.5  # of the last decimal place, between two values that are measurements
# A detection limit holds at least this share of the values, and the rest begin this near it.
PILED_UP = 0.1
FEWEST_MEASURED = 10  # different values above the limit
NEAREST_SHARE = 0.2  # of those values, whose spacing the pile is given
FURTHEST = 3  # times the column's range, below the limit


def jittered_points(d: Distances, exact: Collection[int], random: np.random.Generator) -> Floats:
    """Points whose straight-line distances stand for `d`. `exact` is from `two_valued_columns`."""
    if not (d.points and d.recipe and d.recipe.metric.terms):
        return _with_twins_parted(d, random)
    metric = d.recipe.metric
    values = jittered(d.points.values, exact if metric.scalable else (), random)
    if metric.sums_squares:
        return values
    amounts = not (metric.scalable or metric.mixed)  # which cannot be negative
    points = d.points.holding(abs(values) if amounts else values)
    return _coordinates(Distances(replace(metric, compute="").between_rows(points), d.names))


def _coordinates(d: Distances) -> Floats:
    return pcoa(d).coordinates.to_numpy()[:, :AXES]


def _with_twins_parted(d: Distances, random: np.random.Generator) -> Floats:
    """With no variables to jitter, only identical specimens can be told to be ties."""
    values = _coordinates(d)
    square = d.square()
    same = square <= ROUNDING * square.max()
    has_twin = same.sum(axis=1) > 1
    to_next = np.where(same, np.inf, square).min(axis=1)
    spread = TWIN_SPREAD * to_next * has_twin
    return values + spread[:, None] * random.normal(size=values.shape)


def two_valued_columns(values: Floats) -> list[int]:
    """Those with two values that others could have lain between: 10 and 50, but not 0 and 1."""
    columns = []
    for j, column in enumerate(values.T):
        levels = np.unique(column)
        if len(levels) == 2:
            exact = (p for p in range(MOST_PLACES) if np.allclose(levels.round(p), levels, 1e-9, 0))
            last_place = 10.0 ** -next(exact, MOST_PLACES)
            if np.ptp(levels) > FEWEST_STEPS * last_place:
                columns.append(j)
    return columns


def jittered(values: Floats, exact: Collection[int], random: np.random.Generator) -> Floats:
    """Each repeated value is spread over the room that its nearer neighbour leaves it."""
    spread = values.copy()
    for j, column in enumerate(values.T):
        levels, level, repeats = np.unique(column, return_inverse=True, return_counts=True)
        if np.isfinite(levels).sum() < 2:
            continue
        gaps = np.diff(levels, prepend=-np.inf, append=np.inf)
        room = np.fmin(gaps[:-1], gaps[1:]) * (repeats > 1) * (EXACT_SHARE if j in exact else 1)
        spread[:, j] += room[level] * random.uniform(-0.5, 0.5, len(column))
        for sign in (1, -1):  # a floor, then a ceiling
            rows, depth = _at_detection_limit(sign * column)
            spread[rows, j] -= sign * random.uniform(0, depth, len(rows))
    return spread


def _at_detection_limit(column: Floats) -> tuple[Ints, float]:
    """The rows at a floor that the other values run right up to, and how far below it they would
    reach if they were spread as thinly as the nearest of those."""
    floor = column.min()
    at_floor = column == floor
    above = column[~at_floor]
    measured = len(np.unique(above)) > max(FEWEST_MEASURED, len(above) / 2) and (above % 1).any()
    if (
        not measured
        or at_floor.mean() < PILED_UP
        or above.min() - floor > PILED_UP * np.ptp(column)
    ):
        return np.empty(0, np.intp), 0
    spacing = (np.quantile(above, NEAREST_SHARE) - floor) / (NEAREST_SHARE * len(above))
    return np.flatnonzero(at_floor), min(spacing * at_floor.sum(), FURTHEST * np.ptp(column))
