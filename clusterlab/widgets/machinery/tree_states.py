"""States that measure distances, that also grow a tree from them, and that also cut it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

import pandas as pd

from clusterlab.errors import whole_number
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import Dendrogram, Grouping
from clusterlab.prose.python import Namer, call, cut_option
from clusterlab.prose.tables import of_swamping
from clusterlab.prose.trees import of_accidents, of_line
from clusterlab.prose.words import rounded
from clusterlab.tables.distances import Distances
from clusterlab.tables.metrics import METRICS
from clusterlab.tables.profiles import swamping
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees import cuts
from clusterlab.trees.density import MOST_NEIGHBOURS
from clusterlab.trees.methods import METHODS, Method, as_method
from clusterlab.trees.tree import Tree
from clusterlab.widgets.machinery.scene import Control, Line, Scene, button, menu, number, toggle
from clusterlab.widgets.machinery.source import Measured, Source
from clusterlab.widgets.machinery.state import State, gesture

MEASURING = ("metric", "standardize", "transform")
MOST_DIVIDED_AHEAD = 300  # a divisive tree takes n³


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
        titles = {name: each.title or name.capitalize() for name, each in TRANSFORMS.items()}
        return [
            menu("transform", "Transform", self.transform, {None: "None", **titles}),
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


class Growing(Measuring):
    SETTINGS: ClassVar[tuple[str, ...]] = ("method", "neighbours", *MEASURING)

    method: Any = "average"
    neighbours: int = 5  # for density

    def methods(self) -> Mapping[str, Method]:
        return METHODS

    @cached_property
    def tree(self) -> Tree:
        method = as_method(self.method, self.methods())
        if method.neighbours:
            method = replace(method, neighbours=self.neighbours)
        return self.measured.tree(method)

    def settled(self, old: Self, given: Collection[str]) -> Self:
        crowd = whole_number("The number of neighbours", self.neighbours, 1, MOST_NEIGHBOURS)
        method = as_method(self.method, self.methods()).choice
        state = replace(self, method=method, neighbours=min(crowd, len(self.source.names)))
        return super(Growing, state).settled(old, given)

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        slow, gestures = len(self.tree) > MOST_DIVIDED_AHEAD, super().likely_gestures(scene)
        return [each for each in gestures if not (slow and "divisive" in each)]

    def linkage_controls(self) -> list[Control]:
        controls = [self.registry_menu("method", "Linkage", self.methods())]
        if self.tree.made_by.neighbours:
            controls.append(number("neighbours", "Neighbours", self.neighbours, 1, MOST_NEIGHBOURS))
        return controls

    def tree_controls(self) -> list[Control]:
        return [*self.linkage_controls(), *self.measuring_controls()]

    def tree_code(self, name: Namer) -> str:
        return call(self.tree.made_by, self.table_code(name), self.recipe, name)

    @property
    def fit_text(self) -> str:
        return f"cophenetic r = {rounded(self.tree.cophenetic_correlation)}"

    def tree_notes(self) -> list[str]:
        notes, points = self.notes(), self.distances.straight_between
        several = points and self.recipe.metric.scalable and len(points.variables) > 1
        if points and several and (found := swamping(points)):
            notes.append(of_swamping(found))
        return notes + of_accidents(self.tree)


class Cutting(Growing):
    """A new height sets k. Otherwise k holds, and the line moves to give it."""

    SETTINGS: ClassVar[tuple[str, ...]] = (*Growing.SETTINGS, "k", "cut_height")
    FORESEEN = ("method", "standardize")
    NOUN: ClassVar[str] = "group"
    RESHAPES: ClassVar[bool] = False  # whether other panels need Python to follow a new k

    k: Any = None
    cut_height: Any = None

    def settled(self, old: Self, given: Collection[str]) -> Self:
        state = super().settled(old, given)
        tree, k, height = state.tree, self.k, self.cut_height
        if height is not None and "cut_height" in given:
            k, height = tree.line(height=height)
        elif k is None:
            k, height = tree.first_line()
        elif height is None or k != old.k or tree is not old.tree:
            k = k if "k" in given else tree.nearest_k(max(k, 1))
            k, height = tree.line(whole_number("The number of groups", k, 1, len(tree)))
        return replace(state, k=k, cut_height=height)

    @property
    def groups(self) -> pd.Series:
        return self.tree.groups_at(self.k, self.cut_height)

    @property
    def grouping(self) -> Grouping:
        return tree_grouping(self.tree, self.k, self.cut_height)

    @property
    def dendrogram(self) -> Dendrogram:
        return dendrogram(self.tree, self.k, self.cut_height)

    def python(self, name: Namer) -> str:
        return f"{self.tree_code(name)}.cut({cut_option(self.tree, self.k, self.cut_height)})"

    def cut_controls(self) -> list[Control]:
        return [*self.tree_controls(), number("k", "Groups", self.k, 1, len(self.tree))]

    def rule_buttons(self) -> list[Control]:
        rules = cuts.RULES if self.tree.made_by.in_order else cuts.GAP_RULES
        return [button("snap", rule.replace("_", " ").capitalize(), rule) for rule in rules]

    def phenon_line(self) -> Line:
        places = cuts.places_for(self.tree, self.k, self.cut_height)
        text, note = of_line(self.tree, self.k, self.cut_height, places, self.NOUN)
        return Line(self.k, self.cut_height, text, note, self.NOUN, self.RESHAPES)

    @gesture
    def snap(self, rule: str) -> Self:
        """Put the line where a rule of `Tree.cut` puts it."""
        return self.set(cut_height=self.tree.line(rule=rule)[1])

    @gesture
    def move_line(self, k: int, height: float) -> Self:
        if self.tree.k_at(height) == k:
            return self.set(cut_height=height)
        # It was moved on a tree that has since been replaced.
        return self.set(k=self.tree.nearest_k(max(k, 1)), cut_height=None)
