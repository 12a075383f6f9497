"""A page of feedback for each student, and one for the teacher."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from clusterlab.homework.key import SCHEME, WRITTEN_MARKS, Student
from clusterlab.homework.marks import StudentResult
from clusterlab.plots.palette import LIGHT

MAX_MISTAKES = 10
OVERVIEW = "teacher.html"
FEEDBACK = "feedback"

_TEMPLATES = Environment(
    loader=PackageLoader("clusterlab.homework"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.globals |= {"colours": LIGHT, "scheme": SCHEME, "written_marks": WRITTEN_MARKS}
_TEMPLATES.filters["plain"] = lambda value: f"{value:.5g}" if isinstance(value, float) else value


def feedback_file(course: Path, student: Student) -> Path:
    return course / FEEDBACK / f"{student.file}.html"


def feedback(result: StudentResult) -> bytes:
    return _page("feedback.html", result=result)


def overview(results: Sequence[StudentResult], unowned: Sequence[str]) -> bytes:
    wrong = Counter(
        (answer.task.name, answer.why)
        for result in results
        for answer in result.script.answers
        if answer.marks == 0 and not result.marks[answer.task.name]
    )
    mistakes = wrong.most_common(MAX_MISTAKES)
    return _page("teacher.html", results=results, unowned=unowned, mistakes=mistakes)


def _page(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
