"""A grid of cells, and making one from delimited text."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from clusterlab.errors import InputError

MOST_CELLS = 3_000_000
# In order of trust: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = "\t;|, "

UNCLOSED = 'opens a quotation mark (") that is never closed'
UNWORKED = "#NO RESULT ="  # starts a formula whose result was not saved

Cell = str | float  # a float only where a workbook stores a number
Rows = dict[int, list[Cell]]  # by their line in the file; blank ones are left out


@dataclass(frozen=True)
class Grid:
    rows: Rows
    separator: str = ""  # none in a workbook
    quoted: bool = False
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    guessed: str = ""  # the encoding, if it had to be guessed
    hidden: str = ""  # the rows and columns that the sheet hides, in words


def check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"The table spans {cells:,} cells or more, and the limit is {MOST_CELLS:,}. "
            "Copy the part that you need to a new file."
        )


def not_a_table(what: str) -> InputError:
    return InputError(
        f"This is not a table: it looks like {what}. Tables are CSV, text, xlsx, xls or ods files. "
        "If it shows a table, copy the cells into a spreadsheet and save that."
    )


def split_text(text: str, separator: str | None) -> Grid:
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise InputError(f"The separator must be one character, such as ';', not {separator!r}.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text or re.match(r"\s*(<[?!]|<html|<table|\{)", text):
        raise not_a_table("a web page, or some other kind of file")
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):  # Excel's way of saying it
        separator, text = separator or hint[1], text[hint.end() :]
    # Opening comments may hold anything. The last may be the headings, so it is split like a row.
    opening = re.match(r"(?:#.*\n+)*(?=#.*\n+[^#\n])", text)
    comments, text = (opening[0], text[opening.end() :]) if opening else ("", text)
    separator = separator or _likeliest_separator(text.partition("\n")[2] if opening else text)
    if separator == " ":
        text = text.replace("\t", " ")
    rows: Rows = {i: [each] for i, each in enumerate(comments.split("\n"), 1) if each}
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = start = comments.count("\n")
    cells, width, unclosed = 0, 2, text.count('"') % 2
    try:
        for row in reader:
            if start + reader.line_num > line + 1:
                # A note may run over lines. Lines that look like rows were swallowed by mistake.
                swallowed = [part for cell in row for part in cell.split("\n")[1:]]
                like_rows = sum(part.count(separator) >= max(width - 1, 1) for part in swallowed)
                if like_rows > (0 if unclosed or len(row) != width else 1):
                    raise InputError(f"Line {line + 1} {UNCLOSED}.")
            stripped: list[Cell] = [*map(str.strip, row)]
            if any(stripped):
                if separator == " " and not stripped[-1]:
                    stripped.pop()
                rows[line + 1], width = stripped, len(row)
            line, cells = start + reader.line_num, cells + len(row)
            if cells > MOST_CELLS:
                break
    except csv.Error:
        too_long = f"has a cell of over {csv.field_size_limit():,} characters"
        raise InputError(f"Line {line + 1} {UNCLOSED if unclosed else too_long}.") from None
    check_cells(cells)
    return Grid(rows, separator, quoted=text.lstrip().startswith('"'))


def _likeliest_separator(text: str) -> str:
    """The first that most lines have, outside quotation marks."""
    unquoted = re.sub(r'"[^"]*"', "x", text[:100_000])
    lines = [line.strip(" ") for line in unquoted.splitlines() if line.strip()]
    found = Counter(mark for line in lines for mark in SEPARATORS if mark in line)
    most = max((found[mark] for mark in SEPARATORS[:-1]), default=0)
    enough = max(0.8 * most, 0.4 * len(lines))
    return next((mark for mark in SEPARATORS if found[mark] >= enough), ",")


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"
