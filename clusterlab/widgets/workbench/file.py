"""The workbench's file: how it is read, what stops it being clustered, and the cells on show."""

from collections.abc import Hashable, Mapping
from dataclasses import field, replace
from typing import Self
from uuid import UUID, uuid4

from clusterlab.errors import Ambiguity, InputError, Remedy, check_size, choose
from clusterlab.reading.options import Options
from clusterlab.report.loaded_file import RESHAPING, LoadedFile
from clusterlab.widgets.explore import MAX_ROWS
from clusterlab.widgets.states.base import Frozen
from clusterlab.widgets.states.scene import Control, Scene, button, new_row, upload
from clusterlab.widgets.workbench.sheet import COLUMNS, ROLES, sheet_scene

OPTIONS = (*vars(Options()), "form", "missing", "rare")  # the controls on how to read the file
SOURCES = [
    upload("upload", "Upload a file"),
    upload("upload", "or paste cells here", "paste"),
    Control(kind="path", name="open_path", label="or type a path, then Enter"),
]


class File(Frozen):
    work: UUID = field(default_factory=uuid4)  # the same for as long as one file is worked on
    loaded: LoadedFile | None = None
    trouble: InputError | None = None  # why it cannot be clustered yet
    first_row: int = 0  # of those on show
    first_column: int = 0

    @property
    def ready(self) -> bool:
        """Whether it can be clustered: it was read, and any missing values have been decided on."""
        if not self.loaded or self.trouble:
            return False
        return bool(self.loaded.missing) or not self.loaded.gaps

    @property
    def title(self) -> str:
        loaded = self.required()
        sheet = loaded.options.sheet
        return loaded.title if sheet is None else f"{loaded.title}, sheet {sheet}"

    @property
    def is_work(self) -> bool:
        """A file that was refused is not, until the user has begun to mend it."""
        return bool(self.loaded and (self.ready or self.loaded.has_choices))

    def required(self) -> LoadedFile:
        if not self.loaded:
            raise InputError("Load a table first.")
        return self.loaded

    def read_as(self, loaded: LoadedFile) -> Self:
        """A file that cannot be read is kept with its trouble, so that the learner can mend it."""
        file = replace(self, loaded=loaded, trouble=None)
        try:
            _check_size(loaded)
        except InputError as trouble:
            return file.with_trouble(trouble)
        return file

    def with_trouble(self, trouble: InputError) -> Self:
        """Turned to the columns that hold the cell at fault."""
        if not trouble.cell:
            return replace(self, trouble=trouble)
        column = trouble.cell[1]
        return replace(self, trouble=trouble, first_column=column // COLUMNS * COLUMNS)

    def with_option(self, option: str, value: object) -> Self:
        if option in RESHAPING:
            first_page = replace(self, first_row=0, first_column=0)
            return first_page.read_as(self.required().afresh(option, value))
        return self.read_as(self.required().plus(option, value))

    def with_answer(self, index: int) -> Self:
        """With one of the remedies that its trouble offers."""
        if not self.trouble or index >= len(self.trouble.remedies):
            raise InputError("That question has been answered already.")
        _, option, value = self.trouble.remedies[index]
        return self.with_option(option, value)

    def with_role(self, heading: str, role: str) -> Self:
        loaded = self.required()
        changed = loaded.with_role(heading, choose("role", role, ROLES))
        if role == "measurement" and self.ready:
            if heading in loaded.rare_species:
                raise InputError(f"{heading!r} is rare. To use it, change Rare species.")
            if heading in loaded.dropped_columns:
                raise InputError(f"{heading!r} has gaps. To use it, change Missing values.")
        return self.read_as(changed)

    def with_row(self, line: int, wanted: bool) -> Self:
        loaded = self.required()
        if wanted and self.ready and line in loaded.dropped_lines:
            raise InputError(f"Line {line} has gaps. To use it, change Missing values.")
        return self.read_as(loaded.with_row(line, wanted))

    def scene(self, shares: Mapping[Hashable, float], ways_back: list[Control]) -> Scene:
        """`shares` has each variable's part in the distances. `ways_back` lead to earlier work."""
        if not self.loaded:
            return Scene(controls=SOURCES, status="No table yet. Upload, paste or give a path.")
        page = self.first_row, self.first_column
        scene = sheet_scene(self.loaded, self.trouble, page, shares)
        controls = [*SOURCES, *ways_back, *scene.controls]
        if not self.trouble:
            return replace(scene, controls=controls)
        answers = [button("answer", each.label, i) for i, each in enumerate(self.trouble.remedies)]
        controls = [*answers, new_row(), *controls]
        return replace(scene, controls=controls, question=self.trouble.problem)


def _check_size(loaded: LoadedFile) -> None:
    rows = len(loaded.data)
    if loaded.distances:
        check_size("The workbench", rows, MAX_ROWS)
    elif rows > MAX_ROWS:
        sample = Remedy(f"Use a random {MAX_ROWS:,}", "sample", MAX_ROWS)
        transpose = Remedy("The observations are in columns", "transpose", True)
        limit = f"The workbench takes at most {MAX_ROWS:,} observations"
        raise Ambiguity(f"{limit}, and this table has {rows:,}.", sample, transpose)
