"""Reading a learner's table, and saying what was made of it."""

import logging
import re
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError, NotANumber, yes_or_no
from clusterlab.prose.words import count, listing
from clusterlab.reading import numbers, roles
from clusterlab.reading.cells import Cell, File, Grid, as_text, read_grid
from clusterlab.reading.layout import find_table
from clusterlab.tables.observations import is_text

log = logging.getLogger("clusterlab")
NO_VALUE = (-99, -999, -9999)


def read_table(
    source: File,
    *,
    sheet: str | int | None = None,
    names: str | bool | None = None,
    keep: Collection[str] = (),
    labels: Collection[str] = (),
    transpose: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
    separator: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, text, xlsx, xls or ods, from a path or from pasted text.

    names: the column of specimens' names, or False for none.
    keep: columns to measure although they look like identifiers, depths, years or totals.
    labels: columns to read as text although they look like numbers.
    Whatever is set aside is logged, and kept in `table.attrs["notes"]`.
    """
    grid = read_grid(source, sheet, separator)
    table = table_from(grid, names, keep, labels, transpose, header, decimal)
    values, doubted = table.select_dtypes("number"), table.attrs["doubted"]
    if doubted:
        table.attrs["notes"].append(
            f"To measure such a column after all, name it in keep, as in keep={doubted[:1]}."
        )
    if gaps := int(values.isna().sum().sum()):
        table.attrs["notes"].append(
            f"Missing: {count(gaps, 'value')}, in {listing(values.columns[values.isna().any()])}."
        )
    for note in table.attrs["notes"]:
        log.warning(note)
    return table


def table_from(
    grid: Grid,
    names: str | bool | None = None,
    keep: Collection[str] = (),
    labels: Collection[str] = (),
    transpose: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    keep, labels = ([given] if isinstance(given, str) else list(given) for given in (keep, labels))
    layout = find_table(grid, None if header is None else yes_or_no("header", header))
    layout = layout.transposed() if yes_or_no("transpose", transpose) else layout
    notes, lines = list(layout.notes), list(layout.rows)
    if len(grid.sheets) > 1:
        notes.insert(0, f"Read the sheet {grid.sheet!r}, of {listing(grid.sheets)}.")
    if not lines:
        raise InputError("There are headings here, but no rows of values under them.")
    columns = [list(column) for column in zip(*layout.rows.values(), strict=True)]
    headings = distinct(
        [h or f"column {j + 1}" for j, h in enumerate(layout.header)], "headings", notes
    )
    for name in [*keep, *labels, *([] if names in (None, False) else [names])]:
        if name not in headings:
            raise InputError(
                f"No column is headed {name!r}. The headings are {listing(headings, 20)}."
            )
    numeric = [
        numbers.is_numeric(c) and h not in labels for c, h in zip(columns, headings, strict=True)
    ]
    named = roles.name_column(layout.header, columns, numeric) if names is None else None
    named = (
        headings.index(names)
        if isinstance(names, str)
        else None
        if named is None or headings[named] in keep
        else named
    )
    specimens = (
        [str(row + 1) for row in range(len(lines))]
        if named is None
        else list(map(_text, columns[named]))
    )
    if named is not None and numeric[named]:
        notes.append(f"{headings[named]!r} gives the names, and is not measured.")

    measured, doubted, units, text = {}, [], {}, {}
    for j, heading in enumerate(headings):
        if j == named:
            continue
        if all(map(numbers.is_missing, columns[j])):
            notes += [f"Set aside {heading!r}: it is empty."] * bool(layout.header[j])
        elif not numeric[j]:
            series = pd.Series([_text(cell) or None for cell in columns[j]])
            text[heading] = series if is_text(series) else series.astype("category")
        elif heading not in keep and (why := roles.why_not_measured(layout.header, j, columns[j])):
            notes.append(f"{heading!r} is kept as labels, and is not measured: {why}.")
            text[heading] = pd.Series(
                [_text(cell) or None for cell in columns[j]], dtype="category"
            )
            doubted.append(heading)
        else:
            measured[heading], unit = numbers.without_unit(columns[j])
            units[heading] = unit or layout.units[j]
    if worded := [heading for heading in text if heading not in doubted]:
        notes.append(f"Read as text, which only Gower's distance can use: {listing(worded, 12)}.")
    mark = numbers.decimal_mark(
        (cell for cells in measured.values() for cell in cells), grid.separator, decimal
    )
    places = [
        f"{name!r} (line {line})" if not transpose else repr(name)
        for name, line in zip(specimens, lines, strict=True)
    ]
    values = {
        heading: _parsed(cells, mark, heading, places, notes) for heading, cells in measured.items()
    }
    parts: dict[str, Any] = values | text
    table = pd.DataFrame(
        {heading: parts[heading] for heading in headings if heading in parts}, range(len(lines))
    )

    tags = [name or _text(first) for name, first in zip(specimens, columns[0], strict=True)]
    tags = tags if named is not None else list(map(_text, columns[0]))
    if rows := roles.summary_rows(tags, table[list(values)].to_numpy(float)):
        notes.append(
            f"Set aside, as summing up other rows: {listing(places[row] for row in rows)}."
        )
        table = table.drop(index=rows)
    if totals := roles.total_columns(table, keep):
        notes.append(f"Set aside {listing(map(repr, totals))}: the total of each row.")
        table = table.drop(columns=totals)
    kept = [specimens[row] or f"line {lines[row]}" for row in table.index]
    if unnamed := [name for name, row in zip(kept, table.index, strict=True) if not specimens[row]]:
        notes.append(f"Kept as specimens, though they have no name: {listing(unnamed)}.")
    table.index = pd.Index(
        distinct(kept, "names", notes), name=None if named is None else layout.header[named] or None
    )
    notes += _warnings(table, named is None and names is None)
    table.attrs = {
        "units": units,
        "notes": notes,
        "doubted": doubted + totals,
        "headings": headings,
    }
    return table


def _parsed(
    cells: list[Cell], mark: str, heading: str, places: list[str], notes: list[str]
) -> Floats:
    parsed = [numbers.parse(cell, mark) for cell in cells]
    if None in parsed:
        row = parsed.index(None)
        mixed = f" The other numbers use {mark!r} as their decimal mark." * numbers.is_number(
            cells[row]
        )
        where = f"Row {places[row]}, column {heading!r}"
        raise NotANumber(f"{where} holds {cells[row]!r}, which is not a number.{mixed}", heading)
    values, other = np.array(parsed, float), "," if mark == "." else "."
    if example := next((cell for cell in cells if isinstance(cell, str) and other in cell), None):
        notes.append(f"In {heading!r}, {example} was read as {numbers.parse(example, mark):.12g}.")
    codes = np.isin(values, NO_VALUE)
    if (codes := codes & (values < 3 * np.nanmin(values[~codes], initial=0))).any():
        notes.append(f"In {heading!r}, {values[codes][0]:g} was read as a missing value.")
        values[codes] = np.nan
    return values


def _warnings(table: pd.DataFrame, unnamed: bool) -> list[str]:
    values, notes = table.select_dtypes("number"), []
    for heading, column in values.items():
        steps = column.diff().iloc[1:]
        if (
            len(steps) >= 5
            and ((steps > 0).all() or (steps < 0).all())
            and (column % 0.5 == 0).all()
        ):
            notes.append(
                f"{heading!r} runs in order down the table. It is measured: is it a depth or a number for each row?"
            )
        elif (
            len(column) >= 5
            and column.is_unique
            and (column >= 1000).all()
            and (column % 1 == 0).all()
        ):
            notes.append(
                f"{heading!r} holds large whole numbers that never repeat. It is measured: is it an identifier?"
            )
    return notes + ["No column names the specimens, so they are numbered."] * unnamed


def _text(cell: Cell) -> str:
    """Without the apostrophe that stops a spreadsheet from running a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", as_text(cell))


def distinct(texts: Iterable[str], what: str, notes: list[str]) -> list[str]:
    """A second A becomes "A (2)"."""
    result, copies = list(texts), dict[str, int]()
    taken = set(result)
    for place, text in enumerate(result):
        copies[text] = copies.get(text, 0) + 1
        if copies[text] > 1:
            while f"{text} ({copies[text]})" in taken:
                copies[text] += 1
            result[place] = f"{text} ({copies[text]})"
    if repeated := [text for text, number in copies.items() if number > 1]:
        notes.append(f"Repeated {what} were numbered to tell them apart: {listing(repeated)}.")
    return result
