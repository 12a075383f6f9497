"""Everything that a learner can say about how a file is to be read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Self  # noqa: TID251 (for input that is not yet checked)

from clusterlab.errors import InputError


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

    def plus(self, option: str, value: object) -> Self:
        """A list grows; any other option is replaced. None asks for nothing special."""
        if value is None and option in SWITCHES:
            value = getattr(Options, option)
        if option in LISTS:
            value = (*getattr(self, option), *_as_list(option, value))
        if option in ("names", "depth") and value is not None and value is not False:
            value = _as_heading(option, value)
        return self._with({option: value})

    @property
    def not_measured(self) -> set[str]:
        """The headings of the columns that the user has made labels or names, or left out."""
        names = [self.names] if isinstance(self.names, str) else []
        return {*self.labels, *self.ignore, *names} - {self.depth}

    def moved(self, item: str | int, out_of: Iterable[str], into: str | None) -> Self:
        """With a column or a row taken off some lists, and perhaps put on one."""
        lists = {name: tuple(x for x in getattr(self, name) if x != item) for name in out_of}
        options = self._with(lists)
        return options.plus(into, item) if into else options

    def _with(self, changes: Mapping[str, Any]) -> Self:
        """The values are a learner's own. Each is checked by the stage that uses it."""
        return replace(self, **changes)


LISTS = ("thousands", "blanks", "keep", "labels", "ignore", "keep_rows", "drop_rows")
SWITCHES = ("missing_codes", "hidden", "sort")


def _as_heading(option: str, value: object) -> str:
    """A number is a heading such as 2019."""
    if isinstance(value, bool) or not isinstance(value, str | Real):
        raise InputError(f"{option} takes the heading of a column, not {value!r}.")
    return str(value)


def _as_list(option: str, value: object) -> list[str | int]:
    if value is None:
        return []
    items = [value]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        items = list(value)
    for item in items:
        if isinstance(item, bool) or not isinstance(item, str | Real):
            raise InputError(f"{option} takes a name or a list of names, not {item!r}.")
    # A number is a line of the file, or else a heading such as 2019 or a cell such as -1.
    by_line = option.endswith("_rows")
    return [int(item) if by_line and isinstance(item, Integral) else str(item) for item in items]
