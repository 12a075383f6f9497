"""One mistake costs once: a later answer earns its marks if it is right for the student's own table."""

import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.homework.key import FORMAT, Key, Student, Task
from clusterlab.homework.tasks import COLUMN_LEFT_IN, ROW_LEFT_IN, right_methods

# A student who gets one of these questions wrong has already paid for that mistake.
MISTAKE_IN = {"not_measured": COLUMN_LEFT_IN, "mistyped": ROW_LEFT_IN}

FollowUp = tuple[object, list[str]]  # an answer, and the mistakes that lead to it


def follow_ups(student: Student, task: Task, named: Mapping[str, str]) -> Iterator[FollowUp]:
    """`named` has the wrong column or row that the student gave, by the name of the question."""
    yield from task.follow_ups
    methods = right_methods(task).values()
    if not (named and student.table and methods):
        return
    for table, mistakes in _own_tables(student, named):
        for work in methods:
            with suppress(InputError):  # they may have left out a row that the question needs
                yield work(table), mistakes


def _own_tables(
    student: Student, named: Mapping[str, str]
) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    """Without the column and the row that they named, which may not be the right ones."""
    right = {task.name: task.accepted[0] for task in student.tasks if task.name in MISTAKE_IN}
    column, row = (named.get(name, right[name]).casefold() for name in MISTAKE_IN)
    mistakes = [MISTAKE_IN[name] for name in named]

    table = pd.read_csv(io.StringIO(student.table), index_col=0)
    corrected = table.copy()
    corrected.loc[right["mistyped"], student.mistyped_column] /= 10
    columns = table.columns.str.casefold() != column
    yield table.loc[table.index.str.casefold() != row, columns], mistakes
    if "mistyped" not in named:
        yield corrected.loc[:, columns], mistakes


def with_follow_ups(key: Key) -> Key:
    """For a course that an earlier release dealt. Its key knows only one mistake at a time."""
    if key.format == FORMAT:
        return key

    def following(task: Task) -> Task:
        return replace(task, follow_ups=[(wrong, [cause]) for wrong, cause in task.slips])

    students = [replace(each, tasks=list(map(following, each.tasks))) for each in key.students]
    return replace(key, students=students, format=FORMAT)
