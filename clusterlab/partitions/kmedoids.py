"""k-medoids, for any distances."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints, frozen
from clusterlab.core import kmedoids as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, whole_number
from clusterlab.notices import progress
from clusterlab.partitions.initialization import MAX_CLUSTERS, too_few_distinct
from clusterlab.prose.code import Call, in_r
from clusterlab.prose.words import count, labels, listing, significant
from clusterlab.results import Result
from clusterlab.tables.distances import Data, Distances, as_distances, options_of
from clusterlab.tables.grouping import Fit, Grouping, Procedure
from clusterlab.tables.groups import by_first_appearance, found_in
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import Observations, position
from clusterlab.tables.predict import by_nearest
from clusterlab.tables.recipe import Recipe

MAX_ROWS = 5000
PAM_IN_R = """# cluster::pam(d, {k}) finds these medoids, unless a tie falls another way.
medoids <- {medoids}
groups <- apply(m[, medoids, drop = FALSE], 1, function(row) order(row, medoids)[1])
groups[medoids] <- seq_along(medoids)"""
NEAREST_MEDOID_IN_R = "apply(apart[, medoids, drop = FALSE], 1, which.min)"


@dataclass(frozen=True, repr=False)
class MedoidStep(Result):
    """One step of k-medoids, with its `kind`, `medoids`, `groups` and `cost`."""

    distances: Distances
    kind: str
    rows: tuple[int, ...]  # of the medoids. One that is swapped in takes the place of the old
    before: tuple[int, ...]
    cost: float

    @cached_property
    def places(self) -> Ints:
        """For each observation, the place in `rows` of its nearest medoid. Of equals, the lowest row."""
        by_row = np.argsort(self.rows)
        apart = self.distances.between(np.sort(self.rows)[:, None], np.arange(len(self.distances)))
        places = by_row[apart.argmin(axis=0)]
        places[list(self.rows)] = range(len(self.rows))  # even if another medoid is its twin
        return frozen(places)

    @property
    def centres(self) -> Ints:
        """The medoids' rows, in the order of their clusters' numbers."""
        return np.array(self.rows)[pd.unique(self.places)]

    @property
    def medoids(self) -> tuple[Hashable, ...]:
        return tuple(self.distances.names[self.centres].tolist())

    @property
    def numbers(self) -> Ints:
        return by_first_appearance(self.places)

    @property
    def colours(self) -> list[int]:
        """A medoid that is swapped in takes the colour of the old one."""
        return pd.unique(self.places).tolist()

    @property
    def groups(self) -> pd.Series:
        return found_in(self.distances, self.numbers, self.colours)

    def __repr__(self) -> str:
        names = self.distances.names
        new = listing(labels(names[[row for row in self.rows if row not in self.before]]))
        old = listing(labels(names[[row for row in self.before if row not in self.rows]]))
        said = {
            "start": f"Start: {new}",
            "build": f"Build: {new} is added",
            "swap": f"Swap: {new} replaces {old}",
        }
        return said[self.kind]


@dataclass(frozen=True, repr=False)
class KMedoids(Fit):
    """Clusters around real observations, from `kmedoids`. Lesson 16 teaches it.

    Attributes
    ----------
    groups : Series
    k : int
    medoids : tuple
        The name of the observation at the centre of cluster 1, of cluster 2, and so on.
    cost : float
        The mean distance from an observation to its medoid.
    steps : tuple
        Each with its `.kind`, `.medoids`, `.groups` and `.cost`.
    grouping : Grouping

    Methods
    -------
    predict(new)
        The cluster of each new observation: that of its nearest medoid.
    plot(known, arrows, size)
        The clusters on a scatter plot.
    """

    steps: tuple[MedoidStep, ...]

    @property
    def medoids(self) -> tuple[Hashable, ...]:
        return self.steps[-1].medoids

    @property
    def cost(self) -> float:
        return self.steps[-1].cost

    @property
    def k(self) -> int:
        return len(self.medoids)

    @property
    def grouping(self) -> Grouping:
        last = self.steps[-1]
        return Grouping(last.numbers, last.distances, ByKMedoids(self), last.colours)

    def __repr__(self) -> str:
        sizes = listing(np.bincount(self.groups)[1:])
        around = listing(labels(self.medoids))
        return f"k-medoids: {count(self.k, 'cluster')} of {sizes}, around {around} · cost {significant(self.cost)}"


@dataclass(frozen=True)
class ByKMedoids(Procedure):
    fit: KMedoids

    def place(self, new: Observations) -> Ints:
        last = self.fit.steps[-1]
        assert last.distances.points
        medoids = last.distances.points.take(last.centres)
        return by_nearest(medoids, last.numbers[last.centres], new)

    def summary(self) -> str:
        clusters = count(self.fit.k, "cluster")
        return f"The observations were divided into {clusters} by partitioning around medoids."

    def details(self) -> Sequence[str]:
        return [f"The medoids were {listing(labels(self.fit.medoids), 20)}."]

    def sources(self) -> Sequence[str]:
        return ("kaufman",)

    def call(self) -> Call:
        first = self.fit.steps[0]
        options = options_of(first.distances)
        if first.kind == "start":
            options = {"start": first.distances.names[list(first.rows)].tolist(), **options}
        return Call("kmedoids", [self.fit.k], options)

    def r(self) -> str:
        return PAM_IN_R.format(k=self.fit.k, medoids=in_r(self.fit.steps[-1].centres + 1))

    def r_place(self) -> str:
        return NEAREST_MEDOID_IN_R


@with_shared_help
def kmedoids(
    data: Data,
    k: int,
    *,
    start: Sequence[Hashable] | None = None,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> KMedoids:
    """Divide observations into k clusters, each around a real observation: its medoid.

    Lesson 16 teaches it. It needs no means, so it suits any metric, Gower and Bray-Curtis too.
    The medoids and the cost are those of R's `pam`.

    Parameters
    ----------
    $data
    k : int
        The number of clusters.
    start : list, optional
        The names of up to k observations to begin from. By default they are built up one by one.
    $recipe

    Returns
    -------
    KMedoids
        With `.groups`, `.medoids` and `.cost`.

    See Also
    --------
    kmeans : For Euclidean distances, and for larger tables.
    step_kmedoids : Shows the search one step at a time.

    References
    ----------
    $cite_kaufman

    Examples
    --------
    >>> fit = cl.kmedoids([0, 1, 2, 10, 11, 30], 2)
    >>> fit.groups.tolist(), fit.medoids
    ([1, 1, 1, 1, 1, 2], (2, 5))
    """
    recipe = Recipe.of(metric, standardize, transform)
    if isinstance(data, pd.DataFrame | np.ndarray):  # before any matrix is made
        check_size("k-medoids", len(data), MAX_ROWS)
    d = as_distances(data, recipe)
    return around_medoids(d, k, rows_named(d, () if start is None else start))


def kmedoids_grouping(d: Distances, k: int, seed: int) -> Grouping:
    return around_medoids(d, k, []).grouping


def rows_named(d: Distances, names: Sequence[Hashable]) -> list[int]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"Give the medoids to start from as a list of names, not {names!r}.")
    return [position(d.names, name) for name in names]


def distinct_rows(d: Distances, up_to: int) -> int:
    """How many rows the distances can tell apart. Twins are equally far from every row.

    A distance of 0 is not enough: under Gower, a row with gaps can be at 0 from two that differ.
    """
    everyone = np.arange(len(d))
    seen = set()
    for row in range(len(d)):
        seen.add(d.between(row, everyone).tobytes())
        if len(seen) == up_to:
            break
    return len(seen)


def around_medoids(d: Distances, k: int, start: list[int]) -> KMedoids:
    check_size("k-medoids", len(d), MAX_ROWS)
    k = whole_number("k, the number of clusters,", k, 1, min(len(d), MAX_CLUSTERS))
    if (distinct := distinct_rows(d, up_to=k)) < k:
        raise too_few_distinct(distinct, k)
    if len(start) > k or len(set(start)) < len(start):
        raise InputError(f"Start from at most {count(k, 'medoid')}, and name none twice.")
    steps: list[MedoidStep] = []
    with progress("Finding medoids", 3 * k) as tick:  # there are seldom over two swaps for each
        for step in core.kmedoids(d.square(), k, start):
            before = steps[-1].rows if steps else ()
            steps.append(MedoidStep(d, step.kind, tuple(step.medoids), before, step.cost))
            tick()
    return KMedoids(tuple(steps))
