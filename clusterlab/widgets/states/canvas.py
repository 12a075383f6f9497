"""A state whose points can be chosen from a menu, and added, moved and erased with undo."""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.datasets.made_up import KINDS, simulated
from clusterlab.errors import InputError, check_size, choose
from clusterlab.plots.layouts.maps import Plane, specimen_scatter, steadied
from clusterlab.plots.panels import Invitation, Picture
from clusterlab.prose.code import Namer
from clusterlab.prose.words import labels
from clusterlab.report.source import Source
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Points, Recipe
from clusterlab.widgets.states.base import gesture, setting
from clusterlab.widgets.states.scene import NOTHING, Control, button, menu, toggle
from clusterlab.widgets.states.tree_states import RecipeState

MAX_DRAWN = 2000
MAX_UNDONE = 100
EMPTY = "empty"
TOOLS = {"select": "Inspect", "add": "Add points", "move": "Move points", "erase": "Erase points"}
HINTS = {
    "select": Invitation(
        "Drag an initial centroid (a square with a letter) to start the run from somewhere else.",
        "move_marker",
    ),
    "add": Invitation(
        "Click to add a point. Keyboard: arrows move the cross, Enter adds.", "add_point"
    ),
    "move": Invitation(
        "Drag a point. Keyboard: arrows choose one, Shift + arrows move it.", "move_point"
    ),
    "erase": Invitation(
        "Click a point to erase it. Keyboard: arrows choose one, Enter erases.", "select"
    ),
}


@dataclass(frozen=True, eq=False)
class EditedTable:
    """A table that the learner edits on the map. The table that they passed in is never touched."""

    table: Observations
    keys: tuple[int, ...]  # an observation keeps its key while others come and go
    added: int = 0

    @classmethod
    def of(cls, table: Observations) -> "EditedTable":
        return cls(table, tuple(range(len(table))))

    def rows_of(self, *groups: list[int]) -> list[list[int]]:
        if not {key for keys in groups for key in keys} <= set(self.keys):
            raise InputError("That point has been erased.")
        return [[self.keys.index(key) for key in keys] for keys in groups]

    def moved(self, key: int, plane: Plane, x: float, y: float, relative: bool) -> "EditedTable":
        [[row]], values = self.rows_of([key]), self.table.values.copy()
        if relative:
            x, y = plane.project(values[row]) + np.array([x, y])
        values[row] = plane.moved(values[row], x, y)
        return replace(self, table=replace(self.table, values=values))

    def with_point(self, x: float, y: float) -> "EditedTable":
        old = self.table
        added = next(i for i in itertools.count(self.added + 1) if f"new {i}" not in old.names)
        names = pd.Index([*old.names, f"new {added}"], name=old.names.name, tupleize_cols=False)
        table = replace(old, values=np.vstack([old.values, (x, y)]), names=names)
        return EditedTable(table, (*self.keys, -added), added)

    def without(self, keys: Collection[int]) -> "EditedTable":
        rows = [row for row, key in enumerate(self.keys) if key not in keys]
        return self.take(rows)

    def take(self, rows: list[int]) -> "EditedTable":
        return EditedTable(self.table.take(rows), tuple(self.keys[row] for row in rows), self.added)


@cache
def _built_in(dataset: str) -> Source:
    if dataset == EMPTY:  # two corners, which set the map's scale and are never shown
        return Source(pd.DataFrame({"x": [-7, 7], "y": [-5, 5]}), "", MAX_DRAWN)
    code = f'cl.datasets.simulated("{dataset}")[["x", "y"]]'
    return Source(simulated(dataset)[["x", "y"]], "", MAX_DRAWN, code=code)


class Canvas(RecipeState):
    own_table: Source | None
    dataset: str = setting("table", '"table", "empty", or a name from `datasets.simulated`.')
    tool: str = setting("select", 'What a click does: "select", "add", "move" or "erase".')
    edits: Mapping[str, tuple[EditedTable, ...]] = field(default_factory=dict)  # for each dataset
    dragged: int | None = None  # the point moved last, whose moves are undone as one

    def _datasets(self) -> dict[str, str]:
        made = {kind: f"{title} (simulated)" for kind, title in KINDS.items()}
        own = {"table": "The table"} if self.own_table else {}
        return own | made | {EMPTY: "An empty canvas"}

    @property
    def source(self) -> Source:
        own = self.own_table if self.dataset == "table" else None
        return own or _built_in(self.dataset)

    @property
    def edited(self) -> bool:
        return self.dataset == EMPTY or bool(self.edits.get(self.dataset))

    @cached_property
    def edited_table(self) -> EditedTable:
        if history := self.edits.get(self.dataset):
            return history[-1]
        whole = EditedTable.of(self.source.observations)
        return whole.without(whole.keys) if self.dataset == EMPTY else whole

    @property
    def table(self) -> pd.DataFrame:
        return self.edited_table.table.to_frame()

    @property
    def is_scaled(self) -> bool:
        return self.recipe != Recipe()

    @cached_property
    def points(self) -> Points:
        if len(self.edited_table.keys) < 2 and self.is_scaled:
            raise InputError("Add some points before you scale them.")
        return self.recipe.points(self.edited_table.table)

    @cached_property
    def _frame(self) -> Observations:
        """What the map is fitted to: the points before any edits, so that it holds still."""
        return self.points if self.is_scaled else self.source.observations

    @property
    def plane(self) -> Plane:
        return Plane.through(self._frame)

    @property
    def editable(self) -> bool:
        flat = len(self.source.observations.variables) == 2
        return flat and not self.is_scaled

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = replace(self, dataset=choose("dataset", self.dataset, self._datasets()))
        tool = choose("tool", self.tool, TOOLS)
        if state.dataset == EMPTY and "dataset" in given:
            state, tool = replace(state, recipe=Recipe()), "add"
        selected = self.selected if {"step", "tool"}.issuperset(given) else NOTHING
        return replace(state, tool=tool if state.editable else "select", selected=selected)

    def table_code(self, name: Namer) -> str:
        return name(self.table, "widget.table") if self.edited else self.source.expression(name)

    def canvas(self) -> Picture:
        plane, points = self.plane, self.plane.project(self.points.values)
        panel = replace(specimen_scatter(plane.title, points, plane.axes), tool=self.tool)
        panel = replace(panel, named=panel.named and self.dataset != EMPTY)
        panel = steadied(panel, plane.project(self._frame.values), points)
        grid, names = [["map", "."], ["map", "."]], labels(self.points.names)
        return Picture(
            panels={"map": panel}, grid=grid, widths=[3, 2], heights=[185, 185], names=names
        )

    def drawing_controls(self) -> list[Control]:
        history = bool(self.edits.get(self.dataset))
        controls = [menu("dataset", "Data", self.dataset, self._datasets())]
        controls.append(toggle("standardize", "Standardize", self.standardize))
        if self.editable:
            controls += [
                menu("tool", "Tool", self.tool, TOOLS),
                button("undo", "Undo", enabled=history),
                button("clear", "Clear", enabled=bool(self.edited_table.keys)),
                button("restore", "Restore", enabled=history and self.dataset != EMPTY),
            ]
        return controls

    def _with(self, edited_table: EditedTable, dragged: int | None = None) -> Self:
        if not self.editable:
            raise InputError("Points can be edited only if there are two variables, unscaled.")
        check_size("This widget", len(edited_table.keys), MAX_DRAWN)
        history = self.edits.get(self.dataset, ())[-MAX_UNDONE:]
        history = history[:-1] if dragged is not None and dragged == self.dragged else history
        return self._remembering((*history, edited_table), dragged)

    def _remembering(self, history: tuple[EditedTable, ...], dragged: int | None = None) -> Self:
        return replace(self, dragged=dragged).set(edits={**self.edits, self.dataset: history})

    @gesture
    def add_point(self, x: float, y: float) -> Self:
        return self._with(self.edited_table.with_point(x, y))

    @gesture
    def move_point(self, key: int, x: float, y: float, relative: bool = False) -> Self:
        return self._with(self.edited_table.moved(key, self.plane, x, y, relative), dragged=key)

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        rows = self.edited_table.rows_of(first, second)
        if self.tool == "erase" and first:
            return self._with(self.edited_table.without(first))
        return super().select(panel, *rows)

    @gesture
    def undo(self) -> Self:
        return self._remembering(self.edits.get(self.dataset, ())[:-1])

    @gesture
    def clear(self) -> Self:
        return self._with(self.edited_table.without(self.edited_table.keys)).set(tool="add")

    @gesture
    def restore(self) -> Self:
        """Go back to the original points. This too can be undone."""
        return self._with(EditedTable.of(self.source.observations))
