"""The pollen diagram: taxa against depth, with zones that follow the phenon line."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.plots.layouts.cores import diagram_plate
from clusterlab.prose.words import count
from clusterlab.reading.columns import in_order
from clusterlab.reading.headings import AGES, is_depth, says_only
from clusterlab.tables.cores import depths_of
from clusterlab.tables.observations import as_frame
from clusterlab.trees.cuts import k_by_rule
from clusterlab.widgets.machinery.scene import Scene, number
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.tree_states import Cutting
from clusterlab.widgets.machinery.widget import Widget

MOST_LEVELS = 2000


class Stratigraphy(Cutting):
    NOUN = "zone"

    depths: pd.Series | None = None  # None for those that the table itself gives

    def settled(self, old: Self, given: Collection[str]) -> Self:
        state = super().settled(old, given)
        if not state.tree.made_by.in_order:
            raise InputError("A pollen diagram keeps the levels in order. Set Linkage to CONISS.")
        return state

    def scene(self) -> Scene:
        core = self.source.observations.to_frame()
        depths = depths_of(self.source.frame) if self.depths is None else self.depths
        return Scene(
            controls=[
                *self.measuring_controls(),
                number("k", "Zones", self.k, 1, len(self.tree)),
                *self.rule_buttons(),
            ],
            plate=diagram_plate(core, depths, self.tree, self.k, self.cut_height),
            line=self.phenon_line(),
            status=f"the broken stick gives {count(k_by_rule(self.tree, 'broken_stick'), 'zone')}",
            explanation=self.notes(),
            hint="Drag the phenon line. Each thin bar is a level that was counted.",
        )


def _depth_column(core: pd.DataFrame) -> Any:
    depths = [name for name in core if is_depth(str(name))]
    ages = [name for name in core if says_only(str(name), AGES)]
    return next(iter(depths + ages), None)


def stratigraphy(
    core: Any,
    depths: Any = None,
    *,
    metric: Any = "hellinger",
    transform: str | None = None,
    k: int | None = None,
) -> Widget:
    """A core's pollen diagram and CONISS tree, cut by the broken stick unless you give `k`.

    `depths` is a column's name, or a depth or age for each level. By default they are those that
    `read_table` found, those in a column headed depth or age, or those in the rows' names.
    """
    frame = as_frame(core)
    if depths is None and "depths" not in frame.attrs:
        depths = _depth_column(frame)
    if depths is not None and not np.ndim(depths):
        if depths not in frame:
            raise InputError(f"No column is headed {depths!r}.")
        levels = pd.to_numeric(frame[depths], errors="coerce").astype(float)
        if not in_order(levels.to_numpy()):
            frame = frame.iloc[levels.to_numpy().argsort()]
        frame, depths = frame.drop(columns=depths), frame[depths]
    source = Source(frame, "A pollen diagram", MOST_LEVELS)
    state = Stratigraphy(source=source, depths=depths_of(frame, depths))
    return Widget(state.set(method="coniss", metric=metric, transform=transform, k=k))
