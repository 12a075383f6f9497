"""Stage 4: each column's cells as numbers or as text, with a question where a person would ask."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import Ambiguity, InputError, Remedy, choose, yes_or_no
from clusterlab.prose.words import count
from clusterlab.reading.cells import (
    CODE,
    COMMA,
    LIMIT,
    NOT_A_NUMBER,
    OTHER_MARK,
    WITH_UNIT,
    Cell,
    Grid,
    Row,
    Rows,
    as_text,
    decimal_mark,
    is_missing,
    is_number,
    is_numeric,
    is_quantity,
    parse,
    plain_numbers,
    without,
)
from clusterlab.reading.columns import is_identifier
from clusterlab.reading.layout import GLANCE, NO_ROWS, Layout, is_comment
from clusterlab.reading.options import Options
from clusterlab.tables.variables import unit_in

TICKS: dict[Cell, Cell] = {"": 0.0, "x": 1.0, "X": 1.0, "+": 1.0, "✓": 1.0}  # for presences
MISSING_CODES = (-99, -999, -9999)
CODE_DISTANCE = 10  # a code for a missing value is so many times further below 0 than the rest
BELOW_LIMIT = {"half": "Use half the limit", "zero": "Use zero", "missing": "Treat them as missing"}
LIMIT_FACTORS = {"half": 0.5, "zero": 0.0, "missing": np.nan}
LIMIT_IN_WORDS = {"half": "half of that limit", "zero": "zero", "missing": "missing"}
CHOICES = re.compile(r"[1-9]\d?(?:,[1-9]\d?)+")  # answers to a multiple-choice question, as in 1,3
THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
BLOCK = 4000  # cells, which stay in the processor's cache while they are checked and read


@dataclass(frozen=True)
class Values:
    """It has the rows and columns that the user left out too: a total needs all of its parts."""

    lines: list[int]
    remarks: list[int]  # the lines that hold no values
    cells: list[Sequence[Cell]]  # for each column
    numbers: dict[int, Floats]  # for the columns that are not text, by their place
    units: dict[int, str]
    mark: str  # the decimal mark
    has_missing_codes: bool
    notes: list[str]

    def rows_but(self, lines: Collection[int]) -> Ints:
        """The positions of all the other lines."""
        if not lines:
            return np.arange(len(self.lines))
        return np.flatnonzero(~np.isin(self.lines, list(lines)))


def read_values(grid: Grid, layout: Layout, options: Options) -> Values:
    remarks = [line for line in _remarks(layout) if line not in layout.kept]
    body = without(layout.rows, remarks)
    wanted = without(body, layout.dropped)
    if not wanted:
        raise InputError(NO_ROWS)
    if grid.separator and not options.transpose and not layout.declared:
        _check_lengths(grid, wanted, layout.header, options.header is not False)

    notes: list[str] = []
    array = _as_array(body)
    cells = _with_ticks_as_numbers(list(array.T), notes)
    # How numbers are written is decided by the rows and the columns that are wanted.
    typical = cells
    if len(wanted) < len(body):
        typical = _with_ticks_as_numbers(list(_as_array(wanted).T), [])
    numeric = [j for j in range(len(cells)) if _holds_numbers(j, typical[j], layout, options)]
    unwanted = options.not_measured - {options.depth}
    measured = {j: typical[j] for j in numeric if layout.headings[j] not in unwanted}
    mark = _decimal_mark(measured, layout, grid.separator, options)

    numbers, units = {}, {}
    has_missing_codes = False
    seeks_codes = yes_or_no("missing_codes", options.missing_codes)
    has_ticks = bool(notes)
    as_typed = not (options.blanks or options.thousands or has_ticks)
    plain = _plain_columns(array, numeric, mark) if as_typed else {}
    for j in numeric:
        heading = layout.headings[j]
        said: list[str] = []
        if j in plain:
            numbers[j], unit = plain[j], ""
        else:
            numbers[j], unit = _as_numbers(cells[j], typical[j], heading, mark, options, said)
        units[j] = unit or layout.units[j]
        if seeks_codes and (code := _clear_missing_codes(numbers[j])):
            said.append(f"In {heading!r}, {code:g} was read as a missing value.")
            has_missing_codes = has_missing_codes or j in measured
        if j in measured:
            notes += said
    return Values(list(body), remarks, cells, numbers, units, mark, has_missing_codes, notes)


def _as_array(rows: Rows) -> NDArray[np.object_]:
    """So that each column is a view, and no cell is copied."""
    width = len(next(iter(rows.values())))
    cells = np.fromiter(chain.from_iterable(rows.values()), object, len(rows) * width)
    return cells.reshape(len(rows), width)


def _plain_columns(cells: NDArray[np.object_], places: list[int], mark: str) -> dict[int, Floats]:
    """All of them or none. Cells lie in memory row by row, and are read much faster in that order."""
    blocks = []
    for rows in np.array_split(cells, min(len(cells), 1 + cells.size // BLOCK)):
        numbers = plain_numbers(rows.take(places, axis=1).ravel().tolist(), mark)
        if numbers is None:
            return {}
        blocks.append(numbers.reshape(len(rows), len(places)))
    return dict(zip(places, np.vstack(blocks).T.copy(), strict=True))


def _remarks(layout: Layout) -> list[int]:
    """Most rows are ruled out by their first two cells."""
    header = layout.header
    second = min(1, len(header) - 1)
    openings = {"", "-", header[0]}
    return [
        line
        for line, row in layout.rows.items()
        if row[0] in openings or row[second] == "" or str(row[0])[0] in "#/"
        if _is_remark(row, header)
    ]


def _is_remark(row: Row, header: list[str]) -> bool:
    """A rule of dashes, the headings again, a comment, or a note on its own."""
    first = as_text(row[0])
    if first in ("", "-") and all(map(is_missing, row)):
        return True
    if first == header[0] and list(map(as_text, row)) == header:
        return True
    if is_comment(row) and not is_number(first[1:].strip()):
        return True
    alone = len(row) > 1 and row[1] == "" and row.count("") == len(row) - 1
    return alone and first != "" and not is_quantity(first)


def _check_lengths(grid: Grid, rows: Rows, header: list[str], has_headings: bool) -> None:
    """In text, a separator too many or too few shifts every value after it."""
    lengths = list(map(len, map(grid.rows.__getitem__, rows)))
    headed = max((j for j, heading in enumerate(header, 1) if heading), default=0)
    if set(lengths) == {headed}:
        return
    usual = Counter(lengths).most_common(1)[0][0]
    if not has_headings:
        headed = min(headed, usual)
    expected = f"there are {headed} headings" if has_headings else f"most lines have {headed}"
    always_too_long = grid.separator == " " and min(lengths) > headed + 1
    # A last column of remarks may be left off.
    ends_in_numbers = is_numeric((row[headed - 1] for row in rows.values()), GLANCE)
    for (line, row), length in zip(rows.items(), lengths, strict=True):
        too_long = any(map(is_number, row[headed:])) and (grid.separator in ", " or length > usual)
        too_short = length < min(usual, headed) and ends_in_numbers
        if too_long or too_short or always_too_long:
            raise Ambiguity(
                f"Line {line} has {count(length, 'cell')}, but {expected}. A value "
                f"may be left out, or a name or number may hold the separator {grid.separator!r} "
                "without quotation marks around it.",
                Remedy(f"Leave line {line} out", "drop_rows", [line]),
                cell=(line, 0),
            )


def _with_ticks_as_numbers(columns: list[Sequence[Cell]], notes: list[str]) -> list[Sequence[Cell]]:
    ticked = [any(cells) and all(cell in TICKS for cell in cells) for cells in columns]
    if sum(ticked) <= len(columns) / 2:
        return columns
    notes.append("A cross or a tick was read as 1, and a blank as 0.")
    return [
        [TICKS[cell] for cell in cells] if is_ticked else cells
        for cells, is_ticked in zip(columns, ticked, strict=True)
    ]


def _holds_numbers(place: int, cells: Sequence[Cell], layout: Layout, options: Options) -> bool:
    heading = layout.headings[place]
    if heading == options.depth or heading in options.keep:
        return True
    if layout.declared.get(place, "measurement") != "measurement":
        return False
    spread_out = cells[:: 1 + len(cells) // GLANCE]
    if not (all(map(is_number, spread_out)) or is_numeric(cells)):
        return False
    could_name = place == 0 and len(set(cells)) == len(cells)
    return not (could_name and any(CODE.fullmatch(str(cell)) for cell in cells))


def _decimal_mark(
    measured: Mapping[int, Sequence[Cell]], layout: Layout, separator: str, options: Options
) -> str:
    voters = {
        layout.headings[j]: cells
        for j, cells in measured.items()
        if layout.headings[j] not in options.thousands
        and (j or not is_identifier(layout.header[0]))
    }
    bare = (_without_unit(cells, _unit_of(cells, heading)) for heading, cells in voters.items())
    mark = decimal_mark(bare, separator, options.decimal)
    if mark == "," and not options.decimal:
        if separator == ",":
            _ask_about_lists(voters)
        for heading, cells in voters.items():
            _ask_about_thousands(cells, heading)
    return mark


def _with_commas(cells: Sequence[Cell]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str) and "," in cell]


def _ask_about_lists(columns: Mapping[str, Sequence[Cell]]) -> None:
    """A comma-separated file seldom has decimal commas, but a survey often has lists in it."""
    found = {heading: each for heading, cells in columns.items() if (each := _with_commas(cells))}
    if found and all(CHOICES.fullmatch(cell) for cells in found.values() for cell in cells):
        heading, cells = next(iter(found.items()))
        raise Ambiguity(
            f'Column {heading!r} holds "{cells[0]}". Is that a list of choices, or one number '
            "with a decimal comma?",
            Remedy("They are lists, so read them as labels", "labels", list(found)),
            COMMA,
        )


def _ask_about_thousands(cells: Sequence[Cell], heading: str) -> None:
    """1,200 beside 950 is doubtful, whatever the commas in other columns mean."""
    with_commas = _with_commas(cells)
    if not with_commas or not all(map(THOUSANDS.fullmatch, with_commas)):
        return
    example = with_commas[0]
    hundreds = next((cell for cell in cells if re.fullmatch(r"\d{3}", str(cell))), None)
    if hundreds and len(example) < len("100,000"):
        question = (
            f"In {heading!r}, {example} stands beside {hundreds}. Is its comma a decimal mark?"
        )
        raise Ambiguity(question, COMMA, Remedy("It marks thousands here", "thousands", [heading]))


def _unit_of(cells: Sequence[Cell], heading: str) -> str:
    """The one unit that the cells are typed with, as in 12 mm. A bare number has its heading's."""
    headed = unit_in(heading)
    typed = set()
    for cell in cells:
        if is_missing(cell):
            continue
        match = WITH_UNIT.fullmatch(str(cell))
        if not match or not (match[1] or match[3] or headed):
            return ""
        typed.add(match[1] + match[3])
    units = {unit or headed for unit in typed}
    return units.pop() if any(typed) and len(units) == 1 else ""


def _without_unit(cells: Sequence[Cell], unit: str) -> Sequence[Cell]:
    if not unit:
        return cells
    matches = (WITH_UNIT.fullmatch(str(cell)) for cell in cells)
    return [
        match[2] if match and match[1] + match[3] == unit else cell
        for cell, match in zip(cells, matches, strict=True)
    ]


def _as_numbers(
    cells: Sequence[Cell],
    typical: Sequence[Cell],
    heading: str,
    mark: str,
    options: Options,
    notes: list[str],
) -> tuple[Floats, str]:
    """The numbers, and their unit if the heading does not name it."""
    if heading in options.thousands:
        mark = OTHER_MARK[mark]
    if options.blanks:
        cells, typical = (_blanked(each, options.blanks) for each in (cells, typical))
    if (numbers := plain_numbers(cells, mark)) is not None:
        return numbers, ""

    unit = _unit_of(typical, heading)
    cells = _without_unit(cells, unit)
    grouped = (cell for cell in cells if isinstance(cell, str) and OTHER_MARK[mark] in cell)
    if example := next((cell for cell in grouped if np.isfinite(parse(cell, mark))), None):
        notes.append(f"In {heading!r}, {example} was read as {parse(example, mark):.12g}.")
    way = None
    if options.below_limit is not None:
        way = choose("way to read detection limits", options.below_limit, BELOW_LIMIT)
    if way and any(LIMIT.fullmatch(str(cell)) for cell in cells):
        notes.append(
            f"In {heading!r}, values below a detection limit were read as {LIMIT_IN_WORDS[way]}."
        )
    numbers = np.array([_as_number(cell, mark, way) for cell in cells])
    return numbers, "" if unit == unit_in(heading) else unit


def _blanked(cells: Sequence[Cell], blanks: Collection[str]) -> Row:
    return ["" if as_text(cell) in blanks else cell for cell in cells]


def _as_number(cell: Cell, mark: str, below_limit: str | None) -> float:
    factor = 1.0
    if below_limit and (limit := LIMIT.fullmatch(str(cell))):
        cell, factor = limit[1], LIMIT_FACTORS[below_limit]
    number = parse(cell, mark)
    return number if number == NOT_A_NUMBER else factor * number


def _clear_missing_codes(numbers: Floats) -> float | None:
    """Turn codes such as −99 into NaN, and return one of them."""
    if not np.fmin.reduce(numbers) <= max(MISSING_CODES):
        return None
    could_be_codes = np.isin(numbers, MISSING_CODES)
    lowest_real = np.nanmin(numbers[~could_be_codes], initial=0)
    codes = could_be_codes & (numbers < CODE_DISTANCE * lowest_real)
    example = float(numbers[codes][0]) if codes.any() else None
    numbers[codes] = np.nan
    return example
