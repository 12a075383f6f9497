"""The analysis to start from, which follows from the table's kind."""

from typing import NamedTuple

import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.report.first_answer import Answer
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.tables.distances import Distances
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.variables import compare_units
from clusterlab.trees.methods import METHODS, Method
from clusterlab.trees.tree import Tree

WIDE_RANGE = 1000  # a ratio of values at which the largest few would be all that counted


class Start(NamedTuple):
    recipe: Recipe
    method: Method
    why: str


def suitable_start(loaded: LoadedFile) -> Start:
    table = loaded.measured(mixed=False)
    if isinstance(table, Distances):
        return Start(Recipe.of(), METHODS["average"], "")
    if loaded.needs_gower:
        needing = "missing values" if loaded.gaps else "labels"
        why = f"Only Gower's distance can take {needing}."
        return Start(Recipe.of("gower"), METHODS["average"], why)

    kind = loaded.reading.table.kind
    values = table.to_numpy(float)
    if kind.abundances and values.min() >= 0:
        recipe, why = _for_counts(values)
    else:
        recipe, why = _for_measurements(table, values)
    if kind.name == "core" and loaded.options.sort:
        return Start(recipe, METHODS["coniss"], f"CONISS keeps the levels in order. {why}")
    return Start(recipe, METHODS["ward"], why)


def reason_for(answer: Answer, start: Tree, why: str) -> str:
    """`why` explains the start, which no longer holds if the first answer is on another scaling."""
    recipe = answer.tree.distances.recipe
    if not recipe or recipe == start.distances.recipe:
        return why
    if recipe.standardize:
        return "The variables are standardized, because the test found its clusters after that."
    return "The variables are not standardized, because the test found its clusters without that."


def _for_counts(values: Floats) -> tuple[Recipe, str]:
    if not values.any(axis=1).all():
        why = "An empty sample has no proportions, so the distance is between the counts' roots."
        return Recipe.of(transform="sqrt"), why
    return Recipe.of("hellinger"), "These are counts, so the distance is Hellinger's."


def _for_measurements(table: pd.DataFrame, values: Floats) -> tuple[Recipe, str]:
    varies = values.max(axis=0) > values.min(axis=0)
    units = compare_units(table.loc[:, varies] if varies.any() else table)
    why = {
        "different": "The variables' units differ, so they are standardized.",
        "unstated": "The variables name no unit that they share, so they are standardized.",
        "same": "The variables have one unit, so they are measured as they are.",
    }[units]
    if values.min() > 0 and (values.max(axis=0) > WIDE_RANGE * values.min(axis=0)).any():
        why += " Some values are over a thousand times others, so the log transform may suit them."
    return Recipe.of(standardize=units != "same"), why
