"""Deciding about missing values."""

from typing import NamedTuple

import pandas as pd

from clusterlab.errors import InputError, choose
from clusterlab.prose.words import count, listing

CHOICES = ("leave", "drop_rows", "drop_columns", "fill", "zero")


def options(table: pd.DataFrame, counts: bool) -> dict[str, str]:
    """Each choice, with what it would cost. Among counts, a blank is most likely a 0."""
    gaps = table.select_dtypes("number").isna()
    zero = {"zero": f"Read {count(int(gaps.sum().sum()), 'blank')} as 0"}
    others = {
        "leave": "Leave them, and use Gower's distance",
        "drop_rows": f"Drop {count(int(gaps.any(axis=1).sum()), 'row')}",
        "drop_columns": f"Drop {count(int(gaps.any().sum()), 'column')}",
        "fill": f"Fill {count(int(gaps.sum().sum()), 'cell')} with medians",
    }
    return zero | others if counts else others | zero


class Settled(NamedTuple):
    table: pd.DataFrame
    note: str  # on what was done


def settle(table: pd.DataFrame, choice: str) -> Settled:
    choice = choose("choice for missing values", choice, CHOICES)
    numbers = table.select_dtypes("number")
    gaps = numbers.isna()
    missing = count(int(gaps.sum().sum()), "missing value")
    if not gaps.any().any():
        return Settled(table, "No values were missing.")
    if choice == "leave":
        return Settled(table, f"Gower's distance skipped {missing}.")
    if choice == "fill":
        filled = table.fillna(numbers.median())
        return Settled(filled, f"Each column's median was filled in for {missing}.")
    if choice == "zero":
        filled = table.fillna(dict.fromkeys(numbers, 0))
        return Settled(filled, f"Zero was filled in for {missing}.")
    if choice == "drop_rows":
        result, what, gone = table[~gaps.any(axis=1)], "Rows", table.index[gaps.any(axis=1)]
    else:
        gone = numbers.columns[gaps.any()]
        result, what = table.drop(columns=gone), "Columns"
    if len(result) < 2 or not result.select_dtypes("number").shape[1]:
        raise InputError(
            "That would leave too little to cluster. Fill the gaps, or use Gower's distance."
        )
    return Settled(result, f"{what} with missing values were dropped: {listing(gone, 20)}.")
