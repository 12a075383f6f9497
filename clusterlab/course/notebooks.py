"""Jupyter's notebook format, as far as lessons, homework and sites need it."""

import json
import re
from collections.abc import Mapping
from typing import NotRequired, TypedDict

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)

Attachments = dict[str, dict[str, str]]  # each pasted picture, by its name and then its MIME type


class Output(TypedDict, total=False):
    output_type: str
    text: str  # that was printed
    data: dict[str, str]  # by MIME type
    metadata: dict[str, object]
    ename: str  # the name of an error
    evalue: str  # and its message


class Metadata(TypedDict, total=False):
    tags: list[str]
    nbgrader: dict[str, object]
    # For a site, where no Python runs.
    on_a_page: str  # a note to add
    instead_on_a_page: dict[str, str]  # words to replace
    # In the students' copy of a teacher's cell.
    number: int  # in the teacher's notebook, from 1
    raises: str  # the name of its error in the teacher's run
    lost_a_check: bool


class Cell(TypedDict):
    id: str
    cell_type: str
    source: str
    metadata: Metadata
    outputs: NotRequired[list[Output]]
    execution_count: NotRequired[int | None]
    attachments: NotRequired[Attachments]


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def error_in(cell: Cell) -> str:
    """The name of the error that it raised, if any."""
    return next((each["ename"] for each in cell.get("outputs", ()) if "ename" in each), "")


def shows(cell: Cell, *classes: str) -> bool:
    """Whether its output has one of these HTML classes, which questions and checks have."""
    outputs = str(cell.get("outputs", ""))
    return any(f'class="{name}"' in outputs for name in classes)


def has_unsolved_check(cell: Cell) -> bool:
    return shows(cell, "cl-unanswered", "cl-hint")


def without_magics(source: str) -> str:
    """Python cannot parse IPython's lines that start with % or !."""
    return MAGIC.sub(r"\1pass", source)


def as_file(notebook: Mapping[str, object]) -> bytes:
    """Laid out as Jupyter saves it."""
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"
