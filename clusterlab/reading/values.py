"""Stage 4: each column's cells as numbers or as text, with a question where a person would ask."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import Ambiguity, InputError, Remedy, choose, yes_or_no
from clusterlab.prose.words import count
from clusterlab.reading.cells import Cell, Cells, Grid, Rows, as_text
from clusterlab.reading.columns import is_identifier
from clusterlab.reading.layout import ENOUGH_CELLS, NO_ROWS, Layout, is_comment, lengths_in_file
from clusterlab.reading.numerals import (
    CODE,
    COMMA,
    LIMIT,
    NOT_A_NUMBER,
    OTHER_MARK,
    WITH_UNIT,
    decimal_mark,
    is_missing,
    is_number,
    is_numeric,
    is_quantity,
    numbers_in,
    parse,
    plain_numbers,
)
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


@dataclass(frozen=True)
class Values:
    """It has the rows and columns that the user left out too: a total needs all of its parts."""

    lines: list[int]
    remarks: list[int]  # the lines that hold no values
    cells: list[Cells]  # for each column
    numbers: dict[int, Floats]  # for the columns that are not text, by their place
    units: dict[int, str]
    mark: str  # the decimal mark
    has_missing_codes: bool
    notes: list[str]

    def rows_except(self, lines: Collection[int]) -> Ints:
        """The positions of all the other lines."""
        if not lines:
            return np.arange(len(self.lines))
        return np.flatnonzero(~np.isin(self.lines, list(lines)))


def read_values(grid: Grid, layout: Layout, options: Options) -> Values:
    remarks = [line for line in _remarks(layout) if line not in layout.kept]
    body = layout.rows.without(remarks)
    wanted = body.without(layout.dropped)
    if not wanted:
        raise InputError(NO_ROWS)
    if grid.separator and not options.transpose and not layout.declared:
        _check_lengths(grid, wanted, layout.typed_headings, options.header is not False)

    cells, has_ticks = _with_ticks_as_numbers(body)
    notes = ["A cross or a tick was read as 1, and a blank as 0."] if has_ticks else []
    # How numbers are written is decided by the rows and the columns that are wanted.
    wanted_cells = cells
    if len(wanted) < len(body):
        wanted_cells, _ = _with_ticks_as_numbers(wanted)
    numeric = [j for j in range(len(cells)) if _holds_numbers(j, wanted_cells[j], layout, options)]
    unwanted = options.not_measured
    measured = {j: wanted_cells[j] for j in numeric if layout.headings[j] not in unwanted}
    mark = _decimal_mark(measured, layout, grid.separator, options)

    numbers, units = {}, {}
    has_missing_codes = False
    seeks_codes = yes_or_no("missing_codes", options.missing_codes)
    as_typed = not (options.blanks or options.thousands or has_ticks)
    plain = _plain_columns(body, numeric, mark) if as_typed else {}
    for j in numeric:
        heading = layout.headings[j]
        column_notes: list[str] = []
        if j in plain:
            numbers[j], unit = plain[j], ""
        else:
            numbers[j], unit = _as_numbers(
                cells[j], wanted_cells[j], heading, mark, options, column_notes
            )
        units[j] = unit or layout.units[j]
        if seeks_codes and (code := _clear_missing_codes(numbers[j])):
            column_notes.append(f"In {heading!r}, {code:g} was read as a missing value.")
            has_missing_codes = has_missing_codes or j in measured
        if j in measured:
            notes += column_notes
    return Values(list(body), remarks, cells, numbers, units, mark, has_missing_codes, notes)


def _plain_columns(rows: Rows, places: list[int], mark: str) -> dict[int, Floats]:
    """All of them or none. Cells lie in memory row by row, and are read much faster in that order."""
    numbers = plain_numbers(rows.block(places), mark)
    if numbers is None:
        return {}
    columns = numbers.reshape(len(rows), len(places)).T.copy()
    return dict(zip(places, columns, strict=True))


def _remarks(layout: Layout) -> list[int]:
    """Most rows are ruled out by their first cell, and by having more than one."""
    rows, header = layout.rows, layout.typed_headings
    openings = {"", "-", header[0]}
    firsts = zip(rows, rows.columns[0].texts, strict=True)
    possible = {line for line, first in firsts if first in openings or first[0] in "#/"}
    if len(header) > 1:
        possible.update(rows.lines[rows.filled == 1].tolist())
    return [line for line in sorted(possible) if _is_remark(rows[line], header)]


def _is_remark(row: Cells, header: list[str]) -> bool:
    """A rule of dashes, the headings again, a comment, or a note on its own."""
    first = as_text(row[0])
    if first in ("", "-") and all(map(is_missing, row)):
        return True
    if first == header[0] and row.texts == header:
        return True
    if is_comment(row) and not is_number(first[1:].strip()):
        return True
    alone = len(row) > 1 and row.filled == 1
    return alone and first != "" and not is_quantity(first)


def _check_lengths(grid: Grid, rows: Rows, header: list[str], has_headings: bool) -> None:
    """In text, a separator too many or too few shifts every value after it."""
    lengths = lengths_in_file(grid, rows)
    headed = max((j for j, heading in enumerate(header, 1) if heading), default=0)
    if (lengths == headed).all():
        return
    usual = Counter(lengths.tolist()).most_common(1)[0][0]
    if not has_headings:
        headed = min(headed, usual)

    too_long = np.zeros(len(rows), bool)
    for cells in rows.columns[headed:]:
        too_long |= [is_number(cell) for cell in cells]
    if grid.separator not in ", ":
        too_long &= lengths > usual
    if grid.separator == " " and lengths.min() > headed + 1:
        too_long[:] = True
    # A last column of remarks may be left off.
    ends_in_numbers = is_numeric(rows.columns[headed - 1], ENOUGH_CELLS)
    too_short = (lengths < min(usual, headed)) & ends_in_numbers

    faulty = np.flatnonzero(too_long | too_short)
    if len(faulty):
        line, length = int(rows.lines[faulty[0]]), int(lengths[faulty[0]])
        expected = f"there are {headed} headings" if has_headings else f"most lines have {headed}"
        raise Ambiguity(
            f"Line {line} has {count(length, 'cell')}, but {expected}. A value "
            f"may be left out, or a name or number may hold the separator {grid.separator!r} "
            "without quotation marks around it.",
            Remedy(f"Leave line {line} out", "drop_rows", [line]),
            cell=(line, 0),
        )


def _with_ticks_as_numbers(rows: Rows) -> tuple[list[Cells], bool]:
    """If most columns hold only ticks and blanks, those become 1 and 0. It says whether they did."""
    columns = list(rows.columns)
    first_row = rows[rows.lines[0]]
    possible = (j for j, cell in enumerate(first_row) if cell in TICKS)
    ticked = [j for j in possible if _is_ticked(columns[j])]
    if len(ticked) <= len(columns) / 2:
        return columns, False
    for j in ticked:
        columns[j] = Cells.of([TICKS[cell] for cell in columns[j]])
    return columns, True


def _is_ticked(cells: Cells) -> bool:
    return cells.filled > 0 and all(cell in TICKS for cell in cells)


def _holds_numbers(place: int, cells: Cells, layout: Layout, options: Options) -> bool:
    heading = layout.headings[place]
    if heading == options.depth or heading in options.keep:
        return True
    if layout.declared.get(place, "measurement") != "measurement":
        return False
    spread_out = cells[:: 1 + len(cells) // ENOUGH_CELLS]
    if not (all(map(is_number, spread_out)) or is_numeric(cells)):
        return False
    could_name = place == 0 and len(set(cells.texts)) == len(cells)
    return not (could_name and any(map(CODE.fullmatch, cells.texts)))


def _decimal_mark(
    measured: Mapping[int, Cells], layout: Layout, separator: str, options: Options
) -> str:
    voters = {}
    for j, cells in measured.items():
        gives_names = j == 0 and is_identifier(layout.typed_headings[0])
        if not gives_names and layout.headings[j] not in options.thousands:
            voters[layout.headings[j]] = cells
    bare = (_without_unit(cells, _unit_of(cells, heading)) for heading, cells in voters.items())
    mark = decimal_mark(bare, separator, options.decimal)
    if mark == "," and not options.decimal:
        if separator == ",":
            _ask_about_lists(voters)
        for heading, cells in voters.items():
            _ask_about_thousands(cells, heading)
    return mark


def _with_commas(cells: Cells) -> Iterator[str]:
    return (text for text in map(str, cells.with_marks) if "," in text)


def _ask_about_lists(columns: Mapping[str, Cells]) -> None:
    """A comma-separated file seldom has decimal commas, but a survey often has lists in it."""
    found = [heading for heading, cells in columns.items() if any(_with_commas(cells))]
    texts = (text for heading in found for text in _with_commas(columns[heading]))
    if found and all(map(CHOICES.fullmatch, texts)):
        example = next(_with_commas(columns[found[0]]))
        raise Ambiguity(
            f'Column {found[0]!r} holds "{example}". Is that a list of choices, or one number '
            "with a decimal comma?",
            Remedy("They are lists, so read them as labels", "labels", found),
            COMMA,
        )


def _ask_about_thousands(cells: Cells, heading: str) -> None:
    """1,200 beside 950 is doubtful, whatever the commas in other columns mean."""
    example = next(_with_commas(cells), None)
    if not example or not all(map(THOUSANDS.fullmatch, _with_commas(cells))):
        return
    hundreds = next((cell for cell in cells if re.fullmatch(r"\d{3}", str(cell))), None)
    if hundreds and len(example) < len("100,000"):
        question = (
            f"In {heading!r}, {example} stands beside {hundreds}. Is its comma a decimal mark?"
        )
        raise Ambiguity(question, COMMA, Remedy("It marks thousands here", "thousands", [heading]))


def _unit_of(cells: Cells, heading: str) -> str:
    """The one unit that the cells are typed with, as in 12 mm. A bare number has its heading's."""
    in_heading = unit_in(heading)
    typed = set()
    for cell in cells:
        if is_missing(cell):
            continue
        match = WITH_UNIT.fullmatch(str(cell))
        if not match or not (match[1] or match[3] or in_heading):
            return ""
        typed.add(match[1] + match[3])
    units = {unit or in_heading for unit in typed}
    return units.pop() if any(typed) and len(units) == 1 else ""


def _without_unit(cells: Cells, unit: str) -> Cells:
    def bare(cell: Cell) -> Cell:
        match = WITH_UNIT.fullmatch(str(cell))
        return match[2] if match and match[1] + match[3] == unit else cell

    return Cells.of([bare(cell) for cell in cells]) if unit else cells


def _as_numbers(
    cells: Cells,
    wanted_cells: Cells,
    heading: str,
    mark: str,
    options: Options,
    notes: list[str],
) -> tuple[Floats, str]:
    """The numbers, and their unit if the heading does not name it."""
    if heading in options.thousands:
        mark = OTHER_MARK[mark]
    if options.blanks:
        cells, wanted_cells = (_blanked(each, options.blanks) for each in (cells, wanted_cells))
    if (numbers := plain_numbers(cells, mark)) is not None:
        return numbers, ""

    unit = _unit_of(wanted_cells, heading)
    cells = _without_unit(cells, unit)
    grouped = (text for text in map(str, cells.with_marks) if OTHER_MARK[mark] in text)
    if example := next((cell for cell in grouped if np.isfinite(parse(cell, mark))), None):
        notes.append(f"In {heading!r}, {example} was read as {parse(example, mark):.12g}.")
    way = None
    if options.below_limit is not None:
        way = choose("way to read detection limits", options.below_limit, BELOW_LIMIT)
    if way and any(LIMIT.fullmatch(str(cell)) for cell in cells):
        notes.append(
            f"In {heading!r}, values below a detection limit were read as {LIMIT_IN_WORDS[way]}."
        )
        cells = Cells.of([_below_limit(cell, mark, way) for cell in cells])
    return numbers_in(cells, mark), "" if unit == unit_in(heading) else unit


def _blanked(cells: Cells, blanks: Collection[str]) -> Cells:
    return Cells.of(["" if as_text(cell) in blanks else cell for cell in cells])


def _below_limit(cell: Cell, mark: str, way: str) -> Cell:
    """A cell such as <0.01 becomes a number. Any other stays as it is."""
    limit = LIMIT.fullmatch(str(cell))
    if not limit:
        return cell
    number = parse(limit[1], mark)
    return number if number == NOT_A_NUMBER else LIMIT_FACTORS[way] * number


def _clear_missing_codes(numbers: Floats) -> float | None:
    """Turn codes such as −99 into NaN, and return one of them."""
    if not (numbers <= max(MISSING_CODES)).any():
        return None
    could_be_codes = np.isin(numbers, MISSING_CODES)
    lowest_real = np.nanmin(numbers[~could_be_codes], initial=0)
    codes = could_be_codes & (numbers < CODE_DISTANCE * lowest_real)
    example = float(numbers[codes][0]) if codes.any() else None
    numbers[codes] = np.nan
    return example
