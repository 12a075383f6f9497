"""A teacher's folder as lessons, in which nothing is computed by hidden code.

The notebooks run twice, each time in a new copy of the folder. The first run is of the teacher's
own, and only finds errors, checks that pass, and the files that are written. The pages come from
the second run, which has the students' notebooks and none of those files.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from clusterlab.commands.site.lesson import Lesson, lesson_of
from clusterlab.commands.site.running import MAX_WORKERS, executed, workers
from clusterlab.commands.site.solutions import (
    HOW_TO_HIDE,
    PUBLISH,
    checked_names,
    mark_of_a_solution,
    sign_of_a_solution,
    typed_names,
    without_answers,
    without_marked_lines,
)
from clusterlab.course.notebooks import KERNEL, Cell, error_in, has_tag, has_unsolved_check, shows
from clusterlab.errors import InputError

# A loop whose body is hidden may never end. So a students' cell is interrupted when it has taken
# this many times as long as the teacher's whole notebook.
PATIENCE = 3

SOLVED = "*An exercise is left out here, because its cell holds the answer.*"
NO_CHECKS = (
    "*The exercises' answers are left out of this copy, so `check` may not work. "
    "Ask your teacher for the full notebook.*"
)
NO_RESULT = "This cell has no result, because it needs code that is left out."

Notes = list[tuple[int, str]]  # for the teacher: a cell's number, and what was done to it


@dataclass(frozen=True)
class Draft:
    """The students' version of a notebook, before it is run."""

    name: str
    cells: list[Cell]
    notes: Notes
    patience: int  # in seconds


def own_lessons(notebooks: list[Path], seconds: float) -> tuple[list[Lesson], list[str]]:
    """The lessons, and a sentence for each thing that was left out of them."""
    folder = notebooks[0].parent
    with _copy_of(folder) as copy, workers() as pool:
        before = _times_of_change(copy)
        copies = [copy / each.name for each in notebooks]
        drafts = list(pool.map(partial(_draft, seconds=seconds), copies))
        written = [
            file for file, when in _times_of_change(copy).items() if when != before.get(file)
        ]

    # One notebook may read what an earlier one writes, so then they run in order.
    with _copy_of(folder) as copy, workers(1 if written else MAX_WORKERS) as pool:
        if any(draft.notes for draft in drafts):
            for file in written:
                (copy / file).unlink(missing_ok=True)
        for draft in drafts:
            _write(draft, copy)
        built = list(pool.map(partial(_students_lesson, folder=copy, seconds=seconds), drafts))
        withheld = sorted(file for file in written if not (copy / file).exists())

    hidden = [sentence for _, sentences in built for sentence in sentences]
    hidden += [f"The file {file} is left out, because it needs hidden code." for file in withheld]
    return [lesson for lesson, _ in built], hidden


def _draft(notebook: Path, seconds: float) -> Draft:
    start = time.monotonic()
    cells, notes = for_students(executed(notebook, seconds), notebook.name)
    duration = time.monotonic() - start
    return Draft(notebook.name, cells, notes, patience=round(PATIENCE * (duration + 1)))


def _write(draft: Draft, folder: Path) -> None:
    """In place of the teacher's, so that `%run` in another notebook cannot reach a solution."""
    document = nbformat.v4.new_notebook() | {"cells": draft.cells}
    (folder / draft.name).unlink(missing_ok=True)  # it may be read-only
    (folder / draft.name).write_text(json.dumps(document), encoding="utf-8")


def _students_lesson(draft: Draft, folder: Path, seconds: float) -> tuple[Lesson, list[str]]:
    notebook = folder / draft.name
    cells = executed(notebook, seconds, draft.patience)
    notes = sorted(draft.notes + clear_failures(cells, draft.name))
    sentences = [f"Cell {number} of {draft.name} {note}." for number, note in notes]
    return lesson_of(cells, notebook, as_notebook(cells)), sentences


@contextmanager
def _copy_of(folder: Path) -> Iterator[Path]:
    """Beside the folder if possible, so that a path such as ../data still leads to its file."""
    beside = folder.parent if os.access(folder.parent, os.W_OK) else None
    with TemporaryDirectory(prefix=".clusterlab-", dir=beside, ignore_cleanup_errors=True) as copy:
        try:
            shutil.copytree(folder, copy, ignore=_not_needed, dirs_exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} could not be copied, to run it: {error}") from None
        Path(copy).chmod(0o700)  # the folder's own permissions may not allow writing
        yield Path(copy)


def _not_needed(folder: str, names: list[str]) -> list[str]:
    paths = [Path(folder, name) for name in names]
    return [path.name for path in paths if not (path.is_file() or _is_for_lessons(path))]


def _is_for_lessons(folder: Path) -> bool:
    """Not a cache, a repository's history or an installation of Python."""
    is_private = folder.name.startswith((".", "__pycache__"))
    return folder.is_dir() and not is_private and not (folder / "pyvenv.cfg").exists()


def _times_of_change(folder: Path) -> dict[Path, int]:
    times = {}
    for place, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if _is_for_lessons(Path(place, name))]
        for file in (Path(place, name) for name in names):
            times[file.relative_to(folder)] = file.lstat().st_mtime_ns
    return times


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
        if _gives_an_answer(cell):
            _refuse_earlier_answer(cell["source"], typed_in, place)
            if is_whole:  # nothing marks which part of it is the answer
                notes.append((number, "is hidden, because its check passes"))
                kept.append(_students_cell(nbformat.v4.new_markdown_cell(SOLVED), SOLVED, number))
                continue
        if not is_whole:
            notes.append((number, "is shown without its marked lines"))
        if cell["cell_type"] != "raw":
            kept.append(_students_cell(cell, source, number))
        if not has_tag(cell, PUBLISH):
            typed_in |= dict.fromkeys(typed_names(source), number)

    notes += _remove_exercises([cell for cell in kept if cell["cell_type"] == "code"])
    _refuse_suspects(kept, notebook)
    return kept, notes


def _gives_an_answer(cell: Cell) -> bool:
    return shows(cell, "cl-passed") and not has_tag(cell, PUBLISH)


def _students_cell(cell: Cell, source: str, number: int) -> Cell:
    """Of the teacher's run it keeps only whether it is an exercise, and the name of its error."""
    metadata = cell["metadata"] | {"number": number}
    copy = cell | {"id": f"cell-{number}", "source": source, "metadata": metadata}
    if cell["cell_type"] != "code":
        return copy
    is_exercise = source != cell["source"] or has_unsolved_check(cell)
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
        advice = f"{HOW_TO_HIDE} If students are meant to see a cell, give it the tag `{PUBLISH}`."
        raise InputError("\n".join([*suspects, advice]))


def clear_failures(cells: list[Cell], notebook: str) -> Notes:
    """After the students' run. An error that the teacher's run did not have comes from hiding."""
    notes = []
    for cell in cells:
        metadata = cell["metadata"]
        if _gives_an_answer(cell):
            raise InputError(
                f"Cell {metadata['number']} of {notebook} has a check that still passes without "
                f"the hidden code, so its answer would be published. {HOW_TO_HIDE}"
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
    return nbformat.writes(new.new_notebook(cells=copies, metadata={"kernelspec": KERNEL})).encode()
