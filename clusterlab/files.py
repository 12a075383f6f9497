"""Writing files without harming any."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from clusterlab.errors import InputError


class ChangedError(Exception):
    """Somebody saved a file after we had read it."""


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Make the folder, and put any failure to write there into words."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None


def write_new(path: Path, content: bytes) -> bool:
    """Write a file unless there is one. Half a file would later pass for the user's own."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # a full disk may not say so until now
    except BaseException:
        path.unlink()
        raise
    return True


def write_whole(path: Path, content: bytes) -> None:
    """If this fails, any file that was there is as it was."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)  # a device such as /dev/stdout, which must not be replaced
        return
    path = path.resolve()  # through a link, so that it stays one
    if write_new(path, content):
        return
    path.open("ab").close()  # renaming would get round a file's being read-only
    with _drafted(path, content) as draft:
        draft.replace(path)


def write_unless_changed(path: Path, content: bytes, as_read: bytes | None) -> None:
    """For a file that a person may save at any time. `as_read` is None if there was no file."""
    path = path.resolve()
    if not path.exists():
        if as_read is not None or not write_new(path, content):
            raise ChangedError
        return
    if path.read_bytes() == as_read == content:
        return
    path.open("ab").close()
    with _drafted(path, content) as draft:
        if path.read_bytes() != as_read:  # at the last moment, after the slow writing
            raise ChangedError
        draft.replace(path)


@contextmanager
def _drafted(path: Path, content: bytes) -> Iterator[Path]:
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        write_new(draft, content)
        shutil.copymode(path, draft)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def write_all(
    files: Mapping[Path, bytes | None], as_read: Mapping[Path, bytes | None] | None = None
) -> None:
    """Write every file, in order, or leave them all as they were. None deletes a file.

    A file in `as_read` must still have that content. Put it last, so that it is never put back.
    """
    before: dict[Path, bytes | None] = {}
    new_folders: list[Path] = []
    try:
        for path, content in files.items():
            old = path.read_bytes() if path.exists() else None
            if as_read and path in as_read and content is not None:
                write_unless_changed(path, content, as_read[path])
            elif old != content:
                new_folders += [folder for folder in reversed(path.parents) if not folder.exists()]
                path.parent.mkdir(parents=True, exist_ok=True)
                before[path] = old
                _put(path, content)
    except BaseException as error:
        for changed, old in reversed(before.items()):
            with suppress(OSError):  # as for the file that could not be written in the first place
                _put(changed, old)
        for folder in reversed(new_folders):
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise InputError(
                f"Cannot write {path}: {error.strerror}. If it is open in another program, close it. "
                "Nothing was changed."
            ) from None
        raise


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_whole(path, content)


def save(target: Path, content: bytes, overwrite: bool) -> None:
    try:
        if overwrite:
            write_whole(target, content)
        elif not write_new(target, content):
            raise InputError(
                f"{target} exists already. Choose another name.", "Or pass overwrite=True."
            )
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}. Nothing was changed.") from None
