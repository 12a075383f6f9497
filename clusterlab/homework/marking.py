"""Comparing what a student typed with what the key accepts."""

from dataclasses import dataclass
from typing import Any

from clusterlab.errors import InputError
from clusterlab.homework import older
from clusterlab.homework.inbox import Pile
from clusterlab.homework.key import Student, Task
from clusterlab.homework.sheet import PLACEHOLDER, WRITTEN_HEADING
from clusterlab.homework.typed import FORMS, Unread, typed_in

LONGEST_SHOWN = 6000  # characters of a student's text
WRITTEN_PROMPT_ENDS = "what would you collect next?"


@dataclass(frozen=True)
class Marked:
    task: Task
    typed: str
    marks: int | None  # None if it is for the teacher to mark
    why: str = ""  # it is wrong, or cannot be read


@dataclass(frozen=True)
class Script:
    """One student's work, marked."""

    student: Student
    answers: list[Marked]
    written: str
    problems: list[str]
    handed_in: bool


def script_of(student: Student, pile: Pile) -> Script:
    problems = list(pile.problems)
    if not pile.notebooks:
        unmarked = [Marked(task, "", 0, "nothing could be marked") for task in student.tasks]
        return Script(
            student, unmarked, "", problems or ["Nothing was handed in."], handed_in=False
        )

    readings = [(_typed(each.cells, student), each) for each in pile.notebooks]
    # A blank copy, handed in beside the real one, must not displace it.
    typed, notebook = max(readings, key=lambda pair: (bool(pair[0]), pair[1].changed, pair[1].path))
    if len(readings) > 1:
        problems.append(
            f"{len(readings)} notebooks were handed in. The latest with answers, {notebook.path}, was marked."
        )
    answers = [_marked(task, typed.get(task.name, ...)) for task in student.tasks]
    return Script(student, answers, _written(notebook.cells), problems, handed_in=True)


def _typed(cells: list[tuple[str, str]], student: Student) -> dict[str, Any]:
    """Of two answers to one question, the later counts."""
    typed: dict[str, Any] = {}
    for kind, text in cells:
        found = typed_in(text, assigned=not student.ticket) if kind == "code" else {}
        typed |= {name: value for name, value in found.items() if value is not ...}
    return typed if student.ticket else older.as_answers(typed)


def _marked(task: Task, value: Any) -> Marked:
    if value is ...:
        return Marked(task, "", 0, "it was not answered")
    if isinstance(value, Unread):
        return Marked(task, value.text[:LONGEST_SHOWN], None, "it is code, and not a typed value")
    form = (FORMS | older.FORMS)[task.name]
    try:
        shown = repr(value)[:LONGEST_SHOWN]
        given = form(value)
    except InputError as error:
        return Marked(
            task, shown, None, f"it is not in the form that was asked for. {error.problem}"
        )
    except ValueError:  # a number with more digits than Python will print
        return Marked(task, "", None, "it is too long")

    def is_given(wanted: Any) -> bool:
        return (
            abs(given - wanted) <= task.tolerance
            if isinstance(given, float)
            else given == form(wanted)
        )

    if any(map(is_given, task.accepted)):
        return Marked(task, shown, task.marks)
    causes = [cause for wrong, cause in task.slips if is_given(wrong)]
    return Marked(task, shown, 0, causes[0] if causes else "it is not what the table gives")


def _written(cells: list[tuple[str, str]]) -> str:
    """All the prose after the question, in whichever cells it was put."""
    prose = "\n\n".join(text for kind, text in cells if kind != "code")
    answer = prose.partition(WRITTEN_HEADING)[2] or prose[-LONGEST_SHOWN:]
    answer = answer.partition(WRITTEN_PROMPT_ENDS)[2] if WRITTEN_PROMPT_ENDS in answer else answer
    return answer.replace(PLACEHOLDER, "").strip()[:LONGEST_SHOWN]
