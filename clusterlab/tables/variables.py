"""Which columns of a table are measured, whether they need Gower's distance, and their units."""

import re
import unicodedata
from collections.abc import Hashable
from statistics import median_low
from typing import Literal

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.tables.observations import (
    Observations,
    numbers_of,
    plain,
    text_columns,
    without_attrs,
)
from clusterlab.tables.recipe import ranked

UNIT = re.compile(r"[(\[]\s*([^()\[\]]{1,12}?)\s*[)\]]$|[_ .]([kcmµun]?[mgl]|ppm|%)$")
# Of the widest variable to the median one. Beyond it, the widest would decide the distances.
# It is not lower, because a gap between two clusters can itself double a variable's range.
MAX_RANGE_RATIO = 3

# As in "length (mm)" or "mass_kg". Other words in that place, such as "left", are not units.
LENGTH_OR_MASS = re.compile(r"[ _.(\[]([kcmµμun]?[mg])[)\]]?$")


def without_text(table: pd.DataFrame) -> pd.DataFrame:
    """The columns that every metric can measure."""
    return table.loc[:, ~text_columns(table)]


def needs_gower(table: pd.DataFrame) -> bool:
    """Whether no other metric can measure it: it has no numbers, or its numbers have gaps."""
    numbers = without_text(without_attrs(table))
    return numbers.columns.empty or bool(numbers.isna().any(axis=None))


def never_repeats(labels: pd.Series) -> bool:
    """Such labels only name the rows, so even Gower's distance leaves them out.

    Dates and ordered grades are not of that sort, because some are closer together than others.
    """
    if not labels.dropna().is_unique:
        return False
    return not pd.api.types.is_numeric_dtype(ranked(labels.to_frame()).dtypes.iloc[0])


def measured_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Those that count if no metric has been chosen: text does only where Gower's is needed."""
    if not needs_gower(table):
        return without_text(table)
    text = without_attrs(table).loc[:, text_columns(table)]
    return table.drop(columns=[name for name, labels in text.items() if never_repeats(labels)])


def compare_units(table: pd.DataFrame) -> Literal["same", "different", "unstated"]:
    units = _units(table)
    if len(units) > 1:
        return "different"
    if units == {""} and len(table.columns) > 1:
        return "unstated"
    return "same"


def share_a_scale(table: pd.DataFrame | Observations) -> bool:
    """Whether the raw values of the variables can plausibly be compared, as pixels or coordinates can.

    Their units decide, if two differ or all are the same. Otherwise their ranges must be similar.
    Text, and columns that do not vary, are ignored.
    """
    frame = table.to_frame() if isinstance(table, Observations) else without_text(table)
    values = numbers_of(frame)
    ranges = np.fmax.reduce(values) - np.fmin.reduce(values)  # these pass over missing values
    varies = ranges > 0
    if not varies.any():
        return True

    units = _units(frame.loc[:, varies])
    if len(units - {""}) > 1:
        return False
    if "" not in units:
        return True
    # The lower median, because the wider of two ranges is never over twice their mean.
    return bool(ranges[varies].max() <= MAX_RANGE_RATIO * median_low(ranges[varies]))


def _units(table: pd.DataFrame) -> set[str]:
    """Those that were stated when it was read, or else those in its headings. "" stands for none."""
    stated = units_of(table)
    return {stated.get(name) or unit_in(str(name)) for name in table.columns}


def unit_in(heading: str) -> str:
    """As in "mass (g)" or "mass_g"."""
    found = UNIT.search(heading)
    return (found[1] or found[2]) if found else ""


def units_of(table: object) -> dict[Hashable, str]:
    """Those that were stated when it was read."""
    return getattr(table, "attrs", {}).get("units", {})


def refuse_other_units(fitted: pd.DataFrame, new: object) -> None:
    """A column that states no unit is taken to have that of the other table."""
    old_units, new_units = units_of(fitted), units_of(new)
    for name in fitted.columns:
        in_heading = LENGTH_OR_MASS.search(str(name))
        old_unit = old_units.get(name) or (in_heading[1] if in_heading else "")
        new_unit = new_units.get(name)
        if old_unit and new_unit and _spelling(old_unit) != _spelling(new_unit):
            column = plain(name)
            raise InputError(
                f"Column {column!r} was clustered in {old_unit}, but the new rows give it in "
                f"{new_unit}. Convert the new values to {old_unit}.",
                f'Then record that with new.attrs["units"][{column!r}] = {old_unit!r}.',
            )


def _spelling(unit: str) -> str:
    """The micro sign, the Greek letter mu and a plain u are three ways to type one prefix."""
    return unicodedata.normalize("NFKC", str(unit)).replace("μ", "u")
