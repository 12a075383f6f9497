"""Hiding what a teacher has marked as a solution, in the ways of nbgrader, Otter and Jupyter Book."""

import re
from typing import Any

from clusterlab.errors import InputError

Cell = dict[str, Any]
TAG = re.compile(r"(solutions?|answers?|hidden|remove[-_]cell|remove[-_]input)", re.IGNORECASE)
SECRETS = r"(?:SOLUTION|HIDDEN TESTS|MARK SCHEME)"
BEGIN = re.compile(rf"^([ \t]*)\W*BEGIN[ _-]{SECRETS}\b", re.IGNORECASE)
END = re.compile(rf"^\W*END[ _-]{SECRETS}\b", re.IGNORECASE)
ONE_LINE = re.compile(r"^([ \t]*)[^\s#].*#\s*SOLUTION(?: NO PROMPT)?\s*$", re.IGNORECASE)
HEADED = re.compile(r"^#+ *(SOLUTION|ANSWER)S?\W*$", re.IGNORECASE | re.MULTILINE)
IN_BOLD = re.compile(r"^\*\*SOLUTION:?\*\*", re.IGNORECASE | re.MULTILINE)
IN_A_LINE = re.compile(rf"\b(BEGIN|END)[ _-]{SECRETS}\b", re.IGNORECASE)
HOW = (
    "Put BEGIN SOLUTION and END SOLUTION on lines of their own in one cell, "
    "or give the cell the tag `solution`."
)


def is_solution(cell: Cell) -> bool:
    """Whether the whole cell is one."""
    metadata, source = cell["metadata"], cell["source"]
    is_tagged = any(TAG.fullmatch(tag.strip()) for tag in metadata.get("tags", ()))
    is_headed = cell["cell_type"] == "code" and bool(HEADED.match(source.lstrip()))
    has_region = any(map(BEGIN.match, source.split("\n")))
    is_for_nbgrader = metadata.get("nbgrader", {}).get("solution") and not has_region
    return bool(is_tagged or is_headed or is_for_nbgrader)


def without_marked_lines(source: str, place: str) -> str:
    """Each marked part becomes three dots. `place` names the cell, if its markers do not match."""
    kept, is_inside = [], False
    for line in source.split("\n"):
        if is_inside:
            is_inside = not END.match(line)
        elif END.match(line):
            raise InputError(f"{place} ends a solution that it did not begin. {HOW}")
        elif marked := BEGIN.match(line) or ONE_LINE.match(line):
            kept.append(f"{marked[1]}...")
            is_inside = marked.re is BEGIN
        else:
            kept.append(line)
    if is_inside:
        raise InputError(f"{place} begins a solution, but does not end it. {HOW}")
    return "\n".join(kept)


def refuse_unbounded(source: str, place: str) -> None:
    """These markers do not say which lines are the solution, so none could safely be hidden."""
    if marker := HEADED.search(source) or IN_BOLD.search(source) or IN_A_LINE.search(source):
        raise InputError(f"{place} has the marker {marker[0].strip()!r}. {HOW}")
