"""Choosing an analysis to start from, by the kind of numbers in a table."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.reading.blocks import find_block
from clusterlab.reading.headings import unit_in


def suited_to(table: pd.DataFrame, core: bool, straight: bool) -> tuple[dict[str, Any], str]:
    """The choices, and the reason in a sentence. `straight`: the method needs straight-line distances."""
    values = table.to_numpy(float)
    if _are_abundances(list(table.columns), values, core):
        if straight:
            why = "These look like counts, so the distance is Hellinger's."
            return {"metric": "hellinger"}, why
        if core:
            why = "These look like counts down a core: CONISS on Hellinger distances keeps their order."
            return {"method": "coniss", "metric": "hellinger"}, why
        if np.isin(values, (0, 1)).all():
            return {"metric": "jaccard"}, "These look like presences, so the distance is Jaccard's."
        why = "These look like counts or percentages, so the distance is Bray-Curtis."
        return {"metric": "bray_curtis"}, why
    choices, why = _scaling(table, values)
    if values.min() > 0 and (values.max(axis=0) > 1000 * values.min(axis=0)).any():
        why += " Some values are over a thousand times others, so the log transform may suit them."
    return choices, why


def _scaling(table: pd.DataFrame, values: Floats) -> tuple[dict[str, Any], str]:
    stated, spreads = table.attrs.get("units", {}), values.std(axis=0)
    units = {stated.get(name) or unit_in(name) for name in table.columns}
    if len(units) > 1:
        return {"standardize": True}, "The variables' units differ, so they are standardized."
    if units != {""}:
        return {}, "The variables have one unit, so they are measured as they are."
    if spreads.max() > 10 * spreads.min(where=spreads > 0, initial=np.inf):
        return {"standardize": True}, "Spreads differ over tenfold, so variables are standardized."
    return (
        {},
        "No units are named and the spreads are alike, so variables are measured as they are.",
    )


def _are_abundances(header: list[str], values: Floats, core: bool) -> bool:
    if values.min() < 0 or not values.any(axis=1).all():
        return False
    whole = values.shape[1] > 2 and not (values % 1).any()
    if whole and (core or (values == 0).any(axis=0).mean() > 0.5):
        return True
    block = find_block(header, values)
    return bool(block and block[0] in ("counts", "percentages") and block[1].mean() > 0.7)
