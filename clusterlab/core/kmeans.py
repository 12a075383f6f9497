"""k-means: assign each observation to its nearest centroid, update the centroids, and repeat.

This is Lloyd's algorithm. `groups` holds the clusters, `centres` their centroids, and `seeds` the
initial centroids.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np


def kmeans(points: np.ndarray, seeds: np.ndarray) -> Iterator["Step"]:
    """Yield each step in turn. `points` has a row for each observation, and `seeds` for each cluster."""
    centres = seeds
    groups = np.full(len(points), NO_GROUP)

    while True:
        # Assign each observation to its nearest centroid.
        old_groups = groups
        groups = assign(points, centres)
        yield Step("assign", groups, centres)

        # If no observation changed cluster, the run has converged.
        if np.array_equal(groups, old_groups):
            return

        # An empty cluster has no mean, so its centroid needs a new position.
        for empty in empty_groups(groups, len(centres)):
            groups, centres = reseed(points, groups, centres, empty)
            yield Step("reseed", groups, centres)

        # Move each centroid to the mean of its observations.
        centres = move(points, groups, len(centres))
        yield Step("move", groups, centres)


NO_GROUP = -1  # clusters are numbered 0, 1, 2 and so on, in the order of their seeds

# Distances that differ by less than this fraction count as equal: the rest is rounding error.
ROUNDING = 1e-10


@dataclass
class Step:
    """How things stand just after a step."""

    kind: str
    groups: np.ndarray  # each observation's cluster
    centres: np.ndarray  # one row for each cluster


def assign(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each observation's nearest centroid."""
    apart = np.zeros((len(centres), len(points)))
    for group, centre in enumerate(centres):
        apart[group] = squared_distances(points, centre)
    nearest = apart <= apart.min(axis=0) * (1 + ROUNDING)
    return nearest.argmax(axis=0)  # the first True, so a tie goes to the first centroid


def move(points: np.ndarray, groups: np.ndarray, k: int) -> np.ndarray:
    """The mean of each of the k clusters."""
    centres = []
    for group in range(k):
        members = points[groups == group]
        centres.append(members.mean(axis=0))
    return np.array(centres)


def squared_distances(points: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Pythagoras without the square root, which would not change which centroid is nearest."""
    return ((points - centre) ** 2).sum(axis=1)


def sum_of_squares(points: np.ndarray, groups: np.ndarray, centres: np.ndarray) -> float:
    """The within-cluster sum of squares (inertia). No step can raise it, so a run must converge."""
    own_centres = centres[groups]
    return float(squared_distances(points, own_centres).sum())


def empty_groups(groups: np.ndarray, k: int) -> np.ndarray:
    sizes = np.bincount(groups, minlength=k)
    return np.flatnonzero(sizes == 0)


def reseed(
    points: np.ndarray, groups: np.ndarray, centres: np.ndarray, empty: int
) -> tuple[np.ndarray, np.ndarray]:
    """Give an empty cluster the observation that is farthest from its own centroid."""
    apart = squared_distances(points, centres[groups])
    alone = np.bincount(groups)[groups] == 1
    apart[alone] = 0  # taking one of these would only empty another cluster
    farthest = np.flatnonzero(apart >= apart.max() * (1 - ROUNDING))[0]

    groups = groups.copy()
    centres = centres.copy()
    groups[farthest] = empty
    centres[empty] = points[farthest]
    return groups, centres


def spread_out_seeds(points: np.ndarray, k: int, random: np.random.Generator) -> np.ndarray:
    """k-means++: draw k observations, favouring those that are far from the seeds so far."""
    seeds = [points[random.integers(len(points))]]
    to_nearest_seed = np.full(len(points), np.inf)
    while len(seeds) < k:
        to_newest_seed = squared_distances(points, seeds[-1])
        to_nearest_seed = np.minimum(to_nearest_seed, to_newest_seed)
        chances = to_nearest_seed / to_nearest_seed.sum()
        seeds.append(points[random.choice(len(points), p=chances)])
    return np.array(seeds)
