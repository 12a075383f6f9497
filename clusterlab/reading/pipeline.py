"""The stages of reading a table, in order. Each uses only the results of those before it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from clusterlab.errors import choose
from clusterlab.notices import tell
from clusterlab.prose.words import count, listing
from clusterlab.reading.cells import Grid
from clusterlab.reading.column_roles import ColumnRoles, assign_columns
from clusterlab.reading.content import File
from clusterlab.reading.grid import read_grid
from clusterlab.reading.layout import Layout, find_layout
from clusterlab.reading.notes import decisions, text_note
from clusterlab.reading.options import Options
from clusterlab.reading.row_roles import RowRoles, assign_rows
from clusterlab.reading.table import Table, make_table
from clusterlab.reading.values import Values, read_values
from clusterlab.tables.observations import without_attrs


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
        return decisions(
            self.grid, self.layout, self.values, self.columns, self.table, self.options
        )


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
