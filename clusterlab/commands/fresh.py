"""`clusterlab fresh 03`: a clean copy of a lesson, beside the learner's own."""

import argparse
import itertools
import sys
from pathlib import Path

from clusterlab.course.lessons import DEFAULT_FOLDER, for_learner, originals
from clusterlab.files import write_new


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab fresh", description="Put a fresh copy of a lesson beside your own."
    )
    parser.add_argument("lesson", help="its number, such as 03")
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help=f"default: here if it has lessons, else {DEFAULT_FOLDER}",
    )
    options = parser.parse_args(arguments)
    lessons = {lesson.name[:2]: lesson for lesson in originals()}
    if not (lesson := lessons.get(Path(options.lesson).name[:2].zfill(2))):
        parser.error(
            f"there is no lesson {options.lesson}; they run from {min(lessons)} to {max(lessons)}"
        )
    folder = options.folder or Path(
        "." if any(Path(path.name).exists() for path in originals()) else DEFAULT_FOLDER
    )
    names = itertools.chain(
        [lesson.name], (f"{lesson.stem}_fresh{copy}.ipynb" for copy in itertools.count(1))
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        name = next(name for name in names if write_new(folder / name, for_learner(lesson)))
    except OSError as error:
        sys.exit(f"clusterlab: cannot write in {folder}: {error.strerror}.")
    print(f"A fresh copy is in {folder / name}.")
