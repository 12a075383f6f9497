"""Finding the table in a grid: its header, and what stands above, below and within it."""

import re
from dataclasses import dataclass

from clusterlab.core.errors import InputError, Question
from clusterlab.core.words import count, listing
from clusterlab.data.cells import Cell, Grid, as_text
from clusterlab.data.numbers import is_missing, is_number, is_numeric, is_quantity

UNIT = re.compile(r"[\[(]?([^\d\[\]()]{1,12}[23]?)[\])]?")


@dataclass(frozen=True)
class Layout:
    header: list[str]
    units: list[str]
    rows: dict[int, list[Cell]]
    notes: list[str]

    def transposed(self) -> "Layout":
        columns = list(zip(self.header, *self.rows.values(), strict=True))
        rows = {line: list(column) for line, column in enumerate(columns[1:], 2)}
        header = ["", *map(as_text, columns[0][1:])]
        return Layout(header, [""] * len(header), rows, self.notes)


def find_table(grid: Grid, header: bool | None) -> Layout:
    if len(grid.rows) < 2:
        raise InputError("There is no table here: it needs a row of headings and rows of values.")
    rows, notes = _squared(grid.rows), list[str]()
    width = len(next(iter(rows.values())))
    numeric = [
        j
        for j in range(width)
        if is_numeric(row[j] for row in list(rows.values())[len(rows) // 3 :])
    ]
    filled = {line: sum(cell != "" for cell in row) for line, row in rows.items()}
    usual = sorted(filled.values())[len(rows) * 3 // 4]

    def has_values(line: int) -> bool:
        measured = [j for j in numeric if j] or numeric
        return (
            2 * sum(is_quantity(rows[line][j]) for j in measured) >= len(measured)
            and filled[line] > 0.67 * usual
        )

    def comment(line: int) -> bool:
        return as_text(rows[line][0]).startswith(("# ", "//")) and line != first

    first = next(filter(has_values, rows), min(rows)) if numeric else max(rows) + 1
    above = [
        line
        for line in rows
        if line < first and 2 * filled[line] >= usual and any(rows[line][width > 1 :])
    ]
    # The fullest row wins, counting an empty corner as full. Of equals, units come below headings.
    above = [line for line in above if not comment(line)] or above
    top = max(
        above, key=lambda line: sum(cell != "" for cell in rows[line][width > 1 :]), default=None
    )
    if top is None and header is None and rows[first][0] != "":
        example = listing(map(as_text, rows[first]), 5)
        raise Question(
            f"Is line {first} ({example}) a row of headings? It holds numbers.",
            "header",
            [True, False],
        )
    if header is False:
        top, headings = (first if numeric else min(rows)) - 1, [f"v{j + 1}" for j in range(width)]
    else:
        top = first if top is None else top
        headings = [as_text(cell) for cell in rows[top]]
    if titles := [line for line in rows if line < top + (header is False)]:
        notes.append(f"Set aside above the table: {_quoted(rows, titles)}.")
    body = {line: row for line, row in rows.items() if line > top}
    if header is not False:
        headings = _aligned(headings, grid, top, body)

    for line, row in list(body.items())[:1]:
        # Under merged or repeated headings, a row with no name or no numbers finishes them.
        unfinished = header is not False and len(set(headings[1:]) - {""}) < width - 1
        if (
            unfinished
            and all(row[1:])
            and (row[0] == "" or (numeric and not any(map(is_number, row))))
        ):
            upper = list(headings[1:])
            for j in range(1, len(upper)):
                upper[j] = upper[j] or upper[j - 1]
            headings[0] = headings[0] or as_text(row[0])
            headings[1:] = [
                f"{a} {as_text(b)}".strip() for a, b in zip(upper, body.pop(line)[1:], strict=True)
            ]
            notes.append(f"Line {line} was read as a second row of headings.")
    units = [""] * width
    for line, row in list(body.items())[:1]:
        cells = [as_text(row[j]) for j in numeric if not is_missing(row[j])]
        if cells and all(UNIT.fullmatch(cell) for cell in cells):
            units = [
                match[1] if (match := UNIT.fullmatch(as_text(cell))) else ""
                for cell in body.pop(line)
            ]
            notes.append(f"Line {line} was read as units: {listing(dict.fromkeys(cells))}.")
    remarks = [
        line
        for line, row in body.items()
        if list(map(as_text, row)) == headings
        or (width > 1 and not any(cell != "" for cell in row[1:]) and not is_number(row[0]))
        or (row[0] in ("", "-") and all(map(is_missing, row)))
        or (comment(line) and not has_values(line))
    ]
    if remarks:
        notes.append(f"Set aside, as holding no values: {_quoted(rows, remarks)}.")
    for line in remarks:
        del body[line]
    _check_lengths(grid, body, headings)
    return Layout(headings, units, body, notes)


def _squared(rows: dict[int, list[Cell]]) -> dict[int, list[Cell]]:
    """All the same length, with no wholly empty column."""
    used = sorted({j for row in rows.values() for j, cell in enumerate(row) if cell != ""})
    if len(used) * len(rows) > 10 * sum(map(len, rows.values())) + 1000:
        raise InputError(
            f"Line {max(rows, key=lambda line: len(rows[line]))} is far longer than the others."
        )
    return {line: [row[j] if j < len(row) else "" for j in used] for line, row in rows.items()}


def _aligned(headings: list[str], grid: Grid, top: int, body: dict[int, list[Cell]]) -> list[str]:
    """R writes no heading above its row names. Between bare commas, the extra cell is more
    likely to come from a decimal comma."""
    short = all(len(grid.rows[line]) == len(grid.rows[top]) + 1 for line in body)
    if short and not headings[-1] and (grid.separator != "," or grid.quoted):
        return ["", *headings[:-1]]
    return headings


def _check_lengths(grid: Grid, body: dict[int, list[Cell]], headings: list[str]) -> None:
    """In text, a stray or missing separator shifts every value after it."""
    if not grid.separator or not body:
        return
    lengths = [len(grid.rows[line]) for line in body]
    usual, named = (
        max(set(lengths), key=lengths.count),
        max(j for j, name in enumerate(["x", *headings]) if name),
    )
    ends_in_numbers = is_numeric(row[named - 1] for row in body.values())  # remarks may be left off
    for (line, row), length in zip(body.items(), lengths, strict=True):
        extra = any(is_number(cell) for cell in row[named:]) and (
            grid.separator in ", " or length > usual
        )
        if extra or (length < min(usual, named) and ends_in_numbers):
            raise InputError(
                f"Line {line} has {count(len(grid.rows[line]), 'cell')}, but there are {named} headings. A "
                f"value may be left out, or a name or number may hold the separator {grid.separator!r} without "
                "quotation marks round it."
            )


def _quoted(rows: dict[int, list[Cell]], lines: list[int]) -> str:
    texts = (next(as_text(cell) for cell in rows[line] if cell != "")[:40] for line in lines)
    return listing(f"line {line} ({text})" for line, text in zip(lines, texts, strict=True))
