"""k-medoids: clusters around real observations. Build some centres, then swap while that helps.

A medoid is the observation at the centre of a cluster. The cost is the mean distance from each
observation to its nearest medoid. Nothing is averaged but distances, so any distances will do.
This is Kaufman and Rousseeuw's PAM.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Two costs that differ by less than this share are equal, so rounding never decides a step.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Step:
    kind: str  # "build", "start" or "swap"
    medoids: list[int]  # their rows
    cost: float


def kmedoids(distances: Floats, k: int, start: list[int] | None = None) -> Iterator[Step]:
    """Yield each step. `distances` is a square matrix."""
    medoids = list(start or [])
    if medoids:
        yield Step("start", medoids, cost(distances, medoids))

    # Build: add the observation that lowers the cost most. Of equals the last, as R does.
    while len(medoids) < k:
        newcomer = cheapest(costs_of_adding(distances, medoids))[-1]
        medoids = [*medoids, newcomer]
        yield Step("build", medoids, cost(distances, medoids))

    # Swap: replace one medoid by one other observation, choosing the pair that helps most.
    while True:
        costs = costs_of_swapping(distances, medoids)
        if costs.min() >= cost(distances, medoids) * (1 - ROUNDING):
            return
        newcomer = cheapest(costs.min(axis=0))[0]
        leaver = min(medoids[place] for place in cheapest(costs[:, newcomer]))
        medoids = [newcomer if medoid == leaver else medoid for medoid in medoids]
        yield Step("swap", medoids, cost(distances, medoids))


def cost(distances: Floats, medoids: list[int]) -> float:
    return float(distances[medoids].min(axis=0).mean())


def cheapest(costs: Floats) -> list[int]:
    return np.flatnonzero(costs <= costs.min() * (1 + ROUNDING)).tolist()


def costs_of_adding(distances: Floats, medoids: list[int]) -> Floats:
    """For each observation, the cost if it were a medoid too."""
    to_nearest = distances[medoids].min(axis=0, initial=np.inf)
    costs = np.minimum(distances, to_nearest).mean(axis=1)
    costs[medoids] = np.inf
    return costs


def costs_of_swapping(distances: Floats, medoids: list[int]) -> Floats:
    """The cost after each swap: a row for the medoid that leaves, a column for the newcomer."""
    to_medoids = distances[medoids]
    groups = to_medoids.argmin(axis=0)
    to_nearest = to_medoids.min(axis=0)
    to_medoids[groups, np.arange(len(distances))] = np.inf
    to_second = to_medoids.min(axis=0)

    # An observation goes to the newcomer if that is nearer than the best of the old medoids.
    # The best is its own, unless its own is the one that leaves.
    if_kept = np.zeros((len(medoids), len(distances)))
    if_lost = np.zeros_like(if_kept)
    for group in range(len(medoids)):
        members = groups == group
        to_newcomers = distances[members]
        if_kept[group] = np.minimum(to_newcomers, to_nearest[members, None]).sum(axis=0)
        if_lost[group] = np.minimum(to_newcomers, to_second[members, None]).sum(axis=0)

    costs = (if_kept.sum(axis=0) - if_kept + if_lost) / len(distances)
    costs[:, medoids] = np.inf
    return costs
