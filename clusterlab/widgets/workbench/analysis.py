"""The workbench's analysis: the user's choices, what `analyse` makes of them, and its picture."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self  # noqa: TID251 (for input that is not yet checked)

from clusterlab.errors import InputError, choose, whole_number
from clusterlab.plots.panels import Invitation
from clusterlab.prose.words import listing
from clusterlab.report import account
from clusterlab.report.analysis import Analysis
from clusterlab.report.answer import Answer
from clusterlab.report.choices import (
    DISTANCE_CHOICES,
    LINE,
    LINE_CHOICES,
    VERDICT,
    Choices,
    sources_of_groups,
)
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.naming import with_names
from clusterlab.report.study import Study, analyse, chosen_cut
from clusterlab.trees.cuts import nearest_cut
from clusterlab.trees.density import MAX_NEIGHBOURS, Density
from clusterlab.widgets.explore import Explorer
from clusterlab.widgets.states.base import OWN, Frozen
from clusterlab.widgets.states.tree_states import CutState
from clusterlab.widgets.workbench.saved_work import SavedWork

ANALYSIS_SETTINGS = ("groups_from", *CutState.SETTINGS)
UNTESTED = Invitation(
    "These clusters are untested. To test them, press Test these clusters.",
    "test",
    otherwise="These clusters are untested. In a notebook you can test them.",
)
VERDICTS_COLOURS = Invitation(
    "The colours are the verdict's clusters. Move the phenon line to cut the tree instead.",
    "k",
    otherwise="The colours are the verdict's clusters.",
)
LOST_FUNCTION = "You used a Python function of your own, which a file cannot hold. Choose it again."
MAX_PARTITION_K = 20  # a partition is fitted for each k that the line passes
NONE_MEANS = {"metric": "euclidean", "transform": "none"}  # in a setting. In Choices it is open
# If a new table cannot take every choice, these are given up, from the first to the last.
GIVEN_UP = [
    ("groups_from",),
    ("method",),
    DISTANCE_CHOICES,
    ("groups_from", "method", *DISTANCE_CHOICES, *LINE_CHOICES),
]


class AnalysisState(Frozen):
    study: Study
    choices: Choices
    result: Analysis  # while it is pending, this only stands in for the analysis
    explorer: CutState  # the picture of it
    pending: bool  # whether it waits for a test for clusters
    note: str = ""  # on a change that the user did not ask for

    @classmethod
    def of(cls, study: Study, choices: Choices, before: CutState | None = None) -> Self:
        """The tree is shown at once. If its clusters depend on a test, they come in `complete`."""
        _check_size_of_partition(choices)
        pending = not study.is_ready_for(choices)
        result = _standing_in(study, choices, before) if pending else analyse(study, choices)
        explorer = _explorer(study, before).showing(result.answer)
        if choices.neighbours and not isinstance(explorer.tree.method, Density):
            explorer = replace(explorer, neighbours=choices.neighbours)
        # The picture's tree has the colours that the clusters had before.
        result = replace(result, answer=replace(result.answer, cut=explorer.cut))
        return cls(study=study, choices=choices, result=result, explorer=explorer, pending=pending)

    @property
    def groups_from(self) -> str:
        return self.choices.groups_from or (VERDICT if self.result.answer.other else LINE)

    @property
    def settings(self) -> dict[str, object]:
        of_cut = {name: self.explorer.value_of(name) for name in CutState.SETTINGS}
        return {"groups_from": self.groups_from, **of_cut}

    @property
    def reason(self) -> str:
        return self.note or self.study.reason(self.explorer.tree)

    def noting(self, note: str) -> Self:
        return replace(self, note=f"{self.note} {note}".strip())

    # Testing

    def complete(self) -> Self:
        if not self.pending:
            return self
        study = self.study.ready_for(Choices())
        state = self._as_far_as_possible(study, self.choices, wait=True)
        return replace(state, note=f"{self.note} {state.note}".strip())

    def tested(self) -> Self:
        if self.result.judged:
            return self
        state = self.of(self.study.tested(self.explorer.tree), self.choices, self.explorer)
        return replace(state, note=self.note)

    # The user's choices

    def with_settings(self, given: Mapping[str, object]) -> Self:
        """A new choice is taken or refused. An earlier line or linkage may give way to it."""
        choices = self._choices_with(given)
        study = self.study.ready_for(choices) if choices.groups_from == VERDICT else self.study
        candidates = [choices]
        if "metric" in given and "method" not in given:
            candidates.append(choices.without("method"))
        holds_line = not any(name in given for name in LINE_CHOICES)
        state, refusal = self._first_possible(study, candidates, holds_line)
        return state.noting(f"{self._changes(state, given)} {refusal}")

    def _choices_with(self, given: Mapping[str, object]) -> Choices:
        wanted = {name: self._as_choice(name, value) for name, value in given.items()}
        choices = self.choices
        if any(name in given for name in LINE_CHOICES):
            choices = choices.without(*LINE_CHOICES)
        if choices.groups_from == VERDICT:  # its clusters follow neither the tree nor the line
            choices = choices.without("groups_from")
        choices = replace(choices, **wanted)
        if wanted.get("cut_height") is None or wanted.get("k") is not None:
            return choices
        # From now on it is the number of clusters that holds when the tree changes.
        return replace(choices, k=chosen_cut(self.study.tree(choices), choices).cut.k)

    def _as_choice(self, name: str, value: object) -> Any:
        if name == "groups_from":
            return choose("source of clusters", value, sources_of_groups())
        if name == "neighbours":
            return whole_number("The number of neighbours", value, 1, MAX_NEIGHBOURS)
        if name in self.explorer.own and value == OWN:
            return self.explorer.own[name]
        return NONE_MEANS.get(name) if value is None else value

    def with_names(self, given: Mapping[int, str]) -> Self:
        numbers, keys = self.result.grouping.numbers, self.study.loaded.keys
        choices = replace(self.choices, names=with_names(self.choices.names, given, numbers, keys))
        return replace(self.of(self.study, choices, self.explorer), note=self.note)

    def with_only_names(self, given: Mapping[int, str]) -> Self:
        if not isinstance(given, Mapping):
            raise InputError("Give each cluster's number and its name, as in {1: 'Large'}.")
        return self.with_names({**dict.fromkeys(self.result.names, ""), **given})

    def of_file(self, loaded: LoadedFile) -> Self:
        """The same file, read in another way. The user's choices stay if they still can."""
        study = self.study.of_file(loaded)
        if _kind(loaded) == _kind(self.study.loaded):
            return self._as_far_as_possible(study, self.choices)
        state = self.of(study, Choices(names=self.choices.names))
        changes = self._changes(state) if self.choices.made else ""
        return state.noting(f"{changes} {state.reason}" if changes else "")

    def restored(self, saved: SavedWork) -> Self:
        """A later release may find another first answer, but the work opens as it was."""
        kept = {name: saved.settings[name] for name in ANALYSIS_SETTINGS}
        kept = {name: value for name, value in kept.items() if value != OWN}
        on_screen = Choices(names=saved.names)
        on_screen = replace(on_screen, **{name: self._as_choice(name, kept[name]) for name in kept})
        open_ones = [name for name in ANALYSIS_SETTINGS if name not in saved.chosen]
        choices = replace(on_screen.without(*open_ones), rule=saved.rule)

        state = self._as_far_as_possible(self.study, choices, wait=True)
        if not kept.items() <= state.settings.items():
            state = self._as_far_as_possible(self.study, on_screen, wait=True)
        state = state.tested() if saved.tested else state
        return state.noting("" if len(kept) == len(ANALYSIS_SETTINGS) else LOST_FUNCTION)

    def _as_far_as_possible(self, study: Study, choices: Choices, wait: bool = False) -> Self:
        candidates = [choices, *(choices.without(*names) for names in GIVEN_UP)]
        state, refusal = self._first_possible(study, candidates, holds_line=True, wait=wait)
        return state.noting(f"{self._changes(state)} {refusal}" if refusal else "")

    def _first_possible(
        self, study: Study, candidates: Sequence[Choices], holds_line: bool, wait: bool = False
    ) -> tuple[Self, str]:
        """With the reason why the first candidate is not possible, if it is not."""
        refusals: list[InputError] = []
        for choices in candidates:
            try:
                choices = self._with_line_held(study, choices) if holds_line else choices
                ready = study.ready_for(choices) if wait else study
                reason = refusals[0].problem if refusals else ""
                return self.of(ready, choices, self.explorer), reason
            except InputError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _with_line_held(self, study: Study, choices: Choices) -> Choices:
        """If the new tree lacks the user's cut, the nearest number of clusters takes its place."""
        tree = study.tree(choices)
        if not choices.fixes_the_line:
            return choices
        try:
            chosen_cut(tree, choices)
        except InputError:
            nearest = nearest_cut(tree, choices.k or self.explorer.cut.k).k
            return replace(choices.without(*LINE_CHOICES), k=nearest)
        return choices

    def _changes(self, new: "AnalysisState", asked: Collection[str] = ()) -> str:
        """In the words of the controls."""
        before, said = self.settings, []
        for control in new.explorer.tree_controls():
            if control.name not in asked and new.settings[control.name] != before[control.name]:
                on_or_off = "on" if control.value else "off"
                value = dict(control.options).get(control.value, on_or_off)
                said.append(f"{control.label} is now {value}")
        return f"{listing(said)}." if said else ""

    # In words

    @property
    def support(self) -> str:
        """Whether the clusters deserve belief."""
        if self.pending:
            return "Looking for the best clusters…"
        return self.result.support.sentence if self.result.judged else UNTESTED

    def explanation(self, with_marks: bool) -> list[str]:
        """How the clusters came to be there, what sets them apart, and how firm they are."""
        if self.pending:
            return []
        result = self.result
        lines = [*account.stability(result), self._origin(), *account.number_of_clusters(result)]
        lines += account.basis(result)
        if with_marks:
            lines += account.marks(result)
        return [line for line in [*lines, *account.doubts(result)] if line]

    def _origin(self) -> str:
        answer = self.result.answer
        if self.groups_from == VERDICT:
            return VERDICTS_COLOURS
        method = answer.other.words if answer.other else ""
        return f"{method} {answer.in_short}".strip()


def _check_size_of_partition(choices: Choices) -> None:
    partition = choices.partition
    if partition and isinstance(choices.k, int) and choices.k > MAX_PARTITION_K:
        raise InputError(f"{partition.title} makes at most {MAX_PARTITION_K} clusters here.")


def _standing_in(study: Study, choices: Choices, before: CutState | None) -> Analysis:
    """The tree, with the clusters that were chosen, or as many as there were, or else none."""
    tree = study.tree(choices)
    if choices.fixes_the_line:
        answer = chosen_cut(tree, choices)
    else:
        answer = Answer(nearest_cut(tree, before.cut.k if before else 1))
    return Analysis.of(study.loaded, answer, None)


def _explorer(study: Study, before: CutState | None) -> CutState:
    if before and before.source is study.source:
        return before
    return Explorer(source=study.source, known=study.loaded.known, own=before.own if before else {})


def _kind(loaded: LoadedFile) -> str:
    return "distances" if loaded.distances else loaded.reading.table.kind.name
