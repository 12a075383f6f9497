"""Who is in which cluster, as a file for a spreadsheet."""

import pandas as pd


def memberships(groups: pd.Series, known: pd.Series | None) -> bytes:
    """CSV, marked as UTF-8 so that spreadsheets show every script."""
    columns = [pd.Series(groups.index, name=groups.index.name or "specimen"), groups]
    columns += [] if known is None else [known]
    frame = pd.concat([column.reset_index(drop=True) for column in columns], axis=1).astype(object)
    roles = zip(frame.columns, ["name", "", "known"], strict=False)
    frame.columns = [f"{h} ({role})" if role and h == "group" else h for h, role in roles]
    return frame.map(inert).rename(columns=inert).to_csv(index=False).encode("utf-8-sig")


def inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. read_table undoes this."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
