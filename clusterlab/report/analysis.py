"""A finished analysis: one set of clusters, with every choice that led to it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones
from clusterlab.evidence.borders import beside_zone_borders, on_borders
from clusterlab.evidence.indices import silhouette
from clusterlab.evidence.jaccard_stability import jaccard_stability
from clusterlab.evidence.permanova import Permanova, permanova
from clusterlab.plots.layouts.maps import MAX_KNOWN, colouring_of, known_groups
from clusterlab.plots.layouts.trees import dendrogram, for_print, with_strip
from clusterlab.plots.panels import Colouring, Dendrogram, Known
from clusterlab.report.facts import facts, reading_code
from clusterlab.report.first_answer import Answer, are_the_verdicts, verdict_on
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.marks import Mark, indicator_marks, mean_marks
from clusterlab.report.standing import Standing, standing
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.profiles import is_of_counts
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.tree import Tree


@dataclass(frozen=True)
class Analysis:
    title: str
    table: pd.DataFrame | Distances  # exactly what was measured
    answer: Answer
    known: pd.Series | None = None
    seed: int = 0
    judged: Verdict | Zones | None = None  # the verdict, once the clusters have been tested
    doubtful_columns: Mapping[str, str] = field(default_factory=dict)  # with the reason for each
    facts: tuple[str, ...] = ()  # on what was left out, and on missing values
    reading_code: Sequence[str] = ()  # Python that gives the table from the user's file

    @classmethod
    def of(
        cls, loaded: LoadedFile, answer: Answer, judged: Verdict | Zones | None, seed: int = 0
    ) -> Self:
        table = as_measured(loaded, answer.tree)
        return cls(
            title=loaded.title,
            table=table,
            answer=answer,
            known=loaded.known_groups,
            seed=seed,
            judged=judged,
            doubtful_columns={} if loaded.distances else loaded.reading.table.doubtful,
            facts=facts(loaded, table),
            reading_code=reading_code(loaded, table),
        )

    def tested(self) -> Self:
        """With its verdict, which a report needs."""
        if self.judged:
            return self
        return replace(self, judged=verdict_on(self.table, self.tree, self.seed))

    @property
    def tree(self) -> Tree:
        return self.answer.tree

    @cached_property
    def grouping(self) -> Grouping:
        return self.answer.grouping

    @property
    def groups(self) -> pd.Series:
        return self.grouping.groups

    @property
    def noun(self) -> str:
        return "zone" if self.grouping.procedure.keeps_order else "cluster"

    @property
    def frame(self) -> pd.DataFrame | None:
        """The table, unless it is of distances."""
        return self.table if isinstance(self.table, pd.DataFrame) else None

    @property
    def recipe(self) -> Recipe:
        """The one that the clusters were found by."""
        points = self.grouping.points
        return points._made_from[0] if points else Recipe.of()

    @cached_property
    def counts(self) -> pd.DataFrame | None:
        """The table, if it was read as counts or is measured as them."""
        frame = self.frame
        if frame is None or self.recipe.metric.mixed:
            return None
        return frame if self.recipe.for_counts or is_of_counts(frame) else None

    @property
    def verdict(self) -> Verdict | Zones:
        assert self.judged, "call tested() first"
        return self.judged

    @property
    def is_the_verdicts(self) -> bool:
        return are_the_verdicts(self.grouping.numbers, self.verdict)

    @property
    def standing(self) -> Standing:
        return standing(self.grouping.numbers, self.verdict)

    @cached_property
    def marks(self) -> dict[int, list[Mark]]:
        """By each cluster's number."""
        if self.frame is None or self.grouping.k < 2:
            return {}
        if self.counts is not None:
            return indicator_marks(self.counts, self.groups)
        return mean_marks(self.frame, self.grouping.numbers)

    @property
    def doubtful_marks(self) -> list[str]:
        """The columns that mark a cluster, but may be codes or positions."""
        marking = {mark.variable for marks in self.marks.values() for mark in marks}
        return [name for name in self.doubtful_columns if name in marking - {*self._label_columns}]

    @property
    def suspected_labels(self) -> list[str]:
        return [*map(str, self._label_columns), *self.doubtful_marks]

    @property
    def _label_columns(self) -> tuple[Hashable, ...]:
        return self.judged.label_columns if isinstance(self.judged, Verdict) else ()

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """The observations on a border."""
        if self.judged and self.is_the_verdicts:
            return self.judged.doubtful
        d, numbers = self.tree.distances, self.grouping.numbers
        if self.grouping.k < 2:
            return ()
        if self.grouping.procedure.keeps_order:
            return tuple(d.names[beside_zone_borders(d, 1 + np.flatnonzero(np.diff(numbers)))])
        return tuple(d.names[on_borders(d, numbers)])

    @cached_property
    def silhouettes(self) -> pd.Series | None:
        try:
            return silhouette(self.grouping.distances, self.groups)
        except InputError:  # one cluster, or one for each observation
            return None

    @cached_property
    def jaccard_stability(self) -> Floats:
        return jaccard_stability(self.grouping, self.seed)

    @cached_property
    def permanova(self) -> Permanova | None:
        """Only ever of the known groups, among the observations that have one."""
        if self.known is None:
            return None
        rows = np.flatnonzero(self.known.notna())
        labels = self.known.dropna().reset_index(drop=True)
        try:
            return permanova(self.grouping.distances.take(rows), labels, seed=self.seed)
        except InputError:  # too many observations, or no clusters to compare
            return None

    @cached_property
    def colouring(self) -> Colouring:
        return colouring_of(self.grouping, self.tree.names)

    @property
    def dendrogram(self) -> Dendrogram:
        """With its line where it was put, if a level line gives the clusters."""
        tree, k, height = self.tree, self.answer.k, self.answer.height
        if self.answer.other:
            return for_print(with_strip(dendrogram(tree), self.colouring), tree)
        return for_print(dendrogram(tree, k, height if tree._k_at(height) == k else None), tree)

    @property
    def drawn_known(self) -> pd.Series | None:
        few = self.known is not None and self.known.nunique(dropna=False) <= MAX_KNOWN
        return self.known if few else None

    @property
    def shapes(self) -> Known | None:
        return known_groups(self.drawn_known, self.tree.names, coloured=False)


def as_measured(loaded: LoadedFile, tree: Tree) -> pd.DataFrame | Distances:
    table, points = loaded.data, tree.distances.points
    if not points or not isinstance(table, pd.DataFrame) or len(points.variables) == table.shape[1]:
        return table
    return table[points.variables]
