"""k-means: the best of several runs, and each step of that run. The loop is in `core.kmeans`."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats, Ints, frozen
from clusterlab.core import kmeans as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, choose, generator, whole_number, yes_or_no
from clusterlab.partitions.determinant import (
    exchange,
    total_determinant,
    whitened,
    whitening,
    wilks_lambda,
    within,
)
from clusterlab.partitions.fast_kmeans import cluster_sizes, kmeans_large, nearly_converged
from clusterlab.partitions.initialization import STARTS, accrete, checked_k, draw_seeds, given_seeds
from clusterlab.prose.python import Call, Script, array_code, changed_options
from clusterlab.prose.words import count, listing, significant
from clusterlab.tables.grouping import Fit, Grouping, Procedure, in_r
from clusterlab.tables.groups import as_groups, found_in, means, numbered
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.standard_code import scaling_script
from clusterlab.tables.types import Table

MAX_ROWS = 200_000
MAX_ROWS_ONE_AT_A_TIME = 2000  # accretion and the determinant take a step for each row that moves
MAX_ROWS_UNSCREENED = 20_000  # up to here, loading scikit-learn takes longer than it saves
SAME_OPTIMUM = 1e-5  # screened runs stop early, so one optimum's sums of squares differ this much
MAX_VARIABLES = 50  # for the determinant, which decomposes a matrix of this size at each step
MAX_STEPS = 4000  # a run that has not converged by now is stopped, with a note
RESTARTS = 10
MAX_RESTARTS = 10_000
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


@with_shared_help
def kmeans(
    table: Table,
    k: int,
    criterion: str = "trace",
    start: str | Table = "k-means++",
    restarts: int = RESTARTS,
    seed: int = 0,
    *,
    standardize: bool = False,
    transform: str | None = None,
    accretion: bool = False,
) -> "KMeans":
    """Divide observations into k clusters, each around its mean, with no tree.

    Lesson 06 teaches it. It keeps the best of several runs.

    Parameters
    ----------
    $table
    k : int
        The number of clusters.
    criterion : str
        What to make small: "trace" (the sum of squares within clusters), or "determinant" or
        "wilks", which allow for clusters that are long.
    start : str or list
        "k-means++", "random", "specimens" or "accretion"; or, for one run, k observations' names
        or k centroids.
    restarts : int
        The number of runs.
    $seed
    $standardize
    $transform
    accretion : bool
        Whether to grow the clusters from the given starts, one observation at a time.

    Returns
    -------
    KMeans
        With `.groups`, `.centres` and `.plot()`.

    See Also
    --------
    kmedoids : For any metric, with an observation at the centre of each cluster.
    mixture : For clusters that overlap or differ in shape.
    step_kmeans : Shows a run one step at a time.
    sklearn.cluster.KMeans : The same method in scikit-learn.

    References
    ----------
    $cite_lloyd
    $cite_arthur

    Examples
    --------
    >>> fit = cl.kmeans([0, 1, 9, 10], 2)
    >>> fit.groups.tolist(), fit.within_ss
    ([1, 1, 2, 2], 1.0)
    """
    points = Recipe.of(None, standardize, transform).points(table)
    return best_of(points, k, criterion, start, restarts, seed, yes_or_no("accretion", accretion))


@dataclass(frozen=True, eq=False, repr=False)
class KMeans(Fit):
    """The best run of `kmeans`. Lesson 06 teaches it.

    Attributes
    ----------
    groups : Series
    k : int
    centres : DataFrame
        A row for each cluster, on the scale that was clustered.
    within_ss, wilks_lambda, value : float
        The sum of squares within clusters; det(W) / det(T); and the criterion that was used.
    criterion : str
    outcomes : DataFrame
        Each clustering that the restarts reached, best first, and how often. Above 20,000 rows,
        all but the best run stop just before they converge, so the rest are approximate.
    steps : tuple
        Each with its `.kind`, `.groups`, `.centres`, `.moved` and `.value`.
    grouping : Grouping
    points : Observations
        The table, as it was scaled.
    notes : tuple
        Anything that you should know about the fit.

    Methods
    -------
    predict(new)
        The cluster of each new observation.
    plot(known, arrows, size)
        The clusters on a scatter plot.
    """

    points: Observations
    criterion: str
    _changes: tuple["Change", ...]
    _seed_labels: Ints  # each observation's seed, counting from 0
    _ranked_outcomes: tuple["Outcome", ...] = ()  # of all the restarts, best first
    _options: Mapping[str, Any] = field(default_factory=dict)  # those that were not the defaults

    @property
    def notes(self) -> tuple[str, ...]:
        if self.criterion == "trace" and len(self._changes[-1].rows):
            return (*self.points.notes, "It was stopped before it converged.")
        return self.points.notes

    @property
    def _seeds(self) -> Floats:
        return self._changes[0].centres.copy()

    @property
    def k(self) -> int:
        return int(self._seed_labels.max()) + 1

    @cached_property
    def _order(self) -> Ints:
        """The seeds in the order of their cluster numbers."""
        return pd.unique(self._seed_labels)

    @property
    def groups(self) -> pd.Series:
        return found_in(self.points._origin, numbered(self._seed_labels, self.points.names))

    @property
    def centres(self) -> pd.DataFrame:
        return self.steps[-1].centres

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.groups.to_numpy(), self.points, ByKMeans(self))

    @cached_property
    def value(self) -> float:
        """The criterion at the end."""
        return self._score(self._seed_labels, self._changes[-1].centres)

    def _score(self, labels: Ints, centres: Floats) -> float:
        if self.criterion == "trace":
            return core.sum_of_squares(self.points.values, labels, centres)
        total = total_determinant(self.points) if self.criterion == "determinant" else 1
        return total * wilks_lambda(whitened(self.points, "Wilks' lambda"), labels, self.k)

    @property
    def within_ss(self) -> float:
        values = self.points.values
        return core.sum_of_squares(
            values, self._seed_labels, means(values, self._seed_labels, self.k)
        )

    @property
    def wilks_lambda(self) -> float:
        """det(W) / det(T). If W is singular, this raises InputError and explains."""
        return wilks_lambda(whitened(self.points, "Wilks' lambda"), self._seed_labels, self.k)

    @property
    def outcomes(self) -> pd.DataFrame:
        """Every different clustering that the restarts reached, best first, and how often."""
        rows = [(each.value, each.runs, each.sizes) for each in self._ranked_outcomes]
        return pd.DataFrame(rows, columns=[self.criterion, "runs", "sizes"])

    @cached_property
    def steps(self) -> tuple["KMeansStep", ...]:
        return tuple(KMeansStep(self, index) for index in range(len(self._changes)))

    @property
    def _runs(self) -> int:
        return sum(outcome.runs for outcome in self._ranked_outcomes)

    def __repr__(self) -> str:
        sizes = np.bincount(self.groups)[1:]
        text = f"k-means: {count(self.k, 'cluster')} of {listing(sizes)} · "
        text += f"{CRITERIA[self.criterion]} {significant(self.value)}"
        if self._runs > 1:
            text += f" · reached by {self._ranked_outcomes[0].runs} of {self._runs} starts"
        return "\n".join([text, *self.notes])


@dataclass(frozen=True)
class ByKMeans(Procedure):
    fit: KMeans

    def place(self, new: Observations) -> Ints:
        """By the nearest centre. Under a determinant, nearness allows for the clusters' shape."""
        fit = self.fit
        centres = fit.centres.to_numpy()
        axes = np.eye(centres.shape[1])
        if fit.criterion != "trace":
            axes = whitening(fit.points, "The determinant")
            scatter = within(fit.points.values @ axes, fit._seed_labels, fit.k)
            axes = axes @ np.linalg.inv(np.linalg.cholesky(scatter)).T
        return 1 + cdist(new.values @ axes, centres @ axes).argmin(axis=1)

    def sentences(self) -> list[str]:
        text = f"The observations were divided into {count(self.fit.k, 'cluster')} by k-means"
        if self.fit.criterion != "trace":
            text += " under the determinant criterion"
        if self.fit._runs > 1:
            text += f", keeping the best of {self.fit._runs} starts"
        return [f"{text}."]

    def sources(self) -> Sequence[str]:
        return ("lloyd",) if self.fit.criterion == "trace" else ()

    def call(self) -> Call:
        recipe = self.fit.points._made_from[0]
        return Call("kmeans", [self.fit.k], {**self.fit._options, **recipe.options})

    def standard_script(self, table: str) -> Script | None:
        fit = self.fit
        script = scaling_script(fit.points, table)
        if not script or fit.criterion != "trace":
            return None
        if _has_tie(fit.points.values, fit.centres.to_numpy()):
            script = script.then(TIED_CENTROIDS)
        return script.then(
            "# The start that gave these clusters. For a new search, use n_init=10 and no init.",
            f"start = {self._start_code()}",
            f"labels = KMeans({fit.k}, init=start, n_init=1, tol=0).fit_predict(X)",
            imports=[("sklearn.cluster", "KMeans")],
        )

    def _start_code(self) -> str:
        """Rows of the table if scikit-learn would take the same steps from them. If not, the end."""
        values, changes = self.fit.points.values, self.fit._changes
        to_seeds = cdist(self.fit._seeds, values)
        same_steps = (
            len(changes) <= MAX_SKLEARN_STEPS
            and not to_seeds.min(axis=1).any()
            and all(change.kind in ("seed", "assign", "move") for change in changes)
            and not any(_has_tie(values, change.centres) for change in changes[::2])
        )
        if same_steps:
            return f"X[{to_seeds.argmin(axis=1).tolist()}]"
        return array_code(self.fit.centres.to_numpy())

    def r(self) -> str:
        if self.fit.criterion != "trace" or self.fit.k == 1:  # R has no such method
            return ""
        return LLOYD_IN_R.format(in_r(self.fit.centres.to_numpy()))

    def r_place(self) -> str:
        return NEAREST_CENTRE_IN_R if self.r() else ""


def _has_tie(values: Floats, centres: Floats) -> bool:
    """Whether an observation is equally near to two centroids."""
    apart = cdist(values, centres)
    is_nearest = apart <= apart.min(axis=1, keepdims=True) * (1 + ROUNDING)
    return bool((is_nearest.sum(axis=1) > 1).any())


class RunStep:
    """The state after one step of k-means or of a mixture. Its `seed_labels` and `seed_centres` go by
    the seeds. Its clusters have the numbers that they end with, and −1 is none yet."""

    @property
    def groups(self: Any) -> pd.Series:
        numbers = np.append(np.argsort(self.fit._order) + 1, 0)
        groups = as_groups(numbers[self.seed_labels], self.fit.points.names)
        return found_in(self.fit.points._origin, groups)

    @property
    def centres(self: Any) -> pd.DataFrame:
        numbers = pd.RangeIndex(1, len(self.fit._order) + 1, name="group")
        return pd.DataFrame(self.seed_centres[self.fit._order], numbers, self.fit.points.variables)


@dataclass(frozen=True, repr=False)
class KMeansStep(RunStep):
    fit: KMeans
    index: int

    @property
    def kind(self) -> str:
        """seed, assign, reseed, move, exchange, found or join."""
        return self.fit._changes[self.index].kind

    @cached_property
    def value(self) -> float:
        """The criterion; NaN until it is defined."""
        scored = ("assign", "reseed") if self.fit.criterion == "trace" else ("exchange",)
        if self.kind not in ("move", *scored):
            return np.nan
        return self.fit._score(self.seed_labels, self.seed_centres)

    @property
    def moved(self) -> tuple[Hashable, ...]:
        return tuple(self.fit.points.names[self.fit._changes[self.index].rows].tolist())

    @property
    def seed_labels(self) -> Ints:
        labels = np.full(len(self.fit.points), -1)
        for change in self.fit._changes[: self.index + 1]:
            labels[change.rows] = change.labels
        return labels

    @property
    def seed_centres(self) -> Floats:
        return self.fit._changes[self.index].centres.copy()

    def __repr__(self) -> str:
        moved = self.moved
        if self.kind == "assign" and not moved:
            return "Assign: no observation changed cluster"
        who = listing(moved) if len(moved) <= MAX_NAMED else count(len(moved), "observation")
        return STEP_SENTENCES[self.kind].format(who)


@dataclass(frozen=True)
class Change:
    """Only what a step changed is kept, so a history takes little more room than the table."""

    kind: str
    rows: Ints
    labels: Ints  # the clusters that those rows joined
    centres: Floats


@dataclass(frozen=True)
class Outcome:
    """A local optimum, and how many runs converged to it."""

    value: float
    sizes: tuple[int, ...]
    seeds: Floats  # of the first run that ended here
    runs: int = 1


def kmeans_grouping(points: Observations, k: int, seed: int) -> Grouping:
    return best_of(points, k, "trace", "k-means++", RESTARTS, seed, accretion=False).grouping


def determinant_grouping(points: Observations, k: int, seed: int) -> Grouping:
    return best_of(points, k, "determinant", "k-means++", RESTARTS, seed, accretion=False).grouping


def best_of(
    points: Observations,
    k: int,
    criterion: str,
    start: Any,
    restarts: int,
    seed: int,
    accretion: bool,
) -> KMeans:
    criterion, k = choose("criterion", criterion, CRITERIA), checked_k(points.values, k)
    restarts = whole_number("restarts", restarts, 1, MAX_RESTARTS)
    if isinstance(start, str):
        start = choose("start", start, STARTS)
        starts = [draw_seeds(points.values, k, start, generator(seed, r)) for r in range(restarts)]
    else:
        starts = [given_seeds(points, k, start)]
        start = starts[0].tolist()
    one_by_one = accretion or start == "accretion"
    best = None
    if criterion == "trace" and not one_by_one and len(starts) > 1:
        best = _best_of_screened(points, starts)
    if best is None:
        best = _best_of_all(points, starts, criterion, one_by_one)
    given = {
        "criterion": criterion,
        "start": start,
        "restarts": restarts,
        "seed": seed,
        "accretion": accretion,
    }
    return replace(best, _options=changed_options(kmeans, given))


def _best_of_all(
    points: Observations, starts: list[Floats], criterion: str, accretion: bool
) -> KMeans:
    """Run from every start until it converges."""
    best, outcomes = None, dict[int, Outcome]()
    for seeds in starts:
        fit = run(points, seeds, criterion, accretion)
        tally(outcomes, fit)
        if best is None or fit.value < best.value * (1 - ROUNDING):
            best = fit
    assert best
    ranked = sorted(outcomes.values(), key=lambda outcome: outcome.value)
    return replace(best, _ranked_outcomes=tuple(ranked))


def _best_of_screened(points: Observations, starts: list[Floats]) -> KMeans | None:
    """Let scikit-learn rank the starts, and run only the best until it converges.

    None if the table is too small to gain by it, or if the ranking does not hold.
    """
    if not MAX_ROWS_UNSCREENED < len(points) <= MAX_ROWS:
        return None
    screened = [Outcome(*nearly_converged(points.values, seeds), seeds) for seeds in starts]
    ranked: list[Outcome] = []
    for outcome in sorted(screened, key=lambda outcome: outcome.value):
        if ranked and outcome.value <= ranked[-1].value * (1 + SAME_OPTIMUM):
            ranked[-1] = replace(ranked[-1], runs=ranked[-1].runs + 1)
        else:
            ranked.append(outcome)
    best = run(points, ranked[0].seeds, "trace")
    if best.value > ranked[0].value * (1 + SAME_OPTIMUM):
        return None  # a tie or an empty cluster sent the two loops different ways
    ranked[0] = replace(ranked[0], value=best.value, sizes=cluster_sizes(best._seed_labels))
    return replace(best, _ranked_outcomes=tuple(ranked))


def run(points: Observations, seeds: Floats, criterion: str, accretion: bool = False) -> KMeans:
    """One run from these seeds."""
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
        changes.append(Change(step.kind, rows, labels[rows], frozen(step.centres)))
        if step.kind == "assign" and (not len(rows) or len(changes) > max_steps):
            break
    return KMeans(points, criterion, tuple(changes), frozen(labels))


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


def outcome_key(fit: KMeans) -> int:
    """The same for all runs that found the same clusters."""
    return int.from_bytes(blake2b(fit.groups.to_numpy().tobytes(), digest_size=8).digest())


def tally(outcomes: dict[int, Outcome], fit: KMeans) -> None:
    """Count this run among the outcomes."""
    if (key := outcome_key(fit)) in outcomes:
        outcomes[key] = replace(outcomes[key], runs=outcomes[key].runs + 1)
    else:
        outcomes[key] = Outcome(fit.value, cluster_sizes(fit._seed_labels), fit._seeds)
