"""Divisive clustering (DIANA): split the widest cluster, again and again."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.errors import check_size
from clusterlab.tables.distances import Distances
from clusterlab.trees.tree import Tree, TreeStep
from clusterlab.trees.wording import departure_sentence, split_sentence

if TYPE_CHECKING:
    from clusterlab.trees.methods import Method

MAX_ROWS = 2000  # peeling off one observation at a time takes n³


def by_splitting(d: Distances, method: "Method") -> Tree:
    check_size("Divisive clustering", len(d), MAX_ROWS)
    n, square = len(d), d.square()
    children, heights, tied = np.zeros((n - 1, 2), np.intp), np.zeros(n - 1), np.zeros(n - 1, bool)
    # Widest first, then lowest row. Each entry knows its place among its parent's children.
    waiting = [(-_rounded(square.max()), 0, np.arange(n), np.zeros(1, np.intp))]
    for fork in reversed(range(n - 1)):
        minus_diameter, _, rows, slot = heappop(waiting)
        slot[0], heights[fork] = n + fork, -minus_diameter
        moves = list(splinter(square[np.ix_(rows, rows)]))
        as_wide = bool(waiting) and waiting[0][0] == minus_diameter
        tied[fork] = as_wide or any(move.tied for move in moves)
        leavers = np.isin(np.arange(len(rows)), [move.row for move in moves])
        for side, part in enumerate([rows[leavers == leavers[0]], rows[leavers != leavers[0]]]):
            children[fork, side] = part[0]
            if len(part) > 1:
                diameter = _rounded(square[np.ix_(part, part)].max())
                heappush(waiting, (-diameter, int(part[0]), part, children[fork, side : side + 1]))
    return Tree(d, method, children, heights, tied, Split)


class Move(NamedTuple):
    row: int
    from_rest: float  # its mean distance
    from_leavers: float  # NaN for the first to leave
    tied: bool


def splinter(square: Floats) -> Iterator[Move]:
    """The most remote observation leaves; then, one at a time, any that is nearer on average to
    the leavers than to the rest."""
    n, to_all = len(square), square.sum(axis=1)
    to_leavers, stays, slack = np.zeros(n), np.ones(n, bool), ROUNDING * square.max()
    for gone in range(n - 1):
        from_rest, from_leavers = (to_all - to_leavers) / (n - gone - 1), to_leavers / max(gone, 1)
        pull = np.where(stays, from_rest - from_leavers, -np.inf)
        if gone and pull.max() <= slack:
            return
        row, *rivals = np.flatnonzero(pull >= pull.max() - slack)
        tied = n > 2 and bool(rivals)
        yield Move(int(row), from_rest[row], from_leavers[row] if gone else np.nan, tied)
        stays[row] = False
        to_leavers += square[row]


def _rounded(diameter: float) -> float:
    """Without its last digits, so that rounding error makes no gap."""
    return float(f"{diameter:.12g}")


@dataclass(frozen=True, repr=False)
class Departure:
    step: "Split"
    name: Hashable
    from_rest: float
    from_leavers: float  # NaN for the first to leave

    @property
    def working(self) -> str:
        return departure_sentence(self)

    def __repr__(self) -> str:
        return f"{self.name} {self.working}"


class Split(TreeStep):
    @property
    def number(self) -> int:
        return len(self.tree) - 1 - self.index

    @property
    def matrix(self) -> pd.DataFrame:
        """The distances within the cluster that splits."""
        rows = self.tree._rows_of(len(self.tree) + self.index)
        names = self.tree.names[rows]
        return pd.DataFrame(self.tree.distances.between(rows[:, None], rows), names, names)

    @property
    def arithmetic(self) -> tuple[Departure, ...]:
        """Who left, in order, and why."""
        matrix = self.matrix
        return tuple(
            Departure(self, matrix.index[row], float(rest), float(leavers))
            for row, rest, leavers, _ in splinter(matrix.to_numpy())
        )

    def __repr__(self) -> str:
        return split_sentence(self)
