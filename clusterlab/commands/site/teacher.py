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
from clusterlab.commands.site.solutions import Cell
from clusterlab.commands.site.students import Notes, as_notebook, clear_failures, for_students
from clusterlab.errors import InputError

# A loop whose body is hidden may never end. So a students' cell is interrupted when it has taken
# this many times as long as the teacher's whole notebook.
PATIENCE = 3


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
        built = list(pool.map(partial(_lesson, folder=copy, seconds=seconds), drafts))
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


def _lesson(draft: Draft, folder: Path, seconds: float) -> tuple[Lesson, list[str]]:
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
