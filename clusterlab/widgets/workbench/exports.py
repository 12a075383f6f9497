"""What can be taken away from the workbench."""

from clusterlab.errors import choose
from clusterlab.plots.layouts.printing import PAPERS
from clusterlab.report.analysis import Analysis
from clusterlab.report.memberships import memberships
from clusterlab.widgets.workbench.view import EXPORTS, View


def exported(kind: str, analysis: Analysis, view: View) -> bytes:
    # These load matplotlib, which a first tree should not wait for.
    from clusterlab.plots.drawing.figures import render_as_laid_out
    from clusterlab.report.figures import has_diagram, map_figure, tree_figure
    from clusterlab.widgets.live_report import live_report

    paper = PAPERS[view.printed_at]
    diagram_on_screen = view.name == "diagram"
    if kind.startswith("map."):
        ending = choose("file ending", kind.removeprefix("map."), ("svg", "pdf", "png"))
        return render_as_laid_out(map_figure(analysis, paper, view.arrows), ending)
    match choose("file ending", kind, EXPORTS):
        case "html":
            return live_report(analysis, diagram_on_screen)
        case "csv":
            return memberships(analysis.groups, analysis.known, analysis.names)
        case "nwk":
            return analysis.tree.to_newick().encode()
        case ending:
            diagram = diagram_on_screen or has_diagram(analysis)
            return render_as_laid_out(tree_figure(analysis, paper, view.tree_lies, diagram), ending)
