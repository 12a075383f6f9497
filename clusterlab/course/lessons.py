"""Putting the lessons where a learner can work on them."""

import argparse
import itertools
import sys
from pathlib import Path

from clusterlab.core.words import count, listing
from clusterlab.data.files import write_new

DEFAULT_FOLDER = "clusterlab-lessons"
FIRST_LESSON = "00_start_here.ipynb"


def originals() -> list[Path]:
    package = Path(__file__).parent.parent
    # A wheel carries the notebooks inside the package; a checkout has them beside it.
    folder = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def copy_lessons(folder: Path) -> str:
    """Copy the lessons that `folder` lacks, and say what was done."""
    folder.mkdir(parents=True, exist_ok=True)
    copied, edited = 0, []
    for lesson in originals():
        content, target = lesson.read_bytes(), folder / lesson.name
        if write_new(target, content):
            copied += 1
        elif not target.is_file() or target.read_bytes() != content:
            edited.append(lesson.name)
    kept = f" Kept your own {listing(edited)}." if edited else ""
    return f"The lessons are in {folder} ({count(copied, 'file')} copied).{kept}"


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
        name = next(name for name in names if write_new(folder / name, lesson.read_bytes()))
    except OSError as error:
        sys.exit(f"clusterlab: cannot write in {folder}: {error.strerror}.")
    print(f"A fresh copy is in {folder / name}.")
