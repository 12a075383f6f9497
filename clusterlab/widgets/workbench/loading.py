"""The first half of the workbench: from a file, through any questions about it, to a first tree."""

from collections.abc import Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any, Self
from uuid import UUID, uuid4

from clusterlab.errors import Ambiguity, InputError, Remedy, choose
from clusterlab.prose.words import listing, printable
from clusterlab.reading.content import load
from clusterlab.reading.options import Options
from clusterlab.report.intake import RESHAPING, Intake
from clusterlab.report.starting import suitable_start
from clusterlab.widgets.explore import MAX_SPECIMENS, Explorer
from clusterlab.widgets.states.base import Download, State, gesture
from clusterlab.widgets.states.scene import Control, Scene, button, new_row, upload
from clusterlab.widgets.states.source import Source
from clusterlab.widgets.states.tree_states import DISTANCE_SETTINGS, CutState, TreeState
from clusterlab.widgets.workbench.saved_work import MAX_SAVED_BYTES, SUFFIX
from clusterlab.widgets.workbench.sheet import COLUMNS, ROLES, sheet_scene

MAX_EARLIER = 5  # each holds its distances and its trees
OPTIONS = (*vars(Options()), "form", "missing", "rare")  # the controls on how to read the file
SOURCES = [
    upload("upload", "Upload a file"),
    upload("upload", "or paste cells here", "paste"),
    Control(kind="path", name="open_path", label="or type a path, then Enter"),
]


def choices_of(cut: CutState | None) -> dict[str, Any]:
    return {name: getattr(cut, name) for name in TreeState.SETTINGS} if cut else {}


def _changes(before: Mapping[str, Any], cut: CutState) -> str:
    """In the words of the controls."""
    changed = [each for each in cut.tree_controls() if each.value != before[each.name]]
    said = (
        f"{each.label} is now {dict(each.options).get(each.value, 'on' if each.value else 'off')}"
        for each in changed
    )
    return f"{listing(said)}." if changed else ""


def _keeping(
    own: Mapping[str, Any], start: CutState, suitable: Mapping[str, Any]
) -> tuple[CutState, str]:
    """As many of the learner's choices as still apply, and why the rest do not."""
    measuring = {name: value for name, value in own.items() if name in DISTANCE_SETTINGS}
    linkage = {name: value for name, value in own.items() if name not in DISTANCE_SETTINGS}
    refusal = ""
    for kept in (own, measuring, linkage):
        try:
            return start.set(**{**suitable, **kept}), refusal
        except InputError as error:
            refusal = refusal or error.problem
    return start.set(**suitable), refusal


def _with_line_of(old: CutState, new: CutState) -> CutState:
    """At its old height if that still gives as many groups, and otherwise wherever does."""
    if new.tree.k_at(old.cut_height) == old.k:
        return new.set(cut_height=old.cut_height)
    return new.set(k=new.tree.nearest_k(old.k))


class Loading(State):
    AIMED = (*State.AIMED, "answer", "go_back")

    work: UUID = field(default_factory=uuid4)  # the same for as long as one file is worked on
    intake: Intake | None = None
    trouble: InputError | None = None  # why that file cannot be clustered yet
    earlier: tuple[Any, ...] = ()  # finished work that can be had back, the latest first
    page: tuple[int, int] = (0, 0)  # the first row and column on show
    chosen: bool = False  # whether the learner has changed the analysis that we started from
    why: str = ""  # for our choices, or for a change to the learner's
    explained: Mapping[str, Any] = field(default_factory=dict)  # the choices that `why` is about
    kind: str = ""
    cut: CutState | None = None

    @property
    def ready(self) -> bool:
        return bool(
            self.intake and not self.trouble and (self.intake.missing or not self.intake.gaps)
        )

    def loaded(self) -> tuple[Intake, CutState]:
        if self.trouble:
            raise InputError(self.trouble.problem)
        if not (self.ready and self.intake and self.cut):
            raise InputError("Load a table first, and decide about any missing values.")
        return self.intake, self.cut

    def file_scene(self) -> Scene:
        if not self.intake:
            return Scene(controls=SOURCES, status="No table yet. Upload, paste or give a path.")
        shares = self.cut.measured.shares if self.ready and self.cut else {}
        scene = sheet_scene(self.intake, self.trouble, self.page, shares)
        ways_back = [
            button("go_back", f"Back to {printable(each.intake.title)} as it was", i)
            for i, each in enumerate(self.earlier)
        ]
        controls = [*SOURCES, *ways_back, *scene.controls]
        if not self.trouble:
            current = self.ready and choices_of(self.cut) == self.explained
            return replace(scene, controls=controls, feedback=self.why if current else "")
        answers = [button("answer", each.label, i) for i, each in enumerate(self.trouble.remedies)]
        controls = [*answers, new_row(), *controls]
        return replace(scene, controls=controls, question=self.trouble.problem)

    def after(self, name: str, *values: Any) -> State | Download:
        if name in OPTIONS:
            return self.choosing(name, *values)
        return super().after(name, *values)

    def choosing(self, option: str, value: Any) -> Self:
        if option in RESHAPING:
            return replace(self, page=(0, 0)).taking(self._file().afresh(option, value))
        return self.taking(self._file().plus(option, value))

    def opening_file(self, title: str, content: bytes, path: Path | None) -> Self:
        return self.opening(Intake(title, content, path))

    def opening(self, intake: Intake) -> Self:
        """Another table, with none of the choices that were made for this one."""
        return type(self)(earlier=self._finished_work()).taking(intake)

    def _finished_work(self) -> tuple[Any, ...]:
        mine = [replace(self, earlier=())] if self.ready else []
        return (*mine, *self.earlier)[:MAX_EARLIER]

    def taking(self, intake: Intake) -> Self:
        """The same file, read in another way. The learner's choices stay, if they still can."""
        state = replace(self, intake=intake, trouble=None)
        try:
            if len(intake.data) > MAX_SPECIMENS and not intake.distances:
                remedy = Remedy(f"Use a random {MAX_SPECIMENS:,}", "sample", MAX_SPECIMENS)
                limit = f"The workbench takes at most {MAX_SPECIMENS:,} specimens"
                turn = Remedy("The observations are in columns", "transpose", True)
                raise Ambiguity(f"{limit}, and this table has {len(intake.data):,}.", remedy, turn)
            if state.ready:
                return replace(state._analysed(intake), earlier=self._without_way_back())
        except InputError as trouble:
            row, column = state.page
            page = row, trouble.cell[1] // COLUMNS * COLUMNS if trouble.cell else column
            state = replace(state, trouble=trouble, page=page)
        return replace(state, earlier=self._finished_work())

    def _without_way_back(self) -> tuple[Any, ...]:
        """Once a question about this file is answered, the work from before it goes on here."""
        return tuple(each for each in self.earlier if each.cut is not self.cut)

    def _analysed(self, intake: Intake) -> Self:
        source = Source(intake.data, "The workbench", MAX_SPECIMENS, intake.known_groups)
        start = Explorer(source=source, known=intake.known)
        kind = "distances" if intake.distances else intake.table.attrs["kind"]
        suitable, why = suitable_start(intake)
        before = choices_of(self.cut)
        if self.cut and self.chosen and kind == self.kind:
            cut, refusal = _keeping(before, start, suitable)
            why = f"{_changes(before, cut)} {refusal}" if refusal else ""
            return replace(
                self, cut=_with_line_of(self.cut, cut), why=why, explained=choices_of(cut)
            )
        cut = start.set(**suitable, k=1)  # no groups are shown until they have been looked for
        if self.cut and self.chosen:
            why = f"{_changes(before, cut)} {why}".strip()
        return replace(self, cut=cut, chosen=False, why=why, explained=choices_of(cut), kind=kind)

    def _file(self) -> Intake:
        if not self.intake:
            raise InputError("Load a table first.")
        return self.intake

    @gesture
    def upload(self, title: str, content: bytes) -> Self:
        return self.opening_file(title, content, None)

    @gesture
    def open_path(self, typed: str) -> Self:
        if not (typed := typed.strip().strip("\"'")):
            raise InputError("Type the path of a file, such as shells.csv.")
        path = Path(typed)
        limit = MAX_SAVED_BYTES if path.suffix == SUFFIX else None
        return self.opening_file(path.name, load(typed, limit), path.expanduser().resolve())

    @gesture
    def answer(self, index: int) -> Self:
        if not self.trouble or index >= len(self.trouble.remedies):
            raise InputError("That question has been answered already.")
        _, option, value = self.trouble.remedies[index]
        return self.choosing(option, value)

    @gesture
    def role(self, heading: str, role: str) -> Self:
        intake = self._file().with_role(heading, choose("role", role, ROLES))
        if role == "measurement" and self.ready:
            if heading in self._file().rare_species:
                raise InputError(f"{heading!r} is rare. To use it, change Rare species.")
            if heading in self._file().dropped_columns:
                raise InputError(f"{heading!r} has gaps. To use it, change Missing values.")
        return self.taking(intake)

    @gesture
    def row(self, line: int, wanted: bool) -> Self:
        if wanted and self.ready and line in self._file().dropped_lines:
            raise InputError(f"Line {line} has gaps. To use it, change Missing values.")
        return self.taking(self._file().with_row(line, wanted))

    @gesture
    def show_rows(self, first: int) -> Self:
        return replace(self, page=(first, self.page[1]))

    @gesture
    def show_columns(self, first: int) -> Self:
        return replace(self, page=(self.page[0], first))

    @gesture
    def reread(self) -> Self:
        return self.opening(Intake(self._file().title, self._file().content, self._file().path))

    @gesture
    def go_back(self, index: int = 0) -> Self:
        if index >= len(self.earlier):
            raise InputError("There is no such earlier work.")
        wanted = self.earlier[index]
        others = tuple(each for each in self._finished_work() if each is not wanted)
        return replace(wanted, earlier=others)
