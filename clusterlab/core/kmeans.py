"""k-means: assign each specimen to its nearest centre, move the centres, and repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np


def kmeans(points: np.ndarray, seeds: np.ndarray) -> Iterator["Step"]:
    """Yield each step in turn. `points` has a row for each specimen, and `seeds` for each group."""
    centres = seeds
    groups = np.full(len(points), NO_GROUP)

    while True:
        # Assign each specimen to its nearest centre.
        old_groups = groups
        groups = assign(points, centres)
        yield Step("assign", groups, centres)

        # If nobody changed group, the run has come to rest.
        if np.array_equal(groups, old_groups):
            return

        # A centre that won nobody has no mean to move to, so it needs a new start.
        for empty in empty_groups(groups, len(centres)):
            groups, centres = reseed(points, groups, centres, empty)
            yield Step("reseed", groups, centres)

        # Move each centre to the mean of its specimens.
        centres = move(points, groups, len(centres))
        yield Step("move", groups, centres)


NO_GROUP = -1  # groups are numbered 0, 1, 2 and so on, in the order of their seeds

# Distances that differ by less than this fraction count as equal: the rest is rounding error.
ROUNDING = 1e-10


@dataclass
class Step:
    """How things stand just after a step."""

    kind: str
    groups: np.ndarray  # each specimen's group
    centres: np.ndarray  # one row for each group


def assign(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each specimen's nearest centre."""
    apart = np.zeros((len(centres), len(points)))
    for group, centre in enumerate(centres):
        apart[group] = squared_distances(points, centre)
    nearest = apart <= apart.min(axis=0) * (1 + ROUNDING)
    return nearest.argmax(axis=0)  # the first True, so a tie goes to the first centre


def move(points: np.ndarray, groups: np.ndarray, k: int) -> np.ndarray:
    """The mean of each of the k groups."""
    centres = []
    for group in range(k):
        members = points[groups == group]
        centres.append(members.mean(axis=0))
    return np.array(centres)


def squared_distances(points: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Pythagoras without the square root, which would not change which centre is nearest."""
    return ((points - centre) ** 2).sum(axis=1)


def sum_of_squares(points: np.ndarray, groups: np.ndarray, centres: np.ndarray) -> float:
    """The score that k-means lowers. No step can raise it, which is why a run comes to rest."""
    own_centres = centres[groups]
    return float(squared_distances(points, own_centres).sum())


def empty_groups(groups: np.ndarray, k: int) -> np.ndarray:
    sizes = np.bincount(groups, minlength=k)
    return np.flatnonzero(sizes == 0)


def reseed(
    points: np.ndarray, groups: np.ndarray, centres: np.ndarray, empty: int
) -> tuple[np.ndarray, np.ndarray]:
    """Give an empty group the specimen that is farthest from its own centre."""
    apart = squared_distances(points, centres[groups])
    alone = np.bincount(groups)[groups] == 1
    apart[alone] = 0  # taking one of these would only empty another group
    farthest = np.flatnonzero(apart >= apart.max() * (1 - ROUNDING))[0]

    groups = groups.copy()
    centres = centres.copy()
    groups[farthest] = empty
    centres[empty] = points[farthest]
    return groups, centres


def spread_out_seeds(points: np.ndarray, k: int, random: np.random.Generator) -> np.ndarray:
    """k-means++: draw k specimens, favouring those that are far from the seeds so far."""
    seeds = [points[random.integers(len(points))]]
    to_nearest_seed = np.full(len(points), np.inf)
    while len(seeds) < k:
        to_newest_seed = squared_distances(points, seeds[-1])
        to_nearest_seed = np.minimum(to_nearest_seed, to_newest_seed)
        chances = to_nearest_seed / to_nearest_seed.sum()
        seeds.append(points[random.choice(len(points), p=chances)])
    return np.array(seeds)
