"""Every way to build a tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.core import linkage as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose
from clusterlab.prose.python import Call
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.own_functions import NO_QUOTES, function_name, taking_method
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.types import Data, LinkageChoice, MetricChoice
from clusterlab.trees.agglomerative import by_own_rule, by_rule
from clusterlab.trees.coniss import by_neighbours
from clusterlab.trees.density import by_density
from clusterlab.trees.divisive import by_splitting
from clusterlab.trees.families import DENSITY, DIVISIVE, LINKAGE, SEQUENCE, Family
from clusterlab.trees.tree import Tree, top_nodes


@dataclass(frozen=True)
class Method:
    """One entry in METHODS is all that a new linkage needs."""

    name: str
    title: str
    rule: core.Rule | None = None
    # When A and B merge, how far are they from C? In terms of the old distances (ac, bc and ab)
    # and the sizes (a, b and c): for a learner to follow, in words, and in R.
    formula: str = ""
    in_words: str = ""
    r: str = ""
    hclust: str = ""  # its name in R, if it has one
    scipy: str = ""  # and in SciPy
    squared: bool = False  # it is geometry, and works on squared Euclidean distances
    family: Family = LINKAGE
    neighbours: int = 0  # for density: DBSCAN's min_samples
    sources: tuple[str, ...] = ()
    grow: Callable[[Distances, "Method"], Tree] = by_rule
    function: Callable[[Floats], Any] | None = None  # a learner's own rule

    @property
    def choice(self) -> Any:
        """What to pass as `method` to get this one."""
        return self.function or self.name

    def build(self, d: Distances) -> Tree:
        if self.squared and not d.is_euclidean:
            raise InputError(
                f"{self.title} works with the centroids of clusters, so it needs Euclidean distances "
                f"(it squares them itself), and these are not: {d.description}. Use the Euclidean "
                "metric or, for counts, Hellinger; or use single, complete or average linkage."
            )
        return self.grow(d, self)

    def quick_merges(self, d: Distances) -> Ints:
        """The children of each merge, for a tree that nobody steps through. SciPy may build it."""
        from scipy.cluster import hierarchy  # slow to load, and seldom needed

        if self.scipy:
            return hierarchy.linkage(d.condensed, self.scipy)[:, :2].astype(np.intp)
        return self.grow(d, self).children

    def quick_cut(self, d: Distances, k: int) -> Ints:
        """The numbers of k clusters, from `quick_merges`."""
        tops = top_nodes(self.quick_merges(d), max(len(d) - k, 0))[: len(d)]
        return 1 + pd.factorize(tops)[0]

    def call(self, options: Mapping[str, Any], cut: Mapping[str, Any] | None = None) -> Call:
        """`options` say how the distances were measured."""
        function = self.family.function
        arguments = [] if function == self.name else [self.choice]
        neighbours = {"neighbours": self.neighbours} if self.neighbours else {}
        return Call(function, arguments, {**neighbours, **options}, cut)


WARD_IN_R = "((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c)"
# fmt: off
METHODS = {method.name: method for method in [
    Method("single", "Single", core.single,
           "min({ac}, {bc})",
           "the smaller of the two old distances",
           "pmin(ac, bc)", hclust="single", scipy="single"),
    Method("complete", "Complete", core.complete,
           "max({ac}, {bc})",
           "the larger of the two old distances",
           "pmax(ac, bc)", hclust="complete", scipy="complete"),
    Method("average", "Average (UPGMA)", core.average,
           "({a} × {ac} + {b} × {bc}) / {a_b}",
           "the mean of the two old distances, counting each once for every observation in its cluster",
           "(a * ac + b * bc) / (a + b)", hclust="average", scipy="average", sources=("sneath",)),
    Method("weighted", "Weighted (WPGMA)", core.weighted,
           "({ac} + {bc}) / 2",
           "the plain mean of the two old distances, whatever the sizes of the clusters",
           "(ac + bc) / 2", hclust="mcquitty", scipy="weighted"),
    Method("ward", "Ward", core.ward,
           "√(({a_c} × {ac}² + {b_c} × {bc}² − {c} × {ab}²) / {a_b_c})",
           "the square root of twice the increase in the within-cluster sum of squares, if the two were merged",
           WARD_IN_R, hclust="ward.D", scipy="ward", squared=True, sources=("ward",)),
    Method("centroid", "Centroid", core.centroid,
           "√(({a} × {ac}² + {b} × {bc}²) / {a_b} − {a} × {b} × {ab}² / {a_b}²)",
           "the distance between the clusters' centroids",
           "(a * ac + b * bc) / (a + b) - a * b * ab / (a + b)^2", hclust="centroid", scipy="centroid", squared=True),
    Method("median", "Median", core.median,
           "√(({ac}² + {bc}²) / 2 − {ab}² / 4)",
           "measured from the point halfway between the two old centres",
           "(ac + bc) / 2 - ab / 4", hclust="median", scipy="median", squared=True),
    Method("divisive", "Divisive (DIANA)", family=DIVISIVE, grow=by_splitting),
    Method("density", "Density (DBSCAN)", core.single, "min({ac}, {bc})",
           "the smaller of the two old distances", family=DENSITY, neighbours=5, grow=by_density),
    Method("coniss", "CONISS", r=WARD_IN_R, squared=True, family=SEQUENCE, grow=by_neighbours),
]}
# fmt: on
ALIASES = {"upgma": "average", "wpgma": "weighted"}


def linkages() -> dict[str, Method]:
    return {name: method for name, method in METHODS.items() if method.family == LINKAGE}


def unordered() -> dict[str, Method]:
    return {name: method for name, method in METHODS.items() if not method.family.keeps_order}


def inclusive() -> dict[str, Method]:
    """Those that give every observation a cluster."""
    return {name: method for name, method in METHODS.items() if method.family.places_everyone}


def as_method(given: Any, among: Mapping[str, Method] = METHODS) -> Method:
    if ours := [each for each in among.values() if callable(given) and each.rule is given]:
        return ours[0]  # a rule from `core.linkage`, which takes a merge and not distances
    if callable(given):
        name = function_name(given)
        words = f"what your {name} makes of all the distances between the two clusters' members"
        return Method(name, f"Your {name}", in_words=words, grow=by_own_rule, function=given)
    name = choose("linkage", given, [*among, *ALIASES], NO_QUOTES)
    return among[ALIASES.get(name, name)]


@taking_method
@with_shared_help
def linkage(
    data: Data,
    method: LinkageChoice = "average",
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Tree:
    """Build a tree by joining the two nearest clusters, again and again.

    Lessons 02 and 03 teach it. Ward, centroid and median need Euclidean or Hellinger distances.

    Parameters
    ----------
    $data
    $linkage
    $metric
    $standardize
    $transform

    Returns
    -------
    Tree
        Its `.cut(k=3)` gives clusters, and its `.plot()` the dendrogram.

    See Also
    --------
    explore : Shows a dendrogram with a phenon line that you can drag.
    step_through : Shows a dendrogram being built one merge at a time.
    divisive : Builds a dendrogram by splitting, from the top down.
    scipy.cluster.hierarchy.linkage : The same methods in SciPy.

    References
    ----------
    $cite_lance
    $cite_sneath
    $cite_ward

    Examples
    --------
    >>> tree = cl.linkage([0, 1, 5], "single")
    >>> tree.heights.tolist()
    [1.0, 4.0]
    >>> tree.cut(k=2).tolist()
    [1, 1, 2]
    """
    chosen = as_method(method, linkages())
    return chosen.build(as_distances(data, Recipe.of(metric, standardize, transform)))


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
    $metric
    $standardize
    $transform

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
    return METHODS["divisive"].build(as_distances(data, Recipe.of(metric, standardize, transform)))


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
    return METHODS["coniss"].build(as_distances(data, Recipe.of(metric, standardize, transform)))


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
    $metric
    $standardize
    $transform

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
    method = replace(METHODS["density"], neighbours=neighbours)
    return method.build(as_distances(data, Recipe.of(metric, standardize, transform)))
