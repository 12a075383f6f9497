"""A page of feedback for each student, and one for the teacher."""

from collections import Counter

from jinja2 import Environment, PackageLoader, StrictUndefined

from clusterlab.homework.key import WRITTEN_MARKS
from clusterlab.homework.marking import Script
from clusterlab.homework.marks import Row
from clusterlab.plots.palette import LIGHT

SCHEME = [
    "the columns and any odd value",
    "the scaling, with a reason",
    "evidence beyond the look of a tree",
    "a claim no stronger than that evidence",
    "a limit, and what would remove it",
]
MOST_MISTAKES = 10

_TEMPLATES = Environment(
    loader=PackageLoader("clusterlab.homework"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.globals |= {"colours": LIGHT, "scheme": SCHEME, "written_marks": WRITTEN_MARKS}
_TEMPLATES.filters["plain"] = lambda value: f"{value:.4g}" if isinstance(value, float) else value


def feedback(script: Script, row: Row) -> bytes:
    return _page("feedback.html", script=script, row=row)


def overview(scripts: list[Script], rows: dict[str, Row], strays: list[str]) -> bytes:
    wrong = (
        each for script in scripts if script.handed_in for each in script.answers if each.marks == 0
    )
    mistakes = Counter((each.task.name, each.why) for each in wrong).most_common(MOST_MISTAKES)
    return _page("teacher.html", scripts=scripts, rows=rows, strays=strays, mistakes=mistakes)


def _page(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
