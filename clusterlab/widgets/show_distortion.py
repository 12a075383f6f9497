"""The distortion view: what a pair's distance is, and what the tree says it is."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from clusterlab.plots.layouts.trees import cophenetic_scatter, dendrogram
from clusterlab.plots.panels import Matrix, Panel, Plate, titled
from clusterlab.prose.python import Namer
from clusterlab.prose.words import rounded
from clusterlab.widgets.machinery.pairs import MOST_SPECIMENS, Pairing
from clusterlab.widgets.machinery.scene import Scene
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.tree_states import Growing
from clusterlab.widgets.machinery.widget import Widget


class DistortionView(Pairing, Growing):
    SETTINGS = (*Growing.SETTINGS, "pair")
    FORESEEN = ("method", "standardize")

    def python(self, name: Namer) -> str:
        return f"{self.tree_code(name)}.cophenetic()"

    def scene(self) -> Scene:
        rows, tree = self.rows, self.tree
        d, implied, names = tree.distances, tree.cophenetic(), self.source.names
        values = np.tril(d.square()) + np.triu(implied.square())
        top = float(values.max())
        np.fill_diagonal(values, np.nan)
        alone = [[row] for row in range(len(d))]
        matrix = Matrix(
            title=titled("◣ Observed  ◥ In the tree", d.unit),
            values=values,
            rows=names,
            columns=names,
            row_members=alone,
            column_members=alone,
            top=top,
            ringed=[rows, rows[::-1]],
            meanings=("observed", "in the tree"),
            decimals=d.decimals,
        )
        observed, says = (rounded(float(x.between(*rows)), d.decimals) for x in (d, implied))
        panels: dict[str, Panel] = {"matrix": matrix, "tree": dendrogram(tree)}
        panels["pairs"] = cophenetic_scatter(tree)
        widths, height = ([7, 5, 5], 310) if len(d) <= 10 else ([6, 6, 4], 370)
        return Scene(
            controls=self.tree_controls(),
            plate=Plate.row(panels, height, widths=widths, names=names),
            status=f"{names[rows[0]]} to {names[rows[1]]}: observed {observed}, in the tree {says}"
            f" · {self.fit_text}",
            explanation=self.tree_notes(),
            hint="Click a cell, a point, or two names in turn, to follow a pair.",
        )


def show_distortion(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    pair: tuple[Hashable, Hashable] | None = None,
) -> Widget:
    """Follow one pair through the matrix, the tree and the cophenetic scatter."""
    state = DistortionView(source=Source(table, "The distortion view", MOST_SPECIMENS))
    options = {"metric": metric, "standardize": standardize, "transform": transform}
    return Widget(state.set(method=method, pair=pair, **options))
