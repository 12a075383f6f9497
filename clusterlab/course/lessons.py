"""Putting the lessons where a learner can work on them."""

import json
import zlib
from pathlib import Path

from clusterlab.course.notebooks import Cell, as_file
from clusterlab.files import write_new
from clusterlab.prose.words import count, listing
from clusterlab.shell import own_command

DEFAULT_FOLDER = "clusterlab-lessons"
FIRST_LESSON = "00_start_here.ipynb"


def originals() -> list[Path]:
    return sorted(_folder("lessons", "notebooks").glob("*.ipynb"))


def handouts() -> list[Path]:
    return [_folder("handouts", "docs") / name for name in ("glossary.md", "worksheet.md")]


def _folder(in_a_wheel: str, in_a_clone: str) -> Path:
    """A wheel carries it inside the package; a clone has it beside."""
    package = Path(__file__).parent.parent
    return package / in_a_wheel if (package / in_a_wheel).is_dir() else package.parent / in_a_clone


def for_learner(lesson: Path) -> bytes:
    """With no outputs, which would give the predictions away, and stamped with its edition."""
    notebook = json.loads(lesson.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    notebook["metadata"]["clusterlab_edition"] = _edition(notebook["cells"])
    return as_file(notebook)


def _edition(cells: list[Cell]) -> str:
    sources = json.dumps([cell["source"] for cell in cells])
    return f"{zlib.crc32(sources.encode()):08x}"


def _is_outdated(copy: Path, lesson: Path) -> bool:
    try:
        old = json.loads(copy.read_bytes())
        edition = old["metadata"].get("clusterlab_edition") or _edition(old["cells"])
    except (OSError, ValueError, KeyError, TypeError):
        return False
    return edition != _edition(json.loads(lesson.read_bytes())["cells"])


def copy_lessons(folder: Path) -> str:
    """Copy the lessons that `folder` lacks, and say what was done."""
    copied, outdated, renamed = 0, [], []
    before = {path.name[:2] for path in folder.glob("[0-9][0-9]_*.ipynb")}
    for lesson in originals():
        number = lesson.name[:2]
        if write_new(folder / lesson.name, for_learner(lesson)):
            copied += 1
            if number in before:
                renamed.append(number)
        elif _is_outdated(folder / lesson.name, lesson):
            outdated.append(number)
    said = f"The lessons are in {folder} ({count(copied, 'file')} copied). Any of yours were kept."
    if renamed:
        said += f"\nThe newest version of {listing(renamed, 20)} has another file name than yours."
        said += " Both are in the folder, and your answers are still in your own copy."
    if outdated:
        command = own_command("fresh", outdated[0], str(folder))
        said += f"\nThere is a newer version of {listing(outdated, 20)}."
        said += f" To put one beside yours: {command}"
    return said
