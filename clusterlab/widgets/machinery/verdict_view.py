"""The workbench's view of the evidence."""

import pandas as pd

from clusterlab.plots.layouts.cores import evidence_plate
from clusterlab.prose.python import Namer, arguments
from clusterlab.report.analysis import Analysis
from clusterlab.widgets.machinery.scene import Scene
from clusterlab.widgets.machinery.state import State


class VerdictView(State):
    analysis: Analysis

    @property
    def groups(self) -> pd.Series:
        return self.analysis.verdict.groups

    def python(self, name: Namer) -> str:
        recipe, method = self.analysis.recipe, self.analysis.tree.made_by
        table = name(self.analysis.table, "table")
        if method.in_order:
            return f"cl.assess({table}{arguments(recipe)}, in_order=True).groups"
        raw = ", standardize=False" if recipe.metric.scalable and not recipe.standardize else ""
        return f"cl.assess({table}{arguments(recipe)}{raw}).groups"

    def scene(self) -> Scene:
        analysis = self.analysis
        verdict, plate = analysis.verdict, evidence_plate(analysis.verdict)
        lines = [*verdict.account.lines, analysis.comparison]
        if analysis.permanova:
            lines.append(f"Do the known groups differ? {analysis.permanova}")
        return Scene(controls=[], plate=plate, status=verdict.account.heading, explanation=lines)
