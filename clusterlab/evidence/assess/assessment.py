"""The steps that `assess` takes, in order."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.errors import InputError, generator
from clusterlab.evidence.assess.artefacts import ArtefactCheck, Selection
from clusterlab.evidence.assess.columns import Columns, table_behind, without_columns
from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.assess.examination import SWAMPING, Examination
from clusterlab.evidence.assess.nesting import Division, Search
from clusterlab.evidence.assess.outliers import are_remote, as_lengths
from clusterlab.evidence.assess.row_order import in_standard_order
from clusterlab.evidence.resampling import Checked, checked, sampled
from clusterlab.tables.distances import Data, Distances
from clusterlab.tables.groups import by_first_appearance
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import Observations
from clusterlab.tables.ordination import principal_axes
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import standardized
from clusterlab.tables.variables import share_a_scale

MAX_ROWS = 500
SAMPLING_SEED = 0  # fixed, so that another seed tests the same sample
PLACED_AT_ONCE = 2000  # observations outside the sample, to bound the memory
# With fewer variables, the correlation distance bends the data round a sphere, and makes gaps.
MIN_CORRELATED_VARIABLES = 10
MIRRORED = -0.7  # a correlation below which one profile is mostly the other, upside down


@dataclass(frozen=True)
class Assessment:
    """The options that `assess` was given, and the steps that it takes."""

    recipe: Recipe
    standardize: bool | None  # None to try each scaling that suits the table
    seed: int

    def evidence(self, data: Data) -> Evidence:
        given = checked(data, self.recipe)
        columns = Columns.of(given, self.recipe)
        found = self.without_artefacts(without_columns(given, columns.constant))
        found = replace(found, columns=columns)
        table = found.table
        is_scalable = self.recipe.metric.scalable
        if found.has_groups or not is_scalable or not isinstance(table, Observations):
            return found

        sample = table.take(found.sample_rows)
        found = _with_advice(found, sample)
        # Without one scale, the pattern in a row is that of the units. Outliers do not set the scale.
        inliers = table.take(found.numbers > 0)
        if share_a_scale(inliers) and self.correlation_finds_clusters(sample):
            return replace(found, suggested_metric="correlation")
        return found

    def without_artefacts(self, given: Checked) -> Evidence:
        """Assess, and assess again for as long as labels or repeats explain some of the clusters."""
        selection = Selection(np.arange(len(given)))
        found = self.assess_selection(given, selection)
        if not found.has_groups or (table := table_behind(given)) is None:
            return found
        check = ArtefactCheck(table)
        while found.has_groups and (corrected := self._corrected(given, found, check, selection)):
            found, selection = corrected
        return found

    def _corrected(
        self, given: Checked, found: Evidence, check: ArtefactCheck, selection: Selection
    ) -> tuple[Evidence, Selection] | None:
        """Without the first suspect that proves to have made clusters, if any does."""
        numbers, recipe = found.numbers, found.examination.distances.recipe
        raw = found.both_scalings or not (recipe and recipe.standardize)
        for suspect in check.suspects(selection, numbers, found.sample_rows, raw):
            smaller = suspect.selection
            if smaller.left_out and recipe and recipe.metric.own:
                continue  # a learner's metric may go by position, and so need every column
            with suppress(InputError):  # the metric may be undefined on the columns that are left
                again = self.assess_selection(without_columns(given, smaller.left_out), smaller)
                if suspect.is_confirmed(numbers, again.numbers):
                    return replace(again, artefacts=check.artefacts(smaller)), smaller
        return None

    def assess_selection(self, given: Checked, selection: Selection) -> Evidence:
        """One assessment, of the selected rows. A repeat takes the cluster of its original."""
        selected = selection.rows
        distinct = given if len(selected) == len(given) else given.take(selected)
        table, order = in_standard_order(distinct, self.recipe)
        sample, rows, notes = sampled(table, MAX_ROWS, generator(SAMPLING_SEED))
        either_scaling = self.standardize is None
        search = Search.of(sample, self.recipe, either_scaling, self.seed)
        division = search.divide(np.arange(len(rows)))
        assert division.examination

        labels = np.empty(len(given), np.intp)
        labels[selected[order]] = _everyone(division, table, rows)
        labels = labels[selection.originals]
        return Evidence(
            table=given,
            division=division,
            sample_rows=selected[order[rows]],
            numbers=by_first_appearance(labels, is_noise=labels < 0),
            both_scalings=either_scaling and division.other is not None,
            notes=notes + division.examination.distances.notes,
            options=self._options(),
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
            found = by_correlation.without_artefacts(sample)
        except InputError:  # a row with one value throughout has no correlation
            return False
        return found.has_groups and not _are_mirror_images(found.examination)

    def _options(self) -> dict[str, object]:
        options = self.recipe.options
        if self.standardize is False and self.recipe.metric.scalable:
            options["standardize"] = False
        if self.seed:
            options["seed"] = self.seed
        return options


def _everyone(division: Division, table: Checked, rows: Ints) -> Ints:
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
    scaled = table if isinstance(table, Distances) else (d.recipe or Recipe()).points(table, kept)
    for block in np.array_split(outside, 1 + len(outside) // PLACED_AT_ONCE):
        if isinstance(scaled, Distances):
            apart = scaled.between(block[:, None], kept)
        else:
            apart = scaled.recipe.metric.across(scaled.values[block], scaled.values[kept])
        apart = as_lengths(d, np.nan_to_num(apart, nan=np.inf))
        labels[block] = np.where(are_remote(apart, square), -1, labels[kept][apart.argmin(axis=1)])
    return labels


def _with_advice(found: Evidence, table: Observations) -> Evidence:
    """What may be hiding clusters: one variable that swamps the rest, or size."""
    d = found.examination.inliers
    points = d.points
    if not points or not d.condensed.any() or len(points.variables) < 2:
        return found
    shares = as_shares(points.values.var(axis=0))
    swamped = shares.max() > SWAMPING and not (found.both_scalings or points.recipe.standardize)
    dominant = points.variables[int(shares.argmax())] if swamped else None

    scores, directions = principal_axes(standardized(points).values)
    grow_together = abs(np.sign(directions[0]).sum()) == len(shares) > 2
    could_be_sizes = not points.recipe.transform and (table.values > 0).all()
    size = grow_together and could_be_sizes and as_shares(scores.var(axis=0))[0] > SWAMPING
    return replace(found, dominant=dominant, size_dominates=bool(size))


def _are_mirror_images(examination: Examination) -> bool:
    """Correlation ignores size, so it breaks one range of trends into "rising" and "falling"."""
    if examination.k != 2 or not examination.inliers.points:
        return False
    profiles = examination.inliers.points.values
    one, other = (profiles[examination.labels == label].mean(axis=0) for label in range(2))
    return bool(np.corrcoef(one, other)[0, 1] < MIRRORED)
