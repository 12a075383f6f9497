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
PUBLISH = "publish"  # the tag by which a teacher says that a cell is meant to be shown
HOW = (
    "Put BEGIN SOLUTION and END SOLUTION on lines of their own in one cell, "
    "or give the cell the tag `solution`."
)


def mark_of_a_solution(cell: Cell) -> str:
    """What marks the whole cell as one, in words. It is empty if nothing does."""
    metadata, source = cell["metadata"], cell["source"]
    tags = metadata.get("tags", ())
    for tag in tags:
        if TAG.fullmatch(tag.strip()):
            return f"it has the tag `{tag}`"
    has_region = any(map(BEGIN.match, source.split("\n")))
    if metadata.get("nbgrader", {}).get("solution") and not has_region:
        return "it is one of nbgrader's solution cells"
    heading = HEADED.match(source.lstrip())
    if heading and cell["cell_type"] == "code" and PUBLISH not in tags:
        return f"it starts with {heading[0].splitlines()[0]!r}"
    return ""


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
