"""The top of the workbench: the file as it was read, with a control for every decision."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.prose.words import count, printable
from clusterlab.reading import gaps
from clusterlab.reading.cells import Grid, as_text
from clusterlab.reading.formats import ENCODINGS
from clusterlab.reading.intake import FORMS, Intake
from clusterlab.reading.numbers import MARKS
from clusterlab.reading.options import Options
from clusterlab.reading.values import BELOW_LIMIT
from clusterlab.tables.observations import bare
from clusterlab.widgets.machinery.scene import Control, Scene, Sheet, button, menu, new_row, toggle

ROWS, COLUMNS = 30, 25  # on a page
ROLES = {
    "name": "Name",
    "measurement": "Measurement",
    "label": "Label",
    "known": "Known groups",
    "ignored": "Ignored",
}
LISTED = {"measurement": "keep", "label": "labels", "ignored": "ignore"}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Space", "|": "Bar"}
# After one of these the columns are other columns, so choices about the old ones are forgotten.
RESHAPING = ("sheet", "encoding", "separator", "header", "transpose")


def with_option(intake: Intake, option: str, value: Any) -> Intake:
    if option in RESHAPING:
        kept = {
            name: getattr(intake.options, name) for name in (*RESHAPING, "decimal", "below_limit")
        }
        kept["header"] = None if option == "sheet" else kept["header"]
        intake = replace(intake, options=Options(**kept), known=None, missing=None)
    return intake.plus(option, value)


def with_role(intake: Intake, heading: str, role: str) -> Intake:
    old, lists = intake.options, dict[str, Any]()
    for each, option in LISTED.items():
        lists[option] = [name for name in getattr(old, option) if name != heading] + [heading] * (
            each == role
        )
    names = heading if role == "name" else None if old.names == heading else old.names
    known = heading if role == "known" else None if intake.known == heading else intake.known
    return replace(intake, options=replace(old, names=names, **lists), known=known)


def with_row(intake: Intake, line: int, wanted: bool) -> Intake:
    old = intake.options
    keep, drop = (
        [each for each in lines if each != line] for lines in (old.keep_rows, old.drop_rows)
    )
    (keep if wanted else drop).append(line)
    return replace(intake, options=replace(old, keep_rows=keep, drop_rows=drop))


def _attempt(stage: Callable[[], Any], otherwise: Any) -> Any:
    """A file that is refused still shows as much as was made of it."""
    try:
        return stage()
    except InputError:
        return otherwise


def sheet_scene(
    intake: Intake, trouble: InputError | None, page: tuple[int, int], shares: Mapping[Any, float]
) -> Scene:
    grid, fault = _attempt(lambda: intake.grid, None), getattr(trouble, "cell", None) or (0, -1)
    matrix = grid and _attempt(lambda: intake.distances, intake.form)
    layout = grid and not matrix and _attempt(lambda: intake.reading.layout, None)
    rows = layout.rows if layout else grid.rows if grid else {}
    width = max(map(len, rows.values()), default=0)
    headings, roles, aside = [""] * width, [("", "")] * width, dict[int, str]()
    if layout:
        headings = _attempt(lambda: intake.reading.headings, headings)
        roles, aside = (
            _attempt(lambda: _roles(intake, trouble), roles),
            _attempt(lambda: intake.reading.aside, {}),
        )
    shown = range(page[1], min(page[1] + COLUMNS, width))
    lines = [
        *filter(rows.get, [fault[0]]),
        *list(aside)[:ROWS],
        *list(rows)[page[0] : page[0] + ROWS],
    ]
    sheet = Sheet(
        [
            {
                "heading": headings[j],
                "role": roles[j][0],
                "why": roles[j][1],
                "share": shares.get(headings[j]),
            }
            for j in shown
        ],
        [
            {
                "line": line,
                "cells": [
                    printable(as_text(cell))[:40] for cell in rows[line][shown.start : shown.stop]
                ],
                "aside": aside.get(line, "") if layout else None,
                "fault": fault[1] - shown.start if line == fault[0] else -1,
            }
            for line in dict.fromkeys(lines)
        ],
        list(ROLES.items()),
    )
    controls = _reading_controls(intake, grid, bool(matrix))
    for name, size, total, start in [
        ("rows", ROWS, len(rows), page[0]),
        ("columns", COLUMNS, width, page[1]),
    ]:
        pages = {
            first: f"{first + 1:,} to {min(first + size, total):,}"
            for first in range(0, total, size)[:400]
        }
        controls += [menu(f"show_{name}", f"Showing {name}", start, pages)] * (len(pages) > 1)
    if trouble:
        return Scene(
            controls=controls,
            status=f"{printable(intake.title)}: not read yet",
            sheet=sheet if rows else None,
        )
    data, notes = intake.measured(mixed=False), list(intake.notes)
    if not matrix and intake.variables.select_dtypes("number").isna().any().any():
        controls.append(
            menu(
                "missing",
                "Missing values",
                intake.missing,
                {None: "Choose…"} | gaps.options(intake.variables),
            )
        )
    if intake.gaps:
        notes[-1] = intake.gaps
    if len(shares) > 1 and shares[top := max(shares, key=shares.__getitem__)] > 0.5:
        notes.append(f"{top} makes up {shares[top]:.0%} of the distances.")
    used = count(data.shape[1], "measurement") if isinstance(data, pd.DataFrame) else "as distances"
    return Scene(
        controls=controls,
        status=f"{printable(intake.title)}: {count(len(data), 'specimen')}, {used}",
        explanation=notes,
        prompt="To go on, choose what to do under Missing values."
        * bool(intake.gaps and not intake.missing),
        sheet=sheet,
    )


def _roles(intake: Intake, trouble: InputError | None) -> list[tuple[str, str]]:
    roles = []
    for heading, (role, why) in zip(intake.reading.headings, intake.reading.roles, strict=True):
        if heading == intake.known:
            role = "known"
        elif not trouble and heading in intake.rare_species:
            role, why = "ignored", "it is rare"
        elif role == "label" and not (
            trouble or intake.options.long or heading in intake.variables
        ):
            role, why = "ignored", "it never repeats"
        roles.append((role, why))
    return roles


def _has_absences(table: pd.DataFrame) -> bool:
    values = bare(table).select_dtypes("number")
    return bool(values.min().min() == 0)


def _reading_controls(intake: Intake, grid: Grid | None, matrix: bool) -> list[Control]:
    given, controls = intake.options, [new_row()]

    def offer(option: str, label: str, choices: Mapping[Any, str], when: Any = True) -> None:
        value = getattr(given if hasattr(given, option) else intake, option)
        controls.extend([menu(option, label, value, {None: "Automatic", **choices})] * bool(when))

    offer(
        "sheet",
        "Sheet",
        {name: name for name in grid.sheets} if grid else {},
        grid and len(grid.sheets) > 1,
    )
    offer("encoding", "Encoding", ENCODINGS, given.encoding or (grid and grid.guessed))
    offer("separator", "Separator", SEPARATORS, not grid or grid.separator)
    offer("decimal", "Decimal mark", {mark: name.title() for mark, name in MARKS.items()})
    offer("form", "The file holds", FORMS)
    if grid and not matrix:
        lines = {line: f"Line {line}" for line in islice(grid.rows, 60)}
        top = (
            _attempt(lambda: intake.reading.layout.top, None)
            if given.header is True
            else given.header
        )
        controls.append(
            menu("header", "Headings", top, {None: "Automatic", False: "None", **lines})
        )
        offer("below_limit", "Below a limit", BELOW_LIMIT, given.below_limit)
        if intake.rare or _attempt(lambda: _has_absences(intake.table), False):
            fewer = {None: "Keep all"} | {n: f"Drop if in under {n}" for n in (2, 3, 4, 5, 10)}
            controls.append(menu("rare", "Rare species", intake.rare, fewer))
        controls.append(toggle("transpose", "Specimens are in columns", given.transpose))
        if _attempt(lambda: intake.reading.sequence, None) is not None:
            controls.append(toggle("sort", "Keep in depth order", given.sort))
    changed = given != Options() or any(
        [intake.form, intake.known, intake.missing, intake.rare, intake.sample]
    )
    return [*controls, button("reread", "Start again", enabled=changed)]
