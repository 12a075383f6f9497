"""Checks for lessons 10, 11, 14 and 15."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, close, expect


def rescue(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table that cl.read_table returns.")
    masses = np.array([1.25, 1.375, 3.125])
    heavy = "That makes each nut weigh over a thousand grams. Here the comma is the decimal mark."
    otherwise = "Expected masses of 1.25, 1.375 and 3.125, but got {got}."
    expect(answer.iloc[:, -1], masses, otherwise, [(1000 * masses, heavy)])
    return "The file does not show what the comma means, so read_table had to ask you."


def spring_trap(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table without that column: trapped.drop(columns=...).")
    if "lot" in answer:
        raise Hint("It still has a column with no unit, whose numbers are only identifiers.")
    if answer.shape[1] != 5 or not all(str(name).endswith("_mm") for name in answer):
        raise Hint("Keep the five columns of `trapped` that are in millimetres, and nothing else.")
    return "Its catalogue numbers are in two ranges, which would have looked like two clusters."


def _share(inside: float, outside: float) -> float:
    return inside / (inside + outside)


def scipy_jaccard(answer: Any) -> str:
    if close(answer, [1, 1, 1]):
        raise Hint("Different counts were treated as a mismatch. Use ponds > 0.")
    expect(answer, [0, 1, 1], 'Your answer gives {got}. Use pdist(ponds > 0, "jaccard").')
    return "The two reed ponds have the same species, and the bog shares none of them."


# fmt: off
CHECKS = {
    "bray_curtis": Exercise(
        lambda a, b: sum(abs(a - b)) / sum(a + b),
        [(lambda a, b: sum(a - b) / sum(a + b), "Differences of opposite sign cancel. Use np.abs before summing."),
         (lambda a, b: sum(abs(a - b)), "That is the Manhattan distance. Divide by the total of both samples."),
         (lambda a, b: sum(abs(a - b) / (a + b)),
          "That divides species by species. Make the two sums first, then divide."),
         (lambda a, b: 1 - sum(abs(a - b)) / sum(a + b), "That is the similarity. Subtract it from 1.")],
        inputs=[(np.array([6, 0, 6]), np.array([2, 2, 4])), (np.array([1, 9]), np.array([4, 1]))],
        otherwise="For {given} it should be {right}, not {got}. Divide the sum of np.abs(a - b) by the sum of a + b.",
        praise="A species that both samples lack adds nothing to either sum.",
    ),
    "rescue": Exercise(examine=rescue),
    "indicator_value": Exercise(
        lambda inside, outside: _share(inside.mean(), outside.mean()) * np.mean(inside > 0),
        [(lambda inside, outside: _share(inside.mean(), outside.mean()),
          "That is the specificity alone. Multiply it by the proportion of `inside` that has the plant."),
         (lambda inside, outside: np.mean(inside > 0), "That is the fidelity alone. Multiply it by the specificity."),
         (lambda inside, outside: _share(inside.mean(), outside.mean()) * np.sum(inside > 0),
          "Fidelity is a proportion, not a count: use .mean() in place of .sum()."),
         (lambda inside, outside: _share(inside.sum(), outside.sum()) * np.mean(inside > 0),
          "Use each side's mean, not its sum, or the larger cluster would get a higher value.")],
        inputs=[(np.array([4, 0, 8, 0]), np.array([1, 1])), (np.array([2, 1, 0]), np.array([0, 8]))],
        otherwise="For {given} it should be {right}, not {got}. Multiply the specificity by the fidelity.",
        praise="A good indicator needs both a high specificity and a high fidelity.",
    ),
    "spring_trap": Exercise(examine=spring_trap),
    "scipy_jaccard": Exercise(examine=scipy_jaccard),
}
