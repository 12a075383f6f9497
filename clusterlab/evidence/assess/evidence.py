"""All that `assess` found about a table. Users see it through `Verdict`."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints, frozen
from clusterlab.evidence.assess.artefacts import Artefacts
from clusterlab.evidence.assess.columns import Columns, table_behind
from clusterlab.evidence.assess.examination import Examination
from clusterlab.evidence.assess.nesting import Division
from clusterlab.evidence.assess.outliers import Extreme, extreme_values
from clusterlab.evidence.assess.stability import OFTEN, stability
from clusterlab.evidence.borders import NEIGHBOURS
from clusterlab.evidence.resampling import Checked
from clusterlab.prose.code import Call
from clusterlab.prose.words import columns_named
from clusterlab.results import Result
from clusterlab.tables.distances import Distances, as_distances, points_of
from clusterlab.tables.grouping import ByNearest, Grouping
from clusterlab.tables.recipe import Recipe, names_in, variables_in

# For so many observations or more: two equal round clusters this many standard deviations apart were
# found in most tables, and this many missed in most. From `python -m scripts.calibrate reach`.
REACH = {10: (8, 5), 20: (7, 5), 40: (6, 4), 90: (5, 3), 300: (5, 3)}

Nesting = tuple["int | Nesting", ...]


@dataclass(frozen=True, eq=False, repr=False)
class Evidence(Result):
    table: Checked  # checked, in the learner's order, and without label or constant columns
    division: Division
    sample_rows: Ints  # where each observation of the sample stands in the table
    numbers: Ints  # for the whole table, even if it was sampled
    both_scalings: bool = False
    dominant: Hashable | None = None  # the variable that swamps the rest, if one does
    size_dominates: bool = False
    notes: tuple[str, ...] = ()
    options: Mapping[str, object] = field(default_factory=dict)  # those that `assess` was given
    artefacts: Artefacts = field(default_factory=Artefacts)
    suggested_metric: str | None = None
    columns: Columns = field(default_factory=Columns)  # of the table as it was given

    @property
    def names(self) -> pd.Index:
        return self.table.names if isinstance(self.table, Distances) else names_in(self.table)

    @property
    def label_columns(self) -> tuple[Hashable, ...]:
        return self.artefacts.label_columns

    @property
    def repeated_rows(self) -> int:
        return self.artefacts.repeated_rows

    @property
    def examination(self) -> Examination:
        """The first, at the whole table."""
        assert self.division.examination
        return self.division.examination

    @cached_property
    def distances(self) -> Distances:
        """Those that the first examination went by, in the learner's order."""
        sample = self.table.take(np.sort(self.sample_rows))
        return as_distances(sample, self.examination.distances.recipe)

    @property
    def kind(self) -> str:
        return self.examination.kind

    @property
    def has_groups(self) -> bool:
        return self.kind == "groups"

    @property
    def p_value(self) -> float:
        """The share of tables with no clusters that look as clustered; NaN with nothing to test."""
        return self.examination.test.p_value if self.examination.test else np.nan

    @property
    def close(self) -> bool:
        """Whether another seed could change the kind, or the number of clusters."""
        examinations = (examination for each in self.division.walk() for examination in each.tested)
        return any(examination.test and examination.test.close for examination in examinations)

    @property
    def k(self) -> int:
        return int(self.numbers.max())

    @property
    def groups(self) -> pd.Series:
        """All 1 where there are no clusters. Outliers get −1."""
        return self.grouping.groups

    @cached_property
    def grouping(self) -> Grouping:
        recipe, table = self.examination.distances.recipe or Recipe(), self.table
        data = table if isinstance(table, Distances) else recipe.points(table)
        call = Call("assess", keywords=self.options)
        procedure = ByNearest(points_of(data), self.numbers, self._method(), call, self._left_out())
        return Grouping(self.numbers, data, procedure)

    def _method(self) -> str:
        """For a methods paragraph."""
        if not self.has_groups:
            return "No clusters were found, so the observations were left as one."
        inside = ", sought again inside each cluster" if self.k > len(self.nesting) else ""
        return f"The observations were divided into {self.k} clusters at the valleys in their density{inside}."

    def _left_out(self) -> list[str]:
        sentences = ["Repeated rows were counted once."] if self.repeated_rows else []
        if 0 < len(self.label_columns) < len(self.artefacts.all_columns):
            columns = columns_named(self.label_columns)
            sentences.append(f"The analysis left out {columns}, whose few values made clusters.")
        return sentences

    def numbers_in(self, division: Division) -> list[int]:
        """Those of the clusters that some of the observations fall into."""
        groups = self.numbers[self.sample_rows]
        return [int(np.bincount(groups[leaf.rows]).argmax()) for leaf in division.leaves]

    @property
    def nesting(self) -> Nesting:
        """Which clusters lie within which, as in (1, (2, 3, 4))."""

        def of(division: Division) -> int | Nesting:
            if not division.parts:
                return self.numbers_in(division)[0]
            in_order = sorted(division.parts, key=lambda part: min(self.numbers_in(part)))
            return tuple(map(of, in_order))

        whole = of(self.division)
        return (1,) if isinstance(whole, int) else whole

    @property
    def outliers(self) -> tuple[Hashable, ...]:
        return tuple(self.names[self.numbers == 0].tolist())

    @cached_property
    def extremes(self) -> list[Extreme | None]:
        """For each outlier, the value that puts it far from the rest, if one does."""
        return extreme_values(table_behind(self.table), self.numbers == 0)

    @property
    def variables(self) -> list[Hashable]:
        """Those that were used. Empty for distances whose table is not known."""
        table = table_behind(self.table)
        return [] if table is None else list(variables_in(table))

    @cached_property
    def doubtful_rows(self) -> Ints:
        """In the sample."""
        found = [np.empty(0, np.intp)]
        for division in self.division.walk():
            if division.parts and (examination := division.examination) and examination.graph:
                nearby = np.argsort(examination.graph.apart, axis=1)[:, : 1 + NEIGHBOURS]
                on_a_border = np.ptp(examination.labels[nearby], axis=1) > 0
                found.append(division.rows[examination.kept[on_a_border]])
        return frozen(np.unique(np.concatenate(found)))

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """Observations on a border: one of their three nearest neighbours is in another cluster."""
        return tuple(self.names[np.sort(self.sample_rows[self.doubtful_rows])].tolist())

    @cached_property
    def stability(self) -> pd.DataFrame:
        if not self.has_groups:
            return pd.DataFrame()
        numbers = pd.Index(self.numbers_in(self.division), name="group")
        return stability(self.division).set_axis(numbers).sort_index()

    @property
    def lost(self) -> pd.DataFrame:
        return self.stability < OFTEN

    @property
    def fragile(self) -> bool:
        """Whether every cluster's weakest valley often fails in a resample."""
        return self.has_groups and bool(self.lost["sample"].all())

    @property
    def reach(self) -> tuple[int, int] | None:
        """The separations that are usually found and usually missed, in a table of this size."""
        sizes = [n for n in REACH if n <= len(self.sample_rows)]
        return REACH[sizes[-1]] if sizes else None
