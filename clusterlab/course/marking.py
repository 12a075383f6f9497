"""The hidden tests of the homework. nbgrader runs them in autograded/STUDENT/mystery."""

import csv
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.course.game import evidence, is_sound
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.tables.recipe import Recipe


def students_mystery() -> Mystery:
    """From the teacher's key, so that handing in another table gains nothing."""
    here = Path.cwd()
    with (here.parents[2] / "key.csv").open(encoding="utf-8-sig", newline="") as key:
        seeds = {row["student"]: int(row["seed"].removeprefix("s")) for row in csv.DictReader(key)}
    return made(seeds[here.parent.name])


def columns_are_right(columns: Any) -> bool:
    return sorted(columns) == sorted(students_mystery().measured)


def scaling_is_fair(standardize: Any, transform: Any) -> bool:
    """No variable may have nearly all the say, unless a slipped value gives it that."""
    mystery = students_mystery()
    values = Recipe.of(None, standardize, transform).points(mystery.table[mystery.measured]).values
    spreads = np.subtract(*np.percentile(values, [75, 25], axis=0)) ** 2
    return bool(spreads.max() < 0.99 * spreads.sum())


def conclusion_is_sound(conclusion: str, k: int | None) -> bool:
    return is_sound(conclusion, k, list(evidence(students_mystery()).values()))
