"""Trees and their steps, in words."""

import math
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.prose.words import count, decimals, group_name, listing, rounded

if TYPE_CHECKING:
    from clusterlab.trees.agglomerative import Update
    from clusterlab.trees.divisive import Departure
    from clusterlab.trees.tree import Tree, TreeStep

MAX_LISTED = 6  # distances in one line of working


def tree_summary(tree: "Tree") -> str:
    steps = tree.steps
    shown = steps if len(steps) <= 20 else (*steps[:5], "...", *steps[-5:])
    heading = (
        f"{tree.title} of {len(tree):,} observations · {tree.distances.description} · "
        f"cophenetic r = {rounded(tree.cophenetic_correlation)}"
    )
    return "\n".join([heading, *tree.distances.notes, *(f"  {step}" for step in shown)])


def merge_sentence(step: "TreeStep") -> str:
    sides = f"{group_name(step.left)} joins {group_name(step.right)}"
    return f"Merge {step.number}: {sides} {_at(step)}"


def split_sentence(step: "TreeStep") -> str:
    sides = f"{group_name(step.left)} is split from {group_name(step.right)}"
    return f"Split {step.number}: {sides} {_at(step)}"


def _at(step: "TreeStep") -> str:
    return f"at {step.height:.{step.tree.distances._decimals}f}{' (tied)' if step.tied else ''}"


def update_sentence(update: "Update") -> str:
    step, method = update.step, update.step.tree._made_by
    show = f"{{:.{step.tree.distances._decimals}f}}".format
    a, b, c = len(step.left), len(step.right), len(update.other)
    sizes = {"a": a, "b": b, "c": c, "a_b": a + b, "a_c": a + c, "b_c": b + c, "a_b_c": a + b + c}
    old = {"ac": show(update.from_left), "bc": show(update.from_right), "ab": show(step.height)}
    working = (
        method.formula.format(**old, **sizes) or f"{method.name} of {_between_members(update)}"
    )
    equals = "=" if update.is_exact else "≈"
    return f"{working} {equals} {show(update.distance)}"


def _between_members(update: "Update") -> str:
    """The distances that a learner's own rule was given, if they are few enough to check."""
    step, d = update.step, update.step.tree.distances
    inside = np.flatnonzero(d.names.isin(step.left + step.right))
    outside = np.flatnonzero(d.names.isin(update.other))
    if len(inside) * len(outside) > MAX_LISTED:
        return f"{len(inside) * len(outside)} distances"
    distances = sorted(d.between(inside[:, None], outside).flat)
    return listing([f"{each:.{d._decimals}f}" for each in distances], MAX_LISTED)


def departure_sentence(departure: "Departure") -> str:
    show = f"{{:.{departure.step.tree.distances._decimals}f}}".format
    rest, leavers = show(departure.from_rest), show(departure.from_leavers)
    if math.isnan(departure.from_leavers):
        return f"leaves first: its mean distance to the others, {rest}, is the greatest"
    return f"follows: on average {leavers} from the new cluster, {rest} from the rest"


def zoning_sentence(step: "TreeStep") -> str:
    places = decimals(step.height)
    before = round(step.tree.heights[step.index - 1], places) if step.index else 0
    added = round(step.height, places) - before
    return f"sum of squares: {before:.{places}f} + {added:.{places}f} = {step.height:.{places}f}"


def tie_and_inversion_notes(tree: "Tree") -> list[str]:
    notes = []
    if tied := int(tree.tied.sum()):
        notes.append(f"{count(tied, 'tie')}: pairs were equally close, so row order decided.")
    if inverted := len(tree.inversions):
        notes.append(
            f"{count(inverted, 'inversion')}: a merge moved a cluster's centroid closer to "
            "another, so the next merge is lower. A cluster needs all its merges below the line."
        )
    return notes


def cut_sentences(tree: "Tree", k: int, height: float) -> list[str]:
    """For a methods paragraph."""
    method = tree.title
    if tree._made_by.neighbours:
        method += f", with {tree._made_by.neighbours} neighbours and a radius of {height:.4g}"
    sentences = [f"A tree was built by {method}, and cut into {count(k, tree._family.noun)}."]
    if ties := int(tree.tied.sum()):
        sentences.append(f"The order of the rows decided {count(ties, 'tie')}.")
    return sentences


def line_caption(
    tree: "Tree", k: int, height: float, places: int | None, noun: str
) -> tuple[str, str]:
    """Where the phenon line is and, if no line gives these clusters, why."""
    loose = int((tree._numbers_at(k, height) == 0).sum())
    noise = f" (noise: {loose:,})" if loose else ""
    if places is not None:
        return f"{count(k, noun)} at height {height:.{places}f}{noise}", ""
    cause = "An inversion" if len(tree) - k in tree.inversions else "A tie"
    return count(k, noun), f"{cause} chose these {k} {noun}s: no horizontal line gives {k}."
