"""The report: one HTML file that needs nothing else."""

from base64 import b64encode
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from clusterlab.evidence.agreement import agreement
from clusterlab.evidence.assess.wording import basis_sentence
from clusterlab.evidence.assess.zones import Zones, basis_of_zones
from clusterlab.plots.drawing.figures import render_as_laid_out
from clusterlab.plots.drawing.style import colour
from clusterlab.plots.layouts.printing import Paper
from clusterlab.prose.words import decimals, labels, listing, rounded, significant
from clusterlab.report import account, figures
from clusterlab.report.analysis import Analysis
from clusterlab.report.answer import account_of
from clusterlab.report.dependence import dependence_sentence
from clusterlab.report.methods import methods
from clusterlab.report.scripts import filled, python_script, r_script, standard_script
from clusterlab.results import Account
from clusterlab.tables.observations import without_attrs
from clusterlab.tables.profiles import profile

MAX_TABULATED = account.MAX_DESCRIBED  # clusters, or kinds of known group
MAX_VARIABLES = 100  # in the table of means
MAX_LISTED = 400  # observations, beyond which the lists of members start folded
PAPER = Paper("", 8, 6)  # inches: about the width of the text, and most of a screen


def report(analysis: Analysis, live: str = "", diagram: bool = False) -> bytes:
    """`live` is HTML that stands in for the tree on a screen with scripts."""
    analysis = analysis.tested()
    groups, known = analysis.groups, analysis.known
    few = analysis.grouping.k <= MAX_TABULATED
    match, means = None, None
    if known is not None and few and known.nunique() <= MAX_TABULATED:
        match = agreement(groups, known.astype(object).fillna("(blank)"))
    if analysis.frame is not None:
        means = (
            profile(_most_different(analysis.frame, groups), groups)
            .apply(_to_four_figures)
            .rename(index=analysis.called)
            .rename(columns={"specimens": "observations"})
            .rename_axis(None)
            .T.to_html(border=0)
        )
    return filled(
        "page.html",
        analysis=analysis,
        live=live,
        summaries=_summaries(analysis) if few else [],
        basis=account.basis(analysis),
        unlisted=[] if few else account.marks(analysis),
        brackets=account.BRACKETS,
        how_many=account.number_of_clusters(analysis),
        stability=account.stability(analysis),
        doubts=account.doubts(analysis),
        dependence=dependence_sentence(analysis),
        max_listed=MAX_LISTED,
        shown=MAX_VARIABLES,
        left_off=analysis.frame is not None and analysis.frame.shape[1] > MAX_VARIABLES,
        verdict=_evidence(analysis),
        figures=_figures(analysis, diagram),
        profile=means,
        match=match,
        members={number: labels(part.index) for number, part in groups.groupby(groups)},
        methods=methods(analysis),
        python=python_script(analysis),
        standard_python=standard_script(analysis),
        r=r_script(analysis),
        colour=colour,
    ).encode()


class Summary(NamedTuple):
    number: int
    colour: int
    size: int
    marks: str
    silhouette: str
    stability: str


def _summaries(analysis: Analysis) -> list[Summary]:
    numbers, widths = analysis.grouping.numbers, analysis.silhouettes
    summaries = []
    for number in np.unique(numbers[numbers > 0]).tolist():
        members = numbers == number
        marks = listing(mark.text for mark in analysis.marks.get(number, []))
        if number in analysis.marks and not marks:
            marks = "no difference in the means"
        summaries.append(
            Summary(
                number=number,
                colour=int(analysis.colouring.colours[members.argmax()]),
                size=int(members.sum()),
                marks=marks,
                silhouette=_score(np.nan if widths is None else widths[members].mean()),
                stability=_score(analysis.jaccard_stability[number - 1]),
            )
        )
    return summaries


def _score(value: float) -> str:
    return "–" if np.isnan(value) else rounded(value, 2)


def _most_different(table: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Of a very wide table, the variables with the greatest share of variance between clusters."""
    if table.shape[1] <= MAX_VARIABLES:
        return table
    numbers = without_attrs(table).select_dtypes("number")
    values = pd.DataFrame(numbers.to_numpy(float))
    between = values.groupby(groups.to_numpy()).transform("mean").var() / values.var()
    return numbers.iloc[:, np.sort(between.fillna(0).nlargest(MAX_VARIABLES).index)]


def _evidence(analysis: Analysis) -> Account:
    """A cluster's number means one thing throughout, so a verdict on other clusters gives none."""
    told = account_of(analysis.verdict)
    if not analysis.differs_from_the_verdict:
        in_the_answer = account.in_full(analysis)
        return Account(told.heading, [line for line in told.lines if line not in in_the_answer])
    verdict = analysis.verdict
    basis = basis_of_zones(verdict) if isinstance(verdict, Zones) else basis_sentence(verdict)
    return Account(told.heading, ["They are not exactly those of this report.", basis])


def _to_four_figures(means: pd.Series) -> pd.Series:
    if means.dtype.kind != "f":
        return means
    places = decimals(means.abs().max())
    return means.map(lambda mean: rounded(mean, places) if places < 9 else significant(mean))


def _figures(analysis: Analysis, diagram: bool) -> dict[str, str]:
    drawn = {
        "separation": figures.separation_figure(analysis, PAPER.width),
        "tree": figures.tree_figure(analysis, PAPER, diagram=diagram),
        "curves": figures.curves_figure(analysis, PAPER.width),
        "evidence": figures.evidence_figure(analysis, PAPER.width),
        "heat": None if analysis.frame is None else figures.heat_figure(analysis, PAPER.width),
    }
    return {name: _picture(figure) if figure else "" for name, figure in drawn.items()}


def _picture(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + b64encode(render_as_laid_out(figure, "svg")).decode()
