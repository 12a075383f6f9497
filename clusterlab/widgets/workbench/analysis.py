"""The workbench's analysis: a table's tree, which clusters are taken, and the verdict on them."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from clusterlab.errors import InputError, choose
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones
from clusterlab.partitions.methods import PARTITIONS
from clusterlab.prose.words import listing
from clusterlab.report import account
from clusterlab.report.analysis import Analysis, as_measured
from clusterlab.report.first_answer import Answer, are_the_verdicts, first_answer, verdict_on
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.starting import reason_for, suitable_start
from clusterlab.tables.distances import Distances
from clusterlab.widgets.explore import MAX_ROWS, Explorer
from clusterlab.widgets.states.base import OWN, Frozen
from clusterlab.widgets.states.source import Source
from clusterlab.widgets.states.tree_states import DISTANCE_SETTINGS, CutState, TreeState
from clusterlab.widgets.workbench.saved_work import SavedWork

LINE, VERDICT = "line", "verdict"
UNTESTED = "These clusters are untested. To test them, press Test these clusters."
LOST_FUNCTION = "You used a Python function of your own, which a file cannot hold. Choose it again."
MAX_PARTITION_K = 20  # a partition is run again whenever the line moves


def sources_of_groups() -> dict[str, str]:
    partitions = {name: each.title for name, each in PARTITIONS.items()}
    return {LINE: "The phenon line", VERDICT: "The verdict", **partitions}


class AnalysisState(Frozen):
    """An analysis that is still being chosen. `result` is what a report is made from."""

    loaded: LoadedFile
    cut: CutState
    groups_from: str = LINE
    chosen: bool = False  # whether the learner has changed the analysis that we started from
    first: Answer | None = None  # what it opened on. None until that has been worked out
    verdicts: Mapping[Any, Verdict | Zones] = field(default_factory=dict)  # by what each judged
    why: str = ""  # for our choices, or for a change to the learner's
    explained: Mapping[str, Any] = field(default_factory=dict)  # the choices that `why` is about

    @classmethod
    def start(cls, loaded: LoadedFile) -> Self:
        """The tree that suits the table. No clusters are shown until they have been looked for."""
        suitable, why = suitable_start(loaded)
        return cls(loaded=loaded, cut=_explorer(loaded).set(**suitable, k=1))._because(why)

    @property
    def pending(self) -> bool:
        return not (self.chosen or self.first)

    @property
    def table(self) -> pd.DataFrame | Distances:
        return as_measured(self.loaded, self.cut.tree)

    @property
    def verdict(self) -> Verdict | Zones | None:
        """On the distances that are on screen, if it has been asked for."""
        return self.verdicts.get(_verdict_key(self.cut))

    @property
    def reason(self) -> str:
        """Why the settings are as they are, until the learner changes one."""
        return self.why if _tree_settings(self.cut) == self.explained else ""

    @cached_property
    def result(self) -> Analysis:
        cut = self.cut
        if self.groups_from == VERDICT:
            chosen_by = ""
        elif self.first and not self.chosen:
            chosen_by = self.first.chosen_by
        else:
            chosen_by = cut.rule or "user"
        answer = Answer(cut.tree, cut.k, cut.cut_height, chosen_by, cut.other)
        return Analysis.of(self.loaded, answer, self.verdict)

    def _because(self, why: str) -> Self:
        return replace(self, why=why, explained=_tree_settings(self.cut))

    def noting(self, refusal: InputError) -> Self:
        """With the reason why one of the learner's choices could not be kept."""
        return replace(self, why=f"{self.why} {refusal.problem}".strip())

    # Testing

    def complete(self) -> Self:
        """Find the first answer. The tree is on screen already."""
        if not self.pending:
            return self
        start = self.cut.tree
        verdict = verdict_on(self.table, start, either_scaling=True)
        first = first_answer(start, verdict)
        cut = _showing(self.cut, first)
        answered = replace(
            self,
            cut=cut,
            first=first,
            groups_from=VERDICT if first.other else LINE,
            verdicts={_verdict_key(cut): verdict},
        )
        return answered._because(reason_for(first, start, self.why))

    def tested(self, either_scaling: bool = False) -> Self:
        if self.verdict:
            return self
        verdict = verdict_on(self.table, self.cut.tree, either_scaling=either_scaling)
        return replace(self, verdicts={**self.verdicts, _verdict_key(self.cut): verdict})

    def untested(self) -> Self:
        return replace(self, first=None, verdicts={})

    # The learner's choices

    def with_settings(self, given: Mapping[str, Any]) -> Self:
        """We start on Ward's method, so it gives way to a metric that it cannot use."""
        if self.cut.method == "ward" and "metric" in given and "method" not in given:
            average = self.cut.set(**given, method="average")
            if not average.distances.is_euclidean:
                why = (
                    "Linkage is now Average (UPGMA), since Ward's method needs Euclidean distances."
                )
                return self.with_cut(average)._because(why)
        return self.with_cut(self.cut.set(**given))

    def with_cut(self, cut: CutState) -> Self:
        """After a change to the tree or its line, which the verdict's clusters do not follow."""
        old = self.cut
        same_line = (cut.k, cut.cut_height, cut.rule) == (old.k, old.cut_height, old.rule)
        if cut.tree is old.tree and same_line:
            return replace(self, cut=cut)
        source = LINE if self.groups_from == VERDICT else self.groups_from
        return replace(self, cut=cut, chosen=True).grouped_by(source)

    def grouped_by(self, source: str) -> Self:
        source = choose("source of clusters", source, sources_of_groups())
        state, cut = self, replace(self.cut, other=None)
        if source == VERDICT:
            state = self.tested()
            verdict = state.verdict
            if not (verdict and verdict.has_groups):
                raise InputError("The verdict found no clusters. To read it, choose it under Show.")
            cut = replace(cut.set(k=cut.tree._nearest_k(verdict.k)), other=verdict.grouping)
        elif source != LINE:
            partition = PARTITIONS[source]
            if cut.k > MAX_PARTITION_K:
                raise InputError(
                    f"{partition.title} makes at most {MAX_PARTITION_K} clusters here."
                )
            cut = replace(cut, other=partition.group(cut.distances, max(cut.k, 1)))
        return replace(state, cut=cut, groups_from=source)

    def with_verdicts_groups(self) -> Self:
        """If the verdict found any, and they are not those that are taken already."""
        verdict = self.verdict
        if not (verdict and verdict.has_groups):
            return self
        if are_the_verdicts(self.cut.grouping.numbers, verdict):
            return self
        return self.grouped_by(VERDICT)

    def restored(self, saved: SavedWork) -> Self:
        """With the choices that were saved."""
        settings = {name: saved.settings[name] for name in TreeState.SETTINGS}
        kept = {name: value for name, value in settings.items() if value != OWN}
        cut = self.cut.set(**kept).move_line(saved.settings["k"], saved.settings["cut_height"])
        state = replace(self, cut=replace(cut, rule=saved.rule), chosen=True)
        state = state._because("" if kept == settings else LOST_FUNCTION)
        if saved.scalings_tested:
            state = state.tested(either_scaling=saved.scalings_tested == 2)
        return state.grouped_by(saved.settings["groups_from"])

    @property
    def scalings_tested(self) -> int:
        """By the verdict: none, the one on screen, or both."""
        if not self.verdict:
            return 0
        return 2 if isinstance(self.verdict, Verdict) and self.verdict._both_scalings else 1

    # The same file, read in another way

    def carried_over(self, loaded: LoadedFile) -> Self:
        """The learner's choices stay if they still can, and the verdicts if the table is the same."""
        state = self._settings_carried_over(loaded)
        if _same(self.table, state.table):
            state = replace(state, first=self.first, verdicts=self.verdicts)
            if self.first and not self.chosen:  # only the labels have changed
                return replace(self, loaded=loaded, cut=_showing(state.cut, self.first))
        try:
            return state.grouped_by(self.groups_from if state.chosen else LINE)
        except InputError as refusal:
            return state.grouped_by(LINE).noting(refusal)

    def _settings_carried_over(self, loaded: LoadedFile) -> Self:
        if not self.chosen:
            return self.start(loaded)
        before = _tree_settings(self.cut)
        if _kind(loaded) != _kind(self.loaded):
            state = self.start(loaded)
            return state._because(f"{_changes(before, state.cut)} {state.why}".strip())
        cut, refusal = _keeping(before, loaded)
        why = f"{_changes(before, cut)} {refusal}" if refusal else ""
        cut = _with_line_of(self.cut, cut)
        return type(self)(loaded=loaded, cut=cut, chosen=True)._because(why)

    # In words

    @property
    def standing(self) -> str:
        """Whether the clusters deserve belief."""
        if self.pending:
            return "Looking for the best clusters…"
        return self.result.standing.sentence if self.verdict else UNTESTED

    def explanation(self, with_marks: bool) -> list[str]:
        """How the clusters came to be there, what sets them apart, and how firm they are."""
        if self.pending:
            return []
        lines = [*self._origin(), *account.basis(self.result)]
        if with_marks:
            lines += account.marks(self.result)
        return [*lines, *account.firmness(self.result)]

    def _origin(self) -> list[str]:
        if self.groups_from == VERDICT:
            return [
                "The colours are the verdict's clusters. Move the phenon line to cut the tree instead."
            ]
        if self.cut.other:
            return [self.cut.other.words]
        return [self.first.in_short] if self.first and not self.chosen else []


def _explorer(loaded: LoadedFile) -> CutState:
    source = Source(loaded.data, "The workbench", MAX_ROWS, loaded.known_groups)
    return Explorer(source=source, known=loaded.known)


def _kind(loaded: LoadedFile) -> str:
    return "distances" if loaded.distances else loaded.table.attrs["kind"]


def _tree_settings(cut: CutState) -> dict[str, Any]:
    return {name: getattr(cut, name) for name in TreeState.SETTINGS}


def _showing(cut: CutState, answer: Answer) -> CutState:
    return replace(cut.showing(answer.tree, answer.k, answer.height), other=answer.other)


def _keeping(own: Mapping[str, Any], loaded: LoadedFile) -> tuple[CutState, str]:
    """As many of the learner's choices as still apply, and why the rest do not."""
    start = _explorer(loaded)
    suitable, _ = suitable_start(loaded)
    distance = {name: value for name, value in own.items() if name in DISTANCE_SETTINGS}
    linkage = {name: value for name, value in own.items() if name not in DISTANCE_SETTINGS}
    refusal = ""
    for kept in (own, distance, linkage):
        try:
            return start.set(**{**suitable, **kept}), refusal
        except InputError as error:
            refusal = refusal or error.problem
    return start.set(**suitable), refusal


def _with_line_of(old: CutState, new: CutState) -> CutState:
    """At its old height if that still gives as many clusters, and otherwise wherever does."""
    if new.tree._k_at(old.cut_height) == old.k:
        return new.set(cut_height=old.cut_height)
    return new.set(k=new.tree._nearest_k(old.k))


def _changes(before: Mapping[str, Any], cut: CutState) -> str:
    """In the words of the controls."""
    said = []
    for control in cut.tree_controls():
        if control.value != before[control.name]:
            on_or_off = "on" if control.value else "off"
            value = dict(control.options).get(control.value, on_or_off)
            said.append(f"{control.label} is now {value}")
    return f"{listing(said)}." if said else ""


def _verdict_key(cut: CutState) -> Any:
    """All that a verdict depends on."""
    return cut.recipe, cut.tree._family.keeps_order


def _same(old: pd.DataFrame | Distances, new: pd.DataFrame | Distances) -> bool:
    return isinstance(old, pd.DataFrame) and isinstance(new, pd.DataFrame) and old.equals(new)
