"""A file and every choice about it, down to what is clustered. The workbench and the command share it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd

from clusterlab.errors import InputError, generator, whole_number
from clusterlab.prose.words import count, listing
from clusterlab.reading.distance_matrix import recognized, square_from
from clusterlab.reading.options import Options
from clusterlab.reading.pipeline import Reading, text_note
from clusterlab.report.gaps import Settled, settle
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import text_columns, without_attrs
from clusterlab.tables.variables import needs_gower, never_repeats, without_text

RESHAPING = ("sheet", "encoding", "separator", "header", "transpose", "hidden")
ROLE_LISTS = {"measurement": "keep", "label": "labels", "ignored": "ignore"}
FORMS = {
    "table": "Observations and variables",
    "distances": "Distances",
    "similarities": "Similarities",
}

Holder = TypeVar("Holder")


@dataclass(frozen=True, eq=False, repr=False)
class LoadedFile:
    title: str
    content: bytes
    path: Path | None = None
    options: Options = field(default_factory=Options)
    form: str | None = None  # one of FORMS; None to judge by the cells
    known: str | None = None
    missing: str | None = None
    rare: int | None = None  # drop the species that fewer observations than this have
    sample: int | None = None  # use so many rows, drawn at random
    label_columns: tuple[Hashable, ...] = ()  # left out, since their few values made clusters

    @property
    def has_choices(self) -> bool:
        chosen = [self.form, self.known, self.missing, self.rare, self.sample]
        return self.options != Options() or any(chosen)

    def without_labels(self, columns: Sequence[Hashable]) -> Self:
        """Without those that the verdict took for labels, unless the user asked to measure them."""
        asked_for = {*self.options.keep, *self.options.labels}
        labels = tuple(name for name in columns if name not in asked_for)
        if not labels:
            return self
        others = without_text(self._after_gaps.table).columns.difference(list(labels))
        return self if others.empty else replace(self, label_columns=labels)

    def plus(self, option: str, value: Any) -> Self:
        if hasattr(self.options, option):
            return replace(self, options=self.options.plus(option, value))
        return replace(self, **{option: value})

    def afresh(self, option: str, value: Any) -> Self:
        """For an option in RESHAPING: if the columns become others, choices about the old ones go."""
        with suppress(InputError):
            same = self.plus(option, value)
            if option != "sheet" and same.reading.layout.headings == self.reading.layout.headings:
                return same
        still_hold = (*RESHAPING, "decimal", "below_limit", "kind")
        kept = {name: getattr(self.options, name) for name in still_hold}
        kept["header"] = None if option == "sheet" else kept["header"]
        return replace(self, options=Options(**kept | {option: value}), known=None, missing=None)

    def with_role(self, heading: str, role: str) -> Self:
        options = self.options.moved(heading, ROLE_LISTS.values(), ROLE_LISTS.get(role))

        def holder(of: str, before: Holder) -> Holder | str | None:
            """The column that has a role which only one can have."""
            if role == of:
                return heading
            return None if before == heading else before

        names = holder("name", options.names)
        known = holder("known", self.known)
        depth = holder("depth", options.depth)
        kind = None if role == "depth" else options.kind  # a depth makes it a core
        options = replace(options, names=names, depth=depth, kind=kind)
        return replace(self, options=options, known=known)

    def with_row(self, line: int, wanted: bool) -> Self:
        into = "keep_rows" if wanted else "drop_rows"
        return replace(self, options=self.options.moved(line, ["keep_rows", "drop_rows"], into))

    @cached_property
    def reading(self) -> Reading:
        known = [self.known] if self.known else []
        return Reading(self.content, self.options.plus("labels", known))

    @property
    def table(self) -> pd.DataFrame:
        return self.reading.table.frame

    @cached_property
    def distances(self) -> Distances | None:
        """None if the file is a table of observations and variables."""
        if self.form == "table" or not self.reading.grid.rows:
            return None
        if self.form is None:
            return recognized(self.reading.grid, self.options.decimal)
        square = square_from(self.reading.grid, self.options.decimal)[0]
        if self.form == "similarities":
            square = np.nan_to_num(square.to_numpy()[0, 0], nan=1) - square
        return Distances.from_square(square)

    @cached_property
    def rare_species(self) -> list[str]:
        if not self.rare:
            return []
        counts = without_attrs(self.table).select_dtypes("number")
        if (counts < 0).any().any():
            raise InputError(
                "Rare species are dropped from counts, and this table has negative values."
            )
        return list(counts.columns[(counts > 0).sum() < self.rare])

    @cached_property
    def _labels_left_out(self) -> list[Hashable]:
        table = self.table
        # Gaps that are left call for Gower's distance, but that is no reason to measure labels.
        only_numbers = self.missing == "leave" and not text_columns(table).all()
        spoken_for = {*table.attrs["aside"], self.known, *self.options.labels}
        return [
            name
            for name, column in without_attrs(table).select_dtypes(exclude="number").items()
            if name not in spoken_for and (only_numbers or never_repeats(column))
        ]

    @cached_property
    def variables(self) -> pd.DataFrame:
        """The measurements, and the labels that could count, with their gaps."""
        table = self.table
        unused = {*table.attrs["aside"], self.known, *self._labels_left_out, *self.rare_species}
        if not (wanted := [name for name in table if name not in unused]):
            raise InputError(
                "There are no variables to cluster. Make at least one column a measurement."
            )
        if self.is_sampled:
            size = whole_number("The size of the sample", self.sample, 2, len(table))
            table = table.iloc[np.sort(generator(0).choice(len(table), size, replace=False))]
        return table if len(wanted) == table.shape[1] else table[wanted]

    @property
    def is_sampled(self) -> bool:
        return bool(self.sample and self.sample < len(self.table))

    @cached_property
    def _after_gaps(self) -> Settled:
        table, note = settle(self.variables, self.missing or "leave")
        if self.label_columns:
            table = table.drop(columns=list(self.label_columns))
        return Settled(table, note)

    @cached_property
    def dropped_columns(self) -> list[str]:
        """Those that went because they have missing values."""
        kept = [*self._after_gaps.table.columns, *self.label_columns]
        return list(self.variables.columns.difference(kept, sort=False))

    @cached_property
    def dropped_lines(self) -> set[int]:
        """Those that went because they have missing values. In a long table no line is an observation."""
        dropped = self.variables.index.difference(self._after_gaps.table.index)
        if dropped.empty or self.options.long:
            return set()
        return {self.reading.table.lines[name] for name in dropped}

    @property
    def data(self) -> pd.DataFrame | Distances:
        return self.distances or self._after_gaps.table

    @cached_property
    def keys(self) -> list[int] | list[str]:
        """What identifies each observation, whichever column gives the names."""
        data = self.data
        if isinstance(data, Distances):
            return [str(name) for name in data.names]
        if self.options.long:
            return [str(name) for name in data.index]
        lines = self.reading.table.lines
        return [int(lines[name]) for name in data.index]

    @property
    def known_groups(self) -> pd.Series | None:
        if self.distances or not self.known:
            return None
        if self.known not in self.table:
            raise InputError(
                f"{self.known!r} is not among the columns read, so it cannot give the known groups."
            )
        return self.table[self.known].loc[self._after_gaps.table.index]

    @cached_property
    def note_on_remaining_gaps(self) -> str:
        """A sentence on the values still missing, if any are."""
        if self.distances:
            return ""
        numbers = without_attrs(self._after_gaps.table).select_dtypes("number")
        if not len(cells := np.argwhere(numbers.isna().to_numpy())):
            return ""
        row, column = numbers.index[cells[0, 0]], numbers.columns[cells[0, 1]]
        line = "" if self.options.long else f" (line {self.reading.table.lines[row]})"
        first = f"row {row!r}{line}, column {column!r}"
        return f"The table has {count(len(cells), 'missing value')}, the first in {first}."

    @property
    def needs_gower(self) -> bool:
        return not self.distances and needs_gower(self._after_gaps.table)

    def measured(self, mixed: bool) -> pd.DataFrame | Distances:
        """Only a metric for mixed tables can use text."""
        data = self.data
        return data if mixed or isinstance(data, Distances) else without_text(data)

    @property
    def notes(self) -> tuple[str, ...]:
        if self.distances:
            return (f"Read as a matrix of {self.form or 'distances'}.",)
        notes = list(self.reading.notes)
        if labels := list(self.variables.columns[text_columns(self.variables)]):
            notes.append(text_note(labels))
        if left_out := self._labels_left_out:
            notes.append(
                f"Text that is not used, unless you make it a label: {listing(left_out, 12)}."
            )
        if rare := self.rare_species:
            which = f"{len(rare)} species found in fewer than {self.rare} observations"
            notes.append(f"We dropped {which}: {listing(rare, 60)}.")
        if self.is_sampled:
            notes.append(f"A random sample of {self.sample:,} rows was used.")
        return tuple(notes)

    @property
    def note_on_gaps(self) -> str:
        """What was done about missing values."""
        return "" if self.distances else self._after_gaps.note
