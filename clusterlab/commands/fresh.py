"""`clusterlab fresh 03`: a clean copy of a lesson, beside the learner's own."""

import argparse
import itertools
import re
from pathlib import Path

from clusterlab.course.lessons import DEFAULT_FOLDER, for_learner, originals
from clusterlab.files import write_new, writing_in


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab fresh", description="Put a fresh copy of a lesson beside your own."
    )
    parser.add_argument("lesson", help="its number, such as 03")
    default = f"default: here if it has lessons, else {DEFAULT_FOLDER}"
    parser.add_argument("folder", nargs="?", type=Path, help=default)
    options = parser.parse_args(arguments)
    lessons = {lesson.name[:2]: lesson for lesson in originals()}
    number = re.match(r"\d+", Path(options.lesson).name)
    lesson = lessons.get(f"{int(number[0]):02}") if number else None
    if not lesson:
        parser.error(f"there is no lesson {options.lesson}; they run from 00 to {max(lessons)}")
    here = any(Path(path.name).exists() for path in originals())
    folder = options.folder or Path("." if here else DEFAULT_FOLDER)
    folder = folder.expanduser()
    copy, numbers = folder / lesson.name, itertools.count(1)
    with writing_in(folder):
        while not write_new(copy, for_learner(lesson)):
            copy = folder / f"{lesson.stem}_fresh{next(numbers)}.ipynb"
    print(f"A fresh copy is in {copy}.")
