"""Every way to divide specimens into k groups with no tree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.partitions.medoids import kmedoids_grouping
from clusterlab.partitions.mixture import mixture_grouping
from clusterlab.partitions.restarts import determinant_grouping, kmeans_grouping
from clusterlab.prose.python import arguments
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.types import Data, MetricChoice


@dataclass(frozen=True)
class Partition:
    """One entry in PARTITIONS is all that a new method needs."""

    name: str
    title: str
    fit: Callable[[Distances, int, int], Grouping]  # given the distances, k and a seed
    needs_means: bool = False  # it works on `distances.points`, so only straight lines will do
    resampled: bool = True  # whether it is quick enough to run again and again, for support

    def group(self, d: Distances, k: int, seed: int = 0) -> Grouping:
        seen = self._straightened(d) if self.needs_means else d
        regroup = partial(_numbers, self.fit, k, seed) if self.resampled else None
        found = self.fit(seen, whole_number("k, the number of groups,", k, 1, len(d)), seed)
        options = f", seed={seed}" * bool(seed) + arguments(seen.recipe)
        python = found.python or f'cl.partition(table, "{self.name}", {k}{options})'
        return replace(found, data=seen, regroup=regroup, python=python)

    def _straightened(self, d: Distances) -> Distances:
        """Plain Euclidean distances that put every pair in the same order."""
        if not (d.recipe and d.points):
            raise InputError(f"{self.title} needs the table of measurements, not their distances.")
        if not (straight := d.recipe.as_euclidean()):
            raise InputError(
                f"{self.title} works with straight lines to the means of groups, so it cannot use "
                f"{d.recipe.metric.title} distance. Use Euclidean or, for counts, Hellinger."
            )
        return d if straight == d.recipe else as_distances(d.points.made_from[1], straight)


def _numbers(fit: Callable[..., Grouping], k: int, seed: int, d: Distances) -> Ints:
    return fit(d, k, seed).numbers


PARTITIONS = {
    partition.name: partition
    for partition in [
        Partition("kmeans", "k-means", kmeans_grouping, needs_means=True),
        Partition("kmedoids", "k-medoids", kmedoids_grouping),
        Partition(
            "determinant",
            "k-means by the determinant",
            determinant_grouping,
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
    """Divide specimens into k groups by any method that needs no tree, with its usual options.

    Lessons 06 and 08 teach the methods, whose own functions have more options and more results.

    Parameters
    ----------
    $data
    method : str
        "kmeans", "kmedoids", "determinant" (k-means by that criterion) or "mixture".
    k : int
        The number of groups.
    $seed
    $metric
    $standardize
    $transform

    Returns
    -------
    Grouping

    Examples
    --------
    >>> cl.partition([0, 1, 9, 10], "kmeans", 2).groups.tolist()
    [1, 1, 2, 2]
    """
    chosen = as_partition(method) or PARTITIONS[choose("method", method, PARTITIONS)]
    return chosen.group(as_distances(data, Recipe.of(metric, standardize, transform)), k, seed)
