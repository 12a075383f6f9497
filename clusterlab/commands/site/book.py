"""Putting the lessons into pages, with their contents and the paths through them."""

import json
import re
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment

from clusterlab.commands.site.lesson import Lesson
from clusterlab.commands.site.markup import prose
from clusterlab.course.lessons import originals
from clusterlab.widgets.pages.embedding import player


def pages_of(lessons: list[Lesson], others: list[Lesson], **site: object) -> dict[str, str]:
    source = (files("clusterlab.commands.site") / "page.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True).from_string(
        source, {"player": player(), "handouts": others, "first": lessons[0], **site}
    )
    pages = {"index.html": page.render(lessons=lessons)}
    for before, lesson, after in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False):
        pages[f"{lesson.name}.html"] = page.render(before=before, lesson=lesson, after=after)
    return pages | {f"{each.name}.html": page.render(lesson=each) for each in others}


def text_of(notebook: Path) -> str:
    return "\n".join("".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"])


def questions(overview: str) -> dict[str, str]:
    """Each lesson's, from the table of lessons in the first."""
    rows = re.findall(r"\]\((\w+)\.ipynb\) \| (.+?) \|", overview)
    own = {originals()[0].stem: "How many kinds of trilobite are there?"}
    return {name: prose(asked) for name, asked in (own | dict(rows)).items()}


def paths(overview: str) -> str:
    """The first lesson's list of paths, with a link from each lesson's number."""
    files = {each.name[:2]: each.name for each in originals()}
    paths = "\n".join(re.findall(r"(?m)^- \*\*.+: lessons .+", overview))
    return prose(re.sub(r"\b\d\d\b", lambda number: f"[{number[0]}]({files[number[0]]})", paths))


def course_overview() -> dict[str, object]:
    overview = text_of(originals()[0])
    return {"questions": questions(overview), "paths": paths(overview)}
