"""Every way to divide observations into k clusters with no tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, choose, whole_number
from clusterlab.partitions import kmedoids
from clusterlab.partitions.kmeans import determinant_grouping, kmeans_grouping
from clusterlab.partitions.mixture import mixture_grouping
from clusterlab.prose.python import Call, Script, changed_options
from clusterlab.tables.distances import Distances, as_distances, measured
from clusterlab.tables.grouping import Grouping, Procedure
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.types import Data, MetricChoice


@dataclass(frozen=True)
class Partition:
    """One entry in PARTITIONS is all that a new method needs."""

    name: str
    title: str
    fit: Callable[[Any, int, int], Grouping]  # given the distances, k and a seed
    needs_means: bool = False  # it works on the scaled table, so only straight lines will do
    needs_matrix: bool = True  # if not, `fit` is given that table, which may be far larger
    resampled: bool = True  # whether it is quick enough to run on many resamples
    max_rows: int | None = None  # for a refusal that need not wait for the matrix

    def prepared(self, data: Data, recipe: Recipe) -> Distances | Observations:
        """What `group` takes. A matrix of distances is made only if the method needs one."""
        if isinstance(data, Distances):
            return as_distances(data, recipe)
        points = recipe.points(data)
        if self.max_rows:
            check_size(self.title, len(points), self.max_rows)
        return measured(points) if self.needs_matrix else points

    def group(self, data: Distances | Observations, k: int, seed: int = 0) -> Grouping:
        seen = self._straightened(data) if self.needs_means else data
        k = whole_number("k, the number of clusters,", k, 1, len(seen))
        found = self.fitted(seen, k, seed)
        procedure = ByPartition(self, found.procedure, k, seed, _recipe(seen) or Recipe())
        return replace(found, data=seen, procedure=procedure)

    def fitted(self, data: Distances | Observations, k: int, seed: int) -> Grouping:
        return self.fit(data if self.needs_matrix else _points(data), k, seed)

    def _straightened(self, data: Distances | Observations) -> Distances | Observations:
        """On a scale whose plain Euclidean distances put every pair in the same order."""
        points, recipe = _points(data), _recipe(data)
        if not (recipe and points):
            raise InputError(f"{self.title} needs the table of measurements, not their distances.")
        if not (straight := recipe.as_euclidean()):
            raise InputError(
                f"{self.title} works with Euclidean distances to the means of clusters, so it cannot use "
                f"{recipe.metric.title} distance. Use Euclidean or, for counts, Hellinger."
            )
        return data if straight == recipe else self.prepared(points._made_from[1], straight)


@dataclass(frozen=True)
class ByPartition(Procedure):
    """A method's own procedure, with what its entry in PARTITIONS adds to it."""

    partition: Partition
    own: Procedure
    k: int
    seed: int
    recipe: Recipe

    @property
    def title(self) -> str:
        return self.partition.title

    @property
    def is_repeatable(self) -> bool:
        return self.partition.resampled

    def repeat(self, d: Distances) -> Ints:
        return self.partition.fitted(d, self.k, self.seed).numbers

    def call(self) -> Call:
        options = {**changed_options(partition, {"seed": self.seed}), **self.recipe.options}
        by_name = Call("partition", [self.partition.name, self.k], options, gives_grouping=True)
        return self.own.call() or by_name

    def place(self, new: Observations) -> Ints:
        return self.own.place(new)

    def sentences(self) -> list[str]:
        return self.own.sentences()

    def sources(self) -> Sequence[str]:
        return self.own.sources()

    def standard_script(self, table: str) -> Script | None:
        return self.own.standard_script(table)

    def r(self) -> str:
        return self.own.r()

    def r_place(self) -> str:
        return self.own.r_place()


def _points(data: Distances | Observations) -> Observations | None:
    return data.points if isinstance(data, Distances) else data


def _recipe(data: Distances | Observations) -> Recipe | None:
    return data.recipe if isinstance(data, Distances) else data._made_from[0]


PARTITIONS = {
    partition.name: partition
    for partition in [
        Partition("kmeans", "k-means", kmeans_grouping, needs_means=True, needs_matrix=False),
        Partition("kmedoids", "k-medoids", kmedoids.kmedoids_grouping, max_rows=kmedoids.MAX_ROWS),
        Partition(
            "determinant",
            "k-means by the determinant",
            determinant_grouping,
            needs_means=True,
            needs_matrix=False,
            resampled=False,
        ),
        Partition(
            "mixture",
            "Gaussian mixture",
            mixture_grouping,
            needs_means=True,
            needs_matrix=False,
            resampled=False,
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
    $metric
    $standardize
    $transform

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
