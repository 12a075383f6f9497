"""A teacher's notebook as their students may see it: with no answers, and no outputs."""

import nbformat

from clusterlab.commands.site.answers import checked_names, typed_names, without_answers
from clusterlab.commands.site.running import error_in, has_tag
from clusterlab.commands.site.solutions import (
    HOW,
    PUBLISH,
    Cell,
    mark_of_a_solution,
    without_marked_lines,
)
from clusterlab.commands.site.suspects import sign_of_a_solution
from clusterlab.errors import InputError

SOLVED = "*An exercise is left out here, because its cell holds the answer.*"
NO_CHECKS = (
    "*The exercises' answers are left out of this copy, so `check` may not work. "
    "Ask your teacher for the full notebook.*"
)
NO_RESULT = "This cell has no result, because it needs code that is left out."

Notes = list[tuple[int, str]]  # for the teacher: a cell's number, and what was done to it


def shows(cell: Cell, kind: str) -> bool:
    return f'class="{kind}"' in str(cell.get("outputs", ""))


def for_students(cells: list[Cell], notebook: str) -> tuple[list[Cell], Notes]:
    """The cells must have been run, since a check that passes shows that its cell has an answer."""
    kept: list[Cell] = []
    notes: Notes = []
    typed_in: dict[str, int] = {}
    for number, cell in enumerate(cells, 1):
        place = f"Cell {number} of {notebook}"
        source = without_marked_lines(cell["source"], place)
        is_whole = source == cell["source"]
        if mark := mark_of_a_solution(cell):
            notes.append((number, f"is hidden, because {mark}"))
            continue
        if shows(cell, "cl-passed") and not has_tag(cell, PUBLISH):
            _refuse_earlier_answer(cell["source"], typed_in, place)
            if is_whole:  # nothing marks which part of it is the answer
                notes.append((number, "is hidden, because its check passes"))
                kept.append(_copy(nbformat.v4.new_markdown_cell(SOLVED), SOLVED, number))
                continue
        if not is_whole:
            notes.append((number, "is shown without its marked lines"))
        if cell["cell_type"] != "raw":
            kept.append(_copy(cell, source, number))
        if not has_tag(cell, PUBLISH):
            typed_in |= dict.fromkeys(typed_names(source), number)

    notes += _remove_exercises([cell for cell in kept if cell["cell_type"] == "code"])
    _refuse_suspects(kept, notebook)
    return kept, notes


def _copy(cell: Cell, source: str, number: int) -> Cell:
    """Of the teacher's run it keeps only whether it is an exercise, and the name of its error."""
    metadata = cell["metadata"] | {"number": number}
    copy = cell | {"id": f"cell-{number}", "source": source, "metadata": metadata}
    if cell["cell_type"] != "code":
        return copy
    is_exercise = source != cell["source"] or shows(cell, "cl-unanswered") or shows(cell, "cl-hint")
    if is_exercise and not has_tag(cell, "exercise"):
        metadata["tags"] = [*metadata.get("tags", ()), "exercise"]
    metadata["raises"] = error_in(cell)
    return copy | {"outputs": [], "execution_count": None}


def _remove_exercises(code: list[Cell]) -> Notes:
    notes = []
    for cell, shown in zip(code, without_answers([cell["source"] for cell in code]), strict=True):
        if shown.strip() != cell["source"].strip():
            cell["source"] = shown
            cell["metadata"]["lost_a_check"] = True
            notes.append((cell["metadata"]["number"], "has the code of an Exercise hidden"))
    return notes


def _refuse_suspects(cells: list[Cell], notebook: str) -> None:
    suspects = [
        f"Cell {cell['metadata']['number']} of {notebook} looks like a solution: it has {sign}."
        for cell in cells
        if not has_tag(cell, PUBLISH) and (sign := sign_of_a_solution(cell))
    ]
    if suspects:
        advice = f"{HOW} If students are meant to see a cell, give it the tag `{PUBLISH}`."
        raise InputError("\n".join([*suspects, advice]))


def clear_failures(cells: list[Cell], notebook: str) -> Notes:
    """After the students' run. An error that the teacher's run did not have comes from hiding."""
    notes = []
    for cell in cells:
        metadata = cell["metadata"]
        if shows(cell, "cl-passed") and not has_tag(cell, PUBLISH):
            raise InputError(
                f"Cell {metadata['number']} of {notebook} has a check that still passes without "
                f"the hidden code, so its answer would be published. {HOW}"
            )
        if has_tag(cell, "exercise"):
            cell["outputs"] = []
        elif (error := error_in(cell)) and error != metadata["raises"]:
            cell["outputs"] = []
            metadata["on_a_page"] = NO_RESULT
            cause = "does not finish" if error == "KeyboardInterrupt" else f"fails ({error})"
            notes.append(
                (metadata["number"], f"has no output, because it {cause} without the hidden code")
            )
        elif "Exercise(" in str(cell.get("outputs", "")):  # one from a .py file
            cell["outputs"] = []
            notes.append((metadata["number"], "has no output, because it prints an Exercise"))
    return notes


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
    lost_a_check = any(cell["metadata"].get("lost_a_check") for cell in cells)
    copies = [new.new_markdown_cell(NO_CHECKS)] if lost_a_check else []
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
