"""A table that the learner edits on the map. The table that they passed in is never touched."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, frozen
from clusterlab.errors import InputError
from clusterlab.plots.panels import Axis, Scatter
from clusterlab.tables.observations import Observations


def with_row_moved(table: Observations, row: int, to: Floats) -> Observations:
    values = table.values.copy()
    values[row] = to
    return replace(table, values=frozen(values))


def with_row_added(table: Observations, point: Floats) -> Observations:
    name = next(name for i in range(1, len(table) + 2) if (name := f"new {i}") not in table.names)
    names = pd.Index([*table.names, name], name=table.names.name, tupleize_cols=False)
    return replace(table, values=frozen(np.vstack([table.values, point])), names=names)


def without_row(table: Observations, row: int) -> Observations:
    if len(table) <= 2:
        raise InputError("Two specimens must stay. Add some before you erase more.")
    return replace(
        table, values=frozen(np.delete(table.values, row, 0)), names=table.names.delete(row)
    )


def steadied(scatter: Scatter, original: Floats, shown: Floats) -> Scatter:
    """Axes that keep their middle, so that the map does not slide under the pointer."""

    def axis(old: Axis, column: int) -> Axis:
        base = Axis.around(old.title, original[:, column])
        middle = (base.low + base.high) / 2
        half = max(base.high - middle, float(abs(shown[:, column] - middle).max()))
        return Axis(old.title, middle - half, middle + half)

    return replace(
        scatter, x=axis(scatter.x, 0), y=axis(scatter.y, 1) if scatter.y.title else scatter.y
    )
