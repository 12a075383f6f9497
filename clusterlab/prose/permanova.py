"""PERMANOVA and its test of spread, in words that follow from both."""

import math
from typing import TYPE_CHECKING

from clusterlab.prose.words import listing, printable

if TYPE_CHECKING:
    from clusterlab.evidence.permanova import Permanova

SIGNIFICANT = 0.05


def of_permanova(test: "Permanova") -> str:
    which = f" of {printable(test.column)}" if test.column else ""
    return "\n".join(
        [
            f"PERMANOVA: the {test.groups} groups{which} account for {test.r_squared:.0%} of the "
            f"variation (F = {test.f:.2f}, p = {test.p_value:.3g}).",
            f"With these specimens and {test.permutations:,} permutations, the lowest p to be "
            f"expected is {test.lowest_p:.2g}.",
            " ".join([_meaning(test), *_left_out(test)]),
            "This holds only for groups that were known beforehand. Clusters of these data always pass.",
        ]
    )


def _meaning(test: "Permanova") -> str:
    spread = test.dispersion
    if test.lowest_p > SIGNIFICANT:
        return "So there are too few specimens to show a difference, however large."
    if math.isnan(spread.p_value):
        return "The groups are too small for their spreads to be compared."
    figures = f"(F = {spread.f:.2f}, p = {spread.p_value:.2g})"
    widest = printable(str(spread.spreads.idxmax()))
    if spread.p_value <= SIGNIFICANT:
        unequal = f"Their spreads differ {figures}, and {widest} is the widest."
        if test.p_value <= SIGNIFICANT:
            return f"{unequal} That alone can give a low p, so their centres may or may not differ."
        return f"{unequal} No difference between their centres was found."
    if test.p_value <= SIGNIFICANT:
        return f"No difference in spread was found {figures}, so this points to their centres."
    return f"No difference was found in their centres, or in their spreads {figures}."


def _left_out(test: "Permanova") -> list[str]:
    spreads = test.dispersion.spreads
    alone = [printable(str(name)) for name in spreads.index[spreads.isna()]]
    if not alone:
        return []
    return [
        f"The test of spread leaves out {listing(alone)}, because a group of one has no spread."
    ]
