"""A page of feedback for each student, and one for the teacher."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from clusterlab.homework.copies import Copies
from clusterlab.homework.key import WRITTEN_MARKS, Student
from clusterlab.homework.marking import MarkedWork
from clusterlab.homework.marks import StudentResult
from clusterlab.plots.panels import LIGHT

MAX_MISTAKES = 10
OVERVIEW = "teacher.html"
FEEDBACK = "feedback"
NUMBER = re.compile(r"((?<![\w.,])\d+(?:[.,]\d+)?)")
IDEAS = {  # what each question is meant to teach
    "not_measured": "A catalogue number names an observation, and says nothing about its size or "
    "shape. Its values are whole numbers that never repeat. They are also large, so they would "
    "decide the distances.",
    "mistyped": "A misplaced decimal point makes one value ten times as large as the others in its "
    "column. To find it, compare the largest value of each column with its median.",
    "height": "Under average linkage, the last merge is at the mean distance between the members "
    "of the last two clusters. One wrong value can change it greatly.",
    "cluster_size": "Standardizing gives each variable the same weight. Ward's linkage, which "
    "lesson 02 explains, then joins the clusters that add least to the sum of squares.",
    "inertia": "The inertia is the sum of the squared distances from each observation to its "
    "centroid. It depends on the scaling, and on the initial centroids.",
    "silhouette": "A silhouette compares distances. Compute it from the same standardized table "
    "that was clustered.",
    "conclusion": "Every method divides a table, so clusters on a dendrogram prove nothing. The test "
    "claims clusters only if valleys of low density divide them, and the table is more clustered "
    "than reference data sets. Differences of size can hide clusters that differ in shape.",
}

_TEMPLATES = Environment(
    loader=PackageLoader("clusterlab.homework"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.globals |= {"colours": LIGHT, "ideas": IDEAS, "written_marks": WRITTEN_MARKS}
_TEMPLATES.filters["plain"] = lambda value: f"{value:.5g}" if isinstance(value, float) else value


def feedback_file(course: Path, student: Student) -> Path:
    return course / FEEDBACK / f"{student.file}.html"


def feedback(result: StudentResult, scheme: Sequence[str]) -> bytes:
    return _page("feedback.html", result=result, scheme=scheme)


def overview(
    results: Sequence[StudentResult],
    scheme: Sequence[str],
    unowned: Sequence[str],
    copies: Sequence[Copies],
) -> bytes:
    wrong = Counter(
        (answer.task.name, answer.why)
        for result in results
        for answer in result.work.answers
        if answer.marks == 0 and not result.marks[answer.task.name]
    )
    return _page(
        "teacher.html",
        results=results,
        by_id={result.work.student.id: result for result in results},
        scheme=scheme,
        unowned=unowned,
        copies=copies,
        mistakes=wrong.most_common(MAX_MISTAKES),
        with_true_numbers=_with_true_numbers,
    )


def _with_true_numbers(work: MarkedWork) -> Iterator[tuple[str, bool]]:
    """The written answer in pieces, and whether each is a number that a true figure rounds to."""
    student = work.student
    accepted = [str(value) for task in student.tasks if task.ways for value in task.accepted]
    figures = " ".join([*student.figures, *accepted])
    true = [float(each) for each in re.findall(r"\d+\.?\d*", figures)]
    for place, piece in enumerate(NUMBER.split(work.written)):
        if place % 2 == 0 or len(piece) == 1:  # one digit would often agree by chance
            yield piece, False
            continue
        written = piece.replace(",", ".")
        half_a_unit = 10.0 ** -len(written.partition(".")[2]) / 2
        yield piece, any(abs(float(written) - each) <= half_a_unit for each in true)


def _page(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
