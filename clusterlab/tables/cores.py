"""Where the levels of a core lie."""

import re

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.tables.groups import Groups, matched
from clusterlab.tables.observations import plain

LEVEL = re.compile(r"(-?\d+(?:[.,]\d+)?)\s*([^\d\s].{0,9})?")
MIN_TOTAL = 50  # of a row of percentages. Rows with less are taken to be counts


def depths_of(core: pd.DataFrame, given: Groups | None = None) -> pd.Series:
    """Depths or ages, named for the axis: those given, those that were read with the table, or
    those in its rows' names, such as "10 cm". Failing those, the levels are counted."""
    if given is not None:
        depths = pd.to_numeric(matched(given, core.index), errors="coerce").astype(float)
        _check(depths)
        return depths.rename(str(depths.name or "Depth"))
    title, known = core.attrs.get("depths", ("", {}))
    if strictly_in_order(read := np.array([known.get(name, np.nan) for name in core.index])):
        return pd.Series(read, core.index, name=title)
    parts = [LEVEL.fullmatch(str(name)) for name in core.index]
    named = np.array([float(part[1].replace(",", ".")) if part else np.nan for part in parts])
    if strictly_in_order(named) and (np.diff(named) != 1).any() and parts[0]:
        title, unit = str(core.index.name or "Depth"), parts[0][2]
        return pd.Series(named, core.index, name=f"{title} ({unit})" if unit else title)
    return pd.Series(np.arange(1.0, len(core) + 1), core.index, name="Level")


def _check(depths: pd.Series) -> None:
    if depths.isna().any():
        raise InputError(f"Level {plain(depths.isna().idxmax())!r} has no number for its depth.")
    if depths.duplicated().any():
        shared = depths[depths.duplicated()].iloc[0]
        levels = listing(repr(plain(name)) for name in depths.index[depths == shared])
        raise InputError(f"Levels {levels} lie at {shared:g}. Each needs its own depth.")
    if not strictly_in_order(depths.to_numpy(float)):
        raise InputError("Depths must rise or fall all the way down the table. Sort the levels.")


def strictly_in_order(depths: Floats) -> bool:
    steps = np.diff(depths)
    return bool(np.isfinite(depths).all() and ((steps > 0).all() or (steps < 0).all()))


def totals_notes(core: pd.DataFrame) -> list[str]:
    """Percentages that fall short of 100 are drawn larger than the file has them."""
    totals = core.sum(axis=1)
    low, high = round(totals.min()), round(totals.max())
    if not MIN_TOTAL <= low < 100 or high > 100:
        return []
    span = f"{low}" if low == high else f"{low} to {high}"
    return [
        f"The rows add up to {span}. Each is drawn as a whole of 100%, so above the file's values."
    ]
