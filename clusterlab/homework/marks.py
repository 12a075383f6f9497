"""marks.csv. The teacher's entries have their own columns, and all the others are computed."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.homework.key import WRITTEN_MARKS, Key, Student
from clusterlab.homework.marking import Script
from clusterlab.reading.cells import is_number, plain_text
from clusterlab.reading.content import decoded, load
from clusterlab.report.memberships import inert

FILE = "marks.csv"
WRITTEN, ADJUSTMENT, COMMENT, NOTES = "written", "total adjustment", "comment", "notes"
TOTAL, STATUS = "total", "marking status"
PLACE = "place in class list"  # which finds a student whose ID a spreadsheet has changed
SEPARATORS = ",;\t"

Column = tuple[str, int]  # a heading, and how many columns before it have the same one
Cells = Mapping[Column, str]


def override_of(question: str) -> str:
    return f"{question} override"


@dataclass(frozen=True)
class MarkSheet:
    """The file, as the teacher last saved it."""

    columns: list[Column] = field(default_factory=list)
    rows: Mapping[str, Cells] = field(default_factory=dict)  # by each student's ID
    other_rows: list[Cells] = field(default_factory=list)  # such as a row of averages

    def cell(self, student: str, heading: str) -> str:
        return self.rows.get(student, {}).get((heading, 0), "")

    def number(self, student: str, heading: str, low: float, high: float) -> float | None:
        cell = self.cell(student, heading).strip()
        if not cell:
            return None
        try:
            number = float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            raise InputError(
                f"In {FILE}, {student}'s {heading} is {cell!r}, not a mark from {low:g} to {high:g}. "
                "Nothing was changed."
            )
        return number

    def marks(self, student: Student) -> dict[str, float | None]:
        """Those in the columns of the questions."""
        return {
            task.name: self.number(student.id, task.name, 0, task.marks) for task in student.tasks
        }


@dataclass(frozen=True)
class StudentResult:
    """One student's marked work, with the teacher's entries."""

    script: Script
    overrides: Mapping[str, float]
    written: float | None
    adjustment: float | None
    comment: str
    moved: Sequence[str] = ()  # the questions whose marks were typed over ours

    @property
    def marks(self) -> dict[str, float | None]:
        return {**self.script.marks, **self.overrides}

    @property
    def total(self) -> float:
        parts = [*self.marks.values(), self.written, self.adjustment]
        return round(sum(part or 0 for part in parts), 6)

    @property
    def waiting(self) -> list[str]:
        """What the teacher has still to mark."""
        marks = {**self.marks, WRITTEN: self.written} if self.script.handed_in else {}
        return [name for name, mark in marks.items() if mark is None]

    @property
    def has_marks(self) -> bool:
        entered = self.overrides or (self.written, self.adjustment) != (None, None)
        return self.script.handed_in or bool(entered)

    @property
    def status(self) -> str:
        to_mark = [f"To mark by hand: {', '.join(self.waiting)}."] if self.waiting else []
        return " ".join([*self.script.problems, *self.script.doubts, *to_mark])


def result_of(script: Script, sheet: MarkSheet) -> StudentResult:
    student = script.student
    overrides, moved = {}, []
    for task in student.tasks:
        entered = sheet.number(student.id, override_of(task.name), 0, task.marks)
        shown = sheet.number(student.id, task.name, 0, task.marks)
        # A sheet that was left open may hold our mark for earlier work. Any other is the teacher's.
        if entered is None and shown is not None and shown not in script.ever_given[task.name]:
            entered = shown
            moved.append(task.name)
        if entered is not None:
            overrides[task.name] = entered
    return StudentResult(
        script=script,
        overrides=overrides,
        written=sheet.number(student.id, WRITTEN, 0, WRITTEN_MARKS),
        adjustment=sheet.number(student.id, ADJUSTMENT, -student.out_of, student.out_of),
        comment=sheet.cell(student.id, COMMENT),
        moved=moved,
    )


def as_csv(key: Key, results: Sequence[StudentResult], sheet: MarkSheet) -> bytes:
    ours = [_our_cells(key, result, place, sheet) for place, result in enumerate(results, 1)]
    theirs = [sheet.rows.get(result.script.student.id, {}) for result in results]
    columns = list(dict.fromkeys([*ours[0], *sheet.columns]))
    rows = [{**entered, **computed} for entered, computed in zip(theirs, ours, strict=True)]
    lines = [[row.get(column, "") for column in columns] for row in [*rows, *sheet.other_rows]]
    return csv_text([[heading for heading, _ in columns], *lines]).encode("utf-8-sig", "replace")


def _our_cells(key: Key, result: StudentResult, place: int, sheet: MarkSheet) -> Cells:
    script = result.script
    cells = [
        *zip(key.headings, script.student.row, strict=True),
        *((name, as_cell(mark)) for name, mark in script.marks.items()),
        (WRITTEN, as_cell(result.written)),
        (TOTAL, as_cell(result.total)),
        (COMMENT, result.comment),
        (NOTES, sheet.cell(script.student.id, NOTES)),
        (STATUS, result.status),
        *((override_of(name), as_cell(result.overrides.get(name))) for name in script.marks),
        (ADJUSTMENT, as_cell(result.adjustment)),
        (PLACE, str(place)),
    ]
    headings, values = zip(*cells, strict=True)
    return dict(zip(_columns(headings), values, strict=True))


def as_cell(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.12g}"


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    safe = ([cell if is_number(cell) else inert(cell) for cell in row] for row in rows)
    csv.writer(text).writerows(safe)
    return text.getvalue()


def sheet_in(course: Path, key: Key) -> MarkSheet:
    """As a spreadsheet may have saved it: sorted, in another encoding, and with other separators."""
    file = course / FILE
    if not file.exists():
        return MarkSheet()
    headings, *lines = _lines_in(file)
    # Saving in a code page turns the letters that it lacks into question marks.
    for j, (found, ours) in enumerate(zip(headings, key.headings, strict=False)):
        if "?" in found and len(found) == len(ours):
            headings[j] = ours
    if key.headings[0] not in headings or WRITTEN not in headings:
        raise InputError(
            f"{file} needs its columns {key.headings[0]!r} and {WRITTEN!r}. "
            "Put them back, or move the file away. Nothing was changed."
        )
    width = max(map(len, [headings, *lines]))
    columns = _columns(headings + [""] * (width - len(headings)))
    ids = {student.id.lstrip("0"): student.id for student in key.students}
    ids |= {student.id: student.id for student in key.students}
    places = {str(place): student.id for place, student in enumerate(key.students, 1)}

    rows: dict[str, Cells] = {}
    other_rows: list[Cells] = []
    for line in lines:
        cells = dict(zip(columns, line, strict=False))
        typed_id = cells.get((key.headings[0], 0), "").strip()
        student = typed_id and (ids.get(typed_id) or places.get(cells.get((PLACE, 0), "")))
        if not student:
            other_rows.append(cells)
        elif student in rows:
            raise InputError(f"{file} has two rows for {student}. Keep one. Nothing was changed.")
        else:
            rows[student] = cells
    used = [
        each
        for each in columns
        if each[0] or any(row.get(each) for row in [*rows.values(), *other_rows])
    ]
    return MarkSheet(used, rows, other_rows)


def _lines_in(file: Path) -> list[list[str]]:
    text = decoded(load(file), None)[0].lstrip("\ufeff")
    first_line = text.lstrip().partition("\n")[0]
    separator = max(SEPARATORS, key=first_line.count)
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error as error:
        raise InputError(f"{file} cannot be read as CSV ({error}). Nothing was changed.") from None
    if not (filled := [list(map(plain_text, line)) for line in lines if any(line)]):
        raise InputError(
            f"{file} is empty. Save it again from your spreadsheet or, if you have entered nothing "
            "yet, delete it. Nothing was changed."
        )
    return filled


def _columns(headings: Iterable[str]) -> list[Column]:
    seen = Counter[str]()
    columns = []
    for heading in headings:
        columns.append((heading, seen[heading]))
        seen[heading] += 1
    return columns
