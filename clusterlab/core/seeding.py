"""Where k-means starts."""

from typing import Any

import numpy as np

from clusterlab.core.arrays import Floats
from clusterlab.core.errors import InputError, whole_number
from clusterlab.core.observations import LARGEST_VALUE, Observations, position
from clusterlab.core.words import count

STARTS = {
    "k-means++": "k-means++",
    "random": "Random points",
    "specimens": "Random specimens",
    "accretion": "Accretion",
}
MOST_GROUPS = 100


def checked_k(values: Floats, k: int) -> int:
    k = whole_number("k, the number of groups,", k, 1, min(len(values), MOST_GROUPS))
    if (
        len(np.unique(values[: 10 * k], axis=0)) < k
        and (rows := len(np.unique(values, axis=0))) < k
    ):
        raise InputError(
            f"The table has only {count(rows, 'distinct row')}, too few for {k} groups. Ask for fewer."
        )
    return k


def draw_seeds(values: Floats, k: int, start: str, random: np.random.Generator) -> Floats:
    if start in ("random", "accretion"):
        return random.uniform(values.min(axis=0), values.max(axis=0), (k, values.shape[1]))
    rows = [int(random.integers(len(values)))]
    nearest = np.full(len(values), np.inf)
    while len(rows) < k:
        nearest = np.minimum(nearest, ((values - values[rows[-1]]) ** 2).sum(axis=1))
        # k-means++ favours specimens far from the seeds so far. Neither way repeats a point.
        odds = nearest if start == "k-means++" else 1.0 * (nearest > 0)
        rows.append(random.choice(len(values), p=odds / odds.sum()))
    return values[rows]


def given_seeds(points: Observations, k: int, start: Any) -> Floats:
    """Seeds from specimens' names, or from one row of coordinates each."""
    shape = (k, len(points.variables))
    remedy = (
        f"start must be one of {', '.join(STARTS)}; or the names of {k} specimens; "
        f"or {k} centres as rows of {count(shape[1], 'finite number')}."
    )
    if not hasattr(start, "__len__") or len(start) != k:
        raise InputError(remedy)
    if all(np.ndim(seed) == 0 for seed in start) and not hasattr(start, "columns"):
        # With one variable, bare numbers are centres, as a bare list is a column.
        numbers = shape[1] == 1 and not any(isinstance(seed, str) for seed in start)
        if not numbers:
            return points.values[[position(points.names, name) for name in start]]
        start = np.reshape(start, shape)
    if hasattr(start, "columns") and set(start.columns) == set(points.variables):
        start = start[points.variables]
    try:
        seeds = np.array(start, float)
    except (TypeError, ValueError):
        raise InputError(remedy) from None
    if seeds.shape != shape or not (abs(seeds) <= LARGEST_VALUE).all():
        raise InputError(remedy)
    return seeds
