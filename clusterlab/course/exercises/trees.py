"""Checks for lessons 00 to 05."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clusterlab import agreement, datasets, distances, linkage
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise, answered, close, expect

SEVEN = ("single", "complete", "average", "weighted", "ward", "centroid", "median")  # lesson 04's


def first_cut(answer: Any) -> str:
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


def standardize(function: Any) -> str | Praise:
    """The SD may be found with n − 1, as pandas does, or with n, as NumPy does."""
    with suppress(Hint):
        return WITH_N.examined(function)
    return WITH_N_MINUS_1.examined(function)


def merge_loop(function: Any) -> str:
    d = distances(datasets.five_trilobites())
    for rule, method in [(min, "single"), (max, "complete"), (np.mean, "average")]:
        calls = 0

        def counted(values: Any, rule: Any = rule) -> Any:
            nonlocal calls
            calls += 1
            if calls > 2000:  # a loop that never ends would hang the notebook
                raise Hint(
                    "The loop does not end. Remove both old clusters as you add the new one."
                )
            return rule(list(values))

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
            got = [answered(height) for height in answered(function(d.to_frame(), counted))]
        except (KeyError, ValueError, TypeError) as error:
            if "'ellipsis'" in str(error):
                raise
            raise Hint(
                f"It stopped with a {type(error).__name__}. The height is the distance from a to b. The new "
                "cluster is one list holding the names of both, with no other list around it."
            ) from error
        if any(np.ndim(height) for height in got):
            raise Hint("Each height must be one number. It is the distance between a and b.")
        expect(got, heights, otherwise, mistakes, 6e-3)  # they may be rounded
    return "One loop, three linkages: min is single, max is complete, and the mean is UPGMA."


def rank_rules(answer: Any) -> str:
    if not isinstance(answer, dict | pd.Series) or set(answer.keys()) != set(SEVEN):
        raise Hint("Give a dict with all seven methods as keys, such as {'single': 0.8, ...}.")
    twenty, five = (
        [linkage(table, method).cophenetic_correlation for method in SEVEN]
        for table in (datasets.trilobites(), datasets.five_trilobites())
    )
    mistakes = [
        (five, "Those are for the five genera. Use the table of twenty."),
        ([twenty[2]] * 7, "All seven are UPGMA's. Pass each method on to cl.linkage."),
    ]
    values = [answered(answer[method]) for method in SEVEN]
    if hasattr(values[0], "cophenetic_correlation"):
        raise Hint("Those are the trees. Take the .cophenetic_correlation of each.")
    if not close(values, mistakes[1][0], 1e-6) and close(values, [values[0]] * 7):
        raise Hint(
            "All seven are the same, so they come from one tree. Build a new one for each method."
        )
    otherwise = "Each value should be cl.linkage(twenty, method).cophenetic_correlation."
    expect(values, twenty, otherwise, mistakes, 6e-3)
    ranked = sorted(zip(twenty, SEVEN, strict=True), reverse=True)
    return "From best to worst: " + ", ".join(f"{name} {r:.3f}" for r, name in ranked) + "."


def _gap(heights: Any) -> int:
    return int(np.diff(heights).argmax())


FROM_TOP = "The lower the gap, the more clusters: count from the top."


def stable_pairs(answer: Any) -> str:
    if not isinstance(answer, set | frozenset | list):
        raise Hint("Give a set: the clusters that are in `first` and also in `second`.")
    answer = set(answer)
    trees = (linkage(datasets.trilobites(), standardize=option) for option in (False, True))
    first, second = ({frozenset(step.left + step.right) for step in tree.steps} for tree in trees)
    mistakes = [
        (first | second, "Those are the clusters in either tree. For those in both, use &.")
    ]
    mistakes += [(second, "That is all of `second`, which is what `and` gives. For sets, use &.")]
    mistakes += [
        (first, "That is all of `first`. Standardize the second tree, and join the two with &.")
    ]
    mistakes += [(first - second, "Those are the clusters that are lost. Give those that remain.")]
    otherwise = "Compare the raw UPGMA tree with the standardized one, and keep what is in both."
    expect(answer, first & second, otherwise, mistakes)
    *survivors, _everyone = sorted(map(sorted, answer), key=lambda names: (len(names), names))
    which = "; ".join(
        " + ".join(names) if len(names) < 5 else f"a cluster of {len(names)}" for names in survivors
    )
    return f"Besides the whole table, {len(survivors)} of the 18 clusters remain after standardizing: {which}."


TABLES = [(datasets.five_trilobites(),), (datasets.noise(4, 2),)]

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
    "first_cut": Exercise(examine=first_cut),
    "euclidean": Exercise(
        lambda a, b: np.linalg.norm(a - b),
        [(lambda a, b: sum((a - b) ** 2), "That is the squared distance. Take its square root."),
         (lambda a, b: sum(abs(a - b)), "That is the Manhattan distance. Add the squares, then take the root."),
         (lambda a, b: abs(a - b), "You have one number for each variable. Sum the squares before the root."),
         (lambda a, b: abs(sum(a - b)), "Square each difference before adding, or opposite signs cancel.")],
        inputs=[(np.array([1.0, 6]), np.array([4.0, 2])), (np.array([5.0, 1, 2]), np.array([3.0, 4, 8]))],
        otherwise="For {given} it should be {right}, not {got}. Square the differences, add them, and take the root.",
        praise="That is the sum behind every cell of the matrix.",
    ),
    "standardize": Exercise(examine=standardize),
    "upgma_by_hand": Exercise(
        (4 * 10 + 20) / 5,
        [(15, "That is the simple mean (WPGMA). Count each distance once for every observation."),
         (18, "The weights are reversed: the 10 mm belongs to the cluster of four."),
         (60, "That is the total. Divide it by the five observations.")],
        "{got} is not right. Multiply each old distance by its cluster's size, add, and divide by 5.",
        praise="The cluster of four has four times the weight of the single observation.",
    ),
    "merge_loop": Exercise(examine=merge_loop),
    "greatest_gap": Exercise(
        lambda heights: len(heights) - _gap(heights),
        [*((lambda heights, more=more: _gap(heights) + more, FROM_TOP) for more in (0, 1, 2)),
         (lambda heights: len(heights) - _gap(heights) - 1, "One too few. Undoing one merge leaves 2 clusters."),
         (lambda heights: len(heights) - _gap(heights) + 1, "One too many. Only the merges above the gap are undone."),
         (lambda heights: max(np.diff(heights)), "That is the gap's length. Return the number of clusters.")],
        "For {given} the answer is {right}, but yours is {got}. Count the merges above the greatest gap, and add 1.",
        inputs=[(np.array(each),) for each in ([1.0, 7, 8, 9, 11, 12], [1.0, 2, 8, 9], [1.0, 2, 3, 9])],
        praise='That is what tree.cut(rule="greatest_gap") does.',
    ),
    "rank_rules": Exercise(examine=rank_rules),
    "stable_pairs": Exercise(examine=stable_pairs),
}
