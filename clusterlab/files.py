"""Writing files without harming any."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from clusterlab.errors import InputError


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
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        write_new(draft, content)
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
