"""A finished analysis: one set of clusters, with every choice that led to it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError
from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.borders import beside_zone_borders, on_borders
from clusterlab.evidence.curves import Curves, curves_of, sample_for
from clusterlab.evidence.indices import silhouette
from clusterlab.evidence.permanova import Permanova, permanova
from clusterlab.evidence.resampling import jaccard_stability
from clusterlab.plots.layouts.charts import elbow_plot, index_plot
from clusterlab.plots.layouts.maps import MAX_KNOWN, colouring_of, known_groups
from clusterlab.plots.layouts.trees import cut_dendrogram, dendrogram, for_print, with_strip
from clusterlab.plots.panels import Colouring, Dendrogram, Known, Scatter
from clusterlab.report.answer import (
    Answer,
    Judgement,
    Support,
    are_the_verdicts_clusters,
    support_for,
    verdict_on,
)
from clusterlab.report.facts import facts, reading_code
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.marks import Mark, indicator_marks, mean_marks
from clusterlab.report.naming import Name, names_of
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.profiles import is_of_counts
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.cuts import MAX_SCORED
from clusterlab.trees.hierarchy import Hierarchy


@dataclass(frozen=True)
class Analysis:
    title: str
    table: pd.DataFrame | Distances  # exactly what was measured
    answer: Answer
    known: pd.Series | None = None
    seed: int = 0
    judged: Judgement | None = None  # the verdict, once the clusters have been tested
    doubtful_columns: Mapping[str, str] = field(default_factory=dict)  # with the reason for each
    facts: tuple[str, ...] = ()  # on what was left out, and on missing values
    reading_code: Sequence[str] = ()  # Python that gives the table from the user's file
    names: Mapping[int, str] = field(default_factory=dict)  # of the clusters that the user named

    @classmethod
    def of(
        cls,
        loaded: LoadedFile,
        answer: Answer,
        judged: Judgement | None,
        seed: int = 0,
        names: Sequence[Name] = (),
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
            names=names_of(names, answer.grouping.numbers, loaded.keys) if names else {},
        )

    def tested(self) -> Self:
        """With its verdict, which a report needs."""
        if self.judged:
            return self
        return replace(self, judged=verdict_on(self.table, self.tree, self.seed))

    @property
    def tree(self) -> Hierarchy:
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

    def called(self, number: int) -> str:
        """As in: Cluster 2 “Large”."""
        title = f"{self.noun.capitalize()} {number}" if number > 0 else "Noise"
        return f"{title} “{self.names[number]}”" if number in self.names else title

    @property
    def frame(self) -> pd.DataFrame | None:
        """The table, unless it is of distances."""
        return self.table if isinstance(self.table, pd.DataFrame) else None

    @property
    def recipe(self) -> Recipe:
        """The one that the clusters were found by."""
        points = self.grouping.points
        return points.recipe if points else Recipe.of()

    @cached_property
    def counts(self) -> pd.DataFrame | None:
        """The table, if it was read as counts or is measured as them. Under Gower's, it may hold text."""
        frame = self.frame
        if frame is None or self.recipe.metric.mixed:
            return None
        return frame if self.recipe.for_counts or is_of_counts(frame) else None

    @property
    def verdict(self) -> Judgement:
        assert self.judged, "call tested() first"
        return self.judged

    @property
    def has_the_verdicts_clusters(self) -> bool:
        return are_the_verdicts_clusters(self.grouping.numbers, self.verdict)

    @property
    def differs_from_the_verdict(self) -> bool:
        """Whether the verdict has clusters, and they are not these."""
        return self.verdict.has_groups and not self.has_the_verdicts_clusters

    @property
    def support(self) -> Support:
        return support_for(self.grouping.numbers, self.verdict)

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
        in_use = () if self.frame is None else self.frame.columns
        labels = [str(name) for name in self._label_columns if name in in_use]
        return labels + self.doubtful_marks

    @property
    def _label_columns(self) -> tuple[Hashable, ...]:
        return self.judged.label_columns if isinstance(self.judged, Evidence) else ()

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """The observations on a border."""
        if self.judged and self.has_the_verdicts_clusters:
            return self.judged.doubtful
        d, numbers = self.tree.distances, self.grouping.numbers
        if self.grouping.k < 2:
            return ()
        if self.grouping.procedure.keeps_order:
            return tuple(d.names[beside_zone_borders(d, numbers)])
        return tuple(d.names[on_borders(d, numbers)])

    @cached_property
    def silhouettes(self) -> pd.Series | None:
        try:
            return silhouette(self.grouping.distances, self.groups)
        except InputError:  # one cluster, or one for each observation
            return None

    @cached_property
    def curves(self) -> Curves | None:
        """For the method that gave the clusters. A tree that leaves some rows as noise has none."""
        d, most = self.tree.distances, MAX_SCORED * (1 if self.grouping.k <= MAX_SCORED else 2)
        if partition := self.answer.partition:
            return curves_of(sample_for(d, partition, self.seed), partition, most, self.seed)
        if self.tree.method.places_everyone:
            return curves_of(d, self.tree, most, self.seed)
        return None

    @property
    def curve_panels(self) -> dict[str, Scatter]:
        """With a ring at the number of clusters that there are."""
        if not self.curves or self.curves.silhouettes.empty:
            return {}
        k, method = self.grouping.k, self.answer.partition or self.tree
        elbow = elbow_plot(self.curves.within_ss, k)
        silhouettes = index_plot("Mean silhouette", self.curves.silhouettes, k)
        return {
            "elbow": replace(elbow, title=f"{elbow.title}: {method.title}"),
            "silhouettes": replace(
                silhouettes, title="Mean silhouette", y=replace(silhouettes.y, title="Silhouette")
            ),
        }

    @property
    def has_verdicts_stability(self) -> bool:
        """The verdict judges how stable its own clusters are, and two measures could disagree."""
        return isinstance(self.judged, Evidence) and self.has_the_verdicts_clusters

    @cached_property
    def jaccard_stability(self) -> Floats:
        repeat = self.answer.repeated(self.seed)
        if self.has_verdicts_stability or not repeat:
            return np.full(self.grouping.k, np.nan)
        return jaccard_stability(self.grouping, repeat, self.seed)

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
        names = [self.names.get(number, "") for number in range(1, self.grouping.k + 1)]
        colouring = colouring_of(self.grouping, self.tree.names)
        return replace(colouring, names=names) if self.names else colouring

    @property
    def dendrogram(self) -> Dendrogram:
        """With its line where it was put, if a level line gives the clusters."""
        tree, cut = self.tree, self.answer.cut
        if self.answer.other:
            return for_print(with_strip(dendrogram(tree), self.colouring), tree)
        return for_print(cut_dendrogram(cut) if cut.is_level else dendrogram(tree, cut.k), tree)

    @property
    def drawn_known(self) -> pd.Series | None:
        few = self.known is not None and self.known.nunique(dropna=False) <= MAX_KNOWN
        return self.known if few else None

    @property
    def shapes(self) -> Known | None:
        return known_groups(self.drawn_known, self.tree.names, coloured=False)


def as_measured(loaded: LoadedFile, tree: Hierarchy) -> pd.DataFrame | Distances:
    table, points = loaded.data, tree.distances.points
    if not points or not isinstance(table, pd.DataFrame) or len(points.variables) == table.shape[1]:
        return table
    return table[points.variables]
