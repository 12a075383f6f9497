"""k-medoids, part-way through its run."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from clusterlab.partitions.kmedoids import MedoidStep
from clusterlab.plots.layouts.maps import spokes_of
from clusterlab.plots.panels import INK, NEUTRAL, Axis, Bars, Marker, Scatter

MAX_SPOKES = 120  # observations


def medoid_map(specimens: Scatter, step: MedoidStep, means: bool) -> Scatter:
    """Each medoid is ringed, with a spoke to each of its cluster. With `means`, those are crosses."""
    points, paths, markers = specimens.points, [], []
    for place, medoid in enumerate(step.rows):
        own = points[step.places == place]
        if len(points) <= MAX_SPOKES:
            paths.append(spokes_of(own, place, points[medoid]))
        if means:
            x, y = own.mean(axis=0)
            markers.append(Marker(x, y, place, int(step.groups.iloc[medoid])))
    marks = "rings are medoids, and crosses are means" if means else "rings are medoids"
    title = f"{specimens.title}: {marks}"
    return replace(specimens, title=title, paths=paths, markers=markers, ringed=step.rows)


def cost_bars(costs: Mapping[str, float], highest: float, decimals: int) -> Bars:
    """`highest` is the worst possible cost, so that the axis holds still."""
    values = np.array(list(costs.values()))
    return Bars(
        title="The cost, before and after",
        axis=Axis("Mean distance to a medoid", 0, highest or 1),
        labels=list(costs),
        values=values,
        texts=[f"{value:.{decimals}f}" for value in values],
        colours=[INK if label == "now" else NEUTRAL for label in costs],
    )
