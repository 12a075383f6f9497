"""The workbench: a learner's own table, from file to report, with no code."""

import os
from collections.abc import Collection
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from clusterlab.errors import InputError, choose
from clusterlab.files import save
from clusterlab.prose.python import Namer, call, cut_option
from clusterlab.reading.formats import is_pasted
from clusterlab.reading.intake import Intake
from clusterlab.report import saving
from clusterlab.report.analysis import Analysis, memberships
from clusterlab.trees import cuts
from clusterlab.trees.placing import nearest_groups
from clusterlab.trees.tree import Tree
from clusterlab.widgets.explore import Explorer
from clusterlab.widgets.heat_map import HeatMap
from clusterlab.widgets.machinery.canvas import MOST_DRAWN
from clusterlab.widgets.machinery.exports import export_controls, exported, newcomers
from clusterlab.widgets.machinery.file_state import OPTIONS, Loading
from clusterlab.widgets.machinery.scene import Line, Scene, menu, new_row
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.state import Download, State, gesture
from clusterlab.widgets.machinery.tree_states import Cutting
from clusterlab.widgets.machinery.verdict_view import VerdictView
from clusterlab.widgets.machinery.widget import Widget
from clusterlab.widgets.step_kmeans import MOST_GROUPS, Partitioner
from clusterlab.widgets.stratigraphy import Stratigraphy

VIEWS = {
    "tree": "Explorer",
    "heat": "Heat map",
    "diagram": "Pollen diagram",
    "kmeans": "k-means",
    "verdict": "Verdict",
}


class Workbench(Loading):
    """`.table`, `.tree` and `.groups` give what is on screen, and `.save(path)` exports it."""

    SETTINGS = ("view",)

    view: str = "tree"
    other: Partitioner | VerdictView | None = None  # in place of `cut`, whose choices it follows

    @property
    def active(self) -> Cutting | Partitioner | VerdictView | None:
        return (self.other or self.cut) if self.ready else None

    @property
    def table(self) -> Any:
        """Exactly what is measured."""
        return self.analysis.table

    @property
    def tree(self) -> Tree:
        return self.loaded()[1].tree

    @property
    def groups(self) -> pd.Series:
        return (self.other or self.loaded()[1]).groups

    @property
    def analysis(self) -> Analysis:
        intake, cut = self.loaded()
        places = cuts.places_for(cut.tree, cut.k, cut.cut_height)
        how = "a number chosen by the analyst"
        if cut.tree.made_by.in_order and cut.k == cuts.k_by_rule(cut.tree, "broken_stick"):
            how = "by the broken-stick rule"
        elif places is not None:
            how = f"where the analyst put the phenon line (height {cut.cut_height:.{places}f})"
        return Analysis.of(intake, cut.tree, cut.k, cut.cut_height, how)

    def python(self, name: Namer) -> str:
        if isinstance(cut := self.active, Cutting):
            tree = call(cut.tree.made_by, name(self.table, "table"), cut.recipe)
            return f"{tree}.cut({cut_option(cut.tree, cut.k, cut.cut_height)})"
        return self.active.python(name) if self.active else ""

    def scene(self) -> Scene:
        top = self.file_scene()
        if not self.active:
            return Scene(controls=[], status="", above=top, subject=top.question)
        scene = self.active.whole_scene()
        controls = [menu("view", "Show", self.view, VIEWS), *export_controls(self.view)]
        controls += [new_row(), *(control for control in scene.controls if control.name != "known")]
        subject = f"{self.view} {top.status} {scene.subject}"
        return replace(scene, controls=controls, above=top, subject=subject)

    def phenon_line(self) -> Line | None:
        return self.active.phenon_line() if self.active else None

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        return self.active.likely_gestures(scene) if self.active else []

    def taking(self, intake: Intake) -> Self:
        state = super().taking(intake)
        if not state.ready or self.view == "tree":
            return state
        try:
            return state.set(view=self.view)
        except InputError as refusal:
            why = f"{state.why} {refusal.problem}".strip()
            return replace(state, view="tree", other=None, why=why)

    def after(self, name: str, *values: Any) -> State | Download:
        """A gesture is about the file or the exports, or else it is for the view on show."""
        try:
            if not self.active or name in ("view", *OPTIONS, *vars(Loading), *vars(Workbench)):
                return super().after(name, *values)
            result: Any = self.active.after(name, *values)
        except InputError as error:  # every remedy here is a control, so none is given in Python
            raise InputError(error.problem) from None
        if isinstance(result, Download):
            return result
        return replace(self, other=result) if self.other else replace(self, cut=result)

    def settled(self, old: Self, given: Collection[str]) -> Self:
        view, cut = choose("view", self.view, VIEWS), self.loaded()[1]
        shown = {"heat": HeatMap, "diagram": Stratigraphy}.get(view, Explorer)
        cut = shown(**{each.name: getattr(cut, each.name) for each in fields(Cutting)})
        if view == "diagram" and not cut.tree.made_by.in_order:
            raise InputError(
                "A pollen diagram is for the levels of a core. Set Linkage to CONISS first."
            )
        other: Partitioner | VerdictView | None = None
        if view == "verdict":
            other = VerdictView(analysis=self.analysis)
        elif view == "kmeans":
            if cut.source.given:
                raise InputError("k-means needs the table of measurements, not their distances.")
            if cut.metric not in ("euclidean", "sqeuclidean"):
                raise InputError(
                    "k-means works with straight lines to the means of groups, so it cannot use "
                    f"{cut.recipe.metric.title} distance. Set Metric to Euclidean first."
                )
            run = Partitioner(own_table=Source(self.table, "This view", MOST_DRAWN), fixed=True)
            k = min(max(cut.k, 2), MOST_GROUPS)
            other = run.set(k=k, step=-1, standardize=cut.standardize, transform=cut.transform)
        return replace(self, view=view, cut=cut, other=other)

    @gesture
    def download(self, kind: str) -> Download:
        name = f"{Path(self.analysis.title).stem}-clusters.{kind}"
        return Download(name, exported(kind, self.analysis, self.groups))

    @gesture
    def place(self, title: str, content: bytes) -> Download:
        """The groups of the specimens in another file, which is read as this one was."""
        intake, cut = self.loaded()
        new = newcomers(content, intake.options, self.table)
        if isinstance(self.other, Partitioner) and self.other.fit:
            groups = self.other.fit.predict(new)
        else:
            groups = nearest_groups(cut.tree, new, cut.k, cut.cut_height)
        return Download(f"{Path(title).stem}-placed.csv", memberships(groups, None))

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Export to a file. Its ending says what: html, csv, nwk, svg, pdf or png."""
        intake = self.loaded()[0]
        target = saving.checked_target(path, intake, overwrite, "overwrite=True")
        save(target, exported(target.suffix[1:], self.analysis, self.groups), overwrite)


def workbench(source: str | os.PathLike[str] | None = None) -> Widget:
    """Load your own table, explore it, get a verdict and export. `source` is a path or pasted text."""
    if is_pasted(source):
        return Widget(Workbench().upload("pasted cells", source.encode()))
    return Widget(Workbench() if source is None else Workbench().open_path(os.fspath(source)))
