"""Telling the learner what was decided about their file."""

import numpy as np
import pandas as pd

from clusterlab.prose.words import listing
from clusterlab.reading.layout import quoted
from clusterlab.reading.roles import EMPTY
from clusterlab.reading.stages import Reading


class Advice(str):
    """A note that helps a learner to check the reading, and is no part of their methods."""


class TextNote(Advice):
    """It names the columns of labels, which later choices can make fewer."""


def text_note(headings: list[str]) -> TextNote:
    return TextNote(f"Read as text, which only Gower's distance can use: {listing(headings, 12)}.")


def decisions(reading: Reading, unnamed: list[int]) -> list[str]:
    grid, layout, notes = reading.grid, reading.layout, []
    if len(grid.sheets) > 1:
        notes.append(f"Read the sheet {grid.sheet!r}, of {listing(grid.sheets)}.")
    if grid.guessed:
        cells = (cell for row in grid.rows.values() for cell in row if not str(cell).isascii())
        guess = f"The encoding was guessed to be {grid.guessed}, which gives {next(cells, '')!r}."
        notes.append(Advice(f"{guess} If that is wrong, choose another."))
    notes += layout.notes + reading.notes
    for why in dict.fromkeys(reading.aside.values()):
        lines = [line for line, reason in reading.aside.items() if reason == why]
        notes.append(f"Set aside, as {why}: {quoted(layout.rows, lines)}.")
    by_role: dict[tuple[str, str], list[str]] = {}
    for j, (role, why) in enumerate(reading.roles):
        if layout.header[j] or why != EMPTY:
            by_role.setdefault((role, why), []).append(reading.headings[j])
    for (role, why), headings in by_role.items():
        if role == "label":
            notes.append(text_note(headings))
        elif role == "name" and why:
            notes.append(f"{headings[0]!r} gives the names, and is not measured.")
        elif role == "ignored":
            which = listing(map(repr, headings), 12)
            notes.append(f"Not measured, as {why or 'you chose'}: {which}.")
    if unnamed:
        which = listing(f"line {line}" for line in unnamed)
        notes.append(f"Kept as specimens, though they have no name: {which}.")
    if reading.options.names is None and all(role != "name" for role, _ in reading.roles):
        notes.append("No column names the specimens, so they are numbered.")
    return notes


def suspicions(table: pd.DataFrame) -> list[str]:
    """Of columns that are measured, since a measurement could look the same."""
    numbers = table.select_dtypes("number")
    values, steps = numbers.to_numpy(), np.diff(numbers.to_numpy(), axis=0)
    one_way = (steps > 0).all(axis=0) | (steps < 0).all(axis=0)
    ordered = one_way & (2 * values == (2 * values).round()).all(axis=0) & (len(table) > 5)
    large = ((values >= 1000) & (values == values.round())).all(axis=0) & (len(table) > 4)
    notes = []
    for name in numbers.columns[ordered][:5]:
        notes.append(f"{name!r} is measured, but runs in order down the table. Is it a depth?")
    for name in numbers.columns[large & ~ordered][:5]:
        if numbers[name].is_unique:
            notes.append(
                f"{name!r} is measured, but is large, whole and never repeats. Is it a code?"
            )
    return list(map(Advice, notes))
