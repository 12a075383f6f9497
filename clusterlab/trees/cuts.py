"""Cutting a tree with a phenon line: where the line goes, and the clusters that it gives.

Every cut keeps the first so many merges and undoes the rest. `tree.levels[m]` is the lowest line
that keeps merge m. Where every observation has a cluster, k alone decides a cut. In a density tree
the height also says who is noise, so several cuts may have the same k.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING, Floats, Ints, frozen
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.prose.code import Call, Script
from clusterlab.prose.words import count, listing
from clusterlab.tables.distances import options_of
from clusterlab.tables.grouping import Grouping, Procedure
from clusterlab.tables.groups import by_first_appearance
from clusterlab.tables.observations import Observations
from clusterlab.tables.silhouettes import mean_widths
from clusterlab.trees.hierarchy import Hierarchy

RULES = {
    "greatest_gap": "Greatest gap",
    "first_long_gap": "First long gap",
    "silhouette": "Best silhouette",
    "broken_stick": "Broken stick",
}

MAX_SCORED = 10  # clusters, among which the silhouette chooses
HEADROOM = 1.08  # the top of the height axis, as a multiple of the last merge
HIGHEST_LINE = 1e300  # in place of infinity, which cannot be drawn
MAX_EXTRA_PLACES = 12  # to which a height is written, beyond those of the distances


@dataclass(frozen=True)
class Cut(Procedure):
    """A tree, and the phenon line that cuts it."""

    tree: Hierarchy
    k: int
    height: float

    @property
    def merges_kept(self) -> int:
        """An observation that is noise is a branch of its own, but is not a cluster."""
        branches = self.k + int(self.tree.noise_at(self.height).sum())
        return len(self.tree) - branches

    @cached_property
    def nodes(self) -> Ints:
        """The highest node above each observation that lies below the line."""
        return frozen(self.tree.nodes_after(self.merges_kept))

    @property
    def numbers(self) -> Ints:
        return by_first_appearance(self.nodes, self.tree.noise_at(self.height))

    @property
    def grouping(self) -> Grouping:
        numbers = self.numbers
        clusters, first_rows = np.unique(numbers, return_index=True)
        colours = self.tree.colours[self.nodes[first_rows[clusters > 0]]]
        return Grouping(numbers, self.tree.distances, self, colours.tolist())

    @property
    def is_level(self) -> bool:
        """Whether a horizontal line gives these clusters. Between tied merges it has no room."""
        return k_at(self.tree, self.height) == self.k

    def decimal_places(self) -> int | None:
        """The fewest at which the height, as written, still gives this cut. None if no line does."""
        fewest = max(0, self.tree.distances.decimals - 1)
        for places in range(fewest, fewest + MAX_EXTRA_PLACES + 1):
            as_written = replace(self, height=float(f"{self.height:.{places}f}"))
            if as_written.is_level and as_written.merges_kept == self.merges_kept:
                return places
        return None

    @property
    def keeps_order(self) -> bool:
        return self.tree.method.keeps_order

    def place(self, new: Observations) -> Ints:
        return self.tree.method.place(self.tree, self.numbers, self.height, new)

    def summary(self) -> str:
        method = self.tree.method
        clusters = count(self.k, method.noun)
        return f"A tree was built by {method.described(self.height)}, and cut into {clusters}."

    def details(self) -> Sequence[str]:
        ties = int(self.tree.tied.sum())
        return [f"The order of the rows decided {count(ties, 'tie')}."] if ties else []

    def sources(self) -> Sequence[str]:
        return self.tree.method.sources

    def call(self) -> Call:
        method = self.tree.method
        line = {"k": self.k} if method.places_everyone else {"height": float(self.height)}
        return replace(method.call(options_of(self.tree.distances)), cut=line)

    def standard_script(self, table: str) -> Script | None:
        return self.tree.method.script(self.tree, self.k, self.height, table)

    def r(self) -> str:
        return self.tree.method.in_r(self.tree, self.k, self.height)

    def r_place(self) -> str:
        return self.tree.method.r_place


def k_at(tree: Hierarchy, height: float) -> int:
    if not isinstance(height, Real) or not height >= 0:  # which refuses NaN too
        raise InputError(f"The height of a cut must be a number, 0 or more, not {height!r}.")
    height = float(min(height, HIGHEST_LINE))
    branches = 1 + (tree.levels > height * (1 + ROUNDING)).sum()
    return int(branches - tree.noise_at(height).sum())


def cut_at(tree: Hierarchy, height: float) -> Cut:
    return Cut(tree, k_at(tree, height), float(min(height, HIGHEST_LINE)))


def cut_into(tree: Hierarchy, k: int) -> Cut:
    """With the line in the middle of the gap that gives k clusters."""
    k = whole_number("k, the number of clusters,", k, 1, len(tree))
    if not tree.method.places_everyone:
        return Cut(tree, k, RadiusGaps(tree).best_for(k))
    bounds = np.concatenate([[0], tree.levels, [tree.levels[-1] * HEADROOM]])
    return Cut(tree, k, float(bounds[-k - 1] + bounds[-k]) / 2)


def nearest_cut(tree: Hierarchy, k: int) -> Cut:
    """Into k clusters, or as near to that as this tree allows."""
    k = max(k, 1)
    if tree.method.places_everyone:
        return cut_into(tree, min(k, len(tree)))
    return cut_into(tree, min(RadiusGaps(tree).possible_ks, key=lambda each: abs(each - k)))


def usual_cut(tree: Hierarchy) -> Cut:
    """Where to start when nobody says."""
    if not tree.method.places_everyone:
        return cut_at(tree, RadiusGaps(tree).most_stable)
    if not np.ptp(tree.levels):
        return cut_into(tree, 1)
    return cut_by(tree, tree.method.usual_rule)


def cut_by(tree: Hierarchy, rule: str) -> Cut:
    if not tree.method.places_everyone:
        rule = choose("rule for a density tree", rule, tree.method.cutting_rules)
        return cut_at(tree, RadiusGaps(tree).by_rule(rule))
    return cut_at(tree, cut_into(tree, k_by_rule(tree, rule)).height)


def k_by_rule(tree: Hierarchy, rule: str) -> int:
    """The greatest gap between merges; the lowest gap that is at least half as long; the best
    mean silhouette; or the zones before the first split that does no better than the broken stick."""
    rule = choose("rule", rule, RULES)
    if rule == "silhouette":
        if (silhouettes := mean_silhouettes(tree)).empty:
            raise InputError("No line cuts this tree into clusters that a silhouette can score.")
        return best_k(silhouettes)
    if rule == "broken_stick":
        reductions, stick = broken_stick(tree)
        return 1 + int(np.append(reductions > stick * (1 + ROUNDING), False).argmin())
    levels = tree.levels
    gaps = np.diff(levels)
    if not gaps.any():
        raise InputError(
            "This tree has no gap between merges, so no gap rule can place the line. "
            "Cut it by k or by height."
        )
    slack = min(ROUNDING * levels[-1], gaps.max() / 4)
    if rule == "greatest_gap":
        gap = np.flatnonzero(gaps >= gaps.max() - slack)[-1]  # of equals, the fewest clusters
    else:
        gap = np.flatnonzero(gaps >= gaps.max() / 2 - slack)[0]
    return len(levels) - int(gap)


def broken_stick(tree: Hierarchy) -> tuple[Floats, Floats]:
    """What each split takes off the sum of squares, and what it would if the total were a stick
    broken at random: the longest of n pieces is expected to be 1 + 1/2 + ... + 1/n times their mean."""
    if "broken_stick" not in tree.method.cutting_rules:
        raise InputError("The broken stick counts the zones of a CONISS tree, and suits no other.")
    totals, n = np.append(tree.heights[::-1], 0), len(tree.heights)
    return -np.diff(totals), totals[0] / n * np.cumsum(1 / np.arange(n, 0, -1))[::-1]


def mean_silhouettes(
    tree: Hierarchy, allowed: Callable[[Ints], bool] = lambda _: True
) -> pd.Series:
    """By the number of clusters, for the cuts that are `allowed`. Empty if there are none."""
    cuts = [cut_into(tree, k) for k in range(2, min(MAX_SCORED, len(tree) - 1) + 1)]
    numbers = {cut.k: cut.numbers for cut in cuts if cut.is_level}
    labels = {k: each - 1 for k, each in numbers.items() if allowed(each)}
    return mean_widths(tree.distances.square(), labels)


def best_k(scores: pd.Series) -> int:
    return int(scores.index[int(scores.argmax())])


class RadiusGaps:
    """The stretches of a density tree's height within which no cluster changes."""

    def __init__(self, tree: Hierarchy) -> None:
        assert tree.cores is not None
        cores = np.sort(tree.cores)
        self.bottoms = np.unique(np.concatenate([[0], tree.levels, cores]))
        tops = np.append(self.bottoms[1:], self.bottoms[-1] * HEADROOM)
        self.middles = (self.bottoms + tops) / 2

        # Each core point starts a cluster, and each merge makes one of two.
        lines = self.middles * (1 + ROUNDING)
        self.ks = cores.searchsorted(lines, "right") - tree.levels.searchsorted(lines, "right")
        # A good gap is wide, and leaves few observations as noise.
        self.merits = (tops - self.bottoms) * cores.searchsorted(self.middles) ** 2.0

    @property
    def possible_ks(self) -> list[int]:
        return np.unique(self.ks[self.ks > 0]).tolist()

    @property
    def most_stable(self) -> float:
        """The middle of the best gap, with two clusters or more if any has them."""
        return float(self.middles[np.lexsort((self.merits, self.ks > 1))[-1]])

    def best_for(self, k: int) -> float:
        if k not in self.ks:
            choices = listing(self.possible_ks, 12)
            raise InputError(f"No radius gives {k} clusters. This tree can give {choices}.")
        return float(self.middles[np.where(self.ks == k, self.merits, -1).argmax()])

    def by_rule(self, rule: str) -> float:
        """The longest gaps lie under the last noise points, with one cluster. So only those with more count."""
        if self.ks.max() < 2:
            raise InputError("No radius gives two clusters, so no gap rule can place the line.")
        merits = np.where(self.ks > 1, self.merits, 0)
        enough = merits.max() / (1 if rule == "greatest_gap" else 2)
        return float(self.middles[np.flatnonzero(merits >= enough)[0]])

    def range_around(self, height: float) -> tuple[float, float]:
        """The radii around this one that give as many clusters."""
        bounds = np.append(self.bottoms, np.inf)
        here = int(bounds.searchsorted(height * (1 + ROUNDING), side="right")) - 1
        others = np.flatnonzero(self.ks != self.ks[here])
        below = others[others < here].max(initial=-1)
        above = others[others > here].min(initial=len(self.ks))
        return float(bounds[below + 1]), float(bounds[above])
