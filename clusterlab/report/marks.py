"""What marks each cluster: the variables or the species that set it apart."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.prose.words import decimals, labels, rounded
from clusterlab.tables.observations import without_attrs
from clusterlab.tables.profiles import indicators

MAX_MARKS = 3
MARKED = 0.5  # standard deviations between a cluster's mean and the overall mean


class Mark(NamedTuple):
    variable: Hashable
    text: str


def indicator_marks(counts: pd.DataFrame, groups: pd.Series) -> dict[int, list[Mark]]:
    found = indicators(counts, groups)
    ranked = found[found.value > 0].sort_values("value", ascending=False, kind="stable")
    marks = {}
    for number in ranked.group.unique().tolist():
        best = ranked.value[ranked.group == number][:MAX_MARKS]
        marks[number] = [Mark(name, f"{name} ({value:.2f})") for name, value in best.items()]
    return marks


def mean_marks(table: pd.DataFrame, numbers: Ints) -> dict[int, list[Mark]]:
    table = without_attrs(table).select_dtypes("number")
    if table.empty:
        return {}
    values = pd.DataFrame(table.to_numpy(float))  # one block, which is quick however wide it is
    means = values.groupby(numbers).mean()
    z_scores = ((means - values.mean()) / values.std().replace(0, 1)).fillna(0)
    marks = {}
    for number, own, scores in zip(means.index, means.to_numpy(), z_scores.to_numpy(), strict=True):
        strongest = np.argsort(-abs(scores), kind="stable")[:MAX_MARKS]
        marked = [j for j in strongest if abs(scores[j]) >= MARKED]
        marks[number] = [_mean_mark(table.columns[j], own[j], scores[j]) for j in marked]
    return marks


def _mean_mark(variable: Hashable, mean: float, z_score: float) -> Mark:
    side = "high" if z_score > 0 else "low"
    [name] = labels([variable])
    return Mark(variable, f"{side} {name} ({rounded(mean, decimals(10 * abs(mean)))})")
