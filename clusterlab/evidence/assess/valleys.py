"""Finding the modes that valleys part: start from small pieces, and glue together the unparted.

To see whether a valley parts two modes, line their observations up, and count them in three windows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.sparse import csgraph, csr_array
from scipy.spatial.distance import pdist, squareform
from scipy.special import xlogy

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.tables.ordination import principal_axes

AXES = 12  # principal axes searched; later ones would only blur the distances
# Each observation is linked to this share of the others: enough to cross a mode in a few steps, but
# not to cut across the bend of a horseshoe.
LINKED_SHARE = 0.06
MIN_LINKS = 5
PIECE_SIZE = 4  # observations: too few to hold two modes
MAX_PIECES = 60
CENTRE_SHARE = 1 / 3  # of a mode, whose positions stand for its centre

# A valley holds less than these shares of the modes beside it, however many observations there are.
OF_TYPICAL_MODE = 0.2
OF_SMALLER_MODE = 0.5
MAX_LOPSIDED = 4  # a mode counts as no more than so many times the other, or tails would pass

# The bar that G² must pass rises with the tries that chance has had. It is set by simulation, on
# curved gradients: they have many chance gaps, and the reference data sets do not catch them.
BAR_FOR_THE_PAIR = 4.2  # times the log of the observations in the two modes
BAR_FOR_THE_TABLE = 0.5  # times the log of all the observations
BAR_LOWERED = 3.6  # so that among few observations an empty gap can still pass
EMPTY_STRIP_WEIGHT = 0.55  # a strip's width is picked so as to be empty, which flatters it

# The windows tried, on a line from one mode's centre (at 0) to the other's (at 1).
MIDDLES, WIDTHS = (
    grid.ravel() for grid in np.meshgrid(np.linspace(0.25, 0.75, 21), [0.15, 0.25, 0.35, 0.5])
)
SHIFTS = np.array([[-0.15], [0], [0.15]])  # of an outer window, to find its mode's peak
LEFT_MIDDLES = np.minimum(SHIFTS, MIDDLES - WIDTHS)
RIGHT_MIDDLES = np.maximum(1 + SHIFTS, MIDDLES + WIDTHS)


@dataclass(frozen=True)
class Valley:
    """Two modes lined up, and three windows of one width: on each mode, and between them."""

    sides: tuple[int, int]
    rows: Ints
    positions: Floats
    middles: Floats  # of the three windows, in order
    width: float
    counts: Floats
    among: int  # observations in the whole table
    strip: bool = False  # lined up by distance from the other mode, not along the path to it

    @cached_property
    def surplus(self) -> Floats:
        """Evidence beyond what the deepest of many chance dips would show. Above 0, it is a valley."""
        evidence = g_squared(*self.counts)
        weight = EMPTY_STRIP_WEIGHT if self.strip else 1
        bar = BAR_FOR_THE_PAIR * np.log(len(self.rows)) + BAR_FOR_THE_TABLE * np.log(self.among)
        return weight * evidence - (bar - BAR_LOWERED)


def g_squared(left: Floats, middle: Floats, right: Floats) -> Floats:
    """The likelihood-ratio statistic against three equally full windows; 0 if the dip is shallow."""
    smaller = np.minimum(left, right)
    larger = np.minimum(np.maximum(left, right), MAX_LOPSIDED * smaller)
    mode = np.sqrt(smaller * larger)
    total = 2 * mode + middle
    statistic = 2 * (xlogy(2 * mode, mode) + xlogy(middle, middle) - xlogy(total, total / 3))
    deep = (middle < OF_TYPICAL_MODE * mode) & (middle < OF_SMALLER_MODE * smaller)
    return np.where(deep, statistic, 0)


def _best_windows(positions: Floats) -> tuple[Floats, float, Floats]:
    """The middles, width and counts of the three windows that give most evidence of a valley."""
    in_order = np.sort(positions)

    def count(middles: Floats) -> Floats:
        before = in_order.searchsorted(middles - WIDTHS / 2)
        through = in_order.searchsorted(middles + WIDTHS / 2)
        return (through - before).astype(float)

    def fullest(choices: Floats) -> Floats:
        return count(choices).argmax(axis=0).choose(choices)

    middles = np.array([fullest(LEFT_MIDDLES), MIDDLES, fullest(RIGHT_MIDDLES)])
    counts = count(middles)
    fullness = counts[1] / np.minimum(counts[0], counts[2]).clip(1)  # for when none is deep enough
    best = np.lexsort((fullness, -g_squared(*counts)))[0]
    return middles[:, best], WIDTHS[best], counts[:, best]


class NeighbourGraph:
    """The observations, each linked to its nearest neighbours, and the shortest paths along those links."""

    def __init__(self, points: Floats) -> None:
        self.points = principal_axes(points)[0][:, :AXES]
        self.apart = squareform(pdist(self.points))
        self.apart += 1e-9 * self.apart.max()  # to csgraph, 0 means no link
        self.nearest = np.sort(self.apart, axis=1)[:, 1:]

        links = max(MIN_LINKS, int(LINKED_SHARE * len(points)))
        linked = self.apart <= self.nearest[:, [links - 1]]
        # The minimum spanning tree joins up whatever that leaves apart.
        linked |= csgraph.minimum_spanning_tree(self.apart / self.apart.max() + 1).toarray() > 0
        self.linked = linked | linked.T
        lengths = csr_array(np.where(linked, self.apart, 0))
        self.squared_paths = csgraph.shortest_path(lengths, directed=False) ** 2

    def modes(self) -> tuple[Ints, list[Valley]]:
        """Each observation's mode, from 0, and the valleys between. With one mode, the last dip tried."""
        ward = hierarchy.linkage(self.points, "ward")
        most = min(MAX_PIECES, len(self.points) // PIECE_SIZE)
        pieces = hierarchy.fcluster(ward, most, "maxclust")
        starts, ends = self._links_by_density()
        tried: dict[tuple[int, int], Valley] = {}
        last_dip = []

        while dip := self._first_without_valley(pieces, pieces[starts], pieces[ends], tried):
            kept, absorbed = dip.sides
            pieces = np.where(pieces == absorbed, kept, pieces)
            tried = {pair: each for pair, each in tried.items() if not {*pair} & {kept, absorbed}}
            last_dip = [dip]

        if not tried:
            return np.zeros_like(pieces), last_dip
        return _parted(pieces, list(tried.values()))

    def _links_by_density(self) -> tuple[Ints, Ints]:
        """Short links between observations in dense regions come first: those are least likely to cross a valley."""
        spacing = self.nearest[:, :PIECE_SIZE].mean(axis=1)
        starts, ends = np.nonzero(self.linked)
        order = np.argsort(self.apart[starts, ends] + (spacing[starts] + spacing[ends]) / 2)
        return starts[order], ends[order]

    def _first_without_valley(
        self, pieces: Ints, starts: Ints, ends: Ints, tried: dict[tuple[int, int], Valley]
    ) -> Valley | None:
        """Among the borders that links cross. Each is counted once, and kept in `tried`."""
        crossing = starts < ends
        base = int(pieces.max()) + 1  # so that one number can stand for two pieces
        for border in pd.unique(base * starts[crossing] + ends[crossing]).tolist():
            sides = divmod(border, base)
            if sides not in tried:
                tried[sides] = self._between(pieces, sides)
            if tried[sides].surplus <= 0:
                return tried[sides]
        return None

    def _between(self, pieces: Ints, sides: tuple[int, int]) -> Valley:
        one, other = (np.flatnonzero(pieces == side) for side in sides)
        along = self._along_path(sides, one, other)
        across = self._across_strip(sides, one, other)
        return across if across.surplus > along.surplus.clip(0) else along

    def _centre(self, mode: Ints) -> Ints:
        remoteness = self.squared_paths[np.ix_(mode, mode)].sum(axis=1)
        return mode[np.argsort(remoteness)[: max(1, round(CENTRE_SHARE * len(mode)))]]

    def _along_path(self, sides: tuple[int, int], one: Ints, other: Ints) -> Valley:
        """Paths straighten a horseshoe, whose arms would otherwise look like two modes."""
        start, end = self._centre(one), self._centre(other)
        # By Pythagoras, this difference grows steadily along the line from one centre to the other.
        lean = self.squared_paths[start].mean(axis=0) - self.squared_paths[end].mean(axis=0)
        rows = np.append(one, other)
        positions = (lean[rows] - lean[start].mean()) / (lean[end].mean() - lean[start].mean() or 1)
        return Valley(sides, rows, positions, *_best_windows(positions), len(self.points))

    def _across_strip(self, sides: tuple[int, int], one: Ints, other: Ints) -> Valley:
        """An empty strip is evidence all along its edges, as between a ring and what it surrounds."""
        rows = np.append(one, other)
        across = self.apart[np.ix_(one, other)]
        usual_spacing = np.median(self.nearest[rows, 1])
        width = max(across.min() - usual_spacing, 0)
        behind_one = across.min(axis=1) - across.min()
        behind_other = across.min(axis=0) - across.min()
        counts = np.array([(behind_one < width).sum(), 0, (behind_other < width).sum()])
        edge = (1 + ROUNDING) * width / 2  # so that the two who mark its edges are not in the strip
        positions = np.append(-behind_one - edge, behind_other + edge)
        middles = np.array([-width, 0, width])
        return Valley(sides, rows, positions, middles, width, counts, len(self.points), strip=True)

    def main_path(self) -> tuple[Floats, float]:
        """Each observation's place on the one line that best holds the paths, and the share it holds."""
        products = self.squared_paths - self.squared_paths.mean(axis=0)
        products = -0.5 * (products - products.mean(axis=1, keepdims=True))
        eigenvalues, axes = np.linalg.eigh(products)
        return axes[:, -1], float(eigenvalues[-1] / products.trace())


def strength(labels: Ints, valleys: Sequence[Valley]) -> float:
    """The evidence for each mode's weakest valley, summed as roots so that every mode counts."""
    if not labels.any():
        return 0
    weakest = [
        min(float(valley.surplus) for valley in valleys if mode in valley.sides)
        for mode in range(labels.max() + 1)
    ]
    return float(np.sqrt(weakest).sum())


def _parted(pieces: Ints, valleys: list[Valley]) -> tuple[Ints, list[Valley]]:
    """With the borders moved to the bottoms of the valleys, and the modes numbered from 0."""
    moved = pieces.copy()
    for valley in valleys:
        side = np.where(valley.positions < valley.middles[1], *valley.sides)
        crossed = side != pieces[valley.rows]
        moved[valley.rows[crossed]] = side[crossed]
    none_emptied = len(set(moved)) == len(set(pieces))
    labels, old = pd.factorize(moved if none_emptied else pieces)
    new = {piece: number for number, piece in enumerate(old.tolist())}
    return labels, [
        replace(each, sides=(new[each.sides[0]], new[each.sides[1]])) for each in valleys
    ]
