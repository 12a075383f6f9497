"""`clusterlab html`: build the course as a site."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path

from jinja2 import Environment

from clusterlab import progress
from clusterlab.commands.site.lesson import lesson_from, questions_in
from clusterlab.course.lessons import originals
from clusterlab.datasets import trilobites
from clusterlab.errors import InputError
from clusterlab.files import write_whole, writing_in
from clusterlab.widgets.explore import explore
from clusterlab.widgets.pages.embedding import embedded, player
from clusterlab.widgets.pages.recording import SECONDS


def pages(notebooks: list[Path], seconds: float, course: str = "") -> dict[str, str]:
    """`course` is the name of a teacher's own."""
    # Recording goes by the clock, so each worker needs a processor to itself.
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn")) as pool:
        lessons = list(pool.map(partial(lesson_from, seconds=seconds, run=bool(course)), notebooks))
    source = (files("clusterlab.commands.site") / "page.html").read_text(encoding="utf-8")
    page = Environment(autoescape=True).from_string(source, {"player": player(), "course": course})
    with progress.silenced():
        explorer = "" if course else embedded(explore(trilobites(), k=3).state, seconds)
    questions = {} if course else questions_in(originals()[0])
    result = {"index.html": page.render(lessons=lessons, questions=questions, explorer=explorer)}
    for before, lesson, after in zip([None, *lessons], lessons, [*lessons[1:], None], strict=False):
        result[f"{lesson.name}.html"] = page.render(before=before, lesson=lesson, after=after)
    return result


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab html", description="Build the course as a site that needs no Python."
    )
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path("clusterlab-html"))
    add("--lessons", type=Path, metavar="FOLDER", help="your own notebooks, which will be run")
    add("--overwrite", action="store_true", help="replace pages that are already there")
    add("--seconds", type=float, default=SECONDS, help="to spend on recording each widget")
    options = parser.parse_args(arguments)
    if not options.seconds > 0:
        parser.error("--seconds must be more than 0")
    folder = options.folder.expanduser()
    notebooks, course = originals(), ""
    if options.lessons:
        own = options.lessons.expanduser().resolve()
        notebooks, course = sorted(own.glob("*.ipynb")), own.name or "Lessons"
        if not notebooks or own / "index.ipynb" in notebooks:
            raise InputError(f"{own} needs some notebooks, and none may be called index.")
    paths = [folder / f"{name}.html" for name in ("index", *(each.stem for each in notebooks))]
    if not options.overwrite and (taken := next(filter(Path.exists, paths), None)):
        raise InputError(f"{taken} exists already. Choose another folder, or add --overwrite.")
    with writing_in(folder):
        print("Recording the widgets. This takes a minute or two.", flush=True)
        for name, text in pages(notebooks, options.seconds, course).items():
            write_whole(folder / name, text.encode())
    print(f"Open {folder / 'index.html'}")
