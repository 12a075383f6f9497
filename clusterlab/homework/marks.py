"""marks.csv. The teacher's entries have their own columns, and all the others are computed.

Each row also records what we wrote in it. So anything that the teacher types over one of our cells
can be recognized, even in a sheet that has been open since an earlier run.
"""

import csv
import io
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clusterlab.errors import Ambiguity, InputError
from clusterlab.homework.copies import Copies
from clusterlab.homework.key import WRITTEN_MARKS, Key, Student
from clusterlab.homework.marking import MarkedWork
from clusterlab.prose.words import listing
from clusterlab.reading.cells import plain_text
from clusterlab.reading.content import decoded
from clusterlab.reading.numerals import is_number
from clusterlab.report.exports import inert

FILE = "marks.csv"
WRITTEN, ADJUSTMENT, COMMENT, NOTES = "written", "total adjustment", "comment", "notes"
TOTAL, STATUS = "total", "marking status"
PLACE = "place in class list"  # which finds a student whose ID a spreadsheet has changed
AS_WRITTEN = "as clusterlab wrote it (do not change)"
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

    @property
    def is_recorded(self) -> bool:
        """Whether every row says what we wrote in it, as no row did before version 0.4.0."""
        return all(self.as_written(student) for student in self.rows)

    def as_written(self, student: str) -> dict[str, str]:
        pairs = (each.partition("=") for each in self.cell(student, AS_WRITTEN).split("|"))
        return {heading: cell for heading, equals, cell in pairs if equals}

    def number(self, student: str, heading: str, low: float, high: float) -> float | None:
        cell = self.cell(student, heading).strip()
        if not cell:
            return None
        number = _as_number(cell)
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

    work: MarkedWork
    overrides: Mapping[str, float]
    written: float | None
    adjustment: float | None
    comment: str
    notes: str = ""
    moved: Sequence[str] = ()  # the headings of the cells of ours that were typed over
    alike: Sequence[str] = ()  # the students whose written answers are nearly the same

    @property
    def marks(self) -> dict[str, float | None]:
        return {**self.work.marks, **self.overrides}

    @property
    def total(self) -> float:
        parts = [*self.marks.values(), self.written, self.adjustment]
        return round(sum(part or 0 for part in parts), 6)

    @property
    def waiting(self) -> list[str]:
        """What the teacher has still to mark."""
        marks = {**self.marks, WRITTEN: self.written} if self.work.handed_in else {}
        return [name for name, mark in marks.items() if mark is None]

    @property
    def has_marks(self) -> bool:
        entries = [*self.overrides.values(), self.written, self.adjustment]
        return self.work.handed_in or any(each is not None for each in entries)

    @property
    def status(self) -> str:
        to_mark = [f"To mark by hand: {', '.join(self.waiting)}."] if self.waiting else []
        alike = [f"The written answer is like that of {listing(self.alike)}."] if self.alike else []
        return " ".join([*self.work.problems, *self.work.doubts, *alike, *to_mark])


def result_of(work: MarkedWork, sheet: MarkSheet, copies: Sequence[Copies]) -> StudentResult:
    student = work.student
    # A row with no record is from the last run of an earlier release, which gave these marks.
    as_written = sheet.as_written(student.id) or _as_cells(work.marks)
    overrides, moved = {}, []
    for task in student.tasks:
        entered = sheet.number(student.id, override_of(task.name), 0, task.marks)
        shown = sheet.number(student.id, task.name, 0, task.marks)
        if shown is not None and as_cell(shown) != as_written.get(task.name):
            override_is_new = as_cell(entered) != as_written.get(override_of(task.name), "")
            if override_is_new and entered not in (None, shown):
                raise _two_marks(student.id, task.name, shown, entered)
            entered = shown
            moved.append(task.name)
        if entered is not None:
            overrides[task.name] = entered

    notes, status = sheet.cell(student.id, NOTES), sheet.cell(student.id, STATUS)
    if status.strip() and _checksum(status) != as_written.get(STATUS, _checksum(status)):
        notes = f"{notes} {status}".strip()
        moved.append(STATUS)
    result = StudentResult(
        work=work,
        overrides=overrides,
        written=sheet.number(student.id, WRITTEN, 0, WRITTEN_MARKS),
        adjustment=sheet.number(student.id, ADJUSTMENT, -student.out_of, student.out_of),
        comment=sheet.cell(student.id, COMMENT),
        notes=notes,
        moved=moved,
        alike=[other for each in copies for other in each.others_than(student.id)],
    )
    _refuse_a_typed_total(result, sheet)
    return result


def _two_marks(student: str, question: str, shown: float, entered: float | None) -> InputError:
    return InputError(
        f"In {FILE}, {student} has {shown:g} under {question}, and {entered:g} under "
        f"{override_of(question)}. Clear the one that you do not want. Nothing was changed."
    )


def _as_number(cell: str) -> float:
    """NaN for anything else."""
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _refuse_a_typed_total(result: StudentResult, sheet: MarkSheet) -> None:
    """Unless it is the right sum, as a formula in the spreadsheet would give."""
    student = result.work.student
    ours = sheet.as_written(student.id).get(TOTAL)
    shown = sheet.cell(student.id, TOTAL).strip()
    number = _as_number(shown)
    total = as_cell(number) if math.isfinite(number) else shown
    in_the_row = {**sheet.marks(student), **result.overrides}.values()
    by_formula = sum(part or 0 for part in [*in_the_row, result.written, result.adjustment])
    if ours and total not in ("", ours, as_cell(round(by_formula, 6))):
        raise InputError(
            f"In {FILE}, {student.id}'s {TOTAL} is {shown!r}, but the marks add up to "
            f"{by_formula:g}. Clear that cell. To change the total, use the column {ADJUSTMENT}. "
            "Nothing was changed."
        )


def _checksum(text: str) -> str:
    """Of the letters and digits that every encoding keeps."""
    return f"{zlib.crc32(re.sub('[^A-Za-z0-9]', '', text).encode()):08x}"


def _as_cells(marks: Mapping[str, float | None]) -> dict[str, str]:
    return {name: as_cell(mark) for name, mark in marks.items()}


def as_csv(key: Key, results: Sequence[StudentResult], sheet: MarkSheet) -> bytes:
    ours = [_our_cells(key, result, place, sheet) for place, result in enumerate(results, 1)]
    theirs = [sheet.rows.get(result.work.student.id, {}) for result in results]
    columns = list(dict.fromkeys([*ours[0], *sheet.columns]))
    rows = [{**entered, **computed} for entered, computed in zip(theirs, ours, strict=True)]
    lines = [[row.get(column, "") for column in columns] for row in [*rows, *sheet.other_rows]]
    return csv_text([[heading for heading, _ in columns], *lines]).encode("utf-8-sig", "replace")


def _our_cells(key: Key, result: StudentResult, place: int, sheet: MarkSheet) -> Cells:
    work, student = result.work, result.work.student
    marks = _as_cells(work.marks)
    overrides = _as_cells({override_of(name): result.overrides.get(name) for name in marks})
    ours = {**marks, **overrides, TOTAL: as_cell(result.total), STATUS: _checksum(result.status)}
    cells = [
        (key.headings[0], student.id),
        *_names(key, student, sheet),
        *marks.items(),
        (WRITTEN, as_cell(result.written)),
        (TOTAL, as_cell(result.total)),
        (COMMENT, result.comment),
        (NOTES, result.notes),
        (STATUS, result.status),
        *overrides.items(),
        (ADJUSTMENT, as_cell(result.adjustment)),
        (PLACE, str(place)),
        (AS_WRITTEN, "|".join(f"{heading}={cell}" for heading, cell in ours.items() if cell)),
    ]
    headings, values = zip(*cells, strict=True)
    return dict(zip(_columns(headings), values, strict=True))


def _names(key: Key, student: Student, sheet: MarkSheet) -> list[tuple[str, str]]:
    """As the teacher has them, unless a code page has turned some letters into question marks."""
    names = []
    for column, ours in list(zip(_columns(key.headings), student.row, strict=True))[1:]:
        theirs = sheet.rows.get(student.id, {}).get(column, "")
        names.append((column[0], ours if not theirs or "?" in theirs else theirs))
    return names


def as_cell(mark: float | None) -> str:
    return "" if mark is None else f"{mark:.12g}"


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    safe = ([cell if is_number(cell) else inert(cell) for cell in row] for row in rows)
    csv.writer(text).writerows(safe)
    return text.getvalue()


def sheet_from(file: Path, content: bytes | None, key: Key) -> MarkSheet:
    """As a spreadsheet may have saved it: sorted, in another encoding, and with other separators."""
    if content is None:
        return MarkSheet()
    headings, *lines = _lines_in(file, content)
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
        student = ids.get(typed_id) or places.get(cells.get((PLACE, 0), ""))
        if not typed_id or not student:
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


def _lines_in(file: Path, content: bytes) -> list[list[str]]:
    try:
        text = decoded(content, None)[0].lstrip("\ufeff")
    except Ambiguity:
        raise InputError(
            f"{file} was saved in an encoding that cannot be recognized. Open it in your spreadsheet, "
            'and save it again as "CSV UTF-8". Nothing was changed.'
        ) from None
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
