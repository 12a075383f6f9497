"""Stage 2: from a file's content to a grid of cells. Text is split here, and sheets in `workbook`."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from clusterlab.errors import Ambiguity, InputError, Remedy, yes_or_no
from clusterlab.reading.cells import END, MAX_CELLS, Grid, Rows, check_cells
from clusterlab.reading.content import WORKBOOKS, File, content_of, decoded, not_a_table
from clusterlab.reading.numerals import WITH_UNIT, is_missing, is_number, is_quantity
from clusterlab.reading.options import Options
from clusterlab.reading.workbook import read_workbook
from clusterlab.tables.distances import MAX_ROWS

MATRIX_MARGIN = 12  # lines or cells beside the distances in a matrix, for titles and names
UNCLOSED = 'opens a quotation mark (") that is never closed'
# All that `str.strip` removes, besides the plain space and the line break.
RARE_SPACES = {each for each in map(chr, range(0x3001)) if each.isspace()} - {" ", "\n"}

# In order of trust: a comma may be a decimal mark, and a space may be part of a name.
SEPARATORS = "\t;|, "
SAMPLE_SIZE = 100_000  # characters
MAX_JUDGED = 50  # rows
MIN_SHARE_OF_LINES = 0.4  # that have the separator: the others may be titles or notes
# A cell in quotation marks, with a separator or the end of a line on each side.
QUOTED = re.compile(rf'(?<![^{SEPARATORS}\n])"(?:[^"]++|"")*+"(?![^{SEPARATORS}\n])')
IN_QUOTES = "text"  # stands for such a cell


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
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text or re.match(r"\s*+(<[?!]|<html|<table|\{)", text):
        raise not_a_table("a web page, or some other kind of file")
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):  # Excel's way of naming the separator
        separator = separator or hint[1]
        text = text[hint.end() :]
    if len(text) > MAX_CELLS:
        check_cells(text.count("\n"))

    # Opening comments may hold anything. The last may be the headings, so it is split like a row.
    opening = re.match(r"(?:#.*\n+)*(?=#.*\n+[^#\n])", text)
    comments = opening[0] if opening else ""
    text = text[len(comments) :]
    separator = separator or _separator_of(text.partition("\n")[2] if opening else text)
    if separator == " ":
        text = "\n".join(line.rstrip(" ") for line in text.replace("\t", " ").split("\n"))
    _check_span(text, separator)

    above = {line: each for line, each in enumerate(comments.split("\n"), 1) if each}
    records, continued = _records(_with_doubled_quotes(text), separator, comments.count("\n"))
    rows = Rows.from_records(above | records)
    table = rows.without(above)
    if separator == "\t" and _has_aligning_tabs(table):
        rows = Rows.cut_from(rows.filled_cells()[0], rows.lines, rows.filled)
    elif _is_quoted_like_r(text, separator) and _lacks_corner(table):
        top = int(table.lines[0])
        rows = Rows.from_records(above | records | {top: END + records[top]})
    return Grid(rows, separator, tuple(continued))


def _check_span(text: str, separator: str) -> None:
    """Before any cell is made. Only a matrix of distances may have more cells than a table."""
    if len(text) < MAX_CELLS:
        return
    lines = text.rstrip("\n").count("\n") + 1
    if separator == " ":
        cells = sum(len(line.split(maxsplit=MAX_CELLS)) for line in text.split("\n"))
    else:
        cells = lines + text.count(separator)
    could_be_matrix = lines <= MAX_ROWS + MATRIX_MARGIN and cells <= lines * (lines + MATRIX_MARGIN)
    if not could_be_matrix:
        check_cells(cells)


def _records(text: str, separator: str, lines_above: int) -> tuple[dict[int, str], list[int]]:
    """Each row's text with END between its cells, and the lines that only continue a cell."""
    line = lines_above + 1
    if _is_bare(text, separator):
        lines = text.replace(separator, END).split("\n")
        if max(map(len, lines)) <= csv.field_size_limit():  # or else a cell may be over the limit
            return dict(enumerate(lines, line)), []

    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    unpaired = text.count('"') % 2 == 1
    records: dict[int, str] = {}
    continued: list[int] = []
    try:
        for cells in reader:
            last_line = lines_above + reader.line_num
            if last_line > line:
                if _swallows_rows(cells, separator, _expected_width(cells, records), unpaired):
                    raise InputError(f"Line {line} {UNCLOSED}.")
                continued += range(line + 1, last_line + 1)
            record = END.join(map(str.strip, cells))
            if record.strip(END):
                records[line] = record
            line = last_line + 1
    except csv.Error:
        too_long = f"has a cell of over {csv.field_size_limit():,} characters"
        raise InputError(f"Line {line} {UNCLOSED if unpaired else too_long}.") from None
    return records, continued


def _is_bare(text: str, separator: str) -> bool:
    """Whether no cell has quotation marks or white space around it."""
    if separator == "\n" or any(each in text for each in {'"', *RARE_SPACES} - {separator}):
        return False
    inside_a_cell = f"[^{re.escape(separator)}\n]"
    return not re.search(f" (?:(?!{inside_a_cell})|(?<!{inside_a_cell} ))", text)


def _expected_width(cells: list[str], records_above: dict[int, str]) -> int:
    if not records_above:
        return len(cells)
    width = next(reversed(records_above.values())).count(END) + 1
    names_have_no_heading = len(records_above) == 1 and len(cells) == width + 1
    return len(cells) if names_have_no_heading else width


def _swallows_rows(record: list[str], separator: str, width: int, unpaired: bool) -> bool:
    """A note may run over several lines. Lines that look like rows are not part of a note."""
    later_lines = [part.split(separator) for cell in record for part in cell.split("\n")[1:]]
    like_rows = [cells for cells in later_lines if len(cells) >= max(width, 2)]
    has_ditto_mark = any(cell.startswith((separator, "\n")) for cell in record if "\n" in cell)
    if unpaired or len(record) != width or has_ditto_mark:
        return bool(like_rows)
    return sum(any(map(is_quantity, cells)) for cells in like_rows) > 1


def _has_aligning_tabs(rows: Rows) -> bool:
    """If every row has as many values as the shortest have cells, extra tabs only align them."""
    if not rows:
        return False
    width = rows.lengths.min()
    if not 1 < np.count_nonzero(rows.lengths == width) < len(rows):
        return False
    return bool((rows.filled == width).all() and not rows.block([0]).blank.any())


def _is_quoted_like_r(text: str, separator: str) -> bool:
    return text.lstrip().startswith('"') and not text.rstrip("\n").endswith(separator)


def _lacks_corner(rows: Rows) -> bool:
    """R writes no heading above its row names."""
    if len(rows) < 2:
        return False
    headings, first_row = (rows[line] for line in rows.lines[:2])
    is_title = len(headings) == 1 and not any(map(is_quantity, first_row))
    return not is_title and bool((rows.lengths[1:] == len(headings) + 1).all())


def _with_doubled_quotes(text: str) -> str:
    """Inside a cell, CSV writes a quotation mark twice, but R puts a backslash before it."""
    if "\\" not in text:
        return text
    return min(text, text.replace('\\"', '""'), key=lambda each: QUOTED.sub("", each).count('"'))


def _separator_of(text: str) -> str:
    """Of the marks that many lines have, the one that splits the headings and frees the numbers."""
    sample = _with_doubled_quotes(text[:SAMPLE_SIZE])
    unquoted = QUOTED.sub(IN_QUOTES, sample) if '"' in sample else sample
    lines = [line.strip(" ") for line in unquoted.split("\n") if line.strip()]
    found = Counter(mark for line in lines for mark in SEPARATORS if mark in line)
    marks = [mark for mark in SEPARATORS if found[mark] >= MIN_SHARE_OF_LINES * len(lines)]
    if _is_one_column(lines, marks[0] if marks else None):
        return "\t"
    if not marks:
        return ","
    if marks[0] == "\t" or len(marks) == 1:  # nobody types a tab inside a cell
        return marks[0]
    return max(marks, key=lambda mark: _fit_of(sample, mark))


def _is_one_column(lines: list[str], mark: str | None) -> bool:
    """Whether the mark is only a part of each number, as in 12,5 or 3 kg."""
    values = [line for line in lines[1:] if line != IN_QUOTES and not is_missing(line)]
    if not values or _is_amount(lines[0]) or not all(map(_is_amount, values)):
        return False
    if mark == "," and ", " in lines[0]:
        raise Ambiguity(
            f"Under the heading {lines[0][:60]!r}, is {values[0]} one number or two?",
            Remedy("One number, with a decimal comma", "separator", ";"),
            Remedy("Two numbers", "separator", ","),
        )
    endings = {value.split()[-1] for value in values}
    before_units = mark == " " and len(endings) == 1 and not is_number(endings.pop())
    return mark is None or before_units or mark not in lines[0]


def _is_amount(text: str) -> bool:
    """One number, perhaps with its unit."""
    number = match[2] if (match := WITH_UNIT.fullmatch(text)) else text
    return is_number(number) and number[-1].isdigit()


def _fit_of(sample: str, mark: str) -> tuple[bool, int, int]:
    """Whether the headings are split; the characters that are in numbers; the rows of one length."""
    reader = csv.reader(io.StringIO(sample), delimiter=mark, skipinitialspace=True)
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += islice(filter(any, reader), MAX_JUDGED)
    in_numbers = [_length_of_numbers(row) if len(row) > 1 else 0 for row in rows]
    if mark == " " and not any(in_numbers):
        return False, 0, 0  # these are the spaces between words
    first = next((i for i, length in enumerate(in_numbers) if length), None)
    splits_headings = first is not None and (first == 0 or len(rows[first - 1]) > 1)
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    return splits_headings, sum(in_numbers), max(lengths.values(), default=0)


def _length_of_numbers(row: list[str]) -> int:
    return sum(len(cell) for cell in row if _is_amount(cell.strip()))
