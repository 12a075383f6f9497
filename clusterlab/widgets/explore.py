"""The explorer: a tree, its distortion and a map, all following the phenon line."""

from typing import Any

from clusterlab.errors import InputError
from clusterlab.plots.layouts.trees import cophenetic_scatter, dendrogram
from clusterlab.plots.panels import Plate
from clusterlab.prose.words import rounded
from clusterlab.widgets.machinery.base import Scene, setting
from clusterlab.widgets.machinery.controls import button, number
from clusterlab.widgets.machinery.foresight import ForeseeingWidget
from clusterlab.widgets.machinery.phenon import PhenonWidget
from clusterlab.widgets.machinery.source import Source, known_name

MOST_SPECIMENS = 5000


class Explorer(PhenonWidget, ForeseeingWidget):
    known = setting()
    _offers_known = True  # the workbench has a menu of its own
    _foreseen = ("method", "standardize")

    def _compose(self) -> Scene:
        known = self._source.known(self.known)
        self._grow_and_cut()
        tree = self.tree
        return Scene(
            controls=[
                self._linkage_menu(),
                *self._measuring_controls(),
                number("k", "Groups", self.k, 1, len(tree)),
                button("snap", "Greatest gap", "greatest_gap"),
                button("snap", "First long gap", "first_long_gap"),
                *(self._source.known_menu(self.known) if self._offers_known else ()),
            ],
            plate=Plate(
                panels={
                    "tree": dendrogram(tree, self.k, self.cut_height),
                    "pairs": cophenetic_scatter(tree),
                    "map": self._map,
                },
                grid=[["tree", "pairs"], ["tree", "map"]],
                widths=[3, 2],
                heights=[205, 195],
                names=self._source.names,
                known=known,
            ),
            status=f"cophenetic r = {rounded(tree.cophenetic_correlation)}",
            explanation=self._tree_notes(),
            hint="Drag the phenon line. Point at a specimen, a merge or a pair; click to keep it lit.",
            code=self._tree_code(),
        )


def explore(
    table: Any,
    method: Any = "average",
    *,
    metric: Any = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
    cut_height: float | None = None,
    known: Any = None,
) -> Explorer:
    """Explore a table, or Distances. `.tree` and `.groups` give what is on screen.

    The phenon line starts at `k` groups, at `cut_height`, or else in the greatest gap.
    `known` is a column's name, or a Series, such as species, to show beside the groups found.
    """
    if k is not None and cut_height is not None:
        raise InputError("Give k or cut_height, not both: each decides the other.")
    return Explorer(
        Source(table, "The explorer", MOST_SPECIMENS, known),
        method=method,
        metric=metric,
        standardize=standardize,
        transform=transform,
        k=k,
        cut_height=cut_height,
        known=known_name(known),
    )
