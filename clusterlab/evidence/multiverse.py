"""The multiverse: every analysis that could be defended for a table, and what they agree on."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.partitions.methods import PARTITIONS, Partition
from clusterlab.prose.code import Call
from clusterlab.tables.distances import Distances, as_distances, euclidean_points, options_of
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.groups import shared_rows
from clusterlab.tables.observations import text_columns
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.variables import compare_units, needs_gower
from clusterlab.trees.coniss import CONISS
from clusterlab.trees.cuts import cut_into
from clusterlab.trees.hierarchy import Hierarchy, Method
from clusterlab.trees.methods import METHODS

SCALINGS = {
    "raw": Recipe(),
    "standardized": Recipe(standardize=True),
    "log": Recipe.of(transform="log"),
    "shape": Recipe.of(transform="shape"),
    "root": Recipe.of(transform="sqrt"),
    "log(1 + x)": Recipe.of(transform="log1p"),
}
# The others are seldom defended in print.
USUAL_LINKAGES = ("single", "complete", "average", "ward")
MIN_FOR_SHAPE = 3  # variables
SHORT_TITLES = {"average": "Average"}  # an analysis's name has three titles in it

MAX_COMPARED_ROWS = 1000
FACTORS = ("scaling", "metric", "method")


@dataclass(frozen=True, eq=False)
class Choice:
    """One whole analysis."""

    scaling: str
    distances: Distances
    method: Method | Partition

    @property
    def names(self) -> tuple[str, str, str]:
        recipe = self.distances.recipe
        metric = recipe.metric.title if recipe else "given"
        return self.scaling, metric, SHORT_TITLES.get(self.method.name, self.method.title)

    @cached_property
    def tree(self) -> Hierarchy:
        """Kept, because every number of clusters is cut from the same tree."""
        assert isinstance(self.method, Method)
        return self.method.build(self.distances)

    def grouping(self, k: int) -> Grouping:
        if isinstance(self.method, Partition):
            return self.method.group(self.distances, k)
        return cut_into(self.tree, k).grouping

    def run(self, k: int, exactly: bool) -> "Clustering":
        """If not `exactly`, SciPy builds the tree: sooner, though a tie may fall another way."""
        d, method = self.distances, self.method
        if isinstance(method, Partition):
            grouping = method.group(d, k)
            return Clustering(self, grouping.numbers, grouping.procedure.call())
        numbers = cut_into(self.tree, k).numbers if exactly else method.quick_cut(d, k)
        return Clustering(self, numbers, replace(method.call(options_of(d)), cut={"k": k}))


class Clustering(NamedTuple):
    choice: Choice
    numbers: Ints
    call: Call | None

    def groups_code(self, table: str) -> str:
        return self.call.groups(table) if self.call else ""


def defensible(data: pd.DataFrame | Distances, counts: bool, in_order: bool) -> Iterator[Choice]:
    """`in_order` is for a sediment core, whose variables may be `counts` or measurements."""
    methods: list[Method | Partition] = [METHODS[name] for name in USUAL_LINKAGES]
    methods += [each for each in PARTITIONS.values() if each.resampled]
    if in_order:
        methods = [CONISS]
    for (scaling, d), method in product(_measured(data, counts, in_order), methods):
        if isinstance(method, Method):
            suits = not method.squared or d.is_euclidean
        else:
            suits = not method.needs_means or euclidean_points(d) is not None
        if suits:
            yield Choice(scaling, d, method)


def _measured(
    data: pd.DataFrame | Distances, counts: bool, in_order: bool
) -> Iterator[tuple[str, Distances]]:
    if isinstance(data, Distances):
        yield "raw", data
        return
    for scaling, metric in _ways_to_measure(data, counts, in_order):
        with suppress(InputError):  # as for the log of 0, or the proportions of an empty sample
            yield scaling, as_distances(data, SCALINGS[scaling].but(metric=metric))


def _ways_to_measure(table: pd.DataFrame, counts: bool, in_order: bool) -> list[tuple[str, str]]:
    if needs_gower(table) or text_columns(table).any():  # text that is still here is to be measured
        return [("raw", "gower")]
    if counts and not in_order:
        by_amount = [(scaling, "bray_curtis") for scaling in ("raw", "root", "log(1 + x)")]
        return [*by_amount, ("raw", "hellinger"), ("raw", "jaccard")]
    if counts:
        return [("raw", "hellinger"), ("root", "euclidean"), ("log(1 + x)", "euclidean")]

    scalings = ["standardized", "log"]
    if compare_units(table) != "different":
        scalings.insert(0, "raw")
        if table.shape[1] >= MIN_FOR_SHAPE:
            scalings.append("shape")
    return list(product(scalings, ["euclidean", "manhattan"]))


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
    def tree(self) -> Hierarchy:
        apart = Distances(squareform(1 - self.together, checks=False), self.names)
        return METHODS["average"].build(apart)

    @cached_property
    def groups(self) -> Ints:
        """The observations that are together most often."""
        return cut_into(self.tree, self.k).numbers

    @cached_property
    def agreements(self) -> Floats:
        """Of each analysis with those clusters."""
        return np.array([adjusted_rand(self.groups, each) for each in self.numbers])

    @cached_property
    def wandering(self) -> Floats:
        """For each observation, the share of the analyses that part it from most of its usual cluster."""
        parted = np.zeros(len(self.names))
        for numbers in self.numbers:
            shared = shared_rows(self.groups, numbers)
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
        means = {factor: np.mean(each) for factor, each in changes.items()}
        return pd.Series(means, dtype=float).sort_values(ascending=False, kind="stable")

    @property
    def answers(self) -> int:
        """How many different clusterings there are."""
        return len(np.unique(self.numbers, axis=0))
