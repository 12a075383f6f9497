"""Challenges for lessons 06 to 08."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial.distance import cdist

from clusterlab import datasets, kmeans
from clusterlab.arrays import Floats, Ints
from clusterlab.core import kmeans as core
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise, answered, close
from clusterlab.course.pictures import SIZE
from clusterlab.plots.layouts.maps import specimen_scatter
from clusterlab.plots.layouts.runs import nearest_regions
from clusterlab.plots.panels import Colouring, Marker, Plate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NOT_A_FUNCTION = "Give the function itself, with no brackets after its name."
# In km. None is so near to a tie that the seed of k-means would decide the number of stops.
WALKING_LIMITS = (3.0, 2.4, 1.4, 1.75)
SAMPLE_SIZES = range(500, 5001)  # enough to see a valley, and quick to fit
BINS = 20
VALLEY_DEPTH = 2.5  # standard errors. A flat histogram seldom has so deep a dip by chance
EM_TOLERANCE = 1e-5  # with the default, EM stops before it can part two bells that have one mean
BIC_MARGIN = 10
MIN_WEIGHT = 0.05  # a smaller component describes a few outliers


def _points_of(kind: str) -> Floats:
    return datasets.simulated(kind)[["x", "y"]].to_numpy()


def _centroids_picture(points: Floats, labels: Ints, centroids: Floats, title: str) -> "Figure":
    from clusterlab.plots.drawing.figures import plate_figure  # most checks need no matplotlib

    scatter = specimen_scatter(title, points[:, :2], ("x", "y"))
    crosses = [Marker(x, y, colour, "") for colour, (x, y) in enumerate(centroids[:, :2])]
    regions = nearest_regions(centroids, scatter) if points.shape[1] == 2 else []
    panels = {"map": replace(scatter, markers=crosses, regions=regions)}
    plate = Plate.row(panels, 280, grouping=Colouring(labels + 1, labels))
    return plate_figure(plate, size=SIZE)


def lloyd(answer: Any) -> Praise:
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
        _centroids_picture(arc, labels, centroids, "Your clusters"),
    )


def _examine_run(answer: Callable[..., Any], points: Floats, start: Floats) -> tuple[Ints, Floats]:
    (rows, variables), k = points.shape, len(start)
    case = f"The check used {rows} points, {variables} variables and k = {k}."
    try:
        with warnings.catch_warnings():
            # The mean of an empty cluster is NaN, with which the loop might never end.
            warnings.simplefilter("error", RuntimeWarning)
            result = answered(answer(points.copy(), start.copy()))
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
        picture = _centroids_picture(points, labels, centroids, "Your clusters and centroids")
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


def bus_stops(answer: Any) -> Praise:
    if not callable(answer):
        raise Hint(NOT_A_FUNCTION)
    homes = _points_of("arc")
    for limit in WALKING_LIMITS:
        stops = _stops_from(answer(homes.copy(), limit))
        walks = cdist(homes, stops)
        too_far = int((walks.min(axis=1) > limit).sum())
        case = f"For a limit of {limit:g} km, your number of stops is {len(stops)}."
        if too_far:
            raise Hint(
                f"{case} The longest walk is {walks.min(axis=1).max():.2f} km, and {too_far} of "
                "the homes are over the limit. The limit must hold for every home.",
                _stops_picture(homes, stops),
            )
        if len(stops) > _enough_stops(homes, limit):
            raise Hint(
                f"{case} Every home is near enough, but fewer stops can do that. Check that you "
                "compare a distance, and not its square, with the limit. If you do, k-means has "
                "stopped at a poor solution, so give it more starts.",
                _stops_picture(homes, stops),
            )
    return Praise(
        f"Your function met all {len(WALKING_LIMITS)} limits with few stops. This is your plan for "
        f"{limit:g} km. The homes were the same each time: the limit decided k.",
        _stops_picture(homes, stops),
    )


def _stops_from(result: Any) -> Floats:
    shape = np.shape(answered(result))
    if len(shape) != 2 or shape[1] != 2 or not shape[0]:
        raise Hint("Return the positions of the stops: one row for each, with its x and y.")
    return np.asarray(result, float)


def _enough_stops(homes: Floats, limit: float) -> int:
    plans = (kmeans(homes, k).centres for k in count(1))
    return next(len(plan) for plan in plans if cdist(homes, plan).min(axis=1).max() <= limit)


def _stops_picture(homes: Floats, stops: Floats) -> "Figure":
    return _centroids_picture(homes, core.assign(homes, stops), stops, "Homes, and your stops (×)")


def one_peak(answer: Any) -> Praise:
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
    picture = _mixture_picture(counts, edges, two, len(values))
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


def _one_variable(answer: Any) -> Floats:
    values = np.asarray(answer, float).squeeze()
    if values.ndim != 1 or len(values) not in SAMPLE_SIZES:
        raise Hint(
            f"Give one variable, with {SAMPLE_SIZES[0]} to {SAMPLE_SIZES[-1]:,} values. "
            f"Your answer has the shape {np.shape(answer)}."
        )
    if not np.isfinite(values).all():
        raise Hint("Some of your values are missing or infinite.")
    if np.unique(values, return_counts=True)[1].max() > MIN_WEIGHT * len(values):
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


def _mixture_picture(counts: Ints, edges: Floats, model: Any, total: int) -> "Figure":
    from clusterlab.plots.drawing.figures import NotebookFigure

    grid = np.linspace(edges[0], edges[-1], 200)[:, None]
    densities = np.exp(model.score_samples(grid))[:, None] * model.predict_proba(grid)
    figure = NotebookFigure(SIZE, layout="constrained")
    ax = figure.add_subplot(title="Your values, and two components", xlabel="Value", ylabel="Count")
    ax.stairs(counts, edges, fill=True, color="lightgrey")
    ax.plot(grid, densities * total * (edges[1] - edges[0]))
    return figure


CHECKS = {
    "lloyd": Exercise(examine=lloyd),
    "bus_stops": Exercise(examine=bus_stops),
    "one_peak": Exercise(examine=one_peak),
}
