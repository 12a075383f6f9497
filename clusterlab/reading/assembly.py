"""Putting a reading together as a DataFrame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, Remedy, yes_or_no
from clusterlab.reading import doubts
from clusterlab.reading.cells import Cell
from clusterlab.reading.columns import in_order
from clusterlab.reading.headings import is_depth
from clusterlab.reading.layout import check_lengths, quoted
from clusterlab.reading.long_tables import long_forms, long_question, meaning_of, spread_out
from clusterlab.reading.notes import decisions
from clusterlab.reading.proofs import SUM
from clusterlab.reading.reading import EMPTY, Reading
from clusterlab.reading.stages import distinct, plain_text
from clusterlab.reading.values import refusal
from clusterlab.tables.observations import is_text

NO_LABEL = ("", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "?")


def assemble(reading: Reading) -> pd.DataFrame:
    """Its `attrs` hold its kind, the notes, the units, and the columns that were set aside."""
    layout = reading.layout
    if not reading.options.transpose and not layout.declared:
        check_lengths(reading.grid, reading.body, layout.header)
    _ask_about_rows(reading)
    names, unnamed = _names(reading)
    table, attrs = _with_roles(reading, names)

    if (spread := _spread(reading, table)) is not None:
        return spread
    notes = decisions(reading, unnamed)
    notes += _ask_about_columns(reading)
    table.index = pd.Index(distinct(names, "names", notes), name=table.index.name)
    if reading.depth is not None:
        depths = _depths(reading, reading.depth, names)
        attrs["depths"] = (
            reading.headings[reading.depth],
            dict(zip(table.index, depths.tolist(), strict=True)),
        )
        if yes_or_no("sort", reading.options.sort) and not in_order(depths):
            notes.append(f"The rows were put in order of {reading.headings[reading.depth]!r}.")
            table = table.iloc[depths.argsort()]
    meaning = reading.meaning
    table.attrs = attrs | {"kind": meaning.kind, "counts": meaning.abundances, "notes": notes}
    return table


def _with_roles(reading: Reading, names: list[str]) -> tuple[pd.DataFrame, dict[Any, Any]]:
    columns: dict[str, Any] = {}
    units, aside = {}, []
    for j, (heading, (role, why)) in enumerate(zip(reading.headings, reading.roles, strict=True)):
        if role == "measurement":
            columns[heading], units[heading] = _measurements(reading, j, names), reading.unit(j)
        elif role == "label":
            columns[heading] = _labels(reading.cells(j))
        elif j != reading.named and (role == "depth" or why not in ("", EMPTY)):
            aside.append(heading)
            if why != SUM:  # a depth or a code may still be wanted beside the groups
                columns[heading] = _labels(reading.cells(j)).astype("category")
    title = None if reading.named is None else reading.layout.header[reading.named] or None
    return pd.DataFrame(columns, pd.Index(names, name=title)), {"units": units, "aside": aside}


def _ask_about_rows(reading: Reading) -> None:
    if lines := reading.doubted_lines:
        which = quoted(reading.layout.rows, lines)
        raise Ambiguity(
            f"These may be statistics of the rows above them: {which}. Are they specimens?",
            Remedy("Leave them out", "drop_rows", lines),
            Remedy("They are specimens", "keep_rows", lines),
            cell=(lines[0], 0),
        )


def _ask_about_columns(reading: Reading) -> list[str]:
    """Doubts that would not change the answer come back as a note."""
    variables, meaning, headings = reading.variables, reading.meaning, reading.headings
    found = doubts.doubts_about(variables, meaning)
    found = [each for each in found if headings[each.column.place] not in reading.options.keep]
    if doubts.would_change_the_answer(found, variables, meaning):
        raise doubts.question(found, headings, meaning)
    return [f"Measured, though in doubt: {doubts.in_words(found, headings)}."] if found else []


def _depths(reading: Reading, j: int, names: list[str]) -> Floats:
    depths, lines = _measurements(reading, j, names), np.array(reading.lines)
    values, levels = np.unique(depths, return_counts=True)
    if np.isnan(depths).any():
        faulty = lines[np.isnan(depths)][:1].tolist()
        problem = f"Line {faulty[0]} has no {reading.headings[j]!r}."
    elif levels.max(initial=0) > 1:
        shared = values[levels.argmax()]
        faulty = lines[depths == shared][:2].tolist()
        problem = f"Two levels, {quoted(reading.layout.rows, faulty)}, lie at {shared:g}."
    else:
        return depths
    remedies = [Remedy(f"Leave line {line} out", "drop_rows", [line]) for line in faulty]
    if reading.options.depth is None:
        other_kind = "counts" if reading.meaning.abundances else "measurements"
        remedies.append(Remedy("It is not one core", "kind", other_kind))
    raise Ambiguity(
        f"{problem} Each level of a core needs its own depth.", *remedies, cell=(faulty[-1], j)
    )


def lines_by_name(reading: Reading) -> dict[str, int]:
    """Where each specimen stands in the file, unless the table is a long one."""
    return dict(zip(distinct(_names(reading)[0], "names", []), reading.lines, strict=True))


def _names(reading: Reading) -> tuple[list[str], list[int]]:
    """The specimens' names, and the lines of those that were given none."""
    lines = reading.lines
    if reading.named is None:
        return [str(row + 1) for row in range(len(lines))], []
    given = dict(zip(lines, map(plain_text, reading.cells(reading.named)), strict=True))
    names = [name or f"line {line}" for line, name in given.items()]
    return names, [line for line, name in given.items() if not name]


def _measurements(reading: Reading, j: int, names: list[str]) -> Floats:
    values = reading.values(j)
    for row in np.flatnonzero(np.isinf(values)).tolist():
        place = reading.lines[row], j
        raise refusal(reading.cells(j)[row], names[row], reading.headings[j], place, reading.mark)
    return values


def _labels(cells: Sequence[Cell]) -> Any:
    """Labels that look like numbers become categories, so that nothing measures them."""
    labels = pd.Series([None if text in NO_LABEL else text for text in map(plain_text, cells)])
    return (labels if is_text(labels) else labels.astype("category")).array


def _spread(reading: Reading, table: pd.DataFrame) -> pd.DataFrame | None:
    """The table with a row for each specimen, if it has a row for each count."""
    long, named = reading.options.long, reading.named
    one_row_each = named in reading.worded and table.index.is_unique
    if long is False or (long is None and one_row_each):
        return None
    if named is not None:
        table = table.rename_axis(reading.headings[named]).reset_index()
    table = table.astype({name: "category" for name in table if is_depth(str(name))})
    forms = long_forms(table)
    if long is None and forms:
        raise long_question(forms)
    if long is None:
        return None
    wide, said = spread_out(table, next(iter(forms), ()) if long is True else long)
    depths = pd.to_numeric(wide.index.to_series(), errors="coerce").to_numpy(float)
    kind = reading.options.kind
    if kind is None and is_depth(str(wide.index.name)) and np.isfinite(depths).all():
        wide, kind = wide.iloc[depths.argsort()], "core"
    meaning = meaning_of(wide, kind)
    if kind != reading.options.kind:
        meaning = replace(meaning, because=f"since {wide.index.name!r} gives each level its place")
    notes = [meaning.sentence, *reading.notes, *reading.layout.notes, said]
    wide.attrs = {"units": {}, "aside": [], "notes": notes}
    wide.attrs |= {"kind": meaning.kind, "counts": meaning.abundances}
    return wide
