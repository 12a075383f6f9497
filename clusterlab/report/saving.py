"""Saving an export, but never over the data that it came from."""

import os
from pathlib import Path
from typing import Any

from clusterlab.errors import InputError, yes_or_no
from clusterlab.report.loaded_file import LoadedFile


def checked_target(path: Any, loaded: LoadedFile, overwrite: bool, option: str) -> Path:
    """An upload has no path, so the source is also known by its content."""
    target, source, content = Path(path).expanduser(), loaded.path, loaded.content
    if os.path.isfile(target):  # unlike pathlib, it does not fail on a name that is too long
        by_path = source is not None and source.exists() and target.samefile(source)
        if by_path or (target.stat().st_size == len(content) and target.read_bytes() == content):
            raise InputError(
                f"{target} holds your data, which is never replaced. Choose another name."
            )
        if not yes_or_no("overwrite", overwrite):
            raise InputError(f"{target} exists already. Choose another name, or add {option}.")
    elif not os.path.isdir(target.parent):
        raise InputError(f"There is no folder {target.parent}. Make it first, or choose another.")
    return target
