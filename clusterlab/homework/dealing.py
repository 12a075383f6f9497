"""A table for each student, all alike in difficulty, with its questions and its true figures."""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.game import heading_of, is_supported, revealing_transform, verdicts_on
from clusterlab.datasets.mysteries import Mystery
from clusterlab.evidence import KINDS
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.evidence.assess.wording import p_in_words
from clusterlab.homework import tasks
from clusterlab.homework.key import Point, Student, Task
from clusterlab.homework.tasks import DealtTable
from clusterlab.prose.words import listing

CALCULATIONS = {"trees": tasks.tree_tasks, "kmeans": tasks.kmeans_tasks}
VALIDATION = "validation"
TOPICS = (*CALCULATIONS, VALIDATION)
TRIES = 8  # choices of rows to ask about, before a table is given up
MAX_CLAIMED = 9  # clusters
LONGEST_FILE = 40  # letters

LIKELY_KS = (2, 3, 4)


def dealt(
    rows: list[list[str]], topics: Collection[str] = TOPICS
) -> Iterator[tuple[Student, pd.DataFrame]]:
    for row, file in zip(rows, file_names([row[0] for row in rows]), strict=True):
        deal, questions = _suitable_deal(topics)
        story = (
            f"{deal.mystery.story} The column headed {deal.label} holds catalogue numbers, "
            f"and {deal.mistyped} has a misplaced decimal point in {deal.mistyped_column}."
        )
        verdicts = verdicts_on(deal.without_mistyped)
        if VALIDATION in topics:
            questions[-1] = _with_other_tables(questions[-1], deal, verdicts)
        student = Student(
            row=row,
            file=file,
            ticket=secrets.token_hex(8),
            story=story,
            map=map_of(deal.mystery),
            tasks=questions,
            table=deal.table.to_csv(),
            mistyped_column=deal.mistyped_column,
            figures=_true_figures(deal, verdicts),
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
    """Empty if a listed mistake would earn marks, or if the evidence does not point to the truth."""
    questions = tasks.cleaning_tasks(deal)
    for topic in CALCULATIONS:
        if topic in topics:
            fair = _fair_calculations(topic, deal, random)
            if not fair:
                return []
            questions += fair

    if VALIDATION not in topics:
        return questions
    conclusions = supported(verdicts_on(deal.mystery.mended))
    if truth_of(deal.mystery) not in conclusions:
        return []
    return [*questions, tasks.conclusion_task(deal, conclusions)]


def _fair_calculations(topic: str, deal: DealtTable, random: np.random.Generator) -> list[Task]:
    for _ in range(TRIES):
        rows = random.permutation(deal.without_mistyped.index).tolist()
        questions = CALCULATIONS[topic](deal, rows)
        if all(map(tasks.is_fair, questions)):
            return questions
    return []


def _with_other_tables(task: Task, deal: DealtTable, verdicts: Mapping[str, Verdict]) -> Task:
    """With what a student would conclude who left the mistyped row out, or left a mistake in."""
    accepted = sorted({*task.accepted, *supported(verdicts)}, key=str)
    follow_ups = [
        (conclusion, mistakes)
        for table, mistakes in deal.with_one_mistake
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


def supported(evidence: Mapping[str, Verdict]) -> list[str]:
    """The conclusions that the evidence allows."""
    verdicts = evidence.values()
    clusters = [
        f"{k} clusters" for k in range(2, MAX_CLAIMED + 1) if is_supported("groups", k, verdicts)
    ]
    return clusters or [
        kind.replace("_", " ") for kind in KINDS if is_supported(kind, None, verdicts)
    ]


def map_of(mystery: Mystery) -> list[Point]:
    apart = cl.distances(mystery.mended, transform=revealing_transform(mystery))
    points = cl.pcoa(apart).coordinates.to_numpy()[:, :2]
    points = (points / abs(points).max()).round(3).tolist()
    return [
        (x, y, cluster) for (x, y), cluster in zip(points, mystery.made_as.tolist(), strict=True)
    ]


def _true_figures(deal: DealtTable, verdicts: Mapping[str, Verdict]) -> list[str]:
    """Against which a teacher reads the written answer.

    They are for the table without its mistyped row. Correcting that row changes them only a little.
    """
    table = deal.without_mistyped
    lines = [
        f"By {what}: {heading_of(verdict)} {p_in_words(verdict.p_value)}"
        for what, verdict in verdicts.items()
    ]
    tree = cl.linkage(table, "ward", standardize=True)
    widths = {k: cl.silhouette(tree.distances, tree.cut(k)).mean() for k in LIKELY_KS}
    scores = listing(f"{width:.3f} for {k}" for k, width in widths.items())
    lines.append(f"The mean silhouette of Ward's clusters, after standardizing: {scores}.")
    lines.append(f"All {len(table)} rows have the means {_means(table)}.")
    if deal.mystery.k > 1:
        for number, members in table.groupby(deal.mystery.made_as):
            size = len(members)
            lines.append(
                f"True cluster {number} has {size} rows, with the means {_means(members)}."
            )
    return lines


def _means(table: pd.DataFrame) -> str:
    return listing(f"{heading} {mean:.2f}" for heading, mean in table.mean().items())
