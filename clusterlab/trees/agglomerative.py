"""Agglomerative clustering: `linkage`, and the linkages that it offers. The loop is in `core.linkage`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.core import linkage as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, choose
from clusterlab.notices import progress
from clusterlab.prose.code import Call, Script
from clusterlab.prose.words import group_name
from clusterlab.tables import own_functions
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.own_functions import (
    NO_QUOTES,
    checked_distance,
    function_name,
    taking_method,
)
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.standard_code import distances_script
from clusterlab.trees.cuts import cut_into
from clusterlab.trees.fast_search import search, single_linkage
from clusterlab.trees.hierarchy import Hierarchy, LinkageChoice, Method, OwnLinkage
from clusterlab.trees.merging import Merging, comment_on_ties
from clusterlab.trees.tree import Tree

NOT_LINKAGES = ("divisive", "density", "coniss")  # each has a function of its own
ALIASES = {"upgma": "average", "wpgma": "weighted"}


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
    $recipe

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
    chosen = as_method(method, LINKAGES)
    return Tree(chosen.build(as_distances(data, Recipe.of(metric, standardize, transform))))


@dataclass(frozen=True)
class Linkage(Merging):
    """One entry in LINKAGES is all that a new linkage needs."""

    hclust: str = ""  # its name in R, if it has one

    def grow(self, d: Distances) -> Hierarchy:
        joins = single_linkage(d.square()) if self.rule is core.single else None
        return self.hierarchy(d, partial(self._merges, d), joins)

    def _merges(self, d: Distances) -> Iterator[core.Merge]:
        assert self.rule
        matrix = d.square()
        if self.squared:
            matrix *= matrix
        return search(matrix, self.rule)

    @property
    def tree_title(self) -> str:
        return f"{self.title} linkage"

    def call(self, options: Mapping[str, object]) -> Call:
        return Call("linkage", [self.choice], options)

    def script(self, tree: Hierarchy, k: int, height: float, table: str) -> Script | None:
        lines = [f'labels = fcluster(Z, {k}, "maxclust")']
        if len(tree.inversions) or not cut_into(tree, k).is_level:
            lines = [
                "# The heights do not always rise, so cut by the order of the merges.",
                f'labels = fcluster(Z, {k}, "maxclust_monocrit", monocrit=np.arange(len(Z), dtype=float))',
            ]
        script = linkage_script(tree, table)
        return script and script.then(*lines, imports=[("scipy.cluster.hierarchy", "fcluster")])

    def in_r(self, tree: Hierarchy, k: int, height: float) -> str:
        if self.hclust and not tree.tied.any():
            power = "^2" if self.squared else ""
            return f'groups <- cutree(hclust(d{power}, "{self.hclust}"), k = {k})'
        return self.loop_in_r(k, barred="row(open) <= col(open)") if self.r else ""


WARD_IN_R = "((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c)"
# fmt: off
LINKAGES: dict[str, Method] = {method.name: method for method in [
    Linkage("single", "Single", core.single,
            "min({ac}, {bc})",
            "the smaller of the two old distances",
            "pmin(ac, bc)", hclust="single", scipy="single"),
    Linkage("complete", "Complete", core.complete,
            "max({ac}, {bc})",
            "the larger of the two old distances",
            "pmax(ac, bc)", hclust="complete", scipy="complete"),
    Linkage("average", "Average (UPGMA)", core.average,
            "({a} × {ac} + {b} × {bc}) / {a_b}",
            "the mean of the two old distances, counting each once for every observation in its cluster",
            "(a * ac + b * bc) / (a + b)", hclust="average", scipy="average", sources=("sneath",)),
    Linkage("weighted", "Weighted (WPGMA)", core.weighted,
            "({ac} + {bc}) / 2",
            "the plain mean of the two old distances, whatever the sizes of the clusters",
            "(ac + bc) / 2", hclust="mcquitty", scipy="weighted"),
    Linkage("ward", "Ward", core.ward,
            "√(({a_c} × {ac}² + {b_c} × {bc}² − {c} × {ab}²) / {a_b_c})",
            "the square root of twice the increase in the within-cluster sum of squares, if the two were merged",
            WARD_IN_R, hclust="ward.D", scipy="ward", squared=True, sources=("ward",)),
    Linkage("centroid", "Centroid", core.centroid,
            "√(({a} × {ac}² + {b} × {bc}²) / {a_b} − {a} × {b} × {ab}² / {a_b}²)",
            "the distance between the clusters' centroids",
            "(a * ac + b * bc) / (a + b) - a * b * ab / (a + b)^2", hclust="centroid", scipy="centroid", squared=True),
    Linkage("median", "Median", core.median,
            "√(({ac}² + {bc}²) / 2 − {ab}² / 4)",
            "measured from the point halfway between the two old centres",
            "(ac + bc) / 2 - ab / 4", hclust="median", scipy="median", squared=True),
]}
# fmt: on


@dataclass(frozen=True, kw_only=True)
class OwnRule(Linkage):
    """A learner's own function of the distances between the members of two clusters."""

    function: OwnLinkage

    @property
    def choice(self) -> LinkageChoice:
        return self.function

    def grow(self, d: Distances) -> Hierarchy:
        """The function is asked once about each two clusters, however often steps are replayed."""
        check_size("A rule of your own", len(d), own_functions.MAX_ROWS)
        square, names, slack = d.square(), d.names.tolist(), ROUNDING * d.condensed.max()
        start, answers = np.zeros_like(square), dict[int, Floats]()

        def between(one: list[int], other: list[int]) -> float:
            def pair() -> str:
                sides = ([names[row] for row in rows] for rows in (one, other))
                return " and ".join(map(group_name, sides))

            return checked_distance(self.function, [square[one][:, other].ravel()], pair, slack)

        def rule(merge: core.Merge) -> Floats:
            answers[len(merge.groups)] = core.from_members(merge, between)
            tick()
            return answers[len(merge.groups)]

        with progress("Applying your rule", 2 * len(d)) as tick, np.errstate(all="ignore"):
            for i in range(len(d)):
                start[i, i + 1 :] = [between([i], [j]) for j in range(i + 1, len(d))]
                tick()
            start += start.T
            for _ in core.agglomerate(start, rule):
                pass
        return self.hierarchy(d, partial(core.agglomerate, start, partial(_as_answered, answers)))


def _as_answered(answers: dict[int, Floats], merge: core.Merge) -> Floats:
    return answers[len(merge.groups)]


def as_method(given: LinkageChoice, among: Mapping[str, Method]) -> Method:
    if not callable(given):
        if given in NOT_LINKAGES and given not in among:
            raise InputError(
                f"The method {given!r} cannot be used here. Choose from: {', '.join(among)}.",
                f"To build such a tree, use cl.{given}.",
            )
        name = choose("linkage", given, [*among, *ALIASES], NO_QUOTES)
        return among[ALIASES.get(name, name)]
    for method in among.values():
        if getattr(method, "rule", None) is given:
            return method  # a rule from `core.linkage`, which takes a merge and not distances
    name = function_name(given)
    words = f"what your {name} makes of all the distances between the two clusters' members"
    return OwnRule(name, f"Your {name}", in_words=words, function=given)


def linkage_script(tree: Hierarchy, table: str, into: str = "Z") -> Script | None:
    """It leaves the linkage matrix in a variable."""
    script, method = distances_script(tree.distances, table), tree.method.scipy
    if not (script and method):
        return None
    return script.then(
        *comment_on_ties(tree),
        f'{into} = linkage(distances, "{method}")',
        imports=[("scipy.cluster.hierarchy", "linkage")],
    )
