"""Warm-ups on judging and describing clusters, for lessons 09, 14 and 17."""

import numpy as np

from clusterlab.course.exercise import SHOULD_BE, Exercise

REFERENCES = np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])


def _share(inside: float, outside: float) -> float:
    return inside / (inside + outside)


# fmt: off
CHECKS = {
    "p_value": Exercise(
        lambda yours, references: (sum(references <= yours) + 1) / (len(references) + 1),
        [(lambda yours, references: (sum(references >= yours) + 1) / (len(references) + 1),
          "That counts the references with a larger value. Count those that are no larger than yours."),
         (lambda yours, references: sum(references <= yours) / len(references),
          "Count the real table too: add 1 to the numerator and to the denominator."),
         (lambda yours, references: sum(references <= yours) / (len(references) + 1),
          "Your own table also counts, so add 1 to the numerator."),
         (lambda yours, references: (sum(references <= yours) + 1) / len(references),
          "Your numerator is right. The denominator must also count your own table."),
         (lambda yours, references: sum(references <= yours) + 1,
          "That is the number of tables. Divide it by the number of all the tables."),
         (lambda yours, references: (sum(references < yours) + 1) / (len(references) + 1),
          "Count a reference data set that is exactly as tight: use <=.")],
        inputs=[(0.3, REFERENCES), (0.1, REFERENCES), (0.5, REFERENCES[:4])],
        otherwise=SHOULD_BE + "Check the brackets in your fraction.",
        praise="With 99 reference data sets the smallest possible p is 0.01.",
    ),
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
        otherwise=SHOULD_BE + "Print your specificity and your fidelity.",
        praise="A good indicator needs both a high specificity and a high fidelity.",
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
