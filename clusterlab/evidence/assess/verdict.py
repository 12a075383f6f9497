"""The result of `assess`."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.evidence.assess.artefacts import Artefacts
from clusterlab.evidence.assess.columns import Columns, table_behind
from clusterlab.evidence.assess.examination import Examination
from clusterlab.evidence.assess.nesting import Division
from clusterlab.evidence.assess.outliers import Extreme, extreme_values
from clusterlab.evidence.assess.stability import OFTEN, stability
from clusterlab.evidence.assess.valleys import Valley
from clusterlab.evidence.assess.wording import method_sentences, verdict_account
from clusterlab.prose.account import Account, Finding
from clusterlab.prose.python import Call
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.grouping import Fit, Grouping, Procedure
from clusterlab.tables.groups import as_groups, found_in
from clusterlab.tables.nearest import BY_NEAREST_IN_R, by_nearest
from clusterlab.tables.observations import Observations
from clusterlab.tables.types import Size, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BORDER_NEIGHBOURS = 3
# For so many observations or more: two equal round clusters this many standard deviations apart were
# found in most tables, and this many missed in most. From `python -m scripts.calibrate reach`.
REACH = {10: (8, 5), 20: (7, 5), 40: (6, 4), 90: (5, 3), 300: (5, 3)}

Nesting = tuple["int | Nesting", ...]


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Finding, Fit):
    """Whether a table has clusters, from `assess`. Print it for the words. Lesson 09 teaches it.

    Attributes
    ----------
    kind : str
        "groups", "gradient", "unclear", "none" or "too_few".
    has_groups : bool
    k : int
    groups : Series
        All 1 if there are no clusters. Outliers get −1.
    nesting : tuple
        Which clusters lie within which, as in (1, (2, 3, 4)).
    p_value : float
        The share of tables with no clusters that look as clustered.
    close : bool
        Whether another seed could change the verdict.
    outliers, doubtful : tuple
        The names of observations that are far from the rest, and of those on a border.
    stability : DataFrame
        Whether each cluster survives a change of linkage, scaling or sample.
    grouping : Grouping
    distances : Distances
        Those that were tested. For a large table, they are those of a sample.
    notes : tuple
        Anything that you should know about the sample and the scaling.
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
        The cluster of each new observation.
    plot(size)
        The observations, the reference data sets and the valleys.
    """

    _table: Any  # checked, in the learner's order, and without label or constant columns
    _division: Division
    _sample_rows: Ints  # where each observation of the sample stands in the table
    _groups: pd.Series  # for the whole table, even if it was sampled
    _both_scalings: bool = False
    _dominant: Hashable | None = None  # the variable that swamps the rest, if one does
    _size_dominates: bool = False
    notes: tuple[str, ...] = ()
    _options: Mapping[str, Any] = field(default_factory=dict)  # those that `assess` was given
    _artefacts: Artefacts = field(default_factory=Artefacts)
    suggested_metric: str | None = None
    _columns: Columns = field(default_factory=Columns)  # of the table as it was given

    @property
    def label_columns(self) -> tuple[Hashable, ...]:
        return self._artefacts.label_columns

    @property
    def repeated_rows(self) -> int:
        return self._artefacts.repeated_rows

    @property
    def _examination(self) -> Examination:
        """The first, at the whole table."""
        assert self._division.examination
        return self._division.examination

    @cached_property
    def distances(self) -> Distances:
        """Those that the first examination went by, in the learner's order."""
        return as_distances(
            self._table.take(np.sort(self._sample_rows)), self._examination.distances.recipe
        )

    @property
    def kind(self) -> str:
        return self._examination.kind

    @property
    def has_groups(self) -> bool:
        return self.kind == "groups"

    @property
    def p_value(self) -> float:
        """The share of tables with no clusters that look as clustered; NaN with nothing to test."""
        return self._examination.test.p_value if self._examination.test else np.nan

    @property
    def close(self) -> bool:
        """Whether another seed could change the kind, or the number of clusters."""
        examinations = (
            examination for each in self._division.walk() for examination in each.tested
        )
        return any(examination.test and examination.test.close for examination in examinations)

    @property
    def k(self) -> int:
        return int(self._groups.max())

    @property
    def groups(self) -> pd.Series:
        """All 1 where there are no clusters. Outliers get −1."""
        return found_in(self.distances._origin, as_groups(self._numbers, self._groups.index))

    @property
    def _numbers(self) -> Ints:
        return self._groups.to_numpy()

    @cached_property
    def grouping(self) -> Grouping:
        recipe = self._examination.distances.recipe
        data: Distances | Observations = self._table
        if recipe and not isinstance(data, Distances):
            data = recipe.points(self._table)
        points = data.points if isinstance(data, Distances) else data
        return Grouping(self._numbers, data, DensityValleys(self, points))

    def predict(self, new: Table) -> pd.Series:
        """The cluster of each row of `new`, a table like the one that was assessed."""
        left_out = self.label_columns or self._columns.constant
        if left_out and isinstance(new, np.ndarray | list | tuple):
            # Without headings, only its position says which column was left out.
            cells = np.array(new, object, ndmin=2)
            if cells.shape[1:] == (len(self._columns.names),):
                new = pd.DataFrame(cells, columns=[*self._columns.names]).infer_objects()
        return super().predict(new)

    def _numbers_in(self, division: Division) -> list[int]:
        """Those of the clusters that some of the observations fall into."""
        groups = self._numbers[self._sample_rows]
        return [int(np.bincount(groups[leaf.rows]).argmax()) for leaf in division.leaves]

    @property
    def nesting(self) -> Nesting:
        """Which clusters lie within which, as in (1, (2, 3, 4))."""

        def of(division: Division) -> Any:
            if not division.parts:
                return self._numbers_in(division)[0]
            return tuple(
                map(of, sorted(division.parts, key=lambda part: min(self._numbers_in(part))))
            )

        return of(self._division) if self.has_groups else (1,)

    @property
    def outliers(self) -> tuple[Hashable, ...]:
        return tuple(self._groups.index[self._groups == 0].tolist())

    @cached_property
    def _extremes(self) -> list[Extreme | None]:
        """For each outlier, the value that puts it far from the rest, if one does."""
        return extreme_values(table_behind(self._table), self._numbers == 0)

    @property
    def _variables(self) -> list[Hashable]:
        """Those that were used. Empty for distances whose table is not known."""
        table = table_behind(self._table)
        if table is None:
            return []
        return list(table.variables if isinstance(table, Observations) else table.columns)

    @cached_property
    def _doubtful_rows(self) -> Ints:
        """In the sample."""
        found = [np.empty(0, np.intp)]
        for division in self._division.walk():
            if division.parts and (examination := division.examination) and examination.graph:
                nearby = np.argsort(examination.graph.apart, axis=1)[:, : 1 + BORDER_NEIGHBOURS]
                found.append(
                    division.rows[examination.kept[np.ptp(examination.labels[nearby], axis=1) > 0]]
                )
        return np.unique(np.concatenate(found))

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """Observations on a border: one of their three nearest neighbours is in another cluster."""
        return tuple(self._groups.index[np.sort(self._sample_rows[self._doubtful_rows])].tolist())

    @cached_property
    def _stability(self) -> pd.DataFrame:
        if not self.has_groups:
            return pd.DataFrame()
        numbers = pd.Index(self._numbers_in(self._division), name="group")
        return stability(self._division).set_axis(numbers).sort_index()

    @property
    def stability(self) -> pd.DataFrame:
        """For each cluster: 1 if it survives a change and 0 if not; for "sample", how often."""
        return self._stability.copy()

    @property
    def _lost(self) -> pd.DataFrame:
        return self._stability < OFTEN

    @property
    def _fragile(self) -> bool:
        """Whether every cluster's weakest valley often fails in a resample."""
        return self.has_groups and bool(self._lost["sample"].all())

    @property
    def _valley(self) -> Valley | None:
        """The weakest of those in the first examination; or, with no clusters, the last dip that was tried."""
        return self._examination.weakest_valley

    @property
    def _reach(self) -> tuple[int, int] | None:
        """The separations that are usually found and usually missed, in a table of this size."""
        sizes = [n for n in REACH if n <= len(self._sample_rows)]
        return REACH[sizes[-1]] if sizes else None

    def plot(self, *, size: Size | None = None) -> "Figure":  # type: ignore[override]
        """The observations, the reference data sets and the valleys. `size` is the width and the height, in inches."""
        from clusterlab.plots.drawing.figures import plate_figure
        from clusterlab.plots.layouts.evidence import verdict_plate

        return plate_figure(verdict_plate(self), size=size)

    @property
    def _account(self) -> Account:
        return verdict_account(self)


@dataclass(frozen=True)
class DensityValleys(Procedure):
    verdict: Verdict
    points: Observations | None

    def place(self, new: Observations) -> Ints:
        return by_nearest(self.points, self.verdict._numbers, new)

    def sentences(self) -> list[str]:
        return method_sentences(self.verdict)

    def call(self) -> Call:
        return Call("assess", keywords=self.verdict._options)

    def r_place(self) -> str:
        return BY_NEAREST_IN_R
