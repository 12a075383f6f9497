"""A problem on distances and standardization."""

from random import Random

import pandas as pd

import clusterlab as cl
from clusterlab.practice.problem import (
    Part,
    Problem,
    equation,
    mean_of,
    names,
    require,
    squared_differences,
    term,
    written,
)
from clusterlab.tables.transforms import standardized

ROWS = 5
NEAT_SDS = (2, 5)  # dividing by these gives z-scores with one decimal place


def distances(random: Random) -> Problem:
    columns = {"length": _neat_column(random), "mass": 10 * _neat_column(random)}
    table = pd.DataFrame(columns).set_axis(names(ROWS))
    require((table.loc["A"] != table.loc["B"]).all())
    require(not table.duplicated().any())
    given = "The table gives the length (cm) and the mass (g) of five fish."
    parts = [_raw(table), _mean_and_sd(table["length"]), _standardized(table)]
    return Problem("Distances and standardization", "01", given, parts, table)


def _neat_column(random: Random) -> pd.Series:
    while True:
        values = [random.randint(5, 20) for _ in range(ROWS)]
        mean = sum(values) / ROWS
        variance = sum((value - mean) ** 2 for value in values) / (ROWS - 1)
        if mean.is_integer() and variance**0.5 in NEAT_SDS:
            return pd.Series(values)


def _from_a_to_b(table: pd.DataFrame, metric: str, standardize: bool = False) -> float:
    return float(cl.distances(table, metric, standardize=standardize).square()[0, 1])


def _raw(table: pd.DataFrame) -> Part:
    a, b = table.to_numpy()[:2]
    euclidean, manhattan = _from_a_to_b(table, "euclidean"), _from_a_to_b(table, "manhattan")
    absolute = " + ".join(f"|{x} − {y}|" for x, y in zip(a, b, strict=True))
    return Part(
        "Find the Euclidean and the Manhattan distance between A and B, without standardizing.",
        {"Euclidean": euclidean, "Manhattan": manhattan},
        [
            equation("Euclidean", f"√({squared_differences(a, b)})", euclidean),
            equation("Manhattan", absolute, manhattan),
        ],
    )


def _mean_and_sd(length: pd.Series) -> Part:
    mean, sd = length.mean(), length.std()
    squares = squared_differences(length, [mean] * ROWS)
    return Part(
        "Find the mean and the standard deviation (SD) of the lengths. For the SD, divide by n − 1.",
        {"mean": mean, "SD": sd},
        [
            equation("Mean", mean_of(length.tolist()), mean),
            equation("SD", f"√(({squares}) / {ROWS - 1})", sd),
        ],
    )


def _standardized(table: pd.DataFrame) -> Part:
    scores = standardized(cl.Observations.from_table(table)).values
    means, sds = table.mean(), table.std()
    working = [
        equation(
            f"z-score of {row}'s {column}",
            f"({table[column][row]} − {term(means[column])}) / {term(sds[column])}",
            scores[i, j],
        )
        for i, row in enumerate("AB")
        for j, column in enumerate(table.columns)
    ]
    distance = _from_a_to_b(table, "euclidean", standardize=True)
    return Part(
        f"The masses have a mean of {written(means['mass'])} and an SD of {written(sds['mass'])}. "
        "Standardize both variables (use z-scores), and find the Euclidean distance between A and B again.",
        {"distance": distance},
        [*working, equation("Distance", f"√({squared_differences(*scores[:2])})", distance)],
    )
