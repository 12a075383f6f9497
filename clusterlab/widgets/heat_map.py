"""The heat map: what each cluster is made of."""

from dataclasses import replace

import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.plots.layouts.heat import MARGIN, heat_matrices
from clusterlab.plots.panels import Invitation, Picture
from clusterlab.report.source import Source
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import Table
from clusterlab.tables.own_functions import taking_method
from clusterlab.tables.profiles import indicator_sentences, indicators, is_of_counts, profile
from clusterlab.trees.hierarchy import LinkageChoice
from clusterlab.widgets.base.widget import CutWidget
from clusterlab.widgets.explore import MAX_ROWS
from clusterlab.widgets.states.scene import Scene
from clusterlab.widgets.states.tree_states import CutState

MAX_DESCRIBED = 12  # clusters


class HeatMap(CutState):
    RESHAPES = True

    @property
    def counts(self) -> bool:
        """Whatever the metric, a table that was read as counts is drawn and described as such."""
        return self.recipe.for_counts or is_of_counts(self.source.frame)

    def _indicators(self) -> list[str]:
        if not self.counts or not 1 < self.grouping.k <= MAX_DESCRIBED:
            return []
        return indicator_sentences(indicators(self.source.observations, self.grouping.groups))

    def scene(self) -> Scene:
        heat, means = heat_matrices(self.source.frame, self.tree, self.colouring, self.counts)
        above = replace(self.dendrogram, root="top", margin=MARGIN)
        return Scene(
            controls=self.cut_controls(),
            picture=Picture(
                panels={"tree": above, "heat": heat, "means": means, "map": self.measured.map},
                grid=[["tree", "map"], ["heat", "means"]],
                widths=[2, 1],
                heights=[265, min(500, 75 + 15 * max(4, len(heat.rows)))],
                names=self.source.names,
                grouping=self.colouring,
                stacks=False,  # at a phone's width, the margins would leave no room for names
            ),
            line=self.phenon_line(),
            status=self.fit_text,
            explanation=[*self._indicators(), *self.tree_notes()],
            hint=Invitation(
                "Drag the phenon line. Point at a cell for its value.",
                "k",
                otherwise="Point at a cell for its value.",
            ),
        )


class HeatMapWidget(CutWidget[HeatMap]):
    """A table's values in the order of its tree. `heat_map` makes one.

    Attributes
    ----------
    tree : Tree
    groups : Series
    profile : DataFrame
        Each cluster's size and means.
    """

    @property
    def profile(self) -> pd.DataFrame:
        """Each cluster's size and means."""
        return profile(self.state.source.frame, self.groups)


@taking_method
@with_shared_help
def heat_map(
    table: Table,
    method: LinkageChoice = "average",
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
    k: int | None = None,
) -> HeatMapWidget:
    """See what each cluster is made of: the table's own values, in the order of its tree.

    Lesson 10 teaches it. At most 36 variables are shown, those that best mark the clusters.
    Counts get each cluster's indicator species too.

    Parameters
    ----------
    $table
    method : str or function
        A linkage, as in `linkage`; or "divisive", "density" or "coniss".
    $recipe
    k : int, optional
        The number of clusters to start with. By default the line is in the greatest gap.

    Returns
    -------
    HeatMapWidget
        Its `.tree`, `.groups` and `.profile` give what is on screen.

    See Also
    --------
    profile : Gives the typical values in each cluster.
    indicators : Finds the species that are typical of each cluster.

    Examples
    --------
    >>> heat = cl.heat_map(cl.datasets.trilobites(), k=3)
    >>> int(heat.profile.specimens.sum())
    20
    """
    state = HeatMap(source=Source(table, "The heat map", MAX_ROWS))
    options = {"metric": metric, "standardize": standardize, "transform": transform}
    return HeatMapWidget(state.set(method=method, k=k, **options))
