"""Columns that may not be variables. They stay in, and are asked about if they would change the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.errors import Ambiguity, Remedy
from clusterlab.prose.words import listing
from clusterlab.reading import headings as hints
from clusterlab.reading.columns import Column, in_order, side_by_side
from clusterlab.reading.headings import is_depth, says_only
from clusterlab.reading.kinds import CHOSEN, MOST_TAXA, Meaning, evenly_spaced
from clusterlab.reading.proofs import FEWEST_FOR_A_PATTERN, are_serial

LIKE_DEPTHS = "in order, like the depths of a core"
MUCH_OF_THE_DISTANCE = 0.3  # a share that can decide the groups by itself
FEWEST_TO_DOUBT = 8  # rows: among fewer, a measurement may take two values by chance


@dataclass(frozen=True)
class Doubt:
    column: Column
    why: str
    turns_the_kind: bool = False


def doubts_about(variables: Sequence[Column], meaning: Meaning) -> list[Doubt]:
    if meaning.abundances:
        return _among_counts(variables, meaning)
    found = [doubt for column in variables if (doubt := _among_measurements(column, meaning))]
    return found if len(found) < len(variables) else []  # all alike, so none is the odd one


def _among_measurements(column: Column, meaning: Meaning) -> Doubt | None:
    if meaning.because != CHOSEN and meaning.depth is None:
        headed_so = is_depth(column.heading) and column.place <= 1
        if headed_so and _runs_like_depths(column):
            return Doubt(column, LIKE_DEPTHS, True)
    if not column.whole:
        return None
    if says_only(column.heading, hints.PERHAPS_LABELS):
        return Doubt(column, "headed like a label")
    if len(column.distinct) == 2 and len(column.recorded) >= FEWEST_TO_DOUBT:
        return Doubt(column, "only two values, like a code")
    if len(column.recorded) >= FEWEST_FOR_A_PATTERN and are_serial(column):
        return Doubt(column, "like serial numbers")
    return None


def _runs_like_depths(column: Column) -> bool:
    enough_rows = len(column.recorded) >= FEWEST_FOR_A_PATTERN
    return enough_rows and in_order(column.recorded) and column.never_repeats


def _among_counts(variables: Sequence[Column], meaning: Meaning) -> list[Doubt]:
    """Only a column that is never absent is doubted: zeros are the mark of a taxon."""
    sometimes_absent = [each for each in variables if each.lowest == 0 or "" in each.cells]
    last_taxon = max((column.place for column in sometimes_absent), default=np.inf)
    laboratory_follows = any(place > last_taxon for place in meaning.aside)
    percentages = meaning.percentages
    counted = sum(column.whole for column in variables) >= MOST_TAXA * len(variables)
    found = []
    for column in variables:
        placed_so = column.place not in percentages and _runs_like_depths(column)
        if placed_so and (column.place == 0 or evenly_spaced(column.distinct)):
            found.append(Doubt(column, LIKE_DEPTHS, True))
        elif column.lowest < 0:
            found.append(Doubt(column, "negative, which no count is", True))
        elif column.lowest == 0 or "" in column.cells:
            continue
        elif percentages and column.place not in percentages:
            found.append(Doubt(column, "outside the columns that add up to 100%", True))
        elif counted and not column.whole:
            found.append(Doubt(column, "fractions, among whole counts", True))
        elif not percentages and column.place > last_taxon and laboratory_follows:
            found.append(Doubt(column, "never 0, and among the notes after the taxa"))
    return found


def would_change_the_answer(
    doubts: Sequence[Doubt], variables: Sequence[Column], meaning: Meaning
) -> bool:
    if not doubts:
        return False
    if any(doubt.turns_the_kind for doubt in doubts):
        return True
    share = len(doubts) / len(variables)  # once they are standardized
    if meaning.abundances:
        doubted = side_by_side([doubt.column for doubt in doubts])
        share = doubted.sum() / side_by_side(variables).sum()
    return share >= MUCH_OF_THE_DISTANCE


def in_words(doubts: Sequence[Doubt], headings: Sequence[str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for doubt in doubts:
        by_reason.setdefault(doubt.why, []).append(repr(headings[doubt.column.place]))
    return "; ".join(f"{listing(names, 12)} ({why})" for why, names in by_reason.items())


def question(doubts: Sequence[Doubt], headings: Sequence[str], meaning: Meaning) -> Ambiguity:
    names = [headings[doubt.column.place] for doubt in doubts]
    them = "it" if len(names) == 1 else "them"
    keeping = f"Count {them} with the taxa" if meaning.abundances else f"Measure {them}"
    remedies = [
        Remedy(f"Leave {them} out", "ignore", names),
        Remedy(keeping, "keep", names),
    ]
    if meaning.abundances:
        remedies.append(Remedy("These are all measurements, not counts", "kind", "measurements"))
    if meaning.depth is None and _runs_like_depths(doubts[0].column):
        remedies.insert(0, Remedy("It is the depth down a core", "depth", names[0]))
    return Ambiguity(
        f"Should we measure {in_words(doubts, headings)}? That could change the groups.", *remedies
    )
