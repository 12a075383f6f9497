"""The curse of dimensionality: add columns of random numbers, and watch the clusters get worse."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, generator, yes_or_no
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.plots.layouts.charts import distance_histograms
from clusterlab.plots.layouts.maps import colouring_of, specimen_map
from clusterlab.plots.panels import INK, NEUTRAL, Axis, Bars, Invitation, Known, Panel, Picture
from clusterlab.prose.code import Namer, as_text
from clusterlab.prose.words import count, rounded
from clusterlab.report.source import Source
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.groups import Groups, found_in
from clusterlab.tables.observations import Table
from clusterlab.tables.ordination import principal_axes
from clusterlab.tables.transforms import standardized
from clusterlab.trees.cuts import Cut, cut_into
from clusterlab.trees.methods import METHODS
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import State, setting
from clusterlab.widgets.states.scene import PageControls, Scene, menu, toggle

MAX_ROWS = 1000  # every amount of noise is clustered at once
AMOUNTS = (0, 5, 20, 50, 200)  # of noise variables
COMPONENTS = 2  # so that the plot shows all that is clustered
WARD = METHODS["ward"]


class Trial(NamedTuple):
    table: pd.DataFrame
    distances: Distances
    numbers: Ints


@lru_cache(maxsize=2 * len(AMOUNTS))
def _trial(source: Source, k: int, noise: int, pca: bool, seed: int) -> Trial:
    real = standardized(source.observations)
    random_columns = np.random.default_rng(seed).normal(size=(len(real), noise))
    values = np.hstack([real.values, random_columns])
    headings = [*real.variables, *(f"noise {j + 1}" for j in range(noise))]
    if pca:
        values = principal_axes(values)[0][:, :COMPONENTS]
        headings = [f"PC {j + 1}" for j in range(values.shape[1])]
    table = pd.DataFrame(values, real.names, headings)
    d = as_distances(table)
    return Trial(table, d, WARD.quick_cut(d, k))


class NoiseVariables(State):
    PREVIEWED = ("noise", "pca")

    source: Source
    known: Known
    seed: int
    noise: int = setting(0, "The number of noise variables: 0, 5, 20, 50 or 200.")
    pca: bool = setting(False, "Whether only the first two principal components are clustered.")

    @property
    def k(self) -> int:
        return len(self.known.labels)

    @property
    def trial(self) -> Trial:
        return self._trial_with(self.noise)

    def _trial_with(self, noise: int) -> Trial:
        return _trial(self.source, self.k, noise, self.pca, self.seed)

    @property
    def scores(self) -> pd.Series:
        found = {n: adjusted_rand(self._trial_with(n).numbers, self.known.codes) for n in AMOUNTS}
        return pd.Series(found, name="adjusted_rand").rename_axis("noise")

    def validated(self, old: Self, given: Collection[str]) -> Self:
        noise = choose("number of noise variables", str(self.noise), [str(n) for n in AMOUNTS])
        return replace(self, noise=int(noise), pca=yes_or_no("pca", self.pca))

    @property
    def _cut(self) -> Cut:
        return cut_into(WARD.build(self.trial.distances), self.k)

    def python(self, name: Namer) -> str:
        return self._cut.groups_code(name(self.trial.table, "widget.table"))

    def standard_python(self, name: Namer) -> str:
        return as_text(self._cut.standard_script(name(self.trial.table, "widget.table")))

    def scene(self) -> Scene:
        trial, scores = self.trial, self.scores
        panels: dict[str, Panel] = {
            "map": replace(specimen_map(trial.distances), title="PCA plot"),
            "distances": distance_histograms(trial.distances, self.known.codes),
            "scores": self._score_bars(scores),
        }
        real = len(self.source.observations.variables)
        variables = f"{real} real and {self.noise} noise variables"
        return Scene(
            controls=[
                menu("noise", "Noise variables", self.noise, {n: str(n) for n in AMOUNTS}),
                toggle("pca", f"Use only {COMPONENTS} principal components", self.pca),
            ],
            picture=Picture(
                panels=panels,
                grid=[["map", "distances"], ["map", "scores"]],
                widths=[1, 1],
                heights=[200, 170],
                names=self.source.names,
                grouping=colouring_of(trial.numbers, self.source.index),
                known=self.known,
            ),
            status=f"{variables} · adjusted Rand index {rounded(scores[self.noise], 2)}",
            explanation=[
                f"Ward's linkage made {count(self.k, 'cluster')}, without the known groups."
            ],
            hint=Invitation("Click a bar to choose that number of noise variables.", "noise"),
        )

    def page_controls(self) -> list[PageControls]:
        return [PageControls("noise"), PageControls("pca")]

    def _score_bars(self, scores: pd.Series) -> Bars:
        return Bars(
            title="How well the clusters match the known groups",
            axis=Axis("Adjusted Rand index", min(0, scores.min()), 1),
            labels=[f"{n} noise variables" for n in AMOUNTS],
            values=scores.to_numpy(),
            texts=[rounded(score, 2) for score in scores],
            colours=[INK if n == self.noise else NEUTRAL for n in AMOUNTS],
            choices=[("noise", n) for n in AMOUNTS],
        )


class NoiseVariablesWidget(Widget[NoiseVariables]):
    """Clusters of a table with columns of random numbers added. `noise_variables` makes one.

    Attributes
    ----------
    table : DataFrame
        What is clustered.
    groups : Series
    scores : Series
        The adjusted Rand index for each number of noise variables.
    """

    @property
    def table(self) -> pd.DataFrame:
        """The standardized table with its noise variables, or their principal components."""
        return self.state.trial.table.copy()

    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster, as on screen."""
        trial = self.state.trial
        return found_in(trial.distances, trial.numbers)

    @property
    def scores(self) -> pd.Series:
        """The adjusted Rand index with the known groups, for each number of noise variables."""
        return self.state.scores


@with_shared_help
def noise_variables(
    table: Table, known: str | Groups, noise: int = 0, *, pca: bool = False, seed: int = 0
) -> NoiseVariablesWidget:
    """Add columns of random numbers to a table, and watch its clusters become harder to find.

    Lesson 19 teaches it. The table is standardized, and each noise variable is standard normal.
    Ward's linkage makes as many clusters as there are known groups.

    Parameters
    ----------
    $table
    known : str or Series
        A column's name, or labels such as species, with which the clusters are compared.
    noise : int
        The number of noise variables to start with: 0, 5, 20, 50 or 200.
    pca : bool
        Whether to cluster only the first two principal components.
    $seed

    Returns
    -------
    NoiseVariablesWidget

    See Also
    --------
    agreement : Compares two clusterings of the same observations.
    sklearn.decomposition.PCA : Reduces a table to its principal components.

    Examples
    --------
    >>> scores = cl.noise_variables(cl.datasets.penguins(), "species").scores
    >>> scores.round(2)[[0, 200]].tolist()
    [0.92, 0.22]
    """
    generator(seed)  # which refuses a bad one
    source = Source(table, "This widget", MAX_ROWS, known)
    groups = source.known(source.known_name)
    if groups is None or len(groups.labels) < 2:
        raise InputError(
            "This widget needs two or more known groups, to compare the clusters with."
        )
    state = NoiseVariables(source=source, known=groups, seed=seed)
    return NoiseVariablesWidget(state.set(noise=noise, pca=pca))
