"""Stage 2: from a file's content to a grid of cells."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace

from clusterlab.errors import InputError, yes_or_no
from clusterlab.reading.cells import MAX_CELLS, Cell, Grid, Rows, check_cells
from clusterlab.reading.content import WORKBOOKS, File, content_of, decoded, not_a_table
from clusterlab.reading.options import Options
from clusterlab.reading.workbook import read_workbook

# In order of trust: a comma may be a decimal mark, and a space may be part of a name.
SEPARATORS = "\t;|, "
SEPARATOR_SAMPLE = 100_000  # characters
UNCLOSED = 'opens a quotation mark (") that is never closed'


def read_grid(source: File, options: Options) -> Grid:
    """`source` is a path, a file's bytes, or text with line breaks in it."""
    content = content_of(source)
    if isinstance(content, str):
        return _split(content, options.separator)
    if content.startswith(WORKBOOKS):
        return read_workbook(content, options.sheet, yes_or_no("hidden", options.hidden))
    text, guessed = decoded(content, options.encoding)
    return replace(_split(text, options.separator), guessed=guessed)


def _split(text: str, separator: str | None) -> Grid:
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise InputError(f"The separator must be one character, such as ';', not {separator!r}.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text or re.match(r"\s*(<[?!]|<html|<table|\{)", text):
        raise not_a_table("a web page, or some other kind of file")
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):  # Excel's way of naming the separator
        separator = separator or hint[1]
        text = text[hint.end() :]

    # Opening comments may hold anything. The last may be the headings, so it is split like a row.
    opening = re.match(r"(?:#.*\n+)*(?=#.*\n+[^#\n])", text)
    comments = opening[0] if opening else ""
    text = text[len(comments) :]
    separator = separator or _likeliest_separator(text.partition("\n")[2] if opening else text)
    if separator == " ":
        text = text.replace("\t", " ")

    above: Rows = {line: [each] for line, each in enumerate(comments.split("\n"), 1) if each}
    rows, continued = _records(text, separator, lines_above=comments.count("\n"))
    return Grid(above | rows, separator, text.lstrip().startswith('"'), tuple(continued))


def _records(text: str, separator: str, lines_above: int) -> tuple[Rows, list[int]]:
    """The rows, and the lines that only continue a cell."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    unpaired = text.count('"') % 2 == 1
    rows: Rows = {}
    continued: list[int] = []
    line, cells, width = lines_above + 1, 0, 2
    try:
        for record in reader:
            last_line = lines_above + reader.line_num
            if last_line > line and _swallows_rows(record, separator, width, unpaired):
                raise InputError(f"Line {line} {UNCLOSED}.")
            row: list[Cell] = [*map(str.strip, record)]
            if any(row):
                rows[line] = row[:-1] if separator == " " and not row[-1] else row
                width = len(record)
            continued += range(line + 1, last_line + 1)
            line = last_line + 1
            cells += len(record)
            if cells > MAX_CELLS:
                break
    except csv.Error:
        too_long = f"has a cell of over {csv.field_size_limit():,} characters"
        raise InputError(f"Line {line} {UNCLOSED if unpaired else too_long}.") from None
    check_cells(cells)
    return rows, continued


def _swallows_rows(record: list[str], separator: str, width: int, unpaired: bool) -> bool:
    """A note may run over several lines. Lines that look like rows are not part of a note."""
    later_lines = [part for cell in record for part in cell.split("\n")[1:]]
    like_rows = sum(part.count(separator) >= max(width - 1, 1) for part in later_lines)
    already_suspect = unpaired or len(record) != width
    return like_rows > (0 if already_suspect else 1)


def _likeliest_separator(text: str) -> str:
    """The most trusted one that most lines have, outside quotation marks."""
    unquoted = re.sub(r'"[^"]*"', "x", text[:SEPARATOR_SAMPLE])
    lines = [line.strip(" ") for line in unquoted.splitlines() if line.strip()]
    found = Counter(mark for line in lines for mark in SEPARATORS if mark in line)
    commonest = max(found[mark] for mark in SEPARATORS.strip(" "))
    enough = max(0.8 * commonest, 0.4 * len(lines))
    return next((mark for mark in SEPARATORS if found[mark] >= enough), ",")
