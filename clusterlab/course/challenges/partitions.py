"""Challenges on k-means, mixtures and k-medoids, for lessons 06 to 08, and 16."""

import inspect
import warnings
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from clusterlab import datasets, kmeans
from clusterlab.arrays import Floats, Ints
from clusterlab.core import kmeans as core
from clusterlab.course.exercise import (
    NOT_A_FUNCTION,
    Hint,
    Praise,
    close,
    examined_by,
    function_from,
    numbers_in,
)
from clusterlab.course.pictures import (
    centroids_picture,
    components_picture,
    medoids_picture,
    stops_picture,
)

# In km. None is so near to a tie that the seed of k-means would decide the number of stops.
WALKING_LIMITS = (3.0, 2.4, 1.4, 1.75)
SAMPLE_SIZES = range(500, 5001)  # enough to see a valley, and quick to fit
BINS = 20
VALLEY_DEPTH = 2.5  # standard errors. A flat histogram seldom has so deep a dip by chance
EM_TOLERANCE = 1e-5  # with the default, EM stops before it can part two bells that have one mean
BIC_MARGIN = 10
MAX_SHARE_EQUAL = 0.05  # of the values. A component can shrink onto more than that
MIN_WEIGHT = 0.05  # a smaller component describes a few outliers

MIN_POINTS, MAX_POINTS = 5, 100
MAX_MOVE = 1  # of the one point
MIN_JUMP = 10  # of the medoid
ROUNDING = 1e-9  # lengths that differ by less are equal


def _points_of(kind: str) -> Floats:
    return datasets.simulated(kind)[["x", "y"]].to_numpy()


def lloyd(answer: object) -> Praise:
    if not inspect.isfunction(answer):
        raise Hint(NOT_A_FUNCTION)
    if "KMeans" in answer.__code__.co_names:
        raise Hint("That calls scikit-learn. Write the two steps and the loop yourself.")
    blobs, arc, trilobites = _points_of("blobs"), _points_of("arc"), datasets.trilobites().values
    _examine_run(answer, blobs, blobs[[0, 1, 25]])
    _examine_run(answer, trilobites, trilobites[:2])
    labels, centroids = _examine_run(answer, arc, arc[:4])  # a slow run, from one end of the arc
    return Praise(
        "On three different tables, your function converges to the same clusters as clusterlab. "
        "This is one of them. The crosses are your centroids.",
        centroids_picture(arc, labels, centroids, "Your clusters"),
    )


def _examine_run(answer: object, points: Floats, start: Floats) -> tuple[Ints, Floats]:
    (rows, variables), k = points.shape, len(start)
    case = f"The check used {rows} points, {variables} variables and k = {k}."
    try:
        with warnings.catch_warnings():
            # The mean of an empty cluster is NaN, with which the loop might never end.
            warnings.simplefilter("error", RuntimeWarning)
            result = function_from(answer)(points, start)
    except (IndexError, ValueError, RuntimeWarning) as error:
        advice = "Check that your code does not assume another k, and that each mean has axis=0."
        raise Hint(
            f"{case} Your function stopped with: {str(error).rstrip('.')}. {advice}"
        ) from error
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise Hint("Return two things: `return labels, centroids`.")
    labels, centroids = (np.asarray(part, float) for part in result)
    if labels.ndim == 2 and centroids.ndim == 1:
        raise Hint("Return the labels first, and the centroids second.")
    if centroids.shape != start.shape:
        raise Hint(
            f"{case} The centroids should have the shape {start.shape}, but yours have "
            f"{centroids.shape}. Each centroid needs one mean for each variable."
        )
    if labels.shape != (rows,) or not set(labels) <= set(range(k)):
        raise Hint(f"{case} Each point needs one label, from 0 to {k - 1}.")
    if not np.isfinite(centroids).all():
        raise Hint(f"{case} One of your clusters became empty, so check both steps.")

    labels = labels.astype(int)
    if fault := _fault_in_run(points, start, labels, centroids):
        picture = centroids_picture(points, labels, centroids, "Your clusters and centroids")
        raise Hint(f"{case} {fault}", picture)
    return labels, centroids


def _fault_in_run(points: Floats, start: Floats, labels: Ints, centroids: Floats) -> str:
    *earlier, last = core.kmeans(points, start)
    if close(labels, last.groups) and close(centroids, last.centres):
        return ""
    if close(centroids, start):
        return "You return the initial centroids. Keep the result of each update step."
    if any(close(centroids, step.centres) for step in earlier):
        return "Your steps are right, but they stop too early. Go on until no label changes."
    if len(set(labels)) < len(start) or not close(centroids, core.move(points, labels, len(start))):
        return "Your centroids are not the means of their clusters. Check the update step."
    if not close(labels, core.assign(points, centroids)):
        return "Some points are not with their nearest centroid, by the Euclidean distance."
    return (
        "Your run converges, but to another solution. That happens if the distance is not "
        "Euclidean, or if the run does not start from the given centroids."
    )


def bus_stops(answer: object) -> Praise:
    plan = function_from(answer)
    homes = _points_of("arc")
    for limit in WALKING_LIMITS:
        stops = _stops_from(plan(homes, limit))
        walks = cdist(homes, stops)
        too_far = int((walks.min(axis=1) > limit).sum())
        case = f"For a limit of {limit:g} km, your number of stops is {len(stops)}."
        if too_far:
            raise Hint(
                f"{case} The longest walk is {walks.min(axis=1).max():.2f} km, and {too_far} of "
                "the homes are over the limit. The limit must hold for every home.",
                stops_picture(homes, stops),
            )
        if len(stops) > _enough_stops(homes, limit):
            raise Hint(
                f"{case} Every home is near enough, but fewer stops can do that. Check that you "
                "compare a distance, and not its square, with the limit. If you do, k-means has "
                "stopped at a poor solution, so give it more starts.",
                stops_picture(homes, stops),
            )
    return Praise(
        f"Your function met all {len(WALKING_LIMITS)} limits with few stops. This is your plan for "
        f"{limit:g} km. The homes were the same each time: the limit decided k.",
        stops_picture(homes, stops),
    )


def _stops_from(result: ArrayLike) -> Floats:
    shape = np.shape(result)
    if len(shape) != 2 or shape[1] != 2 or not shape[0]:
        raise Hint("Return the positions of the stops: one row for each, with its x and y.")
    return np.asarray(result, float)


def _enough_stops(homes: Floats, limit: float) -> int:
    plans = (kmeans(homes, k).centres for k in count(1))
    return next(len(plan) for plan in plans if cdist(homes, plan).min(axis=1).max() <= limit)


def one_peak(answer: ArrayLike) -> Praise:
    from sklearn.mixture import GaussianMixture  # slow to load

    values = _one_variable(answer)
    model = partial(GaussianMixture, n_init=2, tol=EM_TOLERANCE, max_iter=1000, random_state=0)
    one, two = (model(k).fit(values) for k in (1, 2))
    gain = one.bic(values) - two.bic(values)
    scores = (
        f"The BIC is {one.bic(values):.0f} for one component, and {two.bic(values):.0f} for two."
    )
    # A few extreme values would squeeze all the others into one bar.
    counts, edges = np.histogram(values, BINS, tuple(np.percentile(values, [0.5, 99.5])))
    grid = np.linspace(edges[0], edges[-1], 200)[:, None]
    densities = np.exp(two.score_samples(grid))[:, None] * two.predict_proba(grid)
    area = len(values) * (edges[1] - edges[0])  # of the histogram
    picture = components_picture(counts, edges, grid, area * densities)

    wider_bars = counts.reshape(-1, 2).sum(axis=1)  # which vary less by chance
    if _has_valley(wider_bars):
        raise Hint("Your histogram has a valley between two peaks. It must have none.", picture)
    if gain < BIC_MARGIN:
        raise Hint(
            f"{scores} The second must be lower by at least {BIC_MARGIN}. "
            "One normal distribution still describes your values well.",
            picture,
        )
    if two.weights_.min() < MIN_WEIGHT:
        raise Hint(
            f"One component holds only a few outliers. Each needs a weight of {MIN_WEIGHT:.0%}.",
            picture,
        )
    return Praise(
        f"{scores} So the model needs two components, although there is no clear valley.", picture
    )


def _one_variable(answer: ArrayLike) -> Floats:
    values = np.asarray(answer, float).squeeze()
    if values.ndim != 1 or len(values) not in SAMPLE_SIZES:
        raise Hint(
            f"Give one variable, with {SAMPLE_SIZES[0]} to {SAMPLE_SIZES[-1]:,} values. "
            f"Your answer has the shape {np.shape(answer)}."
        )
    if not np.isfinite(values).all():
        raise Hint("Some of your values are missing or infinite.")
    if np.unique(values, return_counts=True)[1].max() > MAX_SHARE_EQUAL * len(values):
        raise Hint(
            "Many of your values are equal, and a component can shrink onto them. "
            "Use values with decimals, which do not repeat."
        )
    return values[:, None]


def _has_valley(counts: Ints) -> bool:
    """Whether a bar is lower than one on each side of it, by more than chance explains."""
    highest_on_left = np.maximum.accumulate(counts)
    highest_on_right = np.maximum.accumulate(counts[::-1])[::-1]
    rims = np.minimum(highest_on_left, highest_on_right)
    return bool((rims - counts > VALLEY_DEPTH * np.sqrt(rims + counts)).any())


def _points_from(answer: object) -> Floats:
    points = numbers_in(answer)
    if points is None or points.shape[1:] != (2,) or not np.isfinite(points).all():
        raise Hint("Give each table as a list of points, such as [[0, 0], [1, 2], ...].")
    has_repeats = len(np.unique(points, axis=0)) < len(points)
    if has_repeats or not MIN_POINTS <= len(points) <= MAX_POINTS:
        raise Hint(f"Use from {MIN_POINTS} to {MAX_POINTS} points, all in different places.")
    return points


def _medoid_of(points: Floats, name: str) -> int:
    totals = cdist(points, points).sum(axis=1)
    best, second = np.sort(totals)[:2]
    if second - best < ROUNDING:
        raise Hint(f"In `{name}`, two points tie for the medoid. Move one point a little.")
    return int(totals.argmin())


def jumping_medoid(answer: object) -> Praise:
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise Hint("Give both tables, as (before, after).")
    before, after = map(_points_from, answer)
    if before.shape != after.shape:
        raise Hint("Both tables must have the same number of points.")
    moves = np.linalg.norm(after - before, axis=1)
    if (moved := np.count_nonzero(moves)) != 1:
        advice = " If you wrote `after = before`, both names are one table." if not moved else ""
        raise Hint(f"Exactly one point must move, but {moved} of yours do.{advice}")
    if moves.max() > MAX_MOVE + ROUNDING:
        raise Hint(f"Your point moves by {moves.max():.2f}, and the limit is {MAX_MOVE}.")

    old, new = _medoid_of(before, "before"), _medoid_of(after, "after")
    jump = np.linalg.norm(after[new] - before[old])
    picture = medoids_picture(before, after, old, new)
    if jump < MIN_JUMP:
        raise Hint(
            f"Your medoid moves by {jump:.2f}, and it must move by at least {MIN_JUMP}. Compare "
            "the total distances of the points. Which point is second best, and where is it?",
            picture,
        )
    shift = moves.max() / len(after)
    return Praise(f"The medoid moves by {jump:.1f}, and the mean by only {shift:.2f}.", picture)


CHECKS = examined_by(lloyd, bus_stops, one_peak, jumping_medoid)
