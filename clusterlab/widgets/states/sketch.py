"""A table that the learner edits on the map. The table that they passed in is never touched."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.plots.layouts.maps import Plane
from clusterlab.tables.observations import Observations


@dataclass(frozen=True, eq=False)
class EditedTable:
    """A table that the learner edits on the map. The table that they passed in is never touched."""

    table: Observations
    keys: tuple[int, ...]  # an observation keeps its key while others come and go
    added: int = 0

    @classmethod
    def of(cls, table: Observations) -> "EditedTable":
        return cls(table, tuple(range(len(table))))

    def rows_of(self, *groups: list[int]) -> list[list[int]]:
        if not {key for keys in groups for key in keys} <= set(self.keys):
            raise InputError("That point has been erased.")
        return [[self.keys.index(key) for key in keys] for keys in groups]

    def moved(self, key: int, plane: Plane, x: float, y: float, relative: bool) -> "EditedTable":
        [[row]], values = self.rows_of([key]), self.table.values.copy()
        if relative:
            x, y = plane.project(values[row]) + np.array([x, y])
        values[row] = plane.moved(values[row], x, y)
        return replace(self, table=replace(self.table, values=values))

    def with_point(self, x: float, y: float) -> "EditedTable":
        old = self.table
        added = next(i for i in itertools.count(self.added + 1) if f"new {i}" not in old.names)
        names = pd.Index([*old.names, f"new {added}"], name=old.names.name, tupleize_cols=False)
        table = replace(old, values=np.vstack([old.values, (x, y)]), names=names)
        return EditedTable(table, (*self.keys, -added), added)

    def without(self, keys: Collection[int]) -> "EditedTable":
        rows = [row for row, key in enumerate(self.keys) if key not in keys]
        return self.take(rows)

    def take(self, rows: list[int]) -> "EditedTable":
        return EditedTable(self.table.take(rows), tuple(self.keys[row] for row in rows), self.added)
