"""Tables of numbers and kinds, with gaps, as Gower's distance takes them."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import fingerprint, frozen
from clusterlab.tables.observations import (
    Observations,
    as_frame,
    numbers_of,
    refuse_cells,
    refuse_matrix,
    text_columns,
    without_attrs,
)


def mixed_points(table: Any, scaled_by: Any = slice(None)) -> Observations:
    """Numbers as shares of their range, kinds as whole numbers, and gaps as NaN."""
    frame = ranked(table.to_frame() if isinstance(table, Observations) else as_frame(table))
    text = text_columns(frame)
    if not (text.any() or isinstance(table, Observations)):
        refuse_matrix(frame)
    values = np.empty(frame.shape)
    numbers = pd.DataFrame(numbers_of(frame.loc[:, ~text]))
    refuse_cells(frame.loc[:, ~text], np.isinf(numbers.to_numpy()), "is infinite", "Correct it.")
    low, high = numbers.iloc[scaled_by].min(), numbers.iloc[scaled_by].max()
    values[:, ~text] = (numbers - low) / (high - low).replace(0, 1)
    for j in np.flatnonzero(text).tolist():
        codes = pd.factorize(frame.iloc[:, j])[0]
        values[:, j] = np.where(codes < 0, np.nan, codes)
    origin = fingerprint(np.column_stack([numbers, values[:, text]]))
    names, variables = frame.index.copy(), frame.columns.copy()
    return Observations(frozen(values), names, variables, ("",) * len(text), _origin=origin)


def ranked(frame: pd.DataFrame) -> pd.DataFrame:
    """With labels that have an order as numbers: grades by their rank, and dates in days."""
    frame = without_attrs(frame)
    for j, (_, column) in enumerate(list(frame.items())):
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
            frame.isetitem(j, column.cat.codes.where(column.notna()).to_numpy(float))
        elif (kind := pd.api.types.infer_dtype(column)).startswith(("date", "timedelta")):
            times: Any
            times = pd.to_datetime(column, utc=True) if "date" in kind else pd.to_timedelta(column)
            frame.isetitem(j, ((times - times.min()) / pd.Timedelta(days=1)).to_numpy(float))
    return frame
