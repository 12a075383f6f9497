"""One method's clusters for each k, with their sum of squares and their mean silhouette."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError, generator
from clusterlab.partitions.methods import Partition
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.silhouettes import mean_widths, sums_to_clusters
from clusterlab.trees.cuts import best_k, cut_into
from clusterlab.trees.hierarchy import Hierarchy

# A partition is run once for each k, so a table with more rows than these is sampled.
MAX_FOR_QUICK, MAX_FOR_SLOW = 2000, 200
CLEARLY_HIGHER = 0.05  # a smaller difference in mean silhouette often changes with the sample
NO_STRUCTURE = 0.25  # a mean silhouette that tables with no clusters often reach


@dataclass(frozen=True, eq=False)
class Curves:
    groupings: Mapping[int, Grouping]
    within_ss: pd.Series  # from k = 1
    silhouettes: pd.Series  # from k = 2

    @property
    def rows(self) -> int:
        return len(self.groupings[1].numbers)


@lru_cache(maxsize=2)  # they stay the same while the phenon line moves
def curves_of(d: Distances, method: Hierarchy | Partition, most: int, seed: int) -> Curves:
    groupings = _for_each_k(d, method, most, seed)
    labels = {k: grouping.numbers - 1 for k, grouping in groupings.items()}

    square = d.square()
    silhouettes = mean_widths(square, {k: each for k, each in labels.items() if k > 1})
    as_clustered = groupings[1].distances  # k-means takes the roots of squared distances
    squared = np.square(square if as_clustered is d else as_clustered.square(), out=square)
    return Curves(groupings, _within_sums_of_squares(squared, labels), silhouettes)


def _within_sums_of_squares(squared: Floats, clusterings: Mapping[int, Ints]) -> pd.Series:
    """Each observation adds half of its mean squared distance to the members of its cluster."""
    all_labels, totals = list(clusterings.values()), []
    for labels, sums in zip(all_labels, sums_to_clusters(squared, all_labels), strict=True):
        to_own = sums[np.arange(len(labels)), labels] / np.bincount(labels)[labels]
        totals.append(to_own.sum() / 2)
    return pd.Series(totals, list(clusterings), name="WCSS").rename_axis("k")


@lru_cache(maxsize=2)
def sample_for(d: Distances, partition: Partition, seed: int) -> Distances:
    """So few rows that the curves take only a moment."""
    size = MAX_FOR_QUICK if partition.resampled else MAX_FOR_SLOW
    if len(d) <= size:
        return d
    return d.take(np.sort(generator(seed).choice(len(d), size, replace=False)))


@lru_cache(maxsize=2)  # for a table and for its sample
def fits_of(d: Distances, partition: Partition, seed: int) -> Callable[[int], Grouping]:
    """The clusters for any k. Each k is fitted once, whether for the curves or for the screen."""
    return cache(lambda k: partition.group(d, k, seed))


def _for_each_k(
    d: Distances, method: Hierarchy | Partition, most: int, seed: int
) -> dict[int, Grouping]:
    found: dict[int, Grouping] = {}
    for k in range(1, min(len(d) - 1, most) + 1):
        try:
            if isinstance(method, Hierarchy):
                found[k] = cut_into(method, k).grouping
            else:
                found[k] = fits_of(d, method, seed)(k)
        except InputError:  # the table has too few different rows for so many
            if not found:
                raise
            break
    return found


def standing_out(silhouettes: pd.Series) -> int | None:
    """The k at the peak of the curve, unless the curve is low, flat or still rising."""
    if silhouettes.empty:
        return None
    k, peak = best_k(silhouettes), silhouettes.max()
    is_flat = peak - silhouettes.median() < CLEARLY_HIGHER
    is_still_rising = k == silhouettes.index[-1]
    return None if peak <= NO_STRUCTURE or is_flat or is_still_rising else k


def fewest_near_the_best(silhouettes: pd.Series) -> int:
    return int(silhouettes.index[silhouettes > silhouettes.max() - CLEARLY_HIGHER][0])
