"""How many clusters? The elbow plot and three indices against k, beside the clusters themselves."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.evidence.curves import Curves, curves_of
from clusterlab.evidence.indices import calinski_harabasz, dunn, silhouette
from clusterlab.partitions.methods import PARTITIONS, Partition, as_partition
from clusterlab.plots.layouts.charts import elbow_plot, index_plot, silhouette_profile
from clusterlab.plots.panels import Invitation, Panel, Picture
from clusterlab.prose.words import count, listing, rounded
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data, Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.own_functions import taking_method
from clusterlab.trees.cuts import MAX_SCORED
from clusterlab.trees.hierarchy import LinkageChoice, Method
from clusterlab.trees.methods import without_noise
from clusterlab.widgets.base.widget import CutWidget, GroupingWidget
from clusterlab.widgets.states.base import setting
from clusterlab.widgets.states.scene import Gesture, PageControls, Scene, number
from clusterlab.widgets.states.tree_states import CutState, GroupingState

MAX_ROWS = 2000
INDICES: dict[str, Callable[[Distances, pd.Series], float]] = {
    "Calinski-Harabasz": calinski_harabasz,
    "Dunn": dunn,
    "Silhouette": lambda d, groups: float(silhouette(d, groups).mean()),
}
HINT = Invitation("Click a point on a curve to choose that number of clusters.", "k")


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


class Scores(GroupingState):
    """A subclass gives the `curves`, and the `grouping` on screen."""

    @property
    def curves(self) -> Curves:
        raise NotImplementedError

    @property
    def scores(self) -> pd.DataFrame:
        return _scores(self.distances, self.curves)

    def scored_scene(self, tree: dict[str, Panel]) -> Scene:
        """What does not depend on where the clusters came from."""
        d, ks, names = self.distances, self.scores.index.to_numpy(), self.source.names
        groups, k = self.grouping.groups, self.grouping.k
        now, notes = score(d, groups), self.notes()
        widths = np.empty(0) if np.isnan(now["Silhouette"]) else silhouette(d, groups).to_numpy()
        profile = silhouette_profile(widths, self.colouring, names)
        panels = {**tree, "map": self.measured.map, "profile": profile}
        panels["elbow"] = elbow_plot(self.curves.within_ss, k)
        for i, (name, column) in enumerate(self.scores.items()):
            values = column.to_numpy()
            panels[f"index{i}"] = index_plot(str(name), column, k)
            if where := listing(ks[np.isinf(values)]):
                notes.append(f"{name} is infinite at k = {where}: no cluster has any spread.")
            if where := listing(ks[np.isnan(values)]):
                notes.append(f"{name} is undefined at k = {where}.")
        if k in (1, len(d)):
            notes.append(
                "The indices compare spread within clusters and between them, so they need both."
            )
        top_row = ["tree", "tree", "map"] if tree else ["map", "map", "profile"]
        picture = Picture(
            panels=panels,
            grid=[[*top_row, "profile"], ["elbow", "index0", "index1", "index2"]],
            widths=[1, 1, 1, 1],
            heights=[255, 160],
            names=names,
            grouping=self.colouring,
        )
        status = " · ".join(f"{name} {rounded(value, 2)}" for name, value in now.items())
        return Scene(controls=[], picture=picture, status=status, explanation=notes, hint=HINT)


class TreeScores(CutState, Scores):
    RESHAPES = True

    def methods(self) -> Mapping[str, Method]:
        return without_noise()

    @property
    def curves(self) -> Curves:
        return curves_of(self.distances, self.tree, MAX_SCORED, 0)

    def scene(self) -> Scene:
        scene = self.scored_scene({"tree": self.dendrogram})
        return replace(scene, controls=self.cut_controls(), line=self.phenon_line())

    def likely_gestures(self, scene: Scene) -> list[Gesture]:
        return []  # scoring every k is too slow to do on the off chance


class PartitionScores(Scores):
    method: str = setting("kmeans", "The partition, as in `how_many`.")
    k: int | None = setting(None, "The number of clusters.")

    @property
    def partition(self) -> Partition:
        return PARTITIONS[self.method]

    @property
    def curves(self) -> Curves:
        return curves_of(self.distances, self.partition, MAX_SCORED, 0)

    @property
    def grouping(self) -> Grouping:
        return self.curves.groupings[self.k or 1]

    def validated(self, old: Self, given: Collection[str]) -> Self:
        method = as_partition(self.method) or PARTITIONS[choose("method", self.method, PARTITIONS)]
        state = replace(super().validated(old, given), method=method.name)
        most = len(state.scores) + 1
        k = min(2, most) if self.k is None else self.k
        k = whole_number("The number of clusters", k if "k" in given else min(k, most), 1, most)
        return replace(state, k=k)

    def page_controls(self) -> list[PageControls]:
        return [PageControls("k"), PageControls("standardize")]

    def scene(self) -> Scene:
        scene = self.scored_scene({})
        controls = [
            self.registry_menu("method", "Method", PARTITIONS),
            *(self.scaling_controls() if self.partition.needs_means else self.distance_controls()),
            number("k", "Clusters", self.grouping.k, 1, len(self.scores) + 1),
        ]
        status = f"{self.partition.title}, {count(self.grouping.k, 'cluster')} · {scene.status}"
        return replace(scene, controls=controls, status=status)


Scoring = TypeVar("Scoring", bound=Scores)


class CurvesWidget(GroupingWidget[Scoring]):
    """The elbow plot and three indices against the number of clusters. `how_many` makes one.

    Attributes
    ----------
    scores : DataFrame
        A row for each number of clusters, and a column for each index.
    within_ss : Series
        The within-cluster sum of squares for each number of clusters, which the elbow plot shows.
    groups : Series
        Each observation's cluster, as on screen.
    """

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each number of clusters, and a column for each index. Higher is better."""
        return self.state.scores.copy()

    @property
    def within_ss(self) -> pd.Series:
        """The within-cluster sum of squares for each number of clusters, from 1."""
        return self.state.curves.within_ss.copy()


class TreeScoresWidget(CurvesWidget[TreeScores], CutWidget[TreeScores]):
    pass


class ScoresWidget(CurvesWidget[PartitionScores]):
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
) -> TreeScoresWidget | ScoresWidget:
    """Score up to ten clusters by the elbow plot, Calinski-Harabasz, Dunn and the silhouette.

    Lesson 07 teaches it. The best score says which cut is neatest, not that there are clusters.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation.
    method : str or function
        A linkage, as in `linkage`; or a partition, such as "kmeans", "kmedoids" or "mixture".
    $recipe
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
