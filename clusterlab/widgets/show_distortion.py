"""The distortion view: what a pair's distance is, and what the tree says it is."""

from collections.abc import Hashable

import numpy as np

from clusterlab.docstrings import with_shared_help
from clusterlab.plots.layouts.trees import cophenetic_scatter, dendrogram
from clusterlab.plots.panels import Invitation, Matrix, Panel, Picture, titled
from clusterlab.prose.code import Namer, as_text
from clusterlab.prose.words import rounded
from clusterlab.report.source import Source
from clusterlab.tables.distances import Data
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.own_functions import taking_method
from clusterlab.trees.agglomerative import linkage_script
from clusterlab.trees.hierarchy import LinkageChoice
from clusterlab.widgets.base.widget import TreeWidget
from clusterlab.widgets.states.scene import Scene
from clusterlab.widgets.states.tree_states import MAX_PAIRED, PairState, TreeState


class DistortionView(PairState, TreeState):
    PREVIEWED = ("method", "standardize")

    def python(self, name: Namer) -> str:
        return f"{self.tree_code(name)}.cophenetic()"

    def standard_python(self, name: Namer) -> str:
        script = linkage_script(self.tree, self.array_code(name))
        comparing = "r, in_the_tree = cophenet(Z, distances)"
        imports = [("scipy.cluster.hierarchy", "cophenet")]
        return as_text(script and script.then(comparing, imports=imports))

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
            meanings=("observed {}", "in the tree {}"),
            decimals=d.decimals,
        )
        observed, says = (rounded(float(x.between(*rows)), d.decimals) for x in (d, implied))
        panels: dict[str, Panel] = {"matrix": matrix, "tree": dendrogram(tree)}
        panels["pairs"] = cophenetic_scatter(tree)
        widths, height = ([7, 5, 5], 310) if len(d) <= 10 else ([6, 6, 4], 370)
        return Scene(
            controls=self.tree_controls(),
            picture=Picture.row(panels, height, widths=widths, names=names),
            status=f"{names[rows[0]]} to {names[rows[1]]}: observed {observed}, in the tree {says}"
            f" · {self.fit_text}",
            explanation=self.tree_notes(),
            hint=Invitation(
                "Click a cell or a point to follow its pair. A name is paired with the one chosen last.",
                "select",
                otherwise="Point at a cell or a point to find its pair.",
            ),
        )


class DistortionViewWidget(TreeWidget[DistortionView]):
    """A pair's distance, and what the tree says it is. `show_distortion` makes one.

    Attributes
    ----------
    tree : Tree
    """


@taking_method
@with_shared_help
def show_distortion(
    table: Data,
    method: LinkageChoice = "average",
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
    pair: tuple[Hashable, Hashable] | None = None,
) -> DistortionViewWidget:
    """See how a tree distorts a distance, by following one pair from the matrix into the tree.

    Lesson 04 teaches it.

    Parameters
    ----------
    table : table or Distances
        With a row for each observation.
    $linkage
    $recipe
    pair : (name, name), optional
        The two observations to start with. By default, the first two.

    Returns
    -------
    DistortionViewWidget
        Its `.tree` is the one on screen.

    See Also
    --------
    explore : Shows a dendrogram with a phenon line that you can drag.
    linkage : Builds a dendrogram by agglomerative hierarchical clustering.

    References
    ----------
    $cite_sokal

    Examples
    --------
    >>> view = cl.show_distortion([0, 1, 3], "single", pair=(0, 2))
    >>> view.status.split(" · ")[0]
    '#0 to #2: observed 3.000, in the tree 2.000'
    """
    state = DistortionView(source=Source(table, "The distortion view", MAX_PAIRED))
    options = {"metric": metric, "standardize": standardize, "transform": transform}
    return DistortionViewWidget(state.set(method=method, pair=pair, **options))
