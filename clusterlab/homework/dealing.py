"""A table for each student, all alike in difficulty, and the questions about it."""

import re
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.game import is_supported
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.evidence import KINDS
from clusterlab.homework.key import Student, Task

SPECIMENS = 70  # enough for every kind of verdict
LABELS = (
    "lot",
    "drawer",
    "accession",
    "tray",
    "batch",
    "register",
    "cabinet",
    "voucher",
    "box",
    "ledger",
)
LINKAGES = {
    "single": "single",
    "complete": "complete",
    "weighted": "weighted (WPGMA)",
    "ward": "Ward's",
}
SLICES = 6  # more than any table has groups, so that their sizes cannot be guessed
MAX_CLAIMED = 9  # groups
LONGEST_FILE = 40  # letters


@dataclass(frozen=True)
class Deal:
    """Every table has both traps: a column of labels, and a slipped decimal point."""

    mystery: Mystery
    table: pd.DataFrame  # as it is dealt
    label: str
    slipped: str
    routes: list[pd.DataFrame]  # the sound ways to mend it

    @classmethod
    def of(cls, seed: int) -> "Deal":
        mystery, random = made(seed, SPECIMENS), np.random.default_rng([seed, 1])
        table, label = mystery.mended.copy(), str(random.choice(LABELS))
        slipped, column = str(random.choice(table.index)), str(random.choice(table.columns))
        table.loc[slipped, column] = round(10 * table[column][slipped], 1)
        numbers = random.choice([200, 5200], len(table)) + random.choice(
            700, len(table), replace=False
        )
        table.insert(int(random.integers(table.shape[1] + 1)), label, numbers)
        return cls(mystery, table, label, slipped, [mystery.mended, mystery.mended.drop(slipped)])


def dealt(rows: list[list[str]]) -> Iterator[tuple[Student, pd.DataFrame]]:
    for row, file in zip(rows, file_names([row[0] for row in rows]), strict=True):
        while True:  # until the evidence points to the truth, so that nobody's table is a riddle
            seed = secrets.randbits(63)  # too many for a student to search through
            deal = Deal.of(seed)
            if truth_of(deal.mystery) in (conclusions := supported(deal.routes[0])):
                break
        conclusions = sorted({*conclusions, *supported(deal.routes[1])})
        story = (
            f"{deal.mystery.story} The column headed {deal.label} holds catalogue numbers, "
            f"and {deal.slipped} has a slipped decimal point."
        )
        tasks = _tasks(deal, conclusions, np.random.default_rng([seed, 2]))
        yield (
            Student(row, file, secrets.token_hex(8), story, ordination_of(deal.mystery), tasks),
            deal.table,
        )


def file_names(ids: list[str]) -> list[str]:
    """With a prefix, since Windows has no file called CON. Some systems ignore the letters' case."""
    taken: dict[str, str] = {}
    for each in ids:
        name = "homework_" + re.sub(r"[^\w-]+", "_", each)[:LONGEST_FILE]
        while name.casefold() in taken:
            name += "_"
        taken[name.casefold()] = name
    return list(taken.values())


def truth_of(mystery: Mystery) -> str:
    return f"{mystery.k} groups" if mystery.kind == "groups" else mystery.kind


def supported(table: pd.DataFrame) -> list[str]:
    """The conclusions that the evidence allows, from the measurements or from their shapes."""
    verdicts = [cl.assess(table), cl.assess(table, transform="shape")]
    groups = [
        f"{k} groups" for k in range(2, MAX_CLAIMED + 1) if is_supported("groups", k, verdicts)
    ]
    return groups or [
        kind.replace("_", " ") for kind in KINDS if is_supported(kind, None, verdicts)
    ]


def ordination_of(mystery: Mystery) -> list[Any]:
    apart = cl.distances(mystery.mended, transform="shape" if mystery.plan == "hidden" else "log")
    points = cl.pcoa(apart).coordinates.to_numpy()[:, :2]
    points = (points / abs(points).max()).round(3).tolist()
    return [[*point, group] for point, group in zip(points, mystery.made_as.tolist(), strict=True)]


def _tasks(deal: Deal, conclusions: list[str], random: np.random.Generator) -> list[Task]:
    linkage = str(random.choice(list(LINKAGES)))
    one, other = map(str, random.choice(deal.routes[1].index, 2, replace=False))

    def height(table: pd.DataFrame) -> float:
        return float(cl.linkage(table, "average").heights[-1])

    def correlation(table: pd.DataFrame, standardize: bool = True) -> float:
        return cl.linkage(table, linkage, standardize=standardize).cophenetic_correlation

    def nearest(table: pd.DataFrame, transform: str | None = "shape") -> str:
        return str(cl.distances(table, transform=transform).to_frame()[one].drop(one).idxmin())

    def group_size(table: pd.DataFrame) -> int:
        groups = cl.linkage(table, "ward", transform="shape").cut(k=SLICES)
        return int((groups == groups[other]).sum())

    def task(
        work: Callable[[pd.DataFrame], Any],
        marks: int,
        prompt: str,
        tolerance: float = 0,
        *slips: Any,
    ) -> Task:
        unmended = [
            (work(deal.table), "the column of catalogue numbers was left in"),
            (
                work(deal.routes[1].assign(lot=deal.table[deal.label])),
                "the column of catalogue numbers was left in",
            ),
            (work(deal.table.drop(columns=deal.label)), "the slipped value was left in"),
        ]
        return Task(
            work.__name__,
            marks,
            prompt,
            [work(route) for route in deal.routes],
            tolerance,
            [*unmended, *slips],
        )

    unscaled = [
        (correlation(route, False), "the table was not standardized") for route in deal.routes
    ]
    by_size = [(nearest(route, None), "size was not removed") for route in deal.routes]
    return [
        Task(
            "not_measured",
            1,
            "Which column is not a measurement? Type its heading, in quotes.",
            [deal.label],
        ),
        Task(
            "slipped",
            1,
            "Which specimen has a slipped decimal point? Type its name, in quotes.",
            [deal.slipped],
        ),
        task(
            height,
            2,
            "Build the UPGMA tree of the measurements as they are, in mm. "
            "How high is its last merge, to two decimal places?",
            0.051,
        ),
        task(
            correlation,
            2,
            f"Standardize, and use {LINKAGES[linkage]} linkage. "
            "What is the cophenetic correlation, to three decimal places?",
            0.0051,
            *unscaled,
        ),
        task(
            nearest,
            1,
            f"With size removed by the shape transform, which specimen is nearest to {one}?",
            0,
            *by_size,
        ),
        task(
            group_size,
            1,
            f"Cut Ward's tree of the shapes into {SLICES} groups. "
            f"How many specimens are in the group of {other}, counting itself?",
        ),
        Task(
            "conclusion",
            2,
            "What does the evidence support? Look at the measurements, and at their shapes.",
            conclusions,
        ),
    ]
