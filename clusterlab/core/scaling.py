"""Deciding how much each variable counts, before any distance is measured."""

from dataclasses import replace

import numpy as np

from clusterlab.core.arrays import frozen
from clusterlab.core.errors import InputError, choose, yes_or_no
from clusterlab.core.observations import Observations, refuse_cells
from clusterlab.core.words import listing

TRANSFORMS = ("log", "shape")
NOISE = 1e-13  # what is left, relatively, when equal numbers are computed in two ways


def transform_name(transform: str | None) -> str | None:
    name = choose("transform", transform, ("none", *TRANSFORMS))
    return None if name == "none" else name


def prepare(
    table: Observations, standardize: bool, transform: str | None
) -> tuple[Observations, tuple[str, ...]]:
    """Transform, then standardize. Also returns notes on what the learner should know."""
    if transform := transform_name(transform):
        table = log(table) if transform == "log" else shape(table)
    return standardized(table) if yes_or_no("standardize", standardize) else (table, ())


def log(table: Observations) -> Observations:
    """Natural logarithms: equal ratios become equal differences."""
    refuse_cells(
        table.to_frame(),
        table.values <= 0,
        "is zero or negative, so it has no logarithm",
        "Use no transform or, for counts, add 1 to the table first.",
    )
    return replace(table, values=frozen(np.log(table.values)), units=("log",) * len(table.units))


def shape(table: Observations) -> Observations:
    """Log of each measurement minus its row's mean log: size cancels, proportions remain."""
    if len(table.variables) < 2:
        raise InputError("Shape compares a specimen's measurements, so it needs two or more.")
    logs = log(table).values
    ratios = logs - logs.mean(axis=1, keepdims=True)
    # Rounded, so that one shape at two sizes is at distance 0 and not 1e-16.
    return replace(table, values=frozen(ratios.round(12)), units=("log ratio",) * len(table.units))


def standardized(table: Observations) -> tuple[Observations, tuple[str, ...]]:
    """Each variable in standard deviations from its mean (the sample SD, as in R's scale)."""
    values = table.values
    constant = np.ptp(values, axis=0) <= NOISE * abs(values).max(axis=0)
    spread = np.where(constant, np.inf, values.std(axis=0, ddof=1))
    scores = (values - values.mean(axis=0)) / spread
    note = (
        f"No variation in {listing(table.variables[constant], 20)}: it adds nothing to distances."
    )
    scaled = replace(table, values=frozen(scores), units=("SD",) * len(table.units))
    return scaled, (note,) if constant.any() else ()
