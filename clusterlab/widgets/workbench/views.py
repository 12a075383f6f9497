"""The ways in which the workbench can show one set of groups."""

from dataclasses import fields, replace

from clusterlab.evidence.zones import Zones
from clusterlab.plots.layouts.cores import zones_plate
from clusterlab.plots.layouts.evidence import verdict_plate
from clusterlab.report.analysis import Analysis
from clusterlab.widgets.explore import Explorer
from clusterlab.widgets.heat_map import HeatMap
from clusterlab.widgets.states.scene import Scene
from clusterlab.widgets.states.tree_states import CutState
from clusterlab.widgets.stratigraphy import Stratigraphy

VIEWS = {"tree": "Explorer", "heat": "Heat map", "diagram": "Pollen diagram", "verdict": "Verdict"}
STATES: dict[str, type[CutState]] = {"heat": HeatMap, "diagram": Stratigraphy}


def seen_as(view: str, cut: CutState) -> CutState:
    same = {each.name: getattr(cut, each.name) for each in fields(CutState)}
    return STATES.get(view, Explorer)(**same).set()


def verdict_scene(analysis: Analysis) -> Scene:
    verdict, colouring = analysis.verdict, analysis.colouring
    plate = (
        zones_plate(verdict) if isinstance(verdict, Zones) else verdict_plate(verdict, colouring)
    )
    lines = list(verdict.account.lines)
    if not (verdict.has_groups or isinstance(verdict, Zones)):
        rows = sorted(verdict.sample_rows)
        slices = replace(
            colouring, numbers=colouring.numbers[rows], colours=colouring.colours[rows]
        )
        plate = replace(plate, grouping=slices)
    if analysis.permanova:
        lines.append(f"Do the known groups differ? {analysis.permanova}")
    return Scene(controls=[], plate=plate, status=verdict.account.heading, explanation=lines)
