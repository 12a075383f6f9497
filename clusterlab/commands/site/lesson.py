"""One notebook, or one page of the docs, as the body of a page."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from clusterlab.commands.site.body import body_of
from clusterlab.commands.site.markup import prose
from clusterlab.commands.site.running import executed
from clusterlab.commands.site.solutions import Cell
from clusterlab.course.lessons import for_learner


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    body: str
    notebook: str = ""  # in base 64, so that no notebook in the site's folder is ever replaced


def lesson_from(notebook: Path, seconds: float) -> Lesson:
    """One of ours, which keeps its folded solutions."""
    return lesson_of(executed(notebook, seconds), notebook, for_learner(notebook))


def lesson_of(cells: list[Cell], notebook: Path, download: bytes) -> Lesson:
    """It needs a process of its own, since it moves to the notebook's folder to find its pictures."""
    os.chdir(notebook.parent)
    text = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    return Lesson(
        notebook.stem, _title(text, notebook), body_of(cells), b64encode(download).decode()
    )


def handout_from(file: Path) -> Lesson:
    text = file.read_text(encoding="utf-8")
    return Lesson(file.stem, _title(text, file), prose(text))


def _title(text: str, file: Path) -> str:
    heading = re.search(r"(?m)^# +(.+)", text)
    return heading[1] if heading else file.stem
