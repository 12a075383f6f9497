"""Two trees of the same specimens, face to face."""

from dataclasses import replace
from typing import Any

import numpy as np

from clusterlab.errors import InputError
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import Axis, Panel, Path, Plate, Scatter
from clusterlab.prose.python import call
from clusterlab.prose.words import rounded
from clusterlab.tables.distances import as_distances
from clusterlab.tables.metrics import METRICS
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.comparison import rotated, shared_merges, tree_correlation, untangling
from clusterlab.trees.methods import METHODS, as_method
from clusterlab.trees.tree import Tree
from clusterlab.widgets.machinery.base import Scene, Widget, action, setting
from clusterlab.widgets.machinery.controls import Control, button, new_row
from clusterlab.widgets.machinery.measuring import MEASURING, scaling_controls
from clusterlab.widgets.machinery.source import Source

MOST_SPECIMENS = 500
SIDES = ("left", "right")
CHOICES = ("method", *MEASURING)


class Comparison(Widget):
    """`.left` and `.right` are the two trees."""

    left_method, right_method = setting("average"), setting("single")
    left_metric, right_metric = setting(), setting()
    left_standardize, right_standardize = setting(False), setting(False)
    left_transform, right_transform = setting(), setting()
    left: Tree
    right: Tree

    def __init__(self, source: Source, **settings: Any) -> None:
        self._source, self._feedback = source, ""
        self._rotations: dict[str, set[int]] = {}
        super().__init__(**settings)

    def _choices(self, side: str) -> dict[str, Any]:
        return {name: getattr(self, f"{side}_{name}") for name in CHOICES}

    def _compose(self) -> Scene:
        new = {}
        for side in SIDES:
            if self._changed(*(f"{side}_{name}" for name in CHOICES)):
                method, *options = self._choices(side).values()
                d = as_distances(self._source.measurable(options[0]), Recipe.of(*options))
                new[side] = as_method(method).build(d)
        for side, tree in new.items():
            setattr(self, side, tree)
            setattr(self, f"{side}_method", tree.method)
            if not self._source.given:
                for name, value in (tree.distances.recipe or Recipe()).keywords.items():
                    setattr(self, f"{side}_{name}", value)
            self._rotations[side] = set()
        if new:
            self._untangle()

        left, right = (self._drawn(side) for side in SIDES)
        n, shared = len(left), shared_merges(left, right)
        places = np.column_stack([left.starts[:n], right.starts[:n]])
        panels: dict[str, Panel] = {
            "left": replace(dendrogram(left), root="left", marked=shared),
            "links": Scatter(
                title="",
                x=Axis("", 0, 1),
                y=Axis("", n - 0.5, -0.5),
                points=np.empty((0, 2)),
                paths=[
                    Path(np.column_stack([(0, 1), ends]), row=row)
                    for row, ends in enumerate(places)
                ],
            ),
            "right": replace(dendrogram(right), root="right", marked=shared_merges(right, left)),
        }
        feedback, self._feedback = self._feedback, ""
        return Scene(
            controls=[
                *self._controls("left"),
                new_row(),
                *self._controls("right"),
                button("untangle", "Untangle"),
            ],
            plate=Plate(
                panels=panels,
                grid=[list(panels)],
                widths=[5, 1, 5],
                heights=[385],
                stacks=False,
                names=self._source.names,
            ),
            status=f"{len(shared)} of {n - 2} groups are in both trees (dots) · "
            f"the trees' distances correlate at {rounded(tree_correlation(left, right))}",
            feedback=feedback,
            explanation=[
                *dict.fromkeys(
                    self._source.notes(self.left_metric) + self._source.notes(self.right_metric)
                ),
                *dict.fromkeys(left.distances.notes + right.distances.notes),
            ],
            hint="Click a merge to rotate it. Point at a name to follow it across.",
            code="\n".join(f"{side} = {self._call(side)}" for side in SIDES),
        )

    def _call(self, side: str) -> str:
        method, *options = self._choices(side).values()
        return call(as_method(method), self._source.expression(options[0]), Recipe.of(*options))

    def _controls(self, side: str) -> list[Control]:
        *_, standardize, transform = self._choices(side).values()
        controls = [self._menu(f"{side}_method", "Linkage", METHODS)]
        if not self._source.given:
            controls.append(self._menu(f"{side}_metric", "Metric", METRICS))
            controls += [
                replace(c, name=f"{side}_{c.name}")
                for c in scaling_controls(standardize, transform)
            ]
        return [replace(c, label=f"{c.label} ({side})") for c in controls]

    def _drawn(self, side: str) -> Tree:
        return rotated(getattr(self, side), self._rotations[side])

    def _untangle(self) -> None:
        if self.right.made_by.in_order:  # its order is the point
            return
        self._rotations["right"] = untangling(
            self.right, self._drawn("left").starts[: len(self.left)]
        )

    @action
    def untangle(self) -> None:
        """Rotate the right tree to follow the left."""
        self._untangle()
        self._refresh()

    @action
    def selected(self, panel: str, first: list[int], second: list[int]) -> None:
        if panel not in SIDES or not second:
            return super().selected(panel, first, second)
        tree, rows = self._drawn(panel), sorted(first + second)
        merges = [m for m in range(len(tree) - 1) if tree.rows_of(len(tree) + m).tolist() == rows]
        self._rotations[panel] ^= set(merges)
        change = abs(self._drawn(panel).cophenetic().condensed - tree.cophenetic().condensed).max()
        self._feedback = (
            f"Rotated. Some leaves have new neighbours, but the largest change in any "
            f"pair's joining height is {change:g}: it is the same tree."
        )
        self._update(_selected=[[], []])


def compare(table: Any, left: Any = "average", right: Any = "single") -> Comparison:
    """Two trees side by side. Each is a linkage's name, or a dict of the options of `linkage`."""
    settings: dict[str, Any] = {}
    for side, given in zip(SIDES, (left, right), strict=True):
        options = given if isinstance(given, dict) else {"method": given}
        if unknown := set(options) - set(CHOICES):
            raise InputError(
                f"Unknown option {unknown.pop()!r}. A tree takes: {', '.join(CHOICES)}."
            )
        settings |= {
            f"{side}_{name}": value for name, value in {"method": "average", **options}.items()
        }
    return Comparison(Source(table, "Comparing trees", MOST_SPECIMENS), **settings)
