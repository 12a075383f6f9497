"""The stages of reading: from a grid to its rows, its numbers and the role of each column."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.prose.words import listing
from clusterlab.reading import numbers, roles
from clusterlab.reading.cells import Cell, Grid, Rows, as_text
from clusterlab.reading.headings import heading_words, is_identifier
from clusterlab.reading.layout import Layout, find_table, is_remark
from clusterlab.reading.options import Options
from clusterlab.reading.roles import EMPTY, SUM
from clusterlab.reading.summaries import summary_rows
from clusterlab.reading.values import BELOW_LIMIT, check_thousands, column_values


class Reading:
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
        for name in [*given.keep, *given.labels, *given.ignore, *given.thousands, given.names]:
            if name and name not in headings:
                choices = listing(headings, 20)
                raise InputError(f"No column is headed {name!r}. The headings are {choices}.")
        return headings

    def _among(self, chosen: Collection[str | int]) -> set[int]:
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
    def _unread(self) -> dict[int, str]:
        """The rows that go before any number is read, and why."""
        kept, dropped = self._among(self.options.keep_rows), self._among(self.options.drop_rows)
        unread = {}
        for line, row in self.layout.rows.items():
            if line in dropped:
                unread[line] = "you chose"
            elif line not in kept and is_remark(row, self.layout.header):
                unread[line] = "holding no values"
        return unread

    @cached_property
    def body(self) -> Rows:
        body = {line: row for line, row in self.layout.rows.items() if line not in self._unread}
        if not body:
            raise InputError("There are headings here, but no rows of values under them.")
        return body

    @cached_property
    def _columns(self) -> list[Sequence[Cell]]:
        return list(zip(*self.body.values(), strict=True))

    @cached_property
    def worded(self) -> list[int]:
        """The columns that are not read as numbers."""
        given, text = self.options, []
        for j, (heading, cells) in enumerate(zip(self.headings, self._columns, strict=True)):
            sample = cells[:: 1 + len(cells) // 20]
            numeric = all(map(numbers.is_number, sample)) or numbers.is_numeric(cells)
            naming = j == 0 and len(set(cells)) == len(cells)
            coded = naming and any(numbers.CODE.fullmatch(str(cell)) for cell in cells)
            declared = self.layout.declared.get(j, "measurement") != "measurement"
            told = heading in (*given.labels, *given.ignore, given.names)
            if told or (heading not in given.keep and (coded or declared or not numeric)):
                text.append(j)
        return text

    @cached_property
    def mark(self) -> str:
        given, skipped = self.options, set(self.worded)
        if is_identifier(self.layout.header[0]):
            skipped.add(0)
        columns = {
            heading: self._columns[j]
            for j, heading in enumerate(self.headings)
            if j not in skipped and heading not in given.thousands
        }
        bare = (numbers.without_unit(list(cells))[0] for cells in columns.values())
        mark = numbers.decimal_mark(bare, self.grid.separator, given.decimal)
        if mark == "," and not given.decimal:
            for heading, cells in columns.items():
                check_thousands(cells, heading)
        return mark

    @cached_property
    def _numbers(self) -> tuple[dict[int, Floats], dict[int, str]]:
        """Each column of numbers, and its unit."""
        given, text, values, units = self.options, set(self.worded), {}, {}
        if given.below_limit is not None:
            way = choose("way to read detection limits", given.below_limit, BELOW_LIMIT)
            given = replace(given, below_limit=way)
        for j, heading in enumerate(self.headings):
            if j not in text:
                cells = self._columns[j]
                values[j], unit = column_values(cells, heading, self.mark, given, self.notes)
                units[j] = unit or self.layout.units[j]
        return values, units

    @cached_property
    def _witnesses(self) -> list["Reading"]:
        """A total is still a total when one of its parts is left out, so the whole file is asked too."""
        whole = replace(self.options, keep_rows=(), drop_rows=(), labels=(), ignore=(), names=None)
        if whole == self.options:
            return [self]
        try:
            other = Reading(self.grid, whole)
            same = other.headings == self.headings and other.roles
        except InputError:
            return [self]
        return [self, other] if same else [self]

    @cached_property
    def aside(self) -> dict[int, str]:
        """The lines set aside, and why."""
        kept, found = self._among(self.options.keep_rows), dict(self._unread)
        for witness in self._witnesses:
            for line, why in witness._not_specimens.items():
                if line in self.body and line not in kept:
                    found[line] = why
        return found

    @cached_property
    def _not_specimens(self) -> dict[int, str]:
        lines = list(self.body)
        values = np.column_stack([np.full(len(lines), np.nan), *self._numbers[0].values()])
        tagged = self.worded[0] if self.worded and self.worded[0] < 3 else 0
        tags = [str(row[tagged] or row[0]) for row in self.body.values()]
        empty = np.flatnonzero(np.isnan(values).all(axis=1) & bool(self._numbers[0])).tolist()
        found = {lines[row]: "holding no values" for row in empty if not tags[row]}
        values[np.isinf(values)] = np.nan
        found |= {lines[row]: "summing up other rows" for row in summary_rows(tags, values)}
        return found

    @cached_property
    def _rows(self) -> Ints:
        return np.flatnonzero(~np.isin(list(self.body), list(self.aside)))

    @property
    def lines(self) -> list[int]:
        """Those of the specimens."""
        aside = self.aside
        return [line for line in self.body if line not in aside]

    def values(self, j: int) -> Floats:
        return self._numbers[0][j][self._rows]

    def unit(self, j: int) -> str:
        return self._numbers[1][j]

    def cells(self, j: int) -> Sequence[Cell]:
        column = self._columns[j]
        return column if len(self._rows) == len(column) else [column[i] for i in self._rows]

    @cached_property
    def _doubts(self) -> dict[int, str]:
        columns = [self.cells(j) for j in range(len(self.headings))]
        values = {
            j: np.nan_to_num(self.values(j), nan=np.nan, posinf=np.nan) for j in self._numbers[0]
        }
        return roles.not_measured(self.layout.header, columns, values) if len(self._rows) else {}

    @cached_property
    def roles(self) -> list[tuple[str, str]]:
        """For each column: "name", "measurement", "label" or "ignored", and why if we decided so."""
        given, headings = self.options, self.headings
        doubted = {j: why for witness in self._witnesses for j, why in witness._doubts.items()}
        doubted = {j: why for j, why in doubted.items() if headings[j] not in given.keep}
        result = [("measurement", "")] * len(headings)
        for j, why in doubted.items():
            result[j] = "ignored", why
        for j in self.worded:
            result[j] = self._role_of_text(j)
        if (named := self._name_column(doubted)) is not None:
            result[named] = "name", doubted.get(named, "")
        return result

    @property
    def named(self) -> int | None:
        """The column that gives the names."""
        return next((j for j, (role, _) in enumerate(self.roles) if role == "name"), None)

    def _role_of_text(self, j: int) -> tuple[str, str]:
        if all(map(numbers.is_missing, self.cells(j))):
            return "ignored", EMPTY
        if self.headings[j] in self.options.ignore:
            return "ignored", ""
        if self.layout.declared.get(j) == "ignored" and self.headings[j] not in self.options.labels:
            return "ignored", "the file says so"
        return "label", ""

    def _name_column(self, doubted: dict[int, str]) -> int | None:
        given, headings = self.options, self.headings
        if given.names is not None or not len(self._rows):
            return headings.index(given.names) if isinstance(given.names, str) else None
        spoken_for = {headings.index(name) for name in (*given.keep, *given.labels, *given.ignore)}
        text = [j for j in self.worded if j not in spoken_for]
        codes = [j for j, why in doubted.items() if why != SUM]
        columns = [self.cells(j) for j in range(len(headings))]
        named = roles.name_column(self.layout.header, columns, text, codes)
        return None if named in spoken_for else named

    @cached_property
    def sequence(self) -> int | None:
        """The column of depths or ages, if these are the levels of one core."""
        for j, (role, doubt) in enumerate(self.roles):
            words = heading_words(self.headings[j])
            hinted = words & {"depth", "age", "level"} and "water" not in words
            if not (doubt and hinted and j in self._numbers[0]):
                continue
            levels = self.values(j)
            unrepeated = np.isfinite(levels).all() and len(np.unique(levels)) == len(levels)
            if unrepeated and (role == "name" or roles.in_order(levels, 0.8)):
                return j
        return None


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
