"""From a sheet of an xlsx, xls or ods workbook to a grid of cells."""

import html
import io
import math
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from xml.etree import ElementTree

import python_calamine as calamine
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.prose.words import count, listing
from clusterlab.reading.cells import END, NO_RESULT, Cell, Grid, Rows, as_text, check_cells
from clusterlab.reading.content import not_a_table

MAX_UNPACKED = 200 * 2**20
# A cell of an xlsx sheet that holds something, with its place and, if it has no result, its formula.
FILLED = re.compile(
    rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)(?:<f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>)?'
)
HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) (?=[^>]*\bhidden="(?:1|true)")([^>]*)>')
ODS_HIDDEN = re.compile(rb'visibility="(?:collapse|filter)"')
WORD_DOCUMENT = "WordDocument".encode("utf-16-le")  # the name of a part of every .doc
ODS_PART = re.compile(
    rb"<table:(table|table-row|table-column|(?:covered-)?table-cell)(?=[ />])([^>]*)>"
)

Place = tuple[int, int]  # a row and a column, from 0
Merged = tuple[Place, Place]  # the first cell and the last
SheetRows = dict[int, list[Cell]]


@dataclass
class Outline:
    """What a sheet's own XML tells, before the sheet is loaded."""

    shape: tuple[int, int] = (0, 0)
    unsaved: dict[Place, str] = field(default_factory=dict)  # formulas with no result
    merged: list[Merged] | None = None  # for ods, whose merged cells calamine does not give
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


def read_workbook(content: bytes, sheet: str | int | None, with_hidden: bool) -> Grid:
    """The reader sets aside room for a sheet's whole span, so that is measured first."""
    try:
        is_zipped = content.startswith(b"PK")
        outlines = _outlines(zipfile.ZipFile(io.BytesIO(content))) if is_zipped else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        shapes = _shapes(book, outlines)
        sheet = _chosen(book, shapes, sheet)
        check_cells(math.prod(shapes[sheet]))
        outline = outlines.get(sheet, Outline())
        cells = book.get_sheet_by_name(sheet, load_merged_cells=outline.merged is None)
        rows = _rows(cells, outline)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        if WORD_DOCUMENT in content:
            raise not_a_table("a Word document") from None
        raise InputError(
            f"Cannot open this as a workbook ({error}). If it has a password or is damaged, save a plain copy."
        ) from None
    _, left = cells.start or (0, 0)
    lines, columns = _hidden(rows, outline, left)
    hidden = _in_words(rows, lines, columns)
    if (lines or columns) and not with_hidden:
        rows = {
            line: [cell for j, cell in enumerate(row) if j not in columns]
            for line, row in rows.items()
            if line not in lines
        }
    return Grid(Rows.of(_filled(rows)), sheet=sheet, sheets=tuple(shapes), hidden=hidden)


def _filled(rows: SheetRows) -> SheetRows:
    return {line: row for line, row in rows.items() if row.count("") < len(row)}


def _hidden(rows: SheetRows, outline: Outline, left: int) -> tuple[set[int], set[int]]:
    """The lines and the columns that the sheet hides. `left` is the first column of the rows."""
    last_line = max(rows, default=0)
    width = max(map(len, rows.values()), default=0)
    lines = {
        i + 1 for run in outline.hidden_rows for i in range(run.start, min(run.stop, last_line))
    }
    columns = {j for j in range(width) if any(j + left in run for run in outline.hidden_columns)}
    return lines & _filled(rows).keys(), columns


def _in_words(rows: SheetRows, lines: set[int], columns: set[int]) -> str:
    headings = []
    for j in sorted(columns):
        cells = (row[j] for row in rows.values() if j < len(row) and row[j] != "")
        headings += [repr(as_text(top)) for top in islice(cells, 1)]
    parts = []
    if lines:
        parts.append(f"{count(len(lines), 'row')} (line {listing(sorted(lines))})")
    if headings:
        parts.append(f"{count(len(headings), 'column')} ({listing(headings)})")
    return listing(parts)


def _shapes(book: CalamineWorkbook, outlines: dict[str, Outline]) -> dict[str, tuple[int, int]]:
    """Of the sheets that have any cells."""
    shapes = {}
    for name in book.sheet_names:
        if name in outlines:
            shapes[name] = outlines[name].shape
        else:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            shapes[name] = sheet.height, sheet.width
    return {name: shape for name, shape in shapes.items() if min(shape) > 0}


def _chosen(
    book: CalamineWorkbook, shapes: dict[str, tuple[int, int]], sheet: str | int | None
) -> str:
    if sheet is None:
        # A hidden sheet, or one of notes in a single column, is not a rival.
        visible = calamine.SheetVisibleEnum.Visible
        shown = [each.name for each in book.sheets_metadata if each.visible == visible]
        tables = [name for name in shapes if name in shown and min(shapes[name]) > 1] or [*shapes]
        if len(tables) > 1:
            question = f"Which sheet? This workbook has {listing(map(repr, tables), 12)}."
            raise Ambiguity(question, *(Remedy(name, "sheet", name) for name in tables))
        sheet = tables[0] if tables else None
    elif isinstance(sheet, int) and 0 <= sheet < len(book.sheet_names):
        sheet = book.sheet_names[sheet]
    if not isinstance(sheet, str) or sheet not in shapes:
        raise InputError(
            f"No cells in sheet {sheet!r}. Sheets with cells: {listing(shapes, 12) or 'none'}."
        )
    return sheet


def _rows(sheet: CalamineSheet, outline: Outline) -> SheetRows:
    top, left = sheet.start or (0, 0)
    stored: Sequence[Sequence[object]] = sheet.to_python(preserve_errors=True)
    rows = {i: [*map(_cell, row)] for i, row in enumerate(stored, top) if row.count("") < len(row)}
    merged = sheet.merged_cell_ranges if outline.merged is None else outline.merged
    for (i, j), (last, _) in merged:
        if i in rows and 0 <= j - left < sheet.width:  # a merged label holds for each of its rows
            for below in range(i + 1, min(last + 1, top + sheet.height)):
                if below in rows:
                    rows[below][j - left] = rows[i][j - left]
    for (i, j), formula in outline.unsaved.items():
        if i in rows and j >= left:
            rows[i] += [""] * (j - left + 1 - len(rows[i]))
            rows[i][j - left] = f"{NO_RESULT}{formula}"
    return {i + 1: row for i, row in rows.items()}


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, CellError):
        return value.value
    return str(value).replace(END, "").strip()


def _outlines(archive: zipfile.ZipFile) -> dict[str, Outline]:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise InputError(
            f"The workbook unpacks to over {MAX_UNPACKED >> 20} MB. Save the one sheet as CSV."
        )
    names = archive.namelist()
    if "content.xml" in names and b":spreadsheet" in (ods := archive.read("content.xml")):
        return _ods_outlines(ods)
    if "xl/workbook.xml" not in names:
        document = "word/document.xml" in names or "content.xml" in names
        raise not_a_table("a Word document or the like" if document else "a zip of other files")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "").lstrip("/") for link in links}
    outlines = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
        xml = archive.read("xl/" + part.removeprefix("xl/"))
        if cells := FILLED.findall(xml):
            columns = {letters: _column(letters) for letters in {cell[0] for cell in cells}}
            lines = [int(cell[1]) for cell in cells]
            places = columns.values()
            shape = max(lines) - min(lines) + 1, max(places) - min(places) + 1
            unsaved = {(int(i) - 1, columns[j]): f.decode() for j, i, f in cells if f}
            outlines[sheet.get("name", "")] = _with_hidden(Outline(shape, unsaved), xml)
    return outlines


def _with_hidden(outline: Outline, xml: bytes) -> Outline:
    for kind, attributes in HIDDEN.findall(xml) if b"hidden=" in xml else ():
        numbers = [int(each) for each in re.findall(rb'\b(?:r|min|max)="(\d+)"', attributes)]
        if numbers:
            runs = outline.hidden_rows if kind == b"row" else outline.hidden_columns
            runs.append(range(min(numbers) - 1, max(numbers)))
    return outline


def _column(letters: bytes) -> int:
    """A is 0, Z is 25 and AA is 26."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def _ods_outlines(content: bytes) -> dict[str, Outline]:
    outlines = {}
    outline = Outline()
    merged: list[Merged] = []
    row = column = 0
    for kind, attributes in (part.groups() for part in ODS_PART.finditer(content)):
        repeats = re.search(rb'-repeated="(\d+)"', attributes)
        times = int(repeats[1]) if repeats else 1
        if kind == b"table" and (name := re.search(rb':name="([^"]*)"', attributes)):
            row = column = 0
            merged = []
            title = html.unescape(name[1].decode(errors="replace"))
            outlines[title] = outline = Outline(merged=merged)
        elif kind == b"table-column":
            if ODS_HIDDEN.search(attributes):
                outline.hidden_columns.append(range(column, column + times))
            column += times
        elif kind == b"table-row":
            if ODS_HIDDEN.search(attributes):
                outline.hidden_rows.append(range(row, row + times))
            row, column = row + times, 0
        else:
            if span := re.search(rb'rows-spanned="(\d+)"', attributes):
                merged.append(((row - 1, column), (row - 2 + int(span[1]), column)))
            column += times
            if b"value-type" in attributes or b"formula" in attributes:
                outline.shape = row, max(column, outline.shape[1])
    check_cells(sum(math.prod(each.shape) for each in outlines.values()))  # all are loaded together
    return outlines
