"""Which mark separates the cells of a text, and how its quotation marks are written."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from clusterlab.errors import Ambiguity, Remedy
from clusterlab.reading.cells import WITH_UNIT, is_missing, is_number

# In order of trust: a comma may be a decimal mark, and a space may be part of a name.
SEPARATORS = "\t;|, "
SAMPLE = 100_000  # characters
MAX_JUDGED = 50  # rows
COMMON = 0.4  # the share of lines that have the separator, since the others may be titles or notes
# A cell in quotation marks, with a separator or the end of a line on each side.
QUOTED = re.compile(rf'(?<![^{SEPARATORS}\n])"(?:[^"]++|"")*+"(?![^{SEPARATORS}\n])')
IN_QUOTES = "text"  # stands for such a cell


def with_doubled_quotes(text: str) -> str:
    """Inside a cell, CSV writes a quotation mark twice, but R puts a backslash before it."""
    if "\\" not in text:
        return text
    return min(text, text.replace('\\"', '""'), key=lambda each: QUOTED.sub("", each).count('"'))


def separator_of(text: str) -> str:
    """Of the marks that many lines have, the one that splits the headings and frees the numbers."""
    sample = with_doubled_quotes(text[:SAMPLE])
    unquoted = QUOTED.sub(IN_QUOTES, sample) if '"' in sample else sample
    lines = [line.strip(" ") for line in unquoted.split("\n") if line.strip()]
    found = Counter(mark for line in lines for mark in SEPARATORS if mark in line)
    marks = [mark for mark in SEPARATORS if found[mark] >= COMMON * len(lines)]
    if _is_one_column(lines, marks[0] if marks else None):
        return "\t"
    if not marks:
        return ","
    if marks[0] == "\t" or len(marks) == 1:  # nobody types a tab inside a cell
        return marks[0]
    return max(marks, key=lambda mark: _merit(sample, mark))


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


def _merit(sample: str, mark: str) -> tuple[bool, int, int]:
    """Whether the headings are split; the characters that are in numbers; the rows of one length."""
    reader = csv.reader(io.StringIO(sample), delimiter=mark, skipinitialspace=True)
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows += islice(filter(any, reader), MAX_JUDGED)
    in_numbers = [_length_of_numbers(row) if len(row) > 1 else 0 for row in rows]
    if mark == " " and not any(in_numbers):
        return False, 0, 0  # these are the spaces between words
    first = next((i for i, length in enumerate(in_numbers) if length), None)
    splits_headings = first == 0 or (first is not None and len(rows[first - 1]) > 1)
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    return splits_headings, sum(in_numbers), max(lengths.values(), default=0)


def _length_of_numbers(row: list[str]) -> int:
    return sum(len(cell) for cell in row if _is_amount(cell.strip()))
