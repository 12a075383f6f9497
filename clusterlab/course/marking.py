"""The hidden tests of the homework. nbgrader runs them in autograded/STUDENT/mystery."""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np

from clusterlab.course.game import evidence, is_supported
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.evidence.look import ENOUGH
from clusterlab.tables.recipe import Recipe


def students_mystery() -> Mystery:
    """From the teacher's key, which a student cannot alter by editing their table."""
    here = Path.cwd()
    with (here.parents[2] / "key.csv").open(encoding="utf-8-sig", newline="") as key:
        seeds = {row["student"]: int(row["seed"].removeprefix("s")) for row in csv.DictReader(key)}
    return made(seeds[here.parent.name])


def table_file() -> Path:
    """The student's own or, if they did not hand it in, the one that they were dealt."""
    own, here = Path("table.csv"), Path.cwd()
    dealt = here / "../../../tables" / here.parent.name / own
    return dealt if dealt.exists() and not own.exists() else own


def columns_are_right(columns: Any) -> bool:
    """By the part measured, since a student may have changed a unit."""

    def parts(headings: Any) -> list[str]:
        return sorted(re.findall("[a-z]*", str(heading).lower())[0] for heading in headings)

    return parts(columns) == parts(students_mystery().measured)


def scaling_is_fair(standardize: Any, transform: Any, table: Any) -> bool:
    """No variable may have nearly all the say, unless a slipped value gives it that.

    `table` is what the student clustered.
    """
    values = Recipe.of(None, standardize, transform).points(table).values
    spreads = np.subtract(*np.percentile(values, [75, 25], axis=0)) ** 2
    return bool(spreads.max() < 0.99 * spreads.sum())


def claim_is_sound(conclusion: str) -> bool:
    """Groups are claimed if, and only if, there is evidence of them."""
    supported = any(verdict.has_groups for verdict in evidence(students_mystery()).values())
    return (conclusion == "groups") == supported


def conclusion_is_sound(conclusion: str, k: int | None) -> bool:
    mystery = students_mystery()
    if conclusion == mystery.kind == "gradient" and len(mystery.table) >= ENOUGH:
        return True  # plain on the map, even where it is too broad for assess
    return is_supported(conclusion, k, list(evidence(mystery).values()))
