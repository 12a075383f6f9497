"""`clusterlab html`: build the course as a site."""

import argparse
import json
import os
import re
from base64 import b64encode
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path

from jinja2 import Environment

from clusterlab import progress
from clusterlab.commands.site.lesson import Lesson, handout_from, lesson_from
from clusterlab.commands.site.markup import prose
from clusterlab.course.lessons import for_learner, handouts, originals
from clusterlab.datasets import trilobites
from clusterlab.errors import InputError
from clusterlab.files import write_whole, writing_in
from clusterlab.widgets.explore import explore
from clusterlab.widgets.pages.embedding import embedded, player

SECONDS = 3.0  # for each widget, beyond its lesson's steps. The course then stays within 25 MB
MAX_WORKERS = 4
REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+")


def _lessons(notebooks: list[Path], seconds: float) -> list[Lesson]:
    with ProcessPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS), get_context("spawn")) as pool:
        return list(pool.map(partial(lesson_from, seconds=seconds), notebooks))


def _pages(lessons: list[Lesson], others: list[Lesson], **site: object) -> dict[str, str]:
    source = (files("clusterlab.commands.site") / "page.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True).from_string(
        source, {"player": player(), "handouts": others, **site}
    )
    pages = {"index.html": page.render(lessons=lessons)}
    for before, lesson, after in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False):
        pages[f"{lesson.name}.html"] = page.render(before=before, lesson=lesson, after=after)
    return pages | {f"{each.name}.html": page.render(lesson=each) for each in others}


def course_pages(seconds: float, repository: str | None, branch: str) -> dict[str, str]:
    with progress.silenced():
        explorer = embedded(explore(trilobites(), k=3).state, seconds, routes=[[("method",)]])
    return _pages(
        _lessons(originals(), seconds),
        [handout_from(each) for each in handouts()],
        explorer=explorer,
        questions=_questions(originals()[0]),
        # Inside the page, so that no notebook in the site's folder is ever replaced.
        notebooks={each.stem: b64encode(for_learner(each)).decode() for each in originals()},
        repository=repository,
        branch=branch,
    )


def _questions(first_lesson: Path) -> dict[str, str]:
    """Each lesson's, from the table of lessons in the first."""
    cells = json.loads(first_lesson.read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    rows = re.findall(r"\]\((\w+)\.ipynb\) \| (.+?) \|", text)
    own = {first_lesson.stem: "How many kinds of trilobite are there?"}
    return {name: prose(asked) for name, asked in (own | dict(rows)).items()}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab html", description="Build the course as a site that needs no Python."
    )
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path("clusterlab-html"))
    add("--lessons", type=Path, metavar="FOLDER", help="your own notebooks, which will be run")
    add("--overwrite", action="store_true", help="replace pages that are already there")
    add("--seconds", type=float, default=SECONDS, help="of a laptop's work, to record each widget")
    add("--repository", metavar="OWNER/NAME", help="your public fork on GitHub, to link to")
    add("--branch", default="main", help="of that fork")
    options = parser.parse_args(arguments)
    if not options.seconds > 0:
        parser.error("--seconds must be more than 0")
    if options.repository and not REPOSITORY.fullmatch(options.repository):
        parser.error("--repository is an owner and a name, as in OWNER/clusterlab")

    folder = options.folder.expanduser()
    own = options.lessons and options.lessons.expanduser().resolve()
    sources = sorted(own.glob("*.ipynb")) if own else [*originals(), *handouts()]
    if own and (not sources or own / "index.ipynb" in sources):
        raise InputError(f"{own} needs some notebooks, and none may be called index.")
    paths = [folder / f"{name}.html" for name in ("index", *(each.stem for each in sources))]
    if not options.overwrite and (taken := next(filter(Path.exists, paths), None)):
        raise InputError(f"{taken} exists already. Choose another folder, or add --overwrite.")

    with writing_in(folder):
        print(
            "Running the lessons and recording their widgets. This takes a few minutes.", flush=True
        )
        if own:
            pages = _pages(_lessons(sources, options.seconds), [], course=own.name or "Lessons")
        else:
            pages = course_pages(options.seconds, options.repository, options.branch)
        for name, text in pages.items():
            write_whole(folder / name, text.encode())
    print(f"Open {folder / 'index.html'}")
