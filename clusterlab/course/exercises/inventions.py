"""Checks for lessons 12 and 13."""

from typing import Any

import numpy as np

from clusterlab.course.hints import expect


def midrange(function: Any) -> str:
    for distances in ([2.0, 13.0, 3.0], [9.0, 1.0, 4.0, 2.0]):
        low, high = min(distances), max(distances)
        slips = [
            (np.mean(distances), "That is the mean of them all: UPGMA. Use only the two extremes."),
            (np.median(distances), "That is the median. Use only the two extremes."),
            ((high - low) / 2, "That is half the range. Add the two extremes, then halve."),
            (low + high, "That is their sum. Halve it."),
            (low + high / 2, "Python divides first. Put brackets round the sum."),
            (high + low / 2, "Python divides first. Put brackets round the sum."),
        ]
        otherwise = f"For {distances} it should be {(low + high) / 2:g}, but yours gives {{got}}."
        expect(function(np.array(distances)), (low + high) / 2, otherwise, slips)
    return "Now try it below, in place of np.median."


def relative(function: Any) -> str:
    a, b = np.array([30.0, 1.0, 4.0]), np.array([10.0, 4.0, 4.0])
    terms = abs(a - b) / (a + b)
    slips = [
        (terms, "You have one number for each variable. Add them up."),
        (((a - b) / (a + b)).sum(), "Differences of opposite sign cancel. Use np.abs on each."),
        (abs(a - b).sum() / (a + b).sum(), "That is Bray-Curtis. Divide first, and then add up."),
        (terms.mean(), "That is the mean of the fractions. It is a fair metric, but add them up."),
    ]
    otherwise = "For [30, 1, 4] and [10, 4, 4], expected 20/40 + 3/5 + 0/8 = 1.1, not {got}."
    expect(function(a, b), terms.sum(), otherwise, slips)
    return (
        "This is known as the Canberra distance. Now try it below, in place of largest_difference."
    )


def core_distance(function: Any) -> str:
    distances = np.array([7.0, 0.0, 4.0, 9.0, 1.5, 2.0])
    slips = [
        (4, "That is one place too far, or from the unsorted array. Sort, and count from 0."),
        (1.5, "That circle holds only two: the specimen itself, and one more."),
        (
            9,
            "That is the largest distance, or one from the unsorted array. Sort, then count from 0.",
        ),
        ([0, 1.5, 2], "Those are the three nearest. Return only the last of them."),
    ]
    otherwise = "For [7, 0, 4, 9, 1.5, 2] and 3 neighbours the radius is 2, not {got}."
    expect(function(distances, 3), 2, otherwise, slips)
    expect(
        function(distances, 5), 7, "With 5 neighbours the radius is 7, not {got}. Use `neighbours`."
    )
    return "Work that out for everyone, stretch the distances, and single linkage does the rest."


CHECKS = {"core_distance": core_distance, "midrange": midrange, "relative": relative}
