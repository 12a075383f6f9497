"""k-means, a mixture or k-medoids, part-way through its run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from scipy.spatial import Voronoi

from clusterlab.arrays import Floats
from clusterlab.partitions.em import MixtureRun
from clusterlab.partitions.kmeans import Outcome
from clusterlab.partitions.kmeans_run import CRITERIA, KMeansRun, KMeansStep
from clusterlab.partitions.kmedoids import MedoidStep
from clusterlab.plots.layouts.charts import line_chart
from clusterlab.plots.layouts.maps import Plane, spokes_of, steadied
from clusterlab.plots.panels import (
    INK,
    NEUTRAL,
    Axis,
    Bars,
    Colouring,
    Invitation,
    Marker,
    Panel,
    Path,
    Picture,
    Scatter,
)
from clusterlab.prose.words import count, significant

MAX_SPOKES = 30
MAX_OUTCOMES = 7
# In units of the picture's size. Their own regions then begin far outside any panel.
FAR_CORNERS = 100 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
# The bars would tell the learner where the run ends.
NO_BARS_YET = Bars.of("Solutions: none yet", Axis("Starts", 0, 1, whole=True), [], np.empty(0), "")
MAX_MEDOID_SPOKES = 120  # observations


def run_picture(
    canvas: Picture,
    fit: KMeansRun | MixtureRun,
    index: int,
    plane: Plane,
    seeds: Floats,
    outcomes: Mapping[int, Outcome],
) -> Picture:
    """A cluster has the letter and the colour of its initial centroid.

    It does not show its number, since that changes as the initial centroid is dragged.
    """
    step, memberships = fit.steps[index], None
    points, starts = plane.project(fit.points.values), plane.project(seeds)
    labels, ends = step.seed_labels, plane.project(step.seed_centres)
    if isinstance(step, KMeansStep):
        measure = CRITERIA[step.fit.criterion]
        placed = np.unique(labels[labels >= 0]) if len(points) <= MAX_SPOKES else ()
        paths = [spokes_of(points[labels == g], g, ends[g]) for g in placed]
    else:
        measure, memberships = "Log-likelihood", step.memberships if index else None
        components = zip(step.components.means, step.components.covariances, strict=True)
        paths = [Path(plane.ellipse(*component), g) for g, component in enumerate(components)]
    markers = []
    for g, (start, end) in enumerate(zip(starts, ends, strict=True)):
        paths.append(Path(np.array([start, end]), g, dashed=True))
        markers.append(Marker(start[0], start[1], g, ascii_uppercase[g], draggable=True))
        if index:
            markers.append(Marker(end[0], end[1], g, ascii_uppercase[g]))
    values, specimens = np.array([each.value for each in fit.steps]), canvas.panels["map"]
    assert isinstance(specimens, Scatter)
    scatter = replace(steadied(specimens, None, starts), paths=paths, markers=markers)
    flat = len(fit.points.variables) == 2  # in a PCA plot, the nearest centroid may look farther
    if flat and isinstance(step, KMeansStep) and _by_nearest(step):
        scatter = replace(scatter, regions=nearest_regions(ends, scatter))
    progress = progress_chart(measure, values, significant, index)
    panels: dict[str, Panel] = {"map": scatter, "progress": progress}
    if isinstance(fit, KMeansRun):
        finished = index == len(fit.steps) - 1
        panels["restarts"] = restart_bars(outcomes, fit.solution) if finished else NO_BARS_YET
    letters = ascii_uppercase[: len(seeds)]
    grouping = Colouring(step.numbers, labels, memberships, letters)
    grid = [["map", "progress"], ["map", list(panels)[-1]]]
    return replace(canvas, panels=panels, grid=grid, grouping=grouping)


def progress_chart(
    measure: str, values: Floats, written: Callable[[float], str], step: int
) -> Scatter:
    """The values up to this step, on axes that have room for the rest."""
    texts = [f"Step {i}: {written(value)}" for i, value in enumerate(values)]
    steps, title, axes = np.arange(len(values)), f"{measure} so far", ("Step", measure)
    return line_chart(title, axes, steps, values, texts, "step", step, shown=step + 1)


def _by_nearest(step: KMeansStep) -> bool:
    """Whether observations go to the nearest of these centroids. In accretion they do not."""
    this_and_next = step.fit.steps[step.index : step.index + 2]
    accreting = any(each.kind in ("found", "join") for each in this_and_next)
    return step.fit.criterion == "trace" and not accreting


def nearest_regions(centroids: Floats, scatter: Scatter) -> list[Path]:
    """The Voronoi cell of each centroid. Four distant points close the cells at the edge."""
    low = np.array([scatter.x.low, scatter.y.low])
    size = max(scatter.x.high - scatter.x.low, scatter.y.high - scatter.y.low)
    diagram = Voronoi(np.vstack([(centroids - low) / size, FAR_CORNERS]))
    corners = low + size * diagram.vertices
    # Equal centroids share a cell. The first takes it, as it takes the observations.
    cells, owners = np.unique(diagram.point_region[: len(centroids)], return_index=True)
    return [
        Path(corners[diagram.regions[cell]], owner)
        for cell, owner in zip(cells, owners.tolist(), strict=True)
    ]


def restart_bars(outcomes: Mapping[int, Outcome], current: int) -> Bars:
    """How often each solution was reached. The bar that holds the run on screen is dark."""
    keys = sorted(outcomes, key=lambda key: outcomes[key].value)
    bars = [[key] for key in keys[:MAX_OUTCOMES]]
    if worse := keys[MAX_OUTCOMES:]:
        bars.append(worse)
    runs = [sum(outcomes[key].runs for key in bar) for bar in bars]
    starts = Invitation("Starts (click a bar to see that solution)", "replay", otherwise="Starts")
    return Bars(
        title=f"Solutions from {count(sum(runs), 'start')}, best first",
        axis=Axis(starts, 0, max(runs), whole=True),
        labels=[significant(outcomes[bar[0]].value) if len(bar) == 1 else "worse" for bar in bars],
        values=np.array(runs, float),
        texts=[str(number) for number in runs],
        colours=[INK if current in bar else NEUTRAL for bar in bars],
        choices=[("replay", str(bar[0])) for bar in bars],  # JavaScript would round a number
    )


def medoid_map(specimens: Scatter, step: MedoidStep, means: bool) -> Scatter:
    """Each medoid is ringed, with a spoke to each of its cluster. With `means`, those are crosses."""
    points, paths, markers = specimens.points, [], []
    for place, medoid in enumerate(step.rows):
        own = points[step.places == place]
        if len(points) <= MAX_MEDOID_SPOKES:
            paths.append(spokes_of(own, place, points[medoid]))
        if means:
            x, y = own.mean(axis=0)
            markers.append(Marker(x, y, place, int(step.numbers[medoid])))
    marks = "rings are medoids, and crosses are means" if means else "rings are medoids"
    title = f"{specimens.title}: {marks}"
    return replace(specimens, title=title, paths=paths, markers=markers, ringed=step.rows)
