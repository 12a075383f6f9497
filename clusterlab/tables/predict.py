"""New observations: putting them on the scale of a clustered table, and finding their neighbours in it."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from functools import partial
from typing import Any  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError
from clusterlab.prose.words import count, listing
from clusterlab.tables.observations import (
    Observations,
    Table,
    as_pandas,
    frame_of,
    is_text,
    plain,
    without_attrs,
)
from clusterlab.tables.recipe import Points, RawTable, holds_grades, kind_of_time
from clusterlab.tables.variables import refuse_other_units

AT_ONCE = 500  # new observations, so that their distances fit in memory
BY_NEAREST_IN_R = "groups[apply(apart, 1, which.min)]"
MAX_GRADES_LISTED = 12  # more would bury the rest of the message
TRUTHS = {"true": 1.0, "false": 0.0}


def scaled_like(points: Points | None, new: Table) -> tuple[Points, list[str]]:
    """With notes on whatever could not be compared.

    Columns are matched by name, if `new` has names. Others that it has are ignored.
    """
    if points is None:
        raise InputError("Placing new observations needs the table of measurements, not distances.")
    new = new.to_frame() if isinstance(new, Observations) else as_pandas(new)
    recipe, fitted = points.recipe, frame_of(points.raw)
    old = without_attrs(fitted)
    rows = _matched(new, old.columns)
    refuse_other_units(fitted, new)
    old_rows, new_rows = slice(len(old)), slice(len(old), None)

    notes = []
    if recipe.for_counts and isinstance(new, pd.DataFrame):
        notes += unseen_species_notes(new, old.columns)
    both: RawTable
    if recipe.metric.mixed:
        both = _in_fitted_types(old, rows)
        notes += _unseen_label_notes(old, both.iloc[new_rows])
    else:
        both = Observations.from_table(pd.concat([old, rows]))
    scaled = recipe.points(both, scaled_by=old_rows).take(new_rows)
    if recipe.metric.mixed:
        notes += _far_value_notes(old, scaled)
    return scaled, notes


def _in_fitted_types(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The old rows and then the new. Columns go by position, since a heading may be repeated."""
    columns = {j: _extended(old.iloc[:, j], new.iloc[:, j]) for j in range(old.shape[1])}
    names = old.index.append(new.index)
    return pd.DataFrame(columns).set_axis(names).set_axis(old.columns, axis="columns")


def _unseen_label_notes(old: pd.DataFrame, new: pd.DataFrame) -> list[str]:
    notes = []
    for (name, fitted), (_, given) in zip(old.items(), new.items(), strict=True):
        if not _holds_labels(fitted):
            continue
        unseen = given[given.notna() & ~given.isin(set(fitted.dropna()))]
        if len(unseen):
            which = listing(f"{plain(label)!r} (row {row})" for row, label in unseen.items())
            verb = "matches" if len(unseen) == 1 else "match"
            notes.append(
                f"In column {plain(name)!r}, {which} {verb} none of the labels that were "
                "clustered, so this column did not help to choose a cluster."
            )
    return notes


def _far_value_notes(old: pd.DataFrame, scaled: Observations) -> list[str]:
    """Under Gower the old values run from 0 to 1, and no difference counts for more than 1."""
    notes = []
    for (name, fitted), values in zip(old.items(), scaled.values.T, strict=True):
        far = (values <= -1) | (values >= 2)
        if far.any() and not _holds_labels(fitted) and fitted.nunique() > 1:
            rows = listing(f"row {row}" for row in scaled.names[far])
            notes.append(
                f"In {rows}, the value of {plain(name)!r} is far outside the range that was "
                "clustered, so this column did not help to choose a cluster."
            )
    return notes


def unseen_species_notes(new: pd.DataFrame, variables: pd.Index) -> list[str]:
    """How much of each observation's count is of species that were not clustered, if any is."""
    counts = without_attrs(new).select_dtypes("number").clip(lower=0)
    unseen = counts.loc[:, ~counts.columns.isin(variables)]
    species = unseen.columns[unseen.sum() > 0]
    if species.empty:
        return []
    totals = unseen.sum(axis=1)
    shares = (totals / counts.sum(axis=1))[totals > 0].sort_values(ascending=False)
    which = listing(f"{share:.0%} of {name}" for name, share in shares.items())
    return [
        f"These species were never clustered, so they cannot count: {listing(map(repr, species))}. "
        f"Check their spelling. They make up {which}."
    ]


def _matched(new: Any, variables: pd.Index) -> pd.DataFrame:
    one_row = isinstance(new, dict) and all(map(pd.api.types.is_scalar, new.values()))
    if one_row or isinstance(new, pd.Series):
        one_column = len(variables) == 1 and getattr(new, "name", None) == variables[0]
        new = pd.DataFrame(new if one_column else [new])
    if not isinstance(new, pd.DataFrame | dict):
        cells = np.array(new, object)
        if cells.ndim < 2:
            cells = cells.reshape((-1, 1) if len(variables) == 1 else (1, -1))
        if cells.ndim != 2 or cells.shape[1] != len(variables):
            raise InputError(
                f"Give {count(len(variables), 'value')} for each new observation: {listing(variables)}."
            )
        new = pd.DataFrame(cells, columns=variables).infer_objects()
    frame = without_attrs(pd.DataFrame(new))
    if not len(frame):
        raise InputError("There are no new observations to place.")
    if frame.columns.equals(variables):
        return frame
    if lacking := [name for name in variables if name not in frame]:
        raise InputError(
            f"The new observations have no {listing(map(repr, lacking))}. They need every variable that was clustered."
        )
    if not (variables.is_unique and frame.columns.is_unique):
        raise InputError("Some headings are repeated, so the columns must be in the same order.")
    return frame[variables]


def distances_to(old: Points, new: Observations) -> Iterator[Floats]:
    """From each new observation to each old one, some rows at a time. Infinite where none can be had."""
    metric = old.recipe.metric
    for start in range(0, len(new), AT_ONCE):
        apart = metric.across(new.values[start : start + AT_ONCE], old.values)
        if (blank := np.isnan(apart).all(axis=1)).any():
            name = new.names[start + int(blank.argmax())]
            raise InputError(f"Row {name} has no value that can be compared.")
        yield np.where(np.isnan(apart), np.inf, apart)


def by_nearest(old: Points | None, numbers: Ints, new: Observations) -> Ints:
    """Each takes the number of the nearest old observation, even if that is 0."""
    assert old
    return np.concatenate([numbers[apart.argmin(axis=1)] for apart in distances_to(old, new)])


# Giving new values the type of the column that was clustered, however they were typed


def _holds_labels(column: pd.Series) -> bool:
    """Labels with no order, which either match or do not."""
    return is_text(column) and not (holds_grades(column) or kind_of_time(column))


def _extended(old: pd.Series, new: pd.Series) -> pd.Series:
    """The old values and then the new, all of one type. A gap stays a gap."""
    if holds_grades(old):
        grades = _cast(new, partial(_as_grade, _spellings(old.cat.categories)))
        return pd.Series([*old, *grades], dtype=old.dtype)
    if kind_of_time(old) == "date":
        dates = _cast(new, partial(_as_date, getattr(old.dtype, "tz", "UTC")))
        return pd.to_datetime(pd.Series([*old, *dates], dtype=object), utc=True)
    if kind_of_time(old) == "duration":
        return pd.to_timedelta(pd.Series([*old, *_cast(new, _as_duration)], dtype=object))
    if _holds_labels(old):
        labels = _cast(new, partial(_as_label, _spellings(old.dropna().unique())))
        # As a category, so that labels such as 1, 2 and 3 are never measured.
        return pd.Series([*old, *labels], dtype=object).astype("category")
    return pd.Series([*old.astype("Float64"), *_cast(new, _as_number)], dtype="Float64")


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
