"""One run of k-means from given initial centroids, with each of its steps. The loop is in `core.kmeans`."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats, Ints, frozen
from clusterlab.core import kmeans as core
from clusterlab.errors import InputError, check_size
from clusterlab.partitions.determinant import (
    exchange,
    total_determinant,
    whitened,
    whitening,
    wilks_lambda,
    within,
)
from clusterlab.partitions.fast_kmeans import kmeans_large
from clusterlab.partitions.initialization import accrete
from clusterlab.prose.code import Call, Script, array_code, in_r
from clusterlab.prose.words import count, listing
from clusterlab.results import Result
from clusterlab.tables.grouping import Grouping, Procedure
from clusterlab.tables.groups import by_first_appearance, found_in, means
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Points
from clusterlab.tables.standard_code import scaling_script

MAX_ROWS = 200_000
MAX_ROWS_ONE_AT_A_TIME = 2000  # accretion and the determinant take a step for each row that moves
MAX_VARIABLES = 50  # for the determinant, which decomposes a matrix of this size at each step
MAX_STEPS = 4000  # a run that has not converged by now is stopped, with a note
MAX_NAMED = 3  # a step that moves more rows than this gives their number, not their names

CRITERIA = {"trace": "WCSS", "determinant": "Determinant", "wilks": "Wilks' lambda"}
STEP_SENTENCES = {
    "seed": "Initialization: a first guess at the centroids",
    "assign": "Assign: {} moved to the cluster of the nearest centroid",
    "reseed": "Empty cluster: its centroid was moved to {}",
    "move": "Update: each centroid moved to the mean of its cluster",
    "exchange": "Exchange: {} changed cluster",
    "found": "Founding: each initial centroid took its nearest observation",
    "join": "Join: {} joined a cluster",
}
MAX_SKLEARN_STEPS = 600  # by default it stops after 300 rounds, each of two steps
TIED_CENTROIDS = "# Some distances are tied. An observation between two centroids may join either."
LLOYD_IN_R = """# From the centroids to which the best start converged.
fit <- kmeans(x, {}, algorithm = "Lloyd")
groups <- fit$cluster"""
NEAREST_CENTRE_IN_R = "apply(y, 1, function(row) which.min(colSums((t(fit$centers) - row)^2)))"


@dataclass(frozen=True, eq=False, repr=False)
class Run(Result, Procedure):
    """What a run of k-means and a run of a mixture have in common."""

    points: Points
    options: Mapping[str, object] = field(default_factory=dict, kw_only=True)  # that repeat it

    @property
    def steps(self) -> Sequence["RunStep"]:
        raise NotImplementedError

    @property
    def order(self) -> Ints:
        """The seeds, in the order of their clusters' numbers."""
        raise NotImplementedError

    @property
    def k(self) -> int:
        return len(self.order)

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.steps[-1].numbers, self.points, self)

    def _call_of(self, function: str) -> Call:
        return Call(function, [self.k], {**self.options, **self.points.recipe.options})


@dataclass(frozen=True, repr=False)
class RunStep:
    """How things stand after one step. Its clusters have the numbers that they end with."""

    fit: Run
    index: int

    @property
    def seed_labels(self) -> Ints:
        """Each observation's seed, counting from 0, or −1 if it has none yet."""
        raise NotImplementedError

    @property
    def seed_centres(self) -> Floats:
        """The centroids, in the order of their seeds."""
        raise NotImplementedError

    @property
    def numbers(self) -> Ints:
        of_each_seed = np.append(np.argsort(self.fit.order) + 1, 0)
        return of_each_seed[self.seed_labels]

    @property
    def groups(self) -> pd.Series:
        return found_in(self.fit.points, self.numbers)

    @property
    def centres(self) -> pd.DataFrame:
        numbers = pd.RangeIndex(1, self.fit.k + 1, name="group")
        return pd.DataFrame(self.seed_centres[self.fit.order], numbers, self.fit.points.variables)


@dataclass(frozen=True)
class Change(Result):
    """Only what a step changed is kept, so a history takes little more room than the table."""

    kind: str
    rows: Ints
    labels: Ints  # the clusters that those rows joined
    centres: Floats


@dataclass(frozen=True, eq=False, repr=False)
class KMeansRun(Run):
    criterion: str
    changes: tuple[Change, ...]
    seed_labels: Ints  # each observation's seed at the end, counting from 0
    starts: int = 1  # of which this run was the best

    @cached_property
    def steps(self) -> tuple["KMeansStep", ...]:
        return tuple(KMeansStep(self, index) for index in range(len(self.changes)))

    @cached_property
    def order(self) -> Ints:
        return frozen(pd.unique(self.seed_labels))

    @property
    def seeds(self) -> Floats:
        return self.changes[0].centres.copy()

    @property
    def notes(self) -> tuple[str, ...]:
        if self.criterion == "trace" and len(self.changes[-1].rows):
            return (*self.points.notes, "It was stopped before it converged.")
        return self.points.notes

    @cached_property
    def value(self) -> float:
        """The criterion at the end."""
        return self.score(self.seed_labels, self.changes[-1].centres)

    def score(self, labels: Ints, centres: Floats) -> float:
        if self.criterion == "trace":
            return core.sum_of_squares(self.points.values, labels, centres)
        total = total_determinant(self.points) if self.criterion == "determinant" else 1
        return total * wilks_lambda(whitened(self.points, "Wilks' lambda"), labels, self.k)

    @property
    def grouping(self) -> Grouping:
        return Grouping(by_first_appearance(self.seed_labels), self.points, self)

    @property
    def solution(self) -> int:
        """The same for all runs that found the same clusters."""
        numbers = by_first_appearance(self.seed_labels)
        return int.from_bytes(blake2b(numbers.tobytes(), digest_size=8).digest())

    @property
    def _centres(self) -> Floats:
        return self.changes[-1].centres[self.order]

    def place(self, new: Observations) -> Ints:
        """By the nearest centre. Under a determinant, nearness allows for the clusters' shape."""
        centres = self._centres
        axes = np.eye(centres.shape[1])
        if self.criterion != "trace":
            axes = whitening(self.points, "The determinant")
            white, labels = self.points.values @ axes, self.seed_labels
            scatter = within(white, labels, means(white, labels, self.k))
            axes = axes @ np.linalg.inv(np.linalg.cholesky(scatter)).T
        return 1 + cdist(new.values @ axes, centres @ axes).argmin(axis=1)

    def summary(self) -> str:
        text = f"The observations were divided into {count(self.k, 'cluster')} by k-means"
        if self.criterion != "trace":
            text += " under the determinant criterion"
        if self.starts > 1:
            text += f", keeping the best of {self.starts} starts"
        return f"{text}."

    def sources(self) -> Sequence[str]:
        return ("lloyd",) if self.criterion == "trace" else ()

    def call(self) -> Call:
        return self._call_of("kmeans")

    def standard_script(self, table: str) -> Script | None:
        script = scaling_script(self.points, table)
        if not script or self.criterion != "trace":
            return None
        if _has_tie(self.points.values, self._centres):
            script = script.then(TIED_CENTROIDS)
        return script.then(
            "# The start that gave these clusters. For a new search, use n_init=10 and no init.",
            f"start = {self._start_code()}",
            f"labels = KMeans({self.k}, init=start, n_init=1, tol=0).fit_predict(X)",
            imports=[("sklearn.cluster", "KMeans")],
        )

    def _start_code(self) -> str:
        """Rows of the table if scikit-learn would take the same steps from them. If not, the end."""
        values, changes = self.points.values, self.changes
        to_seeds = cdist(self.seeds, values)
        same_steps = (
            len(changes) <= MAX_SKLEARN_STEPS
            and not to_seeds.min(axis=1).any()
            and all(change.kind in ("seed", "assign", "move") for change in changes)
            and not any(_has_tie(values, change.centres) for change in changes[::2])
        )
        if same_steps:
            return f"X[{to_seeds.argmin(axis=1).tolist()}]"
        return array_code(self._centres)

    def r(self) -> str:
        if self.criterion != "trace" or self.k == 1:  # R has no such method
            return ""
        return LLOYD_IN_R.format(in_r(self._centres))

    def r_place(self) -> str:
        return NEAREST_CENTRE_IN_R if self.r() else ""


def _has_tie(values: Floats, centres: Floats) -> bool:
    """Whether an observation is equally near to two centroids."""
    apart = cdist(values, centres)
    is_nearest = apart <= apart.min(axis=1, keepdims=True) * (1 + ROUNDING)
    return bool((is_nearest.sum(axis=1) > 1).any())


@dataclass(frozen=True, repr=False)
class KMeansStep(RunStep):
    fit: KMeansRun

    @property
    def kind(self) -> str:
        """seed, assign, reseed, move, exchange, found or join."""
        return self.fit.changes[self.index].kind

    @cached_property
    def value(self) -> float:
        """The criterion; NaN until it is defined."""
        scored = ("assign", "reseed") if self.fit.criterion == "trace" else ("exchange",)
        if self.kind not in ("move", *scored):
            return np.nan
        return self.fit.score(self.seed_labels, self.seed_centres)

    @property
    def moved(self) -> tuple[Hashable, ...]:
        return tuple(self.fit.points.names[self.fit.changes[self.index].rows].tolist())

    @property
    def seed_labels(self) -> Ints:
        labels = np.full(len(self.fit.points), -1)
        for change in self.fit.changes[: self.index + 1]:
            labels[change.rows] = change.labels
        return labels

    @property
    def seed_centres(self) -> Floats:
        return self.fit.changes[self.index].centres.copy()

    def __repr__(self) -> str:
        moved = self.moved
        if self.kind == "assign" and not moved:
            return "Assign: no observation changed cluster"
        who = listing(moved) if len(moved) <= MAX_NAMED else count(len(moved), "observation")
        return STEP_SENTENCES[self.kind].format(who)


def run_from(points: Points, seeds: Floats, criterion: str, accretion: bool = False) -> KMeansRun:
    check_size("k-means", len(points), MAX_ROWS)
    if accretion or criterion != "trace":
        check_size("Moving one observation at a time", len(points), MAX_ROWS_ONE_AT_A_TIME)
    if criterion != "trace" and len(points.variables) > MAX_VARIABLES:
        raise InputError(
            f"The {criterion} criterion takes at most {MAX_VARIABLES} variables. Use ordinary k-means."
        )
    white = None if criterion == "trace" else whitened(points, f"The {criterion} criterion")
    labels, changes = np.full(len(points), core.NO_GROUP), []
    max_steps = MAX_STEPS + (len(points) if accretion else 0)
    for step in _steps(np.ascontiguousarray(points.values), seeds, white, accretion):
        rows = np.flatnonzero(step.groups != labels)
        labels = step.groups
        changes.append(Change(step.kind, rows, labels[rows], step.centres))
        if step.kind == "assign" and (not len(rows) or len(changes) > max_steps):
            break
    return KMeansRun(points, criterion, tuple(changes), labels)


def _steps(
    values: Floats, seeds: Floats, white: Floats | None, accretion: bool
) -> Iterator[core.Step]:
    """Every start leads to a first "move". From there the criterion decides how to go on."""
    lloyd = core.kmeans if len(values) <= LESSON_SIZED else kmeans_large
    yield core.Step("seed", np.full(len(values), core.NO_GROUP), seeds.copy())
    steps = accrete(values, seeds, white) if accretion else lloyd(values, seeds)
    for step in steps:
        yield step
        if step.kind == "move":
            break
    if white is not None:
        yield from exchange(values, white, step.groups, len(seeds))
    else:
        yield from lloyd(values, step.centres) if accretion else steps
