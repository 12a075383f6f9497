"""`clusterlab deal`: a mystery table for each student, a key, and the homework that uses them."""

import argparse
import csv
import io
import re
import secrets
from importlib.resources import files
from pathlib import Path

from clusterlab.datasets.mysteries import made
from clusterlab.errors import InputError
from clusterlab.files import write_new, writing_in
from clusterlab.reading.cells import as_text
from clusterlab.reading.formats import read_grid
from clusterlab.reading.options import Options

MOST_STUDENTS = 2000
HEADING = re.compile(r"(?<![a-z])(student|user|login|candidate|(sur|user)?name|id|number)s?$", re.I)


def students_in(file: Path) -> list[str]:
    """The first column of a list, a CSV file or a workbook. These become the names of folders."""
    grid = read_grid(file, Options())
    rows = [(line, [as_text(cell) for cell in row]) for line, row in grid.rows.items()]
    students: dict[str, str] = {}
    for line, cells in rows[_first_student([cells for _, cells in rows]) :]:
        name = " ".join(cells) if grid.separator == " " else cells[0]
        if not re.fullmatch(r"\w([\w .@'-]{0,78}\w)?", name):
            raise InputError(f"Line {line}: {name!r} cannot name a folder. Use letters and digits.")
        if name.casefold() in students:
            raise InputError(
                f"Line {line}: {name} is listed twice. Put a unique ID in the first column."
            )
        students[name.casefold()] = name
    if not 0 < len(students) <= MOST_STUDENTS:
        raise InputError(
            f"A class has from 1 to {MOST_STUDENTS:,} students, and this list has {len(students):,}."
        )
    return list(students.values())


def _first_student(rows: list[list[str]]) -> int:
    """The place of the row after any title and headings."""
    fullest = max((sum(map(bool, cells)) for cells in rows), default=0)
    for place, cells in enumerate(rows[:5]):
        if any(map(HEADING.search, cells)) and not re.search(r"\d", "".join(cells)):
            return place + 1
        if sum(map(bool, cells)) == fullest:  # no title, so no headings come after it
            break
    numbered = [bool(re.search(r"\d", cells[0])) for cells in rows]
    return 1 if len(rows) > 3 and not numbered[0] and all(numbered[1:]) else 0


def course_files(students: list[str]) -> dict[str, bytes]:
    contents, key = {}, io.StringIO()
    writer = csv.writer(key)
    writer.writerow(["student", "seed", "specimens", "kind", "groups", "how", "trap"])
    for student in students:
        seed = secrets.randbits(63)  # too many for a student to search through
        mystery = made(seed)
        contents[f"tables/{student}/table.csv"] = mystery.table.to_csv().encode("utf-8-sig")
        # The letter stops a spreadsheet from rounding the seed.
        facts = [len(mystery.table), mystery.kind, mystery.k, mystery.story, mystery.trap]
        writer.writerow([student, f"s{seed}", *facts])
    return {
        "key.csv": key.getvalue().encode("utf-8-sig"),
        "nbgrader_config.py": b'c = get_config()\nc.CourseDirectory.course_id = "clusterlab"\n',
        "source/mystery/mystery.ipynb": (files("clusterlab.course") / "mystery.ipynb").read_bytes(),
        **contents,
    }


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab deal",
        description="Write a different table for each student, a key, and homework.",
    )
    parser.add_argument("class_list", type=Path, help="with each student's ID in its first column")
    parser.add_argument("folder", nargs="?", type=Path, default=Path("clusterlab-class"))
    options = parser.parse_args(arguments)
    folder = options.folder.expanduser()
    students = students_in(options.class_list)
    contents = {folder / name: each for name, each in course_files(students).items()}
    if taken := next(filter(Path.exists, contents), None):
        raise InputError(f"{taken} exists already, and nothing was written. Choose a new folder.")
    for path, content in contents.items():
        with writing_in(path.parent):
            write_new(path, content)
    tables, key = folder / "tables", folder / "key.csv"
    print(f"Wrote {len(students)} tables in {tables}, from {students[0]} to {students[-1]}.")
    print(f"Keep {key} to yourself.")
