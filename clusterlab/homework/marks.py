"""marks.csv, in which whatever the teacher has entered outlasts another run."""

import csv
import io
import json
from pathlib import Path

from clusterlab.errors import InputError
from clusterlab.homework.key import WRITTEN_MARKS, Key
from clusterlab.homework.marking import Script
from clusterlab.reading.cells import as_text
from clusterlab.reading.grid import read_grid
from clusterlab.reading.options import Options
from clusterlab.report.memberships import inert

FILE = "marks.csv"
OURS = "marks.automatic.json"  # what the last run gave, so that any other mark is known for the teacher's

Marks = dict[str, float | None]
Row = dict[str, float | str | None]


def automatic(script: Script) -> Marks:
    return {**{each.task.name: each.marks for each in script.answers}, "written": None}


def with_teachers(
    course: Path, key: Key, scripts: list[Script]
) -> tuple[dict[str, Row], dict[str, Marks]]:
    """Each student's row, and what it would be with none of the teacher's marks."""
    entered = _entered(course / FILE, key)
    try:
        last: dict[str, Marks] = json.loads((course / OURS).read_bytes())
    except (OSError, ValueError):
        last = {}
    rows, ours = {}, {}
    for script in scripts:
        own_id, marks = script.student.id, automatic(script)
        most = {task.name: task.marks for task in script.student.tasks} | {"written": WRITTEN_MARKS}
        most["total"] = sum(most.values())
        cells, before = entered.get(own_id, {}), last.get(own_id, {})
        typed = {name: _mark(cells.get(name, ""), top, own_id, name) for name, top in most.items()}
        theirs = {
            name: mark
            for name, mark in typed.items()
            if mark is not None and mark != before.get(name)
        }
        if not before:  # then a total is only the sum of an older run
            theirs.pop("total", None)

        final = marks | {name: theirs[name] for name in marks if name in theirs}
        total = sum(mark or 0 for mark in final.values())
        ours[own_id] = marks | {"total": total}
        waiting = [name for name, mark in final.items() if mark is None and script.handed_in]
        notes = [*script.problems, *[f"To mark by hand: {', '.join(waiting)}."] * bool(waiting)]
        added = {
            name: cell
            for name, cell in cells.items()
            if name not in (*key.headings, *most, "notes")
        }
        names = dict(zip(key.headings, script.student.row, strict=True))
        rows[own_id] = {
            **names,
            **final,
            "total": theirs.get("total", total),
            "notes": " ".join(notes),
            **added,
        }
    return rows, ours


def as_csv(rows: dict[str, Row]) -> bytes:
    headings = list(dict.fromkeys(name for row in rows.values() for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, headings))
    for row in rows.values():
        cells = (row.get(name) for name in headings)
        writer.writerow(f"{cell:g}" if isinstance(cell, float) else inert(cell) for cell in cells)
    return text.getvalue().encode("utf-8-sig", "replace")


def _entered(file: Path, key: Key) -> dict[str, dict[str, str]]:
    """As a spreadsheet may have saved it: sorted, with other separators, and with no 0 before an ID."""
    if not file.exists():
        return {}
    grid = read_grid(file, Options())
    headings, *rows = ([_plain(as_text(cell)) for cell in row] for row in grid.rows.values())
    if key.headings[0] not in headings:
        raise InputError(
            f"{file} has lost its column {key.headings[0]!r}. Put that back, or move the file away."
        )
    ids = {student.id.lstrip("0"): student.id for student in key.students}
    ids |= {student.id: student.id for student in key.students}
    entered = {}
    for row in rows:
        cells = {name: cell for name, cell in zip(headings, row, strict=False) if name}
        own_id = ids.get(cells.get(key.headings[0], ""))
        if own_id is None or own_id in entered:
            which = cells.get(key.headings[0], "")
            raise InputError(
                f"{file} has a row for {which!r} that is repeated, or is no student's. Nothing was changed."
            )
        entered[own_id] = cells
    return entered


def _plain(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and inert(cell[1:]) == cell else cell


def _mark(cell: str, most: float, student: str, name: str) -> float | None:
    if not cell.strip():
        return None
    try:
        mark = float(cell.replace(",", "."))
    except ValueError:
        mark = -1
    if not 0 <= mark <= most:
        raise InputError(
            f"In {FILE}, {student}'s {name} is {cell!r}, not a mark from 0 to {most}. Nothing was changed."
        )
    return mark
