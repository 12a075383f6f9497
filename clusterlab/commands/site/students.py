"""A teacher's notebook as their students may see it: with no answers, and none of their output."""

import nbformat

from clusterlab.commands.site.answers import checked_names, typed_names, without_answers
from clusterlab.commands.site.solutions import (
    Cell,
    is_solution,
    refuse_unbounded,
    without_marked_lines,
)
from clusterlab.errors import InputError

SOLVED = "*An exercise is left out here, because its cell holds the answer.*"
NO_CHECKS = (
    "*The exercises' answers are left out of this copy, so `check` may not work. "
    "Ask your teacher for the full notebook.*"
)


def shows(cell: Cell, kind: str) -> bool:
    return f'class="{kind}"' in str(cell.get("outputs", ""))


def for_students(cells: list[Cell], notebook: str) -> list[Cell]:
    """The cells must have been run, since a check that passes shows that its cell has an answer."""
    kept, typed_in = [], dict[str, int]()
    for number, cell in enumerate(cells, 1):
        place = f"Cell {number} of {notebook}"
        source = without_marked_lines(cell["source"], place)
        if is_solution(cell):
            continue
        refuse_unbounded(source, place)
        if shows(cell, "cl-passed"):
            _refuse_earlier_answer(cell["source"], typed_in, place)
            if source == cell["source"]:  # nothing marks which part of it is the answer
                kept.append(nbformat.v4.new_markdown_cell(SOLVED))
                continue

        prints_an_exercise = "Exercise(" in str(cell.get("outputs", ""))
        is_revealing = source != cell["source"] or prints_an_exercise
        kept.append(cell | {"source": source} | ({"outputs": []} if is_revealing else {}))
        typed_in |= dict.fromkeys(typed_names(source), number)

    code = [cell for cell in kept if cell["cell_type"] == "code"]
    for cell, shown in zip(code, without_answers([cell["source"] for cell in code]), strict=True):
        cell |= {"source": shown, "lost_a_check": shown != cell["source"].strip()}
    return kept


def _refuse_earlier_answer(source: str, typed_in: dict[str, int], place: str) -> None:
    for name in sorted(checked_names(source) - typed_names(source)):
        if name in typed_in:
            raise InputError(
                f"{place} has a check that passes, and cell {typed_in[name]} would publish its "
                f"answer, `{name}`. Give that cell the tag `solution`, or replace the answer with ..."
            )


def as_notebook(cells: list[Cell]) -> bytes:
    """To download. It has no outputs, and none of the teacher's metadata."""
    new = nbformat.v4
    copies = [new.new_markdown_cell(NO_CHECKS)] if any(c.get("lost_a_check") for c in cells) else []
    for cell in cells:
        if cell["cell_type"] == "code":
            copies.append(new.new_code_cell(cell["source"]))
        elif cell["cell_type"] == "markdown":
            pictures = cell.get("attachments", {})
            used = {name: pictures[name] for name in pictures if name in cell["source"]}
            copies.append(new.new_markdown_cell(cell["source"], attachments=used))
    for number, copy in enumerate(copies):
        copy["id"] = f"cell-{number}"  # not a random one, so that a site is the same each time
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new.new_notebook(cells=copies, metadata={"kernelspec": kernel})).encode()
