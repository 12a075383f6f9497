"""Marks for work whose notebook the course does not hold, because 0.3.0 marked it.

That release also kept the teacher's marks in the same columns as its own, and its own again in
marks.automatic.json.
"""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bs4 import BeautifulSoup

from clusterlab.homework.key import WRITTEN_MARKS, Key, Student
from clusterlab.homework.marking import NOTHING_HANDED_IN
from clusterlab.homework.marks import (
    ADJUSTMENT,
    FILE,
    NOTES,
    STATUS,
    TOTAL,
    WRITTEN,
    MarkSheet,
    as_cell,
)
from clusterlab.homework.pages import feedback_file
from clusterlab.homework.submissions import EarlierMarks, Record

AUTOMATIC = "marks.automatic.json"
OUR_NOTES = re.compile(rf"{re.escape(NOTHING_HANDED_IN)}|To mark by hand: [\w, ]+\.")


def recovered(
    course: Path, key: Key, sheet: MarkSheet, record: Record, with_notebooks: Collection[str]
) -> tuple[MarkSheet, Record]:
    """`with_notebooks` are the students whose work was in the record before this run."""
    automatic: dict[str, dict[str, float | None]] = {}
    with suppress(OSError, ValueError):
        automatic = json.loads((course / AUTOMATIC).read_bytes())
    is_old = (STATUS, 0) not in sheet.columns

    earlier, rows = dict(record.earlier), dict(sheet.rows)
    for student in (student for student in key.students if student.id in sheet.rows):
        our_marks = automatic.get(student.id, {})
        is_recorded = student.id in with_notebooks or student.id in earlier
        if not is_recorded and (found := _earlier_marks(course, student, sheet, our_marks)):
            earlier[student.id] = found
        if is_old:
            was_marked = student.id in earlier or student.id in with_notebooks
            changed = _in_new_columns(student, sheet, our_marks, was_marked)
            cells = {(heading, 0): cell for heading, cell in changed.items()}
            rows[student.id] = {**rows[student.id], **cells}
    return replace(sheet, rows=rows), replace(record, earlier=earlier)


def _earlier_marks(
    course: Path, student: Student, sheet: MarkSheet, our_marks: Mapping[str, float | None]
) -> EarlierMarks | None:
    shown = sheet.marks(student)
    marks = {name: our_marks.get(name, mark) for name, mark in shown.items()}
    page = feedback_file(course, student)
    found = EarlierMarks(marks, (page if page.exists() else course / FILE).stat().st_mtime)
    if page.exists():
        found = _with_answers_on(page, student, found)
        # Its page shows whether there was any work. With none, a mark is the teacher's own.
        return found if found.typed or found.written else None
    return found if any(marks.values()) else None


def _with_answers_on(page: Path, student: Student, found: EarlierMarks) -> EarlierMarks:
    """A feedback page has a row for each question, with what was typed and why it was wrong."""
    soup = BeautifulSoup(page.read_text("utf-8", "replace"), "html.parser")
    typed, reasons = {}, {}
    for task, row in zip(student.tasks, soup.select("tr:has(td)"), strict=False):
        if answer := row.find("pre"):
            typed[task.name] = answer.get_text()
        if reason := row.find("i"):
            reasons[task.name] = reason.get_text().partition(": ")[2]
    quoted = soup.select_one("blockquote:not(.comment)")
    return replace(found, typed=typed, reasons=reasons, written=quoted.get_text() if quoted else "")


def _in_new_columns(
    student: Student, sheet: MarkSheet, our_marks: Mapping[str, float | None], was_marked: bool
) -> dict[str, str]:
    """The cells that must change in a row of 0.3.0's sheet."""
    marks, notes = sheet.marks(student), sheet.cell(student.id, NOTES)
    changed = {NOTES: OUR_NOTES.sub("", notes).strip()}
    if not was_marked or NOTHING_HANDED_IN in notes:
        changed |= {name: "" for name, mark in marks.items() if mark == 0}

    total = sheet.number(student.id, TOTAL, 0, student.out_of)
    questions = sum(mark or 0 for mark in marks.values())
    whole = questions + (sheet.number(student.id, WRITTEN, 0, WRITTEN_MARKS) or 0)
    if total is None or total in (our_marks.get(TOTAL), questions, whole):
        return changed  # it is our sum, though perhaps from before the written mark was entered
    if our_marks:
        return changed | {ADJUSTMENT: as_cell(total - whole)}
    return changed | {NOTES: f"{changed[NOTES]} The total was {as_cell(total)}.".strip()}
