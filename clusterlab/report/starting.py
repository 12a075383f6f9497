"""The analysis to start from, which follows from the table's kind."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.report.first_answer import Answer
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.tables.distances import Distances
from clusterlab.tables.variables import (
    compare_units,
)
from clusterlab.trees.tree import Tree

Start = tuple[dict[str, Any], str]  # the choices, and the reason in a sentence
WIDE_RANGE = 1000  # a ratio of values at which the largest few would be all that counted


def suitable_start(loaded: LoadedFile, euclidean: bool | None = None) -> Start:
    """If the method is chosen already, `euclidean` says whether it needs Euclidean distances.

    The choices have no method where UPGMA is the one to use.
    """
    table = loaded.measured(mixed=False)
    if isinstance(table, Distances):
        return {}, ""
    if loaded.needs_gower:
        needing = "gaps" if loaded.gaps else "labels"
        return {"metric": "gower"}, f"Only Gower's distance can take {needing}."

    kind = loaded.reading.table.kind
    values = table.to_numpy(float)
    if kind.abundances and values.min() >= 0:
        choices, why = _for_counts(values, straight=euclidean is not False)
    else:
        choices, why = _for_measurements(table, values)
    if kind.name == "core" and loaded.options.sort and euclidean is None:
        return {"method": "coniss", **choices}, f"CONISS keeps the levels in order. {why}"
    return {"method": "ward", **choices}, why


def reason_for(answer: Answer, start: Tree, why: str) -> str:
    """`why` explains the start, which no longer holds if the first answer is on another scaling."""
    recipe = answer.tree.distances.recipe
    if not recipe or recipe == start.distances.recipe:
        return why
    if recipe.standardize:
        return "The variables are standardized, because the test found its clusters after that."
    return "The variables are not standardized, because the test found its clusters without that."


def _for_counts(values: Floats, straight: bool) -> Start:
    if not values.any(axis=1).all():
        why = "An empty sample has no proportions, so the distance is between the counts' roots."
        return {"transform": "sqrt"}, why
    if straight:
        return {"metric": "hellinger"}, "These are counts, so the distance is Hellinger's."
    if np.isin(values, (0, 1)).all():
        return {"metric": "jaccard"}, "These are presences, so the distance is Jaccard's."
    return {"metric": "bray_curtis"}, "These are counts, so the distance is Bray-Curtis."


def _for_measurements(table: pd.DataFrame, values: Floats) -> Start:
    units = compare_units(table)
    choices: dict[str, Any] = {"standardize": True}
    if units == "different":
        why = "The variables' units differ, so they are standardized."
    elif units == "unstated":
        why = "The variables name no unit that they share, so they are standardized."
    else:
        choices, why = {}, "The variables have one unit, so they are measured as they are."
    if values.min() > 0 and (values.max(axis=0) > WIDE_RANGE * values.min(axis=0)).any():
        why += " Some values are over a thousand times others, so the log transform may suit them."
    return choices, why
