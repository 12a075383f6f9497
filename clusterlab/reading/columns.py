"""A column of numbers, and the plain facts by which its meaning is judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import countOf

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.reading.cells import Cell
from clusterlab.reading.headings import heading_words
from clusterlab.tables.variables import unit_in

MAX_PLACES = 6  # beyond so many decimal places, the rest is a computer's rounding error
SINGLE_PRECISION = 1e-7  # some programs store 15.11 as 15.1099996
MIN_PATTERN = 5  # rows: 1, 2, 3, 4 could be a coincidence
MIN_EVEN = 4  # levels whose even spacing is more than chance
MOSTLY = 0.75


@dataclass(frozen=True, eq=False)
class Column:
    place: int  # among all the file's columns
    heading: str
    unit: str
    cells: Sequence[Cell]
    values: Floats  # NaN where missing

    @cached_property
    def words(self) -> frozenset[str]:
        return heading_words(self.heading)

    @cached_property
    def recorded(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def whole(self) -> bool:
        return np.array_equal(self.recorded, self.recorded.round())

    @cached_property
    def lowest(self) -> float:
        return float(self.recorded.min())

    @cached_property
    def distinct(self) -> Floats:
        """In rising order."""
        return np.unique(self.recorded)

    @property
    def never_repeats(self) -> bool:
        return len(self.distinct) == len(self.recorded)

    @property
    def absences(self) -> int:
        """A column with no 0 in it may use blanks for them."""
        has_gaps = len(self.recorded) < len(self.values)
        return int((self.values == 0).sum()) or (countOf(self.cells, "") if has_gaps else 0)

    @property
    def evenly_spaced(self) -> bool:
        if len(self.distinct) < MIN_EVEN:
            return False
        steps = np.diff(self.distinct)
        return bool(np.isclose(steps, np.median(steps)).mean() >= MOSTLY)

    @property
    def runs_like_depths(self) -> bool:
        return len(self.recorded) >= MIN_PATTERN and in_order(self.recorded) and self.never_repeats


def columns_of(table: pd.DataFrame) -> list[Column]:
    """Those of a DataFrame of numbers."""
    pairs = zip(map(str, table.columns), table.to_numpy(float, na_value=np.nan).T, strict=True)
    return [
        Column(place, heading, unit_in(heading), (), values)
        for place, (heading, values) in enumerate(pairs)
        if np.isfinite(values).any() and not np.isinf(values).any()
    ]


def side_by_side(columns: Sequence[Column]) -> Floats:
    """With 0 for whatever is missing."""
    values = np.array([column.values for column in columns]).T
    values[np.isnan(values)] = 0
    return values


def in_order(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def rounding(values: Floats) -> Floats:
    """How far each value may be from the one that it was rounded from."""
    scaled = abs(values)[..., None] * 10.0 ** np.arange(MAX_PLACES + 1)
    exact = abs(scaled - scaled.round()) <= SINGLE_PRECISION * scaled
    exact[..., MAX_PLACES] = True
    return 0.5 * 10.0 ** -exact.argmax(axis=-1)
