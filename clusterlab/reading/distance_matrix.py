"""Reading a matrix of distances: square, or either triangle, with or without its diagonal."""

import re

import numpy as np
import pandas as pd

from clusterlab.arrays import Flags, Floats
from clusterlab.errors import Ambiguity, InputError, Remedy, check_size
from clusterlab.notices import tell
from clusterlab.reading.cells import Cells, Grid, as_text, distinct
from clusterlab.reading.content import File
from clusterlab.reading.grid import read_grid
from clusterlab.reading.numerals import NOT_A_NUMBER, decimal_mark, is_number, numbers_in, parse
from clusterlab.reading.options import Options
from clusterlab.tables.distances import MAX_ROWS, Distances

ORANGE_FLAG = re.compile(r"labell?ed|(row|col)_labels|a?symmetric|axis=\d")
MAX_NAME_WORDS = 10  # between spaces, each word of a name is a cell


def read_distances(
    source: File,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Distances:
    """Read a matrix of distances, whole or as one triangle. Lesson 11 is about your own files.

    Parameters
    ----------
    source : str, Path or bytes
        A file's path, or pasted text. Names may head the rows, the columns or both.
    sheet : str or int, optional
        In a workbook.
    decimal : str, optional
        "." or ",".
    separator, encoding : str, optional
        Such as ";" and "cp1250". By default they are worked out.

    Returns
    -------
    Distances

    See Also
    --------
    read_table : Reads a table from a file.
    distances : Measures the distance between every two observations.

    Examples
    --------
    >>> cl.read_distances(",a,b,c\\na,0\\nb,1,0\\nc,3,2,0").condensed.tolist()
    [1.0, 3.0, 2.0]
    """
    grid = read_grid(source, Options(sheet=sheet, separator=separator, encoding=encoding))
    square, notes = square_from(grid, decimal)
    for note in notes:
        tell(note)
    return Distances.from_square(square)


def recognized(grid: Grid, decimal: str | None) -> Distances | None:
    """The distances, if that is what an unknown file holds."""
    if len(grid.rows) ** 2 > 8 * grid.rows.lengths.sum():
        return None  # too few cells even for a triangle
    if grid.rows.filled.min() > 2 * len(grid.rows) + MAX_NAME_WORDS:
        return None  # far too many for a square
    try:
        square = square_from(grid, decimal)[0]
    except InputError:
        return None
    if len(square) < 3:
        return None
    diagonal = square.to_numpy().diagonal()
    if diagonal[0] > 0 and np.allclose(diagonal, diagonal[0]) and square.max().max() <= diagonal[0]:
        subtract = Remedy(f"Use {diagonal[0]:g} minus each as a distance", "form", "similarities")
        ordinary = Remedy("It is an ordinary table", "form", "table")
        raise Ambiguity("This looks like a matrix of similarities.", subtract, ordinary)
    try:
        return Distances.from_square(square)
    except InputError:
        return None


def square_from(grid: Grid, decimal: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The matrix, with NaN where the file has no distance, and the notes on it."""
    rows = list(grid.rows.values())
    notes: list[str] = []
    if (orange := _orange(rows, notes)) is not None:
        return orange, notes
    if (phylip := _phylip(rows)) is not None:
        return phylip, []
    while len(rows) > 2 and _is_title(rows):
        notes.append(f"Set aside above the matrix: {as_text(rows.pop(0)[0])}.")
    if len(rows) < 2:
        raise InputError("There is no matrix here: it needs at least two rows.")

    names, columns, cells = _names_and_cells(rows)
    everyone = list(dict.fromkeys([*columns, *names]))
    if len(set(names)) < len(names) or len(names) != len(cells) or len(everyone) > len(names) + 1:
        raise InputError(
            "A distance matrix has the same names, once each, on its rows and its columns.",
            "If this is a table of measurements, use read_table.",
        )
    check_size("A distance matrix", len(everyone), MAX_ROWS)
    mark = decimal_mark(cells, grid.separator, decimal)
    place = {name: i for i, name in enumerate(everyone)}
    places = np.array([place[column] for column in columns], int)
    square = np.full((len(everyone), len(everyone)), np.nan)
    for name, row in zip(names, cells, strict=True):
        values = _distances_in(row, name, columns, mark)
        square[place[name], places[: len(values)]] = values
    return pd.DataFrame(square, everyone, everyone, copy=False), notes


def _names_and_cells(rows: list[Cells]) -> tuple[list[str], list[str], list[Cells]]:
    """The names of the rows, those of the columns, and each row's distances."""
    top = rows[0]
    has_corner = top[0] == ""
    headed = has_corner or (top.filled > 1 and not any(map(is_number, top)))
    body = rows[1:] if headed else rows
    named = has_corner or not all(is_number(row[0]) or row[0] == "" for row in body)
    cells = [row[1:] for row in body] if named else body
    names = [as_text(row[0]) for row in body] if named else []
    if headed:
        columns = [text for text in top.texts if text]
        if named and len(columns) > len(names):
            columns = columns[1:]  # a heading above the names
        return names or columns, columns, cells
    if named:
        return names, names, cells
    if top.filled == 1 and parse(top[0], ".") != 0:
        columns = _numbered(len(cells) + 1)  # a lower triangle with no diagonal has no first row
        return columns[1:], columns, cells
    return _numbered(len(cells)), _numbered(len(cells)), cells


def _distances_in(row: Cells, name: str, columns: list[str], mark: str) -> Floats:
    if row[len(columns) :].filled:
        raise InputError(f"Row {name!r} has more values than the matrix has columns.")
    values = numbers_in(row[: len(columns)], mark)
    if NOT_A_NUMBER in values:
        j = int(np.argmax(values == NOT_A_NUMBER))
        raise InputError(
            f"Row {name!r}, column {columns[j]!r} holds {row[j]!r}, which is not a number."
        )
    return values


def _orange(rows: list[Cells], notes: list[str]) -> pd.DataFrame | None:
    """The number of observations and some flags, perhaps a row of names, then a row for each."""
    size, *flags = _words(rows[0]) if rows else [""]
    if not (size.isdecimal() and flags and all(map(ORANGE_FLAG.fullmatch, flags))):
        return None
    headed = "col_labels" in flags
    named = bool({"labelled", "labeled", "row_labels"} & set(flags))
    body = rows[2:] if headed else rows[1:]
    if len(body) != int(size):
        raise InputError(
            f"The first line promises {size} rows of distances, but there are {len(body)}."
        )
    names = rows[1].texts if headed else _numbered(len(body))
    if named:
        names = [as_text(row[0]) for row in body]
        body = [row[1:] for row in body]
    square = np.full((len(body), len(body)), np.nan)
    for i, row in enumerate(body):
        length = len(body) if "asymmetric" in flags else i
        values = numbers_in(row[:length], ".")
        if NOT_A_NUMBER in values:
            return None  # its names have spaces in them, and spaces between its cells
        square[i, : len(values)] = values
    labels = distinct(names, "names", notes)
    return pd.DataFrame(square, labels, labels) if len(labels) == len(body) else None


def _phylip(rows: list[Cells]) -> pd.DataFrame | None:
    """The number of observations, then for each a name, which may have spaces, and a row, which may wrap."""
    size, *rest = _words(rows[0]) if rows else [""]
    if not size.isdecimal() or any(map(is_number, rest)):
        return None
    n = int(size)
    records: list[list[str]] = []
    for line in map(_words, rows[1:]):
        if records and len(rows) > n + 1 and all(map(is_number, line)):
            records[-1] += line
        else:
            records.append(line)
    if len(records) != n or n < 2:
        return None
    whole = np.ones((n, n), bool)
    shapes = whole, np.tril(whole), np.triu(whole), np.tril(whole, -1), np.triu(whole, 1)
    squares = (_in_shape(records, shape) for shape in shapes)
    return next((square for square in squares if square is not None), None)


def _in_shape(records: list[list[str]], shape: Flags) -> pd.DataFrame | None:
    """If each record is a name, and then a distance for each cell that `shape` has in its row."""
    square = np.full(shape.shape, np.nan)
    names = []
    for i, record in enumerate(records):
        name_words = len(record) - np.count_nonzero(shape[i])
        if name_words < 1:
            return None
        values = numbers_in(Cells.of(record[name_words:]), ".")
        if not np.isfinite(values).all():
            return None
        square[i, shape[i]] = values
        names.append(" ".join(record[:name_words]))
    if len(set(names)) < len(names) or np.nan_to_num(square.diagonal()).any():
        return None
    return pd.DataFrame(square, names, names)


def _numbered(n: int) -> list[str]:
    return [str(i + 1) for i in range(n)]


def _words(row: Cells) -> list[str]:
    return " ".join(row.texts).split() or [""]


def _is_title(rows: list[Cells]) -> bool:
    """A lone cell, unless it starts a lower triangle, as the first name or distance does."""
    starts_triangle = [row.filled for row in rows[1:3]] == [2, 3] and is_number(rows[1][1])
    is_count = as_text(rows[0][0]) == str(len(rows) - 1) and not is_number(rows[1][0])
    return rows[0].filled == 1 and rows[0][0] != "" and (is_count or not starts_triangle)
