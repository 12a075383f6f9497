"""A table for each student, all alike in difficulty, and the questions about it."""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.game import is_supported
from clusterlab.datasets.mysteries import Mystery
from clusterlab.evidence import KINDS
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.homework import tasks
from clusterlab.homework.figures import true_figures
from clusterlab.homework.key import Student, Task
from clusterlab.homework.tasks import DealtTable

CALCULATIONS = {"trees": tasks.tree_tasks, "kmeans": tasks.kmeans_tasks}
VALIDATION = "validation"
TOPICS = (*CALCULATIONS, VALIDATION)
TRIES = 8  # choices of rows to ask about, before a table is given up
MAX_CLAIMED = 9  # clusters
LONGEST_FILE = 40  # letters


def dealt(
    rows: list[list[str]], topics: Collection[str] = TOPICS
) -> Iterator[tuple[Student, pd.DataFrame]]:
    for row, file in zip(rows, file_names([row[0] for row in rows]), strict=True):
        deal, questions = _suitable_deal(topics)
        story = (
            f"{deal.mystery.story} The column headed {deal.label} holds catalogue numbers, "
            f"and {deal.mistyped} has a misplaced decimal point in {deal.mistyped_column}."
        )
        verdicts = verdicts_on(deal.shortened)
        if VALIDATION in topics:
            questions[-1] = _with_other_tables(questions[-1], deal, verdicts)
        student = Student(
            row=row,
            file=file,
            ticket=secrets.token_hex(8),
            story=story,
            map=ordination_of(deal.mystery),
            tasks=questions,
            table=deal.table.to_csv(),
            mistyped_column=deal.mistyped_column,
            figures=true_figures(deal, verdicts),
            verdicts=[str(verdict) for verdict in verdicts.values()],
        )
        yield student, deal.table


def _suitable_deal(topics: Collection[str]) -> tuple[DealtTable, list[Task]]:
    while True:
        seed = secrets.randbits(63)  # too many for a student to search through
        deal = DealtTable.of(seed)
        if questions := _questions(deal, topics, np.random.default_rng([seed, 2])):
            return deal, questions


def _questions(
    deal: DealtTable, topics: Collection[str], random: np.random.Generator
) -> list[Task]:
    """None if a listed mistake would earn marks, or if the evidence does not point to the truth."""
    questions = tasks.cleaning_tasks(deal)
    for topic in filter(topics.__contains__, CALCULATIONS):
        orders = (random.permutation(deal.shortened.index).tolist() for _ in range(TRIES))
        versions = (CALCULATIONS[topic](deal, rows) for rows in orders)
        if not (fair := next((each for each in versions if all(map(tasks.is_fair, each))), [])):
            return []
        questions += fair

    if VALIDATION not in topics:
        return questions
    conclusions = supported(verdicts_on(deal.mystery.mended))
    if truth_of(deal.mystery) not in conclusions:
        return []
    return [*questions, tasks.conclusion_task(deal, conclusions)]


def _with_other_tables(task: Task, deal: DealtTable, shortened: Mapping[str, Verdict]) -> Task:
    """With what a student would conclude who left the mistyped row out, or left a mistake in."""
    accepted = sorted({*task.accepted, *supported(shortened)})
    follow_ups = [
        (conclusion, mistakes)
        for table, mistakes in deal.unclean_tables[:2]  # one table for each mistake
        for conclusion in supported(verdicts_on(table))
    ]
    return replace(task, accepted=accepted, follow_ups=follow_ups)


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
    return f"{mystery.k} clusters" if mystery.kind == "groups" else mystery.kind


def verdicts_on(table: pd.DataFrame) -> dict[str, Verdict]:
    transforms = {"the measurements": None, "their shapes": "shape"}
    found = {what: cl.assess(table, transform=each) for what, each in transforms.items()}
    return {what: each for what, each in found.items() if isinstance(each, Verdict)}


def supported(evidence: Mapping[str, Verdict]) -> list[str]:
    """The conclusions that the evidence allows."""
    verdicts = list(evidence.values())
    clusters = [
        f"{k} clusters" for k in range(2, MAX_CLAIMED + 1) if is_supported("groups", k, verdicts)
    ]
    return clusters or [
        kind.replace("_", " ") for kind in KINDS if is_supported(kind, None, verdicts)
    ]


def ordination_of(mystery: Mystery) -> list[Any]:
    apart = cl.distances(mystery.mended, transform="shape" if mystery.plan == "hidden" else "log")
    points = cl.pcoa(apart).coordinates.to_numpy()[:, :2]
    points = (points / abs(points).max()).round(3).tolist()
    return [[*point, group] for point, group in zip(points, mystery.made_as.tolist(), strict=True)]
