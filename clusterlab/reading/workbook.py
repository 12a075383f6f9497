"""From a sheet of an xlsx, xls or ods workbook to a grid of cells."""

import html
import io
import math
import re
import zipfile
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.prose.words import count, listing
from clusterlab.reading.cells import UNWORKED, Cell, Grid, Rows, as_text, check_cells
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


@dataclass
class Survey:
    """What a sheet's own XML tells, before the sheet is loaded."""

    shape: tuple[int, int] = (0, 0)
    unworked: dict[tuple[int, int], str] = field(default_factory=dict)  # formulas with no result
    merged: list[Any] | None = None  # for ods, whose merged cells calamine does not give
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)


def read_workbook(content: bytes, sheet: str | int | None, with_hidden: bool) -> Grid:
    """The reader sets aside room for a sheet's whole span, so that is measured first."""
    try:
        surveys = _surveys(zipfile.ZipFile(io.BytesIO(content))) if content[:2] == b"PK" else {}
        book, shapes = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
        for name in book.sheet_names:
            if min(shape := surveys[name].shape if name in surveys else _shape(book, name)):
                shapes[name] = shape
        sheet = _chosen(book, shapes, sheet)
        check_cells(math.prod(shapes[sheet]))
        survey = surveys.get(sheet, Survey())
        cells = book.get_sheet_by_name(sheet, load_merged_cells=survey.merged is None)
        rows = _rows(cells, survey)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        if WORD_DOCUMENT in content:
            raise not_a_table("a Word document") from None
        raise InputError(
            f"Cannot open this as a workbook ({error}). If it has a password or is damaged, save a plain copy."
        ) from None
    shown, hidden = _as_shown(rows, survey, (cells.start or (0, 0))[1])
    return Grid(rows if with_hidden else shown, sheet=sheet, sheets=tuple(shapes), hidden=hidden)


def _as_shown(rows: Rows, survey: Survey, left: int) -> tuple[Rows, str]:
    """The rows without what the sheet hides, and what that is. `left` is their first column."""
    if not (survey.hidden_rows or survey.hidden_columns):
        return rows, ""
    last_line = max(rows, default=0)
    width = max(map(len, rows.values()), default=0)
    lines = {
        i + 1 for run in survey.hidden_rows for i in range(run.start, min(run.stop, last_line))
    }
    lines &= rows.keys()
    columns = {j for j in range(width) if any(j + left in run for run in survey.hidden_columns)}
    shown = {
        line: [cell for j, cell in enumerate(row) if j not in columns]
        for line, row in rows.items()
        if line not in lines
    }
    tops = (
        next(filter(None, (as_text(row[j]) for row in rows.values() if j < len(row))), "")
        for j in sorted(columns)
    )
    headings = [repr(top) for top in tops if top]
    parts = [f"{count(len(lines), 'row')} (line {listing(sorted(lines))})"] if lines else []
    parts += [f"{count(len(headings), 'column')} ({listing(headings)})"] if headings else []
    filled: Rows = {line: row for line, row in shown.items() if any(cell != "" for cell in row)}
    return filled, listing(parts)


def _shape(book: CalamineWorkbook, name: str) -> tuple[int, int]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    return sheet.height, sheet.width


def _chosen(book: CalamineWorkbook, shapes: dict[str, tuple[int, int]], sheet: Any) -> str:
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


def _rows(sheet: CalamineSheet, survey: Survey) -> Rows:
    top, left = sheet.start or (0, 0)
    cells: list[Any] = sheet.to_python(preserve_errors=True)
    rows = {i: [*map(_cell, row)] for i, row in enumerate(cells, top) if row.count("") < len(row)}
    for (i, j), (last, _) in sheet.merged_cell_ranges if survey.merged is None else survey.merged:
        if i in rows and 0 <= j - left < sheet.width:  # a merged label holds for each of its rows
            for below in range(i + 1, min(last + 1, top + sheet.height)):
                rows.get(below, rows[i])[j - left] = rows[i][j - left]
    for (i, j), formula in survey.unworked.items():
        if i in rows and j >= left:
            rows[i] += [""] * (j - left + 1 - len(rows[i]))
            rows[i][j - left] = f"{UNWORKED}{formula}"
    return {i + 1: row for i, row in rows.items() if any(cell != "" for cell in row)}


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return value.value if isinstance(value, CellError) else str(value).strip()


def _surveys(archive: zipfile.ZipFile) -> dict[str, Survey]:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise InputError(
            f"The workbook unpacks to over {MAX_UNPACKED >> 20} MB. Save the one sheet as CSV."
        )
    names = archive.namelist()
    if "content.xml" in names and b":spreadsheet" in (ods := archive.read("content.xml")):
        return _ods_surveys(ods)
    if "xl/workbook.xml" not in names:
        document = "word/document.xml" in names or "content.xml" in names
        raise not_a_table("a Word document or the like" if document else "a zip of other files")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): link.get("Target", "").lstrip("/") for link in links}
    surveys = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        part = next(parts[value] for key, value in sheet.items() if key.endswith("}id"))
        xml = archive.read("xl/" + part.removeprefix("xl/"))
        if cells := FILLED.findall(xml):
            columns = {letters: _column(letters) for letters in {cell[0] for cell in cells}}
            lines, places = [int(cell[1]) for cell in cells], columns.values()
            shape = max(lines) - min(lines) + 1, max(places) - min(places) + 1
            unworked = {(int(i) - 1, columns[j]): f.decode() for j, i, f in cells if f}
            surveys[sheet.get("name", "")] = _with_hidden(Survey(shape, unworked), xml)
    return surveys


def _with_hidden(survey: Survey, xml: bytes) -> Survey:
    for kind, attributes in HIDDEN.findall(xml) if b"hidden=" in xml else ():
        numbers = [int(each) for each in re.findall(rb'\b(?:r|min|max)="(\d+)"', attributes)]
        if numbers:
            runs = survey.hidden_rows if kind == b"row" else survey.hidden_columns
            runs.append(range(min(numbers) - 1, max(numbers)))
    return survey


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1])) - 1


def _ods_surveys(content: bytes) -> dict[str, Survey]:
    surveys, survey, merged, row, column = {}, Survey(), list[Any](), 0, 0
    for kind, attributes in (part.groups() for part in ODS_PART.finditer(content)):
        repeats = re.search(rb'-repeated="(\d+)"', attributes)
        times = int(repeats[1]) if repeats else 1
        if kind == b"table" and (name := re.search(rb':name="([^"]*)"', attributes)):
            row, column, merged = 0, 0, []
            title = html.unescape(name[1].decode(errors="replace"))
            surveys[title] = survey = Survey(merged=merged)
        elif kind == b"table-column":
            if ODS_HIDDEN.search(attributes):
                survey.hidden_columns.append(range(column, column + times))
            column += times
        elif kind == b"table-row":
            if ODS_HIDDEN.search(attributes):
                survey.hidden_rows.append(range(row, row + times))
            row, column = row + times, 0
        else:
            if span := re.search(rb'rows-spanned="(\d+)"', attributes):
                merged.append(((row - 1, column), (row - 2 + int(span[1]), column)))
            column += times
            if b"value-type" in attributes or b"formula" in attributes:
                survey.shape = row, max(column, survey.shape[1])
    check_cells(sum(math.prod(each.shape) for each in surveys.values()))  # all are loaded together
    return surveys
