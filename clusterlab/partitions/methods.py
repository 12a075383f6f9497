"""Every way to divide observations into k clusters with no tree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, choose, whole_number
from clusterlab.partitions import kmedoids
from clusterlab.partitions.kmeans import kmeans_grouping
from clusterlab.partitions.mixture import mixture_grouping
from clusterlab.tables.distances import Data, Distances, as_distances, measured, points_of
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Points, Recipe


@dataclass(frozen=True)
class Partition:
    """One entry in PARTITIONS is all that a new method needs."""

    name: str
    title: str
    fit: Callable[..., Grouping]  # given the distances, k and a seed
    # If so, `fit` is given the scaled table, which may be far larger, and the metric is Euclidean.
    needs_means: bool = False
    resampled: bool = True  # whether it is quick enough to run on many resamples
    max_rows: int | None = None  # for a refusal that need not wait for the matrix

    def prepared(self, data: Data, recipe: Recipe) -> Distances | Points:
        """What `group` takes. A matrix of distances is made only if the method needs one."""
        if isinstance(data, Distances):
            return as_distances(data, recipe)
        points = recipe.points(data)
        if self.max_rows:
            check_size(self.title, len(points), self.max_rows)
        return points if self.needs_means else measured(points)

    def group(self, data: Distances | Points, k: int, seed: int = 0) -> Grouping:
        seen = self._on_euclidean_scale(data) if self.needs_means else data
        k = whole_number("k, the number of clusters,", k, 1, len(seen))
        found = self.fit(points_of(seen) if self.needs_means else seen, k, seed)
        return replace(found, data=seen)  # so that no distances are measured twice

    def _on_euclidean_scale(self, data: Distances | Points) -> Distances | Points:
        """On a scale whose plain Euclidean distances put every pair in the same order."""
        if not (points := points_of(data)):
            raise InputError(f"{self.title} needs the table of measurements, not their distances.")
        if not (euclidean := points.recipe.as_euclidean()):
            raise InputError(
                f"{self.title} works with Euclidean distances to the means of clusters, so it cannot use "
                f"{points.recipe.metric.title} distance. Use Euclidean or, for counts, Hellinger."
            )
        return data if euclidean == points.recipe else self.prepared(points.raw, euclidean)


PARTITIONS = {
    partition.name: partition
    for partition in [
        Partition("kmeans", "k-means", kmeans_grouping, needs_means=True),
        Partition("kmedoids", "k-medoids", kmedoids.kmedoids_grouping, max_rows=kmedoids.MAX_ROWS),
        Partition(
            "determinant",
            "k-means by the determinant",
            partial(kmeans_grouping, criterion="determinant"),
            needs_means=True,
            resampled=False,
        ),
        Partition(
            "mixture", "Gaussian mixture", mixture_grouping, needs_means=True, resampled=False
        ),
    ]
}


def as_partition(given: object) -> Partition | None:
    """None if `given` does not name one. The hyphen in k-means is optional."""
    name = str(given).lower().replace("k-", "k")
    return PARTITIONS.get(name)


@with_shared_help
def partition(
    data: Data,
    method: str,
    k: int,
    *,
    seed: int = 0,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Grouping:
    """Divide observations into k clusters by any method that needs no tree, with its usual options.

    Lessons 06 and 08 teach the methods, whose own functions have more options and more results.

    Parameters
    ----------
    $data
    method : str
        "kmeans", "kmedoids", "determinant" (k-means by that criterion) or "mixture".
    k : int
        The number of clusters.
    $seed
    $recipe

    Returns
    -------
    Grouping

    See Also
    --------
    kmeans : Divides observations into k clusters around their means.
    kmedoids : Divides observations into k clusters, under any metric.
    mixture : Fits a Gaussian mixture.

    References
    ----------
    $cite_lloyd
    $cite_kaufman
    $cite_dempster

    Examples
    --------
    >>> cl.partition([0, 1, 9, 10], "kmeans", 2).groups.tolist()
    [1, 1, 2, 2]
    """
    chosen = as_partition(method) or PARTITIONS[choose("method", method, PARTITIONS)]
    recipe = Recipe.of(metric, standardize, transform)
    return chosen.group(chosen.prepared(data, recipe), k, seed)
