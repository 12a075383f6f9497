"""Tables of numbers and kinds, with gaps, as Gower's distance takes them."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.core.arrays import frozen
from clusterlab.core.observations import (
    Observations,
    as_frame,
    is_text,
    numbers_of,
    refuse_cells,
    refuse_matrix,
)


def mixed_points(table: Any) -> Observations:
    """Numbers as shares of their range, kinds as whole numbers, and gaps as NaN."""
    frame = table.to_frame() if isinstance(table, Observations) else as_frame(table)
    text = np.array([is_text(column) for _, column in frame.items()])
    if not (text.any() or isinstance(table, Observations)):
        refuse_matrix(frame)
    values = np.empty(frame.shape)
    numbers = pd.DataFrame(numbers_of(frame.loc[:, ~text]))
    refuse_cells(frame.loc[:, ~text], np.isinf(numbers.to_numpy()), "is infinite", "Correct it.")
    values[:, ~text] = (numbers - numbers.min()) / (numbers.max() - numbers.min()).replace(0, 1)
    for j in np.flatnonzero(text).tolist():
        codes = pd.factorize(frame.iloc[:, j])[0]
        values[:, j] = np.where(codes < 0, np.nan, codes)
    return Observations(frozen(values), frame.index.copy(), frame.columns.copy(), ("",) * len(text))
