"""Who is in which cluster, as a file for a spreadsheet."""

from collections.abc import Mapping

import pandas as pd


def memberships(
    groups: pd.Series, known: pd.Series | None, names: Mapping[int, str] | None = None
) -> bytes:
    """CSV, marked as UTF-8 so that spreadsheets show every script."""
    ours = [groups]
    if names:
        ours.append(groups.map(names).rename("cluster_name"))
    # Spreadsheets and databases take "group" and "GROUP" for one heading.
    taken = {column.name for column in ours}

    def apart(column: pd.Series, role: str) -> pd.Series:
        clashes = str(column.name).lower() in taken
        return column.rename(f"{column.name} ({role})") if clashes else column

    columns = [apart(pd.Series(groups.index, name=groups.index.name or "specimen"), "name"), *ours]
    if known is not None:
        columns.append(apart(known, "known"))
    frame = pd.concat([column.reset_index(drop=True) for column in columns], axis=1).astype(object)
    return frame.map(inert).rename(columns=inert).to_csv(index=False).encode("utf-8-sig")


def inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. read_table undoes this."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
