"""PERMANOVA: do groups that were known beforehand differ by more than shuffled labels would?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.errors import InputError, check_size, generator, whole_number
from clusterlab.progress import progress
from clusterlab.prose.verdict import of_permanova
from clusterlab.tables.distances import as_distances
from clusterlab.tables.groups import as_labels

MOST_SPECIMENS = 2000


@dataclass(frozen=True, repr=False)
class Permanova:
    f: float
    r_squared: float  # the share of the sum of squares that lies between the groups
    p_value: float
    groups: int
    permutations: int

    def __repr__(self) -> str:
        return of_permanova(self)


def permanova(data: Any, known: Any, permutations: int = 999, seed: int = 0) -> Permanova:
    """Test groups that owe nothing to these distances, as vegan's adonis2 does."""
    d = as_distances(data)
    check_size("PERMANOVA", len(d), MOST_SPECIMENS)
    if set(getattr(known, "attrs", {}).get("found_in", "").split()) & set(d.origin.split()):
        raise InputError(
            "These groups were made from this table, to be as different as they could be. Testing "
            "whether they differ is circular: groups cut from pure noise pass too. PERMANOVA is for "
            "groups that were known beforehand, such as treatments.",
            "To ask whether the table has groups, use cl.assess.",
        )
    labels, n = as_labels(known, d.names), len(d)
    k, random = int(labels.max()) + 1, generator(seed)
    permutations = whole_number("permutations", permutations, 1, 100_000)
    if not 1 < k < n:
        raise InputError("PERMANOVA needs two groups or more, and one with more than one specimen.")
    squares = d.square() ** 2
    if not (total := squares.sum() / (2 * n)):
        raise InputError("The specimens are all the same, so there is nothing to test.")
    within, as_tight = _within(squares, labels), 0
    with progress("PERMANOVA", permutations) as tick:
        for _ in range(permutations):
            as_tight += _within(squares, random.permutation(labels)) <= within * (1 + ROUNDING)
            tick()
    f = (total - within) / (k - 1) / (within / (n - k)) if within else np.inf
    p_value = (1 + as_tight) / (1 + permutations)
    return Permanova(float(f), float(1 - within / total), p_value, k, permutations)


def _within(squares: Floats, labels: Ints) -> float:
    """A group's sum of squares is the sum of its squared distances, over its size."""
    sizes = np.bincount(labels)
    belongs = np.eye(len(sizes))[labels]
    return float((((squares @ belongs) * belongs).sum(axis=0) / (2 * sizes)).sum())
