"""Homework that 0.2.0 dealt: a key.csv of seeds, and one notebook for all, whose answers are assignments."""

import re
from pathlib import Path

import pandas as pd

from clusterlab.course.game import verdicts_on
from clusterlab.datasets.mysteries import made
from clusterlab.errors import InputError
from clusterlab.homework.dealing import file_names, map_of, supported, truth_of
from clusterlab.homework.key import EARLIER_SCHEME, Key, Student, Task
from clusterlab.homework.typed import Form, Unread
from clusterlab.notices import progress
from clusterlab.reading.grid import read_grid
from clusterlab.reading.options import Options

FILE = "key.csv"
FORMAT = 2
SCALED = "standardized or transformed"


def key_from(course: Path) -> Key:
    """It holds no answers, so they are worked out now."""
    grid = read_grid(course / FILE, Options())
    try:
        headings, *rows = (row.texts for row in grid.rows.values())
        key = (
            pd.DataFrame(rows)
            .iloc[:, : len(headings)]
            .set_axis(headings[: max(map(len, rows))], axis=1)
        )
        ids, seeds = list(key["student"]), [int(seed.removeprefix("s")) for seed in key["seed"]]
    except (KeyError, ValueError):
        raise InputError(
            f"{course / FILE} needs its columns headed student and seed, as they were dealt."
        ) from None
    students = []
    with progress("Working out the answers", len(ids)) as tick:
        for own_id, file, seed in zip(ids, file_names(ids), seeds, strict=True):
            students.append(_student(own_id, file, seed))
            tick()
    return Key(["student"], students, FORMAT, scheme=EARLIER_SCHEME)


def _student(own_id: str, file: str, seed: int) -> Student:
    mystery = made(seed)
    conclusions = supported(verdicts_on(mystery.mended))
    if conclusions != ["too few"]:
        conclusions = sorted({*conclusions, truth_of(mystery)})
    tasks = [
        Task("columns", 2, "Which columns are measurements?", [mystery.measured]),
        Task("scaling", 2, "Under what scaling does no variable have all the say?", [SCALED]),
        Task("share_within", 3, "Write the share of the variation that is within groups.", []),
        Task("conclusion", 3, "What does the evidence support?", conclusions),
    ]
    return Student([own_id], file, "", f"{mystery.story} {mystery.trap}", map_of(mystery), tasks)


def as_answers(assigned: dict[str, object]) -> dict[str, object]:
    """That notebook had two names for the scaling, and two for the conclusion."""
    answers: dict[str, object] = {
        name: assigned[name]
        for name in ("columns", "share_within", "conclusion")
        if name in assigned
    }
    if "standardize" in assigned:
        answers["scaling"] = _scaling(assigned["standardize"], assigned.get("transform"))
    if answers.get("conclusion") == "groups":
        k = assigned.get("k")
        answers["conclusion"] = k if isinstance(k, Unread) else f"{k!s:.9} groups"
    return answers


def _scaling(standardize: object, transform: object) -> object:
    if standardize is True or transform in ("log", "shape"):
        return SCALED
    unread = [each for each in (standardize, transform) if isinstance(each, Unread)]
    return unread[0] if unread else (standardize, transform)


def _as_parts(headings: object) -> list[str]:
    """By the part measured, since a student may have changed a unit."""
    if not isinstance(headings, list | tuple):
        raise InputError("It should be a list of headings.")
    return sorted(re.findall("[a-z]*", str(heading).lower())[0] for heading in headings)


def _as_scaling(scaling: object) -> str:
    if not isinstance(scaling, str):
        raise InputError("Raw values are fair only if the table has one unit, or was mended.")
    return scaling


FORMS: dict[str, Form] = {"columns": _as_parts, "scaling": _as_scaling, "share_within": str}
