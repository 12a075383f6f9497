"""The heat map: what each group is made of."""

from typing import Any

import pandas as pd

from clusterlab.plots.layouts.heat import heat_plate
from clusterlab.plots.panels import Plate
from clusterlab.prose.words import rounded
from clusterlab.tables.profiles import profile
from clusterlab.widgets.explore import MOST_SPECIMENS
from clusterlab.widgets.machinery.base import Scene
from clusterlab.widgets.machinery.controls import number
from clusterlab.widgets.machinery.phenon import PhenonWidget
from clusterlab.widgets.machinery.source import Source


class HeatMap(PhenonWidget):
    follows_line = True

    @property
    def profile(self) -> pd.DataFrame:
        return profile(self._source.frame, self.groups)

    def _compose(self) -> Scene:
        frame = self._source.frame
        self._grow_and_cut()
        return Scene(
            controls=[
                self._linkage_menu(),
                *self._measuring_controls(),
                number("k", "Groups", self.k, 1, len(frame)),
            ],
            plate=heat_plate(frame, self.tree, self.k, self.cut_height, self._map),
            status=f"cophenetic r = {rounded(self.tree.cophenetic_correlation)}",
            explanation=self._tree_notes(),
            hint="Drag the phenon line. Point at a cell for its value.",
            code=self._tree_code(),
        )

    def _plate(self) -> Plate:
        return heat_plate(self._source.frame, self.tree, self.k, self.cut_height, self._map)


def heat_map(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
) -> HeatMap:
    """The table's own values in the order of its tree, with each group's means."""
    source = Source(table, "The heat map", MOST_SPECIMENS)
    return HeatMap(
        source, method=method, metric=metric, standardize=standardize, transform=transform, k=k
    )
