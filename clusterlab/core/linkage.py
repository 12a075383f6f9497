"""Building a tree: merge the two closest clusters, again and again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np


def agglomerate(distances: np.ndarray, rule: "Rule") -> Iterator["Merge"]:
    """Yield each merge in turn, given a square matrix of distances and a linkage rule."""
    # Start with every observation in a cluster of its own. An observation is known by its row.
    groups = [[row] for row in range(len(distances))]
    matrix = np.array(distances, dtype=float)

    while len(groups) > 1:
        # Merge the two closest clusters. Their distance is the height of the merge.
        np.fill_diagonal(matrix, np.inf)  # or each cluster would be closest to itself
        a, b, tied = closest_pair(matrix)
        sizes = np.array([len(group) for group in groups])
        merge = Merge(groups, sizes, matrix, a, b, tied)
        yield merge

        # Work out the new cluster's distance to each of the others.
        new_distances = rule(merge)

        # The new cluster takes the place of a, and b is removed.
        groups = join(groups, a, b)
        matrix = shrink(matrix, a, b, new_distances)


# A computer finds 0.3 - 0.2 slightly less than 0.1. So that rounding never decides a merge,
# distances that differ by less than this fraction count as equal.
ROUNDING = 1e-10


def closest_pair(matrix: np.ndarray) -> tuple[int, int, bool]:
    """The rows of the two closest clusters, and whether another pair was just as close."""
    to_nearest = matrix.min(axis=1)  # from each cluster to its nearest neighbour
    smallest = to_nearest.min() * (1 + ROUNDING)
    candidates = np.flatnonzero(to_nearest <= smallest)

    # If several pairs tie, the one that comes first in the table wins.
    a = candidates[0]
    b = np.flatnonzero(matrix[a] <= smallest)[0]
    tied = len(candidates) > 2
    return int(a), int(b), tied


def join(groups: list[list[int]], a: int, b: int) -> list[list[int]]:
    """The clusters once a and b have merged."""
    groups = groups.copy()
    groups[a] = groups[a] + groups[b]
    del groups[b]
    return groups


def shrink(matrix: np.ndarray, a: int, b: int, new_distances: np.ndarray) -> np.ndarray:
    """The matrix once a and b have merged: it has one row and one column fewer."""
    new_distances = np.delete(new_distances, b)
    matrix = np.delete(matrix, b, axis=0)
    matrix = np.delete(matrix, b, axis=1)
    matrix[a, :] = new_distances
    matrix[:, a] = new_distances
    return matrix


@dataclass
class Merge:
    """How things stand just before clusters a and b merge."""

    groups: list[list[int]]  # the observations in each cluster
    sizes: np.ndarray  # how many there are in each
    matrix: np.ndarray  # the distance between every two clusters
    a: int
    b: int
    tied: bool

    @property
    def height(self) -> float:
        return self.matrix[self.a, self.b]

    def distances(self) -> tuple[np.ndarray, np.ndarray]:
        """From a to every cluster, and from b to every cluster."""
        return self.matrix[self.a], self.matrix[self.b]

    def counts(self) -> tuple[int, int]:
        """How many observations are in a, and how many in b."""
        return self.sizes[self.a], self.sizes[self.b]


# The linkage rules. Each is given a merge, and says how far the new cluster is from every cluster.
# All are cases of the Lance-Williams update, which needs only the old distances and the sizes.
Rule = Callable[[Merge], np.ndarray]


def single(merge: Merge) -> np.ndarray:
    """Two clusters are as close as their closest members."""
    from_a, from_b = merge.distances()
    return np.minimum(from_a, from_b)


def complete(merge: Merge) -> np.ndarray:
    """Two clusters are as far apart as their farthest members."""
    from_a, from_b = merge.distances()
    return np.maximum(from_a, from_b)


def average(merge: Merge) -> np.ndarray:
    """UPGMA: every observation has the same weight, so the larger cluster counts for more."""
    from_a, from_b = merge.distances()
    n_a, n_b = merge.counts()
    return (n_a * from_a + n_b * from_b) / (n_a + n_b)


def weighted(merge: Merge) -> np.ndarray:
    """WPGMA: the two clusters have the same weight, whatever their sizes."""
    from_a, from_b = merge.distances()
    return (from_a + from_b) / 2


# The next three come from Pythagoras, so their matrix must hold *squared* Euclidean distances.
# They subtract, and rounding could take a result just below 0: hence the clip.


def ward(merge: Merge) -> np.ndarray:
    """Twice what a merge with each cluster would add to the sum of squares within clusters."""
    from_a, from_b = merge.distances()
    n_a, n_b = merge.counts()
    n_other = merge.sizes
    total = (n_a + n_other) * from_a + (n_b + n_other) * from_b - n_other * merge.height
    return total.clip(min=0) / (n_a + n_b + n_other)


def centroid(merge: Merge) -> np.ndarray:
    """Measured from the new cluster's centroid."""
    n_a, n_b = merge.counts()
    short_cut = n_a * n_b * merge.height / (n_a + n_b) ** 2
    return (average(merge) - short_cut).clip(min=0)


def median(merge: Merge) -> np.ndarray:
    """Measured from the point halfway between the two old centres."""
    return (weighted(merge) - merge.height / 4).clip(min=0)


def from_members(merge: Merge, between: Callable[[list[int], list[int]], float]) -> np.ndarray:
    """The rules above are short cuts. Any other rule has to go back to the observations.

    `between` is given the members of two clusters, and says how far apart the clusters are.
    """
    new_group = merge.groups[merge.a] + merge.groups[merge.b]
    new_distances = np.zeros(len(merge.groups))
    for row, other_group in enumerate(merge.groups):
        if row != merge.a and row != merge.b:
            new_distances[row] = between(new_group, other_group)
    return new_distances
