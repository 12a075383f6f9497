"""Where to draw the phenon line.

Every cut keeps the first so many merges and undoes the rest, so each function here deals in k,
the number of clusters. `levels[m]` is the lowest line that keeps merge m.
"""

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.errors import InputError, choose
from clusterlab.tables.silhouettes import mean_widths

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree

GAP_RULES = ("greatest_gap", "first_long_gap")
RULES = {
    "greatest_gap": "Greatest gap",
    "first_long_gap": "First long gap",
    "silhouette": "Best silhouette",
    "broken_stick": "Broken stick",
}
MAX_SCORED = 10  # clusters, among which the silhouette chooses
HEADROOM = 1.08  # the top of the height axis, as a multiple of the last merge


def k_at_height(levels: Floats, height: float) -> int:
    if not isinstance(height, Real) or height != height or height < 0:
        raise InputError(f"The height of a cut must be a number, 0 or more, not {height!r}.")
    return 1 + int((levels > float(min(height, 1e300)) * (1 + ROUNDING)).sum())


def broken_stick(tree: "Tree") -> tuple[Floats, Floats]:
    """What each split takes off the sum of squares, and what it would if the total were a stick
    broken at random: the longest of n pieces is expected to be 1 + 1/2 + ... + 1/n times their mean."""
    if "broken_stick" not in tree._family.rules:
        raise InputError("The broken stick counts the zones of a CONISS tree, and suits no other.")
    totals, n = np.append(tree.heights[::-1], 0), len(tree.heights)
    return -np.diff(totals), totals[0] / n * np.cumsum(1 / np.arange(n, 0, -1))[::-1]


def k_by_rule(tree: "Tree", rule: str) -> int:
    """The greatest gap between merges; the lowest gap that is at least half as long; the best
    mean silhouette; or the zones before the first split that does no better than the broken stick."""
    rule = choose("rule", rule, RULES)
    if rule == "silhouette":
        return best_k(mean_silhouettes(tree))
    if rule == "broken_stick":
        reductions, stick = broken_stick(tree)
        return 1 + int(np.append(reductions > stick * (1 + ROUNDING), False).argmin())
    levels = tree._levels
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


def mean_silhouettes(tree: "Tree", allowed: Callable[[Ints], bool] = lambda _: True) -> pd.Series:
    """By the number of clusters, for the cuts that are `allowed`."""
    if "silhouette" not in tree._family.rules:
        raise InputError("The silhouette needs every observation in a cluster. Use a gap rule.")
    ks = range(2, min(MAX_SCORED, len(tree) - 1) + 1)
    # Between tied merges there is no room for a line.
    found = {k: tree._numbers_at(k, 0) for k in ks if tree._k_at(tree._height_for(k)) == k}
    possible = [k for k, numbers in found.items() if allowed(numbers)]
    if not possible:
        raise InputError("No line cuts this tree into clusters that a silhouette can score.")
    return mean_widths(tree.distances.square(), {k: found[k] - 1 for k in possible})


def best_k(scores: pd.Series) -> int:
    return int(scores.index[int(scores.argmax())])


def height_for_k(levels: Floats, k: int) -> float:
    """The middle of the gap that gives k clusters. Where merges tie, that gap has no width."""
    bounds = np.concatenate([[0], levels, [levels[-1] * HEADROOM]])
    return float(bounds[-k - 1] + bounds[-k]) / 2


def places_for(tree: "Tree", k: int, height: float) -> int | None:
    """The decimal places at which this height, as written, still gives k clusters. None if no line does."""
    fewest, kept = max(0, tree.distances._decimals - 1), tree._merges_kept(k, height)
    for places in range(fewest, fewest + 13):
        written = float(f"{height:.{places}f}")
        if tree._k_at(written) == k and tree._merges_kept(k, written) == kept:
            return places
    return None
