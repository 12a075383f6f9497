"""Checks for lessons 00 to 04."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab import datasets, distances, linkage
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, answered, close, expect

SEVEN = (
    "single",
    "complete",
    "average",
    "weighted",
    "ward",
    "centroid",
    "median",
)  # as in lesson 04


def first_cut(answer: Any) -> str:
    if not isinstance(answer, pd.Series):
        raise Hint("Give the groups themselves: what tree.cut(...) returns.")
    if len(answer) != 20:
        raise Hint(
            f"That has {len(answer)} entries, not one for each of the 20 trilobites. Give what tree.cut(...) returns."
        )
    if answer.nunique() != 4:
        raise Hint(f"That cut gives {answer.nunique()} groups. k is the number of groups: use k=4.")
    expected = linkage(datasets.trilobites()).cut(k=4)
    expect(answer, expected, "Four groups, but from another tree. Use the one built above.")
    return "To see the same cut in the explorer, choose Average, untick Standardize, and set Groups to 4."


def euclidean(function: Any) -> str:
    for a, b in [((1.0, 6.0), (4.0, 2.0)), ((5.0, 1.0, 2.0), (3.0, 4.0, 8.0))]:
        gaps = np.subtract(a, b)
        slips = [
            (gaps @ gaps, "That is the squared distance. Take its square root."),
            (
                abs(gaps).sum(),
                "That is the Manhattan distance. Add the squares, then take the root.",
            ),
            (abs(gaps), "You have one number for each variable. Sum the squares before the root."),
            (abs(gaps.sum()), "Square each difference before adding, or opposite signs cancel."),
        ]
        right = np.linalg.norm(gaps)
        otherwise = f"From {a} to {b} should be {right:g}, but yours gives {{got}}."
        expect(function(np.array(a), np.array(b)), right, otherwise, slips)
    return "That is the sum behind every cell of the matrix."


def standardize(function: Any) -> str:
    table = datasets.five_trilobites()
    centred = table - table.mean()
    slips = [
        (centred, "The columns are centred. Now divide each by its standard deviation."),
        (table / table.std(), "The spreads are right. Subtract each column's mean first."),
        (
            table - table.mean() / table.std(),
            "Python divides first. Put brackets round the subtraction.",
        ),
        (-centred / table.std(), "The signs are reversed. Subtract the mean from the table."),
        (centred / table.var(), "Divide by the standard deviation, not the variance."),
        (
            centred / table.std(ddof=0),
            "Close: np.std divides by n, but the sample SD divides by n − 1. Use table.std().",
        ),
    ]
    otherwise = "Each column should end with mean 0 and SD 1. Use table.mean() and table.std()."
    expect(function(table.copy()), centred / table.std(), otherwise, slips)
    return "Every column now has mean 0 and standard deviation 1."


upgma_by_hand = Exercise(
    (4 * 10 + 20) / 5,
    [
        (15, "That is WPGMA, the plain mean. Count each distance once for every specimen."),
        (18, "The weights are the wrong way round: the 10 mm belongs to the group of four."),
        (60, "That is the total. Divide it by the five specimens."),
    ],
    "{got} is not it. Multiply each old distance by its group's size, add, and divide by 5.",
    "The four outvote the one. WPGMA would have said 15.",
)


def merge_loop(function: Any) -> str:
    d = distances(datasets.five_trilobites())
    for rule, method in [(min, "single"), (max, "complete"), (np.mean, "average")]:
        calls = 0

        def counted(values: Any, rule: Any = rule) -> Any:
            nonlocal calls
            calls += 1
            if calls > 2000:  # a loop that never ends would hang the notebook
                raise Hint("The loop does not end. Remove both old groups as you add the new one.")
            return rule(list(values))

        heights = linkage(d, method).heights
        slips = [
            (heights[:-1], "The last merge is missing. Go on until one group is left."),
            (linkage(d, "single").heights, "That is single linkage whatever the rule. Use gap()."),
        ]
        otherwise = (
            f"With {method} linkage the heights should be {heights.round(2).tolist()}, but yours "
            "are {got}. Record gap(a, b), and add one new group that holds all of a and b."
        )
        try:
            got = [answered(height) for height in answered(function(d.to_frame(), counted))]
        except (KeyError, ValueError, TypeError) as error:
            if "ellipsis" in str(error):
                raise
            raise Hint(
                f"It stopped with {type(error).__name__}: {error}. The height is gap(a, b), and "
                "the new group is one list holding the names of both."
            ) from error
        expect(got, heights, otherwise, slips, 6e-3)  # they may be rounded
    return "One loop, three linkages: min is single, max is complete, and the mean is UPGMA."


def greatest_gap(function: Any) -> str:
    for heights in ([1.0, 7.0, 8.0, 9.0, 11.0, 12.0], [1.0, 2.0, 8.0, 9.0], [1.0, 2.0, 3.0, 9.0]):
        gap = int(np.diff(heights).argmax())
        k = len(heights) - gap
        slips = [
            *(
                (gap + i, "The lower the gap, the more groups: count from the top.")
                for i in (0, 1, 2)
            ),
            (k - 1, "One too few. Undoing one merge leaves 2 groups, undoing two leaves 3."),
            (k + 1, "One too many here. Only the merges above the greatest gap are undone."),
            (np.diff(heights).max(), "That is the gap's length. Return the number of groups."),
        ]
        otherwise = (
            f"For heights {heights} the answer is {k}, but yours is {{got}}. Count the merges "
            "above the greatest gap, and add 1."
        )
        expect(function(np.array(heights)), k, otherwise, slips)
    return 'That is what tree.cut(rule="greatest_gap") does.'


def rank_rules(answer: Any) -> str:
    if not isinstance(answer, dict | pd.Series) or set(answer.keys()) != set(SEVEN):
        raise Hint("Give a dict with all seven methods as keys, such as {'single': 0.8, ...}.")
    twenty, five = (
        [linkage(table, method).cophenetic_correlation for method in SEVEN]
        for table in (datasets.trilobites(), datasets.five_trilobites())
    )
    slips = [
        (five, "Those are for the five genera. Use the table of twenty."),
        ([twenty[2]] * 7, "All seven are UPGMA's. Pass each method on to cl.linkage."),
    ]
    values = [answered(answer[method]) for method in SEVEN]
    if not close(values, slips[1][0], 1e-6) and close(values, [values[0]] * 7):
        raise Hint(
            "All seven are the same, so they come from one tree. Build a new one for each method."
        )
    otherwise = "Each value should be cl.linkage(twenty, method).cophenetic_correlation."
    expect(values, twenty, otherwise, slips, 6e-3)
    ranked = sorted(zip(twenty, SEVEN, strict=True), reverse=True)
    return "From best to worst: " + ", ".join(f"{name} {r:.3f}" for r, name in ranked) + "."


CHECKS: dict[str, Any] = {
    "first_cut": first_cut,
    "euclidean": euclidean,
    "standardize": standardize,
    "upgma_by_hand": upgma_by_hand,
    "merge_loop": merge_loop,
    "greatest_gap": greatest_gap,
    "rank_rules": rank_rules,
}
