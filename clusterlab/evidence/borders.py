"""Observations that lie on the border between two clusters, and so could belong to either."""

from functools import lru_cache

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.tables.distances import Distances

NEIGHBOURS = 3  # few enough that only the edge of a cluster has any outside it


def on_borders(d: Distances, numbers: Ints) -> Ints:
    """The rows that have one of their nearest neighbours in another cluster."""
    neighbours = numbers[_nearest_neighbours(d)]
    elsewhere = (neighbours != numbers[:, None]) & (neighbours > 0)
    # In a very small cluster, the later neighbours are bound to be outside it.
    others_in_cluster = np.bincount(numbers)[numbers] - 1
    counted = np.arange(min(NEIGHBOURS, len(d) - 1)) < others_in_cluster[:, None]
    return np.flatnonzero((elsewhere & counted).any(axis=1) & (numbers > 0))


@lru_cache(maxsize=1)  # they stay the same while the phenon line moves
def _nearest_neighbours(d: Distances) -> Ints:
    """For each row, the rows of its few nearest neighbours, the nearest first."""
    square = d.square()
    np.fill_diagonal(square, np.inf)
    found = []
    for _ in range(min(NEIGHBOURS, len(d) - 1)):
        found.append(square.argmin(axis=1))
        square[np.arange(len(d)), found[-1]] = np.inf
    return np.column_stack(found)


def beside_zone_borders(d: Distances, zones: Ints) -> list[int]:
    """The levels that are more like their neighbour across a border."""
    tops = (1 + np.flatnonzero(np.diff(zones))).tolist()  # the rows that start a new zone
    last = len(d) - 1
    above = [(top - 1, top, max(top - 2, 0)) for top in tops]
    below = [(top, top - 1, min(top + 1, last)) for top in tops]
    sides = above + below
    return sorted(
        {row for row, across, within in sides if d.between(row, across) < d.between(row, within)}
    )
