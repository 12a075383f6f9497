"""Is there evidence of groups? docs/verdict.md gives the method and its error rates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from clusterlab.arrays import Floats, Ints
from clusterlab.evidence import decoys
from clusterlab.evidence.valleys import MOST_GROUPS, deepest, separate_groups

NULL_TABLES = 99  # from each of the two models
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Evidence:
    p_value: float
    labels: Ints  # the groups that valleys separate
    observed: Floats  # the share of the sum of squares left within 2, 3, ... groups
    expected: Floats  # the same for each table from the null model that came closer

    @property
    def has_structure(self) -> bool:
        return self.p_value <= SIGNIFICANT

    @property
    def has_groups(self) -> bool:
        return self.has_structure and bool(self.labels.any())


def weigh(values: Floats, random: np.random.Generator, tick: Callable[[], None]) -> Evidence:
    """Does the table cluster more tightly than tables like it, and are there valleys in it?"""
    values = decoys.dithered(values, random)
    observed, results = _statistics(values), []
    for model in (decoys.by_variable, decoys.by_axis):
        draw, tables = model(values), [observed]
        for _ in range(NULL_TABLES):
            tables.append(_statistics(draw(random)))
            tick()
        # Every table, real or not, is judged by the statistic that flatters it most.
        both = np.array(tables)
        scores = ((both - both.mean(axis=0)) / both.std(axis=0).clip(1e-12)).min(axis=1)
        results.append((float((scores <= scores[0]).mean()), np.exp(both[1:, 1:])))
    p_value, closer = max(results, key=lambda result: result[0])
    return Evidence(p_value, separate_groups(values), np.exp(observed[1:]), closer)


def _statistics(values: Floats) -> Floats:
    """The deepest valley, then the log share of the sum of squares within 2, 3, ... groups."""
    ward = hierarchy.linkage(pdist(values), "ward")
    within = np.cumsum(ward[:, 2] ** 2)  # a height squared is twice what its merge adds
    shares = (within / (within[-1] or 1))[::-1][1 : min(MOST_GROUPS, len(values) // 3)]
    return np.array([deepest(values, ward), *np.log(shares.clip(1e-300))])


def outliers(square: Floats) -> Ints:
    """Specimens far from all others: by their neighbours' standards, and by the whole table's."""
    n = len(square)
    if n < 8:
        return np.empty(0, np.intp)
    neighbours = np.argsort(square, axis=1, kind="stable")[:, 1:6]
    reach = square[np.arange(n), neighbours[:, 1]]  # to the second nearest, so a pair counts too
    local = np.median(reach[neighbours], axis=1)
    remote = (reach > 2 * local) & (reach > 1.25 * np.median(squareform(square, checks=False)))
    return np.flatnonzero(remote) if remote.mean() <= 0.2 else np.empty(0, np.intp)


def island(square: Floats) -> Ints:
    """A clump that stands clear of the rest, but is too small for a valley to be significant."""
    single = hierarchy.linkage(squareform(square, checks=False), "single")
    sides = hierarchy.fcluster(single, 2, "maxclust")
    small = sides == np.bincount(sides)[1:].argmin() + 1
    if not 2 < small.sum() <= min(12, len(small) / 2):
        return np.empty(0, np.intp)
    inside, outside = square[small][:, small], square[~small][:, ~small]
    clear = single[-1, 2] > max(inside.max(), 1.25 * np.median(outside))
    return np.flatnonzero(small & clear)
