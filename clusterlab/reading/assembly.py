"""Putting a reading together as a DataFrame."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, Remedy, yes_or_no
from clusterlab.reading import roles
from clusterlab.reading.cells import Cell
from clusterlab.reading.layout import check_lengths
from clusterlab.reading.long_tables import long_form, spread_out
from clusterlab.reading.notes import decisions, suspicions
from clusterlab.reading.roles import EMPTY, SUM
from clusterlab.reading.stages import Reading, distinct, plain_text
from clusterlab.reading.values import refusal
from clusterlab.tables.observations import is_text

NO_LABEL = ("", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "?")


def assemble(reading: Reading) -> pd.DataFrame:
    """Its `attrs` hold the notes, the units, and the columns that we doubted."""
    layout = reading.layout
    if not reading.options.transpose and not layout.declared:
        check_lengths(reading.grid, reading.body, layout.header)
    named = reading.named
    title = None if named is None else layout.header[named] or None
    names, unnamed = _names(reading)

    columns: dict[str, Any] = {}
    units, doubted = {}, []
    for j, (heading, (role, why)) in enumerate(zip(reading.headings, reading.roles, strict=True)):
        if role == "measurement":
            columns[heading], units[heading] = _measurements(reading, j, names), reading.unit(j)
        elif role == "label":
            columns[heading] = _labels(reading.cells(j))
        elif role == "ignored" and why not in ("", EMPTY):
            doubted.append(heading)
            if why != SUM:  # a depth or a code may still be wanted beside the groups
                columns[heading] = _labels(reading.cells(j)).astype("category")
    table = pd.DataFrame(columns, pd.Index(names, name=title))

    if spread := _spread(reading, table, named):
        table, said = spread
        table.attrs = {"units": {}, "notes": [*reading.notes, *layout.notes, said], "doubted": []}
        return table
    notes = decisions(reading, unnamed)
    table.index = pd.Index(distinct(names, "names", notes), name=title)
    notes += suspicions(table)
    attrs: dict[Any, Any] = {"units": units, "notes": notes, "doubted": doubted}
    if (depth := reading.sequence) is not None:
        levels = dict(zip(table.index, reading.values(depth).tolist(), strict=True))
        attrs["depths"] = reading.headings[depth], levels
    table = _in_sequence(reading, table, notes)
    table.attrs = attrs
    return table


def lines_by_name(reading: Reading) -> dict[str, int]:
    """Where each specimen stands in the file, unless the table is a long one."""
    return dict(zip(distinct(_names(reading)[0], "names", []), reading.lines, strict=True))


def _names(reading: Reading) -> tuple[list[str], list[int]]:
    """The specimens' names, and the lines of those that were given none."""
    lines = reading.lines
    if reading.named is None:
        return [str(row + 1) for row in range(len(lines))], []
    given = dict(zip(lines, map(plain_text, reading.cells(reading.named)), strict=True))
    names = [name or f"line {line}" for line, name in given.items()]
    return names, [line for line, name in given.items() if not name]


def _measurements(reading: Reading, j: int, names: list[str]) -> Floats:
    values = reading.values(j)
    for row in np.flatnonzero(np.isinf(values)).tolist():
        place = reading.lines[row], j
        raise refusal(reading.cells(j)[row], names[row], reading.headings[j], place, reading.mark)
    return values


def _labels(cells: Sequence[Cell]) -> Any:
    """Labels that look like numbers become categories, so that nothing measures them."""
    labels = pd.Series([None if text in NO_LABEL else text for text in map(plain_text, cells)])
    return (labels if is_text(labels) else labels.astype("category")).array


def _spread(
    reading: Reading, table: pd.DataFrame, named: int | None
) -> tuple[pd.DataFrame, str] | None:
    long = reading.options.long
    one_row_each = named in reading.worded and table.index.is_unique
    if long is False or (long is None and one_row_each):
        return None
    if named is not None:
        table = table.rename_axis(reading.headings[named]).reset_index()
    if long is not None:
        return spread_out(table, long_form(table) if long is True else long)
    if form := long_form(table):
        specimen, variable, value = form
        raise Ambiguity(
            f"Does each row give one {value!r}, for one {variable!r} at one {specimen!r}?",
            Remedy(f"One specimen for each {specimen}", "long", form),
            Remedy(f"One for each {variable}", "long", (variable, specimen, value)),
            Remedy("One for each row", "long", False),
        )
    return None


def _in_sequence(reading: Reading, table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    if reading.sequence is None or not yes_or_no("sort", reading.options.sort):
        return table
    if roles.in_order(levels := reading.values(reading.sequence)):
        return table
    notes.append(f"The rows were put in order of {reading.headings[reading.sequence]!r}.")
    return table.iloc[np.argsort(levels)]
