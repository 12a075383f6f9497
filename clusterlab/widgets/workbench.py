"""The workbench: a learner's own table, from file to report, with no code."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from clusterlab.errors import Ambiguity, InputError, Remedy, choose
from clusterlab.prose.python import Namer, call, cutting
from clusterlab.reading.formats import load
from clusterlab.reading.intake import Intake
from clusterlab.report import saving
from clusterlab.report.analysis import Analysis, memberships
from clusterlab.tables.distances import Distances
from clusterlab.trees import cuts
from clusterlab.trees.placing import nearest_groups
from clusterlab.trees.tree import Tree
from clusterlab.widgets.explore import MOST_SPECIMENS, Explorer
from clusterlab.widgets.heat_map import HeatMap
from clusterlab.widgets.machinery.canvas import MOST_DRAWN
from clusterlab.widgets.machinery.exports import MOST_UPLOADED, export_controls, exported, newcomers
from clusterlab.widgets.machinery.scene import Control, Line, Scene, button, menu, new_row
from clusterlab.widgets.machinery.sheet import (
    COLUMNS,
    RESHAPING,
    ROLES,
    sheet_scene,
    with_option,
    with_role,
    with_row,
)
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.machinery.state import Download, State, gesture
from clusterlab.widgets.machinery.tree_states import MEASURING, Cutting, Growing
from clusterlab.widgets.machinery.verdict_view import VerdictView
from clusterlab.widgets.machinery.widget import Widget
from clusterlab.widgets.step_kmeans import MOST_GROUPS, Partitioner
from clusterlab.widgets.stratigraphy import Stratigraphy

SOURCES = [
    Control(kind="upload", name="upload", label="Upload a file", limits=(0, MOST_UPLOADED)),
    Control(kind="paste", name="upload", label="or paste cells here", limits=(0, MOST_UPLOADED)),
    Control(kind="path", name="open_path", label="or type a path, then Enter"),
]
VIEWS = {
    "tree": "Explorer",
    "heat": "Heat map",
    "diagram": "Pollen diagram",
    "kmeans": "k-means",
    "verdict": "Verdict",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Workbench(State):
    """`.table`, `.tree` and `.groups` give what is on screen, and `.save(path)` exports it."""

    SETTINGS = ("view",)
    AIMED = (*State.AIMED, "answer")

    intake: Intake | None = None
    trouble: InputError | None = None  # why that file cannot be clustered yet
    before: "Workbench | None" = None  # the last work that stood, while there is trouble
    page: tuple[int, int] = (0, 0)  # the first row and column on show
    suited: Mapping[str, Any] = field(default_factory=dict)  # the choices that we started from
    why: str = ""
    view: str = "tree"
    cut: Cutting | None = None  # the explorer or the heat map. Every view follows its choices
    other: Partitioner | VerdictView | None = None

    @property
    def active(self) -> Cutting | Partitioner | VerdictView | None:
        waiting = not self.intake or self.trouble or (self.intake.gaps and not self.intake.missing)
        return None if waiting else self.other or self.cut

    def _ready(self) -> tuple[Intake, Cutting]:
        if not (self.active and self.intake and self.cut):
            raise InputError(
                self.trouble.problem
                if self.trouble
                else "Load a table first, and decide about any missing values."
            )
        return self.intake, self.cut

    @property
    def table(self) -> Any:
        """Exactly what is measured."""
        intake, cut = self._ready()
        data = intake.data
        return (
            data
            if isinstance(data, Distances) or not cut.distances.points
            else data[cut.distances.points.variables]
        )

    @property
    def tree(self) -> Tree:
        return self._ready()[1].tree

    @property
    def groups(self) -> pd.Series:
        return (self.other or self._ready()[1]).groups

    @property
    def analysis(self) -> Analysis:
        intake, cut = self._ready()
        places = cuts.places_for(cut.tree, cut.k, cut.cut_height)
        how = "a number chosen by the analyst"
        if cut.tree.made_by.in_order and cut.k == cuts.k_by_rule(cut.tree, "broken_stick"):
            how = "by the broken-stick rule"
        elif places is not None:
            how = f"where the analyst put the phenon line (height {cut.cut_height:.{places}f})"
        return Analysis(
            intake.title,
            self.table,
            cut.tree,
            cut.k,
            how,
            intake.known_groups,
            intake.facts,
            0,
            cut.cut_height,
        )

    def python(self, name: Namer) -> str:
        if isinstance(self.active, Cutting):
            return (
                f"{call(self.tree.made_by, name(self.table, 'table'), self.active.recipe)}"
                + cutting(self.tree, self.active.k, self.active.cut_height)
            )
        return self.active.python(name) if self.active else ""

    def scene(self) -> Scene:
        top, controls = (
            Scene(controls=[], status="No table yet. Upload, paste or give a path."),
            list(SOURCES),
        )
        if self.intake:
            shares = self.cut.measured.shares if self.active and self.cut else {}
            top = sheet_scene(self.intake, self.trouble, self.page, shares)
        if self.trouble:
            remedies = enumerate(getattr(self.trouble, "remedies", ()))
            answers = [button("answer", remedy.label, i) for i, remedy in remedies]
            if self.before and self.before.intake:
                answers.append(button("go_back", f"Back to {self.before.intake.title} as it was"))
            controls = [*answers, new_row(), *controls]
        elif self.active and self._choices() == self.suited:
            top = replace(top, feedback=self.why)
        question = self.trouble.problem if self.trouble else ""
        top = replace(top, controls=[*controls, *top.controls], question=question)
        if not self.active:
            return Scene(controls=[], status="", above=top, subject=question)
        scene = self.active.whole_scene()
        controls = [menu("view", "Show", self.view, VIEWS), *export_controls(self.view)]
        controls += [new_row(), *(control for control in scene.controls if control.name != "known")]
        return replace(
            scene, controls=controls, above=top, subject=f"{self.view} {top.status} {scene.subject}"
        )

    def phenon_line(self) -> Line | None:
        return self.active.phenon_line() if self.active else None

    def likely_gestures(self, scene: Scene) -> list[tuple[Any, ...]]:
        return self.active.likely_gestures(scene) if self.active else []

    def after(self, name: str, *values: Any) -> State | Download:
        try:
            return self._after(name, *values)
        except InputError as error:  # every remedy here is a control, so none is given in Python
            raise InputError(error.problem) from None

    def _after(self, name: str, *values: Any) -> State | Download:
        if self.intake and (
            name in vars(self.intake.options) or name in ("form", "missing", "rare")
        ):
            return self._taking(
                with_option(self.intake, name, *values), keeping=name not in (*RESHAPING, "form")
            )
        if not self.active or name == "view" or name in vars(Workbench):
            return super().after(name, *values)
        result: Any = self.active.after(name, *values)
        if isinstance(result, Download):
            return result
        return replace(self, other=result) if self.other else replace(self, cut=result)

    def settled(self, old: Self, given: Collection[str]) -> Self:
        view, cut = choose("view", self.view, VIEWS), self._ready()[1]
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

    def _choices(self) -> dict[str, Any]:
        return {name: getattr(self.cut, name) for name in Growing.SETTINGS} if self.cut else {}

    def _taking(self, intake: Intake, keeping: bool = False) -> Self:
        """`keeping`: it is the same table, so the page and the learner's choices stay."""
        state = replace(self, intake=intake, trouble=None, before=None, other=None, view="tree")
        if not keeping:
            state = replace(state, page=(0, 0), cut=None, suited={})
        try:
            if len(intake.data) > MOST_SPECIMENS and not intake.distances:
                remedy = Remedy(f"Use a random {MOST_SPECIMENS:,}", "sample", MOST_SPECIMENS)
                limit = f"The workbench takes at most {MOST_SPECIMENS:,} specimens"
                raise Ambiguity(f"{limit}, and this table has {len(intake.data):,}.", [remedy])
            return state._analysed(intake) if intake.missing or not intake.gaps else state
        except InputError as trouble:
            cell = getattr(trouble, "cell", None)
            page = (state.page[0], cell[1] // COLUMNS * COLUMNS) if cell else state.page
            return replace(
                state, trouble=trouble, page=page, before=self if self.active else self.before
            )

    def _analysed(self, intake: Intake) -> Self:
        """Until the learner makes a choice of their own, ours follow the table."""
        source = Source(intake.data, "The workbench", MOST_SPECIMENS, intake.known_groups)
        start, (suited, why), own = (
            Explorer(source=source, known=intake.known),
            intake.suitable(),
            self._choices(),
        )
        cut = start.set(**suited)
        suited = {name: getattr(cut, name) for name in Growing.SETTINGS}
        if self.cut and self.intake:
            if own == self.suited:
                own = suited
            elif intake.needs_gower or own["metric"] == self.suited.get("metric") == "gower":
                own |= {name: suited[name] for name in MEASURING}
            for kept in (own, {**own, "method": "average"}):  # which may no longer be possible
                with suppress(InputError):
                    cut = start.set(**kept)
                    cut = cut.set(k=cut.tree.nearest_k(self.cut.k))
                    break
        return replace(self, cut=cut, suited=suited, why=why)

    def _file(self) -> Intake:
        if not self.intake:
            raise InputError("Load a table first.")
        return self.intake

    @gesture
    def role(self, heading: str, role: str) -> Self:
        return self._taking(
            with_role(self._file(), heading, choose("role", role, ROLES)), keeping=True
        )

    @gesture
    def row(self, line: int, wanted: bool) -> Self:
        return self._taking(with_row(self._file(), line, wanted), keeping=True)

    @gesture
    def show_rows(self, first: int) -> Self:
        return replace(self, page=(first, self.page[1]))

    @gesture
    def show_columns(self, first: int) -> Self:
        return replace(self, page=(self.page[0], first))

    @gesture
    def reread(self) -> Self:
        return self._taking(Intake(self._file().title, self._file().content, self._file().path))

    @gesture
    def go_back(self) -> "Workbench":
        return self.before or self

    @gesture
    def upload(self, title: str, content: bytes) -> Self:
        return self._taking(Intake(title, content))

    @gesture
    def open_path(self, typed: str) -> Self:
        if not (typed := typed.strip().strip("\"'")):
            raise InputError("Type the path of a file, such as shells.csv.")
        return self._taking(
            Intake(Path(typed).name, load(typed), Path(typed).expanduser().resolve())
        )

    @gesture
    def answer(self, index: int) -> Self:
        remedies = getattr(self.trouble, "remedies", ())
        if index >= len(remedies):
            raise InputError("That question has been answered already.")
        _, option, value = remedies[index]
        return self._taking(
            with_option(self._file(), option, value), keeping=option not in RESHAPING
        )

    @gesture
    def download(self, kind: str) -> Download:
        return Download(
            f"{Path(self._ready()[0].title).stem}-clusters.{kind}",
            exported(kind, self.analysis, self.groups),
        )

    @gesture
    def place(self, title: str, content: bytes) -> Download:
        """The groups of the specimens in another file, which is read as this one was."""
        intake, cut = self._ready()
        new = newcomers(content, intake.options, self.table)
        if isinstance(self.other, Partitioner) and self.other.fit:
            groups = self.other.fit.predict(new)
        else:
            groups = nearest_groups(cut.tree, new, cut.k, cut.cut_height)
        return Download(f"{Path(title).stem}-placed.csv", memberships(groups, None))

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Export to a file. Its ending says what: html, csv, nwk, svg, pdf or png."""
        intake = self._ready()[0]
        target = saving.checked_target(
            path, intake.path, intake.content, overwrite, "overwrite=True"
        )
        saving.save(target, exported(target.suffix[1:], self.analysis, self.groups), overwrite)


def workbench(source: str | os.PathLike[str] | None = None) -> Widget:
    """Load your own table, explore it, get a verdict and export. `source` is a path or pasted text."""
    if isinstance(source, str) and "\n" in source:
        return Widget(Workbench().upload("pasted cells", source.encode()))
    return Widget(Workbench() if source is None else Workbench().open_path(os.fspath(source)))
