"""The bootstrap: would another sample have given the same groups?"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform

from clusterlab.core import cuts
from clusterlab.core.arrays import Floats, Ints, frozen
from clusterlab.core.distances import Distances, as_distances, measured
from clusterlab.core.errors import InputError, choose, generator, whole_number
from clusterlab.core.methods import build
from clusterlab.core.observations import Observations, as_frame, as_observations
from clusterlab.core.progress import Tick, progress
from clusterlab.core.rules import RULES
from clusterlab.core.showing import Illustrated
from clusterlab.core.tree import Tree, top_nodes
from clusterlab.core.words import count, labels, listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SPECIMENS = 1000
SLACK = 0.1  # the share of a group that may differ: none, for a group of under ten
LOYAL = 0.8  # a specimen wanders if it stays with its group less often than this

Replicate = tuple[Ints, Ints]  # the rows drawn, and the children of their tree


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Illustrated):
    tree: Tree
    k: int
    resample: str
    replicates: int
    support: Floats  # for each merge, how often its group recurred; NaN for the last
    _loyalty: Floats
    notes: tuple[str, ...]

    @property
    def groups(self) -> pd.Series:
        return self.tree.cut(k=self.k)

    @property
    def loyalty(self) -> pd.Series:
        """How often each specimen stayed with its group, of the k."""
        return pd.Series(self._loyalty, self.tree.names, name="loyalty", copy=True)

    @property
    def wanderers(self) -> tuple[Hashable, ...]:
        loyalty = self.loyalty.sort_values(kind="stable")
        return tuple(loyalty.index[loyalty < LOYAL].tolist())

    @property
    def group_support(self) -> pd.Series:
        """How often each of the k groups recurred; for a lone specimen, how often it stood apart."""
        nodes = pd.unique(self.tree.nodes_after(len(self.tree) - self.k))
        values = np.concatenate([self._loyalty, self.support])[nodes]
        return pd.Series(values, pd.RangeIndex(1, self.k + 1, name="group"), name="support")

    def plot(self) -> "Figure":
        from clusterlab.plots.evidence import bootstrap_figure

        return bootstrap_figure(self)

    def __repr__(self) -> str:
        sizes = self.groups.value_counts().to_dict()
        groups = [
            f"group {g} ({count(sizes[g], 'specimen')}) in {share:.0%}"
            for g, share in self.group_support.dropna().items()
        ]
        wander = (
            f"These wander: {listing(labels(self.wanderers))}."
            if self.wanderers
            else "No specimen wanders."
        )
        heading = f"{self.tree.title}, {count(self.replicates, 'resample')} of the {self.resample}"
        return "\n".join(
            [
                heading,
                f"Found again: {listing(groups, 8) or 'one group, trivially'}.",
                wander,
                *self.notes,
            ]
        )


def bootstrap(
    data: Any,
    method: str = "average",
    replicates: int = 1000,
    seed: int = 0,
    *,
    k: int | None = None,
    resample: str = "specimens",
    metric: str | None = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Bootstrap:
    """Rebuild the tree from resampled "specimens" or "variables", and count what recurs.

    Wandering is judged between `k` groups; by default, those at the greatest gap.
    """
    resample = choose("thing to resample", resample, ("specimens", "variables"))
    replicates, random = whole_number("replicates", replicates, 1, 100_000), generator(seed)
    data, _, notes = sampled(data, metric, MOST_SPECIMENS, random)
    tree = build(as_distances(data, metric, standardize, transform), method)
    d, n = tree.distances, len(tree)
    k = cuts.first_k(tree.levels) if k is None else k
    groups = tree.cut(k=k).to_numpy() - 1
    if resample == "variables" and (d.points is None or len(d.points.variables) < 5):
        raise InputError(
            "Resampling variables needs a table with at least five. Resample specimens."
        )
    draw = by_specimens if resample == "specimens" else by_variables
    with progress("Bootstrap", replicates) as tick:
        trees = draw(d, tree.method, replicates, random)
        support, loyalty = recurrence(
            clades(tree.children, np.eye(n, dtype=np.int16))[n:].T, groups, trees, SLACK, tick
        )
    return Bootstrap(
        tree, int(k), resample, replicates, frozen(support), frozen(loyalty), notes + d.notes
    )


def sampled(
    data: Any, metric: str | None, most: int, random: np.random.Generator
) -> tuple[Any, Ints, tuple[str, ...]]:
    """At most so many specimens, their rows, and a note if any were left out."""
    if not isinstance(data, Distances | Observations):
        data = as_frame(data) if str(metric).lower() == "gower" else as_observations(data)
    if len(data) <= most:
        return data, np.arange(len(data)), ()
    rows = np.sort(random.choice(len(data), most, replace=False))
    return (
        data.take(rows),
        rows,
        (f"This rests on a random sample of {most:,} of the {len(data):,} specimens.",),
    )


def by_specimens(
    d: Distances, method: str, replicates: int, random: np.random.Generator
) -> Iterator[Replicate]:
    """A specimen drawn twice counts once: its twin would pull a group together round it."""
    square = d.square()
    for _ in range(replicates):
        rows = np.unique(random.integers(len(d), size=len(d)))
        if len(rows) > 1:
            yield rows, quick_tree(squareform(square[rows][:, rows], checks=False), method)


def by_variables(
    d: Distances, method: str, replicates: int, random: np.random.Generator
) -> Iterator[Replicate]:
    assert d.points
    assert d.metric
    p = len(d.points.variables)
    for _ in range(replicates):
        condensed = measured(d.points.take(columns=random.integers(p, size=p)), d.metric)
        if np.isfinite(condensed).all():  # some metrics are undefined if a row is left empty
            yield np.arange(len(d)), quick_tree(condensed, method)


def quick_tree(condensed: Floats, method: str) -> Ints:
    """Nobody steps through these trees, so SciPy may build them."""
    if method in RULES:
        return hierarchy.linkage(condensed, method)[:, :2].astype(np.intp)
    n = int((2 * len(condensed)) ** 0.5) + 1
    return build(Distances(condensed, pd.RangeIndex(n), "euclidean"), method).children


def clades(children: Ints, leaves: Any) -> Any:
    """For each node, the sum of its leaves' rows."""
    sums = np.concatenate([leaves, leaves[1:]])
    for node, (left, right) in enumerate(children.tolist(), len(leaves)):
        np.add(sums[left], sums[right], out=sums[node])
    return sums


def recurs(belongs: Any, children: Ints, slack: float) -> Floats:
    """For each column of 0s and 1s: 1 if the tree has that group, 0 if not, NaN if any tree must."""
    sums = clades(children, np.column_stack([belongs, np.ones(len(belongs), belongs.dtype)]))
    sizes = sums[-1, :-1]
    differences = (sums[:, -1:] - 2 * sums[:, :-1]).min(axis=0) + sizes
    found = differences <= slack * np.minimum(sizes, len(belongs) - sizes)
    return np.where((sizes > 1) & (sizes < len(belongs)), found, np.nan)


def recurrence(
    belongs: Any, groups: Ints, trees: Iterator[Replicate], slack: float, tick: Tick
) -> tuple[Floats, Floats]:
    """How often each column of `belongs` recurs, and each specimen stays in its one of `groups`."""
    found, stayed = np.zeros((2, belongs.shape[1])), np.zeros((2, len(groups)))
    for rows, children in trees:
        result = recurs(belongs[rows], children, slack)
        found += [result == 1, ~np.isnan(result)]
        stayed[0, rows] += _stays(groups[rows], children)
        stayed[1, rows] += 1
        tick()
    support, loyalty = (hits / np.where(tries, tries, np.nan) for hits, tries in (found, stayed))
    return support, loyalty


def _stays(old: Ints, children: Ints) -> Any:
    """Cut into as many groups as were drawn from, and pair new groups with old at best."""
    kinds, old = np.unique(old, return_inverse=True)
    n, k = len(old), len(kinds)
    new = np.unique(top_nodes(children, n - k)[:n], return_inverse=True)[1]
    shared = np.bincount(old * k + new, minlength=k * k).reshape(k, k)
    return linear_sum_assignment(shared, maximize=True)[1][old] == new
