"""The middle of the workbench: which groups are on screen, and what the verdict says of them."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from clusterlab.errors import InputError, choose
from clusterlab.evidence.verdict import Verdict
from clusterlab.evidence.zones import Zones
from clusterlab.partitions.methods import PARTITIONS
from clusterlab.report import account
from clusterlab.report.analysis import Analysis, as_measured
from clusterlab.report.first_answer import Answer, first_answer, of_choice, verdict_on
from clusterlab.report.intake import Intake
from clusterlab.report.starting import reason_for
from clusterlab.tables.distances import Distances
from clusterlab.widgets.states.base import gesture
from clusterlab.widgets.states.tree_states import CutState
from clusterlab.widgets.workbench.loading import Loading, choices_of

LINE, VERDICT = "line", "verdict"
UNTESTED = "These clusters are untested. To test them, press Test these clusters."
MAX_PARTITION_K = 20  # for a partition, which is run again whenever the line moves


def sources_of_groups() -> dict[str, str]:
    partitions = {name: each.title for name, each in PARTITIONS.items()}
    return {LINE: "The phenon line", VERDICT: "The verdict", **partitions}


class Answering(Loading):
    groups_from: str = LINE
    first: Answer | None = None  # what it opened on. None until that has been worked out
    verdicts: Mapping[Any, Verdict | Zones] = field(default_factory=dict)  # by what each judged

    @property
    def pending(self) -> bool:
        return self.ready and not (self.chosen or self.first)

    @gesture
    def complete(self) -> Self:
        """Find the first answer. The tree is on screen already."""
        if not self.pending:
            return self
        start = self.loaded()[1]
        verdict = verdict_on(self.table, start.tree, either_scaling=True)
        first = first_answer(start.tree, verdict)
        cut = replace(start.showing(first.tree, first.k, first.height), other=first.other)
        why = reason_for(first, start.tree, self.why)
        return replace(
            self,
            cut=cut,
            first=first,
            groups_from=VERDICT if first.other else LINE,
            verdicts={_question(cut): verdict},
            why=why,
            explained=choices_of(cut),
        )

    @property
    def table(self) -> pd.DataFrame | Distances:
        intake, cut = self.loaded()
        return as_measured(intake, cut.tree)

    @property
    def verdict(self) -> Verdict | Zones | None:
        """On the distances that are on screen, if it has been asked for."""
        return self.verdicts.get(_question(self.loaded()[1]))

    def judged(self, either_scaling: bool = False) -> Self:
        if self.verdict:
            return self
        cut = self.loaded()[1]
        verdict = verdict_on(self.table, cut.tree, either_scaling=either_scaling)
        return replace(self, verdicts={**self.verdicts, _question(cut): verdict})

    def taking(self, intake: Intake) -> Self:
        state = super().taking(intake)
        if not state.ready:
            return state
        if not (self.ready and _same(self.table, state.table)):
            state = replace(state, first=None, verdicts={})
        elif not self.chosen and self.first and state.cut:  # only the labels have changed
            cut = state.cut.showing(self.first.tree, self.first.k, self.first.height)
            return replace(
                state,
                cut=replace(cut, other=self.first.other),
                why=self.why,
                explained=self.explained,
            )
        try:
            return state.grouped_by(self.groups_from if state.chosen else LINE)
        except InputError as refusal:
            return replace(state.grouped_by(LINE), why=f"{state.why} {refusal.problem}".strip())

    def with_settings(self, given: Mapping[str, Any]) -> Self:
        """We start on Ward's method, so it gives way to a metric that it cannot use."""
        cut = self.loaded()[1]
        if cut.method == "ward" and "metric" in given and "method" not in given:
            average = cut.set(**given, method="average")
            if not average.distances.is_euclidean:
                why = "Linkage is now Average (UPGMA), since Ward's method needs straight-line distances."
                return replace(self.with_cut(average), why=why, explained=choices_of(average))
        return self.with_cut(cut.set(**given))

    def with_cut(self, cut: CutState) -> Self:
        """After a change to the tree or its line, which the verdict's groups do not follow."""
        old = self.loaded()[1]
        state = replace(self, cut=cut)
        if cut.tree is old.tree and (cut.k, cut.cut_height, cut.rule) == (
            old.k,
            old.cut_height,
            old.rule,
        ):
            return state
        return replace(state, chosen=True).grouped_by(
            LINE if self.groups_from == VERDICT else self.groups_from
        )

    def grouped_by(self, source: str) -> Self:
        source = choose("source of groups", source, sources_of_groups())
        state, cut = self, replace(self.loaded()[1], other=None)
        if source == VERDICT:
            state = self.judged()
            verdict = state.verdict
            if not (verdict and verdict.has_groups):
                raise InputError("The verdict found no groups. To read it, choose it under Show.")
            cut = replace(cut.set(k=cut.tree.nearest_k(verdict.k)), other=verdict.grouping)
        elif source != LINE:
            partition = PARTITIONS[source]
            if cut.k > MAX_PARTITION_K:
                raise InputError(f"{partition.title} makes at most {MAX_PARTITION_K} groups here.")
            cut = replace(cut, other=partition.group(cut.distances, max(cut.k, 1)))
        return replace(state, cut=cut, groups_from=source)

    @cached_property
    def analysis(self) -> Analysis:
        intake, cut = self.loaded()
        chosen = of_choice(cut.rule, "group" if cut.other else cut.tree.family.noun)
        if self.first and not self.chosen:
            chosen = self.first.chosen
        if self.groups_from == VERDICT:
            chosen = ""
        answer = Answer(cut.tree, cut.k, cut.cut_height, chosen, cut.other)
        return Analysis.of(intake, answer, self.verdict)

    def account(self, with_marks: bool) -> list[str]:
        """Whether the groups on screen deserve belief, and how they came to be there."""
        if self.pending:
            return ["Looking for the best groups…"]
        analysis = self.analysis
        return [
            analysis.standing.sentence if self.verdict else UNTESTED,
            *self._how(self.loaded()[1]),
            *account.basis(analysis),
            *(account.marks(analysis) if with_marks else []),
            *account.firmness(analysis),
        ]

    def _how(self, cut: CutState) -> list[str]:
        if self.groups_from == VERDICT:
            return [
                "The colours are the verdict's groups. Move the phenon line to cut the tree instead."
            ]
        if cut.other:
            return [cut.other.words]
        return [self.first.in_short] if self.first and not self.chosen else []


def _question(cut: CutState) -> Any:
    """All that a verdict depends on."""
    return cut.recipe, cut.tree.family.keeps_order


def _same(old: pd.DataFrame | Distances, new: pd.DataFrame | Distances) -> bool:
    return isinstance(old, pd.DataFrame) and isinstance(new, pd.DataFrame) and old.equals(new)
