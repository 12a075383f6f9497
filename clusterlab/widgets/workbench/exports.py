"""What can be taken away from the workbench."""

from dataclasses import dataclass

from clusterlab.errors import choose
from clusterlab.plots.layouts.printing import PAPERS
from clusterlab.report.analysis import Analysis
from clusterlab.report.memberships import memberships

EXPORTS = {
    "html": "Report",
    "csv": "Groups (CSV)",
    "nwk": "Newick",
    "svg": "Tree (SVG)",
    "pdf": "Tree (PDF)",
    "png": "Tree (PNG)",
    "map.pdf": "Map (PDF)",
}


@dataclass(frozen=True)
class Look:
    """How figures are to be drawn."""

    paper: str
    lie: str
    arrows: bool
    diagram: bool  # whether the pollen diagram is on screen


def exported(kind: str, analysis: Analysis, look: Look) -> bytes:
    # These load matplotlib, which a first tree should not wait for.
    from clusterlab.plots.drawing.figures import render_as_laid_out
    from clusterlab.report.figures import has_diagram, map_figure, tree_figure
    from clusterlab.widgets.live_report import live_report

    paper = PAPERS[look.paper]
    if kind.startswith("map."):
        ending = choose("file ending", kind.removeprefix("map."), ("svg", "pdf", "png"))
        return render_as_laid_out(map_figure(analysis, paper, look.arrows), ending)
    match choose("file ending", kind, EXPORTS):
        case "html":
            return live_report(analysis, look.diagram)
        case "csv":
            return memberships(analysis.groups, analysis.known)
        case "nwk":
            return analysis.tree.to_newick().encode()
        case ending:
            diagram = look.diagram or has_diagram(analysis)
            return render_as_laid_out(tree_figure(analysis, paper, look.lie, diagram), ending)
