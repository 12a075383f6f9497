"""The report, with an explorer in place of its tree."""

from clusterlab.report.analysis import Analysis
from clusterlab.report.page import report
from clusterlab.tables.distances import Distances
from clusterlab.widgets.explore import MOST_SPECIMENS, Explorer
from clusterlab.widgets.machinery.source import Source
from clusterlab.widgets.pages.embedding import embedded, player
from clusterlab.widgets.stratigraphy import Stratigraphy

SECONDS = 1.5


def live_report(analysis: Analysis) -> bytes:
    tree = analysis.tree
    if len(tree) > MOST_SPECIMENS:
        return report(analysis)
    choices = {} if isinstance(analysis.table, Distances) else analysis.recipe.keywords
    shown = Stratigraphy if tree.made_by.in_order and analysis.counts is not None else Explorer
    state = shown(source=Source(analysis.table, "The report", MOST_SPECIMENS)).set(
        method=tree.made_by.choice,
        neighbours=tree.made_by.neighbours or Explorer.neighbours,
        **choices,
    )
    level = tree.k_at(analysis.line) == analysis.k  # not where a tie chose the groups
    state = state.set(cut_height=analysis.line) if level else state.set(k=analysis.k)
    return report(analysis, embedded(state, SECONDS) + player())
