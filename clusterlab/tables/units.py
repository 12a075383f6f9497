"""New rows must be measured in the units of the rows that were clustered."""

import re
import unicodedata
from collections.abc import Hashable
from typing import Any

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.tables.observations import plain

# As in "length (mm)" or "mass_kg". Other words in that place, such as "left", are not units.
LENGTH_OR_MASS = re.compile(r"[ _.(\[]([kcmµμun]?[mg])[)\]]?$")


def units_of(table: Any) -> dict[Hashable, str]:
    """Those that were stated when it was read."""
    return getattr(table, "attrs", {}).get("units", {})


def refuse_other_units(fitted: pd.DataFrame, new: Any) -> None:
    """A column that states no unit is taken to have that of the other table."""
    old_units, new_units = units_of(fitted), units_of(new)
    for name in fitted.columns:
        old_unit = old_units.get(name) or _in_heading(name)
        new_unit = new_units.get(name)
        if old_unit and new_unit and _spelling(old_unit) != _spelling(new_unit):
            column = plain(name)
            raise InputError(
                f"Column {column!r} was clustered in {old_unit}, but the new rows give it in "
                f"{new_unit}. Convert the new values to {old_unit}.",
                f'Then record that with new.attrs["units"][{column!r}] = {old_unit!r}.',
            )


def _in_heading(name: Hashable) -> str:
    found = LENGTH_OR_MASS.search(str(name))
    return found[1] if found else ""


def _spelling(unit: str) -> str:
    """The micro sign, the Greek letter mu and a plain u are three ways to type one prefix."""
    return unicodedata.normalize("NFKC", str(unit)).replace("μ", "u")
