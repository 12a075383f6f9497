"""Warm-ups on distances and dendrograms, for lessons 00 to 05, and 12."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count

import numpy as np
import pandas as pd

from clusterlab import agreement, datasets, distances, linkage
from clusterlab.arrays import Floats
from clusterlab.course.exercise import (
    ROUNDED,
    SHOULD_BE,
    Exercise,
    Hint,
    Praise,
    answered,
    close,
    examined_by,
    expect,
)

METHODS = ("single", "complete", "average", "weighted", "ward", "centroid", "median")  # lesson 04's
FROM_TOP = "The lower the gap, the more clusters: count from the top."
SUM_IN_BRACKETS = "Python divides first. Put brackets around the sum."
MAX_CALLS = 2000  # of a rule. A loop that never ends would hang the notebook
TABLES = [(datasets.five_trilobites(),), (datasets.noise(4, 2),)]


def first_cut(answer: pd.Series) -> str:
    advice = "Give the clusters themselves: what tree.cut(...) returns."
    if np.ndim(answer) != 1:
        raise Hint(advice)
    if len(answer) != 20:
        raise Hint(f"That has {len(answer)} entries, and there are 20 trilobites. {advice}")
    if (k := len(set(answer))) != 4:
        raise Hint(f"That cut gives {k} clusters. k is the number of clusters: use k=4.")
    if agreement(answer, linkage(datasets.trilobites()).cut(k=4)).adjusted_rand < 1:
        raise Hint('These four clusters are from another tree. Cut the one with "average".')
    return "To see the same cut in the explorer, choose Average, untick Standardize, and set Clusters to 4."


def standardize(function: object) -> str | Praise:
    """The SD may be found with n − 1, as pandas does, or with n, as NumPy does."""
    with suppress(Hint):
        return WITH_N.examined(function)
    return WITH_N_MINUS_1.examined(function)


def _with_a_limit(rule: Callable[[list[float]], float]) -> Callable[[Iterable[float]], float]:
    calls = count(1)

    def limited(values: Iterable[float]) -> float:
        if next(calls) > MAX_CALLS:
            raise Hint("The loop does not end. Remove both old clusters as you add the new one.")
        return rule(list(values))

    return limited


def merge_loop(function: Callable[..., Iterable[float]]) -> str:
    d = distances(datasets.five_trilobites())
    rules: dict[str, Callable[[list[float]], float]] = {
        "single": min,
        "complete": max,
        "average": np.mean,
    }
    for method, rule in rules.items():
        heights = linkage(d, method).heights
        mistakes = [
            (heights[:-1], "The last merge is missing. Go on until one cluster is left."),
            (
                linkage(d, "single").heights,
                "That is single linkage whatever the rule. Use the function that the cell defines.",
            ),
        ]
        otherwise = (
            f"With {method} linkage the heights should be {heights.round(2).tolist()}, but yours "
            "are {got}. A height is what `rule` gives for a and b, and the new cluster holds all of both."
        )
        try:
            result = answered(function(d.to_frame(), _with_a_limit(rule)))
            got = [answered(height) for height in result]
        except (KeyError, ValueError, TypeError) as error:
            if "'ellipsis'" in str(error):
                raise
            raise Hint(
                f"It stopped with a {type(error).__name__}. The height is the distance from a to b. The new "
                "cluster is one list holding the names of both, with no other list around it."
            ) from error
        if any(np.ndim(height) for height in got):
            raise Hint("Each height must be one number. It is the distance between a and b.")
        expect(got, heights, otherwise, mistakes, ROUNDED)
    return "One loop, three linkages: min is single, max is complete, and the mean is UPGMA."


def rank_rules(answer: object) -> str:
    if not isinstance(answer, dict | pd.Series) or set(answer.keys()) != set(METHODS):
        raise Hint("Give a dict with all seven methods as keys, such as {'single': 0.8, ...}.")
    twenty, five = (
        [linkage(table, method).cophenetic_correlation for method in METHODS]
        for table in (datasets.trilobites(), datasets.five_trilobites())
    )
    all_upgma = [twenty[METHODS.index("average")]] * len(METHODS)
    mistakes = [
        (five, "Those are for the five genera. Use the table of twenty."),
        (all_upgma, "All seven are UPGMA's. Pass each method on to cl.linkage."),
    ]
    values = [answered(answer[method]) for method in METHODS]
    if hasattr(values[0], "cophenetic_correlation"):
        raise Hint("Those are the trees. Take the .cophenetic_correlation of each.")
    if close(values, [values[0]] * len(METHODS)) and not close(values, all_upgma):
        raise Hint(
            "All seven are the same, so they come from one tree. Build a new one for each method."
        )
    otherwise = "Each value should be cl.linkage(twenty, method).cophenetic_correlation."
    expect(values, twenty, otherwise, mistakes, ROUNDED)
    ranked = sorted(zip(twenty, METHODS, strict=True), reverse=True)
    return "From best to worst: " + ", ".join(f"{name} {r:.3f}" for r, name in ranked) + "."


def _greatest_gap(heights: Floats) -> int:
    return int(np.diff(heights).argmax())


def stable_pairs(answer: object) -> str:
    if not isinstance(answer, set | frozenset | list):
        raise Hint("Give a set: the clusters that are in `first` and also in `second`.")
    answer = set(answer)
    trees = (linkage(datasets.trilobites(), standardize=option) for option in (False, True))
    first, second = ({frozenset(step.left + step.right) for step in tree.steps} for tree in trees)
    mistakes = [
        (first | second, "Those are the clusters in either tree. For those in both, use &."),
        (second, "That is all of `second`, which is what `and` gives. For sets, use &."),
        (first, "That is all of `first`. Standardize the second tree, and join the two with &."),
        (first - second, "Those are the clusters that are lost. Give those that remain."),
    ]
    otherwise = "Compare the raw UPGMA tree with the standardized one, and keep what is in both."
    expect(answer, first & second, otherwise, mistakes)
    *survivors, _everyone = sorted(map(sorted, answer), key=lambda names: (len(names), names))
    which = "; ".join(
        " + ".join(names) if len(names) < 5 else f"a cluster of {len(names)}" for names in survivors
    )
    return f"Besides the whole table, {len(survivors)} of the 18 clusters remain after standardizing: {which}."


# fmt: off
WITH_N = Exercise(
    lambda t: (t - t.mean()) / t.std(ddof=0),
    inputs=TABLES,
    praise="Your SD divides by n, and that of pandas by n − 1. The next section compares them.",
)
WITH_N_MINUS_1 = Exercise(
    lambda t: (t - t.mean()) / t.std(),
    [(lambda t: t - t.mean(), "The columns are centred. Now divide each by its standard deviation."),
     (lambda t: t / t.std(), "The spreads are right. Subtract each column's mean first."),
     (lambda t: t - t.mean() / t.std(), "Python divides first. Put brackets around the subtraction."),
     (lambda t: (t.mean() - t) / t.std(), "The signs are reversed. Subtract the mean from the table."),
     (lambda t: (t - t.mean()) / t.var(), "Divide by the standard deviation, not the variance."),
     (lambda t: (t - t.mean(axis=None)) / t.std(ddof=0),
      "np.mean(table) is one mean of the whole table. table.mean() gives one for each column.")],
    "Whatever `table` is given, each column should end with mean 0 and SD 1.",
    inputs=TABLES,
    praise="Every column now has mean 0 and standard deviation 1.",
)
CHECKS = {
    **examined_by(first_cut, standardize, merge_loop, rank_rules, stable_pairs),
    "euclidean": Exercise(
        lambda a, b: np.linalg.norm(a - b),
        [(lambda a, b: sum((a - b) ** 2), "That is the squared distance. Take its square root."),
         (lambda a, b: sum(abs(a - b)), "That is the Manhattan distance. Add the squares, then take the root."),
         (lambda a, b: abs(a - b), "You have one number for each variable. Sum the squares before the root."),
         (lambda a, b: abs(sum(a - b)), "Square each difference before adding, or opposite signs cancel.")],
        inputs=[(np.array([1.0, 6]), np.array([4.0, 2])), (np.array([5.0, 1, 2]), np.array([3.0, 4, 8]))],
        otherwise=SHOULD_BE + "Square the differences, add them, and take the root.",
        praise="That is the sum behind every cell of the matrix.",
    ),
    "upgma_by_hand": Exercise(
        (4 * 10 + 20) / 5,
        [(15, "That is the simple mean (WPGMA). Count each distance once for every observation."),
         (18, "The weights are reversed: the 10 mm belongs to the cluster of four."),
         (60, "That is the total. Divide it by the five observations.")],
        "{got} is not right. Multiply each old distance by its cluster's size, add, and divide by 5.",
        praise="The cluster of four has four times the weight of the single observation.",
    ),
    "greatest_gap": Exercise(
        lambda heights: len(heights) - _greatest_gap(heights),
        [*((lambda heights, more=more: _greatest_gap(heights) + more, FROM_TOP) for more in (0, 1, 2)),
         (lambda heights: len(heights) - _greatest_gap(heights) - 1,
          "One too few. Undoing one merge leaves 2 clusters."),
         (lambda heights: len(heights) - _greatest_gap(heights) + 1,
          "One too many. Only the merges above the gap are undone."),
         (lambda heights: max(np.diff(heights)), "That is the gap's length. Return the number of clusters.")],
        "For {given} the answer is {right}, but yours is {got}. Count the merges above the greatest gap, and add 1.",
        inputs=[(np.array(each),) for each in ([1.0, 7, 8, 9, 11, 12], [1.0, 2, 8, 9], [1.0, 2, 3, 9])],
        praise='That is what tree.cut(rule="greatest_gap") does.',
    ),
    "midrange": Exercise(
        lambda d: (min(d) + max(d)) / 2,
        [(np.mean, "That is the mean of them all: UPGMA. Use only the two extremes."),
         (np.median, "That is the median. Use only the two extremes."),
         (lambda d: np.ptp(d) / 2, "That is half the range. Add the two extremes, then halve."),
         (lambda d: min(d) + max(d), "That is their sum. Halve it."),
         (lambda d: min(d) + max(d) / 2, SUM_IN_BRACKETS),
         (lambda d: max(d) + min(d) / 2, SUM_IN_BRACKETS)],
        inputs=[(np.array([2.0, 13, 3]),), (np.array([9, 1, 4, 2]),)],
        otherwise=SHOULD_BE + "Add the smallest and the largest, and divide by 2.",
        praise="Now try it below, in place of np.median.",
    ),
    "relative": Exercise(
        lambda a, b: sum(abs(a - b) / (a + b)),
        [(lambda a, b: abs(a - b) / (a + b), "You have one number for each variable. Add them up."),
         (lambda a, b: sum((a - b) / (a + b)), "Differences of opposite sign cancel. Use np.abs on each."),
         (lambda a, b: sum(abs(a - b)) / sum(a + b), "That is Bray-Curtis. Divide first, and then add up."),
         (lambda a, b: np.mean(abs(a - b) / (a + b)), "That is the mean of the fractions. Add them up instead.")],
        inputs=[(np.array([30, 1, 4]), np.array([10, 4, 4])), (np.array([1, 9]), np.array([3, 1]))],
        otherwise=SHOULD_BE + "Divide np.abs(a - b) by (a + b), and then add up.",
        praise="This is known as the Canberra distance. Now try it below, in place of largest_difference.",
    ),
}
