"""From a table as read to the part that is clustered."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.prose.words import count, listing
from clusterlab.reading.gaps import settle
from clusterlab.tables.observations import bare, is_text, text_columns


@dataclass(frozen=True)
class Selection:
    variables: pd.DataFrame
    known: pd.Series | None
    notes: tuple[str, ...]  # on how the file was read
    settled: str  # what was done about missing values

    @property
    def gaps(self) -> str:
        """A sentence on the values still missing, if any are."""
        missing = self.variables.select_dtypes("number").isna().stack()
        if not missing.any():
            return ""
        row, column = missing.index[missing.to_numpy(bool)][0]
        number = count(int(missing.to_numpy().sum()), "missing value")
        return f"The table has {number}, the first in row {row!r}, column {column!r}."

    @property
    def needs_gower(self) -> bool:
        return bool(self.gaps) or text_columns(self.variables).all().item()

    def measured(self, mixed: bool) -> pd.DataFrame:
        """Only a metric for mixed tables can use text."""
        return self.variables if mixed else self.variables.loc[:, ~text_columns(self.variables)]


def default_variables(table: pd.DataFrame) -> list[str]:
    """All but the identifiers and the like, and text that never repeats."""
    return [
        str(name)
        for name, column in bare(table).items()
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
    notes = tuple(table.attrs.get("notes", ()))
    return Selection(chosen, table.loc[chosen.index, known] if known else None, notes, said)
