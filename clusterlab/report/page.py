"""The report: one HTML file that needs nothing else."""

from base64 import b64encode
from importlib.resources import files

import pandas as pd
from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from clusterlab.evidence.agreement import agreement
from clusterlab.plots.drawing.figures import plate_figure, render
from clusterlab.plots.layouts.heat import heat_plate
from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.layouts.trees import cophenetic_scatter, tree_grouping
from clusterlab.plots.panels import Panel, Plate
from clusterlab.prose.words import labels, significant
from clusterlab.report.analysis import Analysis
from clusterlab.report.scripts import python_script, r_script
from clusterlab.tables.profiles import profile

MOST_TABULATED = 30  # groups, or kinds of known group


def report(analysis: Analysis, live: str = "") -> bytes:
    """`live` is HTML that stands in for the tree's pictures on a screen with scripts."""
    tree, k, groups, known = analysis.tree, analysis.k, analysis.groups, analysis.known
    panels: dict[str, Panel] = {
        "map": specimen_map(tree.distances),
        "pairs": cophenetic_scatter(tree),
    }
    checks = Plate(
        panels=panels,
        grid=[list(panels)],
        widths=[1, 1],
        heights=[300],
        names=labels(tree.names),
        grouping=tree_grouping(tree, k, analysis.line),
    )
    match, table = None, analysis.table if isinstance(analysis.table, pd.DataFrame) else None
    if known is not None and max(k, known.nunique()) <= MOST_TABULATED:
        match = agreement(groups, known.astype(object).fillna("(blank)"))
    template = (files("clusterlab.report") / "page.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    return page.render(
        analysis=analysis,
        live=live,
        verdict=analysis.verdict_beside_tree.account,
        figures={
            "verdict": _picture(analysis.verdict_beside_tree.plot()),
            "tree": _picture(analysis.plot()),
            "checks": _picture(plate_figure(checks)),
        }
        | (
            {}
            if table is None
            else {
                "heat": _picture(
                    plate_figure(heat_plate(table, tree, k, analysis.line, None, live=False))
                )
            }
        ),
        profile=table is not None
        and profile(table, groups).astype(object).T.to_html(float_format=significant, border=0),
        match=match,
        members={number: labels(part.index) for number, part in groups.groupby(groups)},
        python=python_script(analysis),
        r=r_script(analysis),
    ).encode()


def _picture(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(figure, "svg")).decode()
