"""Divisive clustering (DIANA): split the widest cluster, again and again."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from string import Template
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import check_size
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.hierarchy import Hierarchy, Method, Step
from clusterlab.trees.tree import Tree

MAX_ROWS = 2000  # peeling off one observation at a time takes n³
SPLITTING_IN_R = Template("""# This is cluster::diana(d), written out so that ties go to the lowest rows.
groups <- rep(1, nrow(m))
while (max(groups) < $k) {
  parts <- split(seq_along(groups), groups)
  widths <- sapply(parts, function(rows) if (length(rows) > 1) signif(max(m[rows, rows]), 12) else -1)
  rest <- parts[[which.max(widths)]]
  gone <- NULL
  while (length(rest) > 1) {
    from_gone <- rowSums(m[rest, gone, drop = FALSE]) / max(length(gone), 1)
    pull <- rowSums(m[rest, rest]) / (length(rest) - 1) - from_gone
    if (length(gone) && max(pull) <= 1e-10 * max(widths)) break
    gone <- c(gone, rest[pull >= max(pull) - 1e-10 * max(widths)][1])
    rest <- setdiff(rest, gone)
  }
  groups[gone] <- 0
  groups <- match(groups, unique(groups))
}""")


@with_shared_help
def divisive(
    data: Data,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Tree:
    """Build a tree from the top down, by splitting the widest cluster again and again.

    Lesson 08 teaches it. It equals R's `diana`. A height is the diameter of the cluster that
    splits, and `.steps` run from the first split to the last.

    Parameters
    ----------
    $data
    $recipe

    Returns
    -------
    Tree
        Its `.cut(k=3)` gives clusters, and its `.plot()` the dendrogram.

    See Also
    --------
    linkage : Builds a dendrogram by agglomerative hierarchical clustering.
    step_through : Shows a dendrogram being built one merge at a time.

    References
    ----------
    $cite_kaufman

    Examples
    --------
    >>> cl.divisive([0, 1, 5]).steps[0].height
    5.0
    """
    return Tree(DIVISIVE.build(as_distances(data, Recipe.of(metric, standardize, transform))))


class Divisive(Method):
    top_down = True

    def grow(self, d: Distances) -> Hierarchy:
        check_size("Divisive clustering", len(d), MAX_ROWS)
        n, square = len(d), d.square()
        children = np.zeros((n - 1, 2), np.intp)
        heights, tied = np.zeros(n - 1), np.zeros(n - 1, bool)
        # Widest first, then lowest row. Each entry knows its place among its parent's children.
        waiting = [(-_rounded(square.max()), 0, np.arange(n), np.zeros(1, np.intp))]
        for fork in reversed(range(n - 1)):
            minus_diameter, _, rows, slot = heappop(waiting)
            slot[0], heights[fork] = n + fork, -minus_diameter
            moves = list(splinter(square[np.ix_(rows, rows)]))
            as_wide = bool(waiting) and waiting[0][0] == minus_diameter
            tied[fork] = as_wide or any(move.tied for move in moves)
            leavers = np.isin(np.arange(len(rows)), [move.row for move in moves])
            for side, part in enumerate([rows[leavers == leavers[0]], rows[leavers != leavers[0]]]):
                children[fork, side] = part[0]
                if len(part) > 1:
                    diameter = _rounded(square[np.ix_(part, part)].max())
                    own_slot = children[fork, side : side + 1]
                    heappush(waiting, (-diameter, int(part[0]), part, own_slot))
        return Hierarchy(children, heights, d, self, tied, Split)

    def in_r(self, tree: Hierarchy, k: int, height: float) -> str:
        # diana's merge table is rebuilt from the heights, so it loses the order of level splits.
        if tree.tied.any() or not np.diff(tree.heights).all():
            return SPLITTING_IN_R.substitute(k=k)
        return f"groups <- cutree(as.hclust(cluster::diana(d)), k = {k})"


DIVISIVE = Divisive("divisive", "Divisive (DIANA)", sources=("kaufman",))


class Move(NamedTuple):
    row: int
    from_rest: float  # its mean distance
    from_leavers: float  # NaN for the first to leave
    tied: bool


def splinter(square: Floats) -> Iterator[Move]:
    """The most remote observation leaves; then, one at a time, any that is nearer on average to
    the leavers than to the rest."""
    n, to_all = len(square), square.sum(axis=1)
    to_leavers, stays, slack = np.zeros(n), np.ones(n, bool), ROUNDING * square.max()
    for gone in range(n - 1):
        from_rest, from_leavers = (to_all - to_leavers) / (n - gone - 1), to_leavers / max(gone, 1)
        pull = np.where(stays, from_rest - from_leavers, -np.inf)
        if gone and pull.max() <= slack:
            return
        row, *rivals = np.flatnonzero(pull >= pull.max() - slack)
        tied = n > 2 and bool(rivals)
        yield Move(int(row), from_rest[row], from_leavers[row] if gone else np.nan, tied)
        stays[row] = False
        to_leavers += square[row]


def _rounded(diameter: float) -> float:
    """Without its last digits, so that rounding error makes no gap."""
    return float(f"{diameter:.12g}")


@dataclass(frozen=True, repr=False)
class Departure:
    step: "Split"
    name: Hashable
    from_rest: float
    from_leavers: float  # NaN for the first to leave

    @property
    def working(self) -> str:
        rest, leavers = self.step.written(self.from_rest), self.step.written(self.from_leavers)
        if math.isnan(self.from_leavers):
            return f"leaves first: its mean distance to the others, {rest}, is the greatest"
        return f"follows: on average {leavers} from the new cluster, {rest} from the rest"

    def __repr__(self) -> str:
        return f"{self.name} {self.working}"


class Split(Step):
    @property
    def number(self) -> int:
        return len(self.tree) - 1 - self.index

    @property
    def matrix(self) -> pd.DataFrame:
        """The distances within the cluster that splits."""
        rows = self.tree.rows_of(len(self.tree) + self.index)
        names = self.tree.names[rows]
        return pd.DataFrame(self.tree.distances.between(rows[:, None], rows), names, names)

    @property
    def arithmetic(self) -> tuple[Departure, ...]:
        """Who left, in order, and why."""
        matrix = self.matrix
        return tuple(
            Departure(self, matrix.index[row], float(rest), float(leavers))
            for row, rest, leavers, _ in splinter(matrix.to_numpy())
        )

    def __repr__(self) -> str:
        return self._sentence("Split", "is split from")
