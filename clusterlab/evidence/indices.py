"""Scores for a clustering. For all three, higher is better."""

from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import Floats, Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.groups import Groups, aligned, in_a_group, means
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Points, Recipe
from clusterlab.tables.silhouettes import silhouette_widths

Specimens = TypeVar("Specimens", Distances, Points)


@with_shared_help
def calinski_harabasz(
    data: Data,
    groups: Groups,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> float:
    """Score clusters by the variance between them over that within them. Higher is better.

    Lesson 07 teaches it. Noise, labelled −1, is left out.

    Parameters
    ----------
    $data
    $groups
    $recipe

    Returns
    -------
    float
        Infinite if no cluster has any spread.

    See Also
    --------
    silhouette : Measures how well each observation fits its cluster.
    dunn : Compares the smallest gap between clusters with the largest diameter.
    sklearn.metrics.calinski_harabasz_score : The same index in scikit-learn.

    References
    ----------
    $cite_calinski

    Examples
    --------
    >>> round(cl.calinski_harabasz([0, 1, 9, 10], [1, 1, 2, 2]))
    162
    """
    recipe = Recipe.of(metric, standardize, transform)
    if isinstance(data, Distances) or not recipe.metric.euclidean:
        d, labels = _grouped("Calinski-Harabasz", as_distances(data, recipe), groups)
        squares = d.square() ** 2
        total = within_sum_of_squares(squares, np.zeros_like(labels))
        within = within_sum_of_squares(squares, labels)
    else:
        points, labels = _grouped("Calinski-Harabasz", recipe.points(data), groups)
        values = points.values
        total = ((values - values[0]).var(axis=0) * len(values)).sum()
        # Measured from each cluster's first member, so that equal rows give exactly 0.
        values = values - values[np.unique(labels, return_index=True)[1]][labels]
        within = ((values - means(values, labels, labels.max() + 1)[labels]) ** 2).sum()
    n, k = len(labels), labels.max() + 1
    return _ratio("Calinski-Harabasz", (total - within) / (k - 1), within / (n - k))


@with_shared_help
def dunn(
    data: Data,
    groups: Groups,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> float:
    """Score clusters by the smallest distance between two, over the largest within one.

    Higher is better. Lesson 07 teaches it. Noise, labelled −1, is left out.

    Parameters
    ----------
    $data
    $groups
    $recipe

    Returns
    -------
    float
        Infinite if no cluster has any spread.

    See Also
    --------
    silhouette : Measures how well each observation fits its cluster.
    calinski_harabasz : Compares the spread between clusters with the spread within them.

    References
    ----------
    $cite_dunn

    Examples
    --------
    >>> cl.dunn([0, 1, 9, 10], [1, 1, 2, 2])
    8.0
    """
    everyone = as_distances(data, Recipe.of(metric, standardize, transform))
    d, labels = _grouped("Dunn's index", everyone, groups)
    together = squareform(labels[:, None] == labels, checks=False)
    return _ratio("Dunn's index", d.condensed[~together].min(), d.condensed[together].max())


@with_shared_help
def silhouette(
    data: Data,
    groups: Groups,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> pd.Series:
    """Score how much nearer each observation is to its own cluster than to the next.

    Lesson 07 teaches it.

    Parameters
    ----------
    $data
    $groups
    $recipe

    Returns
    -------
    Series
        From −1 to 1, where higher is better. It is 0 for an observation that is alone, and NaN for
        noise.

    See Also
    --------
    how_many : Scores each number of clusters.
    dunn : Compares the smallest gap between clusters with the largest diameter.
    sklearn.metrics.silhouette_samples : The same values in scikit-learn.

    References
    ----------
    $cite_rousseeuw

    Examples
    --------
    >>> cl.silhouette([0, 1, 9, 10], [1, 1, 2, 2]).round(2).tolist()
    [0.89, 0.88, 0.88, 0.89]
    """
    everyone = as_distances(data, Recipe.of(metric, standardize, transform))
    d, labels = _grouped("The silhouette", everyone, groups)
    widths = np.full(len(everyone), np.nan)
    widths[in_a_group(groups, everyone.names)] = silhouette_widths(d.square(), labels)
    return pd.Series(widths, everyone.names, name="silhouette")


def within_sum_of_squares(squares: Floats, labels: Ints) -> float:
    """A cluster's sum of squares is the sum of the squared distances of its pairs, over its size."""
    sizes = np.bincount(labels)
    to_own = means(squares, labels, len(sizes))[labels, np.arange(len(labels))]
    return float(to_own.sum() / 2)


def _grouped(index: str, data: Specimens, groups: Groups) -> tuple[Specimens, Ints]:
    """The observations that are in a cluster, and their clusters as 0, 1, 2 and so on."""
    rows = np.flatnonzero(in_a_group(groups, data.names))
    labels = pd.factorize(aligned(groups, data.names).to_numpy()[rows])[0]
    if labels.max(initial=0) == 0:
        raise InputError(
            f"{index} is undefined for one cluster: there is no other to compare it with."
        )
    if labels.max() == len(labels) - 1:
        raise InputError(f"{index} is undefined when every observation is a cluster of its own.")
    return data if len(rows) == len(data) else data.take(rows), labels


def _ratio(index: str, between: float, within: float) -> float:
    if within == between == 0:
        raise InputError(
            f"{index} is undefined (0 / 0): identical observations are in different clusters."
        )
    return float(between / within) if within else np.inf
