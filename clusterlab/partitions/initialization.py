"""The initial centroids of k-means and of a mixture, which the code calls seeds."""

from collections.abc import Iterator
from typing import Any  # noqa: TID251 (for input that is not yet checked)

import numpy as np
from scipy.spatial.distance import cdist

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats, Ints
from clusterlab.core.kmeans import NO_GROUP, Step, spread_out_seeds
from clusterlab.errors import InputError, whole_number
from clusterlab.partitions.determinant import FLAT, in_units_of, within
from clusterlab.prose.words import count
from clusterlab.tables.groups import means
from clusterlab.tables.observations import LARGEST_VALUE, Observations, position

STARTS = {
    "k-means++": "k-means++",
    "random": "Random points",
    "specimens": "Random observations",
    "accretion": "Accretion",
}
MAX_CLUSTERS = 100
CANDIDATES = 4  # for each seed on a large table, as scikit-learn draws for 8 to 20 clusters


def checked_k(values: Floats, k: int) -> int:
    k = whole_number("k, the number of clusters,", k, 1, min(len(values), MAX_CLUSTERS))
    doubtful = len(np.unique(values[: 10 * k], axis=0)) < k  # a few rows nearly always settle it
    if doubtful and (rows := len(np.unique(values, axis=0))) < k:
        raise too_few_distinct(rows, k)
    return k


def too_few_distinct(rows: int, k: int) -> InputError:
    return InputError(
        f"The table has only {count(rows, 'distinct row')}, too few for {k} clusters. Ask for fewer."
    )


def draw_seeds(values: Floats, k: int, start: str, random: np.random.Generator) -> Floats:
    if start in ("random", "accretion"):
        return random.uniform(values.min(axis=0), values.max(axis=0), (k, values.shape[1]))
    if start == "k-means++":
        seeds = spread_out_seeds if len(values) <= LESSON_SIZED else greedy_seeds
        return seeds(values, k, random)
    rows, unused = [int(random.integers(len(values)))], np.ones(len(values), bool)
    while len(rows) < k:
        unused &= (values != values[rows[-1]]).any(axis=1)  # a twin would be the same seed
        rows.append(random.choice(len(values), p=unused / unused.sum()))
    return values[rows]


def greedy_seeds(points: Floats, k: int, random: np.random.Generator) -> Floats:
    """k-means++ that keeps, of a few candidates for each seed, the one that helps most."""
    # Squared distances as |x|² - 2 x·c + |c|² are far quicker, and centring keeps them accurate.
    centred = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", centred, centred)

    def distances_from(rows: Ints) -> Floats:
        apart = (-2 * centred[rows]) @ centred.T
        apart += squares
        apart += squares[rows, None]
        return np.maximum(apart, 0, out=apart)  # rounding can take them below 0

    rows = [int(random.integers(len(points)))]
    nearest = distances_from(np.array(rows))[0]
    while len(rows) < k:
        running_total = nearest.cumsum()
        if running_total[-1] <= ROUNDING * squares.sum():  # what is left may be rounding error
            return spread_out_seeds(points, k, random)
        candidates = running_total.searchsorted(random.random(CANDIDATES) * running_total[-1])
        results = distances_from(candidates)
        np.minimum(results, nearest, out=results)
        best = results.sum(axis=1).argmin()
        rows.append(candidates[best])
        nearest = results[best]
    return points[rows]


def given_seeds(points: Observations, k: int, start: Any) -> Floats:
    """Seeds from observations' names, or from one row of coordinates each."""
    shape = (k, len(points.variables))
    remedy = (
        f"start must be one of {', '.join(STARTS)}; or the names of {k} observations; "
        f"or {k} centroids as rows of {count(shape[1], 'finite number')}."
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
    except (TypeError, ValueError, OverflowError):
        raise InputError(remedy) from None
    if seeds.shape != shape or not (abs(seeds) <= LARGEST_VALUE).all():
        raise InputError(remedy)
    return seeds


def accrete(values: Floats, seeds: Floats, white: Floats | None) -> Iterator[Step]:
    """MacLeod's start: each seed takes its nearest observation, and the rest join one at a time,
    always the one that adds least to the criterion (the determinant, given `white`)."""
    k, labels = len(seeds), np.full(len(values), NO_GROUP)
    for group, apart in enumerate(cdist(seeds, values)):
        labels[np.where(labels < 0, apart, np.inf).argmin()] = group
    yield Step("found", labels.copy(), means(values, labels, k))
    while len(waiting := np.flatnonzero(labels < 0)):
        points, centres = values[waiting], means(values, labels, k)
        # Until W has spread in every direction its determinant is 0, and the trace must decide.
        if white is not None:
            white_centres = means(white, labels, k)
            scatter = within(white, labels, white_centres)
            if np.linalg.eigvalsh(scatter)[0] > FLAT:
                points, centres = in_units_of(scatter, white[waiting], white_centres)
        sizes = np.bincount(labels[labels >= 0])
        costs = sizes / (sizes + 1) * cdist(points, centres, "sqeuclidean")
        index, group = np.unravel_index(costs.argmin(), costs.shape)
        labels[waiting[index]] = group
        yield Step("join", labels.copy(), means(values, labels, k))
    yield Step("move", labels, means(values, labels, k))
