"""Disturb a table a little, and see how much each linkage's tree changes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints, frozen
from clusterlab.errors import generator, whole_number
from clusterlab.plots.layouts.maps import Plane, specimen_scatter
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import INK, NEUTRAL, Axis, Bars, Panel, Plate, titled
from clusterlab.prose.words import labels
from clusterlab.tables.distances import distances
from clusterlab.tables.observations import Observations
from clusterlab.trees.comparison import rotated, untangling
from clusterlab.trees.methods import as_method, linkage, linkages
from clusterlab.trees.tree import Tree
from clusterlab.widgets.machinery import sketch
from clusterlab.widgets.machinery.base import Scene, Widget, action, setting
from clusterlab.widgets.machinery.controls import button, menu, number
from clusterlab.widgets.machinery.source import Source

MOST_SPECIMENS = 200


class Shaker(Widget):
    """`.table` is the table as shaken. `.changes` is the largest change in any pair's distance:
    as measured, and in each tree."""

    method = setting("average")
    noise = setting(5)  # percent of each variable's standard deviation
    k = setting(3)
    changes: pd.Series

    def __init__(self, source: Source, seed: int, **settings: Any) -> None:
        self._source, self._original, self._random = source, source.observations, generator(seed)
        self._shaken, self._rows = self._original, np.arange(len(self._original))
        self._plane = Plane.through(self._original)
        super().__init__(**settings)

    @property
    def table(self) -> pd.DataFrame:
        return self._shaken.to_frame()

    def _compose(self) -> Scene:
        self.method, k = (
            as_method(self.method, linkages()).name,
            whole_number("The number of groups", self.k, 1, len(self._rows)),
        )
        whole_number("The noise", self.noise, 1, 100)
        before, after = distances(self._original), distances(self._shaken)
        pairs = np.ix_(self._rows, self._rows)
        changes = {"measured": abs(after.square() - before.square()[pairs]).max()}
        trees: dict[str, Tree] = {}
        for method in dict.fromkeys(["single", "complete", "average", self.method]):
            old, trees[method] = linkage(before, method), linkage(after, method)
            changes[method] = abs(
                trees[method].cophenetic().square() - old.cophenetic().square()[pairs]
            ).max()
        self.changes = pd.Series(changes).round(10)
        texts = [f"{change:.{before.decimals}f}" for change in self.changes]
        points, original = (
            self._plane.project(table.values) for table in (self._shaken, self._original)
        )
        specimens = replace(
            specimen_scatter("Drag a specimen", points, self._plane.axes), tool="move"
        )
        panels: dict[str, Panel] = {
            "map": sketch.steadied(specimens, original, points),
            "changes": Bars(
                title="Largest change for any pair",
                axis=Axis(titled("Change in distance", before.unit), 0, self.changes.max() or 1),
                labels=["As measured", *(f"{method} tree" for method in trees)],
                values=self.changes.to_numpy(),
                texts=texts,
                colours=[INK] + [NEUTRAL] * len(trees),
            ),
        }
        for name, tree in [("single", trees["single"]), ("other", trees[self.method])]:
            # In the original order of the rows, so that only a real change shows.
            panels[name] = dendrogram(rotated(tree, untangling(tree, self._rows)), k)
        said = dict(zip(changes, texts, strict=True))
        return Scene(
            controls=[
                button("add_noise", "Add noise"),
                number("noise", "Noise (% of SD)", self.noise, 1, 100),
                button("shuffle", "Shuffle the rows"),
                button("reset", "Reset"),
                menu(
                    "method",
                    "Linkage",
                    self.method,
                    {name: rule.title for name, rule in linkages().items()},
                ),
                number("k", "Groups", k, 1, len(self._rows)),
            ],
            plate=Plate(
                panels=panels,
                grid=[["map", "changes"], ["single", "other"]],
                widths=[1, 1],
                heights=[190, 260],
                names=labels(self._shaken.names),
            ),
            status=f"Largest change: {said['measured']} as measured, {said['single']} in the single tree, "
            f"{said[self.method]} in the {self.method} tree",
            explanation=self._source.notes(),
            hint="Drag a point on the map. Keyboard: arrows choose one, Shift + arrows move it.",
            code=f'cl.linkage(widget.table, "{self.method}")',
        )

    def _show(self, table: Observations, rows: Ints) -> None:
        self._shaken, self._rows = table, rows
        self._update(_selected=[[], []])

    @action
    def move_point(self, row: int, x: float, y: float) -> None:
        point: Floats = self._plane.moved(self._shaken.values[row], x, y)
        self._show(sketch.with_row_moved(self._shaken, row, point), self._rows)

    @action
    def add_noise(self) -> None:
        """Measure the original again, with fresh normal errors."""
        table = self._original.take(self._rows)
        errors = self._random.normal(
            0, table.values.std(axis=0, ddof=1) * self.noise / 100, table.values.shape
        )
        self._show(replace(table, values=frozen(table.values + errors)), self._rows)

    @action
    def shuffle(self) -> None:
        order = self._random.permutation(len(self._rows))
        self._show(self._shaken.take(order), self._rows[order])

    @action
    def reset(self) -> None:
        self._show(self._original, np.arange(len(self._rows)))


def shake(
    table: Any, method: Any = "average", *, k: int = 3, noise: int = 5, seed: int = 0
) -> Shaker:
    """Drag a specimen, add noise or shuffle the rows, and set single linkage against `method`."""
    source = Source(table, "Shaking a table", MOST_SPECIMENS)
    return Shaker(source, seed, method=method, k=min(k, len(source.names)), noise=noise)
