"""Reading a class list, as a gradebook exports it or as a teacher types it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.homework.key import ASSIGNMENT, Export
from clusterlab.prose.words import listing
from clusterlab.reading.grid import read_grid
from clusterlab.reading.options import Options

MAX_STUDENTS = 2000
MAX_TITLES = 4  # lines above the headings
MAX_NAMES = 3  # columns


def _heading(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])({words})s?$", re.IGNORECASE)


ID = _heading(
    "id|number|no\\.?|nr\\.?|username|login|matrikel\\w*|matr[ií]cula|num[eé]ro|номер|学号|學號|学籍番号|학번"
)
NAME = _heading(
    "(sur|fore|first|last|vor|nach)?name|student|candidate|(pré)?nom|nombre|apellido|имя|фамилия|фио|姓名|氏名|이름"
)
CONTACT = _heading("e-?mail( address)?")
# Such as s1234567 or an email address, which no heading and no name looks like.
CODE = re.compile(r"[^\W\d]{0,3}\d[\d/-]*[^\W\d]?|\S+@\S+")
NOT_AN_ID = re.compile(r"seat|desk|room|phone|mobile|\btel", re.IGNORECASE)
# Canvas adds rows with these in them. Its test student may have a cell for each name.
NO_STUDENT = re.compile(
    r"points possible|manual posting.*|muted|student, test|test student", re.IGNORECASE
)
OUR_ASSIGNMENT = re.compile(r"cluster.*homework|homework.*cluster", re.IGNORECASE)
WORKSHEET_MARKS, WORKSHEET_DATE = "Grade", "Last modified (grade)"


@dataclass(frozen=True)
class Roster:
    headings: list[str]  # of the IDs, then of the names
    rows: list[list[str]]
    export: Export


def roster_in(file: Path, id_heading: str | None = None) -> Roster:
    rows = _rows_in(file)
    top = _line_of_headings(rows, id_heading)
    students = {line: cells for line, cells in rows.items() if line > top and _is_student(cells)}
    if not 0 < len(students) <= MAX_STUDENTS:
        raise InputError(
            f"A class has from 1 to {MAX_STUDENTS:,} students, and this list has {len(students):,}."
        )

    columns = [list(column) for column in zip(*students.values(), strict=True)]
    headings = rows[top] if top else [""] * len(columns)
    names = _name_columns(headings, columns)
    place = headings.index(id_heading) if id_heading else _id_column(headings, columns)
    if place is None:
        parts = [columns[j] for j in names or [0]]
        ids = [" ".join(filter(None, words)) for words in zip(*parts, strict=True)]
        kept = ["ID"]
    else:
        ids = columns[place]
        kept = [headings[place] or "ID"]
    _require_unique(dict(zip(students, ids, strict=True)))

    names = [j for j in names if columns[j] != ids]
    kept += [headings[j] or f"name {j + 1}" for j in names]
    named = [list(row) for row in zip(ids, *(columns[j] for j in names), strict=True)]
    if not top:
        return Roster(kept, named, Export.with_marks_column(kept, named))
    identifying = names if place is None else [*names, place]
    return Roster(kept, named, _export(headings, list(students.values()), identifying))


def _rows_in(file: Path) -> dict[int, list[str]]:
    """By their lines, and all of one width."""
    grid = read_grid(file, Options())
    rows = {line: [text.strip() for text in row.texts] for line, row in grid.rows.items()}
    if not rows:
        raise InputError(f"{file} is empty. It should list the students.")
    if len(rows) == 1 and _are_codes(only_line := next(iter(rows.values()))):
        rows = {line: [cell] for line, cell in enumerate(only_line, 1)}
    elif grid.separator == " ":  # names with spaces in them
        rows = {line: [" ".join(cells).strip()] for line, cells in rows.items()}
    width = max(map(len, rows.values()))
    return {line: cells + [""] * (width - len(cells)) for line, cells in rows.items() if any(cells)}


def _is_student(cells: list[str]) -> bool:
    whole_name = ", ".join(cells[:2])
    return not any(map(NO_STUDENT.fullmatch, [*cells, whole_name]))


def _export(headings: list[str], rows: list[list[str]], identifying: list[int]) -> Export:
    """Canvas needs every column up to Section. Moodle's worksheet needs its Grade and its date."""
    last_needed = [
        j for j, each in enumerate(headings) if CONTACT.search(each) or each == "Section"
    ]
    width = 1 + max([0, *identifying, *last_needed])
    if WORKSHEET_DATE in headings and WORKSHEET_MARKS in headings:
        kept = [*range(width), headings.index(WORKSHEET_MARKS), headings.index(WORKSHEET_DATE)]
        cells = [[row[j] for j in kept] for row in rows]
        return Export([headings[j] for j in kept], cells, WORKSHEET_MARKS)
    ours = [heading for heading in headings[width:] if OUR_ASSIGNMENT.search(heading)]
    heading = ours[0] if len(ours) == 1 else ASSIGNMENT
    return Export.with_marks_column(headings[:width], [row[:width] for row in rows], heading)


def _line_of_headings(rows: dict[int, list[str]], id_heading: str | None) -> int:
    """0 if there are none."""
    lines = list(rows)
    if id_heading:
        for line in lines[: MAX_TITLES + 1]:
            if id_heading in rows[line]:
                return line
        raise InputError(
            f"No column is headed {id_heading!r}. The first line has: {listing(rows[lines[0]], 12)}."
        )

    fullest = max((sum(map(bool, cells)) for cells in rows.values()), default=0)
    for place, line in enumerate(lines[: MAX_TITLES + 1]):
        cells = rows[line]
        if sum(map(bool, cells)) == fullest:  # it is no title, so no headings come after it
            columns = zip(*(rows[each] for each in lines[place:]), strict=True)
            is_headings = _are_usual_headings(cells) or any(
                _is_over_codes(*each) for each in columns
            )
            return line if is_headings else 0
        if _are_usual_headings(cells):
            return line
    return 0


def _are_usual_headings(cells: list[str]) -> bool:
    has_one = any(heading.search(cell) for cell in cells for heading in (ID, NAME, CONTACT))
    return has_one and not any(map(CODE.fullmatch, cells))


def _is_over_codes(cell: str, *below: str) -> bool:
    """As a heading in any language may be."""
    is_word = bool(cell) and not CODE.fullmatch(cell) and not re.search(r"\d", cell)
    return is_word and _are_codes(below) and not _are_usernames([cell, *below])


def _are_codes(cells: Sequence[str]) -> bool:
    return bool(cells) and all(map(CODE.fullmatch, cells))


def _are_usernames(cells: list[str]) -> bool:
    """As jdoe, ab12 and cd34 all are, though only two of them have digits."""
    return all(re.fullmatch(r"[a-z]+\d*", cell) for cell in cells)


def _id_column(headings: list[str], columns: list[list[str]]) -> int | None:
    """None if only their names tell the students apart."""

    def signs(j: int) -> list[bool]:
        """That a column holds IDs, the strongest first."""
        column = columns[j]
        is_headed = bool(ID.search(headings[j]))
        has_addresses = all("@" in each for each in column)
        may_be_marks = min(map(len, column)) <= 2 and len(columns) > 1
        return [is_headed, has_addresses, _are_codes(column) and not may_be_marks]

    def promise(j: int) -> list[bool]:
        """A column with one ID twice is still the best, so that the repeat is reported."""
        is_mostly_distinct = all(columns[j]) and 2 * len(set(columns[j])) >= len(columns[j])
        return [is_mostly_distinct, *signs(j)]

    candidates = [j for j, heading in enumerate(headings) if not NOT_AN_ID.search(heading)]
    likely = [j for j in candidates if any(signs(j))]
    return max(likely, key=promise, default=0 if len(columns) == 1 else None)


def _name_columns(headings: list[str], columns: list[list[str]]) -> list[int]:
    headed = [j for j, heading in enumerate(headings) if NAME.search(heading)]
    wordy = [
        j
        for j, column in enumerate(columns)
        if any(column) and not re.search(r"[\d@]", "".join(column))
    ]
    return (headed or wordy)[:MAX_NAMES]


def _require_unique(ids: dict[int, str]) -> None:
    seen = set()
    for line, each in ids.items():
        if not each or each.casefold() in seen:
            fault = f"{each} is listed twice" if each else "this student has no ID"
            raise InputError(f"Line {line}: {fault}. Name a column of unique IDs with --id.")
        seen.add(each.casefold())
