"""Tables like a given one, but with no groups in them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import ndtr, ndtri

from clusterlab.arrays import Floats, Ints
from clusterlab.tables.ordination import principal_axes

Null = Callable[[np.random.Generator], Floats]
MODES_TRIED = 15


def unimodal(column: Floats) -> Floats:
    """The sorted values, shifted as little as possible so that they have a single peak.

    With one peak, the gaps between sorted values shrink towards it and then grow.
    """
    values = np.sort(column)
    gaps = np.diff(values)

    def about(mode: int) -> Floats:
        sides = [
            isotonic_regression(side, increasing=rising).x
            for side, rising in [(gaps[:mode], False), (gaps[mode:], True)]
            if len(side)
        ]
        return values[0] + np.cumsum(np.concatenate([[0], *sides]))

    ranks = np.arange(len(values))
    fits = map(about, np.unique(np.linspace(0, len(gaps), MODES_TRIED).astype(int)))
    return min(fits, key=lambda fit: abs(np.interp(values, fit, ranks) - ranks).max())


def by_variable(values: Floats) -> Null:
    """Each variable has one peak; their skew, tails and rank correlations are kept."""
    n, shapes = len(values), _peaked(values)
    scores = ndtri(pd.DataFrame(values).rank().to_numpy() / (n + 1))
    scores /= np.linalg.norm(scores, axis=0).clip(1e-12)
    _, lengths, directions = np.linalg.svd(scores, full_matrices=False)
    mixing = lengths[:, None] * directions
    return lambda random: _quantiles(shapes, ndtr(random.normal(size=(n, len(mixing))) @ mixing))


def by_axis(values: Floats) -> Null:
    """Each principal axis has one peak, and is drawn on its own. This fits a straight gradient."""
    scores, directions = principal_axes(values)
    shapes, centre = _peaked(scores), values.mean(axis=0)
    return lambda random: _quantiles(shapes, random.random(scores.shape)) @ directions + centre


def dithered(values: Floats, random: np.random.Generator) -> Floats:
    """Spread tied values over their cell: the gaps between counts or ratings are not valleys."""
    widths = np.zeros_like(values)
    for j, column in enumerate(values.T):
        levels, level, repeats = np.unique(column, return_inverse=True, return_counts=True)
        if len(levels) > 1:
            gaps = np.diff(levels, prepend=-np.inf, append=np.inf)
            widths[:, j] = (np.minimum(gaps[:-1], gaps[1:]) * (repeats > 1))[level]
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


def _peaked(values: Floats) -> Floats:
    shapes = np.column_stack([unimodal(column) for column in values.T])
    spread = shapes.std(axis=0)
    scale = np.divide(values.std(axis=0), spread, out=np.zeros_like(spread), where=spread > 0)
    return (shapes - shapes.mean(axis=0)) * scale + values.mean(axis=0)


def _quantiles(shapes: Floats, shares: Floats) -> Floats:
    places = shares * (len(shapes) - 1)
    below = places.astype(int).clip(max=len(shapes) - 2)
    low, high = (np.take_along_axis(shapes, rows, 0) for rows in (below, below + 1))
    return low + (places - below) * (high - low)
