"""Numbers as people type them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.reading.cells import Cell

MISSING = {"", "na", "n/a", "n.a.", "#n/a", "nan", "nd", "n.d.", "null", "none", "missing"}
MISSING |= {"?", "-", "--", "–", "—", "."}
COMMA = Remedy("A comma is the decimal mark", "decimal", ",")
OTHER = {".": ",", ",": "."}  # whichever is not the decimal mark may group thousands
SPACERS = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{SPACERS}]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return re.compile(
        rf"[-+−–]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+−]?\d+)?"
    )


NUMBER = {mark: _pattern(mark, other) for mark, other in OTHER.items()}
PLAIN = {mark: str.maketrans(f"{mark}−–", ".--", SPACERS + other) for mark, other in OTHER.items()}
WITH_UNIT = re.compile(r"([$€£¥]?)\s*([-+−–]?[.,]?\d[\d.,]*)\s*([^\W\d_]{0,4}|[%‰°$€£]|°C)")


ERROR = re.compile(r"#(?:[A-Z/0¡ ]+[!?]|NO RESULT =.*)|Err:\d+")  # as spreadsheets write them
CODE = re.compile(r"\d+[a-fA-F]")
LIMIT = re.compile(r"[<≤]\s*(.+)")


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or any(pattern.fullmatch(cell) for pattern in NUMBER.values())


def is_quantity(cell: Cell) -> bool:
    """A number, or something that stands where one was meant to."""
    if is_number(cell) or ERROR.fullmatch(text := str(cell)):
        return True
    return bool(WITH_UNIT.fullmatch(text.lstrip("<>~≤≥ "))) and not CODE.fullmatch(text)


def is_numeric(cells: Iterable[Cell], quick: bool = False) -> bool:
    """Whether a column was meant to hold numbers, slips and all."""
    filled = list(islice((cell for cell in cells if not is_missing(cell)), 40 if quick else 400))
    quantities = sum(map(is_quantity, filled))  # and "+" is the botanist's trace
    quantities += filled.count("+") * bool(quantities)
    if 2 * quantities == len(filled):
        return any(map(is_number, filled))
    return 2 * quantities > len(filled)


def without_unit(cells: list[Cell], headed: str = "") -> tuple[list[Cell], str]:
    """If every value has the same unit, as in 12 mm or 5%, the numbers and that unit.

    A bare number has the unit that its column is `headed` with.
    """
    units, bare = set(), list(cells)
    for row, cell in enumerate(cells):
        if is_missing(cell):
            continue
        match = WITH_UNIT.fullmatch(str(cell))
        if not match or not (match[1] or match[3] or headed):
            return cells, ""
        units.add(match[1] + match[3] or headed)
        if match[1] or match[3]:
            bare[row] = match[2]
    one_unit_was_typed = len(units) == 1 and bare != cells
    return (bare, units.pop()) if one_unit_was_typed else (cells, "")


def decimal_mark(columns: Iterable[Sequence[Cell]], separator: str, given: str | None) -> str:
    """The mark that the unambiguous cells use. If there are none, ask."""
    if given is not None:
        if given not in NUMBER:
            raise InputError(f"The decimal mark must be '.' or ',', not {given!r}.")
        return given
    votes, unsure = {".": 0, ",": 0}, dict[str, str]()
    texts = (cell for cells in columns for cell in cells if isinstance(cell, str))
    for cell in (text for text in texts if "." in text or "," in text):
        marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell.lstrip("<≤ "))]
        if len(marks) == 1:
            votes[marks[0]] += 1
        elif marks:
            unsure.setdefault("," if "," in cell else ".", cell)
        if abs(votes["."] - votes[","]) > 1000:
            break
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    # Semicolons come from countries where 1.234 is a thousand and more.
    if example := unsure.get(",") or (separator == ";" and unsure.get(".")):
        question = f"Is the mark in {example} a decimal mark, or one for thousands?"
        raise Ambiguity(question, COMMA, Remedy("A point is the decimal mark", "decimal", "."))
    return "."


def plain_numbers(cells: Sequence[Cell], mark: str) -> Floats | None:
    """All at once, if every cell is a bare number or empty. Most columns are."""
    if not isinstance(cells[0], str) and all(isinstance(cell, float) for cell in cells):
        return np.array(cells)
    with suppress(TypeError, ValueError):
        text = "\n".join(cells)  # type: ignore[arg-type]
        if not text.encode().translate(None, f"0123456789{mark}eE+-\n".encode()):
            parts = cells if mark == "." else [str(cell).replace(mark, ".") for cell in cells]
            if "\n\n" in f"\n{text}\n":
                parts = [part or "nan" for part in parts]
            return np.fromiter(map(float, parts), float)
    return None


def parse(cell: Cell, mark: str) -> float | None:
    """NaN if missing; None if it is not a number."""
    if isinstance(cell, float):
        return cell
    if not NUMBER[mark].fullmatch(cell):
        return np.nan if is_missing(cell) else None
    return float(cell.translate(PLAIN[mark]))
