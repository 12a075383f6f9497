"""The report, with an explorer in place of its tree."""

from clusterlab.report.analysis import Analysis
from clusterlab.report.page import report
from clusterlab.widgets.explore import MOST_SPECIMENS, Explorer
from clusterlab.widgets.machinery.source import Source, known_name
from clusterlab.widgets.pages.embedding import embedded, player
from clusterlab.widgets.stratigraphy import Stratigraphy

SECONDS = 1.5


def live_report(analysis: Analysis) -> bytes:
    tree = analysis.tree
    if len(tree) > MOST_SPECIMENS:
        return report(analysis)
    shown = Stratigraphy if tree.made_by.in_order and analysis.counts is not None else Explorer
    cut = {"cut_height": analysis.line} if analysis.level else {"k": analysis.k}
    source = Source(analysis.table, "The report", MOST_SPECIMENS, analysis.drawn_known)
    name = known_name(analysis.drawn_known)
    state = shown(source=source, known=name if name in source.groupings else None)
    crowd = tree.made_by.neighbours or Explorer.neighbours
    state = state.set(method=tree.method, neighbours=crowd, **analysis.choices, **cut)
    return report(analysis, embedded(state, SECONDS) + player())
