"""The stages of reading: from a grid to its rows and its numbers."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from clusterlab.arrays import Floats
from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.prose.words import listing
from clusterlab.reading import numbers
from clusterlab.reading.cells import Cell, Grid, Rows, as_text
from clusterlab.reading.headings import is_identifier, unit_in
from clusterlab.reading.layout import Layout, find_table, is_remark
from clusterlab.reading.options import Options
from clusterlab.reading.summaries import FOOT
from clusterlab.reading.values import BELOW_LIMIT, check_thousands, column_values

TICKS: dict[Cell, Cell] = {"": 0.0, "x": 1.0, "X": 1.0, "+": 1.0, "✓": 1.0}  # for presences


class Stages:
    """Each stage is worked out when first asked for, so those before a refusal can still be shown."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options, self.notes = grid, options, list[str]()

    @cached_property
    def layout(self) -> Layout:
        header = self.options.header
        header = header if header is None or type(header) is int else yes_or_no("header", header)
        layout = find_table(self.grid, header, self.options.keep_rows)
        return layout.transposed() if yes_or_no("transpose", self.options.transpose) else layout

    @cached_property
    def headings(self) -> list[str]:
        typed = [heading or f"column {j}" for j, heading in enumerate(self.layout.header, 1)]
        headings, given = distinct(typed, "headings", self.notes), self.options
        for name in [
            *given.keep,
            *given.labels,
            *given.ignore,
            *given.thousands,
            given.names,
            given.depth,
        ]:
            if isinstance(name, str) and name not in headings:
                choices = listing(headings, 20)
                raise InputError(f"No column is headed {name!r}. The headings are {choices}.")
        return headings

    def among(self, chosen: Collection[str | int]) -> set[int]:
        """The lines of the rows chosen by line, or by name in the first column that has it."""
        rows, lines = self.layout.rows, {each for each in chosen if isinstance(each, int)}
        for name in set(chosen) - lines:
            for j in range(len(self.layout.header)):
                if found := {line for line, row in rows.items() if plain_text(row[j]) == name}:
                    break
            else:
                raise InputError(f"No row is named {name!r}.")
            lines |= found
        return lines

    @cached_property
    def unread(self) -> dict[int, str]:
        """The rows that go before any number is read, and why."""
        kept, dropped = self.among(self.options.keep_rows), self.among(self.options.drop_rows)
        unread = {}
        for line, row in self.layout.rows.items():
            if line in dropped:
                unread[line] = "you chose"
            elif line not in kept and is_remark(row, self.layout.header):
                unread[line] = "holding no values"
        if self.second_headings and self.second_headings not in kept:
            unread.setdefault(self.second_headings, "holding no values")
        return unread

    @cached_property
    def second_headings(self) -> int | None:
        """The line of a row of words, near the foot, with a smaller table under it."""
        rows = self.layout.rows
        first = next(iter(rows.values()), [])
        numeric = [j for j, cell in enumerate(first) if j and numbers.is_number(cell)]
        foot = list(rows)[max(len(rows) - FOOT - 1, (len(rows) + 1) // 2) : -1]
        for line in foot if len(numeric) > 1 else ():
            cells = [rows[line][j] for j in numeric]
            if not any(numbers.is_missing(cell) or numbers.is_quantity(cell) for cell in cells):
                return line
        return None

    @cached_property
    def body(self) -> Rows:
        body = {line: row for line, row in self.layout.rows.items() if line not in self.unread}
        if not body:
            raise InputError("There are headings here, but no rows of values under them.")
        return body

    @cached_property
    def columns(self) -> list[Sequence[Cell]]:
        columns: list[Sequence[Cell]] = list(zip(*self.body.values(), strict=True))
        ticked = [j for j, cells in enumerate(columns) if set(cells[:20]) <= TICKS.keys()]
        ticked = [j for j in ticked if {""} < set(columns[j]) | {""} <= TICKS.keys()]
        if len(ticked) > len(columns) / 2:
            self.notes.append("A cross or a tick was read as 1, and a blank as 0.")
            for j in ticked:
                columns[j] = [TICKS[cell] for cell in columns[j]]
        return columns

    @cached_property
    def worded(self) -> list[int]:
        """The columns that are not read as numbers."""
        given, text = self.options, []
        for j, (heading, cells) in enumerate(zip(self.headings, self.columns, strict=True)):
            sample = cells[:: 1 + len(cells) // 20]
            numeric = all(map(numbers.is_number, sample)) or numbers.is_numeric(cells)
            naming = j == 0 and len(set(cells)) == len(cells)
            coded = naming and any(numbers.CODE.fullmatch(str(cell)) for cell in cells)
            declared = self.layout.declared.get(j, "measurement") != "measurement"
            told = heading in (*given.labels, *given.ignore, given.names)
            if heading == given.depth:
                continue
            if told or (heading not in given.keep and (coded or declared or not numeric)):
                text.append(j)
        return text

    @cached_property
    def mark(self) -> str:
        given, skipped = self.options, set(self.worded)
        if is_identifier(self.layout.header[0]):
            skipped.add(0)
        columns = {
            heading: self.columns[j]
            for j, heading in enumerate(self.headings)
            if j not in skipped and heading not in given.thousands
        }
        bare = (
            numbers.without_unit(list(cells), unit_in(heading))[0]
            for heading, cells in columns.items()
        )
        mark = numbers.decimal_mark(bare, self.grid.separator, given.decimal)
        if mark == "," and not given.decimal:
            for heading, cells in columns.items():
                check_thousands(cells, heading)
        return mark

    @cached_property
    def parsed(self) -> tuple[dict[int, Floats], dict[int, str]]:
        """Each column of numbers, and its unit."""
        given, text, values, units = self.options, set(self.worded), {}, {}
        if given.below_limit is not None:
            way = choose("way to read detection limits", given.below_limit, BELOW_LIMIT)
            given = replace(given, below_limit=way)
        for j, heading in enumerate(self.headings):
            if j not in text:
                cells = self.columns[j]
                values[j], unit = column_values(cells, heading, self.mark, given, self.notes)
                units[j] = unit or self.layout.units[j]
        return values, units


def distinct(texts: Iterable[str], what: str, notes: list[str]) -> list[str]:
    """A second A becomes "A (2)"."""
    result, copies = list(texts), dict[str, int]()
    taken = set(result)
    for place, text in enumerate(result):
        copies[text] = copies.get(text, 0) + 1
        if copies[text] > 1:
            while f"{text} ({copies[text]})" in taken:
                copies[text] += 1
            result[place] = f"{text} ({copies[text]})"
    if repeated := [text for text, number in copies.items() if number > 1]:
        notes.append(f"Repeated {what} were numbered to tell them apart: {listing(repeated)}.")
    return result


def plain_text(cell: Cell) -> str:
    """Without the apostrophe that stops a spreadsheet from running a formula."""
    text = as_text(cell)
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text
