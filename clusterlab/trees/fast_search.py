"""The merges of `core.linkage`, for tables too large to search the whole matrix every time."""

import heapq
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
from scipy.cluster import hierarchy

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.core.linkage import Merge, Rule
from clusterlab.tables.distances import Distances

BLOCK = 100_000  # distances read at a time, so that no large matrix is made
CLEAR_TIE = ROUNDING / 100  # heights this close tie, whichever of them the core starts from

Join = tuple[int, int, float, bool]  # two clusters' first rows, their distance, and whether it tied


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


def single_linkage(d: Distances) -> list[Join] | None:
    """SciPy's tree, with its tied merges put in the core's order. None if a tie is borderline."""
    tree = hierarchy.linkage(d.condensed, "single")
    # A level is a run of merges at one height.
    rises = tree[1:, 2] > tree[:-1, 2] * (1 + 2 * ROUNDING)
    bounds = np.flatnonzero(np.r_[True, rises, True])
    if (tree[bounds[1:] - 1, 2] > tree[bounds[:-1], 2] * (1 + CLEAR_TIE)).any():
        return None

    first_rows = list(range(len(d)))  # of each of SciPy's nodes
    untied: list[Join] = []
    lefts, rights = tree[:, :2].T.astype(int).tolist()
    for left, right, height in zip(lefts, rights, tree[:, 2].tolist(), strict=True):
        a, b = first_rows[left], first_rows[right]
        if a > b:
            a, b = b, a
        first_rows.append(a)
        untied.append((a, b, height, False))
    if rises.all():
        return untied

    members = [[row] for row in range(len(d))]  # of each cluster, under its first row
    joins: list[Join] = []
    for start, stop in pairwise(bounds.tolist()):
        level = untied[start:stop]
        joins += _in_table_order(d, level, members) if len(level) > 1 else level
        for a, b, _, _ in level:
            members[a] += members[b]
            members[b] = []
    return joins


def _in_table_order(d: Distances, level: list[Join], members: list[list[int]]) -> list[Join]:
    """Merges at one height. In the core, the first cluster takes all it can, and then the next."""
    taken: dict[int, list[int]] = {}
    heights = {}
    for a, b, height, _ in level:
        taken.setdefault(a, []).extend([b, *taken.pop(b, [])])
        heights[a] = height
    pairs = []
    for a in sorted(taken):
        if len(taken[a]) > 1:
            taken[a] = _order_taken(d, a, taken[a], members, heights[a] * (1 + ROUNDING))
        pairs += [(a, b) for b in taken[a]]
    # The heights may differ in their last digits, and the level has that of its first merge.
    a, b = pairs[0]
    height = heights[a]
    if len(taken[a]) > 1:
        height = float(_to_nearest(d, members[a], np.array(members[b])).min())
    return [(a, b, height, (a, b) != pairs[-1]) for a, b in pairs]


def _order_taken(
    d: Distances, first: int, others: list[int], members: list[list[int]], limit: float
) -> list[int]:
    """As the first cluster grows, it always takes the earliest of those within the limit."""
    far_rows = np.fromiter(chain.from_iterable(members[other] for other in others), np.intp)
    owners = np.repeat(others, [len(members[other]) for other in others])
    is_reached = np.zeros(len(d), bool)
    order, within_limit = [], [first]
    while len(far_rows):
        newest = heapq.heappop(within_limit)
        order.append(newest)
        reached = owners[_to_nearest(d, members[newest], far_rows) <= limit]
        for other in set(reached.tolist()):
            heapq.heappush(within_limit, other)
        is_reached[reached] = True
        still_far = ~is_reached[owners]
        far_rows, owners = far_rows[still_far], owners[still_far]
    return order[1:] + sorted(within_limit)


def _to_nearest(d: Distances, cluster: list[int], rows: Ints) -> Floats:
    """From each of the rows to the nearest member of the cluster."""
    nearest = np.full(len(rows), np.inf)
    step = max(BLOCK // len(rows), 1)
    for start in range(0, len(cluster), step):
        block = np.array(cluster[start : start + step])
        np.minimum(nearest, d.between(block[:, None], rows).min(axis=0), out=nearest)
    return nearest
