"""CONISS: Ward's method for a sequence, in which only neighbours may merge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.core.linkage import Merge, ward
from clusterlab.docstrings import with_shared_help
from clusterlab.prose.code import Script
from clusterlab.prose.words import decimals
from clusterlab.tables.distances import Data, Distances, as_distances, euclidean_points
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.standard_code import scaling_script
from clusterlab.trees.agglomerative import WARD_IN_R
from clusterlab.trees.fast_search import GroupMatrix
from clusterlab.trees.hierarchy import GAP_RULES, Hierarchy
from clusterlab.trees.merging import MergeStep, Merging, comment_on_ties
from clusterlab.trees.tree import Tree

BROKEN_STICK_IN_R = """
# The broken stick, as in rioja's bstick.
zones <- seq_len(nrow(m))
totals <- 0
squares <- function(rows) sum(m[rows, rows]^2) / (2 * sum(rows))
while (length(live <- unique(zones)) > 1) {
  rises <- sapply(seq_along(live)[-1], function(i) {
    squares(zones %in% live[i - 1:0]) - squares(zones == live[i - 1]) - squares(zones == live[i])
  })
  zones[zones == live[which.min(rises) + 1]] <- live[which.min(rises)]
  totals <- c(totals[1] + min(rises), totals)
}
n <- length(totals) - 1
zones <- which(c(-diff(totals) <= rev(cumsum(totals[1] / n / n:1)), TRUE))[1]
cat("Zones by the broken stick:", zones, "\\n")"""


@with_shared_help
def coniss(
    data: Data,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Tree:
    """Divide a core into zones: Ward's method, in which only neighbouring levels may merge.

    Lesson 10 teaches it. A height is the total sum of squares within zones.

    Parameters
    ----------
    data : table or Distances
        With a row for each level, in order.
    metric : str, optional
        "euclidean" (the default) or, for counts, "hellinger".
    $standardize
    $transform

    Returns
    -------
    Tree
        Its `.cut(k=3)` gives clusters, and its `.plot()` the dendrogram.

    See Also
    --------
    stratigraphy : Shows the zones of a sediment core.
    linkage : Builds a dendrogram by agglomerative hierarchical clustering.

    References
    ----------
    $cite_grimm
    $cite_bennett

    Examples
    --------
    >>> tree = cl.coniss(cl.datasets.pollen_core(), metric="hellinger")
    >>> tree.cut(k=4).is_monotonic_increasing
    True
    """
    return Tree(CONISS.build(as_distances(data, Recipe.of(metric, standardize, transform))))


class Coniss(Merging):
    noun = "zone"
    height_title = "Total sum of squares"
    height_is_distance = False
    root = "right"  # as a core is drawn
    cutting_rules = ("broken_stick", *GAP_RULES, "silhouette")
    keeps_order = True

    def grow(self, d: Distances) -> Hierarchy:
        merges = partial(_merges_of_neighbours, d)
        tree = self.hierarchy(d, merges)
        totals = np.cumsum(tree.heights**2 / 2)  # a merge adds half its squared Ward distance
        return replace(tree, heights=totals, make_step=partial(Zoning, method=self, merges=merges))

    def script(self, tree: Hierarchy, k: int, height: float, table: str) -> Script | None:
        points = euclidean_points(tree.distances)
        script = scaling_script(points, table) if points else None
        return script and script.then(
            *comment_on_ties(tree),
            "neighbours = np.eye(len(X), k=1)  # each level may merge only with the next",
            f'model = AgglomerativeClustering({k}, linkage="ward", connectivity=neighbours)',
            "labels = model.fit_predict(X)",
            imports=[("sklearn.cluster", "AgglomerativeClustering")],
        )

    def in_r(self, tree: Hierarchy, k: int, height: float) -> str:
        return self.loop_in_r(k, barred="row(open) != col(open) + 1") + "\n" + BROKEN_STICK_IN_R


CONISS = Coniss("coniss", "CONISS", r=WARD_IN_R, squared=True, sources=("grimm",))


def _merges_of_neighbours(d: Distances) -> Iterator[Merge]:
    zones = GroupMatrix(d.square() ** 2)
    while len(rows := np.flatnonzero(zones.hidden == 0)) > 1:
        costs = zones.cells[rows[:-1], rows[1:]]
        best, *rivals = np.flatnonzero(costs <= costs.min() * (1 + ROUNDING))
        yield (merge := zones.before(rows[best], rows[best + 1], tied=bool(rivals)))
        zones.merge(merge, ward)


class Zoning(MergeStep):
    """Its matrices hold what joining two zones would add to the sum of squares."""

    @property
    def arithmetic(self) -> tuple[str, ...]:  # type: ignore[override]
        places = decimals(self.height)
        before = round(self.tree.heights[self.index - 1], places) if self.index else 0
        added = round(self.height, places) - before
        total = f"{before:.{places}f} + {added:.{places}f} = {self.height:.{places}f}"
        return (f"sum of squares: {total}",)

    def _square(self, made: int) -> Floats:
        costs = super()._square(made) ** 2 / 2
        places = np.arange(len(costs))
        return np.where(abs(places[:, None] - places) == 1, costs, np.nan)
