"""Cells: a grid of them, and the numbers that people type in them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.prose.words import listing

Cell = str | float  # a float only where a workbook stores a number
Row = Sequence[Cell]
Rows = dict[int, Row]  # by their line in the file; blank ones are left out

MAX_CELLS = 3_000_000
NOT_A_NUMBER = np.inf  # stands for a faulty cell, which is refused only if it is to be measured
UNWORKED = "#NO RESULT ="  # starts a formula whose result was not saved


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


def without(rows: Rows, lines: Iterable[int]) -> Rows:
    rest = rows.copy()
    for line in lines:
        rest.pop(line, None)
    return rest


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def plain_text(cell: Cell) -> str:
    """Without the apostrophe that stops a spreadsheet from running a formula."""
    text = as_text(cell)
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def plain_texts(cells: Sequence[Cell]) -> list[str]:
    texts = list(cells)
    with suppress(TypeError):  # a workbook's cells may be numbers
        if "'" not in "".join(texts):  # type: ignore[arg-type]
            return texts  # type: ignore[return-value]
    return list(map(plain_text, texts))


def quoted(rows: Rows, lines: Sequence[int]) -> str:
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


MISSING = {"", "na", "n/a", "n.a.", "#n/a", "nan", "nd", "n.d.", "null", "none", "missing"}
MISSING |= {"?", "-", "--", "–", "—", "."}
COMMA = Remedy("A comma is the decimal mark", "decimal", ",")
POINT = Remedy("A point is the decimal mark", "decimal", ".")
OTHER_MARK = {".": ",", ",": "."}  # whichever is not the decimal mark may group thousands
SPACERS = " \u00a0\u202f\u2009'’"
DECISIVE_LEAD = 50  # votes for one decimal mark, after which the other cells need not be read


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands}{SPACERS}]\d{{3}})+"
    in_lakhs = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    grouped = rf"(?:{in_threes}|{in_lakhs})(?:[{decimal}]\d*)?"
    ungrouped = rf"(?:\d+(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+−]?\d+)?"
    return re.compile(rf"[-+−–]?(?:{ungrouped}|{grouped})")


NUMBER = {mark: _number_pattern(mark, other) for mark, other in OTHER_MARK.items()}
AS_PYTHON = {
    mark: str.maketrans(f"{mark}−–", ".--", SPACERS + other) for mark, other in OTHER_MARK.items()
}
WITH_UNIT = re.compile(r"([$€£¥]?)\s*([-+−–]?[.,]?\d[\d.,]*)\s*([^\W\d_]{0,4}|[%‰°$€£]|°C)")
ERROR = re.compile(r"#(?:[A-Z/0¡ ]+[!?]|NO RESULT =.*)|Err:\d+")  # as spreadsheets write them
CODE = re.compile(r"\d+[a-fA-F]")  # such as plot 2b
LIMIT = re.compile(r"[<≤]\s*(.+)")


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or bool(
        NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell)
    )


def is_quantity(cell: Cell) -> bool:
    """A number, or something that stands where one was meant to."""
    if is_number(cell) or ERROR.fullmatch(text := str(cell)):
        return True
    return bool(WITH_UNIT.fullmatch(text.lstrip("<>~≤≥ "))) and not CODE.fullmatch(text)


def is_numeric(cells: Iterable[Cell], judged_by: int = 400) -> bool:
    """Whether a column was meant to hold numbers, though some cells may be mistyped."""
    filled = list(islice((cell for cell in cells if not is_missing(cell)), judged_by))
    quantities = sum(map(is_quantity, filled))
    if quantities:
        quantities += filled.count("+")  # a botanist's sign for a trace
    if 2 * quantities == len(filled):
        return any(map(is_number, filled))
    return 2 * quantities > len(filled)


def decimal_mark(columns: Iterable[Sequence[Cell]], separator: str, given: str | None) -> str:
    """The mark that the unambiguous cells use. If there are none, ask."""
    if given is not None:
        if given not in NUMBER:
            raise InputError(f"The decimal mark must be '.' or ',', not {given!r}.")
        return given
    votes = {".": 0, ",": 0}
    ambiguous: dict[str, str] = {}
    texts = (cell for cells in columns for cell in cells if isinstance(cell, str))
    for cell in (text for text in texts if "." in text or "," in text):
        marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell.lstrip("<≤ "))]
        if len(marks) == 1:
            votes[marks[0]] += 1
        elif marks:
            ambiguous.setdefault("," if "," in cell else ".", cell)
        if abs(votes["."] - votes[","]) > DECISIVE_LEAD:
            break
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    # Semicolons come from countries where 1.234 is more than a thousand.
    if example := ambiguous.get(",") or (separator == ";" and ambiguous.get(".")):
        question = f"Is the mark in {example} a decimal mark, or one for thousands?"
        raise Ambiguity(question, COMMA, POINT)
    return "."


def plain_numbers(cells: Sequence[Cell], mark: str) -> Floats | None:
    """All at once, if every cell is a bare number or a plain gap. In most columns they are."""
    if all(isinstance(cell, float) for cell in cells):
        return np.array(cells, float)
    with suppress(TypeError, ValueError):
        text = "".join(cells)  # type: ignore[arg-type]
        if not text.encode().translate(None, f"0123456789{mark}eE+-NA".encode()):
            parts = cells if mark == "." else [str(cell).replace(mark, ".") for cell in cells]
            if "N" in text or not all(cells):
                parts = ["nan" if part in ("", "NA") else part for part in parts]
            return np.fromiter(map(float, parts), float, len(parts))
    return None


def numbers_in(cells: Sequence[Cell], mark: str) -> Floats:
    if (numbers := plain_numbers(cells, mark)) is not None:
        return numbers
    return np.array([parse(cell, mark) for cell in cells])


def parse(cell: Cell, mark: str) -> float:
    """NaN if it is missing, and otherwise a number or NOT_A_NUMBER."""
    if isinstance(cell, float):
        return cell
    if not NUMBER[mark].fullmatch(cell):
        return np.nan if is_missing(cell) else NOT_A_NUMBER
    return float(cell.translate(AS_PYTHON[mark]))
