"""The workbench's state: a file, an analysis of it and a view of that. It routes their gestures."""

from collections.abc import Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any, ClassVar, Self  # noqa: TID251 (for input that is not yet checked)

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.partitions.methods import as_partition
from clusterlab.prose.code import Namer, as_text
from clusterlab.prose.words import printable
from clusterlab.reading.content import load
from clusterlab.reading.options import Options
from clusterlab.report.analysis import Analysis
from clusterlab.report.choices import LINE, VERDICT, Choices
from clusterlab.report.exports import memberships
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.study import Study
from clusterlab.tables.distances import Distances
from clusterlab.widgets.states.base import Download, Position, State, computed_setting, gesture
from clusterlab.widgets.states.scene import Gesture, Line, PageControls, Scene, button
from clusterlab.widgets.states.tree_states import COMMON_METHODS, CutState
from clusterlab.widgets.workbench import saved_work
from clusterlab.widgets.workbench.analysis import ANALYSIS_SETTINGS, AnalysisState
from clusterlab.widgets.workbench.file import OPTIONS, File
from clusterlab.widgets.workbench.placing import placed, read_like
from clusterlab.widgets.workbench.saved_work import SavedWork
from clusterlab.widgets.workbench.view import NAME_BOX, Placing, View, exported

MAX_EARLIER = 5  # each holds its distances and its trees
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
    SETTINGS: ClassVar[Mapping[str, str]] = {**CutState.SETTINGS, **View.SETTINGS}
    AIMED = (*State.AIMED, "answer", "go_back")

    file: File = field(default_factory=File)
    # While a question about the file is open, this keeps the choices from before it.
    analysis_state: AnalysisState | None = None
    view: View = field(default_factory=View)
    earlier: tuple[Self, ...] = ()  # finished work that can be had back, the latest first

    @property
    def current(self) -> AnalysisState:
        """The analysis of the file as it is now read. With none, this refuses and says why."""
        if self.file.trouble:
            raise InputError(self.file.trouble.problem)
        if not (self.file.ready and self.analysis_state):
            raise InputError("Load a table first, and decide about any missing values.")
        return self.analysis_state

    @property
    def analysis(self) -> Analysis:
        return self.current.result

    @property
    def pending(self) -> bool:
        return self.file.ready and self.current.pending

    @property
    @computed_setting
    def groups_from(self) -> str:
        """Where the clusters come from: "line", "verdict", or a partition such as "kmeans"."""
        return self.analysis_state.groups_from if self.analysis_state else LINE

    @property
    @computed_setting
    def cluster_names(self) -> dict[int, str]:
        """A name for each cluster's number, as in {1: "Large", 2: "Small"}."""
        return dict(self.analysis_state.result.names) if self.analysis_state else {}

    def value_of(self, name: str) -> object:
        if name in View.SETTINGS:
            return self.view.settings[name]
        if name in CutState.SETTINGS:
            return self.analysis_state.explorer.value_of(name) if self.analysis_state else None
        return super().value_of(name)

    def python(self, name: Namer) -> str:
        if not self.file.ready:
            return ""
        procedure = self.analysis.grouping.procedure
        return procedure.groups_code(name(self.analysis.table, "table"), name)

    def standard_python(self, name: Namer) -> str:
        data = self.analysis.table
        table = name(data, "table") + (".square()" if isinstance(data, Distances) else "")
        return as_text(self.analysis.grouping.procedure.standard_script(table))

    def scene(self) -> Scene:
        ways_back = [
            button("go_back", f"Back to {printable(each.file.title)} as it was", i)
            for i, each in enumerate(self.earlier)
        ]
        if not self.file.ready:
            top = self.file.scene({}, ways_back)
            return Scene(controls=[], status="", above=top, subject=top.question)
        analysis = self.current
        as_analysed = replace(self.file, loaded=analysis.study.loaded)
        top = as_analysed.scene(analysis.explorer.measured.shares, ways_back)
        notes = [*top.explanation, *self.view.printing_notes(analysis)]  # beside the exports
        return replace(
            self.view.scene(analysis),
            above=replace(top, feedback=analysis.reason, explanation=notes),
            subject=f"{self.view.view} {top.status}",
            pending=analysis.pending,
        )

    def phenon_line(self) -> Line | None:
        return self.view.phenon_line(self.current) if self.file.ready else None

    def page_controls(self) -> list[PageControls]:
        k = self.current.explorer.cut.k
        return [
            PageControls("k", values=range(max(k - 1, 2), k + 3)),
            PageControls("view", values=["tree", "heat", "verdict"]),
            PageControls("arrows"),
            PageControls("groups_from", values=[LINE, "kmeans"]),
            PageControls("standardize"),
            PageControls("method", values=COMMON_METHODS),
        ]

    def position(self) -> Position:
        analysis = self.current
        return super().position() | {
            "cut_height": None,
            "chosen": analysis.choices.made,
            "rule": analysis.choices.rule,
            "tested": sorted(map(repr, analysis.study.verdicts)),
        }

    def likely_gestures(self, scene: Scene) -> list[Gesture]:
        if not self.file.ready or self.pending:
            return []
        if self.current.groups_from not in (LINE, VERDICT):  # a partition is too slow to preview
            return []
        return self.current.explorer.likely_gestures(scene)

    def after(self, name: str, *values: Any) -> Self | Download[Self]:
        try:
            if name == "sheet":
                return self._on_sheet(*values)
            if name in OPTIONS:
                return self.with_file(self.file.with_option(name, *values))
            if self.pending and name not in FILE_GESTURES:
                return self.complete().after(name, *values)
            if name.startswith(NAME_BOX):
                number = int(name.removeprefix(NAME_BOX))
                return self._with_analysis(self.current.with_names({number: values[0]}))
            return super().after(name, *values)
        except InputError as error:  # every remedy here is a control, so none is given in Python
            raise InputError(error.problem) from None

    def set(self, **given: Any) -> Self:
        if partition := as_partition(given.get("method")):  # as the command takes it
            del given["method"]
            given["groups_from"] = partition.name
        analysis = self.current.complete()
        if settings := {name: given.pop(name) for name in ANALYSIS_SETTINGS if name in given}:
            analysis = analysis.with_settings(settings)
        if "cluster_names" in given:
            analysis = analysis.complete().with_only_names(given.pop("cluster_names"))
        return self.showing(analysis, self.view.with_settings(given))

    def _with_analysis(self, analysis: AnalysisState) -> Self:
        return self.showing(analysis, self.view)

    def showing(self, analysis: AnalysisState, view: View) -> Self:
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

    def open_frame(self, frame: pd.DataFrame) -> Self:
        """As a file, so that it can be saved with the work. Nothing about its layout is guessed."""
        has_names = not frame.index.equals(pd.RangeIndex(len(frame))) and frame.index.nlevels == 1
        heading = str(frame.index.name or "row") if has_names else None
        content = frame.to_csv(index=has_names or frame.index.nlevels > 1, index_label=heading)
        options = Options(separator=",", decimal=".", header=True, transpose=False, names=heading)
        return self._opened(LoadedFile("table", content.encode(), options=options))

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
        return self.with_file(self.file.with_answer(index))

    @gesture
    def role(self, heading: str, role: str) -> Self:
        return self.with_file(self.file.with_role(heading, role))

    @gesture
    def as_label(self, heading: str) -> Self:
        return self.role(heading, "label")

    @gesture
    def row(self, line: int, wanted: bool) -> Self:
        return self.with_file(self.file.with_row(line, wanted))

    @gesture
    def show_rows(self, first: int) -> Self:
        return replace(self, file=replace(self.file, first_row=first))

    @gesture
    def show_columns(self, first: int) -> Self:
        return replace(self, file=replace(self.file, first_column=first))

    def _on_sheet(self, sheet: str | None) -> Self:
        """Each sheet is a piece of work of its own, with its own choices."""
        loaded = self.file.required()
        if sheet == loaded.options.sheet:
            return self
        for index, each in enumerate(self.earlier):
            other = each.file.required()
            if other.content == loaded.content and other.options.sheet == sheet:
                return self.go_back(index)
        return self._opened(loaded.afresh("sheet", sheet))

    def _open_file(self, title: str, content: bytes, path: Path | None) -> Self:
        if saved_work.is_saved_work(title, content):
            return self._restored(saved_work.decode(content, title))
        return self._opened(LoadedFile(title, content, path))

    def _opened(self, loaded: LoadedFile) -> Self:
        """Another table, with none of the choices that were made for this one."""
        empty = type(self)(earlier=self._finished_work())
        return empty.with_file(empty.file.read_as(loaded))

    def with_file(self, file: File) -> Self:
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
            return state.showing(analysis, self.view)
        except InputError as refusal:
            analysis = analysis.noting(refusal.problem)
            return state.showing(analysis, replace(self.view, view="tree"))

    def _analysis_of(self, loaded: LoadedFile) -> AnalysisState:
        if self.analysis_state is None:
            return AnalysisState.of(Study.of(loaded), Choices())
        return self.analysis_state.of_file(loaded)

    def _finished_work(self) -> tuple[Self, ...]:
        if not self.file.ready:
            return self.earlier
        return (replace(self, earlier=()), *self.earlier)[:MAX_EARLIER]

    # The analysis

    @gesture
    def complete(self) -> Self:
        return self._with_analysis(self.current.complete()) if self.pending else self

    @gesture
    def test(self) -> Self:
        return self if self.analysis.judged else self._with_analysis(self.current.tested())

    @gesture
    def snap(self, rule: str) -> Self:
        return self._with_analysis(self.current.with_settings({"rule": rule}))

    @gesture
    def move_line(self, k: int, height: float) -> Self:
        settings = self.current.explorer.settings_for_line(k, height)
        return self._with_analysis(self.current.with_settings(settings))

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        explorer = self.current.explorer.select(panel, first, second)
        return replace(self, analysis_state=replace(self.current, explorer=explorer))

    @gesture
    def try_metric(self, metric: str) -> Self:
        return self.set(metric=metric, standardize=False, k=None).complete()

    # Saved work and exports

    def to_save(self) -> SavedWork:
        loaded = self.file.required()
        if not self.file.ready or self.pending:
            return SavedWork(loaded)
        choices = self.current.choices
        return SavedWork(
            loaded,
            settings=self.view.settings | self.current.settings,
            rule=choices.rule,
            chosen=choices.made,
            tested=bool(self.analysis.judged),
            names=choices.names,
        )

    def _restored(self, saved: SavedWork) -> Self:
        state = self._opened(saved.loaded)
        if not (state.file.ready and saved.settings):
            return state
        state = state.complete()
        if saved.version == 1 and (columns := state.current.study.loaded.label_columns):
            # That version's trees kept the columns that the verdict left out.
            state = self._opened(saved.loaded.plus("keep", columns)).complete()
        state = replace(state, analysis_state=state.current.restored(saved))
        return state.set(**{name: saved.settings[name] for name in View.SETTINGS})

    def ready_for(self, kind: str) -> Self:
        """A report has the verdict in it, so the screen must then have it too."""
        return self.test() if kind.lower() == "html" else self

    def export(self, kind: str) -> bytes:
        return exported(kind, self.analysis, self.view)

    @gesture
    def download(self, kind: str) -> Download[Self]:
        state = self.ready_for(kind)
        name = f"{Path(self.current.study.loaded.title).stem}-clusters.{kind}"
        return Download(name, state.export(kind), state)

    @gesture
    def download_work(self) -> Download[Self]:
        name = Path(self.current.study.loaded.title).stem + saved_work.SUFFIX
        return Download(name, saved_work.encode(self.to_save()))

    # New observations

    @gesture
    def place(self, title: str, content: bytes) -> Self | Download[Self]:
        return self._placing(read_like(self.current.study.loaded, title, content))

    @gesture
    def answer_on_placing(self, index: int) -> Self | Download[Self]:
        if not self.view.placing or index >= len(self.view.placing.question.remedies):
            raise InputError("That question has been answered already.")
        new, question = self.view.placing
        _, option, value = question.remedies[index]
        return self._placing(new.plus(option, value))

    @gesture
    def cancel_placing(self) -> Self:
        return replace(self, view=replace(self.view, placing=None))

    def _placing(self, new: LoadedFile) -> Self | Download[Self]:
        try:
            groups, said = placed(new, self.current.study.loaded, self.analysis)
        except InputError as question:
            return replace(self, view=replace(self.view, placing=Placing(new, question), placed=()))
        then = replace(self, view=replace(self.view, placing=None, placed=tuple(said)))
        content = memberships(groups, None, self.analysis.names)
        return Download(f"{Path(new.title).stem}-placed.csv", content, then)
