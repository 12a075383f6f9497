"""Checks for lessons 05 and 09."""

from typing import Any

import numpy as np

from clusterlab import datasets, linkage
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, expect

REFERENCES = np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])


def stable_pairs(answer: Any) -> str:
    if not isinstance(answer, set | frozenset):
        raise Hint("Give a set: the clusters that are in `first` and also in `second`.")
    trees = (linkage(datasets.trilobites(), standardize=option) for option in (False, True))
    first, second = ({frozenset(step.left + step.right) for step in tree.steps} for tree in trees)
    mistakes = [
        (first | second, "Those are the clusters in either tree. For those in both, use &.")
    ]
    mistakes += [(second, "That is all of `second`, which is what `and` gives. For sets, use &.")]
    mistakes += [
        (first, "That is all of `first`. Standardize the second tree, and join the two with &.")
    ]
    otherwise = "Compare the raw UPGMA tree with the standardized one, and keep what is in both."
    expect(answer, first & second, otherwise, mistakes)
    *survivors, _everyone = sorted(map(sorted, answer), key=lambda names: (len(names), names))
    which = "; ".join(
        " + ".join(names) if len(names) < 5 else f"a cluster of {len(names)}" for names in survivors
    )
    return f"Besides the whole table, {len(survivors)} of the 18 clusters remain after standardizing: {which}."


# fmt: off
CHECKS = {
    "stable_pairs": Exercise(examine=stable_pairs),
    "p_value": Exercise(
        lambda yours, references: (sum(references <= yours) + 1) / (len(references) + 1),
        [(lambda yours, references: (sum(references >= yours) + 1) / (len(references) + 1),
          "That counts the references with a larger value. Count those that are no larger than yours."),
         (lambda yours, references: sum(references <= yours) / len(references),
          "Count the real table too: add 1 to the numerator and to the denominator."),
         (lambda yours, references: sum(references <= yours) / (len(references) + 1),
          "Your own table also counts, so add 1 to the numerator."),
         (lambda yours, references: (sum(references < yours) + 1) / (len(references) + 1),
          "Count a reference data set that is exactly as tight: use <=.")],
        inputs=[(0.3, REFERENCES), (0.1, REFERENCES), (0.5, REFERENCES[:4])],
        otherwise="Count the references that are <= `observed`, and add 1. Divide by the number of all tables.",
        praise="With 99 reference data sets the smallest possible p is 0.01.",
    ),
}
