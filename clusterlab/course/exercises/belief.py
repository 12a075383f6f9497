"""Checks for lessons 05 and 09."""

from typing import Any

import numpy as np

from clusterlab import datasets, linkage
from clusterlab.course.hints import Hint, expect


def stable_pairs(answer: Any) -> str:
    if not isinstance(answer, set | frozenset):
        raise Hint("Give a set: the groups that are in `first` and also in `second`.")
    first, second = (
        {
            frozenset(step.left + step.right)
            for step in linkage(datasets.trilobites(), standardize=option).steps
        }
        for option in (False, True)
    )
    if answer == first | second:
        raise Hint("Those are the groups in either tree. For those in both, use &.")
    if answer != first & second:
        raise Hint(
            "Compare the raw UPGMA tree with the standardized one, and keep what is in both."
        )
    return f"Besides the whole table, {len(answer) - 1} of the 18 groups survive standardizing."


def p_value(function: Any) -> str:
    decoys = np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])
    slips = [
        (
            0.9,
            "That counts the looser decoys. Count those at least as tight: no larger than yours.",
        ),
        (2 / 9, "Count the real table too: add 1 above and below the line."),
        (0.2, "One too few. Count a decoy that is exactly as tight, and count the real table."),
    ]
    expect(
        function(0.3, decoys),
        0.3,
        "Two of nine decoys are as tight, so expected 0.3, not {got}.",
        slips,
    )
    expect(function(0.1, decoys), 0.1, "When yours beats all nine decoys, expected 0.1, not {got}.")
    return "With 99 decoys the smallest possible p is 0.01, which is why you never see less here."


CHECKS = {"stable_pairs": stable_pairs, "p_value": p_value}
