"""The workbench's state: a file, an analysis of it and a view of that. It routes their gestures."""

from dataclasses import field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from clusterlab.errors import InputError
from clusterlab.partitions.methods import as_partition
from clusterlab.prose.python import Namer, as_text
from clusterlab.prose.words import printable
from clusterlab.reading.content import load
from clusterlab.report.analysis import Analysis
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.memberships import memberships
from clusterlab.tables.distances import Distances
from clusterlab.widgets.states.base import Download, State, gesture
from clusterlab.widgets.states.offers import Offer, offer
from clusterlab.widgets.states.scene import Line, Scene, button
from clusterlab.widgets.states.tree_states import COMMON_METHODS, CutState
from clusterlab.widgets.workbench import saved_work
from clusterlab.widgets.workbench.analysis import LINE, VERDICT, AnalysisState
from clusterlab.widgets.workbench.exports import exported
from clusterlab.widgets.workbench.file import OPTIONS, File
from clusterlab.widgets.workbench.placing import placed, read_like
from clusterlab.widgets.workbench.saved_work import SavedWork
from clusterlab.widgets.workbench.view import VIEW_SETTINGS, View

MAX_EARLIER = 5  # each holds its distances and its trees
ANALYSIS_SETTINGS = ("groups_from", *CutState.SETTINGS)
CUT_GESTURES = ("snap", "move_line", "select")
# These may replace the table, so they do not wait for its first answer.
FILE_GESTURES = (
    "upload",
    "open_path",
    "reread",
    "go_back",
    "answer",
    "role",
    "row",
    "show_rows",
    "show_columns",
)


class Workbench(State):
    SETTINGS = (*VIEW_SETTINGS, *ANALYSIS_SETTINGS)
    AIMED = (*State.AIMED, "answer", "go_back")

    file: File = field(default_factory=File)
    # While a question about the file is open, this keeps the choices from before it.
    analysis_state: AnalysisState | None = None
    view: View = field(default_factory=View)
    earlier: tuple[Any, ...] = ()  # finished workbenches that can be had back, the latest first

    @property
    def current(self) -> AnalysisState:
        """The analysis of the file as it is now read. With none, this refuses and says why."""
        if self.file.trouble:
            raise InputError(self.file.trouble.problem)
        if not (self.file.ready and self.analysis_state):
            raise InputError("Load a table first, and decide about any missing values.")
        return self.analysis_state

    @cached_property
    def shown(self) -> AnalysisState:
        return self.view.shown(self.current)

    @property
    def analysis(self) -> Analysis:
        return self.current.result

    @property
    def pending(self) -> bool:
        return self.file.ready and self.current.pending

    def setting(self, name: str) -> Any:
        if name in VIEW_SETTINGS:
            return self.view.settings[name]
        if name == "groups_from":
            return self.analysis_state.groups_from if self.analysis_state else LINE
        return self.analysis_state.cut.setting(name) if self.analysis_state else None

    def python(self, name: Namer) -> str:
        if not self.file.ready:
            return ""
        procedure = self.shown.cut.grouping.procedure
        return procedure.groups_code(name(self.current.table, "table"), name)

    def standard_python(self, name: Namer) -> str:
        data = self.current.table
        table = name(data, "table") + (".square()" if isinstance(data, Distances) else "")
        return as_text(self.shown.cut.grouping.procedure.standard_script(table))

    def scene(self) -> Scene:
        ways_back = [
            button("go_back", f"Back to {printable(each.file.loaded.title)} as it was", i)
            for i, each in enumerate(self.earlier)
        ]
        if not self.file.ready:
            top = self.file.scene({}, ways_back)
            return Scene(controls=[], status="", above=top, subject=top.question)
        analysis = self.current
        top = self.file.scene(analysis.cut.measured.shares, ways_back)
        notes = [*top.explanation, *self.view.printing_notes(analysis)]  # beside the exports
        return replace(
            self.view.scene(self.shown),
            above=replace(top, feedback=analysis.reason, explanation=notes),
            subject=f"{self.view.name} {top.status}",
            pending=analysis.pending,
        )

    def phenon_line(self) -> Line | None:
        return self.view.phenon_line(self.current) if self.file.ready else None

    def offers(self) -> list[Offer]:
        k = self.current.cut.k
        return [
            offer("k", values=range(max(k - 1, 2), k + 3)),
            offer("view", values=["tree", "heat", "verdict"]),
            offer("arrows"),
            offer("groups_from", values=[LINE, "kmeans"]),
            offer("standardize"),
            offer("method", values=COMMON_METHODS),
        ]

    def position(self) -> dict[str, Any]:
        analysis = self.current
        tested = bool(analysis.verdict), analysis.scalings_tested, analysis.chosen
        return super().position() | {
            "cut_height": None,
            "rule": analysis.cut.rule,
            "tested": tested,
        }

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        if not self.file.ready or self.pending:
            return []
        if self.current.groups_from not in (LINE, VERDICT):  # a partition is too slow to preview
            return []
        return self.current.cut.likely_gestures(scene)

    def after(self, name: str, *values: Any) -> State | Download:
        try:
            if name in OPTIONS:
                return self._with_file(self.file.with_option(name, *values))
            if self.pending and name not in FILE_GESTURES:
                return self.complete().after(name, *values)
            if name in CUT_GESTURES:
                cut: Any = self.current.cut.after(name, *values)
                analysis = self.current.with_cut(cut)
                return replace(self, analysis_state=analysis, view=self.view.without_new_rows())
            return super().after(name, *values)
        except InputError as error:  # every remedy here is a control, so none is given in Python
            raise InputError(error.problem) from None

    def set(self, **given: Any) -> Self:
        if partition := as_partition(given.get("method")):  # as the command takes it
            del given["method"]
            given["groups_from"] = partition.name
        analysis = self.current.complete()
        if cut_settings := {name: given.pop(name) for name in CutState.SETTINGS if name in given}:
            analysis = analysis.with_settings(cut_settings)
        if "groups_from" in given:
            analysis = replace(analysis.grouped_by(given.pop("groups_from")), chosen=True)
        return self._showing(analysis, self.view.with_settings(given))

    def _showing(self, analysis: AnalysisState, view: View) -> Self:
        return replace(self, analysis_state=view.prepared(analysis), view=view.without_new_rows())

    # The file

    @gesture
    def upload(self, title: str, content: bytes) -> Self:
        return self._open_file(title, content, None)

    @gesture
    def open_path(self, typed: str) -> Self:
        if not (typed := typed.strip().strip("\"'")):
            raise InputError("Type the path of a file, such as shells.csv.")
        path = Path(typed)
        limit = saved_work.MAX_SAVED_BYTES if path.suffix == saved_work.SUFFIX else None
        return self._open_file(path.name, load(typed, limit), path.expanduser().resolve())

    @gesture
    def reread(self) -> Self:
        old = self.file.required()
        return self._opened(LoadedFile(old.title, old.content, old.path))

    @gesture
    def go_back(self, index: int = 0) -> Self:
        if index >= len(self.earlier):
            raise InputError("There is no such earlier work.")
        wanted = self.earlier[index]
        others = tuple(each for each in self._finished_work() if each is not wanted)
        return replace(wanted, earlier=others)

    @gesture
    def answer(self, index: int) -> Self:
        return self._with_file(self.file.with_answer(index))

    @gesture
    def role(self, heading: str, role: str) -> Self:
        return self._with_file(self.file.with_role(heading, role))

    @gesture
    def as_label(self, heading: str) -> Self:
        return self.role(heading, "label")

    @gesture
    def row(self, line: int, wanted: bool) -> Self:
        return self._with_file(self.file.with_row(line, wanted))

    @gesture
    def show_rows(self, first: int) -> Self:
        return replace(self, file=replace(self.file, first_row=first))

    @gesture
    def show_columns(self, first: int) -> Self:
        return replace(self, file=replace(self.file, first_column=first))

    def _open_file(self, title: str, content: bytes, path: Path | None) -> Self:
        if saved_work.is_saved_work(title, content):
            return self._restored(saved_work.decode(content, title))
        return self._opened(LoadedFile(title, content, path))

    def _opened(self, loaded: LoadedFile) -> Self:
        """Another table, with none of the choices that were made for this one."""
        empty = type(self)(earlier=self._finished_work())
        return empty._with_file(empty.file.read_as(loaded))

    def _with_file(self, file: File) -> Self:
        """The same file, read in another way. The analysis and the view follow as far as they can."""
        try:
            analysis = self._analysis_of(file.required()) if file.ready else None
        except InputError as trouble:
            file, analysis = file.with_trouble(trouble), None
        if analysis is None:
            view = self.view.without_new_rows()
            return replace(self, file=file, view=view, earlier=self._finished_work())

        # Once a question about this file is answered, the work from before it goes on here.
        others = [each for each in self.earlier if each.analysis_state is not self.analysis_state]
        state = replace(self, file=file, earlier=tuple(others))
        try:
            return state._showing(analysis, self.view)
        except InputError as refusal:
            return state._showing(analysis.noting(refusal), replace(self.view, name="tree"))

    def _analysis_of(self, loaded: LoadedFile) -> AnalysisState:
        if self.analysis_state is None:
            return AnalysisState.start(loaded)
        if not self.file.ready:
            return self.analysis_state.untested().carried_over(loaded)
        return self.analysis_state.carried_over(loaded)

    def _finished_work(self) -> tuple[Any, ...]:
        if not self.file.ready:
            return self.earlier
        return (replace(self, earlier=()), *self.earlier)[:MAX_EARLIER]

    # The analysis

    @gesture
    def complete(self) -> Self:
        return replace(self, analysis_state=self.current.complete()) if self.pending else self

    @gesture
    def test(self) -> Self:
        return self if self.current.verdict else replace(self, analysis_state=self.current.tested())

    @gesture
    def try_metric(self, metric: str) -> Self:
        state = self.set(metric=metric, standardize=False).test()
        verdict = state.current.verdict
        return state.set(k=verdict.k) if verdict and verdict.has_groups else state

    # Saved work and exports

    def to_save(self) -> SavedWork:
        loaded = self.file.required()
        if not self.file.ready or self.pending:
            return SavedWork(loaded)
        settings = {name: self.setting(name) for name in self.SETTINGS}
        analysis = self.current
        return SavedWork(
            loaded, settings, analysis.cut.rule, analysis.chosen, analysis.scalings_tested
        )

    def _restored(self, saved: SavedWork) -> Self:
        state = self._opened(saved.loaded)
        if not (state.file.ready and saved.settings):
            return state
        if not saved.chosen:
            state = state.complete()
        # A later release may find another first answer, but this work is to open as it was.
        differs = any(state.setting(name) != saved.settings[name] for name in ANALYSIS_SETTINGS)
        if saved.chosen or differs:
            state = replace(state, analysis_state=state.current.restored(saved))
        return state.set(**{name: saved.settings[name] for name in VIEW_SETTINGS})

    def ready_for(self, kind: str) -> Self:
        """A report has the verdict in it, so the screen must then have it too."""
        return self.test() if kind.lower() == "html" else self

    def export(self, kind: str) -> bytes:
        return exported(kind, self.shown.result, self.view)

    @gesture
    def download(self, kind: str) -> Download:
        state = self.ready_for(kind)
        name = f"{Path(self.current.loaded.title).stem}-clusters.{kind}"
        return Download(name, state.export(kind), state)

    @gesture
    def download_work(self) -> Download:
        name = Path(self.current.loaded.title).stem + saved_work.SUFFIX
        return Download(name, saved_work.encode(self.to_save()))

    # New observations

    @gesture
    def place(self, title: str, content: bytes) -> Self | Download:
        return self._placing(read_like(self.current.loaded, title, content))

    @gesture
    def answer_on_placing(self, index: int) -> Self | Download:
        if not self.view.placing or index >= len(self.view.placing[1].remedies):
            raise InputError("That question has been answered already.")
        new, question = self.view.placing
        _, option, value = question.remedies[index]
        return self._placing(new.plus(option, value))

    @gesture
    def cancel_placing(self) -> Self:
        return replace(self, view=replace(self.view, placing=None))

    def _placing(self, new: LoadedFile) -> Self | Download:
        try:
            groups, said = placed(new, self.current.loaded, self.shown.result)
        except InputError as question:
            return replace(self, view=replace(self.view, placing=(new, question), placed=()))
        then = replace(self, view=replace(self.view, placing=None, placed=tuple(said)))
        return Download(f"{Path(new.title).stem}-placed.csv", memberships(groups, None), then)
