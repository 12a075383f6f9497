"""The workbench's view: how an analysis is shown and printed. Nothing here changes a cluster."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import NamedTuple, Self

from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.evidence.assess.zones import Zones
from clusterlab.plots.layouts.cores import zones_picture
from clusterlab.plots.layouts.evidence import verdict_picture
from clusterlab.plots.layouts.maps import with_arrows
from clusterlab.plots.layouts.printing import LIES, PAPERS, omitted_names_note
from clusterlab.plots.panels import Invitation, Scatter
from clusterlab.prose.words import printable
from clusterlab.report.analysis import Analysis
from clusterlab.report.answer import account_of
from clusterlab.report.choices import sources_of_groups
from clusterlab.report.exports import memberships
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.naming import MAX_LETTERS
from clusterlab.trees.tree import as_newick
from clusterlab.widgets.explore import Explorer
from clusterlab.widgets.heat_map import HeatMap
from clusterlab.widgets.states.base import Frozen, setting
from clusterlab.widgets.states.scene import (
    Control,
    Line,
    Scene,
    button,
    menu,
    new_row,
    toggle,
    upload,
)
from clusterlab.widgets.states.tree_states import CutState
from clusterlab.widgets.stratigraphy import Stratigraphy
from clusterlab.widgets.workbench.analysis import AnalysisState

VIEWS = {"tree": "Explorer", "heat": "Heat map", "diagram": "Pollen diagram", "verdict": "Verdict"}
STATES: dict[str, type[CutState]] = {"heat": HeatMap, "diagram": Stratigraphy}
EXPORTS = {
    "html": "Report",
    "csv": "Clusters (CSV)",
    "nwk": "Newick",
    "svg": "Tree (SVG)",
    "pdf": "Tree (PDF)",
    "png": "Tree (PNG)",
    "map.pdf": "Map (PDF)",
}
MAX_OFFERS = 3  # columns to treat as labels
NAME_BOX = "name_of_cluster_"  # the name of a control, with the cluster's number after it
MAX_NAME_BOXES = 20
CURVE_HEIGHT = 150  # pixels
HINT = Invitation(
    "Drag the phenon line, or click a point on a curve, to choose the number of clusters.", "k"
)
OTHER_CLUSTERS = Invitation(
    "This view is about the verdict's clusters. Your downloads still have the clusters that you "
    "chose. To take these instead, set Clusters from to The verdict.",
    "download",
    otherwise="This view is about the verdict's clusters, which are not the clusters that you chose.",
)


class Placing(NamedTuple):
    """A file of new rows, which cannot be placed until a question is answered."""

    file: LoadedFile
    question: InputError


class View(Frozen):
    view: str = setting("tree", '"tree", "heat", "diagram" or "verdict".')
    arrows: bool = setting(False, "Whether the plot shows the variables as arrows.")
    printed_at: str = setting("page", 'For figures: "column", "page", "slide" or "long".')
    tree_lies: str = setting("auto", 'In print: "auto", "upright" or "sideways".')
    placing: Placing | None = None
    placed: tuple[str, ...] = ()  # where they went, until the next change

    @property
    def settings(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.SETTINGS}

    def with_settings(self, given: Mapping[str, object]) -> Self:
        wanted = {**self.settings, **given}
        return replace(
            self,
            arrows=yes_or_no("arrows", wanted["arrows"]),
            printed_at=choose("printed width", wanted["printed_at"], PAPERS),
            tree_lies=choose("way for the tree to lie", wanted["tree_lies"], LIES),
            view=choose("view", wanted["view"], VIEWS),
        )

    def without_new_rows(self) -> Self:
        return replace(self, placing=None, placed=())

    def prepared(self, analysis: AnalysisState) -> AnalysisState:
        """With what this view needs in order to draw it. A view that cannot draw it refuses."""
        if self.view == "verdict":
            analysis = analysis.complete().tested()
        same = {each.name: getattr(analysis.explorer, each.name) for each in fields(CutState)}
        drawn_by = STATES.get(self.view, Explorer)
        return replace(analysis, explorer=drawn_by(**same).set())

    def scene(self, shown: AnalysisState) -> Scene:
        if self.view == "verdict":
            scene = _verdict_scene(shown.result)
            explanation = []
        else:
            scene = shown.explorer.whole_scene()
            if shown.result.names:
                named = replace(scene.picture, grouping=shown.result.colouring)
                scene = replace(scene, picture=named)
            lists_indicators = self.view == "heat" and shown.result.counts is not None
            explanation = shown.explanation(with_marks=not lists_indicators)
        if self.view == "tree":
            scene = _with_curves(scene, shown.result)

        controls = [
            *self._export_controls(shown.result),
            new_row(),
            menu("view", "Show", self.view, VIEWS),
            menu("groups_from", "Clusters from", shown.groups_from, sources_of_groups()),
            # The known groups are chosen in the sheet, by a column's role.
            *(control for control in scene.controls if control.name != "known"),
        ]
        picture, plot = scene.picture, scene.picture.panels.get("map")
        if self.view != "verdict" and isinstance(plot, Scatter) and not shown.explorer.source.given:
            controls.append(toggle("arrows", "Arrows", self.arrows))
            if self.arrows:
                plot = with_arrows(plot, shown.explorer.distances.points)
                picture = replace(picture, panels={**picture.panels, "map": plot})
        return replace(
            scene,
            controls=[*controls, *_suggestions(shown), *self._name_boxes(shown)],
            picture=picture,
            line=self.phenon_line(shown),
            question=self.placing.question.problem if self.placing else "",
            feedback=shown.support,
            explanation=[*self.placed, *explanation, *scene.explanation],
        )

    def phenon_line(self, analysis: AnalysisState) -> Line | None:
        if self.view == "verdict":
            return None
        # What is said of the clusters depends on where the line is.
        return replace(analysis.explorer.phenon_line(), reshapes=True)

    def printing_notes(self, analysis: AnalysisState) -> list[str]:
        names = analysis.explorer.source.names
        return omitted_names_note(names, PAPERS[self.printed_at], self.tree_lies)

    def _name_boxes(self, shown: AnalysisState) -> list[Control]:
        analysis, k = shown.result, shown.result.grouping.k
        if self.view == "verdict" or not 1 < k <= MAX_NAME_BOXES:
            return []
        boxes = [
            Control(
                kind="name",
                name=f"{NAME_BOX}{number}",
                label=f"Name of {analysis.noun} {number}",
                value=analysis.names.get(number, ""),
                limits=(0, MAX_LETTERS),
            )
            for number in range(1, k + 1)
        ]
        return [new_row(), *boxes]

    def _export_controls(self, analysis: Analysis) -> list[Control]:
        exports = dict(EXPORTS)
        if analysis.answer.other:  # Newick holds a tree, and these clusters are not in it
            del exports["nwk"]
        papers = {name: paper.title for name, paper in PAPERS.items()}
        return [
            *self._answers_on_placing(),
            *(button("download", f"⤓ {label}", kind) for kind, label in exports.items()),
            button("download_work", "⤓ Work, to open later"),
            upload("place", "Place new observations"),
            menu("printed_at", "Printed width", self.printed_at, papers),
            menu("tree_lies", "Printed tree", self.tree_lies, LIES),
        ]

    def _answers_on_placing(self) -> list[Control]:
        if not self.placing:
            return []
        remedies = enumerate(self.placing.question.remedies)
        answers = [button("answer_on_placing", each.label, i) for i, each in remedies]
        return [*answers, button("cancel_placing", "Cancel"), new_row()]


def _suggestions(analysis: AnalysisState) -> list[Control]:
    """Buttons for what to do next."""
    if analysis.pending:
        return [button("complete", "Find the best clusters")]
    if not analysis.result.judged:
        return [button("test", "Test these clusters")]
    headings = analysis.result.suspected_labels[:MAX_OFFERS]
    offers = [button("as_label", f"Treat {printable(each)} as a label", each) for each in headings]
    if metric := getattr(analysis.result.verdict, "suggested_metric", None):
        offers.append(button("try_metric", f"Try the {metric} distance", metric))
    return offers


def _with_curves(scene: Scene, analysis: Analysis) -> Scene:
    """In a row of their own. A narrow third column lets the two curves be equally wide."""
    if not (curves := analysis.curve_panels):
        return scene
    picture = scene.picture
    left, right = picture.widths
    half = (left + right) / 2
    grid = [[tree, tree, beside] for tree, beside in picture.grid]
    picture = replace(
        picture,
        panels={**picture.panels, **curves},
        grid=[*grid, ["elbow", "silhouettes", "silhouettes"]],
        widths=[half, left - half, right],
        heights=[*picture.heights, CURVE_HEIGHT],
    )
    return replace(scene, picture=picture, hint=HINT)


def _verdict_scene(analysis: Analysis) -> Scene:
    verdict, colouring = analysis.verdict, analysis.colouring
    account = account_of(verdict)
    lines = list(account.lines)
    if isinstance(verdict, Zones):
        picture = zones_picture(verdict)
    else:
        picture = verdict_picture(
            verdict, colouring if analysis.has_the_verdicts_clusters else None
        )
    if analysis.differs_from_the_verdict:
        lines.insert(0, OTHER_CLUSTERS)
    if not (verdict.has_groups or isinstance(verdict, Zones)):
        rows = sorted(verdict.sample_rows)
        shown = replace(colouring, numbers=colouring.numbers[rows], colours=colouring.colours[rows])
        picture = replace(picture, grouping=shown)
    if analysis.permanova:
        lines.append(f"Do the known groups differ? {analysis.permanova}")
    return Scene(controls=[], picture=picture, status=account.heading, explanation=lines)


def exported(kind: str, analysis: Analysis, view: View) -> bytes:
    # These load matplotlib, which a first tree should not wait for.
    from clusterlab.plots.drawing.figures import render_as_laid_out
    from clusterlab.report.figures import has_diagram, map_figure, tree_figure
    from clusterlab.widgets.live_report import live_report

    paper = PAPERS[view.printed_at]
    diagram_on_screen = view.view == "diagram"
    if kind.startswith("map."):
        ending = choose("file ending", kind.removeprefix("map."), ("svg", "pdf", "png"))
        return render_as_laid_out(map_figure(analysis, paper, view.arrows), ending)
    match choose("file ending", kind, EXPORTS):
        case "html":
            return live_report(analysis, diagram_on_screen)
        case "csv":
            return memberships(analysis.groups, analysis.known, analysis.names)
        case "nwk":
            return as_newick(analysis.tree).encode()
        case ending:
            diagram = diagram_on_screen or has_diagram(analysis)
            return render_as_laid_out(tree_figure(analysis, paper, view.tree_lies, diagram), ending)
