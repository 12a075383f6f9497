"""Tables like a given one, but with no clusters in them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import ndtr, ndtri

from clusterlab.arrays import Floats
from clusterlab.tables.ordination import principal_axes

Null = Callable[[np.random.Generator], Floats]
MODES_TRIED = 15
FIXED = 1e-3  # of the greatest spread: no more than rounding leaves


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
    shapes = _peaked(values)
    normal_scores = ndtri(pd.DataFrame(values).rank().to_numpy() / (len(values) + 1))
    normal_scores /= np.linalg.norm(normal_scores, axis=0).clip(1e-12)
    _, lengths, directions = np.linalg.svd(normal_scores, full_matrices=False)
    mixing = lengths[:, None] * directions
    centre, fixed = values.mean(axis=0), _fixed_directions(values)

    def draw(random: np.random.Generator) -> Floats:
        shares = ndtr(random.normal(size=(len(values), len(mixing))) @ mixing)
        reference = _quantiles(shapes, shares)
        return reference - (reference - centre) @ fixed.T @ fixed

    return draw


def _fixed_directions(values: Floats) -> Floats:
    """Proportions add up to 1, so there is a direction in which they never vary. Nor may a reference data set."""
    scores, directions = principal_axes(values)
    spreads = scores.std(axis=0)
    wide = values.shape[1] >= len(values)  # then it is only for want of observations
    return directions[(spreads < FIXED * spreads[0]) & (not wide)]


def by_axis(values: Floats) -> Null:
    """Each principal axis has one peak, and is drawn on its own. This fits a straight gradient."""
    scores, directions = principal_axes(values)
    shapes, centre = _peaked(scores), values.mean(axis=0)
    return lambda random: _quantiles(shapes, random.random(scores.shape)) @ directions + centre


def _peaked(values: Floats) -> Floats:
    shapes = np.column_stack([unimodal(column) for column in values.T])
    spread = shapes.std(axis=0)
    scale = np.divide(values.std(axis=0), spread, out=np.zeros_like(spread), where=spread > 0)
    return (shapes - shapes.mean(axis=0)) * scale + values.mean(axis=0)


def _quantiles(shapes: Floats, shares: Floats) -> Floats:
    places = shares * (len(shapes) - 1)
    below = places.astype(int).clip(max=len(shapes) - 2)
    columns = np.arange(shapes.shape[1])
    low, high = shapes[below, columns], shapes[below + 1, columns]
    return low + (places - below) * (high - low)
