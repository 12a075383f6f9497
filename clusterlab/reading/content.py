"""Stage 1: from a path to bytes, and from bytes to text."""

import errno
import locale
import re
from os import PathLike
from pathlib import Path
from typing import TypeGuard

from bs4.dammit import UnicodeDammit

from clusterlab.errors import Ambiguity, InputError, Remedy

File = str | PathLike[str] | bytes

MAX_BYTES = 50 * 2**20
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Other kinds of file, by the way in which they start.
NOT_TABLES = {
    "a PDF": rb"%PDF",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*",
    "a Word document": rb"\{\\rtf",
    "a compressed file": rb"\x1f\x8b",
}
OTHER_PROGRAMS = {
    "a Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "an SPSS": rb"\$FL[23]@",
    "a SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*",
    "a Parquet": rb"PAR1\x15",
    "a Weka ARFF": rb"(?i)(?:\xef\xbb\xbf)?(?:\s++|%[^\n]*+)*+@relation\s",
}
SAVED_WORK = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{\s*"format":\s*"clusterlab workbench"')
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


def content_of(source: File) -> bytes | str:
    """A file's bytes, or pasted text as it is."""
    if is_pasted(source):
        _check_size(len(source), MAX_BYTES)
        return source
    content = source if isinstance(source, bytes) else load(source)
    _check_size(len(content), MAX_BYTES)
    _refuse_other_formats(content)
    return content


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


def load(path: str | PathLike[str], max_bytes: int | None = None) -> bytes:
    if not isinstance(path, str | PathLike):
        raise InputError(f"Give a file's path, or pasted text, not a {type(path).__name__}.")
    limit = max_bytes or MAX_BYTES
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise InputError(
                f"{str(path)[:40]}… is too long to be the name of a file.",
                "Give a file's path, or paste a table with one line for each row.",
            ) from None
        where = "" if Path(path).is_absolute() else f" Paths start from {Path.cwd()}."
        raise InputError(f"Cannot read {path}: {error.strerror}.{where}") from None
    except ValueError:
        raise InputError(f"{str(path)[:40]!r} cannot be the name of a file.") from None
    _check_size(len(content), limit)
    return content


def decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding if that had to be guessed."""
    if not content:
        return "", ""  # older versions of the library would give "b''"
    if encoding:
        try:
            return content.decode(encoding), ""
        except (UnicodeError, LookupError):
            raise _which_encoding(encoding) from None
    # A file was most often saved on the computer that reads it, so its code page is the best guess.
    guesses = ["utf-8", locale.getencoding().lower(), "windows-1252"]
    result = UnicodeDammit(content, user_encodings=guesses)
    text = result.unicode_markup or ""
    used = result.original_encoding or ""
    # If no guess fits, the library asks a detector, which is often wrong on a few names.
    is_known = used in guesses or "utf" in used
    is_doubtful = result.contains_replacement_characters or not is_known
    is_text = bool(text) and "\0" not in text
    if is_text and is_doubtful:
        raise _which_encoding("a known encoding")
    return text, "" if "utf" in used else used


def not_a_table(what: str) -> InputError:
    return InputError(
        f"This is not a table: it looks like {what}. Tables are CSV, text, xlsx, xls or ods files. "
        "If it shows a table, copy the cells into a spreadsheet and save that."
    )


def _refuse_other_formats(content: bytes) -> None:
    if SAVED_WORK.match(content):
        raise InputError("This file holds saved work, not a table. Open it in the workbench.")
    for what, start in NOT_TABLES.items():
        if re.match(start, content):
            raise not_a_table(what)
    for program, start in OTHER_PROGRAMS.items():
        if re.match(start, content):
            raise InputError(
                f"This is {program} file, which clusterlab cannot read. "
                "Open it in the program that made it, and save it as CSV."
            )


def _which_encoding(tried: str) -> Ambiguity:
    remedies = [Remedy(label, "encoding", name) for name, label in ENCODINGS.items()]
    return Ambiguity(f"This is not text in {tried}.", *remedies)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"The file is over the limit of {limit >> 20} MB. Save a part of it.")
