"""From a path, bytes or pasted text to a grid of cells."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

import chardetng_py
import webencodings

from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.reading.cells import Grid, split_text
from clusterlab.reading.options import Options
from clusterlab.reading.workbook import read_workbook

MOST_BYTES = 50 * 2**20
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "mac_roman": "Old Macintosh",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
File = str | PathLike[str] | bytes


def read_grid(source: File, options: Options) -> Grid:
    """`source` is a path, a file's bytes, or text with line breaks in it."""
    if isinstance(source, str) and re.search("[\r\n]", source):
        _check_bytes(len(source))
        return split_text(source, options.separator)
    content = source if isinstance(source, bytes) else load(source)
    _check_bytes(len(content))
    if content.startswith(WORKBOOKS):
        return read_workbook(content, options.sheet)
    try:
        if options.encoding:
            return split_text(content.decode(options.encoding), options.separator)
        # As Firefox reads a page from a Western site: a byte order mark, or else its best guess.
        guess = chardetng_py.detect(content, allow_utf8=True, tld=b"uk")
        text, used = webencodings.decode(content, guess, "strict")
    except (UnicodeError, LookupError):
        problem = f"This is not text in {options.encoding or 'a known encoding'}."
        remedies = [Remedy(label, "encoding", name) for name, label in ENCODINGS.items()]
        raise Ambiguity(problem, *remedies) from None
    grid = split_text(text, options.separator)
    return grid if "utf" in used.name else replace(grid, guessed=used.name)


def load(source: str | PathLike[str]) -> bytes:
    if not isinstance(source, str | PathLike):
        raise InputError(f"Give a file's path, or pasted text, not a {type(source).__name__}.")
    try:
        with Path(source).expanduser().open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        where = f" Paths start from {Path.cwd()}." if not Path(source).is_absolute() else ""
        raise InputError(f"Cannot read {source}: {error.strerror}.{where}") from None
    _check_bytes(len(content))
    return content


def _check_bytes(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"The file is over the limit of {MOST_BYTES >> 20} MB. Save a part of it.")
