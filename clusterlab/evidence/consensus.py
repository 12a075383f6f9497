"""What many analyses of one table agree on, and which choice parts them most."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import Floats, Ints
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.tables.distances import Distances
from clusterlab.trees.methods import METHODS
from clusterlab.trees.tree import Tree

MAX_ROWS = 1000
FACTORS = ("scaling", "metric", "method")


@dataclass(frozen=True, eq=False)
class Consensus:
    choices: pd.DataFrame  # a row for each analysis, and a column for each of FACTORS
    numbers: Ints  # a row for each analysis, and a column for each observation
    names: pd.Index
    k: int

    @cached_property
    def together(self) -> Floats:
        """For each two observations, the share of the analyses that put them in one cluster."""
        belongs = np.hstack([np.eye(self.k + 1, dtype=np.float32)[each] for each in self.numbers])
        return (belongs @ belongs.T).astype(float) / len(self.numbers)

    @cached_property
    def tree(self) -> Tree:
        return METHODS["average"].build(
            Distances(squareform(1 - self.together, checks=False), self.names)
        )

    @cached_property
    def groups(self) -> Ints:
        """The observations that are together most often."""
        return self.tree._numbers_at(self.k, 0)

    @cached_property
    def agreements(self) -> Floats:
        """Of each analysis with those clusters."""
        return np.array([adjusted_rand(self.groups, each) for each in self.numbers])

    @cached_property
    def wandering(self) -> Floats:
        """For each observation, the share of the analyses that part it from most of its usual cluster."""
        parted = np.zeros(len(self.names))
        for numbers in self.numbers:
            shared = np.zeros((self.k + 1, self.k + 1), np.intp)
            np.add.at(shared, (self.groups, numbers), 1)
            parted += shared[self.groups, numbers] < shared.max(axis=1)[self.groups]
        return parted / len(self.numbers)

    @property
    def ranking(self) -> list[int]:
        """The analyses, from the one that agrees best with the consensus."""
        return np.argsort(-self.agreements.round(9), kind="stable").tolist()

    @cached_property
    def effects(self) -> pd.Series:
        """For each factor, how much the clusters change when it alone does: 1 less the adjusted Rand index."""
        changes: dict[str, list[float]] = {}
        chosen = self.choices[list(FACTORS)].to_numpy()
        for a, b in combinations(range(len(chosen)), 2):
            differing = np.flatnonzero(chosen[a] != chosen[b])
            if len(differing) == 1:
                change = 1 - adjusted_rand(self.numbers[a], self.numbers[b])
                changes.setdefault(FACTORS[differing[0]], []).append(change)
        effects = pd.Series(
            {factor: np.mean(each) for factor, each in changes.items()}, dtype=float
        )
        return effects.sort_values(ascending=False, kind="stable")

    @property
    def answers(self) -> int:
        """How many different clusterings there are."""
        return len(np.unique(self.numbers, axis=0))
