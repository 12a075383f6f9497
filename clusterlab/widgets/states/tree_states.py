"""States that measure distances, that also grow a tree from them, and that also cut it."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from clusterlab.errors import choose, whole_number
from clusterlab.plots.layouts.maps import colouring_of
from clusterlab.plots.layouts.trees import dendrogram, tree_colouring, with_strip
from clusterlab.plots.panels import Colouring, Dendrogram
from clusterlab.prose.python import Namer, as_text
from clusterlab.prose.words import count, rounded
from clusterlab.report.source import DistanceCache, Source
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.metrics import METRICS, presences
from clusterlab.tables.profiles import swamping, swamping_note
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.standard_code import distances_script
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees import cuts
from clusterlab.trees.colours import matching_palette
from clusterlab.trees.density import MAX_NEIGHBOURS
from clusterlab.trees.in_scipy import linkage_script
from clusterlab.trees.methods import METHODS, Method, as_method
from clusterlab.trees.tree import Tree
from clusterlab.trees.wording import line_caption, tie_and_inversion_notes
from clusterlab.widgets.states.base import State, gesture
from clusterlab.widgets.states.offers import Offer, offer
from clusterlab.widgets.states.scene import Control, Line, Scene, button, menu, number, toggle

DISTANCE_SETTINGS = ("metric", "standardize", "transform")
COMMON_METHODS = ("single", "complete", "average", "ward")
COMMON_METRICS = ("euclidean", "manhattan")
OFFERED_NEIGHBOURS = (1, 3, 5, 10, 20)
OFFERED_KS = range(1, 11)
MAX_DIVISIVE_PREVIEWED = 300  # a divisive tree takes n³


def _why_r_is_undefined(d: Distances) -> str:
    if d.condensed.any():
        return "r is undefined, because the distances or the heights of the merges are all equal."
    why = "r is undefined, because every distance is 0."
    if d.recipe and d.recipe.metric.convert is presences:
        why += " This metric asks only which values are above 0, and the rows agree on that."
    return why


class DistanceState(State):
    SETTINGS: ClassVar[tuple[str, ...]] = DISTANCE_SETTINGS

    source: Source
    metric: Any = None
    standardize: bool = False
    transform: str | None = None
    known: str | None = None

    @cached_property
    def recipe(self) -> Recipe:
        return Recipe.of(self.metric, self.standardize, self.transform)

    @cached_property
    def measured(self) -> DistanceCache:
        return self.source.measured(self.recipe, self.known)

    @property
    def distances(self) -> Distances:
        return self.measured.distances

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = self if self.source.given else replace(self, **self.recipe.keywords)
        return super(DistanceState, state).validated(old, given)

    def scaling_controls(self) -> list[Control]:
        titles = {name: each.title or name.capitalize() for name, each in TRANSFORMS.items()}
        return [
            menu("transform", "Transform", self.transform, {None: "None", **titles}),
            toggle("standardize", "Standardize", self.standardize),
        ]

    def distance_controls(self) -> list[Control]:
        if self.source.given:
            return []
        return [self.registry_menu("metric", "Metric", METRICS), *self.scaling_controls()]

    def offers(self) -> list[Offer]:
        common = offer("metric", values=COMMON_METRICS)
        return [offer("standardize"), common, offer("transform"), offer("metric")]

    def table_code(self, name: Namer) -> str:
        return self.source.expression(name, self.recipe, self.known)

    def array_code(self, name: Namer) -> str:
        return self.source.array_code(name, self.recipe, self.known)

    def standard_python(self, name: Namer) -> str:
        return as_text(distances_script(self.distances, self.array_code(name)))

    def for_user(self, grouping: Grouping) -> Grouping:
        return self.source.for_user(grouping, self.recipe, self.known)

    def notes(self) -> list[str]:
        return [*self.source.notes(self.recipe, self.known), *self.distances.notes]


class TreeState(DistanceState):
    SETTINGS: ClassVar[tuple[str, ...]] = ("method", "neighbours", *DISTANCE_SETTINGS)

    method: Any = "average"
    neighbours: int = 5  # for density
    palette: tuple[int, ...] = ()  # so that clusters keep their colours from one tree to the next

    def methods(self) -> Mapping[str, Method]:
        return METHODS

    @cached_property
    def tree(self) -> Tree:
        method = as_method(self.method, self.methods())
        if method.neighbours:
            method = replace(method, neighbours=self.neighbours)
        return self.measured.tree(method, self.palette)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        neighbours = whole_number("The number of neighbours", self.neighbours, 1, MAX_NEIGHBOURS)
        method = as_method(self.method, self.methods()).choice
        state = replace(self, method=method, neighbours=min(neighbours, len(self.source.names)))
        return super(TreeState, state).validated(old, given)

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        slow, gestures = len(self.tree) > MAX_DIVISIVE_PREVIEWED, super().likely_gestures(scene)
        return [each for each in gestures if not (slow and "divisive" in each)]

    def linkage_offers(self) -> list[Offer]:
        is_large = len(self.tree) > MAX_DIVISIVE_PREVIEWED
        quick = [name for name in self.methods() if not (is_large and name == "divisive")]
        return [offer("method", values=COMMON_METHODS), offer("method", values=quick)]

    def offers(self) -> list[Offer]:
        neighbours = offer("neighbours", values=OFFERED_NEIGHBOURS)
        return [*self.linkage_offers(), *super().offers(), neighbours]

    def linkage_controls(self) -> list[Control]:
        controls = [self.registry_menu("method", "Linkage", self.methods())]
        if self.tree._made_by.neighbours:
            controls.append(number("neighbours", "Neighbours", self.neighbours, 1, MAX_NEIGHBOURS))
        return controls

    def tree_controls(self) -> list[Control]:
        return [*self.linkage_controls(), *self.distance_controls()]

    def tree_code(self, name: Namer) -> str:
        return self.tree._made_by.call(self.distances._options).result(self.table_code(name), name)

    def standard_python(self, name: Namer) -> str:
        return as_text(linkage_script(self.tree, self.array_code(name)))

    @property
    def fit_text(self) -> str:
        return f"cophenetic r = {rounded(self.tree.cophenetic_correlation)}"

    def tree_notes(self) -> list[str]:
        notes, points = self.notes(), self.distances._euclidean_points
        several = points and self.recipe.metric.scalable and len(points.variables) > 1
        if points and several and (found := swamping(points)):
            notes.append(swamping_note(found))
        return notes + self.notes_on_merges()

    def notes_on_merges(self) -> list[str]:
        undefined = np.isnan(self.tree.cophenetic_correlation)
        notes = [_why_r_is_undefined(self.distances)] if undefined else []
        return notes + tie_and_inversion_notes(self.tree)


class CutState(TreeState):
    """A new height sets k. Otherwise k holds, and the line moves to give it."""

    SETTINGS: ClassVar[tuple[str, ...]] = (*TreeState.SETTINGS, "k", "cut_height")
    PREVIEWED = ("method", "standardize")

    k: Any = None
    cut_height: Any = None
    asked: int = 1  # the k that was wanted. A density tree may lack it, and the next tree have it
    rule: str | None = None  # which put the line where it is, if one did
    other: Grouping | None = None  # clusters to show in place of those that the line cuts

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = super().validated(old, given)._with_line_placed(old, given)
        if old.cut_height is None or state.tree is old.tree:
            return state
        own = replace(state, palette=()).colouring.colours
        palette = matching_palette(own, old.colouring.colours) if len(own) == len(old.tree) else ()
        return replace(state, palette=palette)

    def _with_line_placed(self, old: Self, given: Collection[str]) -> Self:
        tree = self.tree
        if "cut_height" in given and self.cut_height is not None:
            return self._with_line(*tree._line(height=self.cut_height))
        if self.k is None:
            return self._with_line(*tree._first_line())
        if "k" in given:
            k = whole_number("The number of clusters", self.k, 1, len(tree))
            unmoved = k == old.k and tree is old.tree and self.cut_height is not None
            return self if unmoved else self._with_line(*tree._line(k))
        if tree is old.tree and self.cut_height is not None:
            return self
        return replace(self._with_line(*tree._line(tree._nearest_k(self.asked))), asked=self.asked)

    def showing(self, tree: Tree, k: int, height: float) -> Self:
        """With the settings that give this tree of its table, and this line."""
        recipe = tree.distances.recipe
        settings = recipe.keywords if recipe and not self.source.given else {}
        neighbours = tree._made_by.neighbours or self.neighbours
        return self.set(method=tree.method, neighbours=neighbours, **settings)._with_line(k, height)

    def _with_line(self, k: int, height: float) -> Self:
        return replace(self, k=k, cut_height=height, asked=max(k, 1), rule=None, other=None)

    @cached_property
    def grouping(self) -> Grouping:
        return self.other or self.tree._grouping_at(self.k, self.cut_height)

    @property
    def groups(self) -> pd.Series:
        return self.grouping.groups

    @property
    def colouring(self) -> Colouring:
        if self.other:
            return colouring_of(self.other, self.tree.names)
        return tree_colouring(self.tree, self.k, self.cut_height)

    @property
    def dendrogram(self) -> Dendrogram:
        panel = dendrogram(self.tree, self.k, self.cut_height)
        return with_strip(panel, self.colouring) if self.other else panel

    @property
    def fit_text(self) -> str:
        if not self.other:
            return super().fit_text
        return f"found by {self.other.procedure.title or 'the verdict'}"

    def notes_on_merges(self) -> list[str]:
        return [] if self.other else super().notes_on_merges()

    def python(self, name: Namer) -> str:
        return self.tree._cut_at(self.k, self.cut_height).groups_code(self.table_code(name), name)

    def standard_python(self, name: Namer) -> str:
        return as_text(self.grouping.procedure.standard_script(self.array_code(name)))

    def cut_controls(self) -> list[Control]:
        return [*self.tree_controls(), number("k", "Clusters", self.k, 1, len(self.tree))]

    def offers(self) -> list[Offer]:
        line = offer("k", values=OFFERED_KS, unlimited=not self.RESHAPES)
        return [line, offer("snap"), *super().offers()]

    def position(self) -> dict[str, Any]:
        """A page moves the line itself, unless other panels depend on it."""
        position = super().position()
        del position["cut_height"]
        line = (self.k, self.asked) if self.RESHAPES or self.other else None
        return position | {"k": line, "other": bool(self.other)}

    def rule_buttons(self) -> list[Control]:
        rules = [rule for rule in cuts.RULES if rule in self.tree._family.rules]
        if self.other:  # the other rules are about the tree's merges
            rules = ["silhouette"]
        return [button("snap", cuts.RULES[rule], rule) for rule in rules]

    def phenon_line(self) -> Line:
        places = cuts.places_for(self.tree, self.k, self.cut_height)
        noun = self.tree._family.noun
        if self.other:
            others = count(self.other.k, "zone" if self.other.procedure.keeps_order else "cluster")
            text = f"{others}, not cut from this tree"
            return Line(self.k, self.cut_height, text, "", noun, reshapes=True)
        text, note = line_caption(self.tree, self.k, self.cut_height, places, noun)
        return Line(self.k, self.cut_height, text, note, noun, self.RESHAPES)

    @gesture
    def snap(self, rule: str) -> Self:
        """Put the line where a rule of `Tree.cut` puts it."""
        rule = choose("rule", rule, cuts.RULES)
        return replace(self.set(cut_height=self.tree._line(rule=rule)[1]), rule=rule)

    @gesture
    def move_line(self, k: int, height: float) -> Self:
        if self.tree._k_at(height) == k:
            return self.set(cut_height=height)
        # It was moved on a tree that has since been replaced.
        return self.set(k=self.tree._nearest_k(max(k, 1)), cut_height=None)
