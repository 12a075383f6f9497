"""The pollen diagram: taxa against depth, with zones that follow the phenon line."""

from collections.abc import Collection, Hashable
from typing import Any, Self  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size
from clusterlab.plots.layouts.cores import diagram_picture
from clusterlab.plots.panels import Invitation
from clusterlab.prose.words import count
from clusterlab.reading.columns import AGES, in_order, is_depth, says_only
from clusterlab.report.source import Source
from clusterlab.tables.cores import depths_of, totals_notes
from clusterlab.tables.groups import Groups
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import Table, as_frame
from clusterlab.trees.cuts import k_by_rule
from clusterlab.widgets.base.widget import CutWidget
from clusterlab.widgets.states.scene import Scene, number
from clusterlab.widgets.states.tree_states import CutState

MAX_LEVELS = 2000


class Stratigraphy(CutState):
    depths: pd.Series | None = None  # None for those that the table itself gives

    def validated(self, old: Self, given: Collection[str]) -> Self:
        state = super().validated(old, given)
        if not state.tree.method.keeps_order:
            raise InputError("A pollen diagram keeps the levels in order. Set Linkage to CONISS.")
        return state

    def scene(self) -> Scene:
        core = self.source.observations.to_frame()
        depths = depths_of(self.source.frame) if self.depths is None else self.depths
        return Scene(
            controls=[
                *self.distance_controls(),
                number("k", "Zones", self.cut.k, 1, len(self.tree)),
                *self.rule_buttons(),
            ],
            picture=diagram_picture(core, depths, self.dendrogram, self.colouring),
            line=self.phenon_line(),
            status=f"the broken stick gives {count(k_by_rule(self.tree, 'broken_stick'), 'zone')}",
            explanation=[*self.notes(), *totals_notes(core)],
            hint=Invitation(
                "Drag the phenon line. Each thin bar is a level that was counted.",
                "k",
                otherwise="Each thin bar is a level that was counted.",
            ),
        )


def _depth_column(core: pd.DataFrame) -> Hashable | None:
    depths = [name for name in core if is_depth(str(name))]
    ages = [name for name in core if says_only(str(name), AGES)]
    return next(iter(depths + ages), None)


class StratigraphyWidget(CutWidget[Stratigraphy]):
    """A pollen diagram, with zones that follow the phenon line. `stratigraphy` makes one.

    Attributes
    ----------
    tree : Tree
    groups : Series
        Each level's zone, as on screen.
    """


@with_shared_help
def stratigraphy(
    core: Table,
    depths: str | Groups | None = None,
    *,
    metric: MetricChoice = "hellinger",
    transform: str | None = None,
    k: int | None = None,
) -> StratigraphyWidget:
    """Draw a core's pollen diagram beside its CONISS tree, and divide it into zones.

    Lesson 10 teaches it. The 14 taxa that rise highest are drawn, as percentages of the whole
    row. Each level is a bar, and a step of over three times the usual one is left blank.

    Parameters
    ----------
    core : table
        With a row for each level, in order, and a column for each taxon.
    depths : str or list, optional
        A column's name, or a depth or age for each level. By default they are those that
        `read_table` found, those in a column headed depth or age, or those in the rows' names.
    metric : str
        "hellinger" or "euclidean".
    $transform
    k : int, optional
        The number of zones to start with. By default the broken stick decides.

    Returns
    -------
    StratigraphyWidget
        Its `.tree` and `.groups` give what is on screen.

    See Also
    --------
    coniss : Clusters rows that must stay in order.
    assess : Tests whether a table has separate clusters.

    References
    ----------
    $cite_grimm

    Examples
    --------
    >>> cl.stratigraphy(cl.datasets.pollen_core(), k=4).groups.nunique()
    4
    """
    frame, found = _with_depths_apart(as_frame(core), depths)
    check_size("A pollen diagram", len(frame), MAX_LEVELS, in_order=True)
    state = Stratigraphy(source=Source(frame, "A pollen diagram", MAX_LEVELS), depths=found)
    return StratigraphyWidget(state.set(method="coniss", metric=metric, transform=transform, k=k))


def _with_depths_apart(frame: pd.DataFrame, depths: Any) -> tuple[pd.DataFrame, pd.Series]:
    if depths is None and "depths" not in frame.attrs:
        depths = _depth_column(frame)
    if depths is not None and not np.ndim(depths):
        if depths not in frame:
            raise InputError(f"No column is headed {depths!r}.")
        levels = pd.to_numeric(frame[depths], errors="coerce").astype(float)
        if not in_order(levels.to_numpy()):
            frame = frame.iloc[levels.to_numpy().argsort()]
        frame, depths = frame.drop(columns=depths), frame[depths]
    return frame, depths_of(frame, depths)
