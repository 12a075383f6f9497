"""Files to take away: who is in which cluster, and a place to save that is not the data's own."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from clusterlab.errors import InputError, yes_or_no
from clusterlab.report.loaded_file import LoadedFile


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


def checked_target(
    path: str | os.PathLike[str], loaded: LoadedFile, overwrite: bool, option: str
) -> Path:
    """An upload has no path, so the source is also known by its content."""
    target, source, content = Path(path).expanduser(), loaded.path, loaded.content
    if os.path.isfile(target):  # unlike pathlib, it does not fail on a name that is too long
        by_path = source is not None and source.exists() and target.samefile(source)
        if by_path or (target.stat().st_size == len(content) and target.read_bytes() == content):
            raise InputError(
                f"{target} holds your data, which is never replaced. Choose another name."
            )
        if not yes_or_no("overwrite", overwrite):
            raise InputError(f"{target} exists already. Choose another name, or add {option}.")
    elif not os.path.isdir(target.parent):
        raise InputError(f"There is no folder {target.parent}. Make it first, or choose another.")
    return target
