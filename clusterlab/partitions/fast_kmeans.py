"""k-means on large tables: the steps of `core.kmeans` with less work, and a run with no steps."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.core import kmeans as core
from clusterlab.tables.groups import means

BLOCK = 8192  # rows measured at a time, so that no n-by-k matrix is held


def kmeans_large(points: Floats, seeds: Floats) -> Iterator[core.Step]:
    """An observation is measured again only once the centres have moved enough to use up its lead:
    the margin by which its own centre was nearer than any other."""
    centres, k = seeds, len(seeds)
    groups, leads = np.full(len(points), core.NO_GROUP), np.zeros(len(points))
    while True:
        old_groups, groups = groups, groups.copy()
        unsure = np.flatnonzero(leads <= 0)
        for rows in np.split(unsure, range(BLOCK, len(unsure), BLOCK)):
            groups[rows], leads[rows] = _nearest(points.take(rows, axis=0), centres)
        yield core.Step("assign", groups, centres)
        if np.array_equal(groups, old_groups):
            return
        for empty in core.empty_groups(groups, k):
            groups, centres = core.reseed(points, groups, centres, empty)
            leads[:] = 0
            yield core.Step("reseed", groups, centres)
        old_centres, centres = centres, means(points, groups, k)
        shifts = np.linalg.norm(centres - old_centres, axis=1)
        leads -= (shifts + shifts.max())[groups]
        yield core.Step("move", groups, centres)


def _nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    apart = cdist(centres, points, "sqeuclidean")
    least = apart.min(axis=0)
    groups = (apart <= least * (1 + ROUNDING)).argmax(axis=0)
    apart[groups, np.arange(len(points))] = np.inf
    return groups, np.sqrt(apart.min(axis=0)) * (1 - 1e-6) - np.sqrt(least)  # a near tie is no lead


def nearly_converged(points: Floats, seeds: Floats) -> tuple[float, tuple[int, ...]]:
    """The sum of squares and the clusters' sizes once the centroids have almost stopped moving."""
    # Imported here, because that takes longer than clustering a small table does.
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the caller checks the best run
        fit = KMeans(len(seeds), init=seeds, n_init=1).fit(points)
    return float(fit.inertia_), cluster_sizes(fit.labels_)


def cluster_sizes(labels: Ints) -> tuple[int, ...]:
    """In order of first appearance, as clusters are numbered."""
    return tuple(np.bincount(labels)[pd.unique(labels)].tolist())
