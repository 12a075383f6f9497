"""The explorer: a tree, its distortion and a map, all following the phenon line."""

from typing import Any

from clusterlab.errors import InputError
from clusterlab.plots.layouts.trees import cophenetic_scatter
from clusterlab.plots.panels import Plate
from clusterlab.widgets.machinery.scene import Scene, menu
from clusterlab.widgets.machinery.source import Source, known_name
from clusterlab.widgets.machinery.tree_states import Cutting
from clusterlab.widgets.machinery.widget import Widget

MOST_SPECIMENS = 5000


class Explorer(Cutting):
    SETTINGS = (*Cutting.SETTINGS, "known")

    def scene(self) -> Scene:
        controls = [*self.cut_controls(), *self.rule_buttons()]
        if kinds := {name: name for name in self.source.groupings}:
            controls.append(menu("known", "Known groups", self.known, {None: "None", **kinds}))
        pairs = cophenetic_scatter(self.tree)
        return Scene(
            controls=controls,
            plate=Plate(
                panels={"tree": self.dendrogram, "pairs": pairs, "map": self.measured.map},
                grid=[["tree", "pairs"], ["tree", "map"]],
                widths=[3, 2],
                heights=[205, 195],
                names=self.source.names,
                grouping=self.grouping,
                known=self.source.known(self.known),
            ),
            line=self.phenon_line(),
            status=self.fit_text,
            explanation=self.tree_notes(),
            hint="Drag the phenon line. Point at a specimen, a merge or a pair; click to keep it lit.",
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
    neighbours: int = 5,
) -> Widget:
    """Explore a table, or Distances. `.tree` and `.groups` give what is on screen.

    The phenon line starts at `k` groups, at `cut_height`, or else in the greatest gap.
    `known` is a column's name, or a Series, such as species, to show beside the groups found.
    """
    if k is not None and cut_height is not None:
        raise InputError("Give k or cut_height, not both: each decides the other.")
    source, name = Source(table, "The explorer", MOST_SPECIMENS, known), known_name(known)
    state = Explorer(source=source, known=None if name is None else str(name))
    options = {"metric": metric, "standardize": standardize, "transform": transform, "k": k}
    return Widget(state.set(method=method, neighbours=neighbours, cut_height=cut_height, **options))
