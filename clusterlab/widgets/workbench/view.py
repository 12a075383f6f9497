"""The workbench's view: how an analysis is shown and printed. Nothing here changes a cluster."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, Self

from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.evidence.assess.zones import Zones
from clusterlab.plots.invitation import Invitation
from clusterlab.plots.layouts.cores import zones_plate
from clusterlab.plots.layouts.evidence import verdict_plate
from clusterlab.plots.layouts.maps import with_arrows
from clusterlab.plots.layouts.printing import LIES, PAPERS, omitted_names_note
from clusterlab.plots.panels import Plate, Scatter
from clusterlab.prose.words import printable
from clusterlab.report.analysis import Analysis
from clusterlab.report.choices import sources_of_groups
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.naming import MAX_LETTERS
from clusterlab.widgets.explore import Explorer
from clusterlab.widgets.heat_map import HeatMap
from clusterlab.widgets.states.base import Frozen
from clusterlab.widgets.states.scene import (
    POINT_FOR_NAME,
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

VIEW_SETTINGS = ("view", "arrows", "printed_at", "tree_lies")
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
    "Drag the phenon line, or click a point on a curve, to choose the number of clusters.",
    "k",
    otherwise=POINT_FOR_NAME,
)
OTHER_CLUSTERS = Invitation(
    "This view is about the verdict's clusters. Your downloads still have the clusters that you "
    "chose. To take these instead, set Clusters from to The verdict.",
    "download",
    otherwise="This view is about the verdict's clusters, which are not the clusters that you chose.",
)


class View(Frozen):
    name: str = "tree"  # one of VIEWS
    arrows: bool = False
    printed_at: str = "page"
    tree_lies: str = "auto"
    placing: tuple[LoadedFile, InputError] | None = None  # a file of new rows, and what stops it
    placed: tuple[str, ...] = ()  # where they went, until the next change

    @property
    def settings(self) -> dict[str, Any]:
        values = self.name, self.arrows, self.printed_at, self.tree_lies
        return dict(zip(VIEW_SETTINGS, values, strict=True))

    def with_settings(self, given: Mapping[str, Any]) -> Self:
        wanted = {**self.settings, **given}
        return replace(
            self,
            arrows=yes_or_no("arrows", wanted["arrows"]),
            printed_at=choose("printed width", wanted["printed_at"], PAPERS),
            tree_lies=choose("way for the tree to lie", wanted["tree_lies"], LIES),
            name=choose("view", wanted["view"], VIEWS),
        )

    def without_new_rows(self) -> Self:
        return replace(self, placing=None, placed=())

    def prepared(self, analysis: AnalysisState) -> AnalysisState:
        """With what this view needs in order to draw it. A view that cannot draw it refuses."""
        if self.name == "verdict":
            analysis = analysis.complete().tested()
        same = {each.name: getattr(analysis.cut, each.name) for each in fields(CutState)}
        drawn_by = STATES.get(self.name, Explorer)
        return replace(analysis, cut=drawn_by(**same).set())

    def scene(self, shown: AnalysisState) -> Scene:
        if self.name == "verdict":
            scene = _verdict_scene(shown.result)
            explanation = []
        else:
            scene = _with_names(shown.cut.whole_scene(), shown.result)
            lists_indicators = self.name == "heat" and shown.result.counts is not None
            explanation = shown.explanation(with_marks=not lists_indicators)
        if self.name == "tree":
            scene = _with_curves(scene, shown.result)

        plate = scene.plate
        exports = self._export_controls(shown.result)
        controls = [*exports, new_row(), *self._analysis_controls(shown, scene)]
        if self.name != "verdict" and "map" in plate.panels and not shown.cut.source.given:
            controls.append(toggle("arrows", "Arrows", self.arrows))
            if self.arrows:
                plate = _with_arrows(plate, shown.cut)
        return replace(
            scene,
            controls=[*controls, *_suggestions(shown), *self._name_boxes(shown)],
            plate=plate,
            line=self.phenon_line(shown),
            question=self.placing[1].problem if self.placing else "",
            feedback=shown.standing,
            explanation=[*self.placed, *explanation, *scene.explanation],
        )

    def phenon_line(self, analysis: AnalysisState) -> Line | None:
        if self.name == "verdict":
            return None
        # What is said of the clusters depends on where the line is.
        return replace(analysis.cut.phenon_line(), reshapes=True)

    def printing_notes(self, analysis: AnalysisState) -> list[str]:
        return omitted_names_note(
            analysis.cut.source.names, PAPERS[self.printed_at], self.tree_lies
        )

    def _name_boxes(self, shown: AnalysisState) -> list[Control]:
        analysis, k = shown.result, shown.result.grouping.k
        if self.name == "verdict" or not 1 < k <= MAX_NAME_BOXES:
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
        remedies = enumerate(self.placing[1].remedies)
        answers = [button("answer_on_placing", each.label, i) for i, each in remedies]
        return [*answers, button("cancel_placing", "Cancel"), new_row()]

    def _analysis_controls(self, shown: AnalysisState, scene: Scene) -> list[Control]:
        controls = [
            menu("view", "Show", self.name, VIEWS),
            menu("groups_from", "Clusters from", shown.groups_from, sources_of_groups()),
        ]
        # The known groups are chosen in the sheet, by a column's role.
        return controls + [control for control in scene.controls if control.name != "known"]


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


def _with_names(scene: Scene, analysis: Analysis) -> Scene:
    if not analysis.names:
        return scene
    return replace(scene, plate=replace(scene.plate, grouping=analysis.colouring))


def _with_curves(scene: Scene, analysis: Analysis) -> Scene:
    """In a row of their own. A narrow third column lets the two curves be equally wide."""
    if not (curves := analysis.curve_panels):
        return scene
    plate = scene.plate
    left, right = plate.widths
    half = (left + right) / 2
    grid = [[tree, tree, beside] for tree, beside in plate.grid]
    plate = replace(
        plate,
        panels={**plate.panels, **curves},
        grid=[*grid, ["elbow", "silhouettes", "silhouettes"]],
        widths=[half, left - half, right],
        heights=[*plate.heights, CURVE_HEIGHT],
    )
    return replace(scene, plate=plate, hint=HINT)


def _with_arrows(plate: Plate, cut: CutState) -> Plate:
    specimens = plate.panels["map"]
    assert isinstance(specimens, Scatter)
    return replace(
        plate, panels={**plate.panels, "map": with_arrows(specimens, cut.distances.points)}
    )


def _verdict_scene(analysis: Analysis) -> Scene:
    verdict, colouring = analysis.verdict, analysis.colouring
    lines = list(verdict._account.lines)
    if isinstance(verdict, Zones):
        plate = zones_plate(verdict)
    else:
        plate = verdict_plate(verdict, colouring if analysis.is_the_verdicts else None)
    if verdict.has_groups and not analysis.is_the_verdicts:
        lines.insert(0, OTHER_CLUSTERS)
    if not (verdict.has_groups or isinstance(verdict, Zones)):
        rows = sorted(verdict._sample_rows)
        shown = replace(colouring, numbers=colouring.numbers[rows], colours=colouring.colours[rows])
        plate = replace(plate, grouping=shown)
    if analysis.permanova:
        lines.append(f"Do the known groups differ? {analysis.permanova}")
    return Scene(controls=[], plate=plate, status=verdict._account.heading, explanation=lines)
