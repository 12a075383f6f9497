"""`clusterlab html`: build the course as a site."""

import argparse
import json
import os
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path

from jinja2 import Environment

from clusterlab import progress
from clusterlab.commands.site.lesson import Lesson, handout_from, lesson_from
from clusterlab.commands.site.markup import prose
from clusterlab.course.lessons import handouts, originals
from clusterlab.datasets import trilobites
from clusterlab.errors import InputError
from clusterlab.files import write_whole, writing_in
from clusterlab.practice.sheet import sheet
from clusterlab.widgets.explore import explore
from clusterlab.widgets.pages.budget import recorded
from clusterlab.widgets.pages.embedding import embedded, player

SECONDS = 3.0  # for each widget. The course then stays well within 30 MB
EXPLORER = [("k",), ("method",), ("standardize",), ("metric", "manhattan")]  # on the front page
MAX_WORKERS = 4
REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+")


def _lessons(notebooks: list[Path], seconds: float, is_ours: bool) -> list[Lesson]:
    with ProcessPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS), get_context("spawn")) as pool:
        return list(pool.map(partial(lesson_from, seconds=seconds, is_ours=is_ours), notebooks))


def _pages(lessons: list[Lesson], others: list[Lesson], **site: object) -> dict[str, str]:
    source = (files("clusterlab.commands.site") / "page.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True).from_string(
        source, {"player": player(), "handouts": others, "first": lessons[0], **site}
    )
    pages = {"index.html": page.render(lessons=lessons)}
    for before, lesson, after in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False):
        pages[f"{lesson.name}.html"] = page.render(before=before, lesson=lesson, after=after)
    return pages | {f"{each.name}.html": page.render(lesson=each) for each in others}


def course_pages(seconds: float, repository: str | None, branch: str) -> dict[str, str]:
    with progress.silenced():
        explorer = embedded(recorded(explore(trilobites(), k=3).state, seconds, required=EXPLORER))
    overview = _text_of(originals()[0])
    pages = _pages(
        _lessons(originals(), seconds, is_ours=True),
        [handout_from(each) for each in handouts()],
        explorer=explorer,
        questions=_questions(overview),
        paths=_paths(overview),
        repository=repository,
        branch=branch,
    )
    return pages | {"practice.html": sheet(seed=1, home="index.html")}


def _text_of(notebook: Path) -> str:
    return "\n".join("".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"])


def _questions(overview: str) -> dict[str, str]:
    """Each lesson's, from the table of lessons in the first."""
    rows = re.findall(r"\]\((\w+)\.ipynb\) \| (.+?) \|", overview)
    own = {originals()[0].stem: "How many kinds of trilobite are there?"}
    return {name: prose(asked) for name, asked in (own | dict(rows)).items()}


def _paths(overview: str) -> str:
    """The first lesson's list of paths, with a link from each lesson's number."""
    files = {each.name[:2]: each.name for each in originals()}
    paths = "\n".join(re.findall(r"(?m)^- \*\*.+: lessons .+", overview))
    return prose(re.sub(r"\b\d\d\b", lambda number: f"[{number[0]}]({files[number[0]]})", paths))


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
    names = ["index", *(each.stem for each in sources), *(() if own else ["practice"])]
    paths = [folder / f"{name}.html" for name in names]
    if not options.overwrite and (taken := next(filter(Path.exists, paths), None)):
        raise InputError(f"{taken} exists already. Choose another folder, or add --overwrite.")

    with writing_in(folder):
        print(
            "Running the lessons and recording their widgets. This takes a few minutes.", flush=True
        )
        if own:
            pages = _pages(
                _lessons(sources, options.seconds, is_ours=False), [], course=own.name or "Lessons"
            )
        else:
            pages = course_pages(options.seconds, options.repository, options.branch)
        for name, text in pages.items():
            write_whole(folder / name, text.encode())
    print(f"Open {folder / 'index.html'}")
