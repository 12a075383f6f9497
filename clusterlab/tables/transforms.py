"""Deciding how much each variable counts, before any distance is measured."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.tables.observations import Observations, plain, refuse_cells

NOISE = 1e-13  # what is left, relatively, when equal numbers are computed in two ways


@dataclass(frozen=True)
class Transform:
    name: str
    apply: Callable[[Observations], Observations]
    in_words: str  # follows "Values were replaced by"
    r: str  # the same, for a matrix x
    title: str = ""  # in a menu, if not its name
    for_counts: bool = False  # it keeps 0 as 0, and nothing becomes negative


def log(table: Observations) -> Observations:
    """Natural logarithms: equal ratios become equal differences."""
    refuse_cells(
        table.to_frame(),
        table.values <= 0,
        "is zero or negative, so it has no logarithm",
        "Use no transform or, for counts, add 1 to the table first.",
    )
    return table.holding(np.log(table.values), "log")


def shape(table: Observations) -> Observations:
    """Log of each measurement minus its row's mean log: size cancels, proportions remain."""
    if len(table.variables) < 2:
        raise InputError("Shape compares a specimen's measurements, so it needs two or more.")
    logs = log(table).values
    ratios = logs - logs.mean(axis=1, keepdims=True)
    # Rounded, so that one shape at two sizes is at distance 0 and not 1e-16.
    return replace(table.holding(ratios.round(12), "log ratio"), constraints=1)


def amounts(table: Observations) -> Floats:
    refuse_cells(
        table.to_frame(),
        table.values < 0,
        "is negative",
        "This transform is for counts and amounts.",
    )
    return table.values


def square_root(table: Observations) -> Observations:
    return table.holding(np.sqrt(amounts(table)))


def log_plus_one(table: Observations) -> Observations:
    return table.holding(np.log1p(amounts(table)))


def percent(table: Observations) -> Observations:
    totals = amounts(table).sum(axis=1, keepdims=True)
    if not totals.all():
        name = plain(table.names[int(totals.argmin())])
        raise InputError(f"Row {name!r} is all zeros, so it has no percentages. Leave it out.")
    return replace(table.holding(100 * table.values / totals, "%"), constraints=1)


def root_percent(table: Observations) -> Observations:
    return table.holding(np.sqrt(percent(table).values))


def standardized(table: Observations, rows: Any = slice(None)) -> Observations:
    """Each variable in standard deviations from its mean (the sample SD, as in R's scale)."""
    values = table.values[rows]
    constant = np.ptp(values, axis=0) <= NOISE * abs(values).max(axis=0)
    spread = np.where(constant, np.inf, values.std(axis=0, ddof=1))
    scores = (table.values - values.mean(axis=0)) / spread
    note = (
        f"No variation in {listing(table.variables[constant], 20)}: it adds nothing to distances."
    )
    return replace(table.holding(scores, "SD"), notes=(note,) if constant.any() else ())


TRANSFORMS = {
    transform.name: transform
    for transform in [
        Transform("log", log, "their natural logarithms", r="log(x)"),
        Transform(
            "shape",
            shape,
            "their logarithms minus the specimen's mean logarithm",
            r="log(x) - rowMeans(log(x))",
        ),
        Transform("sqrt", square_root, "their square roots", "sqrt(x)", "Square root", True),
        Transform("log1p", log_plus_one, "ln(1 + value)", "log1p(x)", "Log (1 + x)", True),
        Transform(
            "percent",
            percent,
            "percentages of the specimen's total",
            "100 * x / rowSums(x)",
            "Percent",
            True,
        ),
        Transform(
            "root_percent",
            root_percent,
            "the square roots of their percentages of the specimen's total",
            "sqrt(100 * x / rowSums(x))",
            "Root of percent",
            True,
        ),
    ]
}
