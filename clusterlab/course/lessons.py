"""Putting the lessons where a learner can work on them."""

from pathlib import Path

from clusterlab.files import write_new
from clusterlab.prose.words import count, listing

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
