"""Disturb a table a little, and see how much each linkage's tree changes."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import generator, whole_number
from clusterlab.plots.layouts.maps import Plane, specimen_scatter, steadied
from clusterlab.plots.layouts.trees import dendrogram, recoloured
from clusterlab.plots.panels import Axis, Bars, Panel, Picture, titled
from clusterlab.prose.code import Namer, as_text
from clusterlab.prose.words import labels, listing
from clusterlab.report.source import DistanceCache, Source
from clusterlab.tables.distances import distances
from clusterlab.tables.observations import Table
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.agglomerative import LINKAGES, OwnRule, as_method
from clusterlab.trees.cuts import Cut, cut_into
from clusterlab.trees.hierarchy import Hierarchy, LinkageChoice, Method
from clusterlab.trees.nodes import untangling
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import Position, State, gesture, setting
from clusterlab.widgets.states.canvas import HINTS, EditedTable
from clusterlab.widgets.states.scene import NOTHING, PageControls, Scene, button, number

MAX_ROWS = 200


@lru_cache(maxsize=2)  # its trees stay the same until it is disturbed again
def _measured(edited_table: EditedTable) -> DistanceCache:
    return DistanceCache(distances(edited_table.table))


class Perturbation(State):
    source: Source
    edited_table: EditedTable  # its keys are the observations' original rows
    method: LinkageChoice = setting("average", "The linkage to set against single linkage.")
    noise: int = setting(5, "As a percentage of each variable's standard deviation.")
    k: int = setting(3, "The number of clusters.")
    seed: int = 0
    draws: int = 0  # of random numbers, so far

    @property
    def table(self) -> pd.DataFrame:
        return self.edited_table.table.to_frame()

    def validated(self, old: Self, given: Collection[str]) -> Self:
        whole_number("The number of clusters", self.k, 1, len(self.source.names))
        whole_number("The noise", self.noise, 1, 100)
        return replace(self, method=as_method(self.method, LINKAGES).choice)

    @cached_property
    def _trees(self) -> dict[str, tuple[Hierarchy, Hierarchy]]:
        """Before and after. The chosen linkage is the last."""
        before, after = self.source.measured(Recipe()), _measured(self.edited_table)
        names = ("single", "complete", "average", self.method)
        methods = [as_method(name, LINKAGES) for name in names]
        return {_label(m): (before.tree(m), after.tree(m)) for m in methods}

    @cached_property
    def changes(self) -> pd.Series:
        pairs = {"measured": [tree.distances for tree in self._trees["single"]]}
        pairs |= {name: [tree.cophenetic() for tree in both] for name, both in self._trees.items()}
        rows = np.ix_(self.edited_table.keys, self.edited_table.keys)
        changes = [abs(new.square() - old.square()[rows]).max() for old, new in pairs.values()]
        return pd.Series(changes, list(pairs)).round(10)

    @property
    def _chosen(self) -> str:
        return _label(as_method(self.method, LINKAGES))

    @property
    def _cut(self) -> Cut:
        return cut_into(self._trees[self._chosen][1], self.k)

    def python(self, name: Namer) -> str:
        return self._cut.groups_code(name(self.table, "widget.table"), name)

    def standard_python(self, name: Namer) -> str:
        return as_text(self._cut.standard_script(name(self.table, "widget.table")))

    def scene(self) -> Scene:
        trees, chosen = self._trees, self._chosen
        rows = np.array(self.edited_table.keys)
        before, plane = trees["single"][0].distances, Plane.through(self.source.observations)
        names = labels(self.edited_table.table.names)
        points = plane.project(self.edited_table.table.values)
        original = plane.project(self.source.observations.values)
        specimens = replace(specimen_scatter("The observations", points, plane.axes), tool="move")
        axis = Axis(titled("Change in distance", before.unit), 0, self.changes.max() or 1)
        ways = ["as measured", *(f"{method} tree" for method in trees)]
        changes, form = self.changes.to_numpy(), f"{{:.{before.decimals}f}}"
        bars = Bars.of("Largest change for any pair", axis, ways, changes, form, dark=ways[0])
        panels: dict[str, Panel] = {"map": steadied(specimens, original, points), "changes": bars}
        for name, (old, new) in [("single", trees["single"]), ("other", trees[chosen])]:
            # In the original order, and coloured by the original numbers: only a real change shows.
            new = new.rotated(untangling(new, rows))
            colours = cut_into(old, self.k).numbers[rows] - 1
            panels[name] = recoloured(dendrogram(new, self.k), colours)
        said = dict(zip(self.changes.index, bars.texts, strict=True))
        shuffled = (np.diff(rows) < 0).any()
        order = [f"The rows are now in this order: {listing(names, 20)}."] if shuffled else []
        return Scene(
            controls=[
                button("add_noise", "Add noise"),
                number("noise", "Noise (% of SD)", self.noise, 1, 100),
                button("shuffle", "Shuffle the rows"),
                button("reset", "Reset"),
                self.registry_menu("method", "Linkage", LINKAGES),
                number("k", "Clusters", self.k, 1, len(rows)),
            ],
            picture=Picture(
                panels=panels,
                grid=[["map", "changes"], ["single", "other"]],
                widths=[1, 1],
                heights=[180, 310],
                names=names,
            ),
            keys=self.edited_table.keys,
            status=f"Largest change: {said['measured']} as measured, {said['single']} in the single tree, "
            f"{said[chosen]} in the {chosen} tree",
            explanation=[*order, *self.source.notes()],
            hint=HINTS["move"],
        )

    def page_controls(self) -> list[PageControls]:
        return [
            PageControls("add_noise", presses=8),
            PageControls("reset"),
            PageControls("noise", values=[1, 5, 10, 20]),
            PageControls("shuffle", presses=8),
            PageControls("method"),
        ]

    def position(self) -> Position:
        table = self.edited_table.keys, self.edited_table.table.values.tobytes()
        return super().position() | {"draws": self.draws, "table": table}

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        return super().select(panel, *self.edited_table.rows_of(first, second))

    @gesture
    def move_point(self, key: int, x: float, y: float, relative: bool = False) -> Self:
        plane = Plane.through(self.source.observations)
        return replace(self, edited_table=self.edited_table.moved(key, plane, x, y, relative))

    @gesture
    def add_noise(self) -> Self:
        """Measure the original again, with fresh normal errors."""
        table = self.source.observations.take(list(self.edited_table.keys))
        spread = table.values.std(axis=0, ddof=1) * self.noise / 100
        values = generator(self.seed, self.draws).normal(table.values, spread)
        edited_table = EditedTable(replace(table, values=values), self.edited_table.keys)
        return replace(self, edited_table=edited_table, draws=self.draws + 1)

    @gesture
    def shuffle(self) -> Self:
        order = generator(self.seed, self.draws).permutation(len(self.edited_table.keys))
        edited_table = self.edited_table.take(order.tolist())
        return replace(self, edited_table=edited_table, draws=self.draws + 1, selected=NOTHING)

    @gesture
    def reset(self) -> Self:
        return replace(
            self, edited_table=EditedTable.of(self.source.observations), selected=NOTHING
        )


def _label(method: Method) -> str:
    return f"your {method.name}" if isinstance(method, OwnRule) else method.name


class PerturbationWidget(Widget[Perturbation]):
    """How far each tree moves when its table is disturbed. `shake` makes one.

    Attributes
    ----------
    table : DataFrame
        The table, as shaken.
    changes : Series
        The largest change in any pair's distance: as measured, and in each tree.
    """

    @property
    def table(self) -> pd.DataFrame:
        """The table, as shaken."""
        return self.state.table

    @property
    def changes(self) -> pd.Series:
        """The largest change in any pair's distance: as measured, and in each tree."""
        return self.state.changes.copy()

    def add_noise(self) -> None:
        """Measure the original again, with fresh errors."""
        self._do("add_noise")

    def shuffle(self) -> None:
        """Put the rows in another order."""
        self._do("shuffle")

    def reset(self) -> None:
        """Go back to the original table."""
        self._do("reset")


@with_shared_help
def shake(
    table: Table, method: LinkageChoice = "average", *, k: int = 3, noise: int = 5, seed: int = 0
) -> PerturbationWidget:
    """Drag an observation, add noise or shuffle the rows, and see how far each tree moves.

    Lesson 05 teaches it. Single linkage is always shown, beside `method`.

    Parameters
    ----------
    $table
    $linkage
    k : int
        The number of clusters to colour.
    noise : int
        From 1 to 100: a percentage of each variable's standard deviation.
    $seed

    Returns
    -------
    PerturbationWidget
        Its `.table` is the table as shaken, and its `.changes` the bars.

    See Also
    --------
    bootstrap : Counts how often each cluster is found again in resamples.
    compare : Shows two dendrograms side by side.

    Examples
    --------
    >>> shaker = cl.shake(cl.datasets.trilobites())
    >>> shaker.add_noise()
    >>> bool(shaker.changes["single"] <= shaker.changes["measured"])
    True
    """
    generator(seed)  # which refuses a bad one
    k = whole_number("The number of clusters", k, 1, MAX_ROWS)
    source = Source(table, "Shaking a table", MAX_ROWS)
    state = Perturbation(source=source, edited_table=EditedTable.of(source.observations), seed=seed)
    return PerturbationWidget(state.set(method=method, k=min(k, len(source.names)), noise=noise))
