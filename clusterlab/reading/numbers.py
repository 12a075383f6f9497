"""Numbers as people type them."""

import re
from collections.abc import Iterable

import numpy as np

from clusterlab.errors import Ambiguity, InputError
from clusterlab.reading.cells import Cell

MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "nd",
    "n.d.",
    "?",
    "-",
    "--",
    "–",
    "—",
    ".",
    "#n/a",
    "missing",
}
SPACERS = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{SPACERS}]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return re.compile(
        rf"[-+−–]?(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+−]?\d+)?"
    )


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
WITH_UNIT = re.compile(r"([$€£¥]?)\s*([-+−–]?[.,]?\d[\d.,]*)\s*([^\W\d_]{0,4}|[%‰°$€£]|°C)")


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in MISSING


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or any(pattern.fullmatch(cell) for pattern in NUMBER.values())


def is_quantity(cell: Cell) -> bool:
    return is_number(cell) or bool(WITH_UNIT.fullmatch(str(cell).lstrip("<>~≤≥ ")))


def is_numeric(cells: Iterable[Cell]) -> bool:
    """Whether a column was meant to hold numbers, slips and all."""
    filled = [cell for cell in cells if not is_missing(cell)][:2000]
    quantities = sum(map(is_quantity, filled))  # and "+" is the botanist's trace
    return bool(filled) and 2 * (quantities + filled.count("+") * bool(quantities)) >= len(filled)


def without_unit(cells: list[Cell]) -> tuple[list[Cell], str]:
    """If every value ends in the same unit, as in 12 mm or 5%, the numbers and that unit."""
    units, bare = set(), list(cells)
    for row, cell in enumerate(cells):
        if not is_missing(cell):
            if not (match := WITH_UNIT.fullmatch(str(cell))) or not (match[1] or match[3]):
                return cells, ""
            units.add(match[1] + match[3])
            bare[row] = match[2]
    return (bare, units.pop()) if len(units) == 1 else (cells, "")


def decimal_mark(cells: Iterable[Cell], separator: str, given: str | None) -> str:
    """The mark that the unambiguous cells use. If there are none, ask."""
    if given is not None:
        if given not in NUMBER:
            raise InputError(f"decimal must be '.' or ',', not {given!r}.")
        return given
    votes, unsure = {".": 0, ",": 0}, dict[str, str]()
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell):
            marks = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                votes[marks[0]] += 1
            elif marks:
                unsure.setdefault("," if "," in cell else ".", cell)
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    # Semicolons come from countries where 1.234 is a thousand and more.
    if example := unsure.get(",") or (separator == ";" and unsure.get(".")):
        raise Ambiguity(
            f"Is the mark in {example} a decimal mark, or one for thousands?", "decimal", [",", "."]
        )
    return "."


def parse(cell: Cell, mark: str) -> float | None:
    """NaN if missing; None if it is not a number."""
    if isinstance(cell, float):
        return cell
    if not NUMBER[mark].fullmatch(cell):
        return np.nan if is_missing(cell) else None
    return float(cell.translate(_PLAIN[mark]))


_PLAIN = {
    mark: str.maketrans(f"{mark}−–", ".--", SPACERS + other)
    for mark, other in [(".", ","), (",", ".")]
}
