"""Deciding how much each variable counts, before any distance is measured."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.tables.observations import Observations, refuse_cells

NOISE = 1e-13  # what is left, relatively, when equal numbers are computed in two ways
FOR_COUNTS = "This transform is for"


@dataclass(frozen=True)
class Transform:
    name: str
    apply: Callable[[Observations], Observations]
    in_words: str  # follows "Values were replaced by"
    r: str  # the same, for a matrix x
    title: str = ""  # in a menu, if not its name
    for_counts: bool = False  # it keeps 0 as 0, and nothing becomes negative
    python: str = ""  # the same, for an array X
    within_rows: bool = False  # each new value depends on the others in its row


def log(table: Observations) -> Observations:
    """Natural logarithms: equal ratios become equal differences."""
    fault = "is zero or negative, so it has no logarithm"
    remedy = "Use no transform or, for counts, log1p: the logarithm of 1 + x."
    refuse_cells(table.to_frame(), table.values <= 0, fault, remedy)
    return table._holding(np.log(table.values), "log")


def shape(table: Observations) -> Observations:
    """Log of each measurement minus its row's mean log: size cancels, proportions remain."""
    if len(table.variables) < 2:
        raise InputError("Shape compares an observation's measurements, so it needs two or more.")
    logs = log(table).values
    ratios = logs - logs.mean(axis=1, keepdims=True)
    # Rounded, so that one shape at two sizes is at distance 0 and not 1e-16.
    return replace(table._holding(ratios.round(12), "log ratio"), _constraints=1)


def square_root(table: Observations) -> Observations:
    return table._holding(np.sqrt(table._amounts(FOR_COUNTS)))


def log_plus_one(table: Observations) -> Observations:
    return table._holding(np.log1p(table._amounts(FOR_COUNTS)))


def percent(table: Observations) -> Observations:
    totals = table._amounts(FOR_COUNTS).sum(axis=1, keepdims=True)
    table._refuse_rows(totals == 0, "is all zeros, so it has no percentages")
    return replace(table._holding(100 * table.values / totals, "%"), _constraints=1)


def root_percent(table: Observations) -> Observations:
    return table._holding(np.sqrt(percent(table).values))


def standardized(table: Observations, rows: Any = slice(None)) -> Observations:
    """Each variable in standard deviations from its mean (the sample SD, as in R's scale)."""
    values = table.values[rows]
    constant = np.ptp(values, axis=0) <= NOISE * abs(values).max(axis=0)
    spread = np.where(constant, np.inf, values.std(axis=0, ddof=1))
    scores = (table.values - values.mean(axis=0)) / spread
    flat = listing(table.variables[constant], 20)
    notes = (f"No variation in {flat}: it adds nothing to distances.",) if constant.any() else ()
    return replace(table._holding(scores, "SD"), notes=notes)


# fmt: off
TRANSFORMS = {transform.name: transform for transform in [
    Transform("log", log, "their natural logarithms", "log(x)", python="np.log(X)"),
    Transform("shape", shape, "their logarithms minus the observation's mean logarithm",
              "log(x) - rowMeans(log(x))", python="np.log(X) - np.log(X).mean(axis=1, keepdims=True)",
              within_rows=True),
    Transform("sqrt", square_root, "their square roots", "sqrt(x)", "Square root", for_counts=True,
              python="np.sqrt(X)"),
    Transform("log1p", log_plus_one, "ln(1 + value)", "log1p(x)", "Log (1 + x)", for_counts=True,
              python="np.log1p(X)"),
    Transform("percent", percent, "percentages of the observation's total",
              "100 * x / rowSums(x)", for_counts=True, python="100 * X / X.sum(axis=1, keepdims=True)",
              within_rows=True),
    Transform("root_percent", root_percent, "the square roots of their percentages of the observation's total",
              "sqrt(100 * x / rowSums(x))", "Root of percent", for_counts=True,
              python="np.sqrt(100 * X / X.sum(axis=1, keepdims=True))", within_rows=True),
]}
# fmt: on
