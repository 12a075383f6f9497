"""`clusterlab html`: build the course as a site."""

import argparse
import re
from functools import partial
from pathlib import Path

from clusterlab.commands.site.book import contents_of, course_overview, pages_of
from clusterlab.commands.site.lesson import course_lesson, handout_from
from clusterlab.commands.site.running import workers
from clusterlab.commands.site.teacher import own_lessons
from clusterlab.course.lessons import handouts, originals
from clusterlab.datasets import trilobites
from clusterlab.errors import InputError
from clusterlab.files import write_whole, writing_in
from clusterlab.notices import silenced
from clusterlab.practice.sheet import sheet
from clusterlab.widgets.explore import explore
from clusterlab.widgets.pages.page import embedded, recorded
from clusterlab.widgets.states.scene import Gesture

SECONDS = 3.0  # for each widget. The course then stays well within 30 MB
EXPLORER: list[Gesture] = [
    ("k",),
    ("method",),
    ("standardize",),
    ("metric", "manhattan"),
]  # on the front page
REPOSITORY = re.compile(r"[\w.-]+/[\w.-]+")


def course_pages(seconds: float, repository: str | None, branch: str) -> dict[str, str]:
    with silenced():
        explorer = embedded(recorded(explore(trilobites(), k=3).state, seconds, required=EXPLORER))
    with workers() as pool:
        lessons = list(pool.map(partial(course_lesson, seconds=seconds), originals()))
    others, overview = [handout_from(each) for each in handouts()], course_overview()
    pages = pages_of(
        lessons, others, overview, explorer=explorer, repository=repository, branch=branch
    )
    practice = sheet(seed=1, contents=contents_of(lessons, others, overview))
    return pages | {"practice.html": practice}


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
    names = ["index", *(each.stem for each in sources)]
    if not own:
        names.append("practice")
    paths = [folder / f"{name}.html" for name in names]
    if not options.overwrite and (taken := next(filter(Path.exists, paths), None)):
        raise InputError(f"{taken} exists already. Choose another folder, or add --overwrite.")

    with writing_in(folder):
        print(
            "Running the lessons and recording their widgets. This takes a few minutes.", flush=True
        )
        if own:
            lessons, hidden = own_lessons(sources, options.seconds)
            print("\n".join(hidden) or "Nothing is hidden: every cell is published.")
            pages = pages_of(lessons, [], course=own.name or "Lessons")
        else:
            pages = course_pages(options.seconds, options.repository, options.branch)
        for name, text in pages.items():
            write_whole(folder / name, text.encode())
    print(f"Open {folder / 'index.html'}")
