"""k-medoids step by step, from medoids that the learner may choose."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.core import kmedoids as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.partitions.kmedoids import (
    ByKMedoids,
    KMedoids,
    MedoidStep,
    around_medoids,
    distinct_rows,
    rows_named,
)
from clusterlab.plots.layouts.maps import Plane, colouring_of, steadied
from clusterlab.plots.layouts.runs import medoid_map, progress_chart
from clusterlab.plots.panels import POINT_FOR_NAME, Axis, Bars, Invitation, Panel, Picture, Scatter
from clusterlab.prose.code import Namer
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data, euclidean_points
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Recipe
from clusterlab.widgets.base.widget import DistanceWidget
from clusterlab.widgets.states.base import MAX_CLICKED, Click, Position, gesture, setting
from clusterlab.widgets.states.canvas import EditedTable
from clusterlab.widgets.states.scene import NOTHING, PageControls, Scene, button, menu, number
from clusterlab.widgets.states.tree_states import DistanceState
from clusterlab.widgets.stepper import PLAYER, StepperState, StepperWidget

MAX_ROWS = 500
MAX_NAMED = 20  # the learner must find them by name
MAX_GROUPS = 10
CLICKS = {
    "inspect": "Highlights it",
    "choose": "Makes it a medoid",
    "predict": "Predicts the next step",
    "move": "Drags it",
}
HINTS = {
    "inspect": POINT_FOR_NAME,
    "choose": Invitation(
        "Click an observation to start from it. Once there are enough, the oldest choice is replaced.",
        "select",
    ),
    "predict": Invitation("Click the observation that you think becomes a medoid next.", "select"),
    "move": Invitation(
        "Drag an observation. Keyboard: arrows choose one, Shift + arrows move it.", "move_point"
    ),
}


class KMedoidsStepper(DistanceState, StepperState):
    original: Source  # before any observation was dragged
    dragged: bool = False
    k: int = setting(3, "The number of clusters.")
    start: tuple[Hashable, ...] = setting((), "The names of the medoids to begin from.")
    original_start: tuple[Hashable, ...] = ()  # before any medoid was chosen by a click
    click: str = setting("inspect", 'What a click does: "inspect", "choose", "predict" or "move".')
    steps: tuple[MedoidStep, ...] = ()
    guessed: float | None = None  # the cost after the learner's own swap
    earlier_cost: float | None = None  # before the learner chose another medoid

    @property
    def fit(self) -> KMedoids:
        return KMedoids(self.steps)

    @property
    def last_step(self) -> int:
        return len(self.steps) - 1

    @property
    def now(self) -> MedoidStep:
        return self.steps[self.step]

    @property
    def groups(self) -> pd.Series:
        return self.now.groups

    @property
    def grouping(self) -> Grouping:
        if self.finished:
            return self.fit.grouping
        return self.grouping_so_far("k-medoids", self.distances)

    @property
    def movable(self) -> bool:
        """Only where the map is the table itself."""
        points = euclidean_points(self.distances)
        is_flat = points is not None and len(points.variables) == 2
        return is_flat and not self.source.given and self.recipe == Recipe()

    def validated(self, old: Self, given: Collection[str]) -> Self:
        click = choose("use of a click", self.click, CLICKS)
        if click == "move" and not self.movable:
            click = "inspect"
        state = replace(self, click=click, guessed=None, earlier_cost=None, selected=NOTHING)
        if not {"step", "click"}.issuperset(given):
            to_the_end = old.finished and "start" not in given
            state = state.run_again(given).rewound(given, to_the_end)
        return state.at_step(state.step)

    def run_again(self, given: Collection[str]) -> Self:
        k = whole_number("The number of clusters", self.k, 1, min(MAX_GROUPS, len(self.distances)))
        rows = rows_named(self.distances, () if self.start is None else self.start)
        rows = rows if "start" in given else rows[-k:]
        start = tuple(self.distances.names[rows].tolist())
        return replace(self, steps=around_medoids(self.distances, k, rows).steps, start=start)

    def python(self, name: Namer) -> str:
        def as_dragged(table: object, usual: str) -> str:
            return name(table, "widget.table")

        table = self.table_code(as_dragged if self.dragged else name)
        fit = ByKMedoids(self.fit).call().result(table, name)
        return f"{fit}.groups" if self.finished else f"{fit}.steps[{self.step}].groups"

    def scene(self) -> Scene:
        now, costs = self.now, np.array([step.cost for step in self.steps])
        status = f"{now} · cost {self._written(now.cost)}"
        if self.finished:
            status += " · finished"
        changed = self.step > 0 or self.dragged or self.start != self.original_start[-self.k :]
        clicks = {name: title for name, title in CLICKS.items() if name != "move" or self.movable}
        panels: dict[str, Panel] = {
            "map": self._map(),
            "progress": progress_chart("Cost", costs, self._written, self.step),
            "costs": self._cost_bars(),
        }
        return Scene(
            controls=[
                *self.player(),
                button("finish", "To the end", enabled=not self.finished),
                number("k", "Clusters", self.k, 1, distinct_rows(self.distances, up_to=MAX_GROUPS)),
                menu("click", "A click on an observation", self.click, clicks),
                button("reset", "Reset", enabled=changed),
                *self.distance_controls(),
            ],
            picture=Picture(
                panels=panels,
                grid=[["map", "progress"], ["map", "costs"]],
                widths=[3, 2],
                heights=[200, 150],
                names=self.source.names,
                grouping=colouring_of(now.groups, self.distances.names),
            ),
            status=status,
            explanation=[
                f"Medoids: {', '.join(self.source.names[row] for row in now.centres)}.",
                *self.notes(),
            ],
            hint=HINTS["inspect" if self.finished and self.click == "predict" else self.click],
        )

    def _cost_bars(self) -> Bars:
        d, costs = self.distances, self._compared_costs()
        worst = d.square().mean(axis=1).max()  # the worst possible, so that the axis holds still
        axis = Axis("Mean distance to a medoid", 0, worst or 1)
        values, form = np.array(list(costs.values())), f"{{:.{d.decimals}f}}"
        return Bars.of("The cost, before and after", axis, list(costs), values, form, dark="now")

    def _compared_costs(self) -> dict[str, float]:
        """On each side of one change: the learner's guess, or else the last change made."""
        if self.guessed is not None:
            return {"now": self.now.cost, "after yours": self.guessed}
        before = self.steps[self.step - 1].cost if self.step else self.earlier_cost
        return ({} if before is None else {"before": before}) | {"now": self.now.cost}

    def _written(self, cost: float) -> str:
        return f"{cost:.{self.distances.decimals}f}"

    def _map(self) -> Scatter:
        specimens = self.measured.map
        if self.movable:
            specimens = steadied(specimens, self.original.observations.values, specimens.points)
        tool = "move" if self.click == "move" else ""
        specimens = replace(specimens, tool=tool, named=len(self.distances) <= MAX_NAMED)
        return medoid_map(specimens, self.now, means=euclidean_points(self.distances) is not None)

    def page_controls(self) -> list[PageControls]:
        if self.click == "choose":  # the choices of all the medoids are far too many
            return [PageControls("select", presses=2), PLAYER]
        return [PLAYER, PageControls("select"), PageControls("k", values=range(1, 6))]

    def position(self) -> Position:
        return super().position() | {"feedback": (self.feedback, self.earlier_cost)}

    def clicks(self) -> list[Click]:
        rows = range(min(len(self.distances), MAX_CLICKED))
        return [("map", [row], []) for row in rows] if self.click in ("choose", "predict") else []

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        if panel != "map" or not first or self.click not in ("choose", "predict"):
            return super().select(panel, first, second)
        if self.click == "predict":
            return self._judged(first[0])
        name = self.distances.names.tolist()[first[0]]
        others = [each for each in self.start if each != name]
        return replace(self.set(start=[*others, name][-self.k :]), earlier_cost=self.now.cost)

    def _judged(self, row: int) -> Self:
        medoids, name, square = list(self.now.rows), self.source.names[row], self.distances.square()
        if row in medoids:
            raise InputError(f"{name} is a medoid already. Pick another observation.")
        if len(medoids) < self.k:
            cost, move = core.costs_of_adding(square, medoids)[row], f"Adding {name}"
        else:
            costs = core.costs_of_swapping(square, medoids)[:, row]
            replaced = self.source.names[medoids[costs.argmin()]]
            cost, move = costs.min(), f"{name} in place of {replaced}"
        before, after = self._written(self.now.cost), self._written(cost)
        change = f"{move} takes the cost from {before} to {after}."
        if not self.finished and np.isclose(cost, self.steps[self.step + 1].cost, atol=0):
            return replace(self.forward(), feedback=f"✓ {change} No other choice does better.")
        verdict = "That does not lower the cost."
        if cost < self.now.cost:
            verdict = "That lowers the cost, but another choice lowers it more."
        if self.finished:
            verdict += " No swap does, so the run has converged."
        return replace(self, guessed=float(cost), feedback=f"✗ {change} {verdict}")

    @gesture
    def reset(self) -> Self:
        return self.set(source=self.original, dragged=False, start=self.original_start[-self.k :])

    @gesture
    def move_point(self, key: int, x: float, y: float, relative: bool = False) -> Self:
        if not self.movable:
            raise InputError(
                "Observations can be dragged only if there are two variables, unscaled."
            )
        points = self.source.observations
        moved = EditedTable.of(points).moved(key, Plane.through(points), x, y, relative)
        table = self.source.frame.copy()  # which keeps any columns of text
        table[points.variables] = moved.table.values
        source = Source(table, "This widget", MAX_ROWS)
        return self.set(source=source, dragged=True)


class KMedoidsStepperWidget(DistanceWidget[KMedoidsStepper], StepperWidget[KMedoidsStepper]):
    """A run of k-medoids, step by step. `step_kmedoids` makes one.

    Attributes
    ----------
    fit : KMedoids
        The whole run.
    groups : Series
        Each observation's cluster at the step on screen.
    grouping : Grouping
        The same clusters, with how they were made.
    last_step : int
        Where `forward()` stops, and `finish()` goes.
    table : DataFrame
        With any observations that you have dragged.
    """

    @property
    def fit(self) -> KMedoids:
        """The whole run."""
        return self.state.fit

    @property
    def table(self) -> pd.DataFrame:
        """The table, with any observations that you have dragged."""
        return self.state.source.frame.copy()


@with_shared_help
def step_kmedoids(
    table: Data,
    k: int = 3,
    *,
    start: Sequence[Hashable] | None = None,
    click: str = "inspect",
    step: int = 0,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> KMedoidsStepperWidget:
    """Watch k-medoids one step at a time. Choose the medoids yourself, or predict each swap.

    Lesson 16 teaches it.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation, and at most 500.
    k : int
        The number of clusters, from 1 to 10.
    start : list, optional
        The names of up to k observations to begin from.
    click : str
        What a click on an observation does: "inspect", "choose" or "predict"; or, with two
        unscaled variables, "move".
    step : int
        The step to show at first, or -1 for the last.
    $recipe

    Returns
    -------
    KMedoidsStepperWidget
        Its `.fit` is the whole run, and its `.groups` those of the step on screen.

    See Also
    --------
    kmedoids : Divides observations into k clusters, under any metric.
    step_kmeans : Shows k-means one step at a time.

    References
    ----------
    $cite_kaufman

    Examples
    --------
    >>> cl.step_kmedoids(cl.datasets.trilobites(), 3, step=-1).groups.nunique()
    3
    """
    source = Source(table, "This widget", MAX_ROWS)
    options = {"metric": metric, "standardize": standardize, "transform": transform}
    state = KMedoidsStepper(source=source, original=source)
    state = state.set(k=k, start=start, click=click, step=step, **options)
    return KMedoidsStepperWidget(replace(state, original_start=state.start))
