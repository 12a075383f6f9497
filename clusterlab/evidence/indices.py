"""Scores for a grouping. For all three, higher is better."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.groups import as_labels, means, members
from clusterlab.tables.recipe import Recipe


def calinski_harabasz(
    data: Any, groups: Any, *, standardize: bool = False, transform: str | None = None
) -> float:
    """Variance between groups over variance within them. Infinite if no group has any spread."""
    recipe = Recipe.of(None, standardize, transform)
    if isinstance(data, Distances):
        labels = _labels("Calinski-Harabasz", groups, data.names)
        squares = as_distances(data, recipe).square() ** 2
        total = squares.sum() / len(labels) / 2
        within = sum(squares[np.ix_(rows, rows)].sum() / len(rows) / 2 for rows in members(labels))
    else:
        points = recipe.points(data)
        labels, values = _labels("Calinski-Harabasz", groups, points.names), points.values
        total = ((values - values[0]).var(axis=0) * len(values)).sum()
        # Measured from each group's first member, so that equal rows give exactly 0.
        values = values - values[np.unique(labels, return_index=True)[1]][labels]
        within = ((values - means(values, labels, labels.max() + 1)[labels]) ** 2).sum()
    n, k = len(labels), labels.max() + 1
    return _ratio("Calinski-Harabasz", (total - within) / (k - 1), within / (n - k))


def dunn(data: Any, groups: Any) -> float:
    """The smallest distance between groups over the largest within one."""
    d = as_distances(data)
    labels = _labels("Dunn's index", groups, d.names)
    together = np.concatenate([labels[row + 1 :] == label for row, label in enumerate(labels)])
    return _ratio("Dunn's index", d.condensed[~together].min(), d.condensed[together].max())


def silhouette(data: Any, groups: Any) -> pd.Series:
    """For each specimen, (b − a) / max(a, b): a is its mean distance to the rest of its group,
    and b that to the nearest other group. A specimen on its own scores 0."""
    d = as_distances(data)
    labels = _labels("The silhouette", groups, d.names)
    rows, sizes, square = np.arange(len(d)), np.bincount(labels), d.square()
    sums = np.column_stack([square[group].sum(axis=0) for group in members(labels)])
    a = sums[rows, labels] / (sizes[labels] - 1).clip(1)
    sums[rows, labels] = np.inf
    b = (sums / sizes).min(axis=1)
    scored = (sizes[labels] > 1) & (a != b)
    widths = np.divide(b - a, np.maximum(a, b), out=np.zeros(len(d)), where=scored)
    return pd.Series(widths, d.names, name="silhouette")


def _labels(index: str, groups: Any, names: pd.Index) -> Ints:
    labels = as_labels(groups, names)
    if labels.max() == 0:
        raise InputError(
            f"{index} is undefined for one group: there is no other to compare it with."
        )
    if labels.max() == len(labels) - 1:
        raise InputError(f"{index} is undefined when every specimen is a group of its own.")
    return labels


def _ratio(index: str, between: float, within: float) -> float:
    if within == between == 0:
        raise InputError(
            f"{index} is undefined (0 / 0): identical specimens are in different groups."
        )
    return float(between / within) if within else np.inf
