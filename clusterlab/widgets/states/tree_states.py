"""States that measure distances, and that also look at one pair, or grow a tree, or cut it."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import field, replace
from functools import cached_property
from itertools import combinations
from typing import Any, Self  # noqa: TID251 (for input that is not yet checked)

import numpy as np

from clusterlab.errors import InputError, choose, whole_number
from clusterlab.plots.layouts.maps import colouring_of
from clusterlab.plots.layouts.trees import cut_colouring, cut_dendrogram, with_strip
from clusterlab.plots.panels import Colouring, Dendrogram
from clusterlab.prose.code import Namer, as_text
from clusterlab.prose.words import count, rounded
from clusterlab.report.answer import Answer
from clusterlab.report.source import DistanceCache, Source
from clusterlab.tables.distances import Distances, euclidean_points, options_of
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.metrics import METRICS, MetricChoice, presences
from clusterlab.tables.observations import position
from clusterlab.tables.profiles import swamping, swamping_note
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.agglomerative import as_method
from clusterlab.trees.colours import matching_palette
from clusterlab.trees.cuts import RULES, Cut, cut_at, cut_by, cut_into, k_at, nearest_cut, usual_cut
from clusterlab.trees.density import MAX_NEIGHBOURS, Density, with_neighbours
from clusterlab.trees.hierarchy import Hierarchy, LinkageChoice, Method
from clusterlab.trees.methods import METHODS
from clusterlab.trees.narration import line_caption, tie_and_inversion_notes
from clusterlab.widgets.states.base import (
    MAX_CLICKED,
    Click,
    Position,
    State,
    computed_setting,
    gesture,
    setting,
)
from clusterlab.widgets.states.scene import (
    Control,
    Focus,
    Gesture,
    Line,
    PageControls,
    Scene,
    button,
    menu,
    number,
    toggle,
)

COMMON_METHODS = ("single", "complete", "average", "ward")
COMMON_METRICS = ("euclidean", "manhattan")
OFFERED_NEIGHBOURS = (1, 3, 5, 10, 20)
OFFERED_KS = range(1, 11)
MAX_DIVISIVE_PREVIEWED = 300  # a divisive tree takes n³
MAX_PAIRED = 200  # observations, whose matrix is on show
ANY_PANEL = "*"  # in a click


def _why_r_is_undefined(d: Distances) -> str:
    if d.condensed.any():
        return "r is undefined, because the distances or the heights of the merges are all equal."
    why = "r is undefined, because every distance is 0."
    if d.recipe and d.recipe.metric.convert is presences:
        why += " This metric asks only which values are above 0, and the rows agree on that."
    return why


class RecipeState(State):
    """The three settings on how to measure are kept as one Recipe."""

    recipe: Recipe = field(default_factory=Recipe.of)

    @property
    @computed_setting
    def standardize(self) -> bool:
        """Whether every variable is given the same spread."""
        return self.recipe.standardize

    @property
    @computed_setting
    def transform(self) -> str | None:
        """What is done to the values first, as in `distances`."""
        return self.recipe.keywords["transform"]

    def with_values(self, **given: Any) -> Self:
        if changed := {name: given.pop(name) for name in self.recipe.keywords if name in given}:
            given["recipe"] = self.recipe.but(**changed)
        return super().with_values(**given)


class DistanceState(RecipeState):
    source: Source
    known: str | None = None

    @property
    @computed_setting
    def metric(self) -> MetricChoice:
        """How distances are measured, as in `distances`."""
        return None if self.source.given and self.recipe.unasked else self.recipe.metric.choice

    @cached_property
    def measured(self) -> DistanceCache:
        return self.source.measured(self.recipe, self.known)

    @property
    def distances(self) -> Distances:
        return self.measured.distances

    def scaling_controls(self) -> list[Control]:
        titles = {name: each.title or name.capitalize() for name, each in TRANSFORMS.items()}
        return [
            menu("transform", "Transform", self.transform, titles, none="None"),
            toggle("standardize", "Standardize", self.standardize),
        ]

    def distance_controls(self) -> list[Control]:
        if self.source.given:
            return []
        return [self.registry_menu("metric", "Metric", METRICS), *self.scaling_controls()]

    def page_controls(self) -> list[PageControls]:
        return [
            PageControls("standardize"),
            PageControls("metric", values=COMMON_METRICS),
            PageControls("transform"),
            PageControls("metric"),
        ]

    def table_code(self, name: Namer) -> str:
        return self.source.expression(name, self.recipe, self.known)

    def array_code(self, name: Namer) -> str:
        return self.source.array_code(name, self.recipe, self.known)

    def for_user(self, grouping: Grouping) -> Grouping:
        return self.source.for_user(grouping, self.recipe, self.known)

    def notes(self) -> list[str]:
        return [*self.source.notes(self.recipe, self.known), *self.distances.notes]


class PairState(DistanceState):
    """It looks closely at one pair of observations, which is what is selected."""

    selected: Focus = ((0,), (1,))

    @property
    def rows(self) -> tuple[int, int]:
        return self.selected[0][0], self.selected[1][0]

    @property
    @computed_setting
    def pair(self) -> tuple[Hashable, ...]:
        """The names of the two observations."""
        return tuple(self.source.index[list(self.rows)].tolist())

    def with_values(self, **given: Any) -> Self:
        if (pair := given.pop("pair", None)) is None:
            return super().with_values(**given)
        if not isinstance(pair, tuple | list) or len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(f"A pair is the names of two different observations, not {pair!r}.")
        first, second = (position(self.source.index, name) for name in pair)
        return super().with_values(selected=([first], [second]), **given)

    def page_controls(self) -> list[PageControls]:
        return [PageControls("select"), *super().page_controls()]

    def position(self) -> Position:
        position = super().position()
        position.pop("pair", None)
        return position | {"select": sorted(self.rows)}

    def clicks(self) -> list[Click]:
        rows = range(min(len(self.source.names), MAX_CLICKED))
        return [(ANY_PANEL, [i], [j]) for i, j in combinations(rows, 2)]

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        """A pair is taken whole. One observation is paired with the one chosen last."""
        rows = (first[0], second[0]) if second else (self.rows[1], *first)
        return replace(self, selected=([rows[0]], [rows[1]])) if len({*rows}) == 2 else self


class GroupingState(DistanceState):
    """A subclass gives the `grouping` that is on screen."""

    @property
    def grouping(self) -> Grouping:
        raise NotImplementedError

    @property
    def colouring(self) -> Colouring:
        return colouring_of(self.grouping, self.distances.names)

    def python(self, name: Namer) -> str:
        return self.grouping.procedure.groups_code(self.table_code(name), name)

    def standard_python(self, name: Namer) -> str:
        return as_text(self.grouping.procedure.standard_script(self.array_code(name)))


class TreeState(DistanceState):
    method: LinkageChoice = setting("average", "The linkage, as in `linkage`.")
    neighbours: int = setting(
        5, "For a density tree, how many observations a core point needs nearby."
    )
    palette: tuple[int, ...] = ()  # so that clusters keep their colours from one tree to the next

    def methods(self) -> Mapping[str, Method]:
        return METHODS

    @cached_property
    def tree(self) -> Hierarchy:
        method = with_neighbours(as_method(self.method, self.methods()), self.neighbours)
        return self.measured.tree(method, self.palette)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        neighbours = whole_number("The number of neighbours", self.neighbours, 1, MAX_NEIGHBOURS)
        method = as_method(self.method, self.methods()).choice
        state = replace(self, method=method, neighbours=min(neighbours, len(self.source.names)))
        return super(TreeState, state).validated(old, given)

    def likely_gestures(self, scene: Scene) -> list[Gesture]:
        slow, gestures = len(self.tree) > MAX_DIVISIVE_PREVIEWED, super().likely_gestures(scene)
        return [each for each in gestures if not (slow and "divisive" in each)]

    def linkages_on_a_page(self) -> list[PageControls]:
        is_large = len(self.tree) > MAX_DIVISIVE_PREVIEWED
        quick = [name for name in self.methods() if not (is_large and name == "divisive")]
        return [PageControls("method", values=COMMON_METHODS), PageControls("method", values=quick)]

    def page_controls(self) -> list[PageControls]:
        neighbours = PageControls("neighbours", values=OFFERED_NEIGHBOURS)
        return [*self.linkages_on_a_page(), *super().page_controls(), neighbours]

    def linkage_controls(self) -> list[Control]:
        controls = [self.registry_menu("method", "Linkage", self.methods())]
        if isinstance(self.tree.method, Density):
            controls.append(number("neighbours", "Neighbours", self.neighbours, 1, MAX_NEIGHBOURS))
        return controls

    def tree_controls(self) -> list[Control]:
        return [*self.linkage_controls(), *self.distance_controls()]

    def tree_code(self, name: Namer) -> str:
        return self.tree.method.call(options_of(self.distances)).result(self.table_code(name), name)

    @property
    def fit_text(self) -> str:
        return f"cophenetic r = {rounded(self.tree.cophenetic_correlation)}"

    def tree_notes(self) -> list[str]:
        notes, points = self.notes(), euclidean_points(self.distances)
        several = points and self.recipe.metric.scalable and len(points.variables) > 1
        if points and several and (found := swamping(points)):
            notes.append(swamping_note(found))
        return notes + self.notes_on_merges()

    def notes_on_merges(self) -> list[str]:
        undefined = np.isnan(self.tree.cophenetic_correlation)
        notes = [_why_r_is_undefined(self.distances)] if undefined else []
        return notes + tie_and_inversion_notes(self.tree)


class CutState(TreeState, GroupingState):
    """A new height sets k. Otherwise k holds, and the line moves to give it."""

    PREVIEWED = ("method", "standardize")

    k: int | None = setting(None, "The number of clusters. The phenon line moves to give it.")
    cut_height: float | None = setting(None, "The height of the phenon line.")
    asked: int = 1  # the k that was wanted. A density tree may lack it, and the next tree have it
    other: Grouping | None = None  # clusters to show in place of those that the line cuts
    found_by: str = ""  # the method that found those

    @cached_property
    def cut(self) -> Cut:
        assert self.k is not None, "the line is placed when the settings are checked"
        return Cut(self.tree, self.k, self.cut_height or 0.0)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = super().validated(old, given).with_line_placed(old, given)
        if old.cut_height is None or state.tree is old.tree:
            return state
        own = replace(state, palette=()).colouring.colours
        palette = matching_palette(own, old.colouring.colours) if len(own) == len(old.tree) else ()
        return replace(state, palette=palette)

    def with_line_placed(self, old: Self, given: Collection[str]) -> Self:
        tree = self.tree
        if "cut_height" in given and self.cut_height is not None:
            return self.with_cut(cut_at(tree, self.cut_height))
        if self.k is None:
            return self.with_cut(usual_cut(tree))
        line_can_stay = tree is old.tree and self.cut_height is not None
        if "k" in given:
            k = whole_number("The number of clusters", self.k, 1, len(tree))
            return self if line_can_stay and k == old.k else self.with_cut(cut_into(tree, k))
        if line_can_stay:
            return self
        return replace(self.with_cut(nearest_cut(tree, self.asked)), asked=self.asked)

    def with_cut(self, cut: Cut) -> Self:
        return replace(self, k=cut.k, cut_height=cut.height, asked=max(cut.k, 1), other=None)

    def showing(self, answer: Answer) -> Self:
        """With the settings that give this answer's tree of its table, and its clusters."""
        recipe, method = answer.tree.distances.recipe, answer.tree.method
        measuring = recipe.keywords if recipe and not self.source.given else {}
        neighbours = method.neighbours if isinstance(method, Density) else self.neighbours
        state = self.set(method=method.choice, neighbours=neighbours, **measuring)
        found_by = answer.partition.title if answer.partition else "the verdict"
        return replace(state.with_cut(answer.cut), other=answer.other, found_by=found_by)

    @property
    def grouping(self) -> Grouping:
        return self.other or self.cut.grouping

    @property
    def colouring(self) -> Colouring:
        return super().colouring if self.other else cut_colouring(self.cut)

    @property
    def dendrogram(self) -> Dendrogram:
        panel = cut_dendrogram(self.cut)
        return with_strip(panel, self.colouring) if self.other else panel

    @property
    def fit_text(self) -> str:
        return f"found by {self.found_by}" if self.other else super().fit_text

    def notes_on_merges(self) -> list[str]:
        return [] if self.other else super().notes_on_merges()

    def cut_controls(self) -> list[Control]:
        return [*self.tree_controls(), number("k", "Clusters", self.cut.k, 1, len(self.tree))]

    def page_controls(self) -> list[PageControls]:
        line = PageControls("k", values=OFFERED_KS, unlimited=not self.RESHAPES)
        return [line, PageControls("snap"), *super().page_controls()]

    def position(self) -> Position:
        """A page moves the line itself, unless other panels depend on it."""
        position = super().position()
        del position["cut_height"]
        line = (self.k, self.asked) if self.RESHAPES or self.other else None
        return position | {"k": line, "other": bool(self.other)}

    def rule_buttons(self) -> list[Control]:
        rules = [rule for rule in RULES if rule in self.tree.method.cutting_rules]
        if self.other:  # the other rules are about the tree's merges
            rules = ["silhouette"]
        return [button("snap", RULES[rule], rule) for rule in rules]

    def phenon_line(self) -> Line:
        cut, noun = self.cut, self.tree.method.noun
        if self.other:
            others = count(self.other.k, "zone" if self.other.procedure.keeps_order else "cluster")
            text = f"{others}, not cut from this tree"
            return Line(cut.k, cut.height, text, "", noun, reshapes=True)
        text, note = line_caption(cut)
        return Line(cut.k, cut.height, text, note, noun, self.RESHAPES)

    @gesture
    def snap(self, rule: str) -> Self:
        """Put the line where a rule of `Tree.cut` puts it."""
        rule = choose("rule", rule, RULES)
        return self.set(cut_height=cut_by(self.tree, rule).height)

    @gesture
    def move_line(self, k: int, height: float) -> Self:
        return self.set(**self.settings_for_line(k, height))

    def settings_for_line(self, k: int, height: float) -> dict[str, object]:
        if k_at(self.tree, height) == k:
            return {"cut_height": height}
        # It was moved on a tree that has since been replaced.
        return {"k": nearest_cut(self.tree, k).k, "cut_height": None}
