"""From a file, or pasted text, to a grid of cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import chardet
from python_calamine import CalamineError, CalamineWorkbook

from clusterlab.errors import Ambiguity, InputError
from clusterlab.prose.words import listing

MOST_BYTES = 50 * 2**20
MOST_UNPACKED = 200 * 2**20
MOST_CELLS = 3_000_000
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030"]
SEPARATORS = (
    "\t;|, "  # in order of trust: a comma may be a decimal mark, and a space part of a name
)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Cell = str | float  # a float only where a workbook stores a number
File = str | PathLike[str] | bytes


@dataclass(frozen=True)
class Grid:
    rows: dict[int, list[Cell]]  # by their line in the file; blank ones are left out
    separator: str = ""  # none in a workbook
    quoted: bool = False
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


def read_grid(source: File, sheet: str | int | None = None, separator: str | None = None) -> Grid:
    """`source` is a path, a file's bytes, or text with line breaks in it."""
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise InputError(f"separator must be one character, such as ';', not {separator!r}.")
    if isinstance(source, str) and re.search("[\r\n]", source):
        _check_bytes(len(source))
        return _split(source, separator)
    content = source if isinstance(source, bytes) else load(source)
    _check_bytes(len(content))
    if content.startswith(WORKBOOKS):
        return _workbook(content, sheet)
    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MOST_BYTES)[
        "encoding"
    ]
    try:
        return _split(content.decode(encoding or "utf-8"), separator)
    except UnicodeDecodeError:
        raise InputError(
            "This is not text in a known encoding. Save it as CSV (UTF-8) or xlsx."
        ) from None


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


def _check_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"The table spans {cells:,} cells, and the limit is {MOST_CELLS:,}. "
            "Copy the part that you need to a new file."
        )


def _split(text: str, separator: str | None) -> Grid:
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text or re.match(r"\s*(<[?!]|<html|<table|\{|%PDF)", text):
        raise InputError("This file is not a table of text. Save it as CSV (UTF-8) or xlsx.")
    if hint := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's way of saying it
        separator, text = separator or hint[1], text[hint.end() :]
    separator = separator or _likeliest_separator(text)
    if separator == " ":
        text = text.replace("\t", " ")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows: dict[int, list[Cell]] = {}
    line = cells = 0
    try:
        for row in reader:
            if any(cell.count("\n") and cell.count(separator) >= len(row) + 1 for cell in row):
                raise csv.Error
            if any(stripped := [cell.strip() for cell in row]):
                rows[line + 1] = list(
                    stripped[:-1] if separator == " " and not stripped[-1] else stripped
                )
            line, cells = reader.line_num, cells + len(row)
            _check_cells(cells)
    except csv.Error:
        raise InputError(
            f'Line {line + 1} opens a quotation mark (") that is never closed.'
        ) from None
    return Grid(rows, separator, quoted=text.lstrip().startswith('"'))


def _likeliest_separator(text: str) -> str:
    """The first that most lines have, outside quotation marks."""
    lines = [
        line.strip(" ")
        for line in re.sub(r'"[^"]*"', "x", text[:200_000]).splitlines()
        if line.strip()
    ]
    found = Counter(mark for line in lines for mark in SEPARATORS if mark in line)
    most = max((found[mark] for mark in SEPARATORS[:-1]), default=0)
    enough = max(0.8 * most, 0.4 * len(lines))
    return next((mark for mark in SEPARATORS if found[mark] >= enough), ",")


def _workbook(content: bytes, sheet: str | int | None) -> Grid:
    try:
        if content.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            name: found
            for name in book.sheet_names
            if (found := book.get_sheet_by_name(name, load_merged_cells=False)).height
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"Cannot open this as a workbook ({error}). If it has a password or is damaged, save a plain copy."
        ) from None
    if sheet is None:
        # A sheet of notes has one column, and is not a rival.
        tables = [
            name for name, found in sheets.items() if min(found.height, found.width) > 1
        ] or list(sheets)
        if len(tables) > 1:
            raise Ambiguity(
                f"Which sheet? This workbook has {listing(map(repr, tables), 12)}.", "sheet", tables
            )
        sheet = tables[0] if tables else None
    elif isinstance(sheet, int) and 0 <= sheet < len(book.sheet_names):
        sheet = book.sheet_names[sheet]
    if not isinstance(sheet, str) or sheet not in sheets:
        raise InputError(
            f"No cells in sheet {sheet!r}. Sheets with cells: {listing(sheets, 12) or 'none'}."
        )
    found = sheets[sheet]
    _check_cells(found.height * found.width)
    lines = enumerate(
        ([_cell(value) for value in row] for row in found.to_python()), (found.start or (0,))[0] + 1
    )
    rows = {line: row for line, row in lines if any(cell != "" for cell in row)}
    return Grid(rows, sheet=sheet, sheets=tuple(sheets))


def _check_archive(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED:
        raise InputError(
            f"The workbook unpacks to over {MOST_UNPACKED >> 20} MB. Save the one sheet as CSV."
        )
    for name in archive.namelist():
        # One stray cell in the far corner would make the reader allocate the whole sheet.
        with archive.open(name) as part:
            span = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(2000))
        if span:
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(span[1][::-1]))
            if (cells := columns * int(span[2])) > 10 * MOST_CELLS:
                _check_cells(cells)


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return str(value).strip()


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"
