"""The teacher's key: each student's questions, and the answers that were accepted when they were dealt."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from clusterlab.errors import InputError

FILE = "key.json"
NOTEBOOKS = "notebooks"
FORMAT = 5
ASSIGNMENT = "Clustering homework"  # the heading of the marks, unless the gradebook has its own
SCHEME = (  # one mark of the written answer for each
    "saying which columns you used, what you did about any wrong value, and how you scaled "
    "the table and why",
    "giving evidence, with at least two figures from your own analysis, such as a mean silhouette "
    "or a p-value",
    "describing one of your clusters by its size and its means or, if there are no clusters, "
    "saying what shows that",
    "making a claim that is no stronger than your evidence",
    "naming a limit of your analysis, and what would remove it",
)
EARLIER_SCHEME = (  # which the notebooks had before format 5
    "saying which columns you used, and what you did about any wrong value",
    "saying how you scaled the table, and why",
    "giving evidence other than the look of a dendrogram",
    "making a claim that is no stronger than that evidence",
    "naming a limit of your analysis, and what would remove it",
)
WRITTEN_MARKS = len(SCHEME)

Value = float | str | list[str]  # of an answer
Slip = tuple[Value, str]  # a likely wrong answer, and its cause
FollowUp = tuple[Value, list[str]]  # an answer, and all the mistakes that lead to it
Point = tuple[float, float, int]  # an observation's x and y, and the cluster that it was made in


@dataclass(frozen=True)
class Task:
    name: str
    marks: int
    prompt: str
    accepted: Sequence[Value] = field(default_factory=list)  # with none, it is marked by hand
    tolerance: float = 0  # for numbers
    slips: Sequence[Slip] = field(default_factory=list)
    # For the feedback page. Keys before format 4 have none of these.
    ways: list[str] = field(default_factory=list)  # how each accepted answer is reached
    code: str = ""  # whose last line gives an accepted answer
    lesson: str = ""
    # Keys before format 5 have neither of these.
    rows: list[str] = field(default_factory=list)  # those that the question names
    follow_ups: Sequence[FollowUp] = field(default_factory=list)


@dataclass(frozen=True)
class Student:
    row: list[str]  # their ID, then their names
    file: str  # a name that is theirs alone, and that every system allows
    ticket: str  # which their notebook holds
    story: str
    map: list[Point]  # a PCA plot of their table
    tasks: list[Task]
    # Keys before format 5 have none of these.
    table: str = ""  # as CSV
    mistyped_column: str = ""
    figures: list[str] = field(default_factory=list)  # what a written answer should agree with
    verdicts: list[str] = field(default_factory=list)  # as `assess` prints them

    @property
    def id(self) -> str:
        return self.row[0]

    @property
    def out_of(self) -> int:
        return sum(task.marks for task in self.tasks) + WRITTEN_MARKS


@dataclass(frozen=True)
class Export:
    """The columns of the class list that a gradebook needs back, with an empty one for the marks."""

    headings: list[str]
    rows: list[list[str]]  # in the order of the students
    marks_heading: str

    @classmethod
    def with_marks_column(
        cls, headings: list[str], rows: list[list[str]], heading: str = ASSIGNMENT
    ) -> "Export":
        return cls([*headings, heading], [[*row, ""] for row in rows], heading)


@dataclass(frozen=True)
class Key:
    headings: list[str]  # of the IDs and the names
    students: list[Student]
    format: int = FORMAT
    export: Export | None = None  # keys before format 4 have none
    scheme: Sequence[str] = SCHEME

    def as_json(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False).encode()


def key_in(course: Path) -> Key:
    try:
        stored = json.loads((course / FILE).read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(f"{course / FILE} is from a newer clusterlab. Upgrade to mark it.")
        students = [
            Student(**each | {"tasks": [Task(**task) for task in each["tasks"]]})
            for each in stored["students"]
        ]
        export = Export(**stored["export"]) if stored.get("export") else None
        scheme = stored.get("scheme", EARLIER_SCHEME)
        return Key(stored["headings"], students, stored["format"], export, scheme)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{course / FILE} is not a key that `clusterlab deal` wrote: {error}"
        ) from None


def with_follow_ups(key: Key) -> Key:
    """For a course that an earlier release dealt. Its key knows only one mistake at a time."""
    if key.format == FORMAT:
        return key

    def following(task: Task) -> Task:
        return replace(task, follow_ups=[(wrong, [cause]) for wrong, cause in task.slips])

    students = [replace(each, tasks=list(map(following, each.tasks))) for each in key.students]
    return replace(key, students=students, format=FORMAT)
