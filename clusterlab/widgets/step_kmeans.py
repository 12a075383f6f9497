"""k-means and Gaussian mixtures, step by step, from seeds that can be dragged."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.datasets.made_up import KINDS, simulated
from clusterlab.errors import InputError, choose, generator, whole_number
from clusterlab.partitions.mixture import Mixture, best_fit
from clusterlab.partitions.restarts import run, tally
from clusterlab.partitions.results import KMeans, Outcome
from clusterlab.partitions.starts import STARTS, checked_k, draw_seeds, given_seeds
from clusterlab.plots.layouts.maps import Plane
from clusterlab.plots.layouts.runs import fitting_plate, restart_bars
from clusterlab.prose.partitions import CRITERIA
from clusterlab.prose.python import arguments
from clusterlab.prose.words import significant
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.widgets.machinery import sketch
from clusterlab.widgets.machinery.base import Scene, action, setting
from clusterlab.widgets.machinery.controls import Control, button, menu, number, player, toggle
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.stepping import SteppingWidget

MOST_SPECIMENS = 2000
MOST_GROUPS = 10
MODELS = {
    "trace": "k-means: trace",
    "determinant": "k-means: determinant",
    "wilks": "k-means: Wilks",
}
MODELS |= {"mixture": "Gaussian mixture"}
TOOLS = {"select": "Inspect", "add": "Add points", "move": "Move points", "erase": "Erase points"}
HINTS = {
    "select": "Drag a seed (a numbered square) to start the run from somewhere else.",
    "add": "Click to add a point. Keyboard: arrows move the cross, Enter adds.",
    "move": "Drag a point. Keyboard: arrows choose one, Shift + arrows move it.",
    "erase": "Click a point to erase it. Keyboard: arrows choose one, Enter erases.",
}


class Partitioner(SteppingWidget):
    """`.fit` is the whole run; `.groups` the step on screen; `.table` the points as edited."""

    k = setting(3)
    criterion = setting("trace")  # or "mixture"
    start = setting("k-means++")
    seed = setting(0)
    standardize = setting(False)
    transform = setting()
    dataset = setting("table")
    tool = setting("select")
    # Settings too, so that an edit which is refused is rolled back like any other.
    _seeds = setting()
    _edits = setting({})
    fit: KMeans | Mixture

    def __init__(self, source: Source | None, **settings: Any) -> None:
        self._sources = {"table": source} if source else {}
        self._endings: dict[int, Outcome] = {}
        super().__init__(**settings)

    @property
    def table(self) -> pd.DataFrame:
        return self._observations().to_frame()

    @property
    def groups(self) -> pd.Series:
        """Numbered by seed, as on screen; 0 for a specimen that is not yet placed."""
        assert self.scene.plate.grouping
        return pd.Series(
            self.scene.plate.grouping.numbers, self.fit.points.names, name="group", copy=True
        )

    def _observations(self) -> Observations:
        return self._edits.get(self.dataset) or self._source().observations

    def _source(self) -> Source:
        self.dataset = choose("dataset", self.dataset, self._datasets())
        if self.dataset not in self._sources:
            self._sources[self.dataset] = Source(
                simulated(self.dataset)[["x", "y"]], "", MOST_SPECIMENS
            )
        return self._sources[self.dataset]

    def _datasets(self) -> dict[str, str]:
        return ({"table": "The table"} if "table" in self._sources else {}) | {
            kind: f"{title} (simulated)" for kind, title in KINDS.items()
        }

    def _compose(self) -> Scene:
        self.tool, self.criterion = (
            choose("tool", self.tool, TOOLS),
            choose("criterion", self.criterion, MODELS),
        )
        source, fit, endings = self._source(), getattr(self, "fit", None), self._endings
        recipe = Recipe.of(None, self.standardize, self.transform)
        points = recipe.points(self._observations())
        k = checked_k(points.values, whole_number("The number of groups", self.k, 1, MOST_GROUPS))
        space = ("dataset", "standardize", "transform", "k")
        given = not isinstance(self.start, str)
        fresh = given or self._changed(*space, "start", "seed")
        if given:
            self._seeds, self.start = given_seeds(points, k, self.start).tolist(), "specimens"
        elif fresh:
            self.start = choose("start", self.start, STARTS)
            self._seeds = draw_seeds(points.values, k, self.start, generator(self.seed, 0)).tolist()
        if self._changed(*space, "criterion", "start", "_edits"):
            endings = {}
        if fit is None or fresh or self._changed("criterion", "_seeds", "_edits"):
            # Someone who is looking at the answer wants the new answer.
            finished = (
                fit is not None and self.step == self._last_step and not self._changed("step")
            )
            self.step = self.step if fit is None or self._changed("step") else -1 if finished else 0
            fit = self._run(points, np.array(self._seeds))
            if (fresh or not endings) and isinstance(fit, KMeans):
                tally(endings, fit)
        last = len(fit.steps) - 1
        self.step = whole_number("step", self.step, -1, last) % (last + 1)
        self.fit, self._last_step, self._endings = fit, last, endings

        original = recipe.points(source.observations)
        self._plane = Plane.through(original)
        self._editable = len(points.variables) == 2 and not (self.standardize or self.transform)
        self.tool = self.tool if self._editable else "select"
        plate = fitting_plate(fit, self.step, self._plane, np.array(self._seeds), self.tool)
        panels: dict[str, Any] = dict(plate.panels)
        shown = self._plane.project(np.vstack([points.values, self._seeds]))
        panels["map"] = sketch.steadied(panels["map"], self._plane.project(original.values), shown)
        if isinstance(fit, KMeans):
            panels["restarts"] = restart_bars(self._ranked(), fit)
        step = fit.steps[self.step]
        measure = CRITERIA.get(self.criterion, "Log-likelihood")
        score = "" if np.isnan(step.value) else f" · {measure} {significant(step.value)}"
        return Scene(
            controls=self._controls(),
            plate=replace(plate, panels=panels),
            status=f"{step}{score}{' · finished' if self.step == last else ''}",
            explanation=[*source.notes(), *fit.notes],
            hint=HINTS[self.tool],
            code=self._code(source),
        )

    def _run(self, points: Observations, seeds: Floats) -> KMeans | Mixture:
        if self.criterion == "mixture":
            return best_fit(points, [seeds])
        return run(points, seeds, self.criterion, self.start == "accretion")

    def _ranked(self) -> list[Outcome]:
        """A dragged start is not counted for good, but shows while it is on screen."""
        current: dict[int, Outcome] = {}
        if isinstance(self.fit, KMeans):
            tally(current, self.fit)
        return sorted((current | self._endings).values(), key=lambda ending: ending.value)

    def _controls(self) -> list[Control]:
        editing = [
            menu("tool", "Tool", self.tool, TOOLS),
            button("undo_edits", "Undo my edits", enabled=self.dataset in self._edits),
        ]
        return [
            *player(self.step, self._last_step),
            button("finish", "To the end", enabled=self.step < self._last_step),
            button("restart", "New seeds"),
            button("restart", "Try 50 starts", 50, enabled=self.criterion != "mixture"),
            number("k", "Groups", self.k, 1, MOST_GROUPS),
            menu("criterion", "Criterion", self.criterion, MODELS),
            menu("start", "Start", self.start, STARTS),
            menu("dataset", "Data", self.dataset, self._datasets()),
            *(editing if self._editable else []),
            toggle("standardize", "Standardize", self.standardize),
        ]

    def _code(self, source: Source) -> str:
        table = (
            source.expression() if self.dataset == "table" and not self._edits else "widget.table"
        )
        options = arguments(Recipe.of(None, self.standardize, self.transform))
        if self.criterion == "mixture" or self.start == "accretion":
            return "widget.fit  # this run; cl.kmeans and cl.mixture draw their own seeds"
        seeds = [[float(f"{value:.10g}") for value in seed] for seed in self._seeds]
        return f'cl.kmeans({table}, {self.k}, "{self.criterion}", start={seeds}{options})'

    @action
    def finish(self) -> None:
        self.step = self._last_step

    @action
    def restart(self, starts: int = 1) -> None:
        """Run from new seeds so many times, and show the run. After several, show the best."""
        for seed in range(self.seed + 1, self.seed + starts if isinstance(self.fit, KMeans) else 0):
            seeds = draw_seeds(self.fit.points.values, self.k, self.start, generator(seed, 0))
            tally(
                self._endings,
                run(self.fit.points, seeds, self.criterion, self.start == "accretion"),
            )
        with self.hold_sync():
            self._update(seed=self.seed + starts)
            if starts > 1 and isinstance(self.fit, KMeans):
                self.replay(0)

    @action
    def replay(self, rank: int) -> None:
        """Show a run that ended at the outcome of this rank."""
        self._update(_seeds=self._ranked()[rank].seeds.tolist(), step=-1)

    @action
    def move_marker(self, index: int, x: float, y: float) -> None:
        seeds = np.array(self._seeds)
        seeds[index] = self._plane.moved(seeds[index], x, y)
        self._seeds = seeds.tolist()

    @action
    def add_point(self, x: float, y: float) -> None:
        self._edit(sketch.with_row_added(self._observations(), np.array([x, y])))

    @action
    def move_point(self, row: int, x: float, y: float) -> None:
        self._edit(sketch.with_row_moved(self._observations(), row, np.array([x, y])))

    @action
    def selected(self, panel: str, first: list[int], second: list[int]) -> None:
        if self.tool == "erase" and first:
            self._edit(sketch.without_row(self._observations(), first[0]))
        else:
            super().selected(panel, first, second)

    @action
    def undo_edits(self) -> None:
        others = {name: table for name, table in self._edits.items() if name != self.dataset}
        self._update(_edits=others, _selected=[[], []])

    def _edit(self, table: Observations) -> None:
        if len(table) > MOST_SPECIMENS:
            raise InputError(f"This widget takes at most {MOST_SPECIMENS:,} specimens.")
        self._update(_edits={**self._edits, self.dataset: table}, _selected=[[], []])


def step_kmeans(
    table: Any = "blobs",
    k: int = 3,
    criterion: str = "trace",
    start: Any = "specimens",
    seed: int = 0,
    *,
    standardize: bool = False,
    transform: str | None = None,
    step: int = 0,
) -> Partitioner:
    """Watch k-means on a table, or on a simulated set named as in `datasets.simulated`.

    `step=-1` starts at the end.
    """
    return Partitioner(
        None if isinstance(table, str) else Source(table, "This widget", MOST_SPECIMENS),
        dataset=table if isinstance(table, str) else "table",
        k=k,
        criterion=criterion,
        start=start,
        seed=seed,
        standardize=standardize,
        transform=transform,
        step=step,
    )


def step_mixture(table: Any = "overlapping", k: int = 2, **options: Any) -> Partitioner:
    """Watch EM fit a Gaussian mixture. The options are those of `step_kmeans`."""
    return step_kmeans(table, k, "mixture", **{"start": "k-means++", **options})
