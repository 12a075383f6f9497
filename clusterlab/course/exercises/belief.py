"""Checks for lesson 09."""

import numpy as np

from clusterlab.course.exercise import Exercise

REFERENCES = np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])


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
        otherwise="For {given} it should be {right}, not {got}. Check the brackets in your fraction.",
        praise="With 99 reference data sets the smallest possible p is 0.01.",
    ),
}
