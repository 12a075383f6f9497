"""The bootstrap: would another sample have given the same clusters?"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, generator, whole_number
from clusterlab.evidence.resampling import (
    MAX_RESAMPLED,
    SMALLEST_JUDGED,
    Checked,
    checked,
    resamples,
    sampled,
)
from clusterlab.prose.words import count, labels, listing
from clusterlab.results import Account, Finding, Forwarded
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.groups import shared_rows
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import RawTable, Recipe
from clusterlab.trees.agglomerative import as_method
from clusterlab.trees.cuts import Cut, cut_into, usual_cut
from clusterlab.trees.hierarchy import LinkageChoice
from clusterlab.trees.methods import without_noise
from clusterlab.trees.nodes import clades, top_nodes
from clusterlab.trees.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SLACK = 0.1  # the share of a cluster that may differ: none, for a cluster of under ten
MIN_VARIABLES = 5  # to resample
LOYAL = 0.8  # an observation is unstable if it stays with its cluster less often than this

RESAMPLED = {"specimens": "observations", "variables": "variables"}  # the option, in words
UNSCORED = (
    "A score means nothing for a cluster that is very small, "
    "holds nearly every observation, or depends on a tie between equal distances."
)

Replicate = tuple[Ints, Ints]  # the rows drawn, and the children of their tree


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Finding):
    """How often a tree's clusters recur, from `bootstrap`. Lesson 09 teaches it.

    Attributes
    ----------
    tree : Tree
    groups : Series
    k, replicates : int
    resample : str
        What was resampled.
    notes : tuple
        Anything that you should know about the sample and the scaling.
    support : array
        For each merge, how often its cluster recurred. NaN if it is too small to judge.
    group_support : Series
        The same, for each of the k clusters.
    loyalty : Series
        How often each observation stayed with its cluster.
    wanderers : tuple
        The names of those that stayed less than four times in five.

    Methods
    -------
    plot()
    """

    _cut: Cut
    resample: str
    replicates: int
    support: Floats  # for each merge, how often its cluster recurred; NaN if it cannot be judged
    _loyalty: Floats
    notes: tuple[str, ...]

    k = Forwarded[int]("_cut.k")
    groups = Forwarded[pd.Series]("_cut.grouping.groups")

    @property
    def tree(self) -> Tree:
        return Tree(self._cut.tree)

    @property
    def loyalty(self) -> pd.Series:
        """How often each observation stayed with its cluster, of the k."""
        return pd.Series(self._loyalty, self.tree.names, name="loyalty", copy=True)

    @property
    def wanderers(self) -> tuple[Hashable, ...]:
        loyalty = self.loyalty.sort_values(kind="stable")
        return tuple(loyalty.index[loyalty < LOYAL].tolist())

    @property
    def group_support(self) -> pd.Series:
        """How often each of the k clusters recurred; NaN if it cannot be judged."""
        nodes = pd.unique(self._cut.nodes)
        values = np.concatenate([np.full(len(self.tree), np.nan), self.support])[nodes]
        return pd.Series(values, pd.RangeIndex(1, self.k + 1, name="group"), name="support")

    def plot(self) -> "Figure":
        from clusterlab.plots.drawing.figures import figure_of
        from clusterlab.plots.layouts.evidence import bootstrap_picture

        resampled = RESAMPLED[self.resample]
        return figure_of(bootstrap_picture(self._cut, self.support, self._loyalty, resampled))

    @property
    def _account(self) -> Account:
        sizes, support, found = self.groups.value_counts().to_dict(), self.group_support, []
        judged = [
            f"cluster {group} ({count(sizes[group], 'observation')}) in {share:.0%}"
            for group, share in support.dropna().items()
        ]
        if judged:
            found.append(f"Found again: {listing(judged, 8)}.")
        if len(unjudged := support.index[support.isna()]):
            which = f"{'clusters' if len(unjudged) > 1 else 'cluster'} {listing(unjudged, 8)}"
            found.append(f"Not scored: {which}. {UNSCORED}")
        unstable = "No observation often changes cluster."
        if wanderers := listing(labels(self.wanderers)):
            unstable = f"These often change cluster: {wanderers}."
        drawn = f"{count(self.replicates, 'resample')} of the {RESAMPLED[self.resample]}"
        return Account(f"{self.tree.title}, {drawn}", [" ".join(found), unstable, *self.notes])


@with_shared_help
def bootstrap(
    data: Data,
    method: LinkageChoice = "average",
    replicates: int = 1000,
    seed: int = 0,
    *,
    k: int | None = None,
    resample: str = "specimens",
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Bootstrap:
    """Build the tree again from many resamples, and count how often each cluster recurs.

    Lesson 09 teaches it. A cluster can be stable and still be an arbitrary part of a gradient: `assess` tests that.

    Parameters
    ----------
    $data
    $linkage
    replicates : int
        The number of resamples.
    $seed
    k : int, optional
        The number of clusters for which each row's stability is measured. By default, the greatest gap's.
    resample : str
        "specimens" or "variables".
    $recipe

    Returns
    -------
    Bootstrap
        Print it for the result in words.

    See Also
    --------
    assess : Tests whether a table has separate clusters.
    shake : Shows how a dendrogram changes when the data change a little.

    References
    ----------
    $cite_felsenstein

    Examples
    --------
    >>> blobs = cl.datasets.simulated("blobs")[["x", "y"]]
    >>> cl.bootstrap(blobs, replicates=20, k=3).group_support.tolist()
    [1.0, 1.0, 1.0]
    """
    resample = choose("thing to resample", resample, RESAMPLED)
    replicates, random = whole_number("replicates", replicates, 1, 100_000), generator(seed)
    recipe = Recipe.of(metric, standardize, transform)
    sample, _, notes = sampled(checked(data, recipe), MAX_RESAMPLED, random)
    tree = as_method(method, without_noise()).build(as_distances(sample, recipe))
    d, n = tree.distances, len(tree)
    cut = cut_into(tree, usual_cut(tree).k if k is None else k)
    table = _table_to_resample(sample, d) if resample == "variables" else None
    drawn = resamples(d, replicates, random, tree.method.keeps_order, table)
    trees = ((rows, tree.method.quick_merges(distances)) for rows, distances in drawn)
    belongs = clades(tree.children, np.eye(n, dtype=np.int16))[n:].T
    support, loyalty = _recurrence(belongs, cut.numbers - 1, trees)
    parents = np.argsort(tree.children.ravel())[n:] // 2
    unjudged = np.append(tree.heights[parents] == tree.heights[:-1], False)  # only a tie made them
    if resample == "specimens":
        unjudged |= np.minimum(tree.sizes[n:], n - tree.sizes[n:]) < SMALLEST_JUDGED
    support = np.where(unjudged, np.nan, support)
    return Bootstrap(cut, resample, replicates, support, loyalty, notes + d.notes)


def _table_to_resample(given: Checked, d: Distances) -> RawTable:
    if d.points is None or len(d.points.variables) < MIN_VARIABLES:
        raise InputError(
            "Resampling variables needs a table with at least five. Resample the rows."
        )
    if not isinstance(given, Distances):
        return given
    recipe = d.points.recipe
    if recipe.transform or recipe.metric.convert or recipe.metric.mixed:
        raise InputError(
            "Resampling variables needs the raw table. Pass it, with these distances' options."
        )
    return d.points


def recurs(belongs: NDArray[np.int16], children: Ints, slack: float) -> Floats:
    """For each column of 0s and 1s: 1 if the tree has that cluster, 0 if not, NaN if any tree must."""
    sums = clades(children, np.column_stack([belongs, np.ones(len(belongs), belongs.dtype)]))
    sizes = sums[-1, :-1]
    differences = (sums[:, -1:] - 2 * sums[:, :-1]).min(axis=0) + sizes
    found = differences <= slack * np.minimum(sizes, len(belongs) - sizes)
    return np.where((sizes > 1) & (sizes < len(belongs)), found, np.nan)


def _recurrence(
    belongs: NDArray[np.int16], groups: Ints, trees: Iterator[Replicate]
) -> tuple[Floats, Floats]:
    """How often each column of `belongs` recurs, and each observation stays in its one of `groups`."""
    found, stayed = np.zeros((2, belongs.shape[1])), np.zeros((2, len(groups)))
    for rows, children in trees:
        result = recurs(belongs[rows], children, SLACK)
        found += [result == 1, ~np.isnan(result)]
        stayed[0, rows] += _stays(groups[rows], children)
        stayed[1, rows] += 1
    support, loyalty = (hits / np.where(tries, tries, np.nan) for hits, tries in (found, stayed))
    return support, loyalty


def _stays(old: Ints, children: Ints) -> Flags:
    """Cut into as many clusters as were drawn from, and pair new clusters with old at best."""
    kinds, old = np.unique(old, return_inverse=True)
    n, k = len(old), len(kinds)
    new = np.unique(top_nodes(children, n - k)[:n], return_inverse=True)[1]
    shared = shared_rows(old, new)
    return linear_sum_assignment(shared, maximize=True)[1][old] == new
