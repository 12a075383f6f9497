"""The explorer: a tree, its distortion and a scatter plot, all following the phenon line."""

import math

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError
from clusterlab.plots.layouts.trees import cophenetic_scatter
from clusterlab.plots.panels import Invitation, Panel, Picture
from clusterlab.prose.words import count
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data
from clusterlab.tables.groups import Groups
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.own_functions import taking_method
from clusterlab.trees.cuts import RadiusGaps, usual_cut
from clusterlab.trees.hierarchy import LinkageChoice
from clusterlab.widgets.base.widget import CutWidget
from clusterlab.widgets.states.base import setting
from clusterlab.widgets.states.scene import Scene, menu
from clusterlab.widgets.states.tree_states import CutState

MAX_ROWS = 5000


class Explorer(CutState):
    known: str | None = setting(None, "The column whose known groups are shown.")

    def scene(self) -> Scene:
        controls = [*self.cut_controls(), *self.rule_buttons()]
        if kinds := {name: name for name in self.source.groupings}:
            controls.append(menu("known", "Known groups", self.known, kinds, none="None"))
        panels: dict[str, Panel] = {"tree": self.dendrogram}
        if not self.other:  # the tree's distortion has no bearing on other clusters
            panels["pairs"] = cophenetic_scatter(self.tree)
        return Scene(
            controls=controls,
            picture=Picture(
                panels={**panels, "map": self.measured.map},
                grid=[["tree", "map" if self.other else "pairs"], ["tree", "map"]],
                widths=[3, 2],
                heights=[205, 195],
                names=self.source.names,
                grouping=self.colouring,
                known=self.source.known(self.known),
            ),
            line=self.phenon_line(),
            status=self.fit_text,
            explanation=[*self._radii(), *self.tree_notes()],
            hint=Invitation(
                "Drag the phenon line. Point at an observation, a merge or a pair; click to keep it highlighted.",
                "k",
                otherwise="Point at an observation, a merge or a pair.",
            ),
        )

    def _radii(self) -> list[str]:
        """For the best cut with each number of clusters, so that it holds wherever the line is."""
        tree = self.tree
        if tree.method.places_everyone:
            return []
        notes = []
        if self.k and self.k != self.asked:
            asked = count(self.asked, "cluster")
            notes.append(
                f"No radius gives {asked}, so the line gives the nearest number, {self.k}."
            )
        best = usual_cut(tree)
        if best.k > 1:
            low, high = _rounded_inwards(*RadiusGaps(tree).range_around(best.height))
            notes.append(
                f"The most stable cut has {best.k} clusters, at any radius from {low} to {high}."
            )
        return notes


def _rounded_inwards(low: float, high: float) -> tuple[str, str]:
    """So that both ends, as they are written, are inside the range."""
    places = max(2, 1 - math.floor(math.log10(high - low)))
    unit = 10.0**-places
    first, last = math.ceil(low / unit) * unit, (math.ceil(high / unit) - 1) * unit
    return f"{first:.{places}f}", f"{last:.{places}f}"


class ExplorerWidget(CutWidget[Explorer]):
    """A tree, its distortion and a scatter plot, all following the phenon line. `explore` makes one.

    Attributes
    ----------
    tree : Tree
    groups : Series
        Each observation's cluster, as on screen.
    """


@taking_method
@with_shared_help
def explore(
    table: Data,
    method: LinkageChoice = "average",
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
    cut_height: float | None = None,
    known: str | Groups | None = None,
    neighbours: int = 5,
) -> ExplorerWidget:
    """Explore a tree: drag the phenon line, switch the linkage, and watch the clusters change.

    Lessons 00 and 03 teach it.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation. Columns of text are not measured, unless by Gower.
    method : str or function
        A linkage, as in `linkage`; or "divisive", "density" or "coniss".
    $recipe
    k : int, optional
        The number of clusters to start with. By default the line is in the greatest gap.
    cut_height : float, optional
        The height of the line, in place of `k`.
    known : str or Series, optional
        A column's name, or labels such as species, to show beside the clusters that are found.
    $neighbours

    Returns
    -------
    ExplorerWidget
        Its `.tree` and `.groups` give what is on screen.

    See Also
    --------
    linkage : Builds a dendrogram by agglomerative hierarchical clustering.
    step_through : Shows a dendrogram being built one merge at a time.
    workbench : Analyses a file of your own, with no code.

    References
    ----------
    $cite_sneath

    Examples
    --------
    >>> explorer = cl.explore(cl.datasets.trilobites(), "ward", k=3)
    >>> explorer.k = 4
    >>> explorer.groups.nunique()
    4
    """
    if k is not None and cut_height is not None:
        raise InputError("Give k or cut_height, not both: each decides the other.")
    source = Source(table, "The explorer", MAX_ROWS, known)
    state = Explorer(source=source, known=source.known_name)
    options = {"metric": metric, "standardize": standardize, "transform": transform, "k": k}
    return ExplorerWidget(
        state.set(method=method, neighbours=neighbours, cut_height=cut_height, **options)
    )
