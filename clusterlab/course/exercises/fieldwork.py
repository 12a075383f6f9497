"""Checks for lessons 10, 11, 14 and 15."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.course.hints import Hint, expect


def bray_curtis(function: Any) -> str:
    slips = [
        (0.2, "Differences of opposite sign cancel. Use np.abs before summing."),
        (8, "That is the Manhattan distance. Divide by the total of both samples."),
        (0.6, "That is the similarity. The distance is the unmatched share."),
    ]
    otherwise = (
        "For [6, 0, 6] and [2, 2, 4], 8 of 20 individuals are unmatched: expected 0.4, not {got}."
    )
    expect(function(np.array([6, 0, 6]), np.array([2, 2, 4])), 0.4, otherwise, slips)
    return "A species that both samples lack adds nothing above the line or below it."


def rescue(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table that cl.read_table returns.")
    masses = np.array([1.25, 1.375, 3.125])
    slips = [
        (
            1000 * masses,
            "That makes each seed weigh over a thousand grams. Here the comma is the decimal mark.",
        )
    ]
    expect(
        answer.iloc[:, 0], masses, "Expected masses of 1.25, 1.375 and 3.125, but got {got}.", slips
    )
    return "Only you could know that, which is why it asked."


def indicator_value(function: Any) -> str:
    slips = [
        (
            0.75,
            "That is the specificity alone. Multiply it by the share of `inside` that has the plant.",
        ),
        (0.5, "That is the fidelity alone. Multiply it by the specificity."),
        (3 / 7, "Use each side's mean, not its sum, or the larger group would win."),
    ]
    otherwise = (
        "For [4, 0, 8, 0] against [1, 1], the means are 3 and 1: expected 0.75 × 0.5, not {got}."
    )
    expect(function(np.array([4, 0, 8, 0]), np.array([1, 1])), 0.375, otherwise, slips)
    return "A plant must be both typical of a group and reliable in it."


def spring_trap(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table without that column: trapped.drop(columns=...).")
    if "lot" in answer:
        raise Hint("It still has a column with no unit, whose numbers only name things.")
    if answer.shape[1] != 5 or not all(str(name).endswith("_mm") for name in answer):
        raise Hint("Keep the five columns of `trapped` that are in millimetres, and nothing else.")
    return "Left in, its two runs of catalogue numbers would have passed for two groups."


CHECKS = {
    "spring_trap": spring_trap,
    "bray_curtis": bray_curtis,
    "rescue": rescue,
    "indicator_value": indicator_value,
}
