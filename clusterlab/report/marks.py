"""What a report opens with: each group's size, marks and firmness, and who is doubtful."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.prose.words import decimals, labels, listing, rounded
from clusterlab.report.analysis import Analysis
from clusterlab.tables.observations import bare
from clusterlab.tables.profiles import indicators

MOST_MARKS = 3
MARKED = 0.5  # standard deviations between a group's mean and everyone's


class GroupSummary(NamedTuple):
    number: int
    colour: int
    size: int
    marks: str
    silhouette: str
    support: str


def summaries(analysis: Analysis) -> list[GroupSummary]:
    numbers, widths = analysis.grouping.numbers, analysis.silhouettes
    marks = _marks(analysis)
    return [
        GroupSummary(
            number=number,
            colour=int(analysis.colouring.colours[(numbers == number).argmax()]),
            size=int((numbers == number).sum()),
            marks=marks.get(number, ""),
            silhouette=_figure(np.nan if widths is None else widths[numbers == number].mean()),
            support=_figure(analysis.support[number - 1]),
        )
        for number in np.unique(numbers[numbers > 0]).tolist()
    ]


def doubtful(analysis: Analysis) -> list[str]:
    """Those that are nearer to another group than to their own, or lie on one of the verdict's borders."""
    names, widths = analysis.tree.names, analysis.silhouettes
    misplaced = np.zeros(len(names), bool) if widths is None else (widths < 0).to_numpy()
    on_border = names.isin(analysis.verdict.doubtful) & analysis.is_the_verdicts
    return labels(names[misplaced | on_border])


def _figure(value: float) -> str:
    return "–" if np.isnan(value) else rounded(value, 2)


def _marks(analysis: Analysis) -> dict[int, str]:
    if analysis.frame is None or analysis.grouping.k < 2:
        return {}
    if analysis.counts is not None:
        return _by_indicators(indicators(analysis.counts, analysis.groups))
    return _by_means(bare(analysis.frame).select_dtypes("number"), analysis.groups)


def _by_indicators(found: pd.DataFrame) -> dict[int, str]:
    ranked = found[found.value > 0].sort_values("value", ascending=False, kind="stable")
    return {
        number: listing(
            f"{name} ({value:.2f})" for name, value in species.value[:MOST_MARKS].items()
        )
        for number in ranked.group.unique().tolist()
        for species in [ranked[ranked.group == number]]
    }


def _by_means(table: pd.DataFrame, groups: pd.Series) -> dict[int, str]:
    means = table.groupby(groups.to_numpy()).mean()
    scores = ((means - table.mean()) / table.std().replace(0, 1)).fillna(0).to_numpy()
    names, marks = labels(table.columns), {}
    for number, own_means, own_scores in zip(means.index, means.to_numpy(), scores, strict=True):
        strongest = np.argsort(-abs(own_scores), kind="stable")[:MOST_MARKS]
        said = [
            f"{'high' if own_scores[j] > 0 else 'low'} {names[j]} "
            f"({rounded(own_means[j], decimals(10 * abs(own_means[j])))})"
            for j in strongest
            if abs(own_scores[j]) >= MARKED
        ]
        marks[number] = listing(said) or "near the overall means" * bool(names)
    return marks
