"""`assess`: its options, and the steps that it takes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, generator, yes_or_no
from clusterlab.evidence.assess.artefacts import ArtefactCheck, Selection
from clusterlab.evidence.assess.columns import Columns, without_columns
from clusterlab.evidence.assess.examination import SWAMPING, Examination
from clusterlab.evidence.assess.nesting import Division, Search
from clusterlab.evidence.assess.outliers import are_remote, as_lengths
from clusterlab.evidence.assess.row_order import in_standard_order
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones, zones_of
from clusterlab.evidence.resampling import checked, sampled
from clusterlab.tables.distances import Distances
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import Observations
from clusterlab.tables.ordination import principal_axes
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import standardized
from clusterlab.tables.types import Data, MetricChoice
from clusterlab.tables.variables import share_a_scale

MAX_ROWS = 500
SAMPLING_SEED = 0  # fixed, so that another seed tests the same sample
PLACED_AT_ONCE = 2000  # observations outside the sample, to bound the memory
# With fewer variables, the correlation distance bends the data round a sphere, and makes gaps.
MIN_CORRELATED_VARIABLES = 10
MIRRORED = -0.7  # a correlation below which one profile is mostly the other, upside down


@with_shared_help
def assess(
    data: Data,
    seed: int = 0,
    *,
    metric: MetricChoice = None,
    standardize: bool | None = None,
    transform: str | None = None,
    in_order: bool = False,
) -> Verdict | Zones:
    """Judge whether a table holds clusters, how many, and how firm they are.

    Lessons 09 and 13 teach it. It claims clusters only if valleys divide them, and the table
    clusters more than similar tables that have none. It does not claim clusters that are only the
    values of one column, or that come from repeated rows.

    Parameters
    ----------
    $data
    $seed
    $metric
    standardize : bool, optional
        By default it standardizes the variables. If they seem to share a scale, as coordinates
        do, it looks at their raw values too.
    $transform
    in_order : bool
        Whether the rows are the levels of a core. It then asks whether they change abruptly.

    Returns
    -------
    Verdict or Zones
        Print it for the verdict in words.

    See Also
    --------
    lineup : Hides the real dendrogram among those of reference data sets.
    bootstrap : Counts how often each cluster is found again in resamples.
    how_many : Scores each number of clusters.

    References
    ----------
    $cite_hartigan
    $cite_tibshirani

    Examples
    --------
    >>> verdict = cl.assess(cl.datasets.simulated("blobs")[["x", "y"]])
    >>> verdict.kind, verdict.k
    ('groups', 3)
    """
    generator(seed)  # which refuses a bad one, even if no reference data set is drawn
    recipe = Recipe.of(metric, standardize or False, transform)
    if yes_or_no("in_order", in_order):
        return zones_of(data, recipe, seed)

    assessment = Assessment(recipe, standardize, seed)
    given = checked(data, recipe)
    columns = Columns.of(given, recipe)
    verdict = assessment.without_artefacts(without_columns(given, columns.constant))
    verdict = replace(verdict, _columns=columns)
    if verdict.has_groups or not recipe.metric.scalable:
        return verdict
    if not isinstance(verdict._table, Observations):
        return verdict
    sample = verdict._table.take(verdict._sample_rows)
    verdict = _with_advice(verdict, sample)
    # Without one scale, the pattern in a row is that of the units. Outliers do not set the scale.
    inliers = verdict._table.take(verdict._numbers > 0)
    if share_a_scale(inliers) and assessment.correlation_finds_clusters(sample):
        return replace(verdict, suggested_metric="correlation")
    return verdict


@dataclass(frozen=True)
class Assessment:
    """The options that `assess` was given, and the steps that it takes."""

    recipe: Recipe
    standardize: bool | None  # None to try each scaling that suits the table
    seed: int

    def without_artefacts(self, given: Any) -> Verdict:
        """Assess, and assess again for as long as labels or repeats explain some of the clusters."""
        selection = Selection.everything(given)
        verdict = self.assess_selection(given, selection)
        check = ArtefactCheck.of(given) if verdict.has_groups else None
        while check and verdict.has_groups:
            corrected = self._corrected(verdict, check, selection)
            if not corrected:
                break
            verdict, selection = corrected
        return verdict

    def _corrected(
        self, verdict: Verdict, check: ArtefactCheck, selection: Selection
    ) -> tuple[Verdict, Selection] | None:
        """Without the first suspect that proves to have made clusters, if any does."""
        numbers, recipe = verdict._numbers, verdict._examination.distances.recipe
        raw = verdict._both_scalings or not (recipe and recipe.standardize)
        for suspect in check.suspects(selection, numbers, verdict._sample_rows, raw):
            smaller = suspect.selection
            if smaller.left_out and recipe and recipe.metric.own:
                continue  # a learner's metric may go by position, and so need every column
            with suppress(InputError):  # the metric may be undefined on the columns that are left
                again = self.assess_selection(check.without_labels(smaller), smaller)
                if suspect.is_confirmed(numbers, again._numbers):
                    return replace(again, _artefacts=check.artefacts(smaller)), smaller
        return None

    def assess_selection(self, given: Any, selection: Selection) -> Verdict:
        """One assessment, of the selected rows. A repeat takes the cluster of its original."""
        selected = selection.rows
        distinct = given if len(selected) == len(given) else given.take(selected)
        table, order = in_standard_order(distinct, self.recipe)
        sample, rows, notes = sampled(table, self.recipe, MAX_ROWS, generator(SAMPLING_SEED))
        either_scaling = self.standardize is None
        search = Search.of(sample, self.recipe, either_scaling, self.seed)
        division = search.divide(np.arange(len(rows)))
        assert division.examination

        labels = np.empty(len(given), np.intp)
        labels[selected[order]] = _everyone(division, table, rows)
        names = given.index if isinstance(given, pd.DataFrame) else given.names
        return Verdict(
            _table=given,
            _division=division,
            _sample_rows=selected[order[rows]],
            _groups=pd.Series(_by_first_appearance(labels[selection.originals]), names),
            _both_scalings=either_scaling and division.other is not None,
            notes=notes + division.examination.distances.notes,
            _options=self._options(),
        )

    def correlation_finds_clusters(self, sample: Observations) -> bool:
        """Rows may rise and fall together, but at such different sizes that they are far apart."""
        plain_euclidean = self.recipe.metric.euclidean and not self.recipe.transform
        if not plain_euclidean or len(sample.variables) < MIN_CORRELATED_VARIABLES:
            return False
        by_correlation = Assessment(Recipe.of("correlation"), standardize=False, seed=self.seed)
        try:
            # The test is slow, and without a valley there is no need for it.
            if Examination.at(sample, by_correlation.recipe, exact=()).k == 1:
                return False
            verdict = by_correlation.without_artefacts(sample)
        except InputError:  # a row with one value throughout has no correlation
            return False
        return verdict.has_groups and not _are_mirror_images(verdict._examination)

    def _options(self) -> dict[str, Any]:
        options = self.recipe.options
        if self.standardize is False and self.recipe.metric.scalable:
            options["standardize"] = False
        if self.seed:
            options["seed"] = self.seed
        return options


def _by_first_appearance(labels: Ints) -> Ints:
    """From 1, with 0 for label -1."""
    numbers = np.zeros_like(labels)
    numbers[labels >= 0] = pd.factorize(labels[labels >= 0])[0] + 1
    return numbers


def _everyone(division: Division, table: Any, rows: Ints) -> Ints:
    """Each observation's leaf, or -1. One outside the sample joins its nearest neighbour in it."""
    examination = division.examination
    assert examination
    labels = np.full(len(table), -1)
    for label, leaf in enumerate(division.leaves):
        labels[rows[leaf.rows if division.parts else examination.kept]] = label

    d, kept = examination.inliers, rows[examination.kept]
    square = as_lengths(d, d.square())
    # Jitter may have parted identical observations, and only their order could say which went where.
    labels[kept] = labels[kept][square.argmin(axis=1)]

    outside = np.setdiff1d(np.arange(len(table)), rows)
    if not len(outside):
        return labels
    points = None if isinstance(table, Distances) or not d.recipe else d.recipe.points(table, kept)
    for block in np.array_split(outside, 1 + len(outside) // PLACED_AT_ONCE):
        if points and d.recipe:
            apart = d.recipe.metric.across(points.values[block], points.values[kept])
        else:
            apart = table.between(block[:, None], kept)
        apart = as_lengths(d, np.nan_to_num(apart, nan=np.inf))
        labels[block] = np.where(are_remote(apart, square), -1, labels[kept][apart.argmin(axis=1)])
    return labels


def _with_advice(verdict: Verdict, table: Observations) -> Verdict:
    """What may be hiding clusters: one variable that swamps the rest, or size."""
    d = verdict._examination.inliers
    if not (d.points and d.recipe and d.condensed.any()) or len(d.points.variables) < 2:
        return verdict
    shares = as_shares(d.points.values.var(axis=0))
    swamped = shares.max() > SWAMPING and not (verdict._both_scalings or d.recipe.standardize)
    dominant = d.points.variables[int(shares.argmax())] if swamped else None

    scores, directions = principal_axes(standardized(d.points).values)
    grow_together = abs(np.sign(directions[0]).sum()) == len(shares) > 2
    could_be_sizes = not d.recipe.transform and (table.values > 0).all()
    size = grow_together and could_be_sizes and as_shares(scores.var(axis=0))[0] > SWAMPING
    return replace(verdict, _dominant=dominant, _size_dominates=bool(size))


def _are_mirror_images(examination: Examination) -> bool:
    """Correlation ignores size, so it breaks one range of trends into "rising" and "falling"."""
    if examination.k != 2 or not examination.inliers.points:
        return False
    profiles = examination.inliers.points.values
    one, other = (profiles[examination.labels == label].mean(axis=0) for label in range(2))
    return bool(np.corrcoef(one, other)[0, 1] < MIRRORED)
