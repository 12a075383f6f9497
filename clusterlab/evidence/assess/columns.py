"""The columns that `assess` is given, and those among them that add nothing."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.arrays import EVERY
from clusterlab.evidence.assess.examination import MIN_TESTED
from clusterlab.evidence.assess.row_order import value_ranks
from clusterlab.evidence.resampling import Checked
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.observations import frame_of, plain
from clusterlab.tables.recipe import RawTable, Recipe, names_in, part_of, variables_in

MIN_COPIED_VALUES = 3  # two columns of yes and no are often equal by coincidence


@dataclass(frozen=True)
class Columns:
    """Empty for distances whose table is not known."""

    names: tuple[Hashable, ...] = ()
    constant: tuple[int, ...] = ()  # the positions of those that are left out for not varying
    copies: tuple[tuple[Hashable, ...], ...] = ()  # the names in each set of equal columns

    @classmethod
    def of(cls, data: Checked, recipe: Recipe) -> Self:
        table = table_behind(data)
        if table is None:
            return cls()
        if isinstance(data, Distances) and data.recipe:
            recipe = data.recipe
        frame = frame_of(table)
        names = tuple(plain(name) for name in frame.columns)
        ranks = value_ranks(table)

        constant = np.ptp(ranks, axis=0) == 0
        if constant.all() or recipe.metric.own:  # a learner's metric may go by position
            constant[:] = False
        elif recipe.for_counts and _compares_within_rows(recipe):
            constant &= (frame.to_numpy() == 0).all(axis=0)  # a species that was never seen
        elif _compares_within_rows(recipe):
            constant[:] = False

        may_be_copies = np.flatnonzero(ranks.max(axis=0) >= MIN_COPIED_VALUES)
        copies = () if len(frame) < MIN_TESTED else _copies(frame.iloc[:, may_be_copies])
        return cls(names, tuple(np.flatnonzero(constant).tolist()), copies)


def _compares_within_rows(recipe: Recipe) -> bool:
    """Proportions, shapes and correlations depend on every value in a row, even a constant one."""
    return bool(recipe.metric.convert or (recipe.transform and recipe.transform.within_rows))


def _copies(frame: pd.DataFrame) -> tuple[tuple[Hashable, ...], ...]:
    names_by_values: dict[bytes, list[Hashable]] = {}
    for name, values in zip(frame.columns, frame.to_numpy().T, strict=True):
        key = pd.util.hash_array(values).tobytes()
        names_by_values.setdefault(key, []).append(plain(name))
    return tuple(tuple(names) for names in names_by_values.values() if len(names) > 1)


def table_behind(data: Checked) -> RawTable | None:
    """The table before any scaling. None for distances whose table is not known."""
    if not isinstance(data, Distances):
        return data
    if not data.points:
        return None
    table = data.points.raw
    names = names_in(table)
    if names.equals(data.names):
        return table
    return table.take(names.get_indexer(data.names)) if names.is_unique else None


def without_columns(data: Checked, positions: Sequence[int]) -> Checked:
    """Distances are measured again."""
    if not positions:
        return data
    table = table_behind(data)
    assert table is not None
    table = part_of(table, EVERY, np.delete(np.arange(len(variables_in(table))), positions))
    return as_distances(table, data.recipe) if isinstance(data, Distances) else table
