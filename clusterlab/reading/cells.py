"""A file's cells, and the rows and columns that they form.

A Python string for each cell would take longer to make than all the rest of reading. So the cells
stay in one long text, a row or a column is an array of their positions, and a cell becomes a
string only when it is looked at.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import isnan
from typing import Self, overload

import numpy as np

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.errors import InputError
from clusterlab.prose.words import listing

Cell = str | float  # a float only where a workbook stores a number

MAX_CELLS = 3_000_000
NO_RESULT = "#NO RESULT ="  # starts a formula whose result was not saved
END = "\0"  # follows each cell in the long text. No table has it inside a cell
FIRST_BATCH = 16  # cells


class Store:
    """Cells one after another. The last is an extra, empty one, with which short rows are padded."""

    def __init__(self, text: str, numbers: Floats | None = None):
        """`text` has END between its cells. `numbers` are a workbook's, with NaN for other cells."""
        self.text = text + END + END
        # One byte for each character, so that a position is the same in both.
        self.characters = np.frombuffer(self.text.encode("ascii", "replace"), np.uint8)
        self.starts = np.flatnonzero(np.append(True, self.characters == ord(END)))
        self.numbers = None if numbers is None else np.append(numbers, np.nan)
        self.blank: Flags = self.characters[self.starts[:-1]] == ord(END)
        if self.numbers is not None:
            self.blank &= np.isnan(self.numbers)
        self.padding = len(self.blank) - 1

    @cached_property
    def marked(self) -> Flags:
        """Which cells have a point or a comma in their text."""
        marks = (self.characters == ord(".")) | (self.characters == ord(","))
        return np.logical_or.reduceat(marks, self.starts[:-1])

    def texts_at(self, positions: Ints) -> list[str]:
        """A workbook's number has no text."""
        text = self.text
        starts = self.starts[positions].tolist()
        stops = (self.starts[positions + 1] - len(END)).tolist()
        return [text[start:stop] for start, stop in zip(starts, stops, strict=True)]

    def cells_at(self, positions: Ints) -> Sequence[Cell]:
        texts = self.texts_at(positions)
        if self.numbers is None:
            return texts
        numbers = self.numbers[positions].tolist()
        return [text if isnan(x) else x for text, x in zip(texts, numbers, strict=True)]


class Cells(Sequence[Cell]):
    """A row, a column, or any other choice of cells. It is indexed as an array is."""

    def __init__(self, store: Store, positions: Ints):
        self.store = store
        self.positions = positions

    @classmethod
    def of(cls, cells: Sequence[Cell]) -> Self:
        texts = [cell if isinstance(cell, str) else "" for cell in cells]
        numbers = None
        if float in map(type, cells):
            numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
        return cls(Store(END.join(texts), numbers), np.arange(len(cells)))

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice | Ints | Flags) -> "Cells": ...
    def __getitem__(self, index: int | slice | Ints | Flags) -> "Cell | Cells":
        if isinstance(index, slice | np.ndarray):
            return Cells(self.store, self.positions[index])
        return self.store.cells_at(self.positions[[index]])[0]

    def __iter__(self) -> Iterator[Cell]:
        """In ever larger batches, since most questions are settled by the first few cells."""
        start, stop = 0, FIRST_BATCH
        while start < len(self.positions):
            yield from self.store.cells_at(self.positions[start:stop])
            start, stop = stop, 4 * stop

    @cached_property
    def texts(self) -> list[str]:
        """Every cell as text, for work that needs them all."""
        if self.store.numbers is None:
            return self.store.texts_at(self.positions)
        return [as_text(cell) for cell in self]

    @property
    def blank(self) -> Flags:
        return self.store.blank[self.positions]

    @property
    def filled(self) -> int:
        """How many are not blank."""
        return len(self) - int(np.count_nonzero(self.blank))

    @property
    def with_marks(self) -> "Cells":
        """Those that have a point or a comma in their text."""
        return self[self.store.marked[self.positions]]

    def stored_numbers(self) -> Floats:
        """A workbook's numbers, with NaN for every other cell."""
        numbers = self.store.numbers
        return np.full(len(self), np.nan) if numbers is None else numbers[self.positions]

    def joined(self) -> bytes:
        """Their text, with END after each, and with a question mark for whatever is not ASCII."""
        starts = self.store.starts[self.positions]
        sizes = self.store.starts[self.positions + 1] - starts
        return self.store.characters.take(_runs(starts, sizes)).tobytes()

    def taken(self, rows: Ints) -> "Cells":
        """`rows` are in rising order. If they are all the rows, `texts` need not be made again."""
        return self if len(rows) == len(self) else self[rows]


@dataclass(frozen=True, eq=False, repr=False)
class Rows(Mapping[int, Cells]):
    """Rows by their line in the file. Each array has an item for each row."""

    cells: Cells
    lines: Ints  # in rising order
    starts: Ints  # of each row among the cells
    lengths: Ints
    filled: Ints  # how many of its cells are not blank

    @classmethod
    def cut_from(cls, cells: Cells, lines: Ints, lengths: Ints) -> Self:
        """The cells are in reading order."""
        stops = lengths.cumsum()
        starts = stops - lengths
        blanks = np.flatnonzero(cells.blank)
        filled = lengths - (blanks.searchsorted(stops) - blanks.searchsorted(starts))
        return cls(cells, lines, starts, lengths, filled)

    @classmethod
    def of(cls, rows: Mapping[int, Sequence[Cell]]) -> Self:
        cells = Cells.of(list(chain.from_iterable(rows.values())))
        lengths = np.fromiter(map(len, rows.values()), np.intp)
        return cls.cut_from(cells, np.fromiter(rows, np.intp), lengths)

    @classmethod
    def from_records(cls, records: Mapping[int, str]) -> "Rows":
        """A record is a row's text, with END between its cells. Blank rows are left out."""
        store = Store(END.join(records.values()))
        sizes = np.fromiter(map(len, records.values()), np.intp) + len(END)
        stops = store.starts.searchsorted(sizes.cumsum())
        cells = Cells(store, np.arange(store.padding))
        rows = cls.cut_from(cells, np.fromiter(records, np.intp), np.diff(stops, prepend=0))
        return rows.where(rows.filled > 0)

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[int]:
        return iter(self.lines.tolist())

    def __getitem__(self, line: int) -> Cells:
        row = self.lines.searchsorted(line)
        if row == len(self.lines) or self.lines[row] != line:
            raise KeyError(line)
        start = self.starts[row]
        return self.cells[start : start + self.lengths[row]]

    def __ror__(self, others: dict[int, Cells]) -> dict[int, Cells]:
        """So that `others | rows` works as it does for two dictionaries."""
        return others | self._by_line

    def values(self) -> ValuesView[Cells]:
        return self._by_line.values()

    @cached_property
    def _by_line(self) -> dict[int, Cells]:
        """The workbench goes through every row after every gesture."""
        spans = zip(self, self.starts.tolist(), self.lengths.tolist(), strict=True)
        return {line: self.cells[start : start + length] for line, start, length in spans}

    @property
    def width(self) -> int:
        return int(self.lengths.max(initial=0))

    def where(self, chosen: Flags | slice) -> "Rows":
        arrays = self.lines, self.starts, self.lengths, self.filled
        return Rows(self.cells, *(array[chosen] for array in arrays))

    def without(self, lines: Collection[int]) -> "Rows":
        return self.where(~np.isin(self.lines, list(lines))) if lines else self

    def filled_cells(self) -> tuple[Cells, Ints]:
        """In reading order, and the column of each."""
        cells = self.cells[_runs(self.starts, self.lengths)]
        columns = _runs(np.zeros_like(self.starts), self.lengths)
        is_filled = ~cells.blank
        return cells[is_filled], columns[is_filled]

    def block(self, columns: Sequence[int] | Ints) -> Cells:
        """The cells of these columns, in reading order. Rows that are too short are padded."""
        places = np.asarray(columns, np.intp)
        positions = self.cells.positions.take(self.starts[:, None] + places, mode="clip")
        positions[places >= self.lengths[:, None]] = self.cells.store.padding
        return Cells(self.cells.store, positions.ravel())

    def with_columns(self, columns: Sequence[int] | Ints) -> "Rows":
        return Rows.cut_from(self.block(columns), self.lines, np.full(len(self), len(columns)))

    @cached_property
    def columns(self) -> list[Cells]:
        width = self.width
        cells = self.block(range(width))
        return [cells[j::width] for j in range(width)]


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """From the starts 3 and 10, and the lengths 2 and 3: the positions 3, 4, 10, 11 and 12."""
    positions = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


@dataclass(frozen=True)
class Grid:
    rows: Rows
    separator: str = ""  # none in a workbook
    continued: tuple[int, ...] = ()  # lines that only continue a cell from the line above
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    guessed: str = ""  # the encoding, if it had to be guessed
    hidden: str = ""  # the rows and columns that the sheet hides, in words


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"The table spans {cells:,} cells or more, and the limit is {MAX_CELLS:,}. "
            "Copy the part that you need to a new file."
        )


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def plain_text(cell: Cell) -> str:
    """Without the apostrophe that stops a spreadsheet from running a formula."""
    text = as_text(cell)
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def plain_texts(cells: Cells) -> list[str]:
    has_apostrophes = "'" in "".join(cells.texts)
    return list(map(plain_text, cells.texts)) if has_apostrophes else cells.texts


def quoted(rows: Mapping[int, Sequence[Cell]], lines: Sequence[int]) -> str:
    """As in "line 4 (Total) and line 9 (Mean)"."""
    first_cells = (next(cell for cell in rows[line] if cell != "") for line in lines)
    pairs = zip(lines, first_cells, strict=True)
    return listing(f"line {line} ({as_text(cell)[:40]})" for line, cell in pairs)


def distinct(texts: Iterable[str], what: str, notes: list[str]) -> list[str]:
    """A second A becomes "A (2)"."""
    result = list(texts)
    taken = set(result)
    if len(taken) == len(result):
        return result
    copies = Counter[str]()
    for place, text in enumerate(result):
        copies[text] += 1
        if copies[text] > 1:
            while f"{text} ({copies[text]})" in taken:
                copies[text] += 1
            result[place] = f"{text} ({copies[text]})"
    if repeated := [text for text, number in copies.items() if number > 1]:
        notes.append(f"Repeated {what} were numbered to tell them apart: {listing(repeated)}.")
    return result
