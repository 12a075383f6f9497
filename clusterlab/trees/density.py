"""Single linkage that discounts sparse observations. Its phenon line is DBSCAN's radius."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from string import Template

import numpy as np

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.core.linkage import Merge, single
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, whole_number
from clusterlab.prose.code import Call, Script
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import Observations
from clusterlab.tables.predict import distances_to
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.standard_code import distances_script
from clusterlab.trees.fast_search import search, single_linkage
from clusterlab.trees.hierarchy import GAP_RULES, Hierarchy, Method
from clusterlab.trees.merging import Merging
from clusterlab.trees.tree import DensityTree, Tree

MAX_NEIGHBOURS = 100
TINY_RADIUS = 1e-300  # DBSCAN refuses a radius of 0
CORE_POINTS_IN_R = Template("""# DBSCAN's core points, by single linkage on mutual reachability. The rest are noise, -1.
radius <- $radius * (1 + 1e-10)
neighbours <- $neighbours
core <- apply(m, 1, sort)[neighbours, ]
groups <- cutree(hclust(as.dist(pmax(m, outer(core, core, pmax))), "single"), h = radius)
groups <- match(groups, unique(groups[core <= radius]), nomatch = -1)""")

PLACING_IN_R = """is_core <- rowSums(apart <= radius) + (apply(apart, 1, min) > 0) >= neighbours
apart[, groups == -1] <- Inf
ifelse(is_core & apply(apart, 1, min) <= radius, groups[apply(apart, 1, which.min)], -1)"""


@with_shared_help
def density(
    data: Data,
    neighbours: int = 5,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Tree:
    """Build a density tree, which finds clusters of any shape and labels the rest as noise.

    Lesson 13 teaches it. Cut at a height, it gives DBSCAN's clusters of core points for that
    radius, and −1 for noise.

    Parameters
    ----------
    $data
    $neighbours
    $recipe

    Returns
    -------
    Tree
        It also has `.cores`: the radius at which each observation becomes a core point.

    See Also
    --------
    linkage : Builds a dendrogram by agglomerative hierarchical clustering.
    sklearn.cluster.DBSCAN : One cut of this tree, with the border points added.
    sklearn.cluster.HDBSCAN : Chooses clusters from this tree at different heights.

    References
    ----------
    $cite_ester
    $cite_campello

    Examples
    --------
    >>> cl.density([0, 1, 2, 50], neighbours=2).cut(height=1.5).tolist()
    [1, 1, 1, -1]
    """
    method = replace(DENSITY, neighbours=neighbours)
    return DensityTree(method.build(as_distances(data, Recipe.of(metric, standardize, transform))))


@dataclass(frozen=True)
class Density(Merging):
    neighbours: int = 5  # DBSCAN's min_samples

    height_title = "Radius"
    cutting_rules = GAP_RULES
    places_everyone = False
    r_place = PLACING_IN_R

    def grow(self, d: Distances) -> Hierarchy:
        """Single linkage on mutual reachability: no distance is less than either core distance."""
        square = d.square()
        cores = _core_distances(square, self.neighbours)
        joins = single_linkage(_stretched(square, cores))
        tree = self.hierarchy(d, partial(_merges_by_reach, d, cores), joins)
        # Ties are the rule here, since an observation reaches all its neighbours at once. They change no cut.
        return replace(tree, tied=np.zeros_like(tree.tied), cores=cores)

    def place(self, tree: Hierarchy, numbers: Ints, height: float, new: Observations) -> Ints:
        """As for the old observations: it must be a core point, and within reach of a cluster."""
        assert tree.distances.points
        placed = []
        for apart in distances_to(tree.distances.points, new):
            within = apart <= height * (1 + ROUNDING)
            itself = apart.min(axis=1) > 0  # unless it is one of the old, and counted already
            is_core = within.sum(axis=1) + itself >= self.neighbours
            nearest = np.where(numbers > 0, apart, np.inf).argmin(axis=1)
            reached = within[np.arange(len(apart)), nearest]
            placed.append(np.where(is_core & reached, numbers[nearest], 0))
        return np.concatenate(placed)

    def described(self, height: float) -> str:
        return f"{self.title}, with {self.neighbours} neighbours and a radius of {height:.4g}"

    def call(self, options: Mapping[str, object]) -> Call:
        return super().call({"neighbours": self.neighbours, **options})

    def script(self, tree: Hierarchy, k: int, height: float, table: str) -> Script | None:
        radius = f"{max(height * (1 + ROUNDING), TINY_RADIUS):.12g}"
        script = distances_script(tree.distances, table)
        return script and script.then(
            f'model = DBSCAN(eps={radius}, min_samples={self.neighbours}, metric="precomputed")',
            "labels = model.fit_predict(squareform(distances))",
            "# DBSCAN adds the border points to the clusters. To leave them as noise:",
            "is_core = np.isin(np.arange(len(labels)), model.core_sample_indices_)",
            "labels[~is_core] = -1",
            imports=[("scipy.spatial.distance", "squareform"), ("sklearn.cluster", "DBSCAN")],
        )

    def in_r(self, tree: Hierarchy, k: int, height: float) -> str:
        return CORE_POINTS_IN_R.substitute(radius=repr(float(height)), neighbours=self.neighbours)


DENSITY = Density(
    "density",
    "Density (DBSCAN)",
    single,
    "min({ac}, {bc})",
    "the smaller of the two old distances",
    sources=("ester",),
)


def with_neighbours(method: Method, neighbours: int) -> Method:
    """Only a density tree has any use for them."""
    return replace(method, neighbours=neighbours) if isinstance(method, Density) else method


def _core_distances(square: Floats, neighbours: int) -> Floats:
    """The radius that each observation needs to reach so many, counting itself."""
    neighbours = whole_number("neighbours", neighbours, 1, MAX_NEIGHBOURS)
    if neighbours > len(square):
        raise InputError(
            f"A core point needs {neighbours} neighbours, but the table has only {len(square)} rows. "
            "Ask for fewer neighbours."
        )
    return np.array([np.partition(row, neighbours - 1)[neighbours - 1] for row in square])


def _stretched(square: Floats, cores: Floats) -> Floats:
    """The mutual reachability distances, written over `square` to save room."""
    np.maximum(square, cores, out=square)
    return np.maximum(square, cores[:, None], out=square)


def _merges_by_reach(d: Distances, cores: Floats) -> Iterator[Merge]:
    return search(_stretched(d.square(), cores), single)
