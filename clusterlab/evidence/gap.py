"""The gap statistic: compare the within-cluster sum of squares with that of uniform random tables."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from clusterlab.arrays import Floats
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, choose, generator, whole_number
from clusterlab.notices import progress
from clusterlab.prose.words import count
from clusterlab.results import Account, Finding, Size
from clusterlab.tables.observations import Table
from clusterlab.tables.ordination import principal_axes
from clusterlab.tables.recipe import Recipe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROWS = 5000  # every reference data set is as large as the table, and is clustered too
MAX_CLUSTERS = 100
MAX_REFERENCES = 10_000
KMEANS_STARTS = 10
CLEARLY = 3  # standard errors, which the highest of ten gaps seldom gains by chance


@with_shared_help
def gap_statistic(
    table: Table,
    method: str = "ward",
    *,
    max_k: int = 10,
    references: int = 100,
    seed: int = 0,
    standardize: bool = False,
    transform: str | None = None,
) -> "GapStatistic":
    """Choose the number of clusters by comparing the table with random tables that have none.

    Lessons 07 and 09 teach it. Unlike the silhouette, it can answer "one cluster". The reference
    data sets are uniform in a box that follows the table's principal axes. The result is that of
    R's `clusGap` with `d.power = 2`, and its rule "Tibs2001SEmax".

    Parameters
    ----------
    $table
    method : str
        "ward" or "kmeans", for the table and for every reference data set. k-means is slower.
    max_k : int
        The largest number of clusters to try.
    references : int
        The number of reference data sets.
    $seed
    $standardize
    $transform

    Returns
    -------
    GapStatistic
        With `.k`, `.curve` and `.plot()`.

    See Also
    --------
    how_many : Scores each number of clusters.
    assess : Tests whether a table has separate clusters, of any shape.

    References
    ----------
    $cite_tibshirani

    Examples
    --------
    >>> cl.gap_statistic(cl.datasets.noise(90, 3)).k
    1
    """
    sums_of_squares = SUMS_OF_SQUARES[choose("method", method, SUMS_OF_SQUARES)]
    references = whole_number("references", references, 2, MAX_REFERENCES)
    max_k = whole_number("max_k", max_k, 2, MAX_CLUSTERS)
    random = generator(seed)
    values = Recipe.of(None, standardize, transform).points(table).values
    check_size("The gap statistic", len(values), MAX_ROWS)

    # With a cluster for each different row, the sum of squares is 0 and has no logarithm.
    different_rows = len(np.unique(values, axis=0))
    if different_rows < 3:
        raise InputError("The gap statistic needs at least three different rows.")
    max_k = min(max_k, different_rows - 1)

    scores, _ = principal_axes(values)  # a rotation, which changes no distance
    low, high = scores.min(axis=0), scores.max(axis=0)
    simulated = []
    with progress("Clustering reference data sets", references) as tick:
        for _ in range(references):
            reference = random.uniform(low, high, scores.shape)
            simulated.append(np.log(sums_of_squares(reference, max_k, seed)))
            tick()

    observed = np.log(sums_of_squares(values, max_k, seed))
    expected = np.mean(simulated, axis=0)
    curve = {
        "log_wcss": observed,
        "reference_log_wcss": expected,
        "gap": expected - observed,
        "standard_error": np.std(simulated, axis=0, ddof=1) * np.sqrt(1 + 1 / references),
    }
    return GapStatistic(pd.DataFrame(curve, pd.RangeIndex(1, max_k + 1, name="k")), references)


def _by_ward(values: Floats, max_k: int, seed: int) -> Floats:
    """For 1 to `max_k` clusters. Each merge adds half of its squared height."""
    heights = hierarchy.ward(pdist(values))[:, 2]
    return np.cumsum(heights**2 / 2)[::-1][:max_k]


def _by_kmeans(values: Floats, max_k: int, seed: int) -> Floats:
    from sklearn.cluster import KMeans  # slow to load

    models = (
        KMeans(k, n_init=KMEANS_STARTS, random_state=seed % 2**32) for k in range(1, max_k + 1)
    )
    return np.array([model.fit(values).inertia_ for model in models])


SUMS_OF_SQUARES: dict[str, Callable[[Floats, int, int], Floats]] = {
    "ward": _by_ward,
    "kmeans": _by_kmeans,
}


@dataclass(frozen=True, eq=False, repr=False)
class GapStatistic(Finding):
    """The result of `gap_statistic`. Lesson 07 teaches it.

    Attributes
    ----------
    k : int
        The smallest number of clusters whose gap is at least the next gap minus its standard error.
    curve : DataFrame
        For each k: `log_wcss`, `reference_log_wcss`, their difference `gap`, and `standard_error`.
    references : int
        The number of reference data sets.

    Methods
    -------
    plot(size)
        The two curves, and the gap between them.
    """

    _curve: pd.DataFrame
    references: int

    @property
    def curve(self) -> pd.DataFrame:
        return self._curve.copy()

    @property
    def k(self) -> int:
        gap, error = self._curve.gap, self._curve.standard_error
        is_enough = gap >= (gap - error).shift(-1)
        return 1 + int(is_enough.argmax()) if is_enough.any() else len(gap)

    def plot(self, *, size: Size | None = None) -> "Figure":
        from clusterlab.plots.drawing.figures import figure_of
        from clusterlab.plots.layouts.charts import gap_picture

        return figure_of(gap_picture(self._curve, self.k), size=size)

    @property
    def _account(self) -> Account:
        if self.k == len(self._curve):
            why = "The gap was still rising at the largest k that was tried, so the answer may be larger."
        else:
            why = "One more cluster would not raise the gap by more than its standard error."
        gap, error = self._curve.gap, self._curve.standard_error
        if (gap - CLEARLY * error).max() > gap[self.k]:
            why += (
                f" But the gap is clearly higher at k = {gap.idxmax()}, so this rule may have "
                "stopped too early. Look at the whole curve."
            )
        compared = f"The table was compared with {self.references:,} uniform reference data sets."
        return Account(f"The gap statistic chooses {count(self.k, 'cluster')}.", [why, compared])
