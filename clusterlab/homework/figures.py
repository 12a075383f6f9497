"""The true figures of a student's table, against which a teacher reads their written answer."""

import re
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

import clusterlab as cl
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.wording import p_in_words
from clusterlab.homework.tasks import DealtTable
from clusterlab.prose.words import listing

LIKELY_KS = (2, 3, 4)
NUMBER = re.compile(r"((?<![\w.,])\d+(?:[.,]\d+)?)")


def true_figures(dealt: DealtTable, verdicts: Mapping[str, Verdict]) -> list[str]:
    """For the table without its mistyped row. Correcting that row changes them only a little."""
    table = dealt.shortened
    lines = [
        f"By {what}: {verdict._account.heading} {p_in_words(verdict.p_value)}"
        for what, verdict in verdicts.items()
    ]
    tree = cl.linkage(table, "ward", standardize=True)
    widths = {k: cl.silhouette(tree.distances, tree.cut(k)).mean() for k in LIKELY_KS}
    scores = listing(f"{width:.3f} for {k}" for k, width in widths.items())
    lines.append(f"The mean silhouette of Ward's clusters, after standardizing: {scores}.")
    lines.append(f"All {len(table)} rows have the means {_means(table)}.")
    if dealt.mystery.k > 1:
        for number, members in table.groupby(dealt.mystery.made_as):
            size = len(members)
            lines.append(
                f"True cluster {number} has {size} rows, with the means {_means(members)}."
            )
    return lines


def _means(table: pd.DataFrame) -> str:
    return listing(f"{heading} {mean:.2f}" for heading, mean in table.mean().items())


def with_true_numbers(text: str, figures: Iterable[object]) -> Iterator[tuple[str, bool]]:
    """The text in pieces, and whether each is a number that one of the figures rounds to."""
    true = [float(each) for figure in figures for each in re.findall(r"\d+\.?\d*", str(figure))]
    for place, piece in enumerate(NUMBER.split(text)):
        if place % 2 == 0 or len(piece) == 1:  # one digit would often agree by chance
            yield piece, False
            continue
        written = piece.replace(",", ".")
        half_a_unit = 10.0 ** -len(written.partition(".")[2]) / 2
        yield piece, any(abs(float(written) - each) <= half_a_unit for each in true)
