"""The workbench: a learner's own table, from file to report, with no code."""

import os

import pandas as pd

from clusterlab.files import save
from clusterlab.reading.content import is_pasted
from clusterlab.report.saving import checked_target
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.trees.tree import Tree
from clusterlab.widgets.base.setting import Setting
from clusterlab.widgets.base.tree_widgets import CutWidget
from clusterlab.widgets.workbench.state import Workbench


class WorkbenchWidget(CutWidget):
    """Your own table, from file to report. `workbench` makes one.

    Attributes
    ----------
    method, neighbours, metric, standardize, transform, k, cut_height
        Settings, as in `explore`. Assign to one, and the picture follows.
    groups_from, view, arrows, printed_at, tree_lies
        The workbench's own settings.
    table : DataFrame
        Exactly what is measured.
    tree : Tree
    groups : Series
        Each specimen's group, as on screen.

    Methods
    -------
    save(path, overwrite=False)
        Export what is on screen.
    """

    groups_from = Setting[str](help='"line", "verdict", or a partition such as "kmeans".')
    view = Setting[str](help='"tree", "heat", "diagram" or "verdict".')
    arrows = Setting[bool](help="Whether the map shows the variables as arrows.")
    printed_at = Setting[str](help='For figures: "column", "page", "slide" or "long".')
    tree_lies = Setting[str](help='In print: "auto", "upright" or "sideways".')

    @property
    def table(self) -> pd.DataFrame | Distances:
        """Exactly what is measured."""
        return self.settled_state.table

    @property
    def distances(self) -> Distances:
        """The distances between the specimens, with the settings on screen."""
        return self.tree.distances

    @property
    def tree(self) -> Tree:
        """The tree on screen."""
        return self.settled_state.loaded()[1].tree

    @property
    def grouping(self) -> Grouping:
        """The groups on screen, with how they were made."""
        return self.settled_state.shown.loaded()[1].grouping

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Export what is on screen.

        Parameters
        ----------
        path : str or Path
            Its ending says what to save: .html for the report, .csv for the groups, .nwk for
            Newick, and .svg, .pdf or .png for the tree. Endings such as .map.pdf give the map.
        overwrite : bool
            Whether to replace a file that is there already. Your data file is never replaced.
        """
        state = self.settled_state
        target = checked_target(path, state.loaded()[0], overwrite, "overwrite=True")
        prefix = "map." if target.suffixes[-2:-1] == [".map"] else ""
        save(target, state.export(prefix + target.suffix[1:]), overwrite)


def workbench(source: str | os.PathLike[str] | None = None) -> WorkbenchWidget:
    """Load your own table, learn whether its groups deserve belief, and export a report.

    Lesson 11 teaches it. It opens on the groups that the verdict supports or, if there are none,
    on convenient slices, and says which. Every choice can then be changed.

    Parameters
    ----------
    source : str or Path, optional
        A file's path, or pasted cells. With none, you choose a file in the widget.

    Returns
    -------
    WorkbenchWidget
        Its `.table`, `.tree` and `.groups` give what is on screen, and `.save(path)` exports it.

    Examples
    --------
    >>> bench = cl.workbench(cl.datasets.trilobites().to_csv())
    >>> bench.set(method="average", k=3)
    >>> bench.groups.nunique()
    3
    """
    if is_pasted(source):
        return WorkbenchWidget(Workbench().upload("pasted cells", source.encode()))
    return WorkbenchWidget(
        Workbench() if source is None else Workbench().open_path(os.fspath(source))
    )
