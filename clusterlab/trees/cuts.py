"""Where to draw the phenon line.

Every cut keeps the first so many merges and undoes the rest, so each function here deals in k,
the number of groups. `levels[m]` is the lowest line that keeps merge m.
"""

from numbers import Real
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.errors import InputError, choose

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree

GAP_RULES = ("greatest_gap", "first_long_gap")
HEADROOM = 1.08  # the top of the height axis, as a multiple of the last merge


def k_at_height(levels: Floats, height: float) -> int:
    if not isinstance(height, Real) or height != height or height < 0:
        raise InputError(f"The height of a cut must be a number, 0 or more, not {height!r}.")
    return 1 + int((levels > float(min(height, 1e300)) * (1 + ROUNDING)).sum())


def k_by_rule(levels: Floats, rule: str) -> int:
    """The greatest gap between merges, or the lowest gap that is at least half as long."""
    rule = choose("gap rule", rule, GAP_RULES)
    gaps = np.diff(levels)
    if not gaps.any():
        raise InputError(
            "This tree has no gap between merges, so no gap rule can place the line. "
            "Cut it by k or by height."
        )
    slack = min(ROUNDING * levels[-1], gaps.max() / 4)
    if rule == "greatest_gap":
        gap = np.flatnonzero(gaps >= gaps.max() - slack)[-1]  # of equals, the fewest groups
    else:
        gap = np.flatnonzero(gaps >= gaps.max() / 2 - slack)[0]
    return len(levels) - int(gap)


def height_for_k(levels: Floats, k: int) -> float:
    """The middle of the gap that gives k groups. Where merges tie, that gap has no width."""
    bounds = np.concatenate([[0], levels, [levels[-1] * HEADROOM]])
    return float(bounds[-k - 1] + bounds[-k]) / 2


def places_for(tree: "Tree", k: int, height: float) -> int | None:
    """The decimal places at which this height, as written, still gives k groups. None if no line does."""
    fewest, kept = max(0, tree.distances.decimals - 1), tree.merges_kept(k, height)
    for places in range(fewest, fewest + 13):
        written = float(f"{height:.{places}f}")
        if tree.k_at(written) == k and tree.merges_kept(k, written) == kept:
            return places
    return None
