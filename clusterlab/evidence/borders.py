"""Observations that lie on the border between two clusters, and so could belong to either."""

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.tables.distances import NEIGHBOURS, Distances


def on_borders(d: Distances, numbers: Ints) -> Ints:
    """The rows that have one of their nearest neighbours in another cluster."""
    neighbours = numbers[d._nearest_neighbours]
    elsewhere = (neighbours != numbers[:, None]) & (neighbours > 0)
    # In a very small cluster, the later neighbours are bound to be outside it.
    others_in_cluster = np.bincount(numbers)[numbers] - 1
    counted = np.arange(min(NEIGHBOURS, len(d) - 1)) < others_in_cluster[:, None]
    return np.flatnonzero((elsewhere & counted).any(axis=1) & (numbers > 0))


def beside_zone_borders(d: Distances, tops: Ints) -> list[int]:
    """The levels that are more like their neighbour across a border. `tops` start new zones."""
    last = len(d) - 1
    above = [(top - 1, top, max(top - 2, 0)) for top in tops]
    below = [(top, top - 1, min(top + 1, last)) for top in tops]
    sides = above + below
    return sorted(
        {row for row, across, within in sides if d.between(row, across) < d.between(row, within)}
    )
