"""Tables with one row for each count, and spreading them out to one row a specimen."""

from itertools import combinations
from typing import Any

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.reading.cells import as_text, check_cells
from clusterlab.reading.numbers import is_number
from clusterlab.tables.observations import is_text


def long_form(table: pd.DataFrame) -> tuple[str, str, str] | None:
    """The columns of specimens, variables and values, if two labels between them name each row."""
    measured, labels = table.select_dtypes("number"), table.select_dtypes(exclude="number")
    if measured.shape[1] != 1 or len(table) < 5:
        return None
    kinds = labels.iloc[:, :12].nunique()
    repeating = kinds.index[(kinds > 1) & (kinds <= 0.75 * len(table))]
    for specimens, variables in combinations(repeating, 2):
        if labels.duplicated([specimens, variables]).mean() <= 0.1:
            return specimens, variables, measured.columns[0]
    return None


def spread_out(table: pd.DataFrame, columns: Any) -> tuple[pd.DataFrame, str]:
    """The wide table, and a sentence on it."""
    if isinstance(columns, str | bool) or len(columns) != 3 or not set(columns) <= set(table):
        raise InputError(
            f"A long table needs three of these headings: {listing(table.columns, 20)}."
        )
    specimens, variables, values = columns
    if is_text(table[values]) or table[[specimens, variables]].isna().any().any():
        raise InputError(
            f"Every row needs a {specimens!r} and a {variables!r}, and {values!r} must hold numbers."
        )
    keys = [table[name].map(as_text).astype(str) for name in (specimens, variables)]
    check_cells(keys[0].nunique() * keys[1].nunique())
    pairs = table[values].groupby(keys)
    sums, sizes = pairs.sum(min_count=1), pairs.size()
    # A species that is not listed was not found. A measurement that is not listed is unknown.
    counts = sums.min() >= 0 and not (sums % 1).any() and not all(map(is_number, keys[1].unique()))
    wide = sums.unstack(fill_value=0) if counts else sums.unstack()
    wide = wide.loc[keys[0].unique(), keys[1].unique()].rename_axis(columns=None)
    said = f"Spread out to a row for each {specimens!r} and a column for each {variables!r}"
    if len(sums) < len(table):
        if not counts:
            raise InputError(
                f"{' and '.join(sums.index[sizes > 1][0])} have more than one {values!r}. Keep one row for them."
            )
        said += ", with repeats added up"
    return wide, f"{said}. Pairs that are not listed are {'0' if counts else 'missing'}."
