"""A notebook's cells, as the body of a page."""

import re

from clusterlab.commands.site.markup import code_block, output, prose
from clusterlab.commands.site.running import has_tag
from clusterlab.commands.site.solutions import Cell
from clusterlab.commands.site.students import shows
from clusterlab.widgets.base.notebook import RECORDING

EXERCISE = "This page cannot run your answer. Work it out, then open the solution, if there is one."
FOLD = '<details class="result"><summary>Made your prediction? Show the result</summary>'
AFTERWORD = re.compile(r"<details>(?=\s*<summary>Read this after you have answered)")
IMPORTS = re.compile(
    r"(?:(?:import|from) .*[^(\\\n]\n+)+"
)  # at the start of a cell, each on one line


def body_of(cells: list[Cell]) -> str:
    parts: list[str] = []
    predicting = False
    first_code = next((cell for cell in cells if cell["cell_type"] == "code"), None)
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
            parts += [_code(source, is_first=cell is first_code), result]
        if words := cell["metadata"].get("on_a_page"):  # for an instruction that needs Python
            parts.append(_note(words))
    return AFTERWORD.sub('<details class="afterword">', "\n".join(parts))


def _code(source: str, is_first: bool) -> str:
    """Imports are folded, and so is all of a first cell that starts with them."""
    imports = IMPORTS.match(source + "\n")
    if not imports:
        return code_block(source)
    set_up, rest = (source, "") if is_first else (imports[0], source[imports.end() :])
    summary = "Set-up code" if is_first else "Imports"
    fold = f'<details class="set-up"><summary>{summary}</summary>{code_block(set_up)}</details>'
    return fold + (code_block(rest) if rest else "")


def _add_prose(parts: list[str], text: str) -> None:
    """The words on a folded result would give it away, so they join it, up to the next heading."""
    if parts and parts[-1].startswith(FOLD):
        comment = re.split(r"<h[1-6]", text)[0]
        parts[-1] = f"{parts[-1].removesuffix('</details>')}{comment}</details>"
        text = text.removeprefix(comment)
    parts.append(text)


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
    result = "".join(parts)
    if has_tag(cell, "cover"):  # its picture is also shown beside the lesson's title
        return result.replace('<div class="picture"', '<div data-cover class="picture"')
    return result


def _note(words: str) -> str:
    return f'<div class="note" role="note">{prose("**On this page:** " + words)}</div>'
