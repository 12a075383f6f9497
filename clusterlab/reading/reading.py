"""What a file's rows and columns are: the learner's word if they gave it, and otherwise what is proved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError, choose
from clusterlab.reading.cells import Cell
from clusterlab.reading.columns import Column
from clusterlab.reading.headings import unit_in
from clusterlab.reading.kinds import KINDS, Meaning, judge
from clusterlab.reading.names import name_column
from clusterlab.reading.numbers import is_missing
from clusterlab.reading.proofs import IDENTIFIER
from clusterlab.reading.stages import Stages
from clusterlab.reading.summaries import doubted_rows, summary_rows

EMPTY = "it is empty"
BARREN = "nothing was counted in it"


class Reading(Stages):
    @cached_property
    def _untouched(self) -> "Reading":
        """The file before any row or column was left out: a total is still a total without one part."""
        options = replace(self.options, keep_rows=(), drop_rows=(), labels=(), ignore=())
        if options == self.options:
            return self
        try:
            whole = Reading(self.grid, options)
            comparable = whole.headings == self.headings and whole.meaning
        except InputError:
            return self
        return whole if comparable else self

    @cached_property
    def _kept(self) -> set[int]:
        return self.among(self.options.keep_rows)

    @cached_property
    def _names_and_values(self) -> tuple[list[str], Floats]:
        """Of each row of the body. A summary's word stands in the first column of text."""
        named = self.worded[0] if self.worded and self.worded[0] < 3 else 0
        names = [str(row[named] or row[0]) for row in self.body.values()]
        values = np.column_stack([np.full(len(names), np.nan), *self.parsed[0].values()])
        return names, values

    @cached_property
    def _summaries(self) -> list[int]:
        names, values = self._names_and_values
        return summary_rows(names, np.where(np.isinf(values), np.nan, values))

    @cached_property
    def _not_specimens(self) -> dict[int, str]:
        names, values = self._names_and_values
        lines = list(self.body)
        empty = np.flatnonzero(np.isnan(values).all(axis=1) & bool(self.parsed[0]))
        found = {lines[row]: "holding no values" for row in empty if not names[row]}
        found |= {lines[row]: "summing up other rows" for row in self._summaries}
        if self._untouched is not self:
            found |= self._untouched._not_specimens
        return {line: found[line] for line in found if line in self.body and line not in self._kept}

    @cached_property
    def doubted_lines(self) -> list[int]:
        """Rows at the foot that may be statistics, though they are not proved to be."""
        lines = list(self.body)
        doubted = [lines[row] for row in doubted_rows(*self._names_and_values, self._summaries)]
        heading = self.second_headings
        if heading and self._starts_a_block(heading):
            doubted = [line for line in lines if line > heading]
        doubted = [line for line in doubted if line not in self._kept]
        return doubted if set(doubted) - set(self._not_specimens) else []

    def _starts_a_block(self, line: int) -> bool:
        """Not just the headings again, as at the top of each printed page."""
        after_a_gap = line - 1 not in self.layout.rows
        return after_a_gap or self.layout.rows[line] != self.layout.header

    @cached_property
    def _judged(self) -> dict[int, Column]:
        """The columns of numbers, without the rows that are not specimens."""
        rows = self._rows_without(self._not_specimens)
        columns = {}
        for j, numbers in self.parsed[0].items():
            values = numbers[rows]
            values[np.isinf(values)] = np.nan
            heading = self.layout.header[j]
            if not np.isnan(values).all():
                unit = self.unit(j) or unit_in(heading)
                columns[j] = Column(j, heading, unit, _taken(self.columns[j], rows), values)
        return columns

    @cached_property
    def meaning(self) -> Meaning:
        given = self.options
        whole = None if self._untouched is self else self._untouched.meaning
        if whole and whole.kind != "measurements" and whole.depth not in self.worded:
            return whole
        kind = None if given.kind is None else choose("kind of table", given.kind, KINDS)
        depth = None if given.depth is None else self.headings.index(given.depth)
        meaning = judge([*self._judged.values()], kind, depth)
        return replace(meaning, aside=whole.aside | meaning.aside) if whole else meaning

    @cached_property
    def variables(self) -> list[Column]:
        measured = (j for j, (role, _) in enumerate(self.roles) if role == "measurement")
        return [self._judged[j] for j in measured if j in self._judged]

    @cached_property
    def aside(self) -> dict[int, str]:
        """The lines set aside, and why."""
        found = self.unread | self._not_specimens
        if self.meaning.abundances and self.variables:
            lines = [line for line in self.body if line not in self._not_specimens]
            values = np.column_stack([column.values for column in self.variables])
            barren = np.flatnonzero((values == 0).all(axis=1) | np.isnan(values).all(axis=1))
            faulty = np.isinf(self._names_and_values[1]).any(axis=1)
            spared = self._kept | set(np.array(list(self.body))[faulty])
            found |= {lines[row]: BARREN for row in barren if lines[row] not in spared}
        return found

    def _rows_without(self, lines: dict[int, str]) -> Ints:
        return np.flatnonzero(~np.isin(list(self.body), list(lines)))

    @cached_property
    def _rows(self) -> Ints:
        return self._rows_without(self.aside)

    @property
    def lines(self) -> list[int]:
        """Those of the specimens."""
        aside = self.aside
        return [line for line in self.body if line not in aside]

    def values(self, j: int) -> Floats:
        return self.parsed[0][j][self._rows]

    def unit(self, j: int) -> str:
        return self.parsed[1][j]

    def cells(self, j: int) -> Sequence[Cell]:
        return _taken(self.columns[j], self._rows)

    @cached_property
    def depth(self) -> int | None:
        """The column that places the levels of a core."""
        depth = self.meaning.depth
        return None if depth is None or self.headings[depth] in self.options.keep else depth

    @cached_property
    def roles(self) -> list[tuple[str, str]]:
        """For each column: "name", "depth", "measurement", "label" or "ignored", and why if we chose."""
        roles = [("measurement", "")] * len(self.headings)
        for j, why in self.meaning.aside.items():
            if self.headings[j] not in self.options.keep:
                roles[j] = "ignored", why
        for j in self.worded:
            roles[j] = self._role_of_text(j)
        if self.named is not None:
            roles[self.named] = "name", self.meaning.aside.get(self.named, "")
        if self.depth is not None:
            roles[self.depth] = "depth", ""
        return roles

    def _role_of_text(self, j: int) -> tuple[str, str]:
        if all(map(is_missing, self.columns[j])):
            return "ignored", EMPTY
        if self.headings[j] in self.options.ignore:
            return "ignored", ""
        if self.layout.declared.get(j) == "ignored" and self.headings[j] not in self.options.labels:
            return "ignored", "the file says so"
        return "label", ""

    @cached_property
    def named(self) -> int | None:
        """The column that gives the names. It may be the depth, too."""
        given, headings = self.options, self.headings
        rows = self._rows_without(self._not_specimens)
        if given.names is not None or not len(rows):
            return headings.index(given.names) if isinstance(given.names, str) else None
        spoken_for = {headings.index(name) for name in (*given.keep, *given.labels, *given.ignore)}
        text = [j for j in self.worded if j not in spoken_for]
        codes = [j for j, why in self.meaning.aside.items() if why == IDENTIFIER]
        codes += [] if self.depth is None else [self.depth]
        columns = [_taken(column, rows) for column in self.columns]
        return name_column(self.layout.header, columns, text, codes, spoken_for)


def _taken(cells: Sequence[Cell], rows: Ints) -> Sequence[Cell]:
    return cells if len(rows) == len(cells) else [cells[i] for i in rows]
