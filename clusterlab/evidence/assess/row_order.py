"""One order for a table's rows and columns, whatever order they came in.

Random draws, tied distances and rounding errors all go by position. Sorting first makes them fall
the same way for every arrangement of the same table.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import squareform

from clusterlab.arrays import Ints
from clusterlab.evidence.resampling import Checked
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import is_text, without_attrs
from clusterlab.tables.recipe import RawTable, Recipe, names_in, part_of, variables_in

Keys = NDArray[np.uint64]
ROUNDS = 3  # of telling rows by their columns and columns by their rows


def in_standard_order(data: Checked, recipe: Recipe) -> tuple[Checked, Ints]:
    """Observations, a mixed table or Distances, rearranged; and the row that each came from."""
    if isinstance(data, Distances) and data.points is None:
        rounded = data.condensed.astype(np.float32).view(np.uint32)
        rows = _sorted(scrambled(squareform(rounded, checks=False)).sum(axis=1), data.names)
        return data.take(rows), rows

    table = data.points if isinstance(data, Distances) else data
    assert table is not None
    rows, columns = standard_order(table, value_ranks(table))
    measured_by = data.recipe if isinstance(data, Distances) else recipe
    if measured_by and measured_by.metric.own:  # a learner's metric may go by position
        columns = np.arange(len(columns))

    if isinstance(data, Distances):
        return data.take(rows, columns), rows
    return part_of(data, rows, columns), rows


def standard_order(table: RawTable, ranks: Ints) -> tuple[Ints, Ints]:
    """The positions of the rows, and of the columns. `ranks` is from `value_ranks`."""
    row_keys, column_keys = _keys(ranks)
    return _sorted(row_keys, names_in(table)), _sorted(column_keys, variables_in(table))


def value_ranks(table: RawTable) -> Ints:
    """1 for a column's smallest value, 2 for the next, and so on; 0 for a missing value.

    These are the same in any unit, and labels have them too.
    """
    if isinstance(table, pd.DataFrame):
        return np.column_stack([_ranks(column) for _, column in without_attrs(table).items()])
    order = table.values.argsort(axis=0)
    in_order = np.take_along_axis(table.values, order, axis=0)
    is_new = np.diff(in_order, axis=0, prepend=-np.inf) > 0
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, is_new.cumsum(axis=0), axis=0)
    return np.where(np.isnan(table.values), 0, ranks)


def _ranks(column: pd.Series) -> Ints:
    return pd.factorize(column.astype(str) if is_text(column) else column, sort=True)[0] + 1


def _keys(ranks: Ints) -> tuple[Keys, Keys]:
    """A number for each row and for each column, which depends on its values but not their order."""
    cells = scrambled(ranks)
    column_keys = cells.sum(axis=0)
    for _ in range(ROUNDS):
        row_keys = scrambled(cells ^ column_keys).sum(axis=1)
        column_keys = scrambled(cells ^ row_keys[:, None]).sum(axis=0)
    return row_keys, column_keys


def scrambled(numbers: NDArray[np.integer]) -> Keys:
    """A hash of each number. Two sums of these are equal only if they have the same terms."""
    return pd.util.hash_array(numbers.ravel().astype(np.uint64)).reshape(numbers.shape)


def _sorted(keys: Keys, names: pd.Index) -> Ints:
    """Only names can tell apart the corners of a square."""
    return np.lexsort((np.array([str(name) for name in names]), keys))
