"""Widgets that measure distances, and those that also build a tree from them."""

from functools import cached_property
from typing import Any

from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.panels import Scatter
from clusterlab.prose.python import arguments, call
from clusterlab.prose.words import count
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.metrics import METRICS, as_shares
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.methods import METHODS, as_method
from clusterlab.trees.tree import Tree
from clusterlab.widgets.machinery.base import Widget, setting
from clusterlab.widgets.machinery.controls import Control, menu, toggle
from clusterlab.widgets.machinery.source import Source

MEASURING = ("metric", "standardize", "transform")


def scaling_controls(standardize: bool, transform: str | None) -> list[Control]:
    transforms: dict[str | None, str] = {
        None: "None",
        **{name: name.title() for name in TRANSFORMS},
    }
    return [
        menu("transform", "Transform", transform, transforms),
        toggle("standardize", "Standardize", standardize),
    ]


class MeasuringWidget(Widget):
    metric = setting()
    standardize = setting(False)
    transform = setting()
    distances: Distances
    _data_settings: tuple[str, ...] = ()  # those that change the table itself

    def __init__(self, source: Source, **settings: Any) -> None:
        self._source = source
        super().__init__(**settings)

    def _measure(self) -> Distances:
        if not self._changed(*MEASURING, *self._data_settings):
            return self.distances
        return as_distances(self._source.measurable(self.metric), self._recipe)

    def _keep(self, d: Distances) -> None:
        if d is not getattr(self, "distances", None):
            self.distances = d
            self.__dict__.pop("_map", None)
        if not self._source.given:
            self.metric, self.standardize, self.transform = self._recipe.keywords.values()

    @property
    def _recipe(self) -> Recipe:
        return Recipe.of(self.metric, self.standardize, self.transform)

    @cached_property
    def _map(self) -> Scatter:
        return specimen_map(self.distances)

    def _measuring_controls(self) -> list[Control]:
        scaling = scaling_controls(self.standardize, self.transform)
        return [] if self._source.given else [self._menu("metric", "Metric", METRICS), *scaling]

    def _options(self) -> str:
        return arguments(self._recipe)

    def _notes(self) -> list[str]:
        return [*self._source.notes(self.metric), *self.distances.notes]


class TreeWidget(MeasuringWidget):
    method = setting("average")
    tree: Tree
    _methods = staticmethod(lambda: METHODS)

    def _grow(self) -> Tree:
        if not self._changed("method", *MEASURING, *self._data_settings):
            return self.tree
        return as_method(self.method, self._methods()).build(self._measure())

    def _keep_tree(self, tree: Tree) -> None:
        self._keep(tree.distances)
        self.tree, self.method = tree, tree.method

    def _linkage_menu(self) -> Control:
        return self._menu("method", "Linkage", self._methods())

    def _tree_code(self) -> str:
        return call(self.tree.made_by, self._source.expression(self.metric), self._recipe)

    def _tree_notes(self) -> list[str]:
        notes, points = self._notes(), self.distances.points
        if points and self.metric == "euclidean" and len(points.variables) > 1:
            shares = as_shares(points.values.var(axis=0))
            if shares.max() > 0.95:
                name = points.variables[int(shares.argmax())]
                notes.append(
                    f"{name} carries {shares.max():.0%} of the variance. Standardize, if the rest should count."
                )
        if tied := int(self.tree.tied.sum()):
            notes.append(f"{count(tied, 'tie')}: pairs were equally close, so row order decided.")
        if inverted := len(self.tree.inversions):
            notes.append(
                f"{count(inverted, 'inversion')}: a merge moved a group's centre closer to "
                "another, so the next merge is lower. A group needs all its merges below the line."
            )
        return notes
