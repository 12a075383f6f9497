"""The report: one HTML file that needs nothing else."""

from base64 import b64encode

import pandas as pd
from matplotlib.figure import Figure

from clusterlab.evidence.agreement import agreement
from clusterlab.plots.drawing.figures import plate_figure, render
from clusterlab.plots.layouts.cores import evidence_plate
from clusterlab.plots.layouts.heat import heat_for_print
from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.layouts.trees import cophenetic_scatter, tree_grouping
from clusterlab.plots.panels import Plate
from clusterlab.prose.tables import of_indicators
from clusterlab.prose.words import decimals, labels, rounded, significant
from clusterlab.report.analysis import Analysis
from clusterlab.report.scripts import python_script, r_script
from clusterlab.report.templates import filled
from clusterlab.tables.profiles import indicators, profile

MOST_TABULATED = 30  # groups, or kinds of known group


def report(analysis: Analysis, live: str = "") -> bytes:
    """`live` is HTML that stands in for the tree's pictures on a screen with scripts."""
    k, groups, known = analysis.k, analysis.groups, analysis.known
    match, means, marks = None, None, []
    if known is not None and max(k, known.nunique()) <= MOST_TABULATED:
        match = agreement(groups, known.astype(object).fillna("(blank)"))
    if analysis.frame is not None:
        means = profile(analysis.frame, groups).apply(_to_four_figures).T.to_html(border=0)
    if analysis.counts is not None and k > 1:
        marks = of_indicators(indicators(analysis.counts, groups), 5)
    return filled(
        "page.html",
        analysis=analysis,
        live=live,
        verdict=analysis.verdict_beside_tree.account,
        figures={name: _picture(figure) for name, figure in _figures(analysis).items()},
        profile=means,
        indicators=marks,
        match=match,
        members={number: labels(part.index) for number, part in groups.groupby(groups)},
        python=python_script(analysis),
        r=r_script(analysis),
    ).encode()


def _to_four_figures(means: pd.Series) -> pd.Series:
    if means.dtype.kind != "f":
        return means
    places = decimals(means.abs().max())
    return means.map(lambda mean: rounded(mean, places) if places < 9 else significant(mean))


def _figures(analysis: Analysis) -> dict[str, Figure]:
    tree, k, line = analysis.tree, analysis.k, analysis.line
    panels = {"map": specimen_map(tree.distances), "pairs": cophenetic_scatter(tree)}
    checks = Plate.row(panels, 300, names=labels(tree.names), grouping=tree_grouping(tree, k, line))
    figures = {
        "verdict": plate_figure(evidence_plate(analysis.verdict_beside_tree, checks.grouping)),
        "tree": analysis.plot(),
        "checks": plate_figure(checks),
    }
    if analysis.frame is not None:
        figures["heat"] = plate_figure(heat_for_print(analysis.frame, tree, k, line), 8)
    return figures


def _picture(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(figure, "svg")).decode()
