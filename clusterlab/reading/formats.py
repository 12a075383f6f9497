"""From a path, bytes or pasted text to a grid of cells."""

import locale
import re
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from bs4.dammit import UnicodeDammit

from clusterlab.errors import Ambiguity, InputError, Remedy, yes_or_no
from clusterlab.reading.cells import Grid, not_a_table, split_text
from clusterlab.reading.options import Options
from clusterlab.reading.workbook import read_workbook

MOST_BYTES = 50 * 2**20
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_TABLES = {  # by the bytes that they start with
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"II*\0": "a picture",
    b"MM\0*": "a picture",
    b"{\\rtf": "a Word document",
    b"\x1f\x8b": "a compressed file",
}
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
# Python turns the \n of "data\new.csv" into a line break, and the \t of "C:\temp" into a tab.
ESCAPED_PATH = re.compile(
    r"(?=.*[\a\b\f\n\r\t\v])([a-z]:[^,;]*|[^.,;]*)\.([ct]sv|txt|tab|dat|xlsx?|ods)", re.I | re.S
)
LONGEST_PATH = 260  # on Windows, where paths have backslashes
File = str | PathLike[str] | bytes


def read_grid(source: File, options: Options) -> Grid:
    """`source` is a path, a file's bytes, or text with line breaks in it."""
    if is_pasted(source):
        _check_bytes(len(source))
        return split_text(source, options.separator)
    content = source if isinstance(source, bytes) else load(source)
    _check_bytes(len(content))
    if content.startswith(WORKBOOKS):
        return read_workbook(content, options.sheet, yes_or_no("hidden", options.hidden))
    for start, what in NOT_TABLES.items():
        if content.startswith(start):
            raise not_a_table(what)
    if options.encoding:
        return split_text(_decoded_as(content, options.encoding), options.separator)
    # A file was most often saved on the computer that reads it, so its code page is the best guess.
    likely = ["utf-8", locale.getencoding(), "windows-1252"]
    decoded = UnicodeDammit(content, user_encodings=likely)
    text = decoded.unicode_markup or ""
    if text and decoded.contains_replacement_characters and "\0" not in text:
        raise _which_encoding("a known encoding")
    grid = split_text(text, options.separator)
    used = decoded.original_encoding or ""
    return grid if "utf" in used else replace(grid, guessed=used)


def _decoded_as(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError):
        raise _which_encoding(encoding) from None


def _which_encoding(tried: str) -> Ambiguity:
    remedies = [Remedy(label, "encoding", name) for name, label in ENCODINGS.items()]
    return Ambiguity(f"This is not text in {tried}.", *remedies)


def is_pasted(source: object) -> TypeGuard[str]:
    """Whether this is a table's own text, and not a path."""
    if not isinstance(source, str):
        return False
    if len(source) <= LONGEST_PATH and ESCAPED_PATH.fullmatch(source):
        raise InputError(
            f"{source!r} looks like a path, but Python took a backslash in it for a line break or a tab.",
            'Write it with forward slashes, "C:/temp/new.csv", or with an r in front, r"C:\\temp\\new.csv".',
        )
    return "\n" in source or "\r" in source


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
