"""One order for a table's rows and columns, whatever order they came in.

Random draws, tied distances and rounding errors all go by position. Sorting first makes them fall
the same way for every arrangement of the same table.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

from clusterlab.arrays import Ints
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import Observations, bare, is_text
from clusterlab.tables.recipe import Recipe

Keys = NDArray[np.uint64]
ROUNDS = 3  # of telling rows by their columns and columns by their rows


def in_standard_order(data: Any, recipe: Recipe) -> tuple[Any, Ints]:
    """Observations, a mixed table or Distances, rearranged; and the row that each came from."""
    if isinstance(data, Distances) and data.points is None:
        rounded = data.condensed.astype(np.float32).view(np.uint32)
        rows = _sorted(_scrambled(squareform(rounded, checks=False)).sum(axis=1), data.names)
        return data.take(rows), rows

    table: Any = data.points if isinstance(data, Distances) else data
    frame = bare(table.to_frame() if isinstance(table, Observations) else table)
    row_keys, column_keys = _keys(frame)
    rows = _sorted(row_keys, frame.index)
    columns = _sorted(column_keys, frame.columns)
    measured_by = data.recipe if isinstance(data, Distances) else recipe
    if measured_by and measured_by.metric.own:  # a learner's metric may go by position
        columns = np.arange(len(columns))

    if isinstance(data, Distances):
        return data.take(rows, columns), rows
    if isinstance(data, Observations):
        return data.take(rows, columns), rows
    return data.iloc[rows, columns], rows


def _keys(frame: pd.DataFrame) -> tuple[Keys, Keys]:
    """A number for each row and for each column, which depends on its values but not their order."""
    ranks = _scrambled(np.column_stack([_ranks(column) for _, column in frame.items()]))
    column_keys = ranks.sum(axis=0)
    for _ in range(ROUNDS):
        row_keys = _scrambled(ranks ^ column_keys).sum(axis=1)
        column_keys = _scrambled(ranks ^ row_keys[:, None]).sum(axis=0)
    return row_keys, column_keys


def _ranks(column: pd.Series) -> Ints:
    """Ranks, so that a change of unit changes nothing either."""
    return pd.factorize(column.astype(str) if is_text(column) else column, sort=True)[0] + 1


def _scrambled(numbers: Any) -> Keys:
    return pd.util.hash_array(numbers.ravel().astype(np.uint64)).reshape(numbers.shape)


def _sorted(keys: Keys, names: pd.Index) -> Ints:
    """Only names can tell apart the corners of a square."""
    return np.lexsort((np.array([str(name) for name in names]), keys))
