"""The workbench's file: how it is read, what stops it being clustered, and the cells on show."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import field, replace
from itertools import islice
from typing import Self, TypeVar
from uuid import UUID, uuid4

import pandas as pd

from clusterlab.errors import Ambiguity, InputError, Remedy, check_size, choose
from clusterlab.prose.words import count, printable
from clusterlab.reading.cells import Cells, Grid, as_text
from clusterlab.reading.content import ENCODINGS
from clusterlab.reading.kinds import KINDS
from clusterlab.reading.options import Options
from clusterlab.reading.values import BELOW_LIMIT
from clusterlab.report import gaps
from clusterlab.report.loaded_file import FORMS, RESHAPING, LoadedFile
from clusterlab.tables.observations import without_attrs
from clusterlab.widgets.explore import MAX_ROWS
from clusterlab.widgets.states.base import Frozen
from clusterlab.widgets.states.scene import (
    Control,
    Scene,
    Sheet,
    SheetColumn,
    SheetRow,
    button,
    menu,
    new_row,
    toggle,
    upload,
)

OPTIONS = (*vars(Options()), "form", "missing", "rare")  # the controls on how to read the file
SOURCES = [
    upload("upload", "Upload a file"),
    upload("upload", "or paste cells here", "paste"),
    Control(kind="path", name="open_path", label="or type a path, then Enter"),
]
ROWS, COLUMNS = 30, 25  # on a page
ROLES = {
    "name": "Name",
    "measurement": "Measurement",
    "label": "Label",
    "depth": "Depth or age",
    "known": "Known groups",
    "ignored": "Ignored",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Space", "|": "Bar"}
RARE = {n: f"Drop if in under {n}" for n in (2, 3, 4, 5, 10)}

Made = TypeVar("Made")
Otherwise = TypeVar("Otherwise")
Key = TypeVar("Key")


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
        return bool(self.loaded.missing) or not self.loaded.note_on_remaining_gaps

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
        scene = _sheet_scene(self, shares)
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


def _attempt(stage: Callable[[], Made], otherwise: Otherwise) -> Made | Otherwise:
    """A file that is refused still shows as much as was made of it."""
    try:
        return stage()
    except InputError:
        return otherwise


def _sheet_scene(file: File, shares: Mapping[Hashable, float]) -> Scene:
    """The top of the workbench: the file as it was read, with a control for every decision."""
    loaded, trouble = file.required(), file.trouble
    page = file.first_row, file.first_column
    grid, title = _attempt(lambda: loaded.reading.grid, None), printable(loaded.title)
    matrix = bool(grid and _attempt(lambda: loaded.distances, loaded.form))
    layout = _attempt(lambda: loaded.reading.layout, None) if grid and not matrix else None
    rows = grid.rows if grid else {}
    if layout:
        rows = layout.labelling | layout.rows
    width = max(map(len, rows.values()), default=0)
    headings, roles, aside = [""] * width, [("", "")] * width, None
    if layout:
        headings = list(layout.headings)
        roles = _attempt(lambda: _roles(loaded, trouble), roles)
        aside = dict.fromkeys(layout.labelling, "it holds units or headings")
        aside |= _attempt(lambda: loaded.reading.rows.aside, {})
        aside |= _attempt(lambda: loaded.reading.table.aside, {})
    columns = [
        SheetColumn(heading=heading, role=role, why=why, share=shares.get(heading))
        for heading, (role, why) in zip(headings, roles, strict=True)
    ]
    cells = _rows_on_page(rows, aside, (trouble and trouble.cell) or (0, -1), page)
    if layout and not trouble:  # these stay in their places, as there can be pages of them
        for row in cells:
            if row["line"] in loaded.dropped_lines:
                row["aside"] = "it has missing values"
    sheet = Sheet(columns[page[1] :][:COLUMNS], cells, list(ROLES.items())) if rows else None
    controls = _reading_controls(loaded, grid, matrix)
    controls += _pager("rows", ROWS, len(rows), page[0])
    controls += _pager("columns", COLUMNS, width, page[1])
    if trouble:
        return Scene(controls=controls, status=f"{title}: not read yet", sheet=sheet)
    data, notes, prompt = loaded.measured(mixed=False), list(loaded.notes), ""
    if not matrix and loaded.variables.select_dtypes("number").isna().any().any():
        choices = gaps.options(loaded.variables, loaded.reading.table.kind.abundances)
        controls.append(menu("missing", "Missing values", loaded.missing, choices, none="Choose…"))
    if on_gaps := loaded.note_on_remaining_gaps or loaded.note_on_gaps:
        notes.append(on_gaps)
    if loaded.note_on_remaining_gaps and not loaded.missing:
        prompt = "To go on, choose what to do under Missing values."
    for variable, share in shares.items():
        if len(shares) > 1 and round(share, 2) > 0.5:  # two standardized variables have half each
            notes.append(f"{variable} makes up {share:.0%} of the distances.")
    used = count(data.shape[1], "measurement") if isinstance(data, pd.DataFrame) else "as distances"
    status = f"{title}: {count(len(data), 'observation')}, {used}"
    return Scene(controls=controls, status=status, explanation=notes, prompt=prompt, sheet=sheet)


def _rows_on_page(
    rows: Mapping[int, Cells],
    aside: dict[int, str] | None,
    fault: tuple[int, int],
    page: tuple[int, int],
) -> list[SheetRow]:
    """The row at fault comes first, then those set aside. With no table found, none can be."""
    at_fault = filter(rows.get, fault[:1])
    set_aside = list(aside or ())[:ROWS]
    on_page = list(rows)[page[0] :][:ROWS]
    lines = [*at_fault, *set_aside, *on_page]
    return [
        {
            "line": line,
            "cells": [printable(as_text(cell))[:40] for cell in rows[line][page[1] :][:COLUMNS]],
            "aside": None if aside is None else aside.get(line, ""),
            "fault": fault[1] - page[1] if line == fault[0] else -1,
        }
        for line in dict.fromkeys(lines)
    ]


def _pager(what: str, size: int, total: int, start: int) -> list[Control]:
    firsts = range(0, total, size)[:400]
    pages = {first: f"{first + 1:,} to {min(first + size, total):,}" for first in firsts}
    return [menu(f"show_{what}", f"Showing {what}", start, pages)] if len(pages) > 1 else []


def _roles(loaded: LoadedFile, trouble: InputError | None) -> list[tuple[str, str]]:
    roles, reading = [], loaded.reading
    for heading, (role, why) in zip(reading.layout.headings, reading.columns.roles, strict=True):
        if heading == loaded.known:
            role = "known"
        elif not trouble and heading in loaded.rare_species:
            role, why = "ignored", "it is rare"
        elif not trouble and heading in loaded.dropped_columns:
            role, why = "ignored", "it has missing values"
        elif heading in loaded.label_columns:
            role, why = "ignored", "its few values made clusters"
        elif role == "label" and not (
            trouble or loaded.options.long or heading in loaded.variables
        ):
            role, why = "ignored", "it is a label that was not asked for"
        roles.append((role, why))
    return roles


def _reading_controls(loaded: LoadedFile, grid: Grid | None, matrix: bool) -> list[Control]:
    given, controls = loaded.options, [new_row()]

    def offer(option: str, label: str, choices: Mapping[Key, str]) -> None:
        value = getattr(given if hasattr(given, option) else loaded, option)
        controls.append(menu(option, label, value, choices, none="Automatic"))

    if grid and len(grid.sheets) > 1:
        offer("sheet", "Sheet", {name: name for name in grid.sheets})
    if given.encoding or (grid and grid.guessed):
        offer("encoding", "Encoding", ENCODINGS)
    if not grid or grid.separator:
        offer("separator", "Separator", SEPARATORS)
    offer("decimal", "Decimal mark", {",": "Comma", ".": "Point"})
    offer("form", "The file holds", FORMS)
    if grid and not matrix:
        kind = _attempt(lambda: loaded.reading.table.kind.name, given.kind)
        automatic = "" if kind else "Automatic"
        controls.append(menu("kind", "Kind of table", kind, KINDS, none=automatic))
        lines = {line: f"Line {line}" for line in islice(grid.rows, 60)}
        offer("header", "Headings", {False: "None", **lines})
        if given.header is True:
            top = _attempt(lambda: loaded.reading.layout.top, None)
            controls[-1] = replace(controls[-1], value=top)
        if given.below_limit:
            offer("below_limit", "Below a limit", BELOW_LIMIT)
        table = _attempt(lambda: without_attrs(loaded.table), pd.DataFrame())
        has_absences = table.select_dtypes("number").min().min() == 0
        if loaded.rare or (has_absences and kind != "measurements"):
            controls.append(menu("rare", "Rare species", loaded.rare, RARE, none="Keep all"))
        if grid.hidden:
            controls.append(toggle("hidden", "Read what the sheet hides", given.hidden))
        controls.append(toggle("transpose", "Observations are in columns", bool(given.transpose)))
        if _attempt(lambda: loaded.reading.columns.depth, None) is not None:
            controls.append(toggle("sort", "Keep in depth order", given.sort))
        has_codes = _attempt(lambda: loaded.reading.values.has_missing_codes, False)
        if has_codes or not given.missing_codes:
            label = "−99 and the like are missing"
            controls.append(toggle("missing_codes", label, given.missing_codes))
    return [*controls, button("reread", "Start again", enabled=loaded.has_choices)]
