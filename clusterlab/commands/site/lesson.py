"""One notebook, or one page of the docs, as the body of a page."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from clusterlab.commands.site.markup import code_block, output, prose
from clusterlab.commands.site.running import executed
from clusterlab.course.lessons import for_learner
from clusterlab.course.notebooks import Cell, has_tag, has_unsolved_check, shows
from clusterlab.widgets.base.notebook import RECORDING

EXERCISE = "This page cannot run your answer. Work it out, then open the solution, if there is one."
FOLD = '<details class="result"><summary>Made your prediction? Show the result</summary>'
AFTERWORD = re.compile(r"<details>(?=\s*<summary>Read this after you have answered)")
# At the start of a cell, each on one line.
IMPORTS = re.compile(r"(?:(?:import|from) .*[^(\\\n]\n+)+")


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    body: str
    notebook: str = ""  # in base 64, so that no notebook in the site's folder is ever replaced


def course_lesson(notebook: Path, seconds: float) -> Lesson:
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


def body_of(cells: list[Cell]) -> str:
    parts: list[str] = []
    predicting = False
    first_code = next((cell for cell in cells if cell["cell_type"] == "code"), None)
    for cell in cells:
        source = cell["source"]
        if cell["cell_type"] == "markdown":
            _add_prose(parts, prose(_worded_for_a_page(cell), attachments=cell.get("attachments")))
            predicting = predicting and not source.startswith("#")
        elif cell["cell_type"] != "code" or not source:
            continue
        elif has_tag(cell, "exercise") or has_unsolved_check(cell):
            parts += [code_block(source), _note(EXERCISE)]
        elif shows(cell, "cl-question"):
            parts += map(output, cell["outputs"])
            predicting = True
        else:
            result = _result(cell)
            if predicting and result:
                result = f"{FOLD}{result}</details>"
                predicting = False
            parts += [_code(source, is_first=cell is first_code), result]
        if words := cell["metadata"].get("on_a_page"):  # for an instruction that needs Python
            parts.append(_note(words))
    return AFTERWORD.sub('<details class="afterword">', "\n".join(parts))


def _code(source: str, is_first: bool) -> str:
    """Imports are folded, and so is all of a first cell that starts with them."""
    imports = IMPORTS.match(source + "\n")
    if not imports:
        return code_block(source)
    if is_first:
        return _folded("Set-up code", source)
    rest = source[imports.end() :]
    return _folded("Imports", imports[0]) + (code_block(rest) if rest else "")


def _folded(summary: str, code: str) -> str:
    return f'<details class="set-up"><summary>{summary}</summary>{code_block(code)}</details>'


def _add_prose(parts: list[str], text: str) -> None:
    """The words on a folded result would give it away, so they join it, up to the next heading."""
    if parts and parts[-1].startswith(FOLD):
        comment = re.split(r"<h[1-6]", text)[0]
        parts[-1] = f"{parts[-1].removesuffix('</details>')}{comment}</details>"
        text = text.removeprefix(comment)
    parts.append(text)


def _worded_for_a_page(cell: Cell) -> str:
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
    result = "".join(parts)
    if has_tag(cell, "cover"):  # its picture is also shown beside the lesson's title
        return result.replace('<div class="picture"', '<div data-cover class="picture"')
    return result


def _note(words: str) -> str:
    return f'<div class="note" role="note">{prose("**On this page:** " + words)}</div>'
