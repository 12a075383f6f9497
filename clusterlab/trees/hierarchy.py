"""A tree as the package holds it, and the method that built it. Users see it through `Tree`."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

from clusterlab.arrays import ROUNDING, Flags, Floats, Ints, frozen
from clusterlab.errors import InputError
from clusterlab.prose.code import Call, Script
from clusterlab.prose.words import group_name
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import by_first_appearance
from clusterlab.tables.observations import Observations
from clusterlab.tables.predict import BY_NEAREST_IN_R, by_nearest
from clusterlab.trees import cophenetic
from clusterlab.trees.colours import node_colours
from clusterlab.trees.nodes import Nodes, top_nodes

GAP_RULES = ("greatest_gap", "first_long_gap")

OwnLinkage = Callable[[Floats], float]  # of the distances between the members of two clusters
LinkageChoice = str | OwnLinkage


@dataclass(frozen=True)
class Method:
    """A way to build a tree. Each algorithm has a subclass, in its own module."""

    name: str
    title: str
    sources: tuple[str, ...] = field(default=(), kw_only=True)  # keys of `prose.sources.SOURCES`
    scipy: str = field(default="", kw_only=True)  # its name in SciPy's `linkage`, if it has one
    squared: bool = field(default=False, kw_only=True)  # it works on squared Euclidean distances

    # What such a tree allows, and how it is drawn.
    noun: ClassVar[str] = "cluster"
    height_title: ClassVar[str] = "Height"
    height_is_distance: ClassVar[bool] = True  # so it has their unit, and can be set beside them
    root: ClassVar[str] = "top"
    cutting_rules: ClassVar[tuple[str, ...]] = (*GAP_RULES, "silhouette")  # the usual one first
    keeps_order: ClassVar[bool] = False  # the order of the rows is part of the data
    places_everyone: ClassVar[bool] = True  # if not, the height says who is noise
    top_down: ClassVar[bool] = False
    r_place: ClassVar[str] = BY_NEAREST_IN_R  # the same as `place`, in R

    @property
    def usual_rule(self) -> str:
        return self.cutting_rules[0]

    def grow(self, d: Distances) -> "Hierarchy":
        raise NotImplementedError

    def build(self, d: Distances) -> "Hierarchy":
        if self.squared and not d.is_euclidean:
            raise InputError(
                f"{self.title} works with the centroids of clusters, so it needs Euclidean distances "
                f"(it squares them itself), and these are not: {d.description}. Use the Euclidean "
                "metric or, for counts, Hellinger; or use single, complete or average linkage."
            )
        return self.grow(d)

    def quick_merges(self, d: Distances) -> Ints:
        """The children of each merge, for a tree that nobody steps through. SciPy may build it."""
        if self.scipy:
            return hierarchy.linkage(d.condensed, self.scipy)[:, :2].astype(np.intp)
        return self.grow(d).children

    def quick_cut(self, d: Distances, k: int) -> Ints:
        """The numbers of k clusters, from `quick_merges`."""
        tops = top_nodes(self.quick_merges(d), max(len(d) - k, 0))
        return by_first_appearance(tops[: len(d)])

    def place(self, tree: "Hierarchy", numbers: Ints, height: float, new: Observations) -> Ints:
        """The clusters of new observations, given those of the old ones and the phenon line."""
        return by_nearest(tree.distances.points, numbers, new)

    # In words and in code

    @property
    def choice(self) -> LinkageChoice:
        """What to pass as `method` to get this one."""
        return self.name

    @property
    def tree_title(self) -> str:
        return self.title

    def described(self, height: float) -> str:
        """As in "A tree was built by ...", for a cut at this height."""
        return self.tree_title

    def call(self, options: Mapping[str, object]) -> Call:
        """`options` say how the distances were measured."""
        return Call(self.name, keywords=options)

    def script(self, tree: "Hierarchy", k: int, height: float, table: str) -> Script | None:
        """The cut in SciPy and scikit-learn. None if they lack the method."""
        return None

    def in_r(self, tree: "Hierarchy", k: int, height: float) -> str:
        """The cut in R, given the distances as `d` and as the matrix `m`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(Nodes):
    distances: Distances
    method: Method
    tied: Flags  # for each merge, whether another was just as close
    make_step: Callable[["Hierarchy", int], "Step"]
    cores: Floats | None = None  # in a density tree, the height below which each row is noise
    palette: tuple[int, ...] = ()  # in place of the first few colours

    @property
    def title(self) -> str:
        return self.method.tree_title

    @property
    def names(self) -> pd.Index:
        return self.distances.names

    def names_of(self, rows: Ints) -> tuple[Hashable, ...]:
        return tuple(self._labels[row] for row in rows)

    @cached_property
    def _labels(self) -> list[Hashable]:
        return self.names.tolist()

    @cached_property
    def steps(self) -> tuple["Step", ...]:
        """How the tree was built, in the order in which it happened."""
        steps = (self.make_step(self, index) for index in range(len(self) - 1))
        return tuple(sorted(steps, key=lambda step: step.number))

    def noise_at(self, height: float) -> Flags:
        if self.cores is None:
            return np.zeros(len(self), bool)
        return self.cores > height * (1 + ROUNDING)

    def cophenetic(self) -> Distances:
        return Distances(cophenetic.implied_distances(self), self.names)

    @cached_property
    def cophenetic_correlation(self) -> float:
        return cophenetic.correlation(self, self.distances.condensed)

    @cached_property
    def colours(self) -> Ints:
        """The colour that each node has as a cluster."""
        return frozen(node_colours(self, self.cores, self.palette))

    def recoloured(self, palette: tuple[int, ...]) -> Self:
        other = replace(self, palette=palette)
        vars(other)["cophenetic_correlation"] = self.cophenetic_correlation  # slow to find twice
        return other

    def rotated(self, merges: Collection[int]) -> Self:
        """The same tree for drawing, with the two sides of these merges swapped."""
        children = self.children.copy()
        children[list(merges)] = children[list(merges), ::-1]
        return replace(self, children=children)


@dataclass(frozen=True, repr=False)
class Step:
    """One fork of a tree."""

    tree: Hierarchy
    index: int  # into the tree's children and heights

    @property
    def number(self) -> int:
        """1 for the first thing that the method did."""
        return self.index + 1

    @property
    def left(self) -> tuple[Hashable, ...]:
        return self.tree.names_of(self.tree.rows_of(self.tree.children[self.index, 0]))

    @property
    def right(self) -> tuple[Hashable, ...]:
        return self.tree.names_of(self.tree.rows_of(self.tree.children[self.index, 1]))

    @property
    def height(self) -> float:
        return float(self.tree.heights[self.index])

    @property
    def tied(self) -> bool:
        """Whether another choice was just as good, so that the order of the rows decided."""
        return bool(self.tree.tied[self.index])

    @property
    def matrix(self) -> pd.DataFrame:
        """The distances on which this step was decided."""
        raise NotImplementedError

    @property
    def arithmetic(self) -> Sequence[object]:
        """The working, with a line for each item."""
        raise NotImplementedError

    def written(self, distance: float) -> str:
        return f"{distance:.{self.tree.distances.decimals}f}"

    def _sentence(self, noun: str, verb: str) -> str:
        sides = f"{group_name(self.left)} {verb} {group_name(self.right)}"
        tie = " (tied)" if self.tied else ""
        return f"{noun} {self.number}: {sides} at {self.written(self.height)}{tie}"
