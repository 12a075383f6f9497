"""Checks for lessons 10, 11, 14 and 15."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, expect


def rescue(answer: Any) -> str:
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table that cl.read_table returns.")
    if "mass" not in answer:
        raise Hint(
            "The table has no column called mass. Were its columns separated at the semicolons?"
        )
    if not pd.api.types.is_numeric_dtype(answer["mass"]):
        raise Hint("The masses were read as text. Say which character is the decimal mark.")
    masses = np.array([1.25, 1.375, 3.125])
    heavy = "That makes each nut weigh over a thousand grams. Here the comma is the decimal mark."
    otherwise = "Expected masses of 1.25, 1.375 and 3.125, but got {got}."
    expect(answer["mass"], masses, otherwise, [(1000 * masses, heavy)])
    return "The file does not show what the comma means, so read_table had to ask you."


def spring_trap(answer: Any) -> str:
    if isinstance(answer, pd.Series | str):
        raise Hint("That is one column. Give the table of all the columns that you keep.")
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
    if np.shape(answer) == (3, 3):
        answer = np.asarray(answer)[np.triu_indices(3, 1)]
    if np.shape(answer) == (6,):
        raise Hint("Those are distances between the four species. The ponds must be the rows.")
    slips = [
        ([1, 1, 1], "Different counts were treated as a mismatch. Use ponds > 0."),
        ([1, 0, 0], "Those are similarities. pdist already gives distances."),
        ([0, 2, 2], 'Those are Euclidean distances. Give pdist the metric "jaccard" too.'),
    ]
    otherwise = "Your answer gives {got}. Two ponds with the same species have a distance of 0."
    expect(answer, [0, 1, 1], otherwise, slips)
    return "The two reed ponds have the same species, and the bog shares none of them."


# fmt: off
CHECKS = {
    "bray_curtis": Exercise(
        lambda a, b: sum(abs(a - b)) / sum(a + b),
        [(lambda a, b: sum(a - b) / sum(a + b), "Differences of opposite sign cancel. Use np.abs before summing."),
         (lambda a, b: sum(abs(a - b)), "That is the Manhattan distance. Divide by the total of both samples."),
         (lambda a, b: sum(abs(a - b) / (a + b)),
          "That divides species by species. Make the two sums first, then divide."),
         (lambda a, b: abs(sum(a - b)) / sum(a + b), "Differences cancel. Take np.abs first, and then sum."),
         (lambda a, b: abs(a - b) / sum(a + b), "That is one number for each species. Add them up."),
         (lambda a, b: 1 - sum(abs(a - b)) / sum(a + b), "That is the similarity. Subtract it from 1.")],
        inputs=[(np.array([6, 0, 6]), np.array([2, 2, 4])), (np.array([1, 9]), np.array([4, 1])),
                (np.array([0, 3, 2]), np.array([7, 1, 2]))],
        otherwise="For {given} it should be {right}, not {got}. Compare your brackets with the formula.",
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
         (lambda inside, outside: _share(inside.mean(), outside.mean()) + np.mean(inside > 0),
          "Both parts are right. Multiply them, and do not add them."),
         (lambda inside, outside: _share(inside.sum(), outside.sum()) * np.mean(inside > 0),
          "Use each side's mean, not its sum, or the larger cluster would get a higher value.")],
        inputs=[(np.array([4, 0, 8, 0]), np.array([1, 1])), (np.array([2, 1, 0]), np.array([0, 8]))],
        otherwise="For {given} it should be {right}, not {got}. Print your specificity and your fidelity.",
        praise="A good indicator needs both a high specificity and a high fidelity.",
    ),
    "spring_trap": Exercise(examine=spring_trap),
    "scipy_jaccard": Exercise(examine=scipy_jaccard),
}
