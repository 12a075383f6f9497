"""States that measure distances, that also grow a tree from them, and that also cut it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import pandas as pd

from clusterlab.errors import whole_number
from clusterlab.prose.python import Namer, call
from clusterlab.prose.trees import of_accidents, of_line
from clusterlab.prose.words import rounded
from clusterlab.tables.distances import Distances
from clusterlab.tables.metrics import METRICS, as_shares
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees import cuts
from clusterlab.trees.methods import METHODS, Method, as_method
from clusterlab.trees.tree import Tree
from clusterlab.widgets.machinery.scene import Control, Line, Scene, menu, number, toggle
from clusterlab.widgets.machinery.source import Measured, Source
from clusterlab.widgets.machinery.state import State, gesture

MEASURING = ("metric", "standardize", "transform")
MOST_DIVIDED_AHEAD = 300  # a divisive tree takes n³


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Measuring(State):
    SETTINGS: ClassVar[tuple[str, ...]] = MEASURING

    source: Source
    metric: Any = None
    standardize: bool = False
    transform: str | None = None
    known: str | None = None

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.of(self.metric, self.standardize, self.transform)

    @cached_property
    def measured(self) -> Measured:
        return self.source.measured(self.recipe, self.known)

    @property
    def distances(self) -> Distances:
        return self.measured.distances

    def settled(self, old: Self, given: Collection[str]) -> Self:
        state = self if self.source.given else replace(self, **self.recipe.keywords)
        return super(Measuring, state).settled(old, given)

    def scaling_controls(self) -> list[Control]:
        transforms = {None: "None"} | {
            name: name.replace("_", " ").capitalize() for name in TRANSFORMS
        }
        return [
            menu("transform", "Transform", self.transform, transforms),
            toggle("standardize", "Standardize", self.standardize),
        ]

    def measuring_controls(self) -> list[Control]:
        if self.source.given:
            return []
        return [self.registry_menu("metric", "Metric", METRICS), *self.scaling_controls()]

    def table_code(self, name: Namer) -> str:
        return self.source.expression(name, self.recipe, self.known)

    def notes(self) -> list[str]:
        return [*self.source.notes(self.recipe, self.known), *self.distances.notes]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Growing(Measuring):
    SETTINGS: ClassVar[tuple[str, ...]] = ("method", *MEASURING)

    method: Any = "average"

    def methods(self) -> Mapping[str, Method]:
        return METHODS

    @cached_property
    def tree(self) -> Tree:
        return self.measured.tree(as_method(self.method, self.methods()))

    def settled(self, old: Self, given: Collection[str]) -> Self:
        state = replace(self, method=as_method(self.method, self.methods()).choice)
        return super(Growing, state).settled(old, given)

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        slow = len(self.tree) > MOST_DIVIDED_AHEAD
        return [
            each for each in super().likely_gestures(scene) if not (slow and "divisive" in each)
        ]

    def linkage_menu(self) -> Control:
        return self.registry_menu("method", "Linkage", self.methods())

    def tree_controls(self) -> list[Control]:
        return [self.linkage_menu(), *self.measuring_controls()]

    def tree_code(self, name: Namer) -> str:
        return call(self.tree.made_by, self.table_code(name), self.recipe, name)

    @property
    def fit_text(self) -> str:
        return f"cophenetic r = {rounded(self.tree.cophenetic_correlation)}"

    def tree_notes(self) -> list[str]:
        notes, points = self.notes(), self.distances.straight_between
        if points and self.recipe.metric.scalable and len(points.variables) > 1:
            shares = as_shares(points.values.var(axis=0))
            if shares.max() > 0.95:
                name = points.variables[int(shares.argmax())]
                notes.append(
                    f"{name} carries {shares.max():.0%} of the variance. Standardize, if the rest should count."
                )
        return notes + of_accidents(self.tree)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Cutting(Growing):
    """A new height sets k. Otherwise k holds, and the line moves to give it."""

    SETTINGS: ClassVar[tuple[str, ...]] = (*Growing.SETTINGS, "k", "cut_height")
    FORESEEN = ("method", "standardize")

    k: Any = None
    cut_height: Any = None

    def settled(self, old: Self, given: Collection[str]) -> Self:
        state = super().settled(old, given)
        levels, k, height = state.tree.levels, self.k, self.cut_height
        if height is not None and "cut_height" in given:
            k = cuts.k_at_height(levels, height)
        elif height is None or k != old.k or state.tree is not old.tree:
            k = cuts.first_k(levels) if k is None else k
            k = whole_number("The number of groups", k, 1, len(state.tree))
            height = cuts.height_for_k(levels, k)
        return replace(state, k=k, cut_height=float(min(height, 1e300)))

    @property
    def groups(self) -> pd.Series:
        return self.tree.cut(k=self.k)

    def python(self, name: Namer) -> str:
        return f"{self.tree_code(name)}.cut(k={self.k})"

    def cut_controls(self) -> list[Control]:
        return [*self.tree_controls(), number("k", "Groups", self.k, 1, len(self.tree))]

    def line(self, reshapes: bool = False) -> Line:
        places = cuts.places_for(self.tree, self.k, self.cut_height)
        text, note = of_line(self.tree, self.k, self.cut_height, places)
        return Line(self.k, self.cut_height, text, note, reshapes)

    @gesture
    def snap(self, rule: str) -> Self:
        """Put the line where "greatest_gap" or "first_long_gap" puts it."""
        return self.set(k=cuts.k_by_rule(self.tree.levels, rule), cut_height=None)

    @gesture
    def move_line(self, k: int, height: float) -> Self:
        if cuts.k_at_height(self.tree.levels, height) == k:
            return self.set(cut_height=height)
        return self.set(k=min(k, len(self.tree)), cut_height=None)  # moved on a tree since replaced
