"""Comparing what a student typed with what the key accepts. One mistake costs marks only once."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from clusterlab.errors import InputError
from clusterlab.homework import format_2
from clusterlab.homework.key import FollowUp, Student, Task
from clusterlab.homework.notebook import PLACEHOLDER, WRITTEN_HEADING
from clusterlab.homework.owners import StudentFiles
from clusterlab.homework.submissions import EarlierMarks, Submission
from clusterlab.homework.tasks import COLUMN_LEFT_IN, ROW_LEFT_IN, right_methods
from clusterlab.homework.typed import FORMS, Form, Unread, as_conclusion, typed_in
from clusterlab.prose.words import listing

MAX_TYPED = 6000  # characters of one answer
MAX_WRITTEN = 100_000  # eighty times what is asked for
NOTHING_HANDED_IN = "Nothing was handed in."
WRITTEN_PROMPT_ENDS = "what would you collect next?"

# A student who gets one of these questions wrong has already paid for that mistake.
MISTAKE_IN = {"not_measured": COLUMN_LEFT_IN, "mistyped": ROW_LEFT_IN}


@dataclass(frozen=True)
class MarkedAnswer:
    task: Task
    typed: str
    marks: float | None  # None if it is for the teacher to mark
    why: str = ""  # it is wrong, or cannot be read
    given: object = None  # what was typed, in the form that is compared
    follows_from: Sequence[str] = ()  # the earlier mistakes, after which it is right

    def equals(self, wanted: object) -> bool:
        if isinstance(self.given, float) and isinstance(wanted, int | float):
            return abs(self.given - wanted) <= self.task.tolerance
        return self.given == _form(self.task)(wanted)


@dataclass(frozen=True)
class MarkedWork:
    student: Student
    answers: list[MarkedAnswer]
    written: str = ""
    handed_in: bool = True  # something that could be marked
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @property
    def marks(self) -> dict[str, float | None]:
        return {each.task.name: each.marks for each in self.answers}

    @property
    def total(self) -> float:
        return sum(each.marks or 0 for each in self.answers)

    @property
    def typed(self) -> dict[str, str]:
        return {each.task.name: each.typed for each in self.answers if each.typed}

    @property
    def sent_files(self) -> bool:
        """Whether or not any could be marked."""
        return self.handed_in or bool(self.faults or self.doubts)

    @property
    def problems(self) -> list[str]:
        return self.faults if self.sent_files else [NOTHING_HANDED_IN]


def marked_work(student: Student, files: StudentFiles, earlier: EarlierMarks | None) -> MarkedWork:
    versions = {each.digest: _work_from_notebook(student, each) for each in files.notebooks}
    faults = list(files.faults)
    unmarked = [MarkedAnswer(task, "", None) for task in student.tasks]
    work = MarkedWork(student, unmarked, handed_in=False)
    if notebook := _notebook_that_counts(files, versions):
        work = versions[notebook.digest]
        if len(versions) > 1:
            faults.append(
                f"{len(versions)} notebooks were handed in, and {notebook.path} was marked."
            )
    if earlier:
        old = _work_from_earlier_marks(student, earlier)
        work = _with_earlier(work, notebook, old, earlier.when)
    return replace(work, faults=faults, doubts=files.doubts)


def _notebook_that_counts(
    files: StudentFiles, versions: Mapping[str, MarkedWork]
) -> Submission | None:
    """The latest notebook with answers. One that may be a classmate's copy never lowers the mark."""

    def lateness(notebook: Submission) -> tuple[bool, float, int, float]:
        work = versions[notebook.digest]
        return bool(work.typed), notebook.changed, notebook.batch, work.total

    # After an undoubted notebook, only a later one with more marks can take its place.
    undoubted = [each for each in files.notebooks if each not in files.doubted]
    sure = max(undoubted, key=lateness, default=None)
    later = [each for each in files.doubted if not sure or lateness(each) > lateness(sure)]
    candidates = [sure, *later] if sure else later
    return max(candidates, key=lambda each: versions[each.digest].total, default=None)


def _with_earlier(
    work: MarkedWork, notebook: Submission | None, old: MarkedWork, when: float
) -> MarkedWork:
    if not notebook:
        return old
    if work.typed == old.typed:
        return replace(old, written=work.written)
    is_newer = bool(work.typed) and notebook.changed > when
    return work if is_newer or work.total >= old.total else old


def _work_from_notebook(student: Student, notebook: Submission) -> MarkedWork:
    typed = _typed(notebook.cells, student)
    answers = [marked_answer(task, typed.get(task.name, ...)) for task in student.tasks]
    return MarkedWork(student, list(_followed_through(student, answers)), _written(notebook.cells))


def _followed_through(student: Student, answers: list[MarkedAnswer]) -> Iterator[MarkedAnswer]:
    """A mistake costs the marks of the first question in which it shows, and no more."""
    paid_for: set[str] = set()
    named: dict[str, str] = {}
    for answer in answers:
        name = answer.task.name
        if answer.marks == 0 and name in MISTAKE_IN:
            paid_for.add(MISTAKE_IN[name])
            if isinstance(answer.given, str):
                named[name] = answer.given
        elif answer.marks == 0 and answer.given is not None:
            possible = _follow_ups(student, answer.task, named)
            causes = [mistakes for value, mistakes in possible if answer.equals(value)]
            mistakes = min(causes, key=lambda each: len({*each} - paid_for), default=[])
            if new := [mistake for mistake in mistakes if mistake not in paid_for]:
                paid_for.update(new)
                answer = replace(answer, why=listing(new))
            elif mistakes:
                answer = replace(answer, marks=answer.task.marks, why="", follows_from=mistakes)
        yield answer


def _follow_ups(student: Student, task: Task, named: Mapping[str, str]) -> Iterator[FollowUp]:
    """`named` has the wrong column or row that the student gave, by the name of the question."""
    yield from task.follow_ups
    methods = right_methods(task).values()
    if not (named and student.table and methods):
        return
    for table, mistakes in _own_tables(student, named):
        for method in methods:
            with suppress(InputError):  # they may have left out a row that the question needs
                yield method(table), mistakes


def _own_tables(
    student: Student, named: Mapping[str, str]
) -> Iterator[tuple[pd.DataFrame, list[str]]]:
    """Without the column and the row that they named, which may not be the right ones."""
    right = {task.name: str(task.accepted[0]) for task in student.tasks if task.name in MISTAKE_IN}
    column, row = (named.get(name, right[name]).casefold() for name in MISTAKE_IN)
    mistakes = [MISTAKE_IN[name] for name in named]

    table = pd.read_csv(io.StringIO(student.table), index_col=0)
    corrected = table.copy()
    corrected.loc[table.index == right["mistyped"], student.mistyped_column] /= 10
    columns = table.columns.str.casefold() != column
    yield table.loc[table.index.str.casefold() != row, columns], mistakes
    if "mistyped" not in named:
        yield corrected.loc[:, columns], mistakes


def _work_from_earlier_marks(student: Student, earlier: EarlierMarks) -> MarkedWork:
    answers = []
    for task in student.tasks:
        typed, why = earlier.typed.get(task.name, ""), earlier.reasons.get(task.name, "")
        answers.append(MarkedAnswer(task, typed, earlier.marks[task.name], why))
    return MarkedWork(student, answers, earlier.written)


def _shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return f"{text[:longest]}\n[The last {len(text) - longest:,} characters are not shown.]"


def _typed(cells: list[list[str]], student: Student) -> dict[str, object]:
    """Of two answers to one question, the later counts."""
    typed: dict[str, object] = {}
    for kind, text in cells:
        found = typed_in(text, assigned=not student.ticket) if kind == "code" else {}
        typed |= {name: value for name, value in found.items() if value is not ...}
    return typed if student.ticket else format_2.as_answers(typed)


def marked_answer(task: Task, value: object) -> MarkedAnswer:
    if value is ...:
        return MarkedAnswer(task, "", 0, "it was not answered")
    if isinstance(value, Unread):
        return MarkedAnswer(
            task, _shortened(value.text, MAX_TYPED), None, "it is code, and not a typed value"
        )
    try:
        shown = _shortened(repr(value), MAX_TYPED)
        given = _form(task)(value)
    except InputError as error:
        return MarkedAnswer(
            task, shown, None, f"it is not in the form that was asked for. {error.problem}"
        )
    except ValueError:  # a number with more digits than Python will print
        return MarkedAnswer(task, "", None, "it is too long")

    answer = MarkedAnswer(task, shown, task.marks, given=given)
    if any(map(answer.equals, task.accepted)):
        return answer
    causes = [cause for wrong, cause in task.slips if answer.equals(wrong)]
    return replace(answer, marks=0, why=causes[0] if causes else _why_wrong(task, given))


def _form(task: Task) -> Form:
    return (FORMS | format_2.FORMS)[task.name]


def _why_wrong(task: Task, given: object) -> str:
    if task.name != "conclusion":
        return "it differs from the accepted answer"
    claims_clusters = "cluster" in str(given)
    has_clusters = "cluster" in as_conclusion(task.accepted[0])
    if claims_clusters and has_clusters:
        return "the valleys of low density divide the table into another number of clusters"
    if claims_clusters:
        return "it claims clusters, but the test finds no separate clusters in this table"
    if has_clusters:
        return "the test does find separate clusters, in the measurements or in their shapes"
    return "there are indeed no separate clusters, but the test describes the table in another way"


def _written(cells: list[list[str]]) -> str:
    """All the prose after the question, in whichever cells it was put."""
    prose = "\n\n".join(text for kind, text in cells if kind != "code")
    answer = prose.partition(WRITTEN_HEADING)[2] or prose
    if WRITTEN_PROMPT_ENDS in answer:
        answer = answer.partition(WRITTEN_PROMPT_ENDS)[2]
    return _shortened(answer.replace(PLACEHOLDER, "").strip(), MAX_WRITTEN)
