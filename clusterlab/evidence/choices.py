"""The analyses that could be defended for a table: every scaling, metric and method that suits it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.partitions.methods import PARTITIONS, Partition
from clusterlab.prose.python import Call
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.observations import text_columns
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.variables import compare_units, needs_gower
from clusterlab.trees.methods import METHODS, Method

SCALINGS: dict[str, dict[str, object]] = {
    "raw": {},
    "standardized": {"standardize": True},
    "log": {"transform": "log"},
    "shape": {"transform": "shape"},
    "root": {"transform": "sqrt"},
    "log(1 + x)": {"transform": "log1p"},
}
LINKAGES = ("single", "complete", "average", "ward")  # the others are seldom defended in print
MIN_FOR_SHAPE = 3  # variables
SHORT_TITLES = {"average": "Average"}  # an analysis's name has three titles in it


@dataclass(frozen=True, eq=False)
class Choice:
    """One whole analysis."""

    scaling: str
    distances: Distances
    method: Method | Partition

    @property
    def names(self) -> tuple[str, str, str]:
        recipe = self.distances.recipe
        return (
            self.scaling,
            recipe.metric.title if recipe else "given",
            SHORT_TITLES.get(self.method.name, self.method.title),
        )

    def grouping(self, k: int) -> Grouping:
        if isinstance(self.method, Partition):
            return self.method.group(self.distances, k)
        return self.method.build(self.distances).grouping(k=k)

    def run(self, k: int, exactly: bool) -> "Clustering":
        """If not `exactly`, SciPy builds the tree: sooner, though a tie may fall another way."""
        d, method = self.distances, self.method
        if isinstance(method, Partition):
            grouping = method.group(d, k)
            return Clustering(self, grouping.numbers, grouping.procedure.call())
        numbers = method.build(d)._numbers_at(k, 0) if exactly else method.quick_cut(d, k)
        return Clustering(self, numbers, method.call(d._options, {"k": k}))


class Clustering(NamedTuple):
    choice: Choice
    numbers: Ints
    call: Call | None

    def groups_code(self, table: str) -> str:
        return self.call.groups(table) if self.call else ""


def defensible(data: pd.DataFrame | Distances, kind: str) -> Iterator[Choice]:
    """`kind` is "measurements", "counts", or "core" for either in order."""
    methods: list[Method | Partition] = [METHODS[name] for name in LINKAGES]
    methods += [each for each in PARTITIONS.values() if each.resampled]
    for (scaling, d), method in product(
        _measured(data, kind), [METHODS["coniss"]] if kind == "core" else methods
    ):
        if isinstance(method, Method):
            suits = not method.squared or d.is_euclidean
        else:
            suits = not method.needs_means or d._euclidean_points is not None
        if suits:
            yield Choice(scaling, d, method)


def _measured(data: pd.DataFrame | Distances, kind: str) -> Iterator[tuple[str, Distances]]:
    if isinstance(data, Distances):
        yield "raw", data
        return
    for scaling, metric in _ways_to_measure(data, kind):
        with suppress(InputError):  # as for the log of 0, or the proportions of an empty sample
            yield scaling, as_distances(data, Recipe.of(metric, **SCALINGS[scaling]))


def _ways_to_measure(table: pd.DataFrame, kind: str) -> list[tuple[str, str]]:
    if needs_gower(table) or text_columns(table).any():  # text that is still here is to be measured
        return [("raw", "gower")]
    if kind == "counts":
        by_amount = [(scaling, "bray_curtis") for scaling in ("raw", "root", "log(1 + x)")]
        return [*by_amount, ("raw", "hellinger"), ("raw", "jaccard")]
    if kind == "core" and table.attrs.get("counts", True):
        return [("raw", "hellinger"), ("root", "euclidean"), ("log(1 + x)", "euclidean")]

    scalings = ["standardized", "log"]
    if compare_units(table) != "different":
        scalings.insert(0, "raw")
        if table.shape[1] >= MIN_FOR_SHAPE:
            scalings.append("shape")
    return list(product(scalings, ["euclidean", "manhattan"]))
