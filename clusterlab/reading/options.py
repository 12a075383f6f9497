"""Everything that a learner can say about how a file is to be read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypedDict

Columns = str | Sequence[str]
Rows = str | int | Sequence[str | int]


class Keywords(TypedDict, total=False):
    """Options, as `read_table` takes them: one name will do for a list."""

    sheet: str | int | None
    encoding: str | None
    separator: str | None
    header: bool | int | None
    transpose: bool | None
    decimal: str | None
    thousands: Columns
    below_limit: str | None
    blanks: str | Sequence[str]
    missing_codes: bool
    hidden: bool
    kind: str | None
    depth: str | None
    names: str | bool | None
    keep: Columns
    labels: Columns
    ignore: Columns
    keep_rows: Rows
    drop_rows: Rows
    long: Sequence[str] | bool | None
    sort: bool


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `read_table`. None leaves a decision to the reader."""

    sheet: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | int | None = None
    transpose: bool | None = None
    decimal: str | None = None
    thousands: Sequence[str] = ()
    below_limit: str | None = None
    blanks: Sequence[str] = ()
    missing_codes: bool = True
    hidden: bool = False
    kind: str | None = None
    depth: str | None = None
    names: str | bool | None = None
    keep: Sequence[str] = ()
    labels: Sequence[str] = ()
    ignore: Sequence[str] = ()
    keep_rows: Sequence[str | int] = ()
    drop_rows: Sequence[str | int] = ()
    long: Sequence[str] | bool | None = None
    sort: bool = True

    def plus(self, option: str, value: Any) -> Self:
        """A list grows; any other option is replaced."""
        if option in LISTS:
            value = (*getattr(self, option), *([value] if isinstance(value, str | int) else value))
        return replace(self, **{option: value})

    @property
    def not_measured(self) -> set[str]:
        """The headings of the columns that the user has given another role."""
        names = [self.names] if isinstance(self.names, str) else []
        return {*self.labels, *self.ignore, *names}

    def moved(self, item: str | int, out_of: Iterable[str], into: str | None) -> Self:
        """With a column or a row taken off some lists, and perhaps put on one."""
        lists: Any = {name: tuple(x for x in getattr(self, name) if x != item) for name in out_of}
        return replace(self, **lists).plus(into, item) if into else replace(self, **lists)


LISTS = ("thousands", "blanks", "keep", "labels", "ignore", "keep_rows", "drop_rows")
