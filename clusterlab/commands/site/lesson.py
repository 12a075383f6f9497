"""One lesson as the body of a page, with its widgets recorded."""

import ast
import io
import json
import os
import re
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from clusterlab import progress
from clusterlab.commands.site.markup import code_block, output, prose
from clusterlab.errors import InputError
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.pages.embedding import embedded
from clusterlab.widgets.pages.moves import Route

EXERCISE = "This page cannot run your answer. Work it out, then open the solution, if there is one."
STUBS = "If that cell is for learners to finish, give it the tag `exercise`."
Cell = dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    body: str


def cells_of(notebook: Path) -> list[Cell]:
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return [cell | {"source": "".join(cell["source"])} for cell in cells]


def executed(notebook: Path) -> list[Cell]:
    """A teacher's notebook, run afresh and with a still for each widget. The file is not changed."""
    started: list[int] = []
    try:
        document = nbformat.read(notebook, 4)
        for cell in filter(_is_exercise, document.cells):  # a stub need not run
            cell.metadata.tags.append("raises-exception")
        environment = os.environ | {"CLUSTERLAB_STILLS": "1", "TQDM_DISABLE": "1"}
        client = NotebookClient(document, kernel_name="python3", store_widget_state=False)
        client.on_cell_execute = lambda cell, cell_index: started.append(cell_index)
        client.execute(env=environment)
    except CellExecutionError as error:
        place = f"{notebook.name} stopped at cell {started[-1] + 1}"
        raise InputError(f"{place}, with {error.ename}: {error.evalue}. {STUBS}") from None
    except (ValueError, nbformat.ValidationError) as error:
        raise InputError(f"{notebook.name} is not a notebook: {error}") from None
    return json.loads(json.dumps(document["cells"]))


def widgets_of(cells: list[Cell]) -> dict[int, Widget]:
    """Run the code as far as the last widget. Every other output is stored in the notebook."""
    last = max((i for i, cell in enumerate(cells) if _shows_widget(cell)), default=-1)
    names: dict[str, Any] = {"display": lambda *shown: None}
    widgets = {}
    for i, cell in enumerate(cells[: last + 1]):
        if cell["cell_type"] != "code":
            continue
        forgiven = [Exception] if _is_exercise(cell) else []
        with redirect_stdout(io.StringIO()), suppress(*forgiven):
            code = ast.parse(re.sub(r"(?m)^[%!].*", "", cell["source"]))  # without IPython's magics
            ends_in_widget = _shows_widget(cell) and isinstance(code.body[-1], ast.Expr)
            shown = code.body.pop() if ends_in_widget else None
            exec(compile(code, "<lesson>", "exec"), names)
            if shown and isinstance(widget := eval(ast.unparse(shown), names), Widget):
                widgets[i] = widget
    return widgets


def _is_exercise(cell: Cell) -> bool:
    return "exercise" in cell["metadata"].get("tags", ())


def _shows(cell: Cell, kind: str) -> bool:
    return f'class="{kind}"' in str(cell["outputs"])


def _shows_widget(cell: Cell) -> bool:
    return any("clusterlab_still" in each.get("metadata", {}) for each in cell.get("outputs", ()))


def lesson_from(notebook: Path, seconds: float, run: bool) -> Lesson:
    """In a process of its own, since it moves to the notebook's folder."""
    os.chdir(notebook.parent)
    sys.path.insert(0, str(notebook.parent))
    cells, parts, predicting = executed(notebook) if run else cells_of(notebook), [], False
    live = {}
    with progress.silenced():
        for i, widget in widgets_of(cells).items():
            routes = map(_route, cells[i]["metadata"].get("routes", ()))
            live[i] = embedded(widget.state, seconds, routes=routes)
    for i, cell in enumerate(cells):
        source = cell["source"]
        if cell["cell_type"] == "markdown":
            parts.append(prose(source))
            predicting = predicting and not source.startswith("#")
        elif cell["cell_type"] != "code" or not source.strip():
            continue
        elif "Exercise(" in source and not cell["outputs"]:
            continue  # it holds the answer
        elif _is_exercise(cell) or _shows(cell, "cl-unanswered"):
            parts += [code_block(source), _note(EXERCISE)]
        elif _shows(cell, "cl-question"):
            parts += map(output, cell["outputs"])
            predicting = True
        else:
            result = _result(cell, live.get(i))
            if predicting and result:
                result = f"<details><summary>Made your prediction? Show the result</summary>{result}</details>"
                predicting = False
            parts += [code_block(source), result]
        if words := cell["metadata"].get("on_a_page"):  # for an instruction that needs Python
            parts.append(_note(words))
    prose_cells = (cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    heading = re.search(r"(?m)^# +(.+)", "\n".join(prose_cells))
    title = heading[1] if heading else notebook.stem
    return Lesson(notebook.stem, title, "\n".join(parts))


def _route(text: str) -> Route:
    """As in 'standardize false, method "ward", forward'. Values are JSON."""
    steps = (step.split() for step in text.split(","))
    return [(name, *map(json.loads, values)) for name, *values in steps]


def questions_in(notebook: Path) -> dict[str, str]:
    """Each lesson's question, from the table of lessons in this one."""
    text = "\n".join(cell["source"] for cell in cells_of(notebook))
    rows = re.findall(r"\]\((\w+)\.ipynb\) \| (.+?) \|", text)
    return {name: prose(asked) for name, asked in rows}


def _result(cell: Cell, live: str | None) -> str:
    stored = [out for out in cell["outputs"] if "clusterlab_notice" not in out.get("metadata", {})]
    html = "".join(map(output, stored))
    return f"{live}<noscript>{html}</noscript>" if live else html


def _note(words: str) -> str:
    return f'<div class="note" role="note">{prose("**On this page:** " + words)}</div>'
