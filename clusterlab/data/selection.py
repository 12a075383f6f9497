"""From a table as read to the part that is clustered."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from clusterlab.core.errors import InputError
from clusterlab.core.observations import is_text
from clusterlab.core.words import count, listing
from clusterlab.data.gaps import settle


@dataclass(frozen=True)
class Selection:
    variables: pd.DataFrame
    known: pd.Series | None
    notes: tuple[str, ...]

    @property
    def gaps(self) -> str:
        """A sentence on the values still missing, if any are."""
        missing = self.variables.select_dtypes("number").isna().stack()
        if not missing.any():
            return ""
        row, column = missing.index[missing.to_numpy(bool)][0]
        number = count(int(missing.to_numpy().sum()), "missing value")
        return f"The table has {number}, the first in row {row!r}, column {column!r}."

    def measured(self, gower: bool) -> pd.DataFrame:
        """Only Gower's distance can use text."""
        return (
            self.variables
            if gower
            else self.variables[[name for name, c in self.variables.items() if not is_text(c)]]
        )


def default_variables(table: pd.DataFrame) -> list[str]:
    """All but the identifiers and the like, and text that never repeats."""
    return [
        str(name)
        for name, column in table.items()
        if name not in table.attrs.get("doubted", ())
        and not (is_text(column) and column.dropna().is_unique)
    ]


def select(
    table: pd.DataFrame, variables: Sequence[str] | None, known: str | None, missing: str
) -> Selection:
    wanted = [
        name
        for name in (default_variables(table) if variables is None else variables)
        if name != known
    ]
    for name in [*wanted, *([known] if known else [])]:
        if name not in table:
            raise InputError(
                f"{name!r} is not among the columns read: {listing(table.columns, 20)}."
            )
    if not wanted:
        raise InputError(
            "There are no variables to cluster. Choose at least one column of measurements."
        )
    chosen, said = settle(table[wanted], missing)
    notes = [
        note
        for note in table.attrs.get("notes", ())
        if not note.startswith(("To measure", "Missing:"))
    ]
    return Selection(chosen, table.loc[chosen.index, known] if known else None, (*notes, said))
