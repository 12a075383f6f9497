"""`review`: what a tutor would say about clusters that a learner has made in any way."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, generator
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.evidence.assess.assessment import Assessment
from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.borders import on_borders
from clusterlab.evidence.indices import silhouette
from clusterlab.evidence.numberings import codes, identifiers
from clusterlab.plots.layouts.charts import share_bars
from clusterlab.plots.layouts.maps import MAX_KNOWN, colouring_of, specimen_map
from clusterlab.plots.panels import Known, Picture
from clusterlab.prose.words import count, listing, printable, rounded
from clusterlab.prose.words import labels as shown
from clusterlab.reading.columns import heading_words
from clusterlab.report import account
from clusterlab.report.answer import NEARLY, support_for
from clusterlab.report.marks import mean_marks
from clusterlab.results import Account, Finding, Size
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.groups import Groups, aligned, as_groups, in_a_group, members
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import Observations, Table, as_observations, text_columns
from clusterlab.tables.recipe import Recipe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_MEASURED = 2000  # rows. The distances of a larger table are those of a sample
FEW_ROWS, FEW_SHARE = 2, 0.01  # a cluster of so few rows, or of this share of them, is no segment
SMALL_SHARE = 0.05  # nor is one of this share, if most of its members are outliers
MIN_MEAN_SIZE = 8  # rows in a cluster. Where all are small, a small one is no sign of outliers
NO_FIT = 0.02  # a mean silhouette that shuffled labels do not reach
MOSTLY_BORDER = 0.7  # of the share of rows that would have a neighbour in another cluster by chance
UNCORRELATED = 1e-4  # of the total variance: the covariance that rounding leaves between PCA scores

MISFIT = (
    "The labels do not fit these rows: neighbours share a cluster no more often than by chance. "
    "Was the table sorted or shuffled after it was clustered, or are the labels from another table? "
    "Keep the labels in the order of the rows (lesson 20)."
)
UNITS = "These means are of the table as it was clustered. In a report, use the original units."
USEFUL = "A segmentation can be useful, and clusters that overlap can be real (lesson 09)."
LIMIT = "This review cannot say whether your variables suit your question."
NOT_AS_CLUSTERED = (
    "This table has text or missing values. Give `review` the table of numbers exactly as it was "
    "clustered, after imputing, encoding and scaling. In lesson 20's template, that is `X`."
)


@dataclass(frozen=True, eq=False, repr=False)
class Review(Finding):
    """A tutor's account of an analysis, from `review`. Lesson 21 uses it.

    Attributes
    ----------
    problems : tuple
        For each likely mistake: what it is, its remedy and its lesson. Empty if there is none.
    verdict : Verdict
        Whether the table, as it was clustered, has separate clusters.

    Methods
    -------
    plot(size)
        The clusters, and each variable's share of the variance.
    """

    _evidence: Evidence
    _points: Observations
    _labels: pd.Series
    _numbers: Ints  # from 1, in the order of the labels, and 0 for noise

    @property
    def verdict(self) -> Verdict:
        return Verdict(self._evidence)

    @cached_property
    def problems(self) -> tuple[str, ...]:
        misfit = [MISFIT] if self._is_misfit else []
        about_clusters = misfit or [*self._outlier_clusters(), *self._clusters_of_one_column()]
        return (*self._dominant_variable(), *self._numberings(), *about_clusters)

    def _dominant_variable(self) -> Iterator[str]:
        shares = self._shares
        if len(shares) > 1 and shares.max() > account.DOMINANT and not self._is_after_pca:
            yield (
                f"One variable decides the distances: {_named(shares.idxmax())} has "
                f"{shares.max():.0%} of the variance. Unless you want that, standardize the "
                "variables (lesson 01). If you did, review the standardized table."
            )

    def _numberings(self) -> Iterator[str]:
        values, variables = self._points.values, self._points.variables
        by_heading = [name for name in variables if _is_headed_as_identifier(name)]
        naming = list(dict.fromkeys([*variables[identifiers(values)], *by_heading]))
        for name in naming:
            yield (
                f"{_named(name)} seems to be an identifier. Its numbers name the rows, and do not "
                "measure them. Leave it out (lesson 20)."
            )
        for name in variables[codes(values)].difference(naming, sort=False):
            yield (
                f"{_named(name)} seems to be a code for a category, and the distances treat its "
                "values as amounts. If it is one, leave it out or use one-hot encoding (lesson 20)."
            )

    def _outlier_clusters(self) -> Iterator[str]:
        rows, is_outlier = len(self._numbers), self._labels.index.isin(self.verdict.outliers)
        if rows < MIN_MEAN_SIZE * self._numbers.max():
            return
        for number, cluster in self._clusters.items():
            is_tiny = len(cluster) <= max(FEW_ROWS, FEW_SHARE * rows)
            is_mostly_outliers = is_outlier[cluster].sum() > len(cluster) / 2
            is_remote = len(cluster) <= SMALL_SHARE * rows and is_mostly_outliers
            if is_tiny or is_remote:
                yield (
                    f"{self._called(number)} has only {count(len(cluster), 'observation')}: "
                    f"{listing(shown(self._labels.index[cluster]))}. Such a cluster is usually made "
                    "of outliers. Look for mistyped values and for skewed variables (lesson 20)."
                )

    def _clusters_of_one_column(self) -> Iterator[str]:
        for name, column in zip(self._points.variables, self._points.values.T, strict=True):
            kinds = pd.factorize(column)[0]
            has_as_many = kinds.max() + 1 == self._numbers.max() and len(self._shares) > 1
            if has_as_many and adjusted_rand(kinds, self._numbers) >= NEARLY:
                yield (
                    f"The clusters only repeat the values of {_named(name)}, which you knew "
                    "already. Leave it out, and use it to describe the clusters (lesson 20)."
                )

    @cached_property
    def _is_misfit(self) -> bool:
        """Clusters of any shape keep neighbours together, even if their silhouette is low."""
        rows, d = self._sample
        numbers = self._numbers[rows]
        by_chance = len(on_borders(d, generator(0).permutation(numbers)))
        mixes_neighbours = len(on_borders(d, numbers)) > MOSTLY_BORDER * by_chance
        return bool(mixes_neighbours and self._silhouette < NO_FIT)

    @cached_property
    def _is_after_pca(self) -> bool:
        """The first principal component is meant to have the most variance."""
        values = self._points.values
        if values.shape[1] > len(values):
            return False
        products = values.T @ values
        tolerance = UNCORRELATED * products.trace()
        return np.allclose(products, np.diag(products.diagonal()), atol=tolerance)

    @cached_property
    def _shares(self) -> pd.Series:
        return pd.Series(as_shares(self._points.values.var(axis=0)), self._points.variables)

    @cached_property
    def _clusters(self) -> dict[int, Ints]:
        """The rows of each, by its number."""
        found = {int(self._numbers[rows[0]]): rows for rows in members(self._numbers)}
        return {number: rows for number, rows in found.items() if number}

    @cached_property
    def _sample(self) -> tuple[Ints, Distances]:
        """Some rows of every cluster, and their distances."""
        share, random = min(1, MAX_MEASURED / len(self._numbers)), generator(0)
        sizes = ((rows, max(FEW_ROWS, round(share * len(rows)))) for rows in members(self._numbers))
        rows = np.sort(np.concatenate([random.permutation(each)[:size] for each, size in sizes]))
        return rows, as_distances(self._points.take(rows))

    @cached_property
    def _silhouette(self) -> float:
        rows, d = self._sample
        return float(silhouette(d, as_groups(self._numbers[rows], d.names)).mean())

    def _called(self, number: int) -> str:
        return f"Cluster {printable(str(self._labels.iloc[self._clusters[number][0]]))}"

    @property
    def _account(self) -> Account:
        heading = "We found none of the usual mistakes."
        if self.problems:
            heading = f"We found {count(len(self.problems), 'likely mistake')}."
        if self._is_misfit:
            return Account(heading, self.problems)
        marks = mean_marks(self._points.to_frame(), self._numbers)
        sizes = {number: len(rows) for number, rows in self._clusters.items()}
        descriptions = account.described(marks, sizes, self._called)
        return Account(heading, [*self.problems, *descriptions, UNITS, *self._support(), LIMIT])

    def _support(self) -> Iterator[str]:
        outcome = support_for(self._numbers, self._evidence)
        yield f"{outcome.sentence} The mean silhouette is {rounded(self._silhouette, 2)}."
        if outcome.supported:
            return
        if self.verdict.has_groups:
            numbers = self._evidence.numbers
            sizes = listing(f"{size:,}" for size in np.bincount(numbers)[1:])
            marks = mean_marks(self._points.to_frame(), numbers).values()
            strongest = dict.fromkeys(_named(each[0].variable) for each in marks if each)
            yield (
                f"The separate clusters have {sizes} observations, and differ "
                f"most in {listing(strongest)}. Their labels are in this review's .verdict.groups attribute."
            )
        yield USEFUL

    def plot(self, *, size: Size | None = None) -> "Figure":
        """The clusters, and each variable's share of the variance. `size` is in inches."""
        from clusterlab.plots.drawing.figures import figure_of

        rows, d = self._sample
        labels = self._labels.iloc[rows]
        places, own_labels = pd.factorize(labels, sort=True)
        is_few = len(own_labels) <= MAX_KNOWN  # then a legend can give the learner's own labels
        picture = Picture.row(
            {"map": specimen_map(d), "shares": share_bars(self._shares)},
            300,
            widths=[3, 2],
            names=shown(d.names),
            known=Known(list(map(str, own_labels)), places, True, "Cluster") if is_few else None,
            grouping=None if is_few else colouring_of(labels, d.names),
        )
        return figure_of(picture, size=size)


def _named(variable: Hashable) -> str:
    return f"'{printable(variable)}'" if isinstance(variable, str) else f"Column {variable}"


def _is_headed_as_identifier(variable: Hashable) -> bool:
    return isinstance(variable, str) and "id" in heading_words(variable)


@with_shared_help
def review(table: Table, labels: Groups) -> Review:
    """Look for the usual mistakes in an analysis of your own, and describe its clusters.

    Lesson 21 uses it. It looks for a variable that decides the distances, an identifier or a code
    among the features, a cluster of a few outliers, and labels that do not fit the rows.

    Parameters
    ----------
    table : table
        Exactly as it was clustered: after any imputing, encoding and scaling.
    labels : list, array or Series
        Each row's cluster, from any library. Noise is −1.

    Returns
    -------
    Review
        It shows itself. Its `.problems` has a sentence for each likely mistake.

    See Also
    --------
    assess : Tests whether a table has separate clusters.
    profile : Gives the typical values in each cluster.

    Examples
    --------
    >>> raw = cl.datasets.penguins().drop(columns="species")
    >>> found = cl.review(raw, cl.kmeans(raw, 3).groups)
    >>> found.problems[0].split(":")[0]
    'One variable decides the distances'
    """
    if isinstance(table, pd.DataFrame) and (
        text_columns(table).any() or table.isna().any(axis=None)
    ):
        raise InputError(NOT_AS_CLUSTERED)
    points = as_observations(table)
    if isinstance(labels, list | np.ndarray | pd.Series) and len(labels) != len(points):
        raise InputError(
            f"The table has {count(len(points), 'row')}, but there are {len(labels):,} labels. "
            "If you left out some rows before clustering, give the table without them."
        )
    given = aligned(labels, points.names)
    clustered = in_a_group(given, points.names)
    numbers = np.zeros(len(points), np.intp)
    numbers[clustered] = 1 + pd.factorize(given[clustered], sort=True)[0]
    if not 1 < numbers.max() < clustered.sum():
        raise InputError(
            f"These labels make {count(numbers.max(), 'cluster')} of {count(len(points), 'row')}. "
            "A review needs at least two clusters, and fewer clusters than rows."
        )
    evidence = Assessment(Recipe.of(), standardize=False, seed=0).evidence(points)
    return Review(evidence, points, given, numbers)
