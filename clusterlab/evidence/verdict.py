"""`assess`: do a table's groups deserve belief?"""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, generator, yes_or_no
from clusterlab.evidence.artefacts import ArtefactCheck, Artefacts, Selection
from clusterlab.evidence.bootstrap import checked, sampled
from clusterlab.evidence.look import SWAMPING, Look
from clusterlab.evidence.nesting import Division, Search
from clusterlab.evidence.order import in_standard_order
from clusterlab.evidence.outliers import are_remote, as_lengths
from clusterlab.evidence.stability import OFTEN, stability
from clusterlab.evidence.valleys import Valley
from clusterlab.evidence.zones import Zones, zones_of
from clusterlab.prose.account import Account, Finding
from clusterlab.prose.python import arguments
from clusterlab.prose.verdict import of_verdict, of_verdict_method
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.grouping import Fit, Grouping
from clusterlab.tables.groups import found_in
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.nearest import BY_NEAREST_IN_R, by_nearest
from clusterlab.tables.observations import Observations
from clusterlab.tables.ordination import principal_axes
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import standardized
from clusterlab.tables.types import Data, MetricChoice, Size, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SPECIMENS = 500
SAMPLING_SEED = 0  # fixed, so that another seed tests the same sample
PLACED_AT_ONCE = 2000  # specimens outside the sample, to bound the memory
BORDER_NEIGHBOURS = 3
# With fewer variables, the correlation distance bends the data round a sphere, and makes gaps.
MIN_CORRELATED_VARIABLES = 10
MIRRORED = -0.7  # a correlation below which one profile is mostly the other, upside down
# For so many specimens or more: two equal round groups this many standard deviations apart were
# found in most tables, and this many missed in most. From `python -m scripts.calibrate reach`.
REACH = {10: (8, 5), 20: (7, 5), 40: (6, 4), 90: (5, 3), 300: (5, 3)}

Nesting = tuple["int | Nesting", ...]


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Finding, Fit):
    """Whether a table has groups, from `assess`. Print it for the words. Lesson 09 teaches it.

    Attributes
    ----------
    kind : str
        "groups", "gradient", "unclear", "none" or "too_few".
    has_groups : bool
    k : int
    groups : Series
        All 1 if there are no groups. Outliers get 0.
    nesting : tuple
        Which groups lie within which, as in (1, (2, 3, 4)).
    p_value : float
        The share of tables with no groups that look as clustered.
    close : bool
        Whether another seed could change the verdict.
    outliers, doubtful : tuple
        The names of specimens that are far from the rest, and of those on a border.
    stability : DataFrame
        Whether each group survives a change of linkage, scaling or sample.
    grouping : Grouping
    label_columns : tuple
        The names of columns with few different values, such as codes, whose values alone made
        clusters. The verdict is then about the table without them. Usually it is empty.
    repeated_rows : int
        How many rows were left out as repeats of another row, because they made clusters. Each
        is in the same cluster as the row that it repeats. Usually it is 0.
    suggested_metric : str or None
        "correlation", if no clusters were found and the correlation distance finds some.

    Methods
    -------
    predict(new)
        The group of each new specimen.
    plot(size)
        The map, the decoys and the valleys.
    """

    table: Any  # checked, in the learner's order, and without any label columns
    division: Division
    sample_rows: Ints  # where each specimen of the sample stands in the table
    _groups: pd.Series  # for the whole table, even if it was sampled
    both_scalings: bool = False
    dominant: Hashable | None = None  # the variable that swamps the rest, if one does
    size_dominates: bool = False
    notes: tuple[str, ...] = ()
    options: str = ""  # those that were given, as they would follow the table
    artefacts: Artefacts = field(default_factory=Artefacts)
    suggested_metric: str | None = None

    @property
    def label_columns(self) -> tuple[Hashable, ...]:
        return self.artefacts.label_columns

    @property
    def repeated_rows(self) -> int:
        return self.artefacts.repeated_rows

    @property
    def look(self) -> Look:
        """The first, at the whole table."""
        assert self.division.look
        return self.division.look

    @cached_property
    def distances(self) -> Distances:
        """Those that the first look went by, in the learner's order."""
        return as_distances(self.table.take(np.sort(self.sample_rows)), self.look.distances.recipe)

    @property
    def kind(self) -> str:
        return self.look.kind

    @property
    def has_groups(self) -> bool:
        return self.kind == "groups"

    @property
    def p_value(self) -> float:
        """The share of tables with no groups that look as clustered; NaN with nothing to test."""
        return self.look.tightness.p_value if self.look.tightness else np.nan

    @property
    def close(self) -> bool:
        """Whether another seed could change the kind, or the number of groups."""
        looks = (look for each in self.division.walk() for look in each.tested)
        return any(look.tightness and look.tightness.close for look in looks)

    @property
    def k(self) -> int:
        return int(self._groups.max())

    @property
    def groups(self) -> pd.Series:
        """All 1 where there are no groups. Outliers get 0."""
        return found_in(self.distances.origin, self._groups.rename("group").copy())

    @cached_property
    def grouping(self) -> Grouping:
        recipe, numbers = self.look.distances.recipe, self._groups.to_numpy()
        data: Distances | Observations = self.table
        if recipe and not isinstance(data, Distances):
            data = recipe.points(self.table)
        points = data.points if isinstance(data, Distances) else data
        return Grouping(self.numbers, data, DensityValleys(self, points))

    def predict(self, new: Table) -> pd.Series:
        """The cluster of each row of `new`, a table like the one that was assessed."""
        if self.label_columns and isinstance(new, np.ndarray | list | tuple):
            # Without headings, only its position says which column is a label.
            cells = np.array(new, object, ndmin=2)
            if cells.shape[1:] == (len(self.artefacts.all_columns),):
                new = pd.DataFrame(cells, columns=[*self.artefacts.all_columns]).infer_objects()
        return super().predict(new)

    def numbers_in(self, division: Division) -> list[int]:
        """Those of the groups that some of the specimens fall into."""
        groups = self.groups.to_numpy()[self.sample_rows]
        return [int(np.bincount(groups[leaf.rows]).argmax()) for leaf in division.leaves]

    @property
    def nesting(self) -> Nesting:
        """Which groups lie within which, as in (1, (2, 3, 4))."""

        def of(division: Division) -> Any:
            if not division.parts:
                return self.numbers_in(division)[0]
            return tuple(
                map(of, sorted(division.parts, key=lambda part: min(self.numbers_in(part))))
            )

        return of(self.division) if self.has_groups else (1,)

    @property
    def outliers(self) -> tuple[Hashable, ...]:
        return tuple(self._groups.index[self._groups == 0].tolist())

    @cached_property
    def doubtful_rows(self) -> Ints:
        """In the sample."""
        found = [np.empty(0, np.intp)]
        for division in self.division.walk():
            if division.parts and (look := division.look) and look.graph:
                nearby = np.argsort(look.graph.apart, axis=1)[:, : 1 + BORDER_NEIGHBOURS]
                found.append(division.rows[look.kept[np.ptp(look.labels[nearby], axis=1) > 0]])
        return np.unique(np.concatenate(found))

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """Specimens on a border: one of their three nearest neighbours is in another group."""
        return tuple(self._groups.index[np.sort(self.sample_rows[self.doubtful_rows])].tolist())

    @cached_property
    def _stability(self) -> pd.DataFrame:
        if not self.has_groups:
            return pd.DataFrame()
        numbers = pd.Index(self.numbers_in(self.division), name="group")
        return stability(self.division).set_axis(numbers).sort_index()

    @property
    def stability(self) -> pd.DataFrame:
        """For each group: 1 if it survives a change and 0 if not; for "sample", how often."""
        return self._stability.copy()

    @property
    def lost(self) -> pd.DataFrame:
        return self._stability < OFTEN

    @property
    def fragile(self) -> bool:
        """Whether every cluster's weakest valley often fails in a resample."""
        return self.has_groups and bool(self.lost["sample"].all())

    @property
    def valley(self) -> Valley | None:
        """The weakest of those in the first look; or, with no groups, the last dip that was tried."""
        return self.look.weakest_valley

    @property
    def reach(self) -> tuple[int, int, int] | None:
        """A number of specimens up to this table's, and the separations usually found and missed."""
        sizes = [n for n in REACH if n <= len(self.sample_rows)]
        return (sizes[-1], *REACH[sizes[-1]]) if sizes else None

    def plot(self, *, size: Size | None = None) -> "Figure":  # type: ignore[override]
        """The map, the decoys and the valleys. `size` is the width and the height, in inches."""
        from clusterlab.plots.drawing.figures import plate_figure
        from clusterlab.plots.layouts.evidence import verdict_plate

        return plate_figure(verdict_plate(self), size=size)

    @property
    def account(self) -> Account:
        return of_verdict(self)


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
    """Judge whether a table holds groups, how many, and how firm they are.

    Lessons 09 and 13 teach it. It claims groups only if valleys divide them, and the table
    clusters more than similar tables that have none. It does not claim clusters that are only the
    values of one column, or that come from repeated rows.

    Parameters
    ----------
    $data
    $seed
    $metric
    standardize : bool, optional
        By default it looks at the variables both as they are and standardized.
    $transform
    in_order : bool
        Whether the rows are the levels of a core. It then asks whether they change abruptly.

    Returns
    -------
    Verdict or Zones
        Print it for the verdict in words.

    Examples
    --------
    >>> verdict = cl.assess(cl.datasets.simulated("blobs")[["x", "y"]])
    >>> verdict.kind, verdict.k
    ('groups', 3)
    """
    generator(seed)  # which refuses a bad one, even if no decoy is drawn
    recipe = Recipe.of(metric, standardize or False, transform)
    if yes_or_no("in_order", in_order):
        return zones_of(data, recipe, seed)

    assessment = Assessment(recipe, standardize, seed)
    verdict = assessment.without_artefacts(checked(data, recipe))
    if verdict.has_groups or not recipe.metric.scalable:
        return verdict
    if not isinstance(verdict.table, Observations):
        return verdict
    sample = verdict.table.take(verdict.sample_rows)
    verdict = _with_advice(verdict, sample)
    if assessment.correlation_finds_clusters(sample):
        return replace(verdict, suggested_metric="correlation")
    return verdict


@dataclass(frozen=True)
class Assessment:
    """The options that `assess` was given, and the steps that it takes."""

    recipe: Recipe
    standardize: bool | None  # None to try both scalings
    seed: int

    def without_artefacts(self, given: Any) -> Verdict:
        """Assess, and assess again for as long as labels or repeats explain some of the clusters."""
        selection = Selection.of_all(given)
        verdict = self.of_rows(given, selection)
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
        numbers, recipe = verdict.groups.to_numpy(), verdict.look.distances.recipe
        for suspect in check.suspects(selection, numbers, verdict.sample_rows):
            smaller = suspect.selection
            if smaller.left_out and recipe and recipe.metric.own:
                continue  # a learner's metric may go by position, and so need every column
            with suppress(InputError):  # the metric may be undefined on the columns that are left
                again = self.of_rows(check.without_labels(smaller), smaller)
                if suspect.is_confirmed(numbers, again.groups.to_numpy()):
                    return replace(again, artefacts=check.artefacts(smaller)), smaller
        return None

    def of_rows(self, given: Any, selection: Selection) -> Verdict:
        """One assessment, of the selected rows. A repeat takes the cluster of its original."""
        selected = selection.rows
        distinct = given if len(selected) == len(given) else given.take(selected)
        table, order = in_standard_order(distinct, self.recipe)
        sample, rows, notes = sampled(table, self.recipe, MOST_SPECIMENS, generator(SAMPLING_SEED))
        either_scaling = self.standardize is None
        search = Search.of(sample, self.recipe, either_scaling, self.seed)
        division = search.divide(np.arange(len(rows)))
        assert division.look

        labels = np.empty(len(given), np.intp)
        labels[selected[order]] = _everyone(division, table, rows)
        names = given.index if isinstance(given, pd.DataFrame) else given.names
        return Verdict(
            table=given,
            division=division,
            sample_rows=selected[order[rows]],
            _groups=pd.Series(_by_first_appearance(labels[selection.originals]), names),
            both_scalings=either_scaling and division.other is not None,
            notes=notes + division.look.distances.notes,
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
            if Look.at(sample, by_correlation.recipe, exact=()).k == 1:
                return False
            verdict = by_correlation.without_artefacts(sample)
        except InputError:  # a row with one value throughout has no correlation
            return False
        return verdict.has_groups and not _are_mirror_images(verdict.look)

    def _options(self) -> str:
        options = arguments(self.recipe)
        if self.standardize is False and self.recipe.metric.scalable:
            options += ", standardize=False"
        if self.seed:
            options += f", seed={self.seed}"
        return options


def _are_mirror_images(look: Look) -> bool:
    """Correlation ignores size, so it breaks one range of trends into "rising" and "falling"."""
    if look.k != 2 or not look.inliers.points:
        return False
    profiles = look.inliers.points.values
    one, other = (profiles[look.labels == label].mean(axis=0) for label in range(2))
    return bool(np.corrcoef(one, other)[0, 1] < MIRRORED)


def _by_first_appearance(labels: Ints) -> Ints:
    """From 1, with 0 for label -1."""
    numbers = np.zeros_like(labels)
    numbers[labels >= 0] = pd.factorize(labels[labels >= 0])[0] + 1
    return numbers


def _everyone(division: Division, table: Any, rows: Ints) -> Ints:
    """Each specimen's leaf, or -1. One outside the sample joins its nearest neighbour in it."""
    look = division.look
    assert look
    labels = np.full(len(table), -1)
    for label, leaf in enumerate(division.leaves):
        labels[rows[leaf.rows if division.parts else look.kept]] = label

    d, kept = look.inliers, rows[look.kept]
    square = as_lengths(d, d.square())
    # Jitter may have parted identical specimens, and only their order could say which went where.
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
    """What may be hiding groups: one variable that swamps the rest, or size."""
    d = verdict.look.inliers
    if not (d.points and d.recipe and d.condensed.any()) or len(d.points.variables) < 2:
        return verdict
    shares = as_shares(d.points.values.var(axis=0))
    swamped = shares.max() > SWAMPING and not verdict.both_scalings
    dominant = d.points.variables[int(shares.argmax())] if swamped else None

    scores, directions = principal_axes(standardized(d.points).values)
    grow_together = abs(np.sign(directions[0]).sum()) == len(shares) > 2
    could_be_sizes = not d.recipe.transform and (table.values > 0).all()
    size = grow_together and could_be_sizes and as_shares(scores.var(axis=0))[0] > SWAMPING
    return replace(verdict, dominant=dominant, size_dominates=bool(size))
