"""The workbench: a learner's own table, from file to report, with no code."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from ipywidgets import VBox

from clusterlab.errors import InputError, choose
from clusterlab.files import write_new
from clusterlab.plots.drawing.figures import render
from clusterlab.plots.layouts.evidence import verdict_plate
from clusterlab.reading import cells
from clusterlab.reading.selection import Selection
from clusterlab.report.analysis import Analysis
from clusterlab.report.page import report
from clusterlab.widgets.explore import Explorer, explore
from clusterlab.widgets.heat_map import HeatMap, heat_map
from clusterlab.widgets.machinery.base import Scene, Widget, action, setting
from clusterlab.widgets.machinery.controls import button, menu
from clusterlab.widgets.machinery.intake import Intake
from clusterlab.widgets.machinery.lifetime import retire_with_cell
from clusterlab.widgets.machinery.measuring import MEASURING
from clusterlab.widgets.step_kmeans import step_kmeans

VIEWS = {"tree": "Explorer", "heat": "Heat map", "kmeans": "k-means", "verdict": "Verdict"}
EXPORTS: dict[str, tuple[str, Callable[[Analysis], bytes]]] = {
    "html": ("Report", report),
    "csv": ("Groups (CSV)", Analysis.memberships),
    "nwk": ("Newick", lambda analysis: analysis.tree.to_newick().encode()),
    **{
        kind: (
            f"Tree ({kind.upper()})",
            lambda analysis, kind=kind: render(analysis.tree.plot(analysis.k), kind),
        )
        for kind in ("svg", "pdf", "png")
    },
}
TREE_SETTINGS = ("method", *MEASURING, "k")


class VerdictView(Widget):
    def __init__(self, analysis: Analysis) -> None:
        self.verdict, self._comparison = analysis.verdict, analysis.comparison
        super().__init__()

    def _compose(self) -> Scene:
        account = self.verdict.account
        return Scene(
            controls=[],
            plate=verdict_plate(self.verdict),
            status=account.heading,
            explanation=[*account.lines, self._comparison],
            code="cl.assess(table)",
        )


class Toolbar(Widget):
    view = setting("tree")

    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        super().__init__()

    def _compose(self) -> Scene:
        self.view = choose("view", self.view, VIEWS)
        self._bench.show(self.view)
        downloads = [button("download", f"⤓ {label}", kind) for kind, (label, _) in EXPORTS.items()]
        return Scene(controls=[menu("view", "Show", self.view, VIEWS), *downloads], status="")

    @action
    def download(self, kind: str) -> None:
        analysis = self._bench.analysis
        self._download(f"{Path(analysis.title).stem}-clusters.{kind}", EXPORTS[kind][1](analysis))


class Workbench(VBox):
    """`.table`, `.tree` and `.groups` give what is on screen, and `.save(path)` exports it."""

    _file: tuple[str, bytes]
    _selection: Selection

    def __init__(self) -> None:
        self.explorer: Explorer | None = None
        self.view: Any = None
        self.intake, self.toolbar = Intake(self._take), Toolbar(self)
        super().__init__([self.intake])
        retire_with_cell(self)

    def _take(self, title: str, selection: Selection | None) -> None:
        if selection is None:
            self.children = [self.intake]
            return
        table = (
            selection.variables
            if selection.known is None
            else selection.variables.join(selection.known)
        )
        known = None if selection.known is None else str(selection.known.name)
        self._catch_up()
        same_file = self.explorer is not None and self.intake._file is self._file
        old = self.explorer.trait_values(setting=True) if self.explorer and same_file else {}
        choices = {name: old[name] for name in TREE_SETTINGS if name in old}
        numberless = not selection.measured(mixed=False).shape[1]
        if selection.gaps or numberless:
            choices = {"metric": "gower"}
        elif same_file and self._selection.gaps:
            choices = {}  # Gower was the only choice then, not the learner's
        if "k" in choices:
            choices["k"] = min(choices["k"], len(table))
        explorer = explore(table, known=known, **choices)
        explorer._offers_known = False
        explorer._refresh()
        retired = set(filter(None, [self.explorer, self.view]))
        self._title, self._selection, self._file = title, selection, self.intake._file
        self.explorer = self.view = explorer
        self.toolbar._update(view="tree")
        for widget in retired:
            widget.close()

    def show(self, view: str) -> None:
        """Every view follows the explorer's choices."""
        if not (explorer := self.explorer):
            return
        self._catch_up()
        table = self._selection.variables
        scaling = {"standardize": explorer.standardize, "transform": explorer.transform}
        shown: Widget = explorer
        if view == "heat":
            shown = heat_map(
                table, explorer.method, metric=explorer.metric, k=explorer.k, **scaling
            )
        elif view == "kmeans":
            shown = step_kmeans(
                table, min(max(explorer.k, 2), 10), start="k-means++", step=-1, **scaling
            )
        elif view == "verdict":
            shown = VerdictView(self.analysis)
        old, self.view = self.view, shown
        self.children = [self.intake, self.toolbar, shown]
        if old is not explorer:
            old.close()

    def _catch_up(self) -> None:
        """What was chosen on the heat map counts too."""
        if self.explorer and isinstance(self.view, HeatMap):
            self.explorer._update(
                **{name: getattr(self.view, name) for name in (*TREE_SETTINGS, "cut_height")}
            )

    @property
    def analysis(self) -> Analysis:
        if not (explorer := self.explorer) or len(self.children) == 1:
            raise InputError("Load a table first, and decide about any missing values.")
        self._catch_up()
        assert explorer.distances.points
        table = self._selection.variables[explorer.distances.points.variables]
        cut = f"where the analyst put the phenon line (height {explorer.cut_height:.4g})"
        return Analysis(
            self._title,
            table,
            explorer.tree,
            explorer.k,
            cut,
            self._selection.known,
            (*self._selection.notes, self._selection.settled),
        )

    @property
    def table(self) -> pd.DataFrame:
        return self.analysis.table.copy()

    @property
    def tree(self) -> Any:
        return self.analysis.tree

    @property
    def groups(self) -> pd.Series:
        return self.analysis.groups

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Export to a file. Its ending says what: html, csv, nwk, svg, pdf or png."""
        file = Path(path)
        content = EXPORTS[choose("file ending", file.suffix[1:], EXPORTS)][1](self.analysis)
        if overwrite:
            file.write_bytes(content)
        elif not write_new(file, content):
            raise InputError(f"{file} exists already. Choose another name, or pass overwrite=True.")

    def close(self) -> None:
        for part in filter(None, [self.intake, self.toolbar, self.explorer, self.view]):
            part.close()
        if self.comm:
            self.layout.close()
        super().close()

    def __repr__(self) -> str:
        return f"Workbench: {self.intake.status}"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        if os.environ.get("CLUSTERLAB_STILLS") and self.explorer:
            data, metadata = self.explorer._repr_mimebundle_()
            return data | {"text/plain": repr(self)}, metadata
        return super()._repr_mimebundle_(**kwargs) | {"text/plain": repr(self)}


def workbench(source: str | os.PathLike[str] | None = None) -> Workbench:
    """Load your own table, explore it, get a verdict and export. `source` is a path or pasted text."""
    bench = Workbench()
    if isinstance(source, str) and "\n" in source:
        bench.intake.load("pasted cells", source.encode())
    elif source is not None:
        bench.intake.load(Path(source).name, cells.load(source))
    return bench
