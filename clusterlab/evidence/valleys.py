"""Groups are crowds with a valley between them. docs/verdict.md explains the search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.sparse import csgraph, csr_array
from scipy.spatial.distance import pdist, squareform
from scipy.special import xlogy

from clusterlab.arrays import Floats, Ints
from clusterlab.tables.ordination import principal_axes

AXES = 12  # principal axes searched; later ones would only blur the distances
DEPTH = 0.2  # a valley holds less than this share of the crowds beside it
# Windows on the path from one crowd's core (at 0) to the other's (at 1).
MIDDLES = np.tile(np.linspace(0.25, 0.75, 21), 4)
WIDTHS = np.repeat([0.15, 0.25, 0.35, 0.5], 21)
SHIFTS = np.array([[-0.15], [0], [0.15]])


@dataclass(frozen=True)
class Valley:
    """Two crowds lined up, and three windows of one width: on each crowd, and between them."""

    sides: tuple[int, int]
    rows: Ints
    positions: Floats
    middles: Floats  # of the three windows, in order
    width: float
    counts: Floats
    among: int  # specimens in the whole table
    moat: bool = False  # lined up by distance from the other crowd, not along the path to it

    def surplus(self, counts: Any = None) -> Floats:
        """Evidence beyond what the deepest of many chance dips would show. Above 0, it is a valley."""
        g2 = _evidence(*(self.counts if counts is None else counts))
        # More specimens give chance more tries. A moat's width is picked to be empty, which flatters it.
        bar = 3.2 * np.log(len(self.rows)) + 0.5 * np.log(self.among) - 1
        return g2 * (0.55 if self.moat else 1) - bar


def _evidence(left: Any, middle: Any, right: Any) -> Floats:
    """G², the likelihood-ratio statistic, against the three windows being equally full."""
    peak = 2 * left * right / np.maximum(left + right, 1)  # the harmonic mean favours the smaller
    total = 2 * peak + middle
    g2 = 2 * (xlogy(2 * peak, peak) + xlogy(middle, middle) - xlogy(total, total / 3))
    return np.where(middle < np.minimum(DEPTH * peak, np.minimum(left, right) / 2), g2, 0)


def _best_windows(positions: Floats) -> tuple[Floats, float, Floats]:
    """The middles, width and counts of the three windows that give most evidence of a valley."""
    in_order = np.sort(positions)

    def count(middles: Floats) -> Floats:
        below, above = (in_order.searchsorted(middles + side * WIDTHS / 2) for side in (-1, 1))
        return 1.0 * (above - below)

    ends = np.minimum(SHIFTS, MIDDLES - WIDTHS), np.maximum(1 + SHIFTS, MIDDLES + WIDTHS)
    left, right = (np.take_along_axis(end, count(end).argmax(axis=0)[None], 0)[0] for end in ends)
    middles = np.array([left, MIDDLES, right])
    counts = count(middles)
    best = np.lexsort((counts[1] / counts[::2].min(axis=0).clip(1), -_evidence(*counts)))[0]
    return middles[:, best], WIDTHS[best], counts[:, best]


class Landscape:
    """The specimens, and the paths that lead from neighbour to neighbour among them."""

    def __init__(self, values: Floats) -> None:
        self.values = principal_axes(values)[0][:, :AXES]
        self.apart = squareform(pdist(self.values))
        self.apart += 1e-9 * self.apart.max()  # to csgraph, 0 means no path
        self.nearest = np.sort(self.apart, axis=1)[:, 1:]
        near = self.apart <= self.nearest[:, [max(4, int(0.06 * len(values)) - 1)]]
        near |= csgraph.minimum_spanning_tree(self.apart / self.apart.max() + 1).toarray() > 0
        self.near, paths = near | near.T, csr_array(self.apart * near)
        self.walked_squared = csgraph.shortest_path(paths, directed=False) ** 2

    def crowds(self) -> tuple[Ints, list[Valley]]:
        """Each specimen's group, and the valleys between groups. With one group, the last dip tried.

        Start from many small pieces. Glue two neighbours together unless a valley parts them,
        taking the most crowded borders first, until only valleys are left.
        """
        ward = hierarchy.linkage(self.values, "ward")
        pieces = hierarchy.fcluster(ward, min(60, len(self.values) // 4), "maxclust")
        spacing, (first, second) = self.nearest[:, :4].mean(axis=1), np.nonzero(self.near)
        order = np.argsort(self.apart[first, second] + (spacing[first] + spacing[second]) / 2)
        first, second = first[order], second[order]
        tried, last = dict[tuple[int, int], Valley](), []
        while True:
            a, b = pieces[first], pieces[second]
            for sides in dict.fromkeys(zip(a[a < b].tolist(), b[a < b].tolist(), strict=True)):
                if sides not in tried:
                    tried[sides] = self._between(pieces, sides)
                if tried[sides].surplus() <= 0:
                    last, pieces = [tried[sides]], np.where(pieces == sides[1], sides[0], pieces)
                    tried = {pair: each for pair, each in tried.items() if not {*pair} & {*sides}}
                    break
            else:
                return _parted(pieces, list(tried.values())) if tried else (0 * pieces, last)

    def _between(self, pieces: Ints, sides: tuple[int, int]) -> Valley:
        one, other = (np.flatnonzero(pieces == side) for side in sides)
        path, moat = self._along_path(sides, one, other), self._across_moat(sides, one, other)
        return moat if moat.surplus() > path.surplus().clip(0) else path

    def _along_path(self, sides: tuple[int, int], one: Ints, other: Ints) -> Valley:
        """Walked distances straighten a horseshoe, whose arms would otherwise look like two crowds."""
        cores = []
        for crowd in (one, other):
            central = np.argsort(self.walked_squared[np.ix_(crowd, crowd)].sum(axis=1))
            cores.append(crowd[central[: max(1, round(len(crowd) / 3))]])
        # By Pythagoras, this difference grows steadily along the line from one core to the other.
        from_one, from_other = (self.walked_squared[core].mean(axis=0) for core in cores)
        lean = from_one - from_other
        rows, start, end = np.append(one, other), lean[cores[0]].mean(), lean[cores[1]].mean()
        positions = (lean[rows] - start) / (end - start or 1)
        return Valley(sides, rows, positions, *_best_windows(positions), len(self.values))

    def _across_moat(self, sides: tuple[int, int], one: Ints, other: Ints) -> Valley:
        """An empty strip is evidence all along its shores, as between a ring and its core."""
        rows, across = np.append(one, other), self.apart[np.ix_(one, other)]
        width = max(across.min() - np.median(self.nearest[rows, 1]), 0)  # beyond the usual spacing
        inland = [across.min(axis=axis) - across.min() for axis in (1, 0)]
        counts = np.array([(inland[0] < width).sum(), 0, (inland[1] < width).sum()])
        positions = np.append(-inland[0] - width / 2, inland[1] + width / 2)
        middles = np.array([-width, 0, width])
        return Valley(sides, rows, positions, middles, width, counts, len(self.values), moat=True)

    def thinness(self) -> float:
        """The share of the variation in walked distances that one line can hold."""
        products = self.walked_squared - self.walked_squared.mean(axis=0)
        products = -0.5 * (products - products.mean(axis=1, keepdims=True))
        return float(np.linalg.eigvalsh(products)[-1] / products.trace())


def _parted(pieces: Ints, valleys: list[Valley]) -> tuple[Ints, list[Valley]]:
    """With the borders moved to the bottoms of the valleys, and the groups numbered from 0."""
    labels = pieces.copy()
    for valley in valleys:
        side = np.where(valley.positions < valley.middles[1], *valley.sides)
        crossed = side != pieces[valley.rows]
        labels[valley.rows[crossed]] = side[crossed]
    labels, old = pd.factorize(labels if len(set(labels)) == len(set(pieces)) else pieces)
    new = {piece: number for number, piece in enumerate(old.tolist())}
    return labels, [replace(v, sides=(new[v.sides[0]], new[v.sides[1]])) for v in valleys]
