"""CONISS: Ward's method for a sequence, in which only neighbours may merge."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.core.arrays import ROUNDING, frozen
from clusterlab.core.distances import as_distances
from clusterlab.core.errors import InputError
from clusterlab.core.matrix import GroupMatrix
from clusterlab.core.merges import Merge
from clusterlab.core.rules import RULES
from clusterlab.core.tree import Tree


def coniss(
    data: Any, *, metric: str | None = None, standardize: bool = False, transform: str | None = None
) -> Tree:
    """Zone rows that are in stratigraphic order. A height is the total sum of squares within zones."""
    d = as_distances(data, metric, standardize, transform)
    if not d.is_euclidean:
        raise InputError(
            f"CONISS adds up squares, so it needs straight-line distances, and these are not: {d.description}. "
            "Use the Euclidean metric or, for counts, Hellinger."
        )
    zones, node = GroupMatrix(d, RULES["ward"]), list(range(len(d)))
    children, increases, tied = [], [], []
    for new_node in range(len(d), 2 * len(d) - 1):
        rows = zones.rows()
        costs = zones.cells[rows[:-1], rows[1:]] / 2  # half a squared Ward distance
        best, *rivals = np.flatnonzero(costs <= costs.min() * (1 + ROUNDING))
        i, j = rows[best : best + 2]
        children.append((node[i], node[j]))
        increases.append(costs[best])
        tied.append(bool(rivals))
        zones.merge(i, j)
        node[i] = new_node
    heights = frozen(np.cumsum(increases))
    return Tree(
        d, "coniss", "CONISS", frozen(np.array(children)), heights, frozen(np.array(tied)), Zoning
    )


class Zoning(Merge):
    """Its matrices hold what joining two zones would add to the sum of squares."""

    rule_name = "ward"

    @property
    def arithmetic(self) -> tuple[str, ...]:  # type: ignore[override]
        before = self.tree.heights[self.index - 1] if self.index else 0
        return (f"sum of squares: {before:.4g} + {self.height - before:.4g} = {self.height:.4g}",)

    def _frame(self, merges: int) -> pd.DataFrame:
        costs = super()._frame(merges) ** 2 / 2
        places = np.arange(len(costs))
        return costs.where(abs(places[:, None] - places) == 1)
