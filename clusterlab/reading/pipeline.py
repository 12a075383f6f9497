"""Reading a table: the stages in order, and the notes that tell the user what they decided.

Each stage uses only the results of those before it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from clusterlab.errors import choose
from clusterlab.notices import tell
from clusterlab.prose.words import count, listing
from clusterlab.reading.cells import Grid, plain_texts, quoted
from clusterlab.reading.column_roles import EMPTY, ColumnRoles, assign_columns
from clusterlab.reading.columns import IDENTIFIER, is_identifier
from clusterlab.reading.content import File
from clusterlab.reading.grid import read_grid
from clusterlab.reading.layout import Layout, find_layout
from clusterlab.reading.options import Options
from clusterlab.reading.row_roles import CHOSEN, STATISTIC, RowRoles, assign_rows
from clusterlab.reading.table import NOTHING_COUNTED, Table, make_table
from clusterlab.reading.values import Values, read_values
from clusterlab.tables.observations import without_attrs

Item = TypeVar("Item")
Group = TypeVar("Group")


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    """A stage runs when it is first asked for, so those before a question can still be shown."""

    source: File
    options: Options

    @cached_property
    def grid(self) -> Grid:
        return read_grid(self.source, self.options)

    @cached_property
    def layout(self) -> Layout:
        return find_layout(self.grid, self.options)

    @cached_property
    def values(self) -> Values:
        return read_values(self.grid, self.layout, self.options)

    @cached_property
    def rows(self) -> RowRoles:
        return assign_rows(self.layout, self.values)

    @cached_property
    def columns(self) -> ColumnRoles:
        return assign_columns(self.layout, self.values, self.rows, self.options)

    @cached_property
    def table(self) -> Table:
        return make_table(self.layout, self.values, self.rows, self.columns, self.options)

    @cached_property
    def notes(self) -> list[str]:
        return _decisions(self)


def read_table(source: File, **options: object) -> pd.DataFrame:
    """Read your own table from CSV, TSV, text, xlsx, xls or ods.

    Lesson 11 teaches it. It says what it sets aside, and asks when it cannot be sure. The
    options answer such a question, or undo any decision.

    Parameters
    ----------
    source : str, Path or bytes
        A file's path, or pasted text.
    sheet : str or int
        In a workbook.
    encoding, separator : str
        Such as "cp1250" and ";".
    kind : str
        "measurements", "counts" or "core".
    depth : str
        The column that places the levels of a sediment core.
    sort : bool
        False leaves the levels of a sediment core in the order of the file.
    hidden : bool
        True reads the rows and columns that a workbook hides.
    header : bool or int
        False if there are no headings, or the number of their line.
    transpose : bool
        True if the observations are in columns, and False if they are in rows.
    names : str or False
        The column of the observations' names.
    keep, labels, ignore : list of str
        Columns to measure, to read as text, and to leave out.
    keep_rows, drop_rows : list
        Rows to keep and to leave out, by name or by line number.
    decimal : str
        "." or ",".
    thousands : list of str
        Columns in which that mark groups thousands instead.
    below_limit : str
        "half", "zero" or "missing", for cells such as <0.01.
    blanks : list of str
        Texts that mean missing.
    missing_codes : bool
        False reads -99, -999 and -9999 as numbers.
    long : list of str, or False
        In a table with a row for each count, the columns of observations, variables and values.

    Returns
    -------
    DataFrame
        Its `.attrs["kind"]` is its kind, and its `.attrs["notes"]` say what was decided.

    See Also
    --------
    read_distances : Reads a distance matrix from a file.
    workbench : Analyses a file of your own, with no code.

    Examples
    --------
    >>> cl.read_table("name;length\\nA;1,5\\nB;2,5\\nC;9").length.tolist()
    [1.5, 2.5, 9.0]
    """
    chosen = Options()
    for option, value in options.items():
        chosen = chosen.plus(choose("option", option, vars(chosen)), value)
    reading = Reading(source, chosen)
    table = reading.table.frame
    numbers = without_attrs(table).select_dtypes("number")
    size = f"Read {count(len(table), 'row')} and {count(numbers.shape[1], 'numeric variable')}."
    table.attrs["notes"] = [size, *reading.notes, *_advice_for_code(reading, numbers)]
    for note in table.attrs["notes"]:
        tell(note)
    return table


def _advice_for_code(reading: Reading, numbers: pd.DataFrame) -> list[str]:
    """What the workbench offers as controls."""
    table = reading.table.frame
    aside = table.attrs["aside"]
    notes = []
    if labels := [name for name in table.columns if name not in numbers and name not in aside]:
        notes.append(text_note(labels))
    if aside:
        notes.append(f"To measure a column that was set aside, name it, as in keep={aside[:1]}.")
    if reading.grid.hidden and not reading.options.hidden:
        notes.append("To read what is hidden, pass hidden=True.")
    gaps = numbers.isna()
    if missing := int(gaps.to_numpy().sum()):
        notes.append(
            f"Missing: {count(missing, 'value')}, in {listing(numbers.columns[gaps.any()])}."
        )
        if table.attrs["counts"]:
            notes.append("If a blank means that none was found, read it as 0 with .fillna(0).")
    return notes


def _decisions(reading: Reading) -> list[str]:
    table, layout, columns = reading.table, reading.layout, reading.columns
    notes = [table.kind.sentence, *_on_the_file(reading), *layout.notes, *reading.values.notes]
    for why, lines in _grouped(table.aside).items():
        notes.append(f"Set aside, as {why}: {_rows_in_words(sorted(lines), why, reading)}.")
    if table.lines:
        notes += _on_roles(layout, columns)
        notes += _on_capitals(reading)
        notes += _on_names(reading)
        notes += doubt_notes(table.doubtful)
    return [note for note in [*notes, *table.notes] if note]


def _grouped(groups: Mapping[Item, Group]) -> dict[Group, list[Item]]:
    """From the group of each item to the items of each group."""
    items: dict[Group, list[Item]] = {}
    for item, group in groups.items():
        items.setdefault(group, []).append(item)
    return items


def _rows_in_words(lines: list[int], why: str, reading: Reading) -> str:
    """An observation is called what the figures call it, and a remark is quoted."""
    layout, columns = reading.layout, reading.columns
    if why not in (CHOSEN, NOTHING_COUNTED):
        return quoted(layout.rows, lines)
    if columns.names is None:
        return listing(f"row {layout.places[line]} (line {line} of the file)" for line in lines)
    names = {line: [layout.rows[line][columns.names], *layout.rows[line]] for line in lines}
    return quoted(names, lines)


def text_note(headings: list[str]) -> str:
    return f"Read as text, which only Gower's distance can use: {listing(headings, 12)}."


def doubt_notes(doubtful: Mapping[str, str]) -> list[str]:
    """`doubtful` has the reason for each heading."""
    notes = []
    for why, headings in _grouped(doubtful).items():
        names = listing(map(repr, headings), 12)
        subject = names if len(headings) == 1 else f"Each of {names}"
        notes.append(f"{subject} is used as a measurement, but {why}.")
    return notes


def _on_the_file(reading: Reading) -> Iterator[str]:
    grid = reading.grid
    if len(grid.sheets) > 1:
        yield f"Read the sheet {grid.sheet!r}, of {listing(grid.sheets)}."
    if grid.guessed:
        cells = (cell for cell in grid.rows.cells if not str(cell).isascii())
        guess = f"The encoding was guessed to be {grid.guessed}, which gives {next(cells, '')!r}."
        yield f"{guess} If that is wrong, choose another."
    if grid.hidden and not reading.options.hidden:
        yield f"Left out, as the sheet hides them: {grid.hidden}."


def _on_roles(layout: Layout, columns: ColumnRoles) -> Iterator[str]:
    roles = {
        repr(layout.headings[j]): role
        for j, role in enumerate(columns.roles)
        if layout.typed_headings[j] or role.why != EMPTY
    }
    for (name, why), headings in _grouped(roles).items():
        if name == "name" and why:
            yield f"{headings[0]} gives the names, and is not measured."
        elif name == "depth":
            yield f"{headings[0]} puts the levels in order, and is not measured."
        elif name == "ignored":
            yield f"Not measured, as {why or 'you chose'}: {listing(headings, 12)}."


def _on_capitals(reading: Reading) -> Iterator[str]:
    """Exposed beside exposed is a mistake, but AA beside aa is not. Only the user can tell."""
    for j, role in enumerate(reading.columns.roles):
        if role.name != "label":
            continue
        labels = dict.fromkeys(plain_texts(reading.values.cells[j]))
        spellings = _grouped({repr(label): label.casefold() for label in labels})
        if alike := next((each for each in spellings.values() if len(each) > 1), None):
            yield (
                f"In {reading.layout.headings[j]!r}, {listing(alike)} differ only in capitals, and "
                "count as different labels. If they are the same, correct the file."
            )


def _on_names(reading: Reading) -> Iterator[str]:
    layout, values, columns, table = reading.layout, reading.values, reading.columns, reading.table
    if columns.names is not None:
        blank = np.flatnonzero(values.cells[columns.names].blank)
        lines = (values.lines[row] for row in blank.tolist())
        unnamed = [f"line {line}" for line in lines if line not in table.aside]
        if unnamed:
            yield f"These rows have no name, but they are kept: {listing(unnamed)}."
        last = next(reversed(table.lines))
        if STATISTIC.fullmatch(last) and table.lines[last] not in layout.kept:
            yield f"The last row, {last!r}, is kept. If it is a statistic, leave it out."
    elif reading.options.names is None:
        yield "No column names the rows, so each is numbered by its place under the headings."
        yield from _on_repeated_names(layout, values, columns)


def _on_repeated_names(layout: Layout, values: Values, columns: ColumnRoles) -> Iterator[str]:
    for j, (role, why) in enumerate(columns.roles):
        names_as_text = j == 0 and role == "label" and is_identifier(layout.typed_headings[0])
        different = len(set(values.cells[j].texts)) if why == IDENTIFIER or names_as_text else 0
        if 1 < different < len(values.lines):
            yield (
                f"The names in {layout.headings[j]!r} repeat: there are {different:,} different "
                f"names in {len(values.lines):,} rows. Each row is treated as a separate "
                f"observation. To cluster the {different:,}, make a table with one row for each."
            )
            return
