"""Reading a matrix of distances: square, or either triangle, with or without its diagonal."""

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.reading import numbers
from clusterlab.reading.cells import Cell, File, as_text, read_grid
from clusterlab.reading.table import log
from clusterlab.tables.distances import Distances


def read_distances(
    source: File,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    separator: str | None = None,
) -> Distances:
    """Read distances from a file or pasted text. Names may head the rows, the columns or both."""
    grid = read_grid(source, sheet, separator)
    rows = list(grid.rows.values())
    while len(rows) > 2 and _is_title(rows):
        log.warning(f"Set aside above the matrix: {as_text(rows.pop(0)[0])}.")
    if len(rows) < 2:
        raise InputError("There is no matrix here: it needs at least two rows.")
    headed = rows[0][0] == "" or (
        _filled(rows[0]) > 1
        and all(isinstance(c, str) and not numbers.is_number(c) for c in rows[0])
    )
    body = rows[headed:]
    named = (headed and rows[0][0] == "") or not all(
        numbers.is_number(r[0]) or r[0] == "" for r in body
    )
    cells = [row[named:] for row in body]
    names = [as_text(row[0]) for row in body] if named else []
    columns = [as_text(cell) for cell in rows[0] if cell != ""] if headed else []
    if named and len(columns) > len(names):
        columns = columns[1:]  # a heading above the names
    if not headed:
        # With no names and no diagonal, a lower triangle starts at its second row.
        short = not named and _filled(cells[0]) == 1 and numbers.parse(cells[0][0], ".") != 0
        columns = names or [str(i + 1) for i in range(len(cells) + short)]
        names = names or columns[short:]
    names = names or columns
    everyone = list(dict.fromkeys([*columns, *names]))
    if len(set(names)) < len(names) or len(names) != len(cells) or len(everyone) > len(names) + 1:
        raise InputError(
            "A distance matrix has the same names, once each, on its rows and its columns. "
            "If this is a table of measurements, use read_table."
        )
    mark = numbers.decimal_mark((cell for row in cells for cell in row), grid.separator, decimal)
    place = {name: i for i, name in enumerate(everyone)}
    square = np.full((len(everyone), len(everyone)), np.nan)
    for name, row in zip(names, cells, strict=True):
        if any(cell != "" for cell in row[len(columns) :]):
            raise InputError(f"Row {name!r} has more values than the matrix has columns.")
        for column, cell in zip(columns, row, strict=False):
            if (value := numbers.parse(cell, mark)) is None:
                raise InputError(
                    f"Row {name!r}, column {column!r} holds {cell!r}, which is not a number."
                )
            square[place[name], place[column]] = value
    return Distances.from_square(pd.DataFrame(square, everyone, everyone))


def _filled(row: list[Cell]) -> int:
    return sum(cell != "" for cell in row)


def _is_title(rows: list[list[Cell]]) -> bool:
    """A lone cell, unless it starts a lower triangle, as the first name or distance does."""
    starts_triangle = (
        _filled(rows[1]) == 2 and numbers.is_number(rows[1][1]) and _filled(rows[2]) == 3
    )
    count = as_text(rows[0][0]) == str(len(rows) - 1) and not numbers.is_number(rows[1][0])
    return _filled(rows[0]) == 1 and rows[0][0] != "" and (count or not starts_triangle)
