"""Telling the user what the stages decided about their file."""

from collections.abc import Iterator, Mapping

import numpy as np

from clusterlab.prose.words import listing
from clusterlab.reading.cells import Grid, Rows, plain_text, quoted
from clusterlab.reading.column_roles import EMPTY, ColumnRoles, Role
from clusterlab.reading.headings import is_identifier
from clusterlab.reading.layout import Layout
from clusterlab.reading.non_variables import IDENTIFIER
from clusterlab.reading.options import Options
from clusterlab.reading.row_roles import CHOSEN
from clusterlab.reading.summaries import STATISTIC
from clusterlab.reading.table import NOTHING_COUNTED, Table
from clusterlab.reading.values import Values


def decisions(
    grid: Grid, layout: Layout, values: Values, columns: ColumnRoles, table: Table, options: Options
) -> list[str]:
    notes = [table.kind.sentence, *_on_the_file(grid, options), *layout.notes, *values.notes]
    for why in dict.fromkeys(table.aside.values()):
        lines = sorted(line for line, reason in table.aside.items() if reason == why)
        notes.append(f"Set aside, as {why}: {_rows_in_words(lines, why, layout, columns)}.")
    if table.lines:
        notes += _on_roles(layout, columns)
        notes += _on_capitals(layout, values, columns)
        notes += _on_names(layout, values, columns, table, options)
        notes += doubt_notes(table.doubtful)
    return [note for note in [*notes, *table.notes] if note]


def _rows_in_words(lines: list[int], why: str, layout: Layout, columns: ColumnRoles) -> str:
    """An observation is called what the figures call it, and a remark is quoted."""
    if why not in (CHOSEN, NOTHING_COUNTED):
        return quoted(layout.rows, lines)
    if columns.names is None:
        return listing(f"row {layout.places[line]} (line {line} of the file)" for line in lines)
    names: Rows = {line: [layout.rows[line][columns.names], *layout.rows[line]] for line in lines}
    return quoted(names, lines)


def text_note(headings: list[str]) -> str:
    return f"Read as text, which only Gower's distance can use: {listing(headings, 12)}."


def doubt_notes(doubtful: Mapping[str, str]) -> list[str]:
    """`doubtful` has the reason for each heading."""
    notes = []
    for why in dict.fromkeys(doubtful.values()):
        headings = [repr(heading) for heading, reason in doubtful.items() if reason == why]
        subject = headings[0] if len(headings) == 1 else f"Each of {listing(headings, 12)}"
        notes.append(f"{subject} is used as a measurement, but {why}.")
    return notes


def _on_the_file(grid: Grid, options: Options) -> Iterator[str]:
    if len(grid.sheets) > 1:
        yield f"Read the sheet {grid.sheet!r}, of {listing(grid.sheets)}."
    if grid.guessed:
        cells = (cell for row in grid.rows.values() for cell in row if not str(cell).isascii())
        guess = f"The encoding was guessed to be {grid.guessed}, which gives {next(cells, '')!r}."
        yield f"{guess} If that is wrong, choose another."
    if grid.hidden and not options.hidden:
        yield f"Left out, as the sheet hides them: {grid.hidden}."


def _on_roles(layout: Layout, columns: ColumnRoles) -> Iterator[str]:
    by_role: dict[Role, list[str]] = {}
    for j, role in enumerate(columns.roles):
        if layout.header[j] or role.why != EMPTY:
            by_role.setdefault(role, []).append(repr(layout.headings[j]))
    for (name, why), headings in by_role.items():
        if name == "name" and why:
            yield f"{headings[0]} gives the names, and is not measured."
        elif name == "depth":
            yield f"{headings[0]} puts the levels in order, and is not measured."
        elif name == "ignored":
            yield f"Not measured, as {why or 'you chose'}: {listing(headings, 12)}."


def _on_capitals(layout: Layout, values: Values, columns: ColumnRoles) -> Iterator[str]:
    """Exposed beside exposed is a mistake, but AA beside aa is not. Only the user can tell."""
    for j, role in enumerate(columns.roles):
        if role.name != "label":
            continue
        spellings: dict[str, list[str]] = {}
        for label in dict.fromkeys(map(plain_text, dict.fromkeys(values.cells[j]))):
            spellings.setdefault(label.casefold(), []).append(repr(label))
        if alike := next((each for each in spellings.values() if len(each) > 1), None):
            yield (
                f"In {layout.headings[j]!r}, {listing(alike)} differ only in capitals, and count as "
                "different labels. If they are the same, correct the file."
            )


def _on_names(
    layout: Layout, values: Values, columns: ColumnRoles, table: Table, options: Options
) -> Iterator[str]:
    if columns.names is not None:
        blank = np.flatnonzero(np.asarray(values.cells[columns.names], object) == "")
        lines = (values.lines[row] for row in blank.tolist())
        unnamed = [f"line {line}" for line in lines if line not in table.aside]
        if unnamed:
            yield f"These rows have no name, but they are kept: {listing(unnamed)}."
        last = next(reversed(table.lines))
        if STATISTIC.fullmatch(last) and table.lines[last] not in layout.kept:
            yield f"The last row, {last!r}, is kept. If it is a statistic, leave it out."
    elif options.names is None:
        yield "No column names the rows, so each is numbered by its place under the headings."
        yield from _on_repeated_names(layout, values, columns)


def _on_repeated_names(layout: Layout, values: Values, columns: ColumnRoles) -> Iterator[str]:
    for j, (role, why) in enumerate(columns.roles):
        names_as_text = j == 0 and role == "label" and is_identifier(layout.header[0])
        different = len(set(values.cells[j])) if why == IDENTIFIER or names_as_text else 0
        if 1 < different < len(values.lines):
            yield (
                f"The names in {layout.headings[j]!r} repeat: there are {different:,} different "
                f"names in {len(values.lines):,} rows. Each row is treated as a separate "
                f"observation. To cluster the {different:,}, make a table with one row for each."
            )
            return
