"""Reading a learner's table, and saying what was made of it."""

import logging
from typing import Unpack

import pandas as pd

from clusterlab.errors import InputError, choose
from clusterlab.prose.words import count, listing
from clusterlab.reading.assembly import assemble
from clusterlab.reading.formats import File, read_grid
from clusterlab.reading.notes import HiddenNote
from clusterlab.reading.options import Keywords, Options
from clusterlab.reading.reading import Reading
from clusterlab.tables.observations import bare

JUDGED_BY = 200  # rows
log = logging.getLogger("clusterlab")


def read_table(source: File, **options: Unpack[Keywords]) -> pd.DataFrame:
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
        The column that places a core's levels.
    sort : bool
        False leaves a core's levels in the order of the file.
    hidden : bool
        True reads the rows and columns that a workbook hides.
    header : bool or int
        False if there are no headings, or the number of their line.
    transpose : bool
        True if the specimens are in columns.
    names : str or False
        The column of specimens' names.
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
        In a table with a row for each count, the columns of specimens, variables and values.

    Returns
    -------
    DataFrame
        Its `.attrs["kind"]` is its kind, and its `.attrs["notes"]` say what was decided.

    Examples
    --------
    >>> cl.read_table("name;length\\nA;1,5\\nB;2,5\\nC;9").length.tolist()
    [1.5, 2.5, 9.0]
    """
    chosen = Options()
    for option, value in options.items():
        chosen = chosen.plus(choose("option", option, vars(chosen)), value)
    table = assemble(Reading(read_grid(source, chosen), chosen))
    notes, values = table.attrs["notes"], bare(table).select_dtypes("number")
    if aside := table.attrs["aside"]:
        notes.append(
            f"To measure such a column after all, name it in keep, as in keep={aside[:1]}."
        )
    if HiddenNote in map(type, notes):
        notes.append("To read what is hidden, pass hidden=True.")
    if gaps := int(values.isna().to_numpy().sum()):
        where = listing(values.columns[values.isna().any()])
        notes.append(f"Missing: {count(gaps, 'value')}, in {where}.")
        if table.attrs["counts"]:
            notes.append("If a blank means that none was found, read it as 0 with .fillna(0).")
    for note in notes:
        log.warning(note)
    return table


def kind_of(table: pd.DataFrame) -> str:
    """As it was read or, if it came from no file, as it would be."""
    if "kind" in table.attrs:
        return table.attrs["kind"]
    try:
        cells = bare(table).head(JUDGED_BY).to_csv(index=False).encode()
        judged = Reading(read_grid(cells, Options()), Options(header=True)).meaning
        return "counts" if judged.kind == "counts" else "measurements"
    except InputError:
        return "measurements"
