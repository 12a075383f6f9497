"""How many groups? Three indices against k, beside the groups themselves."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import pandas as pd

from clusterlab.errors import InputError, whole_number
from clusterlab.evidence.indices import calinski_harabasz, dunn, silhouette
from clusterlab.partitions.restarts import kmeans
from clusterlab.plots.layouts.charts import line_chart, silhouette_profile
from clusterlab.plots.panels import Grouping, Panel, Plate
from clusterlab.prose.python import Namer, arguments
from clusterlab.prose.words import count, listing, rounded
from clusterlab.tables.distances import Distances
from clusterlab.tables.metrics import METRICS
from clusterlab.trees.methods import Method, inclusive
from clusterlab.trees.tree import Tree
from clusterlab.widgets.machinery.scene import Scene, number
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.tree_states import MEASURING, Cutting, Measuring
from clusterlab.widgets.machinery.widget import Widget

MOST_SPECIMENS = 2000
MOST_GROUPS = 10
INDICES: dict[str, Any] = {
    "Calinski-Harabasz": calinski_harabasz,
    "Dunn": dunn,
    "Silhouette": lambda d, groups: float(silhouette(d, groups).mean()),
}
HINT = "Click a point on a curve to choose that number of groups. Higher is better on all three."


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
def _curves(d: Distances, tree: Tree | None) -> tuple[pd.DataFrame, dict[int, pd.Series]]:
    """The scores and the groups for each k: from the tree, or else from k-means."""
    most = min(len(d) - 1, MOST_GROUPS)
    if tree:
        groups = {k: tree.cut(k) for k in range(1, most + 1)}
    else:
        assert d.points
        most = min(most, len(np.unique(d.points.values, axis=0)))
        groups = {k: kmeans(d.points, k).groups for k in range(1, most + 1)}
    rows = {k: score(d, each) for k, each in groups.items() if k > 1}
    return pd.DataFrame.from_dict(rows, "index", float, list(INDICES)).rename_axis("k"), groups


def _scored(state: "TreeScores | KMeansScores", tree: dict[str, Panel]) -> Scene:
    """What does not depend on where the groups came from."""
    d, ks, names = state.distances, state.scores.index.to_numpy(), state.source.names
    now, notes = score(d, state.groups), state.notes()
    widths = np.empty(0) if np.isnan(now["Silhouette"]) else silhouette(d, state.groups).to_numpy()
    profile = silhouette_profile(widths, state.grouping, names)
    panels = {**tree, "map": state.measured.map, "profile": profile}
    for i, (name, column) in enumerate(state.scores.items()):
        values = column.to_numpy()
        title = f"{name}: best at {column.idxmax()}" if column.notna().any() else str(name)
        texts = [f"{name} for {k} groups: {rounded(value)}" for k, value in column.items()]
        panels[f"index{i}"] = line_chart(
            title, ("Groups", "Index"), ks, values, texts, "k", state.k
        )
        if where := listing(ks[np.isinf(values)]):
            notes.append(f"{name} is infinite at k = {where}: no group has any spread.")
        if where := listing(ks[np.isnan(values)]):
            notes.append(f"{name} is undefined at k = {where}.")
    if state.k in (1, len(d)):
        notes.append(
            "The indices compare spread within groups and between them, so they need both."
        )
    plate = Plate(
        panels=panels,
        grid=[["tree" if tree else "map", "map", "profile"], ["index0", "index1", "index2"]],
        widths=[1, 1, 1],
        heights=[265, 150],
        names=names,
        grouping=state.grouping,
    )
    status = " · ".join(f"{name} {rounded(value, 2)}" for name, value in now.items())
    return Scene(controls=[], plate=plate, status=status, explanation=notes, hint=HINT)


class TreeScores(Cutting):
    RESHAPES = True

    def methods(self) -> Mapping[str, Method]:
        return inclusive()

    @property
    def scores(self) -> pd.DataFrame:
        return _curves(self.distances, self.tree)[0]

    def scene(self) -> Scene:
        scene = _scored(self, {"tree": self.dendrogram})
        return replace(scene, controls=self.cut_controls(), line=self.phenon_line())

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        return []  # scoring every k is too slow to do on the off chance


class KMeansScores(Measuring):
    SETTINGS = (*MEASURING, "k")

    k: Any = None

    @property
    def scores(self) -> pd.DataFrame:
        return _curves(self.distances, None)[0]

    @property
    def groups(self) -> pd.Series:
        return _curves(self.distances, None)[1][self.k]

    def settled(self, old: Self, given: Collection[str]) -> Self:
        if self.source.given or self.recipe.metric != METRICS["euclidean"]:
            raise InputError("k-means needs a table of measurements, and Euclidean distances.")
        most = len(self.scores) + 1
        k = (
            min(2, most)
            if self.k is None
            else whole_number("The number of groups", self.k, 1, most)
        )
        return replace(super().settled(old, given), k=k)

    def python(self, name: Namer) -> str:
        return f"cl.kmeans({self.table_code(name)}, {self.k}{arguments(self.recipe)}).groups"

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.groups.to_numpy(), self.groups.to_numpy() - 1)

    def scene(self) -> Scene:
        scene, box = _scored(self, {}), number("k", "Groups", self.k, 1, len(self.scores) + 1)
        status = f"k-means, {count(self.k, 'group')} · {scene.status}"
        return replace(scene, controls=[*self.scaling_controls(), box], status=status)


def how_many(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
) -> Widget:
    """Calinski-Harabasz, Dunn and silhouette against k, for a linkage or for "kmeans"."""
    source = Source(table, "This widget", MOST_SPECIMENS)
    options = {"metric": metric, "standardize": standardize, "transform": transform, "k": k}
    if str(method).lower() in ("kmeans", "k-means"):
        return Widget(KMeansScores(source=source).set(**options))
    return Widget(TreeScores(source=source).set(method=method, **options))
