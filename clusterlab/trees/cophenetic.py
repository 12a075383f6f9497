"""Cophenetic distances, and the cophenetic correlation: how well a tree keeps the distances."""

from collections.abc import Iterator

import numpy as np

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.trees.nodes import Nodes


def joining_merges(tree: Nodes, first: Ints, second: Ints) -> Ints:
    """For each pair of different rows, the merge that first puts them in one cluster."""
    places = np.sort([tree.starts[first], tree.starts[second]], axis=0)
    return np.maximum.reduceat(np.append(_between_leaves(tree), 0), places.T.ravel())[::2]


def implied_distances(tree: Nodes) -> Floats:
    return np.concatenate(list(_implied_rows(tree)))


def correlation(tree: Nodes, observed: Floats) -> float:
    """Pearson's r, summed a row at a time so that no second matrix is needed."""
    heights = tree.heights
    if np.ptp(observed) <= ROUNDING * observed.max() or np.ptp(heights) == 0:
        return np.nan
    pairs_joined = tree.sizes[tree.children].prod(axis=1)
    mean_x, mean_y = observed.mean(), np.average(heights, weights=pairs_joined)
    xx = xy = 0.0
    start = 0
    for implied in _implied_rows(tree):
        x = observed[start : start + len(implied)] - mean_x
        xx, xy, start = xx + x @ x, xy + x @ (implied - mean_y), start + len(implied)
    yy = pairs_joined @ (heights - mean_y) ** 2
    return float(np.clip(xy / np.sqrt(xx) / np.sqrt(yy), -1, 1))


def correlation_between(tree: Nodes, other: Nodes) -> float:
    """Pearson's r between the distances that two trees imply."""
    a, b = implied_distances(tree), implied_distances(other)
    return float(np.corrcoef(a, b)[0, 1]) if np.ptp(a) and np.ptp(b) else np.nan


def _between_leaves(tree: Nodes) -> Ints:
    """The merge that joins each leaf to the next. Any two leaves join at the latest of the
    merges that lie between them."""
    return np.argsort(tree.starts[tree.children[:, 1]])


def _implied_rows(tree: Nodes) -> Iterator[Floats]:
    """Each observation's implied distances to the rows after it."""
    between, places = _between_leaves(tree), tree.starts[: len(tree)]
    merges = np.zeros(len(tree), np.intp)
    for row, place in enumerate(places[:-1].tolist()):
        np.maximum.accumulate(between[place:], out=merges[place + 1 :])
        np.maximum.accumulate(between[:place][::-1], out=merges[:place][::-1])
        yield tree.heights[merges[places[row + 1 :]]]
