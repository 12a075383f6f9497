"""The whole workbench: a file, its groups, a view of them, and the exports."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.partitions.methods import as_partition
from clusterlab.plots.layouts.maps import with_arrows
from clusterlab.plots.layouts.printing import LIES, PAPERS, of_unfitting
from clusterlab.plots.panels import Plate, Scatter
from clusterlab.prose.python import Namer, groups_code
from clusterlab.prose.words import printable
from clusterlab.report.first_answer import are_the_verdicts
from clusterlab.report.intake import Intake
from clusterlab.report.memberships import memberships
from clusterlab.widgets.states.base import OWN, Download, State, gesture
from clusterlab.widgets.states.scene import (
    Control,
    Line,
    Scene,
    button,
    menu,
    new_row,
    toggle,
    upload,
)
from clusterlab.widgets.states.tree_states import CutState
from clusterlab.widgets.workbench import saved_work
from clusterlab.widgets.workbench.answering import VERDICT, Answering, sources_of_groups
from clusterlab.widgets.workbench.exports import EXPORTS, Look, exported
from clusterlab.widgets.workbench.loading import OPTIONS, Loading, choices_of
from clusterlab.widgets.workbench.placing import placed, read_like
from clusterlab.widgets.workbench.saved_work import SavedWork
from clusterlab.widgets.workbench.views import VIEWS, seen_as, verdict_scene

MAX_OFFERS = 3  # columns to treat as labels
LOOKS = ("view", "arrows", "printed_at", "tree_lies")  # the settings that change no cluster
LOST_FUNCTION = "You used a Python function of your own, which a file cannot hold. Choose it again."
ABOUT_THE_CUT = ("snap", "move_line", "select")  # gestures, besides its settings


class Workbench(Answering):
    SETTINGS = (*LOOKS, "groups_from", *CutState.SETTINGS)

    view: str = "tree"
    arrows: bool = False
    printed_at: str = "page"
    tree_lies: str = "auto"
    placing: tuple[Intake, InputError] | None = None  # a file of new rows, and what stops it
    placed: tuple[str, ...] = ()  # where they went, until the next change

    @cached_property
    def shown(self) -> Answering:
        """The verdict's view has its own groups, and gives the learner's back afterwards."""
        verdict = self.verdict if self.view == "verdict" else None
        if (
            verdict
            and verdict.has_groups
            and not are_the_verdicts(self.loaded()[1].grouping.numbers, verdict)
        ):
            return self.grouped_by(VERDICT)
        return self

    @property
    def look(self) -> Look:
        return Look(self.printed_at, self.tree_lies, self.arrows, diagram=self.view == "diagram")

    def setting(self, name: str) -> Any:
        if name in CutState.SETTINGS:
            return getattr(self.cut, name, None)
        return super().setting(name)

    def python(self, name: Namer) -> str:
        if not self.ready:
            return ""
        return groups_code(self.shown.loaded()[1].grouping.python, name(self.table, "table"))

    def scene(self) -> Scene:
        top = self.file_scene()
        if not (self.ready and self.cut):
            return Scene(controls=[], status="", above=top, subject=top.question)
        scene = (
            verdict_scene(self.shown.analysis) if self.view == "verdict" else self.cut.whole_scene()
        )
        lists_indicators = self.view == "heat" and self.shown.analysis.counts is not None
        standing, *how = self.shown.account(with_marks=not lists_indicators)
        unfitting = of_unfitting(self.cut.source.names, PAPERS[self.printed_at], self.tree_lies)
        return replace(
            scene,
            above=replace(top, explanation=[*top.explanation, *unfitting]),  # beside the exports
            controls=self._controls(scene),
            plate=self._with_arrows(scene.plate),
            line=self.phenon_line(),
            question=self.placing[1].problem if self.placing else "",
            feedback=standing,
            explanation=[
                *self.placed,
                *how * (self.view != "verdict"),
                *scene.explanation,
            ],
            subject=f"{self.view} {top.status}",
            pending=self.pending,
        )

    def _controls(self, scene: Scene) -> list[Control]:
        papers = {name: paper.title for name, paper in PAPERS.items()}
        grouping = [menu("groups_from", "Groups from", self.groups_from, sources_of_groups())]
        arrows = [toggle("arrows", "Arrows", self.arrows)] if self._has_arrows(scene.plate) else []
        return [
            *self._answers_on_placing(),
            *(button("download", f"⤓ {label}", kind) for kind, label in EXPORTS.items()),
            button("download_work", "⤓ Work, to open later"),
            upload("place", "Place new specimens"),
            menu("printed_at", "Printed width", self.printed_at, papers),
            menu("tree_lies", "Printed tree", self.tree_lies, LIES),
            new_row(),
            menu("view", "Show", self.view, VIEWS),
            *grouping * (self.view != "verdict"),
            *(control for control in scene.controls if control.name != "known"),
            *arrows,
            *self._next_step(),
        ]

    def _answers_on_placing(self) -> list[Control]:
        if not self.placing:
            return []
        remedies = enumerate(self.placing[1].remedies)
        answers = [button("answer_on_placing", each.label, i) for i, each in remedies]
        return [*answers, button("cancel_placing", "Cancel"), new_row()]

    def _next_step(self) -> list[Control]:
        if self.pending:
            return [button("complete", "Find the best groups")]
        if not self.verdict:
            return [button("test", "Test these clusters")]
        headings = self.shown.analysis.suspected_labels[:MAX_OFFERS]
        offers = [
            button("as_label", f"Treat {printable(each)} as a label", each) for each in headings
        ]
        if metric := getattr(self.verdict, "suggested_metric", None):
            offers.append(button("try_metric", f"Try the {metric} distance", metric))
        return offers

    @gesture
    def try_metric(self, metric: str) -> Self:
        state = self.set(metric=metric, standardize=False).judged()
        return state.set(k=state.verdict.k) if state.verdict and state.verdict.has_groups else state

    @gesture
    def as_label(self, heading: str) -> Self:
        return self.role(heading, "label")

    def _has_arrows(self, plate: Plate) -> bool:
        return (
            self.view != "verdict" and "map" in plate.panels and not self.loaded()[1].source.given
        )

    def _with_arrows(self, plate: Plate) -> Plate:
        if not (self.arrows and self._has_arrows(plate)):
            return plate
        specimens = plate.panels["map"]
        assert isinstance(specimens, Scatter)
        pointed = with_arrows(specimens, self.loaded()[1].distances.points)
        return replace(plate, panels={**plate.panels, "map": pointed})

    def phenon_line(self) -> Line | None:
        if not (self.ready and self.cut) or self.view == "verdict":
            return None
        # What is said of the groups depends on where the line is.
        return replace(self.cut.phenon_line(), reshapes=True)

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        quick = self.ready and not self.pending and self.groups_from in ("line", VERDICT)
        return self.cut.likely_gestures(scene) if self.cut and quick else []

    def taking(self, intake: Intake) -> Self:
        state = replace(super().taking(intake), placed=(), placing=None)
        if not state.ready:
            return state
        try:
            return state._in_view(self.view)
        except InputError as refusal:
            return replace(state._in_view("tree"), why=f"{state.why} {refusal.problem}".strip())

    def opening_file(self, title: str, content: bytes, path: Path | None) -> Self:
        if saved_work.is_saved_work(title, content):
            return self._restored(saved_work.decode(content, title))
        return super().opening_file(title, content, path)

    def to_save(self) -> SavedWork:
        if not self.intake:
            raise InputError("Load a table first.")
        if not (self.ready and self.cut) or self.pending:
            return SavedWork(self.intake)
        settings = {name: self.setting(name) for name in self.SETTINGS}
        verdict = self.verdict
        scalings_tested = 0 if not verdict else 2 if getattr(verdict, "both_scalings", False) else 1
        return SavedWork(self.intake, settings, self.cut.rule, self.chosen, scalings_tested)

    def _restored(self, saved: SavedWork) -> Self:
        state = self.opening(saved.intake)
        if not (state.ready and saved.settings):
            return state
        settings = dict(saved.settings)
        looks = {name: settings.pop(name) for name in LOOKS}
        if not saved.chosen:
            state = state.complete()
        # A later release may find another first answer, but this work is to open as it was.
        if saved.chosen or any(state.setting(name) != settings[name] for name in settings):
            state = state._with_analysis(settings, saved)
        return state.set(**looks)

    def _with_analysis(self, settings: dict[str, Any], saved: SavedWork) -> Self:
        source, k, height = (settings.pop(name) for name in ("groups_from", "k", "cut_height"))
        own_functions = [name for name, value in settings.items() if value == OWN]
        cut = self.loaded()[1].set(**{n: v for n, v in settings.items() if n not in own_functions})
        cut = replace(cut.move_line(k, height), rule=saved.rule)
        why = LOST_FUNCTION if own_functions else ""
        state = replace(self, cut=cut, chosen=True, why=why, explained=choices_of(cut))
        if saved.scalings_tested:
            state = state.judged(either_scaling=saved.scalings_tested == 2)
        return state.grouped_by(source)

    def after(self, name: str, *values: Any) -> State | Download:
        try:
            if name in OPTIONS or name in vars(Loading):
                return super().after(name, *values)
            if self.pending:
                return self.complete().after(name, *values)
            if name in ABOUT_THE_CUT:
                cut: Any = self.loaded()[1].after(name, *values)
                return replace(self, placed=(), placing=None).with_cut(cut)
            return super().after(name, *values)
        except InputError as error:  # every remedy here is a control, so none is given in Python
            raise InputError(error.problem) from None

    def set(self, **given: Any) -> Self:
        if partition := as_partition(given.get("method")):  # as the command takes it
            given = {name: value for name, value in given.items() if name != "method"}
            given["groups_from"] = partition.name
        state = replace(self.complete(), placed=(), placing=None)
        if of_cut := {name: given.pop(name) for name in CutState.SETTINGS if name in given}:
            state = state.with_settings(of_cut)
        if "groups_from" in given:
            state = replace(state.grouped_by(given.pop("groups_from")), chosen=True)
        return super(Workbench, state).set(**given)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = replace(
            self,
            arrows=yes_or_no("arrows", self.arrows),
            printed_at=choose("printed width", self.printed_at, PAPERS),
            tree_lies=choose("way for the tree to lie", self.tree_lies, LIES),
        )
        return state._in_view(choose("view", self.view, VIEWS))

    def _in_view(self, view: str) -> Self:
        state = self.complete().judged() if view == "verdict" else self
        return replace(state, view=view, cut=seen_as(view, state.loaded()[1]))

    def export(self, kind: str) -> bytes:
        return exported(kind, self.shown.analysis, self.look)

    @gesture
    def download(self, kind: str) -> Download:
        state = self.ready_for(kind)
        name = f"{Path(self.loaded()[0].title).stem}-clusters.{kind}"
        return Download(name, state.export(kind), state)

    def ready_for(self, kind: str) -> Self:
        """A report has the verdict in it, so the screen must then have it too."""
        return self.judged() if kind.lower() == "html" else self

    @gesture
    def download_work(self) -> Download:
        name = Path(self.loaded()[0].title).stem + saved_work.SUFFIX
        return Download(name, saved_work.encode(self.to_save()))

    @gesture
    def test(self) -> Self:
        return self.judged()

    @gesture
    def place(self, title: str, content: bytes) -> Self | Download:
        return self._placing(read_like(self.loaded()[0], title, content))

    @gesture
    def answer_on_placing(self, index: int) -> Self | Download:
        if not self.placing or index >= len(self.placing[1].remedies):
            raise InputError("That question has been answered already.")
        new, question = self.placing
        _, option, value = question.remedies[index]
        return self._placing(new.plus(option, value))

    @gesture
    def cancel_placing(self) -> Self:
        return replace(self, placing=None)

    def _placing(self, new: Intake) -> Self | Download:
        try:
            groups, said = placed(new, self.loaded()[0], self.shown.analysis)
        except InputError as question:
            return replace(self, placing=(new, question), placed=())
        shown = replace(self, placing=None, placed=tuple(said))
        return Download(f"{Path(new.title).stem}-placed.csv", memberships(groups, None), shown)
