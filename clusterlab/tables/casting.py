"""Giving new values the type of the column that was clustered, however they were typed."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from functools import partial
from typing import Any  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.tables.observations import is_text, plain

MAX_GRADES_LISTED = 12  # more would bury the rest of the message
TRUTHS = {"true": 1.0, "false": 0.0}


def holds_labels(column: pd.Series) -> bool:
    """Labels with no order, which either match or do not."""
    return is_text(column) and not (_holds_grades(column) or _kind_of_time(column))


def extended(old: pd.Series, new: pd.Series) -> pd.Series:
    """The old values and then the new, all of one type. A gap stays a gap."""
    if _holds_grades(old):
        grades = _cast(new, partial(_as_grade, _spellings(old.cat.categories)))
        return pd.Series([*old, *grades], dtype=old.dtype)
    if _kind_of_time(old) == "date":
        dates = _cast(new, partial(_as_date, getattr(old.dtype, "tz", "UTC")))
        return pd.to_datetime(pd.Series([*old, *dates], dtype=object), utc=True)
    if _kind_of_time(old) == "duration":
        return pd.to_timedelta(pd.Series([*old, *_cast(new, _as_duration)], dtype=object))
    if holds_labels(old):
        labels = _cast(new, partial(_as_label, _spellings(old.dropna().unique())))
        # As a category, so that labels such as 1, 2 and 3 are never measured.
        return pd.Series([*old, *labels], dtype=object).astype("category")
    return pd.Series([*old.astype("Float64"), *_cast(new, _as_number)], dtype="Float64")


def _holds_grades(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) and bool(column.cat.ordered)


def _kind_of_time(column: pd.Series) -> str:
    kind = pd.api.types.infer_dtype(column)
    if kind.startswith("date"):
        return "date"
    return "duration" if kind.startswith("timedelta") else ""


def _cast(column: pd.Series, convert: Callable[[Hashable], Hashable]) -> list[Hashable | None]:
    """`convert` says what is wrong with a value, and this adds where the value is."""
    values: list[Hashable | None] = []
    for row, cell in column.items():
        try:
            if not pd.api.types.is_scalar(cell):
                raise InputError(f"{cell!r} is not a single value.")
            is_gap = pd.isna(cell) or cell == ""
            values.append(None if is_gap else convert(plain(cell)))
        except InputError as error:
            place = f"row {plain(row)!r}, column {plain(column.name)!r}"
            raise InputError(f"In {place}, {error.problem}") from None
    return values


def _meaning(label: Hashable) -> Hashable:
    """The same for 1, 1.0 and "1", which are one label that was read in three ways."""
    try:
        return _as_number(label)
    except InputError:
        return str(label).strip()


def _spellings(labels: Iterable[Hashable]) -> dict[Hashable, Hashable]:
    """The label that each spelling stands for. An exact match wins, since "01" may differ from "1"."""
    by_meaning = {_meaning(label): label for label in labels}
    return by_meaning | {label: label for label in labels}


def _as_label(spellings: dict[Hashable, Hashable], cell: Hashable) -> Hashable:
    """One that matches none is kept as it is."""
    if cell in spellings:
        return spellings[cell]
    return spellings.get(_meaning(cell), cell)


def _as_grade(spellings: dict[Hashable, Hashable], cell: Hashable) -> Hashable:
    """A grade that was never fitted has no rank."""
    grade = _as_label(spellings, cell)
    if grade not in spellings:
        grades = listing(dict.fromkeys(spellings.values()), MAX_GRADES_LISTED)
        raise InputError(f"{cell!r} is not among the grades: {grades}.")
    return grade


def _as_number(cell: Any) -> float:
    if (word := str(cell).strip().lower()) in TRUTHS:
        return TRUTHS[word]
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{cell!r} is not a number.") from None


def _as_date(zone: tzinfo | str | None, cell: Hashable) -> pd.Timestamp:
    """With no time zone of its own, it has that of the old dates."""
    moment = pd.Timestamp(cell) if isinstance(cell, date) else _date_in(str(cell).strip())
    return moment if moment.tz else moment.tz_localize(zone, True, "shift_forward")


def _date_in(text: str) -> pd.Timestamp:
    advice = "Write it as year-month-day, such as 2024-03-31."
    with suppress(ValueError):
        return pd.to_datetime(text, format="ISO8601")
    try:
        with warnings.catch_warnings(action="ignore"):  # pandas warns when only one order fits
            day_first = pd.to_datetime(text, dayfirst=True)
            month_first = pd.to_datetime(text, dayfirst=False)
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is not a date. {advice}") from None
    if day_first != month_first:
        raise InputError(f"{text!r} could have the day first or the month first. {advice}")
    return day_first


def _as_duration(cell: Any) -> pd.Timedelta:
    """A bare number is refused: pandas would take it for nanoseconds."""
    is_bare = isinstance(_meaning(cell), float)
    if isinstance(cell, timedelta | np.timedelta64) or not is_bare:
        with suppress(ValueError):
            return pd.Timedelta(cell)
    raise InputError(f"{cell!r} is not a length of time. Write it with a unit, such as '3 days'.")
