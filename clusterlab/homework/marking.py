"""Comparing what a student typed with what the key accepts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clusterlab.errors import InputError
from clusterlab.homework import format_2
from clusterlab.homework.follow_through import MISTAKE_IN, follow_ups
from clusterlab.homework.inbox import Submission
from clusterlab.homework.key import Student, Task
from clusterlab.homework.notebook import PLACEHOLDER, WRITTEN_HEADING
from clusterlab.homework.owners import Pile
from clusterlab.homework.record import EarlierMarks
from clusterlab.homework.typed import FORMS, Unread, as_conclusion, typed_in
from clusterlab.prose.words import listing

MAX_TYPED = 6000  # characters of one answer
MAX_WRITTEN = 100_000  # eighty times what is asked for
WRITTEN_PROMPT_ENDS = "what would you collect next?"


@dataclass(frozen=True)
class Marked:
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
class Script:
    """One student's work, marked."""

    student: Student
    answers: list[Marked]
    written: str = ""
    handed_in: bool = True  # something that could be marked
    sent_files: bool = True  # whether or not any could be marked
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
    def problems(self) -> list[str]:
        return self.faults if self.sent_files else ["Nothing was handed in."]


def script_of(student: Student, pile: Pile, earlier: EarlierMarks | None) -> Script:
    versions = {each.digest: _script_from_notebook(student, each) for each in pile.notebooks}
    faults = list(pile.faults)
    script = Script(student, [Marked(task, "", None) for task in student.tasks], handed_in=False)
    if notebook := _counting(pile, versions):
        script = versions[notebook.digest]
        if len(versions) > 1:
            faults.append(
                f"{len(versions)} notebooks were handed in, and {notebook.path} was marked."
            )
    if earlier:
        old = _script_from_earlier_marks(student, earlier)
        script = _with_earlier(script, notebook, old, earlier.when)
    return replace(
        script,
        sent_files=script.handed_in or bool(pile.faults or pile.doubts),
        faults=faults,
        doubts=pile.doubts,
    )


def _counting(pile: Pile, versions: Mapping[str, Script]) -> Submission | None:
    """The latest notebook with answers. One that may be a classmate's copy never lowers the mark."""

    def lateness(notebook: Submission) -> tuple[bool, float, int, float]:
        script = versions[notebook.digest]
        return bool(script.typed), notebook.changed, notebook.batch, script.total

    # After an undoubted notebook, only a later one with more marks can take its place.
    sure = max(
        (each for each in pile.notebooks if each not in pile.doubted), key=lateness, default=None
    )
    later = [each for each in pile.doubted if not sure or lateness(each) > lateness(sure)]
    candidates = [sure, *later] if sure else later
    return max(candidates, key=lambda each: versions[each.digest].total, default=None)


def _with_earlier(script: Script, notebook: Submission | None, old: Script, when: float) -> Script:
    if not notebook:
        return old
    if script.typed == old.typed:
        return replace(old, written=script.written)
    is_newer = bool(script.typed) and notebook.changed > when
    return script if is_newer or script.total >= old.total else old


def _script_from_notebook(student: Student, notebook: Submission) -> Script:
    typed = _typed(notebook.cells, student)
    answers = [_marked(task, typed.get(task.name, ...)) for task in student.tasks]
    return Script(student, list(_followed_through(student, answers)), _written(notebook.cells))


def _followed_through(student: Student, answers: list[Marked]) -> Iterator[Marked]:
    """A mistake costs the marks of the first question in which it shows, and no more."""
    paid_for: set[str] = set()
    named: dict[str, str] = {}
    for answer in answers:
        name = answer.task.name
        if answer.marks == 0 and name in MISTAKE_IN:
            paid_for.add(MISTAKE_IN[name])
            named |= {name: answer.given} if isinstance(answer.given, str) else {}
        elif answer.marks == 0 and answer.given is not None:
            possible = follow_ups(student, answer.task, named)
            causes = [mistakes for value, mistakes in possible if answer.equals(value)]
            mistakes = min(causes, key=lambda each: len({*each} - paid_for), default=[])
            if new := [mistake for mistake in mistakes if mistake not in paid_for]:
                paid_for.update(new)
                answer = replace(answer, why=listing(new))
            elif mistakes:
                answer = replace(answer, marks=answer.task.marks, why="", follows_from=mistakes)
        yield answer


def _script_from_earlier_marks(student: Student, earlier: EarlierMarks) -> Script:
    answers = []
    for task in student.tasks:
        typed, why = earlier.typed.get(task.name, ""), earlier.reasons.get(task.name, "")
        answers.append(Marked(task, typed, earlier.marks[task.name], why))
    return Script(student, answers, earlier.written)


def _shortened(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    return f"{text[:longest]}\n[The last {len(text) - longest:,} characters are not shown.]"


def _typed(cells: list[list[str]], student: Student) -> dict[str, Any]:
    """Of two answers to one question, the later counts."""
    typed: dict[str, Any] = {}
    for kind, text in cells:
        found = typed_in(text, assigned=not student.ticket) if kind == "code" else {}
        typed |= {name: value for name, value in found.items() if value is not ...}
    return typed if student.ticket else format_2.as_answers(typed)


def _marked(task: Task, value: Any) -> Marked:
    if value is ...:
        return Marked(task, "", 0, "it was not answered")
    if isinstance(value, Unread):
        return Marked(
            task, _shortened(value.text, MAX_TYPED), None, "it is code, and not a typed value"
        )
    try:
        shown = _shortened(repr(value), MAX_TYPED)
        given = _form(task)(value)
    except InputError as error:
        return Marked(
            task, shown, None, f"it is not in the form that was asked for. {error.problem}"
        )
    except ValueError:  # a number with more digits than Python will print
        return Marked(task, "", None, "it is too long")

    answer = Marked(task, shown, task.marks, given=given)
    if any(map(answer.equals, task.accepted)):
        return answer
    causes = [cause for wrong, cause in task.slips if answer.equals(wrong)]
    return replace(answer, marks=0, why=causes[0] if causes else _why_wrong(task, given))


def _form(task: Task) -> Callable[[Any], object]:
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
    answer = answer.partition(WRITTEN_PROMPT_ENDS)[2] if WRITTEN_PROMPT_ENDS in answer else answer
    return _shortened(answer.replace(PLACEHOLDER, "").strip(), MAX_WRITTEN)
