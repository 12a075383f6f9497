"""Pictures of a learner's own answer, to show beside a hint or a pass."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

import clusterlab as cl
from clusterlab.arrays import Floats, Ints
from clusterlab.core.kmeans import assign
from clusterlab.plots.layouts.maps import colouring_of, specimen_scatter
from clusterlab.plots.layouts.runs import nearest_regions
from clusterlab.plots.layouts.trees import cut_dendrogram
from clusterlab.plots.panels import Colouring, Dendrogram, Marker, Panel, Path, Picture, Scatter
from clusterlab.tables.distances import Distances
from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.cuts import cut_into

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZE = (4.5, 3.2)  # inches
SIZE_OF_TWO = (7, 3.2)
SIZE_OF_MEDOIDS = (6.5, 3)
HEIGHT = 280  # pixels
XY = ("x", "y")


def _figure(picture: Picture, size: tuple[float, float] = SIZE) -> "Figure":
    from clusterlab.plots.drawing.figures import figure_of  # most checks need no matplotlib

    return figure_of(picture, size=size)


def clusters_picture(
    points: ArrayLike, labels: object, title: str, axes: Sequence[str] = XY, equal: bool = True
) -> "Figure":
    """The first two columns of `points`, with a colour for each label. Noise, −1, is grey.

    If the axes are `equal`, one unit is as long across as up.
    """
    places = np.asarray(points, float)[:, :2]
    colouring = colouring_of(list(np.asarray(labels)), pd.RangeIndex(len(places)))
    scatter = replace(specimen_scatter(title, places, axes), named=False, equal=equal)
    return _figure(Picture.row({"map": scatter}, HEIGHT, grouping=colouring))


def shops_picture(table: pd.DataFrame, labels: object) -> "Figure":
    components = cl.pcoa(cl.distances(table, transform="log")).coordinates
    title = "Your clusters, on a PCA plot of the logarithms"
    return clusters_picture(components, labels, title, ("PC 1", "PC 2"), equal=False)


def centroids_picture(points: Floats, labels: Ints, centroids: Floats, title: str) -> "Figure":
    scatter = specimen_scatter(title, points[:, :2], XY)
    crosses = [Marker(x, y, colour, "") for colour, (x, y) in enumerate(centroids[:, :2])]
    regions = nearest_regions(centroids, scatter) if points.shape[1] == 2 else []
    panels = {"map": replace(scatter, markers=crosses, regions=regions)}
    return _figure(Picture.row(panels, HEIGHT, grouping=Colouring(labels + 1, labels)))


def stops_picture(homes: Floats, stops: Floats) -> "Figure":
    return centroids_picture(homes, assign(homes, stops), stops, "Homes, and your stops (×)")


def medoids_picture(before: Floats, after: Floats, old: int, new: int) -> "Figure":
    panels = {}
    for when, points, medoid in (("Before", before, old), ("After", after, new)):
        scatter = specimen_scatter(f"{when}: the ring is the medoid", points, XY)
        panels[when] = replace(scatter, named=False, ringed=[medoid])
    return _figure(Picture.row(panels, HEIGHT), SIZE_OF_MEDOIDS)


def components_picture(counts: Ints, edges: Floats, grid: Floats, curves: Floats) -> "Figure":
    """A histogram, with a curve for each component of a mixture."""
    from clusterlab.plots.drawing.figures import NotebookFigure

    figure = NotebookFigure(SIZE, layout="constrained")
    ax = figure.add_subplot(title="Your values, and two components", xlabel="Value", ylabel="Count")
    ax.stairs(counts, edges, fill=True, color="lightgrey")
    ax.plot(grid, curves)
    return figure


def side_by_side(panels: Mapping[str, Panel], names: Sequence[str]) -> "Figure":
    """Two views of the same few observations."""
    return _figure(Picture.row(panels, HEIGHT, names=names), SIZE_OF_TWO)


def first_and_its_nearest(title: str, table: pd.DataFrame) -> Scatter:
    points = table.to_numpy()
    nearest = 1 + np.linalg.norm(points[1:] - points[0], axis=1).argmin()
    scatter = specimen_scatter(title, points, ("First variable", "Second variable"))
    return replace(scatter, paths=[Path(points[[0, nearest]])])


def cut_in_two(d: Distances, linkage: str) -> Dendrogram:
    return cut_dendrogram(cut_into(LINKAGES[linkage].build(d), 2))
