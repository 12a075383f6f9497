"""The merges of `core.linkage`, for tables too large to search the whole matrix every time."""

import heapq
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

import numpy as np

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats, Ints
from clusterlab.core import linkage
from clusterlab.core.linkage import Merge, Rule

CLEAR_TIE = ROUNDING / 100  # heights this close tie, whichever of them the core starts from

Join = tuple[int, int, float, bool]  # two clusters' first rows, their distance, and whether it tied


def search(matrix: Floats, rule: Rule) -> Iterator[Merge]:
    """By the core's own loop, unless that would be slow."""
    loop = linkage.agglomerate if len(matrix) <= LESSON_SIZED else agglomerate_large
    return loop(matrix, rule)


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
    """One row for each cluster. A merged cluster takes the lower of its rows, and leaves the other empty."""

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


def single_linkage(square: Floats) -> list[Join] | None:
    """From a minimum spanning tree, with tied merges in the core's order.

    None if the core's own loop is to do the work: the table is small, or a tie is borderline.
    """
    if len(square) <= LESSON_SIZED:
        return None
    untied, made = _in_order_of_height(*_prim(square))
    heights = np.array([height for _, _, height, _ in untied])
    # A level is a run of merges at one height.
    rises = heights[1:] > heights[:-1] * (1 + 2 * ROUNDING)
    bounds = np.flatnonzero(np.r_[True, rises, True])
    if (heights[bounds[1:] - 1] > heights[bounds[:-1]] * (1 + CLEAR_TIE)).any():
        return None

    members = list(np.arange(len(square))[:, None])  # of each cluster, under its first row
    joins: list[Join] = []
    for start, stop in pairwise(bounds.tolist()):
        level = untied[start:stop]
        joins += _in_table_order(square, level, members) if len(level) > 1 else level
        for (first, *_), rows in zip(level, made[start:stop], strict=True):
            members[first] = rows
    return joins


def _prim(square: Floats) -> tuple[list[int], Floats]:
    """Prim's algorithm: start from row 0, and always add the row that is nearest to those so far.

    It gives the rows in that order, and the distance at which each but the first was added.
    """
    to_added, hidden = np.full(len(square), np.inf), np.zeros(len(square))
    order, distances = [0], np.empty(len(square) - 1)
    for step in range(len(distances)):
        hidden[order[-1]] = np.inf
        np.minimum(to_added, square[order[-1]], out=to_added)
        to_added += hidden
        order.append(int(to_added.argmin()))
        distances[step] = to_added[order[-1]]
    return order, distances


def _in_order_of_height(order: list[int], distances: Floats) -> tuple[list[Join], list[Ints]]:
    """The merges, and the rows of the cluster that each makes.

    Every cluster is an unbroken run of Prim's order, so a merge joins two neighbouring runs.
    """
    other_end = list(range(len(order)))  # for each end of a run
    first_row = list(order)  # the lowest in a run, kept at both of its ends
    rows, joins, made = np.array(order), [], []
    for left in np.argsort(distances, kind="stable").tolist():
        right = left + 1
        a, b = sorted([first_row[left], first_row[right]])
        joins.append((a, b, float(distances[left]), False))
        start, end = other_end[left], other_end[right]
        other_end[start], other_end[end] = end, start
        first_row[start] = first_row[end] = a
        made.append(rows[start : end + 1])
    return joins, made


def _in_table_order(square: Floats, level: list[Join], members: list[Ints]) -> list[Join]:
    """Merges at one height. In the core, the first cluster takes all it can, and then the next."""
    taken: dict[int, list[int]] = {}
    heights = {}
    for a, b, height, _ in level:
        taken.setdefault(a, []).extend([b, *taken.pop(b, [])])
        heights[a] = height
    pairs = []
    for a in sorted(taken):
        if len(taken[a]) > 1:
            taken[a] = _order_taken(square, a, taken[a], members, heights[a] * (1 + ROUNDING))
        pairs += [(a, b) for b in taken[a]]
    # The heights may differ in their last digits, and the level has that of its first merge.
    a, b = pairs[0]
    height = heights[a]
    if len(taken[a]) > 1:
        height = float(_to_nearest(square, members[a], members[b]).min())
    return [(a, b, height, (a, b) != pairs[-1]) for a, b in pairs]


def _order_taken(
    square: Floats, first: int, others: list[int], members: list[Ints], limit: float
) -> list[int]:
    """As the first cluster grows, it always takes the earliest of those within the limit."""
    far_rows = np.concatenate([members[other] for other in others])
    owners = np.repeat(others, [len(members[other]) for other in others])
    is_reached = np.zeros(len(square), bool)
    order, within_limit = [], [first]
    while len(far_rows):
        newest = heapq.heappop(within_limit)
        order.append(newest)
        reached = owners[_to_nearest(square, members[newest], far_rows) <= limit]
        for other in set(reached.tolist()):
            heapq.heappush(within_limit, other)
        is_reached[reached] = True
        still_far = ~is_reached[owners]
        far_rows, owners = far_rows[still_far], owners[still_far]
    return order[1:] + sorted(within_limit)


def _to_nearest(square: Floats, cluster: Ints, rows: Ints) -> Floats:
    """From each of the rows to the nearest member of the cluster. It loops over the fewer."""
    if len(rows) < len(cluster):
        return np.array([square[row][cluster].min() for row in rows])
    return reduce(np.minimum, (square[member][rows] for member in cluster))
