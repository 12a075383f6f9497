"""Finding the table in a grid: its header, and what stands above, below and within it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.prose.words import count, listing
from clusterlab.reading.cells import Cell, Grid, Rows, as_text
from clusterlab.reading.dialects import without_declarations
from clusterlab.reading.numbers import is_missing, is_number, is_numeric, is_quantity

UNIT = re.compile(r"[\[(]?([^\d\[\]()]{1,12}[23]?)[\])]?")


@dataclass(frozen=True)
class Layout:
    header: list[str]
    units: list[str]
    rows: Rows
    notes: list[str]
    top: int = 0  # the line of headings
    declared: Mapping[int, str] = field(default_factory=dict)  # roles that the file itself gives
    labelling: Rows = field(default_factory=dict)  # those taken as units or second headings

    def transposed(self) -> "Layout":
        """Columns of text describe the variables, so they do not become specimens."""
        columns = list(zip(self.header, *self.rows.values(), strict=True))
        about = [j for j in range(1, len(columns)) if not is_numeric(columns[j][1:], quick=True)]
        about = about if len(about) < len(columns) - 1 else []
        rows = {j + 1: list(column) for j, column in enumerate(columns) if j and j not in about}
        if not rows:
            raise InputError("On its side, this table has headings but no rows of values.")
        header, names = ["", *map(as_text, columns[0][1:])], listing(self.header[j] for j in about)
        notes = [f"Set aside, as describing the variables: {names}."] if about else []
        return Layout(header, [""] * len(header), rows, self.notes + notes, self.top)


def find_table(grid: Grid, header: bool | int | None, kept: Collection[Any] = ()) -> Layout:
    """`header` may be the line of headings. Lines in `kept` are never taken for units or headings."""
    if len(grid.rows) < 2:
        raise InputError("There is no table here: it needs a row of headings and rows of values.")
    rows, declared, notes = without_declarations(_squared(grid.rows))
    lower = list(rows.values())[len(rows) // 3 :]  # clear of any titles
    numeric = [j for j in range(len(lower[0])) if is_numeric((row[j] for row in lower), quick=True)]
    if type(header) is int and header not in rows:
        raise InputError(f"Line {header} is empty, so it cannot hold the headings.")
    top = header if type(header) is int else _heading_line(rows, numeric, header)
    if titles := [line for line in rows if line < top]:
        notes.append(f"Set aside above the table: {quoted(rows, titles)}.")
    body = {line: row for line, row in rows.items() if line >= top}
    if header is False:
        headings = [f"v{j + 1}" for j in range(len(lower[0]))]
    else:
        headings = _aligned(list(map(as_text, body.pop(top))), grid, top, body)
    opening, units = dict(islice(body.items(), 2)), None
    if header is not False and next(iter(body), 0) not in kept:
        headings = _take_subheadings(headings, body, numeric, notes)
    if next(iter(body), 0) not in kept:
        units = _take_units(body, numeric, notes)
    taken = {line: row for line, row in opening.items() if line not in body}
    if not body:
        raise InputError("There are headings here, but no rows of values under them.")
    return Layout(headings, units or [""] * len(headings), body, notes, top, declared, taken)


def _heading_line(rows: Rows, numeric: list[int], header: bool | int | None) -> int:
    """The fullest row above the first row of values; or that row itself, if there is none."""
    rows = dict(islice(rows.items(), 2000))  # headings are never further down
    filled = {line: len(row) - row.count("") for line, row in rows.items()}
    usual = sorted(filled.values())[len(rows) * 3 // 4]
    measured = [j for j in numeric if j] or numeric

    def has_values(line: int) -> bool:
        cells = [rows[line][j] for j in measured if not is_missing(rows[line][j])]
        if _is_comment(rows[line]):
            return False
        return 0 < len(cells) <= 2 * sum(map(is_quantity, cells)) and filled[line] > 0.67 * usual

    def fullness(line: int) -> tuple[bool, int]:
        """An empty corner counts as full. A comment is headings only if nothing else is."""
        return not _is_comment(rows[line]), sum(cell != "" for cell in rows[line][1:] or rows[line])

    first = next(filter(has_values, rows), None)
    above = [line for line in rows if first is None or line < first]
    above = [line for line in above if 2 * filled[line] >= usual and fullness(line)[1]]
    first = min(rows) if first is None else first
    if above and header is not False:
        return max(above, key=fullness)  # the first of equals, since units come below headings
    if header is None and rows[first][0] != "":
        example = listing(map(as_text, rows[first]), 5)
        question = f"Is line {first} ({example}) a row of headings? It holds numbers."
        raise Ambiguity(
            question, Remedy("Headings", "header", True), Remedy("Values", "header", False)
        )
    return first


def _take_subheadings(
    headings: list[str], body: Rows, numeric: list[int], notes: list[str]
) -> list[str]:
    """Under merged or repeated headings, a row with no name or no numbers finishes them."""
    if not body or len(set(headings[1:]) - {""}) == len(headings) - 1:
        return headings
    line, row = next(iter(body.items()))
    wordy = numeric and not any(map(is_number, row))
    if "" in row[1:] or not (wordy or row[0] in ("", headings[0])):
        return headings
    joined, upper = [headings[0] or as_text(row[0])], ""
    for heading, cell in zip(headings[1:], body.pop(line)[1:], strict=True):
        upper = heading or upper
        joined.append(upper if cell == upper else f"{upper} {as_text(cell)}".strip())
    notes.append(f"Line {line} was read as a second row of headings.")
    return joined


def _take_units(body: Rows, numeric: list[int], notes: list[str]) -> list[str] | None:
    line, row = next(iter(body.items()), (0, []))
    cells = [as_text(row[j]) for j in numeric if row and not is_missing(row[j])]
    if not cells or not all(UNIT.fullmatch(cell) and cell != "+" for cell in cells):
        return None
    notes.append(f"Line {line} was read as units: {listing(dict.fromkeys(cells))}.")
    return [match[1] if (match := UNIT.fullmatch(as_text(cell))) else "" for cell in body.pop(line)]


def _is_comment(row: list[Cell]) -> bool:
    return as_text(row[0]).startswith(("# ", "//"))


def is_remark(row: list[Cell], headings: list[str]) -> bool:
    """A lone note, a rule of dashes, the headings again, or a comment."""
    first = as_text(row[0])
    if first in ("", "-") and all(map(is_missing, row)):
        return True
    if first == headings[0] and list(map(as_text, row)) == headings:
        return True
    if _is_comment(row) and not is_number(first[1:].strip()):
        return True
    alone = len(row) > 1 and row[1] == "" and row.count("") == len(row) - 1
    return alone and first != "" and not is_number(first)


def _squared(rows: Rows) -> Rows:
    """All the same length, with no wholly empty column."""
    width = max(map(len, rows.values()))
    if min(map(len, rows.values())) == width and any("" not in row for row in rows.values()):
        return dict(rows)
    used = sorted({j for row in rows.values() for j, cell in enumerate(row) if cell != ""})
    if len(used) * len(rows) > 10 * sum(map(len, rows.values())) + 1000:
        longest = max(rows, key=lambda line: len(rows[line]))
        raise InputError(f"Line {longest} is far longer than the others.")
    return {line: [row[j] if j < len(row) else "" for j in used] for line, row in rows.items()}


def _aligned(headings: list[str], grid: Grid, top: int, body: Rows) -> list[str]:
    """R writes no heading above its row names. Between bare commas, the extra cell is more
    likely to come from a decimal comma."""
    short = all(len(grid.rows[line]) == len(grid.rows[top]) + 1 for line in body)
    if short and not headings[-1] and (grid.separator != "," or grid.quoted):
        return ["", *headings[:-1]]
    return headings


def check_lengths(grid: Grid, body: Rows, headings: list[str]) -> None:
    """In text, a stray or missing separator shifts every value after it."""
    if not grid.separator or not body:
        return
    lengths = [len(grid.rows[line]) for line in body]
    usual = max(set(lengths), key=lengths.count)
    named = max((j for j, name in enumerate(headings, 1) if name), default=0)
    if min(lengths) == max(lengths) == named:
        return
    # A last column of remarks may be left off.
    ends_in_numbers = is_numeric((row[named - 1] for row in body.values()), quick=True)
    for (line, row), length in zip(body.items(), lengths, strict=True):
        extra = any(map(is_number, row[named:])) and (grid.separator in ", " or length > usual)
        if extra or (length < min(usual, named) and ends_in_numbers):
            raise Ambiguity(
                f"Line {line} has {count(length, 'cell')}, but there are {named} headings. A "
                f"value may be left out, or a name or number may hold the separator {grid.separator!r} without "
                "quotation marks round it.",
                Remedy(f"Leave line {line} out", "drop_rows", [line]),
                cell=(line, 0),
            )


def quoted(rows: Rows, lines: list[int]) -> str:
    texts = (next(as_text(cell) for cell in rows[line] if cell != "")[:40] for line in lines)
    return listing(f"line {line} ({text})" for line, text in zip(lines, texts, strict=True))
