"""Reading a class list, as a gradebook exports it or as a teacher types it."""

import re
from dataclasses import dataclass
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.homework.key import ASSIGNMENT, Export
from clusterlab.prose.words import listing
from clusterlab.reading.cells import as_text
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
    grid = read_grid(file, Options())
    rows = {line: [as_text(cell).strip() for cell in row] for line, row in grid.rows.items()}
    if not rows:
        raise InputError(f"{file} is empty. It should list the students.")
    if len(rows) == 1 and _are_codes(only_line := next(iter(rows.values()))):
        rows = {line: [cell] for line, cell in enumerate(only_line, 1)}
    elif grid.separator == " ":  # names with spaces in them
        rows = {line: [" ".join(cells).strip()] for line, cells in rows.items()}
    width = max(map(len, rows.values()), default=0)
    rows = {line: cells + [""] * (width - len(cells)) for line, cells in rows.items() if any(cells)}

    top = _line_of_headings(rows, id_heading)
    headings = rows[top] if top else [""] * width
    students = {
        line: cells
        for line, cells in rows.items()
        if line > top and not any(map(NO_STUDENT.fullmatch, [*cells, ", ".join(cells[:2])]))
    }
    if not 0 < len(students) <= MAX_STUDENTS:
        raise InputError(
            f"A class has from 1 to {MAX_STUDENTS:,} students, and this list has {len(students):,}."
        )

    columns = [list(column) for column in zip(*students.values(), strict=True)]
    names = _name_columns(headings, columns)
    place = headings.index(id_heading) if id_heading else _id_column(headings, columns)
    ids = (
        columns[place]
        if place is not None
        else [
            " ".join(filter(None, (cells[j] for j in names or [0]))) for cells in students.values()
        ]
    )
    _check(dict(zip(students, ids, strict=True)))
    names = [j for j in names if columns[j] != ids]
    kept = [
        (place is not None and headings[place]) or "ID",
        *(headings[j] or f"name {j + 1}" for j in names),
    ]
    named = [list(row) for row in zip(ids, *(columns[j] for j in names), strict=True)]
    if not top:
        return Roster(
            kept, named, Export([*kept, ASSIGNMENT], [[*row, ""] for row in named], ASSIGNMENT)
        )
    identifying = [*names, *([] if place is None else [place])]
    return Roster(kept, named, _export(headings, list(students.values()), identifying))


def _export(headings: list[str], rows: list[list[str]], identifying: list[int]) -> Export:
    """Canvas needs every column up to Section. Moodle's worksheet needs its Grade and its date."""
    last_needed = [
        j for j, each in enumerate(headings) if CONTACT.search(each) or each == "Section"
    ]
    kept = list(range(max([0, *identifying, *last_needed]) + 1))
    if WORKSHEET_DATE in headings and WORKSHEET_MARKS in headings:
        kept += [headings.index(WORKSHEET_MARKS), headings.index(WORKSHEET_DATE)]
        return Export(
            [headings[j] for j in kept], [[row[j] for j in kept] for row in rows], WORKSHEET_MARKS
        )
    ours = [heading for heading in headings[len(kept) :] if OUR_ASSIGNMENT.search(heading)]
    heading = ours[0] if len(ours) == 1 else ASSIGNMENT
    return Export(
        [*headings[: len(kept)], heading], [[*row[: len(kept)], ""] for row in rows], heading
    )


def _line_of_headings(rows: dict[int, list[str]], id_heading: str | None) -> int:
    """0 if there are none."""
    lines = list(rows)
    fullest = max((sum(map(bool, cells)) for cells in rows.values()), default=0)
    for place, line in enumerate(lines[: MAX_TITLES + 1]):
        cells, below = rows[line], [rows[each] for each in lines[place + 1 :]]
        if id_heading:
            if id_heading in cells:
                return line
            continue
        named = any(each.search(cell) for cell in cells for each in (ID, NAME, CONTACT))
        over_codes = any(
            cell
            and not _are_codes([cell])
            and not re.search(r"\d", cell)
            and _are_codes([row[j] for row in below])
            and not _are_usernames([cell, *(row[j] for row in below)])
            for j, cell in enumerate(cells)
        )
        full = sum(map(bool, cells)) == fullest
        if (
            named and not any(_are_codes([cell]) for cell in cells) and (full or len(cells) > 1)
        ) or (over_codes and full):
            return line
        if full:  # no title, so no headings come after it
            break
    if id_heading:
        raise InputError(
            f"No column is headed {id_heading!r}. The first line has: {listing(rows[lines[0]], 12)}."
        )
    return 0


def _are_codes(cells: list[str]) -> bool:
    """Such as s1234567 or an email address, which no heading and no name looks like."""
    return bool(cells) and all(
        re.fullmatch(r"[^\W\d]{0,3}\d[\d/-]*[^\W\d]?|\S+@\S+", cell) for cell in cells
    )


def _are_usernames(cells: list[str]) -> bool:
    """As jdoe, ab12 and cd34 all are, though only two of them have digits."""
    return all(re.fullmatch(r"[a-z]+\d*", cell) for cell in cells)


def _id_column(headings: list[str], columns: list[list[str]]) -> int | None:
    """None if only their names tell the students apart."""

    def promise(j: int) -> tuple[bool, bool, bool, bool]:
        """A column with one ID twice is still the best, so that the repeat is reported."""
        column = columns[j]
        mostly_distinct = all(column) and 2 * len(set(column)) >= len(column)
        codes = _are_codes(column) and (min(map(len, column)) > 2 or len(columns) == 1)  # not marks
        return (
            mostly_distinct,
            bool(ID.search(headings[j])),
            all("@" in each for each in column),
            codes,
        )

    candidates = [j for j, heading in enumerate(headings) if not NOT_AN_ID.search(heading)]
    likely = [j for j in candidates if any(promise(j)[1:])]
    return max(likely, key=promise, default=0 if len(columns) == 1 else None)


def _name_columns(headings: list[str], columns: list[list[str]]) -> list[int]:
    headed = [j for j, heading in enumerate(headings) if NAME.search(heading)]
    wordy = [
        j
        for j, column in enumerate(columns)
        if any(column) and not re.search(r"[\d@]", "".join(column))
    ]
    return (headed or wordy)[:MAX_NAMES]


def _check(ids: dict[int, str]) -> None:
    seen = set()
    for line, each in ids.items():
        if not each or each.casefold() in seen:
            fault = f"{each} is listed twice" if each else "this student has no ID"
            raise InputError(f"Line {line}: {fault}. Name a column of unique IDs with --id.")
        seen.add(each.casefold())
