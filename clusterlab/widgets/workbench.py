"""The workbench: a learner's own table, from file to report, with no code."""

import os
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from clusterlab.errors import Ambiguity, InputError, choose
from clusterlab.plots.drawing.figures import render
from clusterlab.plots.layouts.evidence import verdict_plate
from clusterlab.prose.python import Namer, arguments, call, cutting
from clusterlab.reading import cells
from clusterlab.report import saving
from clusterlab.report.analysis import Analysis, memberships
from clusterlab.report.page import report
from clusterlab.trees import cuts
from clusterlab.trees.tree import Tree
from clusterlab.widgets.explore import MOST_SPECIMENS, Explorer
from clusterlab.widgets.heat_map import HeatMap
from clusterlab.widgets.machinery.canvas import MOST_DRAWN
from clusterlab.widgets.machinery.intake import CHOOSING, READING, Intake
from clusterlab.widgets.machinery.scene import Control, Scene, button, menu, new_row
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.state import Download, State, gesture
from clusterlab.widgets.machinery.tree_states import Cutting, Growing
from clusterlab.widgets.machinery.widget import Widget
from clusterlab.widgets.step_kmeans import MOST_GROUPS, Partitioner

MOST_UPLOADED = 8 * 2**20  # Jupyter drops the connection at 10 MiB
SOURCES = [
    Control(kind="upload", name="upload", label="Upload a file", limits=(0, MOST_UPLOADED)),
    Control(kind="paste", name="upload", label="or paste cells here", limits=(0, MOST_UPLOADED)),
    Control(kind="path", name="open_path", label="or type a path, then Enter"),
]
ANSWERS = {
    ",": "A comma is the decimal mark",
    ".": "A point is the decimal mark",
    True: "Headings",
    False: "Values",
}
VIEWS = {"tree": "Explorer", "heat": "Heat map", "kmeans": "k-means", "verdict": "Verdict"}
EXPORTS = {"html": "Report", "csv": "Groups (CSV)", "nwk": "Newick"}
EXPORTS |= {kind: f"Tree ({kind.upper()})" for kind in ("svg", "pdf", "png")}
RELABELLED = {  # where the groups on screen are not the tree's
    "kmeans": {"html": "Report on the tree", "csv": "k-means groups (CSV)"},
    "verdict": {"csv": "The verdict's groups (CSV)"},
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class VerdictView(State):
    analysis: Analysis

    @property
    def groups(self) -> pd.Series:
        return self.analysis.verdict.groups

    def python(self, name: Namer) -> str:
        recipe = self.analysis.recipe
        raw = ", standardize=False" * (recipe.metric.scalable and not recipe.standardize)
        return f"cl.assess({name(self.analysis.table, 'table')}{arguments(recipe)}{raw}).groups"

    def scene(self) -> Scene:
        verdict = self.analysis.verdict
        lines = [*verdict.account.lines, self.analysis.comparison]
        return Scene(
            controls=[],
            plate=verdict_plate(verdict),
            status=verdict.account.heading,
            explanation=lines,
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Workbench(State):
    """`.table`, `.tree` and `.groups` give what is on screen, and `.save(path)` exports it."""

    SETTINGS = ("view",)

    intake: Intake | None = None
    asked: tuple[Ambiguity, Intake] | None = None  # about a file that is not yet taken in
    view: str = "tree"
    cut: Cutting | None = None  # the explorer or the heat map. Every view follows its choices
    other: Partitioner | VerdictView | None = None

    @property
    def active(self) -> Cutting | Partitioner | VerdictView | None:
        return None if not self.intake or self.intake.undecided else self.other or self.cut

    def _ready(self) -> tuple[Intake, Cutting]:
        if not (self.active and self.intake and self.cut):
            raise InputError("Load a table first, and decide about any missing values.")
        return self.intake, self.cut

    @property
    def table(self) -> pd.DataFrame:
        """Exactly what is measured."""
        intake, cut = self._ready()
        assert cut.distances.points
        return intake.selection.variables[cut.distances.points.variables]

    @property
    def tree(self) -> Tree:
        return self._ready()[1].tree

    @property
    def groups(self) -> pd.Series:
        return (self.other or self._ready()[1]).groups

    @property
    def analysis(self) -> Analysis:
        intake, cut = self._ready()
        chosen = intake.selection
        places, how = (
            cuts.places_for(cut.tree, cut.k, cut.cut_height),
            "a number chosen by the analyst",
        )
        if places is not None:
            how = f"where the analyst put the phenon line (height {cut.cut_height:.{places}f})"
        notes = (*chosen.notes, chosen.settled)
        return Analysis(
            intake.title, self.table, cut.tree, cut.k, how, chosen.known, notes, 0, cut.cut_height
        )

    def python(self, name: Namer) -> str:
        if isinstance(self.active, Cutting):
            return (
                f"{call(self.tree.made_by, name(self.table, 'table'), self.active.recipe)}"
                + cutting(self.tree, self.active.k, self.active.cut_height)
            )
        return self.active.python(name) if self.active else ""

    def scene(self) -> Scene:
        top = (
            self.intake.scene
            if self.intake
            else Scene(controls=[], status="No table yet. Upload, paste or give a path.")
        )
        controls = list(SOURCES)
        if self.asked:
            question, top = self.asked[0], replace(top, question=self.asked[0].problem)
            labels = {
                a: str(a) if question.option == "sheet" else ANSWERS[a] for a in question.answers
            }
            controls += [new_row(), *(button("answer", label, a) for a, label in labels.items())]
        top = replace(top, controls=[*controls, *top.controls])
        if not self.active:
            return Scene(controls=[], status="", above=top)
        scene, exports = self.active.whole_scene(), EXPORTS | RELABELLED.get(self.view, {})
        controls = [menu("view", "Show", self.view, VIEWS)]
        controls += [button("download", f"⤓ {label}", kind) for kind, label in exports.items()]
        controls += [new_row(), *(control for control in scene.controls if control.name != "known")]
        return replace(
            scene, controls=controls, above=top, subject=f"{self.view} {top.status} {scene.subject}"
        )

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        return self.active.likely_gestures(scene) if self.active else []

    def after(self, name: str, *values: Any) -> State | Download:
        if self.intake and name in READING + CHOOSING:
            return self._taking(
                self.intake.set(name, *values), self.cut if name in CHOOSING else None
            )
        if not self.active or name in ("view", "upload", "open_path", "answer", "download"):
            return super().after(name, *values)
        result: Any = self.active.after(name, *values)
        if isinstance(result, Download):
            return result
        return replace(self, other=result) if self.other else replace(self, cut=result)

    def settled(self, old: Self, given: Collection[str]) -> Self:
        view, cut = choose("view", self.view, VIEWS), self._ready()[1]
        shown = HeatMap if view == "heat" else Explorer
        cut = shown(**{each.name: getattr(cut, each.name) for each in fields(Cutting)})
        other: Partitioner | VerdictView | None = None
        if view == "verdict":
            other = VerdictView(analysis=self.analysis)
        elif view == "kmeans":
            if cut.metric not in ("euclidean", "sqeuclidean"):
                raise InputError(
                    "k-means works with straight lines to the means of groups, so it cannot use "
                    f"{cut.recipe.metric.title} distance. Set Metric to Euclidean first."
                )
            run = Partitioner(own_table=Source(self.table, "This view", MOST_DRAWN), fixed=True)
            k = min(max(cut.k, 2), MOST_GROUPS)
            other = run.set(k=k, step=-1, standardize=cut.standardize, transform=cut.transform)
        return replace(self, view=view, cut=cut, other=other)

    def _taking(self, intake: Intake, old: Cutting | None = None) -> Self:
        """A file that cannot be read leaves the last one in place. `old` has choices to keep."""
        try:
            chosen = intake.selection
        except Ambiguity as question:
            return replace(self, asked=(question, intake))
        if intake.undecided:
            return replace(self, intake=intake, asked=None, cut=old, other=None, view="tree")
        table = chosen.variables if chosen.known is None else chosen.variables.join(chosen.known)
        source = Source(table, "The workbench", MOST_SPECIMENS, intake.known)
        kept = {name: getattr(old, name) for name in (*Growing.SETTINGS, "k")} if old else {}
        if old:
            kept["k"] = None if old.tree.made_by.neighbours else min(old.k, len(table))
        if chosen.needs_gower:
            kept |= {"metric": "gower", "standardize": False, "transform": None}
            kept["method"] = old.method if old and not old.tree.made_by.squared else "average"
        elif old and self.intake and self.intake.selection.needs_gower and old.metric == "gower":
            kept["metric"] = None  # it was the only choice then, not the learner's
        cut = Explorer(source=source, known=intake.known).set(**kept)
        return replace(self, intake=intake, asked=None, cut=cut, other=None, view="tree")

    @gesture
    def upload(self, title: str, content: bytes) -> Self:
        return self._taking(Intake(title, content))

    @gesture
    def open_path(self, typed: str) -> Self:
        if not (typed := typed.strip().strip("\"'")):
            raise InputError("Type the path of a file, such as shells.csv.")
        return self._taking(
            Intake(Path(typed).name, cells.load(typed), Path(typed).expanduser().resolve())
        )

    @gesture
    def answer(self, value: Any) -> Self:
        if not self.asked or value not in self.asked[0].answers:
            raise InputError("That question has been answered already.")
        return self._taking(replace(self.asked[1], **{self.asked[0].option: value}))

    @gesture
    def download(self, kind: str) -> Download:
        return Download(f"{Path(self._ready()[0].title).stem}-clusters.{kind}", self._export(kind))

    def _export(self, kind: str) -> bytes:
        match choose("file ending", kind, EXPORTS):
            case "html":
                return report(self.analysis)
            case "csv":
                return memberships(self.groups, self.analysis.known)
            case "nwk":
                return self.tree.to_newick().encode()
            case picture:
                return render(self.analysis.plot(), picture)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Export to a file. Its ending says what: html, csv, nwk, svg, pdf or png."""
        intake = self._ready()[0]
        target = saving.checked_target(
            path, intake.path, intake.content, overwrite, "overwrite=True"
        )
        saving.save(target, self._export(target.suffix[1:]), overwrite)


def workbench(source: str | os.PathLike[str] | None = None) -> Widget:
    """Load your own table, explore it, get a verdict and export. `source` is a path or pasted text."""
    if isinstance(source, str) and "\n" in source:
        return Widget(Workbench().upload("pasted cells", source.encode()))
    return Widget(Workbench() if source is None else Workbench().open_path(os.fspath(source)))
