"""Numbers as people type them: with either decimal mark, with thousands, with units, or missing."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.reading.cells import END, Cell, Cells

NOT_A_NUMBER = np.inf  # stands for a faulty cell, which is refused only if it is to be measured
MISSING = {"", "na", "n/a", "n.a.", "#n/a", "nan", "nd", "n.d.", "null", "none", "missing"}
MISSING |= {"?", "-", "--", "–", "—", "."}
COMMA = Remedy("A comma is the decimal mark", "decimal", ",")
POINT = Remedy("A point is the decimal mark", "decimal", ".")
OTHER_MARK = {".": ",", ",": "."}  # whichever is not the decimal mark may group thousands
SPACERS = " \u00a0\u202f\u2009'’"
DECISIVE_LEAD = 50  # votes for one decimal mark, after which the other cells need not be read
BLOCK = 8000  # cells, which stay in the processor's cache while they are checked and read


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
AS_LIST = {mark: bytes.maketrans(f"{mark}{END}".encode(), b".,") for mark in OTHER_MARK}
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
    text = str(cell)
    if is_number(cell) or ERROR.fullmatch(text):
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


def decimal_mark(columns: Iterable[Cells], separator: str, given: str | None) -> str:
    """The mark that the unambiguous cells use. If there are none, ask."""
    if given is not None:
        if given not in NUMBER:
            raise InputError(f"The decimal mark must be '.' or ',', not {given!r}.")
        return given
    votes = {".": 0, ",": 0}
    ambiguous: dict[str, str] = {}
    for cell in (str(cell) for cells in columns for cell in cells.with_marks):
        marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell.lstrip("<≤ "))]
        if len(marks) == 1:
            votes[marks[0]] += 1
        elif marks:
            ambiguous.setdefault("," if "," in cell else ".", cell)
        if abs(votes["."] - votes[","]) > DECISIVE_LEAD:
            break
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    example = ambiguous.get(",")
    if not example and separator == ";":  # it comes from countries where 1.234 is over a thousand
        example = ambiguous.get(".")
    if example:
        question = f"Is the mark in {example} a decimal mark, or one for thousands?"
        raise Ambiguity(question, COMMA, POINT)
    return "."


def plain_numbers(cells: Cells, mark: str) -> Floats | None:
    """All at once, if every cell is a bare number or a plain gap. In most columns they are."""
    numbers = cells.stored_numbers()
    is_typed = np.isnan(numbers) & ~cells.blank
    for start in range(0, len(cells), BLOCK):
        typed = start + np.flatnonzero(is_typed[start : start + BLOCK])
        if not len(typed):
            continue
        text = cells[typed].joined()
        if text.translate(None, f"0123456789{mark}eE+-NA{END}".encode()):
            return None
        line = text.translate(AS_LIST[mark]).decode().removesuffix(",")
        if "N" in line:
            line = f",{line}".replace(",NA", ",nan").removeprefix(",")
        try:
            numbers[typed] = np.loadtxt([line], delimiter=",")
        except ValueError:
            return None
    return numbers


def numbers_in(cells: Cells, mark: str) -> Floats:
    if (numbers := plain_numbers(cells, mark)) is not None:
        return numbers
    numbers = cells.stored_numbers()
    is_typed = np.isnan(numbers)
    texts = cells[is_typed].texts
    parsed = {text: parse(text, mark) for text in set(texts)}
    numbers[is_typed] = [parsed[text] for text in texts]
    return numbers


def parse(cell: Cell, mark: str) -> float:
    """NaN if it is missing, and otherwise a number or NOT_A_NUMBER."""
    if isinstance(cell, float):
        return cell
    if not NUMBER[mark].fullmatch(cell):
        return np.nan if is_missing(cell) else NOT_A_NUMBER
    return float(cell.translate(AS_PYTHON[mark]))
