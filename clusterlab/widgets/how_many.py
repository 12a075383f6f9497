"""How many clusters? The elbow plot and three indices against k, beside the clusters themselves."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.evidence.curves import Curves, curves_of
from clusterlab.evidence.indices import calinski_harabasz, dunn, silhouette
from clusterlab.partitions.methods import PARTITIONS, Partition, as_partition
from clusterlab.plots.invitation import Invitation
from clusterlab.plots.layouts.charts import elbow_plot, index_plot, silhouette_profile
from clusterlab.plots.layouts.maps import colouring_of
from clusterlab.plots.panels import Colouring, Panel, Plate
from clusterlab.prose.python import Namer, as_text
from clusterlab.prose.words import count, listing, rounded
from clusterlab.report.source import Source
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.own_functions import taking_method
from clusterlab.tables.types import Data, LinkageChoice, MetricChoice
from clusterlab.trees.cuts import MAX_SCORED
from clusterlab.trees.methods import Method, inclusive
from clusterlab.widgets.base.tree_widgets import CutWidget, DistanceWidget
from clusterlab.widgets.base.widget import Setting
from clusterlab.widgets.states.offers import Offer, offer
from clusterlab.widgets.states.scene import POINT_FOR_NAME, Scene, number
from clusterlab.widgets.states.tree_states import DISTANCE_SETTINGS, CutState, DistanceState

MAX_ROWS = 2000
INDICES: dict[str, Any] = {
    "Calinski-Harabasz": calinski_harabasz,
    "Dunn": dunn,
    "Silhouette": lambda d, groups: float(silhouette(d, groups).mean()),
}
HINT = Invitation(
    "Click a point on a curve to choose that number of clusters.", "k", otherwise=POINT_FOR_NAME
)


def score(d: Distances, groups: pd.Series) -> dict[str, float]:
    """NaN where an index is undefined."""
    scores = {}
    for name, index in INDICES.items():
        try:
            scores[name] = index(d, groups)
        except InputError:
            scores[name] = np.nan
    return scores


@lru_cache(maxsize=2)
def _scores(d: Distances, curves: Curves) -> pd.DataFrame:
    rows = {k: score(d, each.groups) for k, each in curves.groupings.items() if k > 1}
    return pd.DataFrame.from_dict(rows, "index", float, list(INDICES)).rename_axis("k")


def _scored(state: "TreeScores | PartitionScores", tree: dict[str, Panel]) -> Scene:
    """What does not depend on where the clusters came from."""
    d, ks, names = state.distances, state.scores.index.to_numpy(), state.source.names
    now, notes = score(d, state.groups), state.notes()
    widths = np.empty(0) if np.isnan(now["Silhouette"]) else silhouette(d, state.groups).to_numpy()
    profile = silhouette_profile(widths, state.colouring, names)
    panels = {**tree, "map": state.measured.map, "profile": profile}
    panels["elbow"] = elbow_plot(state.curves.within_ss, state.k)
    for i, (name, column) in enumerate(state.scores.items()):
        values = column.to_numpy()
        panels[f"index{i}"] = index_plot(str(name), column, state.k)
        if where := listing(ks[np.isinf(values)]):
            notes.append(f"{name} is infinite at k = {where}: no cluster has any spread.")
        if where := listing(ks[np.isnan(values)]):
            notes.append(f"{name} is undefined at k = {where}.")
    if state.k in (1, len(d)):
        notes.append(
            "The indices compare spread within clusters and between them, so they need both."
        )
    first = "tree" if tree else "map"
    plate = Plate(
        panels=panels,
        grid=[
            [first, first, "map" if tree else "profile", "profile"],
            ["elbow", "index0", "index1", "index2"],
        ],
        widths=[1, 1, 1, 1],
        heights=[255, 160],
        names=names,
        grouping=state.colouring,
    )
    status = " · ".join(f"{name} {rounded(value, 2)}" for name, value in now.items())
    return Scene(controls=[], plate=plate, status=status, explanation=notes, hint=HINT)


class TreeScores(CutState):
    RESHAPES = True

    def methods(self) -> Mapping[str, Method]:
        return inclusive()

    @property
    def scores(self) -> pd.DataFrame:
        return _scores(self.distances, self.curves)

    @property
    def curves(self) -> Curves:
        return curves_of(self.distances, self.tree, MAX_SCORED, 0)

    def scene(self) -> Scene:
        scene = _scored(self, {"tree": self.dendrogram})
        return replace(scene, controls=self.cut_controls(), line=self.phenon_line())

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        return []  # scoring every k is too slow to do on the off chance


class PartitionScores(DistanceState):
    SETTINGS = (*DISTANCE_SETTINGS, "method", "k")

    method: Any = None
    k: Any = None

    @property
    def partition(self) -> Partition:
        return PARTITIONS[self.method]

    @property
    def scores(self) -> pd.DataFrame:
        return _scores(self.distances, self.curves)

    @property
    def curves(self) -> Curves:
        return curves_of(self.distances, self.partition, MAX_SCORED, 0)

    @property
    def grouping(self) -> Grouping:
        return self.curves.groupings[self.k]

    @property
    def groups(self) -> pd.Series:
        return self.grouping.groups

    @property
    def colouring(self) -> Colouring:
        return colouring_of(self.grouping, self.distances.names)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        method = as_partition(self.method) or PARTITIONS[choose("method", self.method, PARTITIONS)]
        state = replace(super().validated(old, given), method=method.name)
        most = len(state.scores) + 1
        k = min(2, most) if self.k is None else self.k
        k = whole_number("The number of clusters", k if "k" in given else min(k, most), 1, most)
        return replace(state, k=k)

    def python(self, name: Namer) -> str:
        return self.grouping.procedure.groups_code(self.table_code(name), name)

    def standard_python(self, name: Namer) -> str:
        return as_text(self.grouping.procedure.standard_script(self.array_code(name)))

    def offers(self) -> list[Offer]:
        return [offer("k"), offer("standardize")]

    def scene(self) -> Scene:
        scene = _scored(self, {})
        controls = [
            self.registry_menu("method", "Method", PARTITIONS),
            *(self.scaling_controls() if self.partition.needs_means else self.distance_controls()),
            number("k", "Clusters", self.k, 1, len(self.scores) + 1),
        ]
        status = f"{self.partition.title}, {count(self.k, 'cluster')} · {scene.status}"
        return replace(scene, controls=controls, status=status)


class ScoresWidget(DistanceWidget):
    """The elbow plot and three indices against the number of clusters. `how_many` makes one.

    Attributes
    ----------
    method, metric, standardize, transform, k
        The settings, as in `how_many`. Assign to one, and the picture follows.
    scores : DataFrame
        A row for each number of clusters, and a column for each index.
    within_ss : Series
        The within-cluster sum of squares for each number of clusters, which the elbow plot shows.
    groups : Series
        Each observation's cluster, as on screen.
    """

    method = Setting[LinkageChoice](help="The linkage or the partition, as in `how_many`.")
    k = Setting[int](help="The number of clusters.")

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each number of clusters, and a column for each index. Higher is better."""
        return self.state.scores.copy()

    @property
    def within_ss(self) -> pd.Series:
        """The within-cluster sum of squares for each number of clusters, from 1."""
        return self.state.curves.within_ss.copy()

    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster, as on screen."""
        return self.grouping.groups

    @property
    def grouping(self) -> Grouping:
        """The clusters on screen, with how they were made."""
        return self.state.for_user(self.state.grouping)


class TreeScoresWidget(ScoresWidget, CutWidget):
    pass


@taking_method
@with_shared_help
def how_many(
    table: Data,
    method: LinkageChoice = "average",
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
) -> ScoresWidget:
    """Score up to ten clusters by the elbow plot, Calinski-Harabasz, Dunn and the silhouette.

    Lesson 07 teaches it. The best score says which cut is neatest, not that there are clusters.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation.
    method : str or function
        A linkage, as in `linkage`; or a partition, such as "kmeans", "kmedoids" or "mixture".
    $metric
    $standardize
    $transform
    k : int, optional
        The number of clusters to show at first.

    Returns
    -------
    ScoresWidget
        Its `.scores` are the curves, and its `.groups` those on screen.

    See Also
    --------
    silhouette : Measures how well each observation fits its cluster.
    gap_statistic : Compares the sum of squares with that of random tables.
    assess : Tests whether a table has separate clusters.

    References
    ----------
    $cite_rousseeuw
    $cite_calinski
    $cite_dunn

    Examples
    --------
    >>> blobs = cl.datasets.simulated("blobs")
    >>> int(cl.how_many(blobs, "kmeans").scores.Silhouette.idxmax())
    3
    """
    source = Source(table, "This widget", MAX_ROWS)
    options = {"metric": metric, "standardize": standardize, "transform": transform, "k": k}
    if as_partition(method):
        return ScoresWidget(PartitionScores(source=source).set(method=method, **options))
    return TreeScoresWidget(TreeScores(source=source).set(method=method, **options))
