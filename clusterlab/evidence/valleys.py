"""Groups are crowds with a valley between them. Slices of a gradient have none."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.sparse import csgraph, csr_array
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.special import bdtr

from clusterlab.arrays import Floats, Ints
from clusterlab.trees.tree import top_nodes

MOST_GROUPS = 8
SMALLEST_GROUP = 5
WINDOW = 0.4  # as a share of the distance between two centres
CHANCE = 0.008  # a valley is this unlikely to be so empty by luck
DEPTH = 0.22  # and holds at most this share of the lower peak, give or take counting error
NEIGHBOURS = 6


def separate_groups(values: Floats) -> Ints:
    """The groups that valleys separate; all zeros if there are none.

    The arms of a horseshoe have a valley between them too, so it must survive straightening.
    """
    straight = _most_groups(values)
    unrolled = _most_groups(_unrolled(values)) if straight.any() else straight
    return straight if straight.max() <= unrolled.max() else unrolled


def deepest(values: Floats, ward: Floats) -> float:
    """The log of the chance of the best valley that runs right across the table."""
    best = 1.0
    for _, chances, _ in _valleys(values, ward):
        for via in range(len(chances)):  # a route is as open as its emptiest crossing
            chances = np.maximum(chances, np.minimum(chances[:, [via]], chances[via]))
        best = min(best, chances.min())
    return float(np.log(max(best, 1e-300)))


def along(values: Floats, start: Floats, end: Floats) -> Floats:
    """Positions on the line that runs from 0 at `start` to 1 at `end`."""
    return (values - start) @ (end - start) / ((end - start) @ (end - start) or 1)


def _most_groups(values: Floats) -> Ints:
    """Glue together pieces with no valley between them. The cut that leaves most groups wins."""
    best = np.zeros(len(values), np.intp)
    for pieces, chances, shallow in _valleys(values, hierarchy.linkage(pdist(values), "ward")):
        groups = csgraph.connected_components((chances > CHANCE) | shallow)[1][pieces]
        if groups.max() > best.max():
            best = groups
    return best


def _valleys(values: Floats, ward: Floats) -> Iterator[tuple[Ints, Floats, NDArray[np.bool_]]]:
    """Cut Ward's tree into 2, 3, ... pieces. For each two, count specimens in windows on the
    line between their centres: at either end, and halfway."""
    for k, pieces in enumerate(_cuts(ward, min(MOST_GROUPS, len(values) // SMALLEST_GROUP)), 2):
        for _ in range(3):  # Lloyd's steps tidy the borders, and tiny pieces dissolve
            belongs = 1.0 * (np.arange(k)[:, None] == pieces)
            sizes = belongs.sum(axis=1)
            kept = sizes >= min(SMALLEST_GROUP, sizes.max())
            centres = belongs[kept] @ values / sizes[kept, None]
            squares = cdist(values, centres, "sqeuclidean")
            pieces = squares.argmin(axis=1)
        belongs = 1.0 * (np.arange(len(centres))[:, None] == pieces)
        if len(centres) > 1 and belongs.any(axis=1).all():
            apart = cdist(centres, centres, "sqeuclidean")[pieces].clip(1e-300)
            positions = 0.5 - (squares - squares.min(axis=1, keepdims=True)) / (2 * apart)
            ends, halves = (belongs @ (abs(positions - at) < WINDOW / 2) for at in (0, 0.5))
            peak, middle = np.minimum(ends, ends.T), halves + halves.T
            chances = bdtr(middle, (middle + peak).astype(int), 0.5)
            yield pieces, chances, middle > DEPTH * peak + 0.9 * np.sqrt(peak)


def _cuts(ward: Floats, most: int) -> list[Ints]:
    """The tree cut into 2, 3, ... pieces, from one pass over it."""
    n, children = len(ward) + 1, ward[:, :2].astype(np.intp)
    nodes, cuts = top_nodes(children, n - most)[:n], []
    for merge in range(n - most, n - 1):
        cuts.append(np.unique(nodes).searchsorted(nodes))
        nodes[(nodes == children[merge, 0]) | (nodes == children[merge, 1])] = n + merge
    return cuts[::-1]


def _unrolled(values: Floats) -> Floats:
    """Isomap: principal coordinates of the distances walked from neighbour to neighbour."""
    square = squareform(pdist(values))
    square += 1e-9 * square.max()  # to csgraph, 0 means no path
    near = square <= np.sort(square, axis=1)[:, [max(NEIGHBOURS, len(square) // 20)]]
    paths = near | (csgraph.minimum_spanning_tree(square / square.max() + 1).toarray() > 0)
    walked = csgraph.shortest_path(csr_array(square * paths), directed=False) ** 2
    walked -= walked.mean(axis=0)
    lengths, axes = np.linalg.eigh(-0.5 * (walked - walked.mean(axis=1, keepdims=True)))
    return axes[:, -4:] * np.sqrt(lengths[-4:].clip(0))
