"""The merges of `core.linkage`, for tables too large to search the whole matrix every time."""

from collections.abc import Iterator

import numpy as np

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.core.linkage import Merge, Rule


def agglomerate_large(matrix: Floats, rule: Rule) -> Iterator[Merge]:
    """This works in `matrix` itself, so a Merge is good only until the next is asked for."""
    groups = GroupMatrix(matrix)
    for _ in range(len(matrix) - 1):
        pairs = groups.closest_pairs()
        a, b = next(pairs)
        merge = groups.before(a, b, tied=next(pairs, None) is not None)
        yield merge
        groups.merge(merge, rule)


class GroupMatrix:
    """One row for each group. A merged group takes the lower of its rows, and leaves the other empty."""

    def __init__(self, cells: Floats) -> None:
        self.cells, self.sizes = cells, np.ones(len(cells))
        self.groups = [[row] for row in range(len(cells))]
        # Deleting a row would copy the matrix. Adding infinity hides it just as well.
        self.hidden = np.zeros(len(cells))
        # No cell right of the diagonal in row i is below floor[i]. With these floors, a search
        # reads a few rows in place of the whole matrix.
        self.floor = np.zeros(len(cells))

    def before(self, a: int, b: int, tied: bool) -> Merge:
        return Merge(self.groups, self.sizes, self.cells, a, b, tied)

    def merge(self, merge: Merge, rule: Rule) -> None:
        a, b, new = merge.a, merge.b, rule(merge)
        self.hidden[b] = self.floor[b] = np.inf
        new[a] = new[b] = 0
        self.cells[a] = self.cells[:, a] = new
        self.sizes[a] += self.sizes[b]
        self.groups[a] += self.groups[b]
        self.groups[b] = []
        np.minimum(self.floor[:a], new[:a] + self.hidden[:a], out=self.floor[:a])
        self._scan(a)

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

    def _scan(self, i: int) -> Floats:
        """Row i right of the diagonal. Reading it makes its floor exact."""
        row = self.cells[i, i + 1 :] + self.hidden[i + 1 :]
        self.floor[i] = row[row.argmin()] if len(row) else np.inf
        return row
