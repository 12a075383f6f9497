"""k-means and Gaussian mixtures, step by step, from seeds that can be dragged."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, frozen
from clusterlab.errors import InputError, choose, generator, whole_number
from clusterlab.partitions.mixture import Mixture, best_fit
from clusterlab.partitions.restarts import run, tally
from clusterlab.partitions.results import KMeans, Outcome
from clusterlab.partitions.starts import STARTS, checked_k, draw_seeds, given_seeds
from clusterlab.plots.layouts.runs import run_plate
from clusterlab.prose.partitions import CRITERIA
from clusterlab.prose.python import Namer, arguments
from clusterlab.prose.words import significant
from clusterlab.widgets.machinery.canvas import HINTS, MOST_DRAWN, Canvas
from clusterlab.widgets.machinery.scene import Scene, button, menu, number, player
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.state import Stepping, gesture
from clusterlab.widgets.machinery.widget import Widget

MOST_GROUPS = 10
ATTEMPTS = 20
STARTS_FOR_RESULTS = 10  # as cl.kmeans makes
MODELS = {
    "trace": "k-means: trace",
    "determinant": "k-means: determinant",
    "wilks": "k-means: Wilks",
    "mixture": "Gaussian mixture",
}


class Partitioner(Canvas, Stepping):
    """`.fit` is the whole run; `.groups` the step on screen; `.table` the points as edited."""

    SETTINGS = (*Canvas.SETTINGS, "k", "criterion", "start", "seed", "step")

    k: int = 3
    criterion: str = "trace"
    start: Any = "k-means++"
    seed: int = 0
    seeds: Floats | None = None
    fit: KMeans | Mixture | None = None  # None while a drawing cannot be clustered
    obstacle: str = ""  # and why it cannot
    endings: Mapping[int, Outcome] = field(default_factory=dict)  # of the starts so far

    @property
    def last_step(self) -> int:
        return len(self.fit.steps) - 1 if self.fit else 0

    @property
    def groups(self) -> pd.Series:
        """0 for a specimen that is not yet placed."""
        if self.fit is None:
            return pd.Series(0, self.sketch.table.names, name="group")
        return self.fit.steps[self.step].groups

    def settled(self, old: Self, given: Collection[str]) -> Self:
        k = whole_number("The number of groups", self.k, 1, MOST_GROUPS)
        criterion = choose("criterion", self.criterion, MODELS)
        state = replace(super().settled(old, given), k=k, criterion=criterion)
        if not {"step", "tool"}.issuperset(given):
            # Someone who is looking at the answer wants the new answer.
            step = self.step if "step" in given else -1 if old.step == old.last_step else 0
            state = replace(state._rerun(given), step=step)
            if state.fixed and state.criterion == "trace" and not {"seed", "seeds"} & {*given}:
                return state.restart(STARTS_FOR_RESULTS - 1)  # these groups may be exported
        step = whole_number("step", state.step, -1, state.last_step) if state.fit else 0
        return replace(state, step=step % (state.last_step + 1))

    def _rerun(self, given: Collection[str]) -> Self:
        start = choose("start", self.start, STARTS) if isinstance(self.start, str) else "specimens"
        held = self._held_seeds(given)
        endings = dict(self.endings) if {"seed", "seeds", "step"}.issuperset(given) else {}
        try:
            # The other criteria need spread within the groups, in both directions.
            fewest = max(self.k, 2) if self.criterion == "trace" else self.k + 3
            if len(self.sketch.keys) < fewest and self.edited:
                raise InputError(f"Add at least {fewest} points, and the run will start.")
            checked_k(self.points.values, self.k)
            seeds, fit = self._run(self._new_seeds(start) if held is None else [held], start)
        except InputError as error:
            if not self.edited:
                raise
            return replace(self, start=start, seeds=None, fit=None, obstacle=str(error), endings={})
        if isinstance(fit, KMeans) and (held is None or not endings):
            tally(endings, fit)
        return replace(self, start=start, seeds=seeds, fit=fit, obstacle="", endings=endings)

    def _held_seeds(self, given: Collection[str]) -> Floats | None:
        """Seeds hold while points are edited, except on a canvas that the learner is filling."""
        filling = "edits" in given and all(key < 0 for key in self.sketch.keys)
        hold = {"edits", "criterion", "seeds", "step"}.issuperset(given) and not filling
        return self.seeds if hold else None

    def _new_seeds(self, start: str) -> Iterable[Floats]:
        if not isinstance(self.start, str):
            return [given_seeds(self.points, self.k, self.start)]
        randoms = (generator(self.seed, attempt) for attempt in range(ATTEMPTS))
        return (draw_seeds(self.points.values, self.k, start, random) for random in randoms)

    def _run(self, starts: Iterable[Floats], start: str) -> tuple[Floats, KMeans | Mixture]:
        """From the first seeds that lead anywhere: from some, a run collapses."""
        for seeds in starts:
            try:
                if self.criterion == "mixture":
                    return seeds, best_fit(self.points, [seeds])
                return seeds, run(self.points, seeds, self.criterion, start == "accretion")
            except InputError as error:
                failure = error
        raise failure

    def _endings(self) -> dict[int, Outcome]:
        """A dragged start is not counted for good, but shows while it is on screen."""
        current: dict[int, Outcome] = {}
        if isinstance(self.fit, KMeans):
            tally(current, self.fit)
        return current | dict(self.endings)

    def python(self, name: Namer) -> str:
        if self.fit is None or self.seeds is None:
            return ""
        options = f"start={self.seeds.tolist()}{arguments(self.recipe)}"
        step = "" if self.step == self.last_step else f".steps[{self.step}]"
        if self.criterion == "mixture":
            return f"cl.mixture({self.table_code(name)}, {self.k}, {options}){step}.groups"
        options += ", accretion=True" if self.start == "accretion" else ""
        return f'cl.kmeans({self.table_code(name)}, {self.k}, "{self.criterion}", {options}){step}.groups'

    def scene(self) -> Scene:
        plate, status = self.canvas(), self.obstacle
        if self.fit and self.seeds is not None:
            plate = run_plate(plate, self.fit, self.step, self.plane, self.seeds, self._endings())
            step, measure = (
                self.fit.steps[self.step],
                CRITERIA.get(self.criterion, "Log-likelihood"),
            )
            score = "" if np.isnan(step.value) else f" · {measure} {significant(step.value)}"
            status = f"{step}{score}{' · finished' if self.step == self.last_step else ''}"
        return Scene(
            controls=[
                *player(self.step, self.last_step),
                button("finish", "To the end", enabled=self.step < self.last_step),
                button("restart", "New seeds", enabled=bool(self.fit)),
                button("restart", "Try 50 starts", 50, enabled=isinstance(self.fit, KMeans)),
                number("k", "Groups", self.k, 1, MOST_GROUPS),
                menu("criterion", "Criterion", self.criterion, MODELS),
                menu("start", "Start", self.start, STARTS),
                *self.drawing_controls(),
            ],
            plate=plate,
            subject=f"{self.dataset} {self.standardize} {self.transform} {self.k}",
            keys=self.sketch.keys,
            status=status,
            explanation=[*self.source.notes(), *(self.fit.notes if self.fit else ())],
            hint=HINTS[self.tool],
        )

    @gesture
    def finish(self) -> Self:
        return self.set(step=-1)

    @gesture
    def restart(self, starts: int = 1) -> Self:
        """Run from new seeds so many times, and show the run. After several, show the best."""
        state = self
        for _ in range(starts):
            state = state.set(seed=state.seed + 1)
        if starts == 1 or not state.endings:
            return state
        return state.replay(str(min(state.endings, key=lambda key: state.endings[key].value)))

    @gesture
    def replay(self, key: str) -> Self:
        """Show a run that reached this ending."""
        if int(key) not in self._endings():
            raise InputError("That ending was from the runs before these.")
        return self.set(seeds=self._endings()[int(key)].seeds, step=-1)

    @gesture
    def move_marker(self, index: int, x: float, y: float) -> Self:
        if self.seeds is None:
            raise InputError(self.obstacle)
        seeds = self.seeds.copy()
        seeds[index] = self.plane.moved(seeds[index], x, y)
        return self.set(seeds=frozen(seeds))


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
) -> Widget:
    """Watch k-means on a table, or on a simulated set named as in `datasets.simulated`,
    or on "empty" to draw your own points.

    `step=-1` starts at the end.
    """
    own = None if isinstance(table, str) else Source(table, "This widget", MOST_DRAWN)
    state, dataset = Partitioner(own_table=own), "table" if own else table
    options = {"dataset": dataset, "standardize": standardize, "transform": transform}
    return Widget(state.set(k=k, criterion=criterion, start=start, seed=seed, step=step, **options))


def step_mixture(table: Any = "overlapping", k: int = 2, **options: Any) -> Widget:
    """Watch EM fit a Gaussian mixture. The options are those of `step_kmeans`."""
    return step_kmeans(table, k, "mixture", **{"start": "k-means++", **options})
