"""k-means: the best of several runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.core import kmeans as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import choose, generator, whole_number, yes_or_no
from clusterlab.partitions.determinant import whitened, wilks_lambda
from clusterlab.partitions.fast_kmeans import cluster_sizes, nearly_converged
from clusterlab.partitions.initialization import STARTS, checked_k, draw_seeds, given_seeds
from clusterlab.partitions.kmeans_run import CRITERIA, MAX_ROWS, KMeansRun, KMeansStep, run_from
from clusterlab.prose.code import changed_options
from clusterlab.prose.words import count, listing, significant
from clusterlab.results import Forwarded, Result
from clusterlab.tables.grouping import Fit, Grouping
from clusterlab.tables.groups import means
from clusterlab.tables.observations import Table
from clusterlab.tables.recipe import Points, Recipe

MAX_ROWS_UNSCREENED = 20_000  # up to here, loading scikit-learn takes longer than it saves
SAME_OPTIMUM = 1e-5  # screened runs stop early, so one optimum's sums of squares differ this much
RESTARTS = 10
MAX_RESTARTS = 10_000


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
    return _best_of(points, k, criterion, start, restarts, seed, yes_or_no("accretion", accretion))


@dataclass(frozen=True)
class Outcome(Result):
    """A local optimum, and how many runs converged to it."""

    value: float
    sizes: tuple[int, ...]
    seeds: Floats  # of the first run that ended here
    runs: int = 1


@dataclass(frozen=True, repr=False)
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

    _run: KMeansRun
    _outcomes: Sequence[Outcome] = field(default=(), compare=False)  # of the restarts, best first

    k = Forwarded[int]("_run.k")
    value = Forwarded[float]("_run.value")
    criterion = Forwarded[str]("_run.criterion")
    steps = Forwarded[tuple[KMeansStep, ...]]("_run.steps")
    grouping = Forwarded[Grouping]("_run.grouping")
    points = Forwarded[Points]("_run.points")
    notes = Forwarded[tuple[str, ...]]("_run.notes")

    @property
    def centres(self) -> pd.DataFrame:
        return self._run.steps[-1].centres

    @property
    def within_ss(self) -> float:
        values, labels = self.points.values, self._run.seed_labels
        return core.sum_of_squares(values, labels, means(values, labels, self.k))

    @property
    def wilks_lambda(self) -> float:
        """det(W) / det(T). If W is singular, this raises InputError and explains."""
        return wilks_lambda(whitened(self.points, "Wilks' lambda"), self._run.seed_labels, self.k)

    @property
    def outcomes(self) -> pd.DataFrame:
        """Every different clustering that the restarts reached, best first, and how often."""
        rows = [(each.value, each.runs, each.sizes) for each in self._outcomes]
        return pd.DataFrame(rows, columns=[self.criterion, "runs", "sizes"])

    def __repr__(self) -> str:
        sizes = np.bincount(self.groups)[1:]
        text = f"k-means: {count(self.k, 'cluster')} of {listing(sizes)} · "
        text += f"{CRITERIA[self.criterion]} {significant(self.value)}"
        if self._run.starts > 1:
            text += f" · reached by {self._outcomes[0].runs} of {self._run.starts} starts"
        return "\n".join([text, *self.notes])


def kmeans_grouping(points: Points, k: int, seed: int, criterion: str = "trace") -> Grouping:
    return _best_of(points, k, criterion, "k-means++", RESTARTS, seed, accretion=False).grouping


def _best_of(
    points: Points,
    k: int,
    criterion: str,
    start: str | Table,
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
    found = None
    if criterion == "trace" and not one_by_one and len(starts) > 1:
        found = _best_of_screened(points, starts)
    best, outcomes = found or _best_of_all(points, starts, criterion, one_by_one)
    given = {
        "criterion": criterion,
        "start": start,
        "restarts": restarts,
        "seed": seed,
        "accretion": accretion,
    }
    best = replace(best, options=changed_options(kmeans, given), starts=len(starts))
    return KMeans(best, outcomes)


def _best_of_all(
    points: Points, starts: list[Floats], criterion: str, accretion: bool
) -> tuple[KMeansRun, list[Outcome]]:
    """Run from every start until it converges."""
    best, outcomes = None, dict[int, Outcome]()
    for seeds in starts:
        fit = run_from(points, seeds, criterion, accretion)
        tally(outcomes, fit)
        if best is None or fit.value < best.value * (1 - ROUNDING):
            best = fit
    assert best
    return best, sorted(outcomes.values(), key=lambda outcome: outcome.value)


def _best_of_screened(
    points: Points, starts: list[Floats]
) -> tuple[KMeansRun, list[Outcome]] | None:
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
    best = run_from(points, ranked[0].seeds, "trace")
    if best.value > ranked[0].value * (1 + SAME_OPTIMUM):
        return None  # a tie or an empty cluster sent the two loops different ways
    ranked[0] = replace(ranked[0], value=best.value, sizes=cluster_sizes(best.seed_labels))
    return best, ranked


def tally(outcomes: dict[int, Outcome], fit: KMeansRun) -> None:
    """Count this run among the outcomes."""
    if (key := fit.solution) in outcomes:
        outcomes[key] = replace(outcomes[key], runs=outcomes[key].runs + 1)
    else:
        outcomes[key] = Outcome(fit.value, cluster_sizes(fit.seed_labels), fit.seeds)
