"""k-means and Gaussian mixtures, step by step, from seeds that can be dragged."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import field, replace
from typing import Self

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, frozen
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, generator, whole_number
from clusterlab.partitions.em import MixtureRun, likeliest_run
from clusterlab.partitions.initialization import STARTS, checked_k, draw_seeds, given_seeds
from clusterlab.partitions.kmeans import KMeans, Outcome, kmeans, tally
from clusterlab.partitions.kmeans_run import CRITERIA, KMeansRun, run_from
from clusterlab.partitions.mixture import Mixture
from clusterlab.plots.layouts.runs import run_picture
from clusterlab.prose.code import Namer, as_text, changed_options
from clusterlab.prose.words import significant
from clusterlab.report.source import Source
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.groups import NOISE
from clusterlab.tables.observations import Table
from clusterlab.widgets.states.base import Position, gesture, setting
from clusterlab.widgets.states.canvas import HINTS, MAX_DRAWN, Canvas
from clusterlab.widgets.states.scene import PageControls, Scene, button, menu, number
from clusterlab.widgets.stepper import LAST, PLAYER, StepperState, StepperWidget

MAX_GROUPS = 10
ATTEMPTS = 20
MODELS = {
    "trace": "k-means",
    "determinant": "k-means: determinant",
    "wilks": "k-means: Wilks",
    "mixture": "Gaussian mixture",
}


class KMeansStepper(Canvas, StepperState):
    k: int = setting(3, "The number of clusters.")
    criterion: str = setting("trace", '"trace", "determinant", "wilks" or "mixture".')
    start: str | Table = setting(
        "k-means++", "How the initial centroids are chosen, as in `kmeans`."
    )
    seed: int = setting(0, "For the random numbers.")
    seeds: Floats | None = None
    fit: KMeansRun | MixtureRun | None = None  # None while a drawing cannot be clustered
    obstacle: str = ""  # and why it cannot
    outcomes: Mapping[int, Outcome] = field(default_factory=dict)  # of the starts so far

    @property
    def last_step(self) -> int:
        return len(self.fit.steps) - 1 if self.fit else 0

    @property
    def groups(self) -> pd.Series:
        """−1 for an observation that is not yet placed."""
        if self.fit is None:
            return pd.Series(NOISE, self.edited_table.table.names, name="group")
        return self.fit.steps[self.step].groups

    @property
    def grouping(self) -> Grouping | None:
        if self.fit is None:
            return None
        if self.finished:
            return self.fit.grouping
        method = "a Gaussian mixture" if self.criterion == "mixture" else "k-means"
        return self.grouping_so_far(method, self.points)

    def for_user(self, grouping: Grouping) -> Grouping:
        return self.source.for_user(grouping)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        k = whole_number("The number of clusters", self.k, 1, MAX_GROUPS)
        criterion = choose("criterion", self.criterion, MODELS)
        state = replace(super().validated(old, given), k=k, criterion=criterion)
        if not {"step", "tool"}.issuperset(given):
            state = state.run_again(given).rewound(given, to_the_end=old.finished)
        return state.at_step(state.step if state.fit else 0)

    def run_again(self, given: Collection[str]) -> Self:
        start = choose("start", self.start, STARTS) if isinstance(self.start, str) else "specimens"
        held = self._held_seeds(given)
        outcomes = dict(self.outcomes) if {"seed", "seeds", "step"}.issuperset(given) else {}
        try:
            # The other criteria need spread within the clusters, in both directions.
            fewest = max(self.k, 2) if self.criterion == "trace" else self.k + 3
            if len(self.edited_table.keys) < fewest and self.edited:
                raise InputError(f"Add at least {fewest} points, and the run will start.")
            checked_k(self.points.values, self.k)
            seeds, fit = self._run(self._new_seeds(start) if held is None else [held], start)
        except InputError as error:
            if not self.edited:
                raise
            return replace(
                self, start=start, seeds=None, fit=None, obstacle=str(error), outcomes={}
            )
        if isinstance(fit, KMeansRun) and (held is None or not outcomes):
            tally(outcomes, fit)
        return replace(self, start=start, seeds=seeds, fit=fit, obstacle="", outcomes=outcomes)

    def _held_seeds(self, given: Collection[str]) -> Floats | None:
        """Seeds hold while points are edited, except on a canvas that the learner is filling."""
        filling = "edits" in given and all(key < 0 for key in self.edited_table.keys)
        hold = {"edits", "criterion", "seeds", "step"}.issuperset(given) and not filling
        return self.seeds if hold else None

    def _new_seeds(self, start: str) -> Iterable[Floats]:
        if not isinstance(self.start, str):
            return [given_seeds(self.points, self.k, self.start)]
        randoms = (generator(self.seed, attempt) for attempt in range(ATTEMPTS))
        return (draw_seeds(self.points.values, self.k, start, random) for random in randoms)

    def _run(self, starts: Iterable[Floats], start: str) -> tuple[Floats, KMeansRun | MixtureRun]:
        """From the first seeds that lead anywhere: from some, a run collapses."""
        for seeds in starts:
            try:
                return seeds, self._fit_from(seeds, accretion=start == "accretion")
            except InputError as error:
                failure = error
        raise failure

    def _fit_from(self, seeds: Floats, accretion: bool) -> KMeansRun | MixtureRun:
        options: dict[str, object] = {"start": seeds.tolist()}
        if self.criterion == "mixture":
            return replace(likeliest_run(self.points, [seeds]), options=options)
        options |= changed_options(kmeans, {"criterion": self.criterion, "accretion": accretion})
        return replace(run_from(self.points, seeds, self.criterion, accretion), options=options)

    def _outcomes(self) -> dict[int, Outcome]:
        """A dragged start is not counted for good, but shows while it is on screen."""
        current: dict[int, Outcome] = {}
        if isinstance(self.fit, KMeansRun):
            tally(current, self.fit)
        return current | dict(self.outcomes)

    def python(self, name: Namer) -> str:
        if self.fit is None:
            return ""
        fit = self.fit.call().result(self.table_code(name))
        return f"{fit}.groups" if self.finished else f"{fit}.steps[{self.step}].groups"

    def standard_python(self, name: Namer) -> str:
        """For the whole run, since the libraries do not show its steps."""
        assert self.fit
        return as_text(self.fit.standard_script(self.table_code(name)))

    def scene(self) -> Scene:
        picture, status = self.canvas(), self.obstacle
        if self.fit and self.seeds is not None:
            picture = run_picture(
                picture, self.fit, self.step, self.plane, self.seeds, self._outcomes()
            )
            step = self.fit.steps[self.step]
            status = str(step)
            if not np.isnan(step.value):
                measure = CRITERIA.get(self.criterion, "Log-likelihood")
                status += f" · {measure} {significant(step.value)}"
            if self.finished:
                status += " · finished"
        return Scene(
            controls=[
                *self.player(),
                button("finish", "To the end", enabled=not self.finished),
                button("restart", "New start", 1, enabled=bool(self.fit)),
                button("restart", "Try 50 starts", 50, enabled=isinstance(self.fit, KMeansRun)),
                number("k", "Clusters", self.k, 1, MAX_GROUPS),
                menu("criterion", "Criterion", self.criterion, MODELS),
                menu("start", "Start", self.start, STARTS),
                *self.drawing_controls(),
            ],
            picture=picture,
            subject=f"{self.dataset} {self.standardize} {self.transform} {self.k}",
            keys=self.edited_table.keys,
            status=status,
            explanation=[*self.source.notes(), *(self.fit.notes if self.fit else ())],
            hint=HINTS[self.tool],
        )

    def page_controls(self) -> list[PageControls]:
        return [
            PLAYER,
            PageControls("restart", values=[1], presses=5),
            PageControls("k", values=range(2, 6)),
            PageControls("criterion", values=["trace", "determinant"]),
            PageControls("criterion", values=["trace", "mixture"]),
            PageControls("dataset", values=["long", "unequal", "rings"]),
            PageControls("restart", values=[50], presses=2),
            PageControls("replay"),
            PageControls("start", values=["k-means++", "accretion"]),
        ]

    def position(self) -> Position:
        runs = {key: each.runs for key, each in self.outcomes.items()}
        seeds = None if self.seeds is None else self.seeds.tobytes()
        return super().position() | {"initial centroids": seeds, "runs": runs}

    def origin(self, name: str) -> Position:
        """A new run depends on whether the old one had finished, but not on its step."""
        return super().origin(name) | ({} if name in PLAYER.names else {"step": None})

    def renewed(self, name: str, opening: Self) -> Self | None:
        """These settings draw new initial centroids, and empty the bars."""
        return replace(self, seed=opening.seed) if name in ("start", "k", "dataset") else None

    @gesture
    def restart(self, starts: int = 1) -> Self:
        """Run from new initial centroids so many times, and show the run. After several, show the best."""
        state = self
        for _ in range(starts):
            state = state.set(seed=state.seed + 1)
        if starts == 1 or not state.outcomes:
            return state
        return state.replay(str(min(state.outcomes, key=lambda key: state.outcomes[key].value)))

    @gesture
    def replay(self, key: str) -> Self:
        """Show a run that reached this solution."""
        if int(key) not in self._outcomes():
            raise InputError("That solution belongs to earlier runs.")
        return self.set(seeds=self._outcomes()[int(key)].seeds, step=LAST)

    @gesture
    def move_marker(self, index: int, x: float, y: float) -> Self:
        if self.seeds is None:
            raise InputError(self.obstacle)
        seeds = self.seeds.copy()
        seeds[index] = self.plane.moved(seeds[index], x, y)
        return self.set(seeds=frozen(seeds))


class KMeansStepperWidget(StepperWidget[KMeansStepper]):
    """A run of k-means or of a mixture, step by step. `step_kmeans` makes one.

    Attributes
    ----------
    fit : KMeans or Mixture
        The whole run.
    groups : Series
        Each observation's cluster at the step on screen. They are numbered from 1 in the order
        of the rows, so cluster A in the picture need not be cluster 1.
    grouping : Grouping
        The same clusters, with how they were made.
    last_step : int
        Where `forward()` stops, and `finish()` goes.
    table : DataFrame
        The points, as you have edited them.
    """

    @property
    def fit(self) -> KMeans | Mixture | None:
        """The whole run. None while a drawing has too few points."""
        run = self.state.fit
        if isinstance(run, KMeansRun):
            return KMeans(run)
        return Mixture(run) if run else None

    @property
    def table(self) -> pd.DataFrame:
        """The points, as you have edited them."""
        return self.state.table

    def restart(self, starts: int = 1) -> None:
        """Run from new initial centroids so many times. After several, the best run is shown."""
        self._do("restart", whole_number("starts", starts, 1, 10_000))

    def add_point(self, x: float, y: float) -> None:
        """Add an observation, if there are two variables and they are not scaled."""
        self._do("add_point", x, y)


@with_shared_help
def step_kmeans(
    table: str | Table = "blobs",
    k: int = 3,
    criterion: str = "trace",
    start: str | Table = "specimens",
    seed: int = 0,
    *,
    standardize: bool = False,
    transform: str | None = None,
    step: int = 0,
) -> KMeansStepperWidget:
    """Watch k-means one step at a time, from initial centroids that you can drag.

    Lesson 06 teaches it. With two variables, k-means shades the region that is nearest to each
    centroid. If they are not scaled, you can also add, move and erase points.

    Parameters
    ----------
    table : table or str
        Your own; a name from `datasets.simulated`; or "empty", to draw the points yourself.
    k : int
        The number of clusters, from 1 to 10.
    criterion : str
        "trace", "determinant" or "wilks", as in `kmeans`; or "mixture".
    start : str or list
        "specimens", "random", "k-means++" or "accretion"; or k observations' names, or k centroids.
    $seed
    $standardize
    $transform
    step : int
        The step to show at first, or -1 for the last.

    Returns
    -------
    KMeansStepperWidget
        Its `.fit` is the whole run, and its `.groups` those of the step on screen.

    See Also
    --------
    kmeans : Divides observations into k clusters around their means.
    step_mixture : Shows the fitting of a Gaussian mixture one step at a time.

    References
    ----------
    $cite_lloyd

    Examples
    --------
    >>> run = cl.step_kmeans("blobs", k=3)
    >>> run.finish()
    >>> run.groups.nunique()
    3
    """
    own = None if isinstance(table, str) else Source(table, "This widget", MAX_DRAWN)
    options = {"standardize": standardize, "transform": transform, "seed": seed, "step": step}
    dataset = "table" if own else table
    state = KMeansStepper(own_table=own)
    state = state.set(dataset=dataset, k=k, criterion=criterion, start=start, **options)
    return KMeansStepperWidget(state)


@with_shared_help
def step_mixture(
    table: str | Table = "overlapping",
    k: int = 2,
    *,
    start: str | Table = "k-means++",
    seed: int = 0,
    standardize: bool = False,
    transform: str | None = None,
    step: int = 0,
) -> KMeansStepperWidget:
    """Watch a Gaussian mixture being fitted, one step at a time.

    Lesson 08 teaches it.

    Parameters
    ----------
    table : table or str
        Your own; a name from `datasets.simulated`; or "empty", to draw the points yourself.
    k : int
        The number of clusters, from 1 to 10.
    start : str or list
        "k-means++", "specimens" or "random"; or k observations' names, or k centroids.
    $seed
    $standardize
    $transform
    step : int
        The step to show at first, or -1 for the last.

    Returns
    -------
    KMeansStepperWidget
        Its `.fit` is the whole run, and its `.groups` those of the step on screen.

    See Also
    --------
    mixture : Fits a Gaussian mixture.
    step_kmeans : Shows k-means one step at a time.

    References
    ----------
    $cite_dempster

    Examples
    --------
    >>> cl.step_mixture("overlapping", step=-1).fit.probabilities.shape[1]
    2
    """
    return step_kmeans(
        table, k, "mixture", start, seed, standardize=standardize, transform=transform, step=step
    )
