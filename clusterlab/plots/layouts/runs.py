"""k-means or a mixture, part-way through its run."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.partitions.mixture import Mixture
from clusterlab.partitions.results import KMeans, Outcome
from clusterlab.plots.layouts.charts import line_chart
from clusterlab.plots.layouts.maps import Plane, specimen_scatter, spokes_of
from clusterlab.plots.panels import INK, NEUTRAL, Axis, Bars, Grouping, Marker, Path, Plate
from clusterlab.prose import words
from clusterlab.prose.partitions import CRITERIA
from clusterlab.prose.words import count, significant

MOST_SPOKES = 30
MOST_OUTCOMES = 7


def fitting_plate(
    fit: KMeans | Mixture, index: int, plane: Plane, seeds: Floats, tool: str
) -> Plate:
    points, memberships = plane.project(fit.points.values), None
    if isinstance(fit, KMeans):
        labels, centres, measure = (
            fit.steps[index].labels,
            fit.steps[index].seed_centres,
            CRITERIA[fit.criterion],
        )
        placed = np.unique(labels[labels >= 0]) if len(points) <= MOST_SPOKES else ()
        paths = [spokes_of(points[labels == g], g, plane.project(centres[g])) for g in placed]
    else:
        clouds, measure = fit.steps[index].clouds, "Log-likelihood"
        memberships, centres = fit.steps[index].memberships if index else None, clouds.means
        labels = (
            np.full(len(points), NEUTRAL) if memberships is None else memberships.argmax(axis=1)
        )
        paths = [
            Path(plane.ellipse(mean, clouds.covariances[g]), g) for g, mean in enumerate(centres)
        ]
    starts, ends = plane.project(seeds), plane.project(centres)
    paths += [
        Path(np.array(trail), g, dashed=True)
        for g, trail in enumerate(zip(starts, ends, strict=True))
    ]
    markers = [Marker(x, y, g, f"Seed {g + 1}", draggable=True) for g, (x, y) in enumerate(starts)]
    markers += [Marker(x, y, g, f"Centre {g + 1}") for g, (x, y) in enumerate(ends) if index]
    values = np.array([step.value for step in fit.steps])
    texts = [f"Step {i}: {significant(value)}" for i, value in enumerate(values)]
    specimens = specimen_scatter(plane.title, points, plane.axes)
    return Plate(
        panels={
            "map": replace(specimens, paths=paths, markers=markers, tool=tool),
            "progress": line_chart(
                f"{measure} so far",
                ("Step", measure),
                np.arange(len(values)),
                values,
                texts,
                "step",
                index,
                index + 1,
            ),
        },
        grid=[["map", "progress"], ["map", "restarts" if isinstance(fit, KMeans) else "progress"]],
        widths=[3, 2],
        heights=[185, 185],
        names=words.labels(fit.points.names),
        grouping=Grouping(labels + 1, labels, memberships),
    )


def restart_bars(ranked: Sequence[Outcome], fit: KMeans) -> Bars:
    """How often each outcome was reached. That of the run on screen is dark."""
    shown, rest = ranked[:MOST_OUTCOMES], sum(ending.runs for ending in ranked[MOST_OUTCOMES:])
    labels, runs = (
        [significant(ending.value) for ending in shown],
        [ending.runs for ending in shown],
    )
    colours = [INK if math.isclose(ending.value, fit.value) else NEUTRAL for ending in shown]
    if rest:
        labels, runs, colours = [*labels, "worse"], [*runs, rest], [*colours, NEUTRAL]
    return Bars(
        title=f"Where {count(sum(runs), 'start')} ended, best first",
        axis=Axis("Starts (click a bar to see that ending)", 0, max(runs, default=1), whole=True),
        labels=labels,
        values=np.array(runs, float),
        texts=[str(number) for number in runs],
        colours=colours,
        choices=[("replay", rank) for rank in range(len(runs))],
    )
