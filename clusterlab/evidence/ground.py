"""The points on which groups are sought: no outliers, and no gaps that come only from rounding."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.evidence.valleys import AXES
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import Observations
from clusterlab.tables.ordination import pcoa


def outliers(square: Floats) -> Ints:
    """Specimens far from all others. Where many are, the table is just spread thin."""
    if len(square) < 8:
        return np.empty(0, np.intp)
    far = remote(square + np.diag(np.full(len(square), np.inf)), square)
    return np.flatnonzero(far & (far.mean() <= 0.2))


def remote(apart: Floats, square: Floats) -> NDArray[np.bool_]:
    """Whether each row of distances to the specimens of `square` is an outlier's: by its
    neighbours' standards, and by the whole table's."""
    neighbours = np.argsort(apart, axis=1, kind="stable")[:, :5]
    reach = apart[np.arange(len(apart)), neighbours[:, 1]]  # the second, so that a pair counts too
    local = np.median(np.sort(square, axis=1)[neighbours, 2], axis=1)
    return (reach > 2 * local) & (reach > 1.25 * np.median(squareform(square, checks=False)))


def ground(d: Distances, table: Any, random: np.random.Generator) -> Floats:
    """Points whose straight-line distances stand for `d`. `table` is what was measured."""
    if not (d.points and d.recipe and d.recipe.metric.terms):
        values = pcoa(d).coordinates.to_numpy()[:, :AXES]
        square = d.square()
        same = square <= ROUNDING * square.max()
        reach = np.where(same, np.inf, square).min(axis=1) * (same.sum(axis=1) > 1)
        return values + 0.35 * reach[:, None] * random.normal(size=values.shape)  # twins spread out
    metric = d.recipe.metric
    values = dithered(d.points.values, random, _two_measurements(table) if metric.scalable else ())
    if metric.sums_squares:
        return values
    points = d.points.holding(values if metric.scalable or metric.mixed else abs(values))
    blurred = Distances(replace(metric, compute="").between_rows(points), d.names)
    return pcoa(blurred).coordinates.to_numpy()[:, :AXES]


def _two_measurements(table: Observations) -> list[int]:
    """Columns with two values that others could have lain between: 10 and 50, but not 0 and 1."""
    columns = []
    for j, column in enumerate(table.values.T):
        if len(levels := np.unique(column)) == 2:
            exact = (p for p in range(12) if np.allclose(levels.round(p), levels, 1e-9, 0))
            if np.ptp(levels) > 2.5 * 10.0 ** -next(exact, 12):
                columns.append(j)
    return columns


def dithered(values: Floats, random: np.random.Generator, exact: Collection[int] = ()) -> Floats:
    """Spread tied values over their cell: the gaps between counts or ratings are not valleys."""
    widths = np.zeros_like(values)
    for j, column in enumerate(values.T):
        levels, level, repeats = np.unique(column, return_inverse=True, return_counts=True)
        if np.isfinite(levels).sum() > 1:
            gaps = np.diff(levels, prepend=-np.inf, append=np.inf) * (0.1 if j in exact else 1)
            widths[:, j] = (np.fmin(gaps[:-1], gaps[1:]) * (repeats > 1))[level]
    spread = values + widths * random.uniform(-0.5, 0.5, values.shape)
    for j, column in enumerate(values.T):
        for side in (1, -1):
            rows, reach = _piled_up(side * column)
            spread[rows, j] -= side * random.uniform(0, reach, len(rows))
    return spread


def _piled_up(column: Floats) -> tuple[Ints, float]:
    """The rows at a detection limit that the other values run right up to, and how far below it
    they would reach if spread as thinly as the nearest of those."""
    floor = column == column.min()
    rest = column[~floor]
    measured = len(np.unique(rest)) > max(10, len(rest) / 2) and (rest % 1).any()
    if floor.mean() < 0.1 or not measured or rest.min() - column.min() > 0.1 * np.ptp(column):
        return np.empty(0, np.intp), 0
    spacing = (np.quantile(rest, 0.2) - column.min()) / (0.2 * len(rest))
    return np.flatnonzero(floor), min(spacing * floor.sum(), 3 * np.ptp(column))
