"""Checks for lessons 16 and 17."""

import numpy as np

from clusterlab.course.exercise import Exercise


def _apart(*places: float) -> tuple[np.ndarray]:
    return (abs(np.subtract.outer(places, places)),)


# fmt: off
CHECKS = {
    "medoid": Exercise(
        lambda d: d.sum(axis=1).argmin(),
        [(lambda d: d.sum(axis=1).argmax(), "That is the observation that is farthest from the rest. Use argmin."),
         (lambda d: d.sum(axis=1).min(), "That is the medoid's total distance. argmin gives its position."),
         (lambda d: d.sum(axis=1), "Those are the totals. Return the position of the smallest."),
         (lambda d: d.max(axis=1).argmin(), "That has the smallest largest distance. A medoid has the smallest total."),
         (lambda d: (d**2).sum(axis=1).argmin(), "Do not square the distances. That gives an outlier more effect."),
         (lambda d: d.sum(axis=1).argmin() + 1, "Positions are counted from 0, so do not add 1."),
         (lambda d: d.argmin(), "That is always 0. You need one total for each row, from .sum(axis=1).")],
        inputs=[_apart(0, 1, 2, 3, 6, 12, 20), _apart(9, 5, 0), _apart(30, 1, 2, 8, 4)],
        otherwise="Yours gives {got}, but the medoid is at position {right}.",
        praise="No mean was needed, so it works for any distances.",
    ),
    "together": Exercise(
        lambda first, second: np.mean(first == second),
        [(lambda first, second: np.sum(first == second), "That is how many analyses. Give the proportion."),
         (lambda first, second: np.mean(first != second), "That is how often they are apart."),
         (lambda first, second: first == second, "That says it for each analysis. Take the mean.")],
        inputs=[(np.array([1, 1, 2, 3]), np.array([1, 1, 2, 1])),
                (np.array([2, 1, 1, 1, 3]), np.array([2, 2, 3, 2, 1]))],
        otherwise="Yours gives {got}, but it should be {right}. Compare the two one analysis at a time.",
        praise="Do that for every pair, and you have the matrix.",
    ),
}
