"""Reading a learner's table, and saying what was made of it."""

import logging
from typing import Any

import pandas as pd

from clusterlab.errors import choose
from clusterlab.prose.words import count, listing
from clusterlab.reading.assembly import assemble
from clusterlab.reading.formats import File, read_grid
from clusterlab.reading.notes import HiddenNote
from clusterlab.reading.options import Options
from clusterlab.reading.reading import Reading
from clusterlab.tables.observations import bare

log = logging.getLogger("clusterlab")


def read_table(source: File, **options: Any) -> pd.DataFrame:
    """Read CSV, TSV, text, xlsx, xls or ods, from a path or from pasted text.

    Whatever is set aside is logged, and kept in `table.attrs["notes"]`. `table.attrs["kind"]`
    is its kind. Options undo any decision:

    sheet, encoding, separator: how to get at the cells.
    kind: "measurements", "counts" or "core". depth: the column that places a core's levels.
    hidden: True reads the rows and columns that a workbook hides.
    header: False if there are no headings, or the number of their line. transpose: swap rows and columns.
    names: the column of specimens' names, or False for none.
    keep, labels, ignore: columns to measure, to read as text, and to leave out.
    keep_rows, drop_rows: rows to keep and to leave out, by name or by line number.
    decimal: "." or ",". thousands: columns in which that mark groups thousands instead.
    below_limit: "half", "zero" or "missing", for cells such as <0.01. blanks: texts that mean missing.
    missing_codes: False reads -99, -999 and -9999 as numbers.
    long: the columns of specimens, variables and values in a table with a row for each count; or False.
    sort: False leaves a core's levels in the order of the file.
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
