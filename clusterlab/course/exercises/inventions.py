"""Checks for lesson 12."""

import numpy as np

from clusterlab.course.exercise import Exercise

BRACKETS = "Python divides first. Put brackets around the sum."


# fmt: off
CHECKS = {
    "midrange": Exercise(
        lambda d: (min(d) + max(d)) / 2,
        [(np.mean, "That is the mean of them all: UPGMA. Use only the two extremes."),
         (np.median, "That is the median. Use only the two extremes."),
         (lambda d: np.ptp(d) / 2, "That is half the range. Add the two extremes, then halve."),
         (lambda d: min(d) + max(d), "That is their sum. Halve it."),
         (lambda d: min(d) + max(d) / 2, BRACKETS),
         (lambda d: max(d) + min(d) / 2, BRACKETS)],
        inputs=[(np.array([2.0, 13, 3]),), (np.array([9, 1, 4, 2]),)],
        otherwise="For {given} it should be {right}, not {got}. Add the smallest and the largest, and divide by 2.",
        praise="Now try it below, in place of np.median.",
    ),
    "relative": Exercise(
        lambda a, b: sum(abs(a - b) / (a + b)),
        [(lambda a, b: abs(a - b) / (a + b), "You have one number for each variable. Add them up."),
         (lambda a, b: sum((a - b) / (a + b)), "Differences of opposite sign cancel. Use np.abs on each."),
         (lambda a, b: sum(abs(a - b)) / sum(a + b), "That is Bray-Curtis. Divide first, and then add up."),
         (lambda a, b: np.mean(abs(a - b) / (a + b)), "That is the mean of the fractions. Add them up instead.")],
        inputs=[(np.array([30, 1, 4]), np.array([10, 4, 4])), (np.array([1, 9]), np.array([3, 1]))],
        otherwise="For {given} it should be {right}, not {got}. Divide np.abs(a - b) by (a + b), and then add up.",
        praise="This is known as the Canberra distance. Now try it below, in place of largest_difference.",
    ),

}
