"""Putting the lessons into pages, with their contents and the paths through them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from html import unescape

from jinja2 import Environment, PackageLoader

from clusterlab.commands.site import glossary
from clusterlab.commands.site.lesson import Lesson
from clusterlab.course.lessons import originals
from clusterlab.widgets.pages.page import player_script

TEMPLATES = Environment(loader=PackageLoader("clusterlab.commands.site"), autoescape=True)
FIRST_QUESTION = "What can a table tell you when nobody has labelled its rows?"
TITLE = re.compile(r"<h1[^>]*>.*?</h1>")
SECTION = re.compile(r"<h2[^>]*>(.*?)</h2>")
COVER = re.compile(r'<div data-cover class="picture"[^>]*><img src="([^"]+)"')
OWN_NEXT = re.compile(r"<p>Next: <a .*?</p>\s*$")  # a notebook's link cannot follow a path


@dataclass(frozen=True)
class Overview:
    """What the first lesson says about the others. A teacher's own course has none of it."""

    questions: Mapping[str, str] = field(default_factory=dict)  # by each lesson's name
    paths: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the lessons' names
    audiences: Mapping[str, str] = field(default_factory=dict)  # of each path


def course_overview() -> Overview:
    first, names = originals()[0], {each.name[:2]: each.stem for each in originals()}
    text = "\n".join("".join(cell["source"]) for cell in json.loads(first.read_bytes())["cells"])
    questions = dict(re.findall(r"\]\((\w+)\.ipynb\) \| (.+?) \|", text))
    paths, audiences = {}, {}
    for path, audience, numbers in re.findall(r"(?m)^- \*\*(.+)\*\* \((.+)\): lessons (.+)", text):
        paths[path] = [first.stem, *(names[each] for each in re.findall(r"\d\d", numbers))]
        audiences[path] = audience
    return Overview({first.stem: FIRST_QUESTION} | questions, paths, audiences)


def pages_of(
    lessons: list[Lesson], handouts: list[Lesson], overview: Overview | None = None, **site: object
) -> dict[str, str]:
    overview = overview or Overview()
    site |= {
        "player": player_script(),
        "lessons": lessons,
        "handouts": handouts,
        "overview": overview,
    }
    render = partial(TEMPLATES.get_template("page.html").render, site)
    entries = glossary.entries_in(
        "".join(each.body for each in handouts if each.name == "glossary")
    )

    pages = {"index.html": render()}
    for before, lesson, after in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False):
        body, sections = _with_sections(lesson.body)
        if question := overview.questions.get(lesson.name):
            opening = TEMPLATES.get_template("opening.html")
            header = opening.render(title=lesson.title, question=question, cover=_cover(body))
            body = header + glossary.with_links(OWN_NEXT.sub("", TITLE.sub("", body, 1)), entries)
        shown = replace(lesson, body=body)
        pages[f"{lesson.name}.html"] = render(
            lesson=shown, sections=sections, before=before, after=after
        )
    for handout in handouts:
        body, sections = _with_sections(glossary.with_anchors(handout.body))
        shown = replace(handout, body=body)
        pages[f"{handout.name}.html"] = render(lesson=shown, sections=sections)
    return pages


def contents_of(lessons: list[Lesson], handouts: list[Lesson], overview: Overview) -> str:
    """For a page that has a template of its own."""
    contents = TEMPLATES.get_template("contents.html")
    return contents.render(lessons=lessons, handouts=handouts, overview=overview)


def _with_sections(body: str) -> tuple[str, dict[str, str]]:
    """Each heading gets an anchor. With the body come the headings' words, by their anchors."""
    sections: dict[str, str] = {}

    def anchored(heading: re.Match[str]) -> str:
        words = glossary.TAG.sub("", heading[1])
        anchor = f"{len(sections) + 1}-{glossary.anchor_of(words)}"
        sections[anchor] = unescape(words)
        return f'<h2 id="{anchor}">{heading[1]}</h2>'

    return SECTION.sub(anchored, body), sections


def _cover(body: str) -> str:
    """The picture of the cell with the tag `cover`, if there is one."""
    picture = COVER.search(body)
    return picture[1] if picture else ""
