"""Writing files without harming any."""

from pathlib import Path


def write_new(path: Path, content: bytes) -> bool:
    """Write a file unless there is one. Half a file would later pass for the user's own."""
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
    return True
