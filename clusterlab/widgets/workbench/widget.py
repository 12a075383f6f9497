"""The workbench: a learner's own table, from file to report, with no code."""

import os
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.zones import Zones
from clusterlab.files import save
from clusterlab.notices import tell
from clusterlab.reading.content import is_pasted
from clusterlab.report.exports import checked_target
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.trees.tree import Tree, as_tree
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.scene import Scene
from clusterlab.widgets.workbench import saved_work
from clusterlab.widgets.workbench.autosave import AUTOSAVE_GESTURES, Autosave, notebook_folder
from clusterlab.widgets.workbench.state import Workbench


class WorkbenchWidget(Widget[Workbench]):
    """Your own table, from file to report. `workbench` makes one.

    Attributes
    ----------
    table : DataFrame
        Exactly what is measured.
    tree : Tree
    groups : Series
        Each observation's cluster, as on screen.
    verdict : Verdict
        Whether the table has clusters, by the distances on screen.

    Methods
    -------
    save(path, overwrite=False)
        Export what is on screen, or save the work to open later.
    """

    def __init__(self, state: Workbench) -> None:
        self._autosave = Autosave(notebook_folder())
        self._before_gesture: Workbench | None = None
        super().__init__(state)

    @property
    def verdict(self) -> Verdict | Zones:
        """Whether the table has clusters, by the distances on screen. It is tested if need be."""
        if not self.completed_state.analysis.judged:
            self._do("test")
        found = self.state.analysis.verdict
        return found if isinstance(found, Zones) else Verdict(found)

    @property
    def table(self) -> pd.DataFrame | Distances:
        """Exactly what is measured."""
        return self.completed_state.analysis.table

    @property
    def distances(self) -> Distances:
        """The distances between the observations, with the settings on screen."""
        return self.tree.distances

    @property
    def tree(self) -> Tree:
        """The tree on screen."""
        return as_tree(self.completed_state.analysis.tree)

    @property
    def grouping(self) -> Grouping:
        """The clusters on screen, with how they were made."""
        return self.completed_state.analysis.grouping

    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster, as on screen."""
        return self.grouping.groups

    def snap(self, rule: str) -> None:
        """Put the phenon line where a rule of `Tree.cut` puts it, such as "silhouette"."""
        self._do("snap", rule)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Export what is on screen, or save the work to open later.

        Parameters
        ----------
        path : str or Path
            Its ending says what to save: .html for the report, .csv for the clusters, .nwk for
            Newick, and .svg, .pdf or .png for the tree. Endings such as .map.pdf give the scatter plot.
            With .clusterlab it saves the table and every choice, for `workbench` to open.
        overwrite : bool
            Whether to replace a file that is there already. Your data file is never replaced.
        """
        work = self.completed_state.to_save()
        target = checked_target(path, work.loaded, overwrite, "overwrite=True")
        if target.suffix.lower() == saved_work.SUFFIX:
            save(target, saved_work.encode(work), overwrite)
            return
        prefix = "map." if target.suffixes[-2:-1] == [".map"] else ""
        kind = prefix + target.suffix[1:]
        self.change(lambda state: state.ready_for(kind))
        save(target, self.state.export(kind), overwrite)
        if kind.lower() == "nwk" and self.state.analysis.answer.other:
            tell(f"The file has the tree by {self.tree.title}. The clusters are not cut from it.")

    def operate(
        self, name: str, *values: object, id: object = None, subject: str | None = None
    ) -> None:
        if name in AUTOSAVE_GESTURES:
            with suppress(InputError, KeyboardInterrupt):
                self.change(lambda state: self._autosave.after(state, name, *map(str, values)), id)
            return
        # Running the cell again repeats what code did, so only a change by hand starts a file.
        self._before_gesture = None if name == "complete" else self.state
        try:
            super().operate(name, *values, id=id, subject=subject)
        finally:
            self._before_gesture = None

    def _publish(self, id: object, problem: str) -> None:
        """The work is saved first, so that the answer can say where, or why it could not be."""
        if self._before_gesture:
            self._autosave.start(self._before_gesture, self.state)
        self._autosave.write(self.state)
        if self.scene.above and self.scene.above.footnote != self._autosave.note(self.state):
            self._shown = self._show(self.state)
        super()._publish(id, problem)

    def _scene_of(self, state: Workbench) -> Scene:
        """Only a live widget says where the work is kept. A saved page must not list other files."""
        scene = state.whole_scene()
        assert scene.above
        controls = self._autosave.among(scene.above.controls, state)
        above = replace(scene.above, controls=controls, footnote=self._autosave.note(state))
        return replace(scene, above=above)


def workbench(source: str | os.PathLike[str] | pd.DataFrame | None = None) -> WorkbenchWidget:
    """Load your own table, learn whether its clusters deserve belief, and export a report.

    Lesson 11 teaches it. It opens on the clusters that the verdict supports or, if there are none,
    on a segmentation, and says which. Every choice can then be changed. As you work, the table
    and your choices are kept in a file beside the notebook.

    Parameters
    ----------
    source : str, Path or DataFrame, optional
        A file's path, pasted cells or a table. With none, you choose a file in the widget.
        A .clusterlab file opens saved work, with every choice as it was.

    Returns
    -------
    WorkbenchWidget
        Its `.table`, `.tree` and `.groups` give what is on screen, and `.save(path)` exports it.

    See Also
    --------
    read_table : Reads a table from a file.
    explore : Shows a dendrogram with a phenon line that you can drag.
    assess : Tests whether a table has separate clusters.

    Examples
    --------
    >>> bench = cl.workbench(cl.datasets.trilobites().to_csv())
    >>> bench.set(method="average", k=3)
    >>> bench.groups.nunique()
    3
    """
    if source is None:
        return WorkbenchWidget(Workbench())
    if isinstance(source, pd.DataFrame):
        return WorkbenchWidget(Workbench().open_frame(source))
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The workbench takes a path, pasted cells or a pandas DataFrame, not {type(source).__name__}."
        )
    if is_pasted(source):
        return WorkbenchWidget(Workbench().upload("pasted cells", source.encode()))
    return WorkbenchWidget(Workbench().open_path(os.fspath(source)))
