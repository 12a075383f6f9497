"""One notebook, or one page of the docs, as the body of a page."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from clusterlab.commands.site.markup import code_block, output, prose
from clusterlab.commands.site.running import executed, has_tag
from clusterlab.commands.site.solutions import Cell
from clusterlab.commands.site.students import as_notebook, for_students, shows
from clusterlab.course.lessons import for_learner
from clusterlab.widgets.base.notebook import RECORDING

EXERCISE = "This page cannot run your answer. Work it out, then open the solution, if there is one."
FOLD = "<details><summary>Made your prediction? Show the result</summary>"


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    body: str
    notebook: str = ""  # in base 64, so that no notebook in the site's folder is ever replaced


def lesson_from(notebook: Path, seconds: float, is_ours: bool) -> Lesson:
    """Our lessons keep their folded solutions, and a teacher's keep none.

    It runs in a process of its own, since it moves to the notebook's folder to find its pictures.
    """
    os.chdir(notebook.parent)
    cells = executed(notebook, seconds)
    if not is_ours:
        cells = for_students(cells, notebook.name)
    download = for_learner(notebook) if is_ours else as_notebook(cells)
    text = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    return Lesson(notebook.stem, _title(text, notebook), _body(cells), b64encode(download).decode())


def _body(cells: list[Cell]) -> str:
    parts: list[str] = []
    predicting = False
    for cell in cells:
        source = cell["source"]
        if cell["cell_type"] == "markdown":
            _add_prose(parts, prose(_true_of_a_page(cell), attachments=cell.get("attachments")))
            predicting = predicting and not source.startswith("#")
        elif cell["cell_type"] != "code" or not source:
            continue
        elif has_tag(cell, "exercise") or shows(cell, "cl-unanswered") or shows(cell, "cl-hint"):
            parts += [code_block(source), _note(EXERCISE)]
        elif shows(cell, "cl-question"):
            parts += map(output, cell["outputs"])
            predicting = True
        else:
            result = _result(cell)
            if predicting and result:
                result = f"{FOLD}{result}</details>"
                predicting = False
            parts += [code_block(source), result]
        if words := cell["metadata"].get("on_a_page"):  # for an instruction that needs Python
            parts.append(_note(words))
    return "\n".join(parts)


def _add_prose(parts: list[str], text: str) -> None:
    """The words on a folded result would give it away, so they join it, up to the next heading."""
    if parts and parts[-1].startswith(FOLD):
        comment = re.split(r"<h[1-6]", text)[0]
        parts[-1] = f"{parts[-1].removesuffix('</details>')}{comment}</details>"
        text = text.removeprefix(comment)
    parts.append(text)


def handout_from(file: Path) -> Lesson:
    text = file.read_text(encoding="utf-8")
    return Lesson(file.stem, _title(text, file), prose(text))


def _title(text: str, file: Path) -> str:
    heading = re.search(r"(?m)^# +(.+)", text)
    return heading[1] if heading else file.stem


def _true_of_a_page(cell: Cell) -> str:
    text = cell["source"]
    for in_jupyter, on_a_page in cell["metadata"].get("instead_on_a_page", {}).items():
        text = text.replace(in_jupyter, on_a_page)
    return text


def _result(cell: Cell) -> str:
    parts = []
    for each in cell["outputs"]:
        if live := each.get("data", {}).get(RECORDING):
            parts.append(f"{live}<noscript>{output(each)}</noscript>")
        elif "clusterlab_notice" not in each.get("metadata", {}):
            parts.append(output(each))
    return "".join(parts)


def _note(words: str) -> str:
    return f'<div class="note" role="note">{prose("**On this page:** " + words)}</div>'
