"""Reading a class list, as a gradebook exports it or as a teacher types it."""

import re
from dataclasses import dataclass
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.reading.cells import as_text
from clusterlab.reading.grid import read_grid
from clusterlab.reading.options import Options

MOST_STUDENTS = 2000
MOST_TITLES = 4  # lines above the headings
MOST_NAMES = 3  # columns


def _heading(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])({words})s?$", re.IGNORECASE)


ID = _heading(
    "id|number|no\\.?|nr\\.?|username|login|matrikel\\w*|matr[ií]cula|num[eé]ro|номер|学号|學號|学籍番号|학번"
)
NAME = _heading(
    "(sur|fore|first|last|vor|nach)?name|student|candidate|(pré)?nom|nombre|apellido|имя|фамилия|фио|姓名|氏名|이름"
)
CONTACT = _heading("e-?mail( address)?")
NO_STUDENT = re.compile(
    r"points possible|student, test|test student", re.IGNORECASE
)  # Canvas adds these


@dataclass(frozen=True)
class Roster:
    headings: list[str]  # of the IDs, then of the names
    rows: list[list[str]]


def roster_in(file: Path, id_heading: str | None = None) -> Roster:
    grid = read_grid(file, Options())
    rows = {line: [as_text(cell).strip() for cell in row] for line, row in grid.rows.items()}
    if grid.separator == " ":  # names with spaces in them
        rows = {line: [" ".join(cells).strip()] for line, cells in rows.items()}
    width = max(map(len, rows.values()), default=0)
    rows = {line: cells + [""] * (width - len(cells)) for line, cells in rows.items() if any(cells)}

    top = _line_of_headings(rows, id_heading)
    headings = rows[top] if top else [""] * width
    students = {
        line: cells
        for line, cells in rows.items()
        if line > top and not any(map(NO_STUDENT.fullmatch, cells))
    }
    if not 0 < len(students) <= MOST_STUDENTS:
        raise InputError(
            f"A class has from 1 to {MOST_STUDENTS:,} students, and this list has {len(students):,}."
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
    return Roster(kept, [list(row) for row in zip(ids, *(columns[j] for j in names), strict=True)])


def _line_of_headings(rows: dict[int, list[str]], id_heading: str | None) -> int:
    """0 if there are none."""
    lines = list(rows)
    fullest = max((sum(map(bool, cells)) for cells in rows.values()), default=0)
    for place, line in enumerate(lines[: MOST_TITLES + 1]):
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


def _id_column(headings: list[str], columns: list[list[str]]) -> int | None:
    """None if only their names tell the students apart."""

    def promise(j: int) -> tuple[bool, bool, bool]:
        column = columns[j]
        distinct = all(column) and len({cell.casefold() for cell in column}) == len(column)
        codes = _are_codes(column) and (min(map(len, column)) > 2 or len(columns) == 1)  # not marks
        return distinct, bool(ID.search(headings[j])), codes

    likely = [j for j in range(len(columns)) if any(promise(j)[1:])]
    return max(likely, key=promise, default=0 if len(columns) == 1 else None)


def _name_columns(headings: list[str], columns: list[list[str]]) -> list[int]:
    headed = [j for j, heading in enumerate(headings) if NAME.search(heading)]
    wordy = [
        j
        for j, column in enumerate(columns)
        if any(column) and not re.search(r"[\d@]", "".join(column))
    ]
    return (headed or wordy)[:MOST_NAMES]


def _check(ids: dict[int, str]) -> None:
    seen = set()
    for line, each in ids.items():
        if not each or each.casefold() in seen:
            fault = f"{each} is listed twice" if each else "this student has no ID"
            raise InputError(f"Line {line}: {fault}. Name a column of unique IDs with --id.")
        seen.add(each.casefold())
