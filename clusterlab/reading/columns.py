"""A column of numbers, and the plain facts about it that its meaning is judged by."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.reading.cells import Cell
from clusterlab.reading.headings import heading_words

MOST_PLACES = 6  # beyond so many decimal places, the rest is a computer's rounding error
SINGLE_PRECISION = 1e-7  # some programs store 15.11 as 15.1099996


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
        return bool((self.recorded == self.recorded.round()).all())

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


def side_by_side(columns: Sequence[Column]) -> Floats:
    """With 0 for whatever is missing."""
    return np.nan_to_num(np.column_stack([column.values for column in columns]))


def in_order(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def rounding(values: Floats) -> Floats:
    """How far each value may be from the one that it was rounded from."""
    scaled = abs(values)[..., None] * 10.0 ** np.arange(MOST_PLACES + 1)
    exact = abs(scaled - scaled.round()) <= SINGLE_PRECISION * scaled
    exact[..., MOST_PLACES] = True
    return 0.5 * 10.0 ** -exact.argmax(axis=-1)
