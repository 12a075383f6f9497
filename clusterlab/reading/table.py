"""Reading a learner's table, and saying what was made of it."""

import logging
from typing import Any

import pandas as pd

from clusterlab.errors import choose
from clusterlab.prose.words import count, listing
from clusterlab.reading.assembly import assemble
from clusterlab.reading.formats import File, read_grid
from clusterlab.reading.options import Options
from clusterlab.reading.stages import Reading
from clusterlab.tables.observations import bare

log = logging.getLogger("clusterlab")


def read_table(source: File, **options: Any) -> pd.DataFrame:
    """Read CSV, TSV, text, xlsx, xls or ods, from a path or from pasted text.

    Whatever is set aside is logged, and kept in `table.attrs["notes"]`. Options undo any decision:

    sheet, encoding, separator: how to get at the cells.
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
    if doubted := table.attrs["doubted"]:
        notes.append(
            f"To measure such a column after all, name it in keep, as in keep={doubted[:1]}."
        )
    if gaps := int(values.isna().to_numpy().sum()):
        where = listing(values.columns[values.isna().any()])
        notes.append(f"Missing: {count(gaps, 'value')}, in {where}.")
    for note in notes:
        log.warning(note)
    return table
