"""The first half of the workbench: from a file, through any questions about it, to a first tree."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path
from typing import Any, Self

from clusterlab.errors import Ambiguity, InputError, Remedy, choose
from clusterlab.reading.formats import load
from clusterlab.reading.intake import RESHAPING, Intake
from clusterlab.reading.options import Options
from clusterlab.widgets.explore import MOST_SPECIMENS, Explorer
from clusterlab.widgets.machinery.scene import Control, Scene, button, new_row, upload
from clusterlab.widgets.machinery.sheet import COLUMNS, ROLES, sheet_scene
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.state import Download, State, gesture
from clusterlab.widgets.machinery.tree_states import MEASURING, Cutting, Growing

OPTIONS = (*vars(Options()), "form", "missing", "rare")  # the controls on how to read the file
SOURCES = [
    upload("upload", "Upload a file"),
    upload("upload", "or paste cells here", "paste"),
    Control(kind="path", name="open_path", label="or type a path, then Enter"),
]


def _choices(cut: Cutting | None) -> dict[str, Any]:
    return {name: getattr(cut, name) for name in Growing.SETTINGS} if cut else {}


class Loading(State):
    AIMED = (*State.AIMED, "answer")

    intake: Intake | None = None
    trouble: InputError | None = None  # why that file cannot be clustered yet
    before: Any = None  # the last state that was ready, while there is trouble
    page: tuple[int, int] = (0, 0)  # the first row and column on show
    suited: Mapping[str, Any] = field(default_factory=dict)  # the choices that we started from
    why: str = ""
    cut: Cutting | None = None

    @property
    def ready(self) -> bool:
        return bool(
            self.intake and not self.trouble and (self.intake.missing or not self.intake.gaps)
        )

    def loaded(self) -> tuple[Intake, Cutting]:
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
        controls = [*SOURCES, *scene.controls]
        if not self.trouble:
            ours = self.ready and _choices(self.cut) == self.suited
            return replace(scene, controls=controls, feedback=self.why if ours else "")
        answers = [button("answer", each.label, i) for i, each in enumerate(self.trouble.remedies)]
        if self.before:
            answers.append(button("go_back", f"Back to {self.before.intake.title} as it was"))
        controls = [*answers, new_row(), *controls]
        return replace(scene, controls=controls, question=self.trouble.problem)

    def after(self, name: str, *values: Any) -> State | Download:
        if name in OPTIONS:
            return self.choosing(name, *values)
        return super().after(name, *values)

    def choosing(self, option: str, value: Any) -> Self:
        if option in RESHAPING:
            return self.taking(self._file().afresh(option, value))
        return self.taking(self._file().plus(option, value), keeping=option != "form")

    def taking(self, intake: Intake, keeping: bool = False) -> Self:
        """`keeping`: it is the same table, so the page and the learner's choices stay."""
        state = replace(self, intake=intake, trouble=None, before=None)
        if not keeping:
            state = replace(state, page=(0, 0), cut=None, suited={})
        try:
            if len(intake.data) > MOST_SPECIMENS and not intake.distances:
                remedy = Remedy(f"Use a random {MOST_SPECIMENS:,}", "sample", MOST_SPECIMENS)
                limit = f"The workbench takes at most {MOST_SPECIMENS:,} specimens"
                raise Ambiguity(f"{limit}, and this table has {len(intake.data):,}.", remedy)
            return state._analysed(intake) if state.ready else state
        except InputError as trouble:
            row, column = state.page
            page = row, trouble.cell[1] // COLUMNS * COLUMNS if trouble.cell else column
            before = self if self.ready else self.before
            return replace(state, trouble=trouble, page=page, before=before)

    def _analysed(self, intake: Intake) -> Self:
        """Until the learner makes a choice of their own, ours follow the table."""
        source = Source(intake.data, "The workbench", MOST_SPECIMENS, intake.known_groups)
        start, (suitable, why) = Explorer(source=source, known=intake.known), intake.suitable()
        cut = start.set(**suitable)
        suited, own = _choices(cut), _choices(self.cut)
        if self.cut:
            if own == self.suited:
                own = suited
            elif intake.needs_gower or own["metric"] == self.suited.get("metric") == "gower":
                own |= {name: suited[name] for name in MEASURING}
            for kept in (own, {**own, "method": "average"}):  # which may no longer be possible
                with suppress(InputError):
                    cut = start.set(**kept)
                    cut = cut.set(k=cut.tree.nearest_k(self.cut.k))
                    break
        return replace(self, cut=cut, suited=suited, why=why)

    def _file(self) -> Intake:
        if not self.intake:
            raise InputError("Load a table first.")
        return self.intake

    @gesture
    def upload(self, title: str, content: bytes) -> Self:
        return self.taking(Intake(title, content))

    @gesture
    def open_path(self, typed: str) -> Self:
        if not (typed := typed.strip().strip("\"'")):
            raise InputError("Type the path of a file, such as shells.csv.")
        path = Path(typed)
        return self.taking(Intake(path.name, load(typed), path.expanduser().resolve()))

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
        return self.taking(intake, keeping=True)

    @gesture
    def row(self, line: int, wanted: bool) -> Self:
        if wanted and self.ready and line in self._file().dropped_lines:
            raise InputError(f"Line {line} has gaps. To use it, change Missing values.")
        return self.taking(self._file().with_row(line, wanted), keeping=True)

    @gesture
    def show_rows(self, first: int) -> Self:
        return replace(self, page=(first, self.page[1]))

    @gesture
    def show_columns(self, first: int) -> Self:
        return replace(self, page=(self.page[0], first))

    @gesture
    def reread(self) -> Self:
        return self.taking(Intake(self._file().title, self._file().content, self._file().path))

    @gesture
    def go_back(self) -> Self:
        return self.before or self
