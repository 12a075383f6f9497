"""The report, with an explorer in place of its tree."""

from clusterlab.report.analysis import Analysis
from clusterlab.report.figures import has_diagram
from clusterlab.report.page import report
from clusterlab.report.source import Source
from clusterlab.widgets.explore import MAX_ROWS, Explorer
from clusterlab.widgets.pages.page import embedded, player_script, recorded
from clusterlab.widgets.stratigraphy import Stratigraphy

SECONDS = 0.4  # enough for the other linkages of a table of some hundreds


def live_report(analysis: Analysis, diagram: bool = False) -> bytes:
    """A core of counts always has its pollen diagram, and any other if `diagram` asks for it."""
    diagram = diagram or has_diagram(analysis)
    if len(analysis.tree) > MAX_ROWS:
        return report(analysis, diagram=diagram)
    source = Source(analysis.table, "The report", MAX_ROWS, analysis.drawn_known)
    known = source.known_name if source.known_name in source.groupings else None
    view = Stratigraphy if diagram else Explorer
    state = view(source=source, known=known)
    state = state.showing(analysis.answer)
    return report(analysis, embedded(recorded(state, SECONDS)) + player_script(), diagram)
