"""Deciding how much each variable counts, before any distance is measured."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from clusterlab.arrays import EVERY, Flags, Floats, Positions
from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.tables.observations import Observations, as_amounts, refuse_cells, refuse_rows

ROUNDING_LEFT = 1e-13  # what is left, relatively, when equal numbers are computed in two ways

SomeTable = TypeVar("SomeTable", bound=Observations)


@dataclass(frozen=True)
class Transform:
    name: str
    compute: Callable[[Observations], Floats]
    in_words: str  # follows "Values were replaced by"
    r: str  # the same, for a matrix x
    title: str = ""  # in a menu, if not its name
    for_counts: bool = False  # it keeps 0 as 0, and nothing becomes negative
    python: str = ""  # the same, for an array X
    within_rows: bool = False  # each new value depends on the others in its row
    unit: str = ""  # of the new values
    lost_dimensions: int = 0  # as shape takes away size

    def apply(self, table: Observations) -> Observations:
        return replace(table, values=self.compute(table), units=(self.unit,) * len(table.units))


def log(table: Observations) -> Floats:
    """Natural logarithms: equal ratios become equal differences."""
    fault = "is zero or negative, so it has no logarithm"
    remedy = "Use no transform or, for counts, log1p: the logarithm of 1 + x."
    refuse_cells(table.to_frame(), table.values <= 0, fault, remedy)
    return np.log(table.values)


def shape(table: Observations) -> Floats:
    """Log of each measurement minus its row's mean log: size cancels, proportions remain."""
    if len(table.variables) < 2:
        raise InputError("Shape compares an observation's measurements, so it needs two or more.")
    logs = log(table)
    ratios = logs - logs.mean(axis=1, keepdims=True)
    # Rounded, so that one shape at two sizes is at distance 0 and not 1e-16.
    return ratios.round(12)


def square_root(table: Observations) -> Floats:
    return np.sqrt(as_amounts(table, "This transform is"))


def log_plus_one(table: Observations) -> Floats:
    return np.log1p(as_amounts(table, "This transform is"))


def percent(table: Observations) -> Floats:
    totals = as_amounts(table, "This transform is").sum(axis=1, keepdims=True)
    refuse_rows(table, totals == 0, "is all zeros, so it has no percentages")
    return 100 * table.values / totals


def root_percent(table: Observations) -> Floats:
    return np.sqrt(percent(table))


def z_scores(values: Floats, scaled_by: Positions = EVERY) -> Floats:
    """Each column in standard deviations from its mean (the sample SD, as in R's scale).

    A column that does not vary becomes 0, and a missing value stays missing.
    """
    sample = values[scaled_by]
    is_known = ~np.isnan(sample)
    counts = is_known.sum(axis=0)
    means = sample.sum(axis=0, where=is_known) / counts.clip(1)
    squares = ((sample - means) ** 2).sum(axis=0, where=is_known)
    spreads = np.sqrt(squares / (counts - 1).clip(1))
    return (values - means) / np.where(_is_constant(sample), np.inf, spreads)


def _is_constant(values: Floats) -> Flags:
    ranges = np.fmax.reduce(values) - np.fmin.reduce(values)  # these pass over missing values
    return ranges <= ROUNDING_LEFT * np.fmax.reduce(abs(values))


def standardized(table: SomeTable, scaled_by: Positions = EVERY) -> SomeTable:
    flat = listing(table.variables[_is_constant(table.values[scaled_by])], 20)
    notes = (f"No variation in {flat}: it adds nothing to distances.",) if flat else ()
    units = ("SD",) * len(table.units)
    return replace(table, values=z_scores(table.values, scaled_by), units=units, notes=notes)


# fmt: off
TRANSFORMS = {transform.name: transform for transform in [
    Transform("log", log, "their natural logarithms", "log(x)", python="np.log(X)", unit="log"),
    Transform("shape", shape, "their logarithms minus the observation's mean logarithm",
              "log(x) - rowMeans(log(x))", python="np.log(X) - np.log(X).mean(axis=1, keepdims=True)",
              within_rows=True, unit="log ratio", lost_dimensions=1),
    Transform("sqrt", square_root, "their square roots", "sqrt(x)", "Square root", for_counts=True,
              python="np.sqrt(X)"),
    Transform("log1p", log_plus_one, "ln(1 + value)", "log1p(x)", "Log (1 + x)", for_counts=True,
              python="np.log1p(X)"),
    Transform("percent", percent, "percentages of the observation's total",
              "100 * x / rowSums(x)", for_counts=True, python="100 * X / X.sum(axis=1, keepdims=True)",
              within_rows=True, unit="%", lost_dimensions=1),
    Transform("root_percent", root_percent, "the square roots of their percentages of the observation's total",
              "sqrt(100 * x / rowSums(x))", "Root of percent", for_counts=True,
              python="np.sqrt(100 * X / X.sum(axis=1, keepdims=True))", within_rows=True),
]}
# fmt: on
