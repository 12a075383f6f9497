"""How many groups? Three indices against k, beside the groups themselves."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.errors import InputError, whole_number
from clusterlab.evidence.indices import calinski_harabasz, dunn, silhouette
from clusterlab.partitions.restarts import kmeans
from clusterlab.plots.layouts.charts import line_chart, silhouette_profile
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import Grouping, Panel, Plate
from clusterlab.prose.words import count, listing, rounded
from clusterlab.tables.distances import Distances
from clusterlab.widgets.machinery.base import Scene, setting
from clusterlab.widgets.machinery.controls import number
from clusterlab.widgets.machinery.measuring import MEASURING, MeasuringWidget, scaling_controls
from clusterlab.widgets.machinery.phenon import PhenonWidget
from clusterlab.widgets.machinery.source import Source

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


class Scoring(MeasuringWidget):
    """`.scores` holds each index for each k."""

    k = setting()
    scores: pd.DataFrame

    def _score_all(self, groupings: dict[int, pd.Series]) -> None:
        rows = {k: score(self.distances, groups) for k, groups in groupings.items() if k > 1}
        self.scores = pd.DataFrame.from_dict(rows, "index", float, list(INDICES)).rename_axis("k")

    def _scored(
        self, groups: pd.Series, grouping: Grouping, tree: dict[str, Panel]
    ) -> dict[str, Any]:
        """The parts of the scene that do not depend on where the groups came from."""
        d, ks, names = self.distances, self.scores.index.to_numpy(), self._source.names
        now = score(d, groups)
        widths = np.empty(0) if np.isnan(now["Silhouette"]) else silhouette(d, groups).to_numpy()
        panels = {**tree, "map": self._map, "profile": silhouette_profile(widths, grouping, names)}
        notes = []
        for i, (name, column) in enumerate(self.scores.items()):
            values = column.to_numpy()
            best = f": best at {column.idxmax()}" if column.notna().any() else ""
            texts = [f"{name} for {k} groups: {rounded(value)}" for k, value in column.items()]
            panels[f"index{i}"] = line_chart(
                f"{name}{best}", ("Groups", "Index"), ks, values, texts, "k", self.k
            )
            if np.isinf(values).any():
                notes.append(
                    f"{name} is infinite at k = {listing(ks[np.isinf(values)])}: no group has any spread."
                )
            if np.isnan(values).any():
                notes.append(f"{name} is undefined at k = {listing(ks[np.isnan(values)])}.")
        if self.k in (1, len(d)):
            notes.append(
                "The indices compare spread within groups and between them, so they need both."
            )
        plate = Plate(
            panels=panels,
            grid=[["tree" if tree else "map", "map", "profile"], ["index0", "index1", "index2"]],
            widths=[1, 1, 1],
            heights=[265, 150],
            names=names,
            grouping=grouping,
        )
        status = " · ".join(f"{name} {rounded(value, 2)}" for name, value in now.items())
        return {
            "plate": plate,
            "status": status,
            "explanation": [*self._notes(), *notes],
            "hint": HINT,
        }


class TreeScores(PhenonWidget, Scoring):
    follows_line = True

    def _compose(self) -> Scene:
        self._grow_and_cut()
        tree = self.tree
        if self._changed("method", *MEASURING):
            self._score_all({k: tree.cut(k) for k in range(2, min(len(tree) - 1, MOST_GROUPS) + 1)})
        panel = dendrogram(tree, self.k, self.cut_height)
        return Scene(
            controls=[
                self._linkage_menu(),
                *self._measuring_controls(),
                number("k", "Groups", self.k, 1, len(tree)),
            ],
            code=self._tree_code(),
            **self._scored(self.groups, tree_grouping(tree, self.k), {"tree": panel}),
        )


class KMeansScores(Scoring):
    _groupings: dict[int, pd.Series]

    @property
    def groups(self) -> pd.Series:
        return self._groupings[self.k].copy()

    def _compose(self) -> Scene:
        d = self._measure()
        if not d.recipe or d.recipe.metric.name != "euclidean" or d.points is None:
            raise InputError("k-means needs a table of measurements, and Euclidean distances.")
        most = min(len(d) - 1, len(np.unique(d.points.values, axis=0)), MOST_GROUPS)
        self.k = whole_number(
            "The number of groups", min(2, most) if self.k is None else self.k, 1, most
        )
        self._keep(d)
        if self._changed(*MEASURING):
            self._groupings = {k: kmeans(d.points, k).groups for k in range(1, most + 1)}
            self._score_all(self._groupings)
        numbers = self.groups.to_numpy()
        parts = self._scored(self.groups, Grouping(numbers, numbers - 1), {})
        parts["status"] = f"k-means, {count(self.k, 'group')} · {parts['status']}"
        return Scene(
            controls=[
                *scaling_controls(self.standardize, self.transform),
                number("k", "Groups", self.k, 1, most),
            ],
            code=f"cl.kmeans({self._source.expression()}, {self.k}{self._options()}).groups",
            **parts,
        )


def how_many(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
) -> TreeScores | KMeansScores:
    """Calinski-Harabasz, Dunn and silhouette against k, for a linkage or for "kmeans"."""
    source = Source(table, "This widget", MOST_SPECIMENS)
    options = {"metric": metric, "standardize": standardize, "transform": transform, "k": k}
    if str(method).lower() in ("kmeans", "k-means"):
        return KMeansScores(source, **options)
    return TreeScores(source, method=method, **options)
