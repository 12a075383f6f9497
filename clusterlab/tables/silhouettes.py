"""Silhouettes: how much nearer each observation is to its own cluster than to the next."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.tables.groups import means


def silhouette_widths(square: Floats, labels: Ints) -> Floats:
    """`labels` run from 0, with none unused."""
    sizes = np.bincount(labels)
    return widths_from_sums(means(square, labels, len(sizes)).T * sizes, labels)


def sums_to_clusters(square: Floats, clusterings: Sequence[Ints]) -> list[Floats]:
    """For each clustering, every observation's summed distance to each of its few clusters."""
    belongs = [np.eye(labels.max() + 1)[labels] for labels in clusterings]
    ends = np.cumsum([each.shape[1] for each in belongs])
    return np.hsplit(square @ np.hstack(belongs), ends[:-1])  # one pass through the matrix


def widths_from_sums(sums: Floats, labels: Ints) -> Floats:
    rows = np.arange(len(labels))
    sizes = np.bincount(labels)
    to_own = sums[rows, labels] / (sizes[labels] - 1).clip(1)
    to_each = sums / sizes
    to_each[rows, labels] = np.inf
    to_next = to_each.min(axis=1)
    scored = (sizes[labels] > 1) & (to_own != to_next)  # the others get 0
    return np.divide(
        to_next - to_own, np.maximum(to_own, to_next), out=np.zeros(len(rows)), where=scored
    )


def mean_widths(square: Floats, clusterings: Mapping[int, Ints]) -> pd.Series:
    """The mean silhouette of each clustering, by its number of clusters."""
    all_labels = list(clusterings.values())
    all_sums = sums_to_clusters(square, all_labels) if all_labels else []
    widths = [each.mean() for each in map(widths_from_sums, all_sums, all_labels)]
    return pd.Series(widths, list(clusterings), float).rename_axis("k")
