"""The heat map: what each group is made of."""

from typing import Any

import pandas as pd

from clusterlab.plots.layouts.heat import heat_plate
from clusterlab.prose.tables import of_indicators
from clusterlab.tables.profiles import indicators, profile
from clusterlab.widgets.explore import MOST_SPECIMENS
from clusterlab.widgets.machinery.scene import Scene
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.tree_states import Cutting
from clusterlab.widgets.machinery.widget import Widget

MOST_DESCRIBED = 12  # groups


class HeatMap(Cutting):
    RESHAPES = True

    @property
    def profile(self) -> pd.DataFrame:
        return profile(self.source.frame, self.groups)

    def _indicators(self) -> list[str]:
        if not self.recipe.for_counts or not 1 < self.k <= MOST_DESCRIBED:
            return []
        return of_indicators(indicators(self.source.observations, self.groups))

    def scene(self) -> Scene:
        plate = heat_plate(self.source.frame, self.tree, self.k, self.cut_height, self.measured.map)
        return Scene(
            controls=self.cut_controls(),
            plate=plate,
            line=self.phenon_line(),
            status=self.fit_text,
            explanation=[*self._indicators(), *self.tree_notes()],
            hint="Drag the phenon line. Point at a cell for its value.",
        )


def heat_map(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
) -> Widget:
    """The table's own values in the order of its tree, with each group's means."""
    state = HeatMap(source=Source(table, "The heat map", MOST_SPECIMENS))
    options = {"metric": metric, "standardize": standardize, "transform": transform}
    return Widget(state.set(method=method, k=k, **options))
