"""Keeping the work in a file beside the notebook, and offering to bring earlier work back."""

import itertools
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID

from clusterlab.errors import InputError
from clusterlab.files import write_new, write_whole
from clusterlab.prose.words import printable
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.widgets.states.scene import Control, button, menu, new_row
from clusterlab.widgets.workbench import saved_work
from clusterlab.widgets.workbench.state import Workbench

AUTOSAVE_GESTURES = ("bring_back", "forget_work", "keep_work")
ENDING = ".autosave" + saved_work.SUFFIX
MAX_BUTTONS = 3  # for the latest files. The others are in a menu
MAX_STEM = 60  # characters, which every file system allows


def notebook_folder() -> Path:
    """Jupyter gives the notebook's path. Elsewhere the kernel starts beside the notebook."""
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))
    return notebook.parent if notebook.is_absolute() and notebook.parent.is_dir() else Path.cwd()


@dataclass
class Copy:
    """One piece of work's file."""

    path: Path | None = None
    stamp: tuple[int, int] | None = None  # of the file, when it was last read or written here
    choices: Mapping[str, Mapping[str, object]] | None = None  # those that it holds
    problem: str = ""  # why it could not be written
    forgotten: bool = False

    @property
    def is_untouched(self) -> bool:
        """Another notebook may have brought the same work back, and changed it since."""
        return self.path is not None and _stamp(self.path) in (self.stamp, None)


class Autosave:
    """Each piece of work has a file of its own, so that new work never replaces older work."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.copies: dict[UUID, Copy] = {}
        self.offers = _latest_in(folder)

    def start(self, before: Workbench, after: Workbench) -> None:
        """Begin to keep this work, if a gesture has just changed it for the first time."""
        if after.file.work in self.copies or not after.file.is_work:
            return
        is_new = before.file.work != after.file.work
        if is_new or before.to_save().choices != after.to_save().choices:
            self.copies[after.file.work] = Copy()

    def write(self, state: Workbench) -> None:
        copy = self.copies.get(state.file.work)
        if not copy or copy.forgotten:
            return
        work = state.to_save()
        # While a question or a test is still open, the finished work from before it is worth more.
        has_analysis = copy.choices and copy.choices["analysis"]["settings"]
        would_lose_analysis = has_analysis and not work.settings
        if would_lose_analysis or work.choices == copy.choices:
            return
        content = saved_work.encode(work)
        try:
            if copy.path and copy.is_untouched:
                write_whole(copy.path, content)
            else:
                copy.path = self._write_new(work.loaded, content)
        except OSError as error:
            copy.problem = f"{error.strerror}"
        else:
            copy.stamp, copy.choices, copy.problem = _stamp(copy.path), work.choices, ""

    def _write_new(self, loaded: LoadedFile, content: bytes) -> Path:
        sheet = "" if loaded.options.sheet is None else loaded.options.sheet
        title = f"{Path(loaded.title).stem} {sheet}"
        stem = re.sub(r"[^\w-]+", "-", title)[:MAX_STEM].strip("-") or "table"
        numbered = (f"{stem}-{number}" for number in itertools.count(2))
        paths = (self.folder / f"{name}{ENDING}" for name in itertools.chain([stem], numbered))
        return next(path for path in paths if write_new(path, content))

    def after(self, state: Workbench, gesture: str, name: str = "") -> Workbench:
        if gesture == "bring_back":
            return self._bring_back(state, name)
        if gesture == "forget_work":
            self._forget(state)
        elif state.file.loaded:
            self.copies.setdefault(state.file.work, Copy()).forgotten = False
        return state

    def _bring_back(self, state: Workbench, name: str) -> Workbench:
        if name not in self.offers:
            raise InputError("That work is open already.")
        path = self.folder / name
        stamp = _stamp(path)
        state = state.open_path(str(path))
        self.copies[state.file.work] = Copy(path, stamp, state.to_save().choices)
        del self.offers[name]
        return state

    def _forget(self, state: Workbench) -> None:
        copy = self.copies.get(state.file.work)
        if copy and copy.path and copy.is_untouched:
            try:
                copy.path.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(f"Cannot delete {copy.path}: {error.strerror}.") from None
        self.copies[state.file.work] = Copy(forgotten=True)

    def among(self, controls: Sequence[Control], state: Workbench) -> list[Control]:
        """The offers come before the ways to load a file, and the switch comes last."""
        names = list(self.offers)
        offers = [
            button("bring_back", f"Bring back my work on {self.offers[name]}", name)
            for name in names[:MAX_BUTTONS]
        ]
        if older := {name: self.offers[name] for name in names[MAX_BUTTONS:]}:
            offers.append(menu("bring_back", "Older work", None, older, none="Choose…"))
        if offers:
            offers.append(new_row())
        copy = self.copies.get(state.file.work)
        if copy and copy.forgotten:
            switch = button("keep_work", "Keep my work again")
        else:
            switch = button("forget_work", "Forget the saved copy", enabled=bool(state.file.loaded))
        first_source = [control.name for control in controls].index("upload")
        return [*controls[:first_source], *offers, *controls[first_source:], switch]

    def note(self, state: Workbench) -> str:
        copy = self.copies.get(state.file.work, Copy())
        if copy.forgotten:
            return "This work is not kept in any file. It will be lost when the notebook stops."
        if copy.problem:
            return (
                f"Your latest changes could not be saved in {self.folder} ({copy.problem}). "
                "To keep them, press the button ⤓ Work."
            )
        if copy.path:
            return f"The table and your choices are kept in {copy.path.name}, beside this notebook."
        return (
            "As you work, the table and your choices will be kept in a file beside this notebook."
        )


def _latest_in(folder: Path) -> dict[str, str]:
    """The title and the time of each saved copy, by its name. The latest comes first."""
    times = {}
    with suppress(OSError):
        times = {path.name: path.stat().st_mtime for path in folder.glob(f"*{ENDING}")}
    offers = {}
    for name in sorted(times, key=times.__getitem__, reverse=True):
        when = datetime.fromtimestamp(times[name])
        title = printable(name.removesuffix(ENDING))
        offers[name] = f"{title} ({when.day} {when:%b, %H:%M})"
    return offers


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None
