"""The shrinking matrix of distances between groups."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clusterlab.core.arrays import ROUNDING, Floats, Ints
from clusterlab.core.distances import Distances
from clusterlab.core.rules import Rule


class GroupMatrix:
    """One row for each group. A merged group takes over the lower of its two rows."""

    def __init__(self, d: Distances, rule: Rule) -> None:
        self.rule = rule
        self.cells = d.square()
        if rule.squared:
            self.cells *= self.cells
        self.sizes = np.ones(len(d))
        # Deleting a row would copy the matrix. Adding infinity hides it just as well.
        self.hidden = np.zeros(len(d))
        # No cell right of the diagonal in row i is below floor[i]. With these floors, a search
        # reads a few rows in place of the whole matrix.
        self.floor = np.zeros(len(d))

    def merge(self, i: int, j: int) -> None:
        """Replace rows i and j (i < j) by one, as the rule says."""
        cells, sizes = self.cells, self.sizes
        new = self.rule.update(cells[i], cells[j], cells[i, j], sizes[i], sizes[j], sizes)
        self.hidden[j] = self.floor[j] = np.inf
        new[i] = new[j] = 0
        np.maximum(new, 0, out=new)  # a difference of squares can round to just below zero
        cells[i] = cells[:, i] = new
        sizes[i] += sizes[j]
        np.minimum(self.floor[:i], new[:i] + self.hidden[:i], out=self.floor[:i])
        self._scan(i)

    def closest_pairs(self) -> Iterator[tuple[int, int]]:
        """Every pair of rows at the smallest distance, lowest rows first."""
        while True:
            i = int(self.floor.argmin())
            smallest = self.floor[i]
            row = self._scan(i)
            if self.floor[i] == smallest:  # the lowest floor is a real cell
                break
        limit = smallest * (1 + ROUNDING)
        for first in (self.floor <= limit).nonzero()[0]:
            cells = row if first == i else self._scan(first)
            for offset in (cells <= limit).nonzero()[0]:
                yield int(first), int(first + 1 + offset)

    def distance(self, i: Any, j: Any) -> Floats:
        return np.sqrt(self.cells[i, j]) if self.rule.squared else self.cells[i, j]

    def rows(self) -> Ints:
        """The rows still in use."""
        return np.flatnonzero(self.hidden == 0)

    def _scan(self, i: int) -> Floats:
        """Row i right of the diagonal. Reading it makes its floor exact."""
        row = self.cells[i, i + 1 :] + self.hidden[i + 1 :]
        self.floor[i] = row[row.argmin()] if len(row) else np.inf
        return row
