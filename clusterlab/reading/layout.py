"""Stage 3: where the table is in the grid: its headings, its units and its rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.errors import Ambiguity, InputError, Remedy, yes_or_no
from clusterlab.prose.words import listing
from clusterlab.reading.cells import (
    Cell,
    Cells,
    Grid,
    Rows,
    as_text,
    check_cells,
    distinct,
    plain_texts,
    quoted,
)
from clusterlab.reading.columns import YEARS
from clusterlab.reading.numerals import is_missing, is_number, is_numeric, is_quantity
from clusterlab.reading.options import Options
from clusterlab.tables.cores import strictly_in_order

UNIT = re.compile(r"[\[(]?([^\d\[\]()]{1,12}[23]?)[\])]?")
ENOUGH_CELLS = (
    12  # filled cells, which are enough to tell numbers from text while the table is sought
)
MAX_HEADING_LINE = 2000
NEARLY_FULL = 0.67  # of the cells that most rows fill: a row with fewer may be a title
# Padding the short rows may make a table so many times as large, and so many cells more.
MAX_PADDING, FREE_PADDING = 10, 1000
NO_ROWS = "There are headings here, but no rows of values under them."

MOTHUR = {"label": "ignored", "Group": "label", "numOtus": "ignored"}
PAST_LABELS = ("Group", "Nominal", "String")
# The columns that Qualtrics adds to the answers, besides ResponseId.
QUALTRICS = {
    *("StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)"),
    *("Finished", "RecordedDate", "RecipientLastName", "RecipientFirstName", "RecipientEmail"),
    *("ExternalReference", "LocationLatitude", "LocationLongitude", "DistributionChannel"),
    "UserLanguage",
}
QUALTRICS_NO_ID = re.compile(r"(?i).*(response ?id|importid| )")  # a real ID is one word
ORANGE_TYPES = dict.fromkeys(["c", "continuous"], "measurement")
ORANGE_TYPES |= dict.fromkeys(["d", "discrete", "s", "string", "t", "time"], "label")
ORANGE_FLAGS = {"": "", "class": "label", "c": "label"}
ORANGE_FLAGS |= dict.fromkeys(["meta", "m", "ignore", "i", "weight", "w"], "ignored")


@dataclass(frozen=True, kw_only=True)
class Layout:
    typed_headings: list[str]
    units: list[str]
    rows: Rows
    places: Mapping[int, int]  # each line's place under the headings, from 1
    top: int  # the line of headings
    notes: list[str]
    labelling: dict[int, Cells] = field(default_factory=dict)  # rows of units or second headings
    declared: Mapping[int, str] = field(default_factory=dict)  # roles that the file itself gives
    headings: Sequence[str] = ()  # none is blank, and none is repeated
    kept: Collection[int] = ()  # the lines that the user asked for
    dropped: Collection[int] = ()  # and those that the user left out


def find_layout(grid: Grid, options: Options) -> Layout:
    header = options.header
    if header is not None and type(header) is not int:
        header = yes_or_no("header", header)
    layout = _find_table(grid, header, options.keep_rows)
    if options.transpose is not None and yes_or_no("transpose", options.transpose):
        layout = _transposed(layout, headed=header is not False)

    notes = list(layout.notes)
    filled_in = [heading or f"column {j}" for j, heading in enumerate(layout.typed_headings, 1)]
    headings = distinct(filled_in, "headings", notes)
    _check_headings(options, headings)
    kept = _lines_of(options.keep_rows, layout.rows)
    dropped = _lines_of(options.drop_rows, layout.rows)
    return replace(layout, headings=headings, notes=notes, kept=kept, dropped=dropped)


def _find_table(grid: Grid, header: bool | int | None, kept: Collection[str | int]) -> Layout:
    """`header` may be the line of headings. A line in `kept` is never taken for units."""
    if len(grid.rows) < 2:
        raise InputError("There is no table here: it needs a row of headings and rows of values.")
    dialect = _dialect_of(_squared(grid.rows))
    labelling = {line: dialect.rows[line] for line in dialect.descriptions if line not in kept}
    rows = dialect.rows.without(labelling)
    notes = [f"This is a file from {dialect.program}."] if dialect.program else []
    if labelling:
        notes.append(f"Set aside, as it describes the columns: {quoted(grid.rows, [*labelling])}.")
    numeric = _numeric_columns(rows)

    if type(header) is int and header not in rows:
        raise InputError(f"Line {header} is empty, so it cannot hold the headings.")
    top = header if type(header) is int else _heading_line(rows, numeric, header)
    if header is False:
        top = min([top, *(line for line in kept if isinstance(line, int) and line in rows)])
    if titles := list(takewhile(lambda line: line < top, rows)):
        notes.append(f"Set aside above the table: {quoted(rows, titles)}.")
    body = rows.without(titles)
    if header is False:
        headings = [f"v{j + 1}" for j in range(len(rows[top]))]
    else:
        body = body.without([top])
        headings = _with_corner(rows[top].texts, grid, top, body)

    line = next(iter(body), 0)
    may_label = header is not False and line not in kept
    if body and may_label and (joined := _with_subheadings(headings, body[line].texts, numeric)):
        notes.append(f"Line {line} was read as a second row of headings.")
        headings = joined
        labelling[line] = body[line]
        body = body.without([line])
    line = next(iter(body), 0)
    units = _units(body[line].texts, numeric) if body and line not in kept else []
    if units:
        stated = dict.fromkeys(filter(None, (units[j] for j in numeric)))
        notes.append(f"Line {line} was read as units: {listing(stated)}.")
        labelling[line] = body[line]
        body = body.without([line])
    if not body:
        raise InputError(NO_ROWS)

    first_line = next(iter(body))
    last_above = max(takewhile(lambda line: line < first_line, grid.rows), default=0)
    return Layout(
        typed_headings=headings,
        units=units or [""] * len(headings),
        rows=body,
        places=_places(body, top - 1 if header is False else last_above, grid.continued),
        top=top,
        notes=notes,
        labelling=labelling,
        declared=dialect.roles,
    )


def _places(body: Rows, last_above: int, continued: Sequence[int]) -> dict[int, int]:
    """Counted as a spreadsheet shows them, so that an empty or hidden row has its place too."""
    lines = np.append(last_above, body.lines)
    shown_as = lines - np.searchsorted(continued, lines, side="right")
    return dict(zip(body, (shown_as[1:] - shown_as[0]).tolist(), strict=True))


def _squared(rows: Rows) -> Rows:
    """All of the same length, with no wholly empty column."""
    cells = int(rows.lengths.sum())
    check_cells(cells)
    if rows.lengths.min() == rows.filled.max() == rows.width:
        return rows
    _, columns = rows.filled_cells()
    used = np.flatnonzero(np.bincount(columns))
    if len(used) * len(rows) > MAX_PADDING * cells + FREE_PADDING:
        longest = rows.lines[rows.lengths.argmax()]
        raise InputError(f"Line {longest} is far longer than the others.")
    return rows.with_columns(used)


def _numeric_columns(rows: Rows) -> list[int]:
    lower = rows.where(slice(len(rows) // 3, None))  # clear of any titles
    return [j for j, cells in enumerate(lower.columns) if is_numeric(cells, ENOUGH_CELLS)]


def _heading_line(rows: Rows, numeric: list[int], header: bool | int | None) -> int:
    """The fullest row above the first row of values; or that row itself, if there is none."""
    rows = rows.where(slice(MAX_HEADING_LINE))
    filled = dict(zip(rows, rows.filled.tolist(), strict=True))
    usual = sorted(filled.values())[len(rows) * 3 // 4]
    measured = [j for j in numeric if j] or numeric  # the first column may be names

    def has_values(line: int) -> bool:
        cells = [cell for cell in rows[line][np.array(measured, int)] if not is_missing(cell)]
        mostly_numbers = bool(cells) and 2 * sum(map(is_quantity, cells)) >= len(cells)
        return mostly_numbers and filled[line] > NEARLY_FULL * usual and not is_comment(rows[line])

    def fullness(line: int) -> tuple[bool, int]:
        """An empty corner counts as full. A comment is headings only if nothing else is."""
        row = rows[line]
        return not is_comment(row), (row[1:] or row).filled

    with_values = list(islice(filter(has_values, rows), 2))
    first = with_values[0] if with_values else min(rows)
    if header is False:
        return first
    above = [line for line in rows if not with_values or line < first]
    above = [line for line in above if 2 * filled[line] >= usual and fullness(line)[1]]
    if above:
        return max(above, key=fullness)  # the first of equals, since units come below headings
    are_years = [_are_years(rows[line].texts, measured) for line in with_values]
    years_head_columns = are_years == [True, False]
    if header is None and rows[first][0] != "" and not years_head_columns:
        example = listing(rows[first].texts, 5)
        question = f"Is line {first} ({example}) a row of headings? It holds numbers."
        remedies = Remedy("Headings", "header", True), Remedy("Values", "header", False)
        raise Ambiguity(question, *remedies)
    return first


def _are_years(row: list[str], measured: list[int]) -> bool:
    """Whether its numbers are years in order, which head columns."""
    texts = [row[j] for j in measured]
    if len(texts) < 2 or not all(map(str.isdecimal, texts)):
        return False
    numbers = np.array(texts, float)
    return strictly_in_order(numbers) and bool(np.isin(numbers, YEARS).all())


def _with_corner(headings: list[str], grid: Grid, top: int, body: Rows) -> list[str]:
    """The row names may have no heading. Between commas, the extra cell is more likely to
    come from a decimal comma."""
    one_short = (lengths_in_file(grid, body) == len(grid.rows[top]) + 1).all()
    if one_short and not headings[-1] and grid.separator != ",":
        return ["", *headings[:-1]]
    return headings


def lengths_in_file(grid: Grid, rows: Rows) -> Ints:
    """The numbers of cells that the rows had before they were given one length."""
    return grid.rows.lengths[grid.rows.lines.searchsorted(rows.lines)]


def _with_subheadings(headings: list[str], row: list[str], numeric: list[int]) -> list[str]:
    """Under merged or repeated headings, a row with no name or no numbers finishes them."""
    different = set(headings[1:]) - {""}
    if len(different) == len(headings) - 1:
        return []
    only_words = numeric and not any(map(is_number, row))
    if "" in row[1:] or not (only_words or row[0] in ("", headings[0])):
        return []
    joined = [headings[0] or row[0]]
    upper = ""
    for heading, cell in zip(headings[1:], row[1:], strict=True):
        upper = heading or upper
        joined.append(upper if cell == upper else f"{upper} {cell}".strip())
    return joined


def _units(row: list[str], numeric: list[int]) -> list[str]:
    """One for each column, if this is a row of units."""
    cells = [row[j] for j in numeric if not is_missing(row[j])]
    if not cells or not all(UNIT.fullmatch(cell) and cell != "+" for cell in cells):
        return []
    return [match[1] if (match := UNIT.fullmatch(cell)) else "" for cell in row]


def is_comment(row: Cells) -> bool:
    return as_text(row[0]).startswith(("# ", "//"))


def _transposed(layout: Layout, headed: bool) -> Layout:
    """Each column becomes a row, whose line is the column's number."""
    pairs = zip(layout.typed_headings, layout.rows.columns, strict=True)
    columns = [(heading, *cells) for heading, cells in pairs]
    if _names_the_variables(columns, headed):
        variables = list(map(as_text, columns[0][1:]))
        others = list(range(1, len(columns)))
    else:
        variables = [f"v{place}" for place in layout.places.values()]
        others = list(range(len(columns)))

    # Columns of text describe the variables, so they do not become observations.
    observed = [j for j in others if is_numeric(columns[j][1:], ENOUGH_CELLS)] or others
    if not observed:
        raise InputError("On its side, this table has headings but no rows of values.")
    notes = list(layout.notes)
    if describing := sorted(set(others) - set(observed)):
        names = listing(layout.typed_headings[j] for j in describing)
        notes.append(f"These columns describe the variables, so they were set aside: {names}.")

    start = 0 if headed else 1  # with no headings, the observations have no names
    header = ["", *variables][start:]
    return Layout(
        typed_headings=header,
        units=[""] * len(header),
        rows=Rows.of({j + 1: columns[j][start:] for j in observed}),
        places={j + 1: j + 1 - others[0] for j in observed},
        top=layout.top,
        notes=notes,
    )


def _names_the_variables(columns: list[tuple[Cell, ...]], headed: bool) -> bool:
    """Whether the first column does. One of numbers may be an observation like the next."""
    heading, *cells = columns[0]
    if len(columns) == 1 or not is_numeric(cells):
        return True
    stem, next_stem = (re.sub(r"\d", "", as_text(column[0])) for column in columns[:2])
    return headed and (not heading or stem != next_stem)


def _check_headings(options: Options, headings: list[str]) -> None:
    known = set(headings)
    for name in [*options.keep, *options.not_measured, *options.thousands, options.depth]:
        if isinstance(name, str) and name not in known:
            choices = listing(headings, 20)
            raise InputError(f"No column is headed {name!r}. The headings are {choices}.")


def _lines_of(chosen: Collection[str | int], rows: Rows) -> set[int]:
    """Rows are chosen by line, or by a name in the first column that has it."""
    lines = {each for each in chosen if isinstance(each, int)}
    for name in set(chosen) - lines:
        for cells in rows.columns:
            names = zip(rows, plain_texts(cells), strict=True)
            if found := {line for line, text in names if text == name}:
                break
        else:
            raise InputError(f"No row is named {name!r}.")
        lines |= found
    return lines


@dataclass(frozen=True)
class Dialect:
    """Some programs' files say what each column is: mothur's, PAST's, Qualtrics' and Orange's."""

    rows: Rows
    program: str = ""
    roles: dict[int, str] = field(default_factory=dict)  # by each column's place
    descriptions: Sequence[int] = ()  # the lines that only describe the columns


def _dialect_of(rows: Rows) -> Dialect:
    lines = list(islice(rows, 3))
    if len(lines) == 3:
        for recognize in (_mothur, _past, _qualtrics, _orange):
            if dialect := recognize(rows, lines):
                return dialect
    return Dialect(rows)


def _mothur(rows: Rows, lines: list[int]) -> Dialect | None:
    if list(rows[lines[0]][:3]) != list(MOTHUR):
        return None
    return Dialect(rows, "mothur", dict(enumerate(MOTHUR.values())))


def _past(rows: Rows, lines: list[int]) -> Dialect | None:
    """The first line has the types. Every other starts with a colour and a symbol."""
    types = rows[lines[0]]
    if types[0] != ":" or len(types) <= 3:
        return None
    roles = {j: "label" for j, kind in enumerate(types[2:]) if kind in PAST_LABELS}
    table = rows.with_columns(range(2, rows.width))
    return Dialect(table, "PAST", roles, lines[:1])


def _qualtrics(rows: Rows, lines: list[int]) -> Dialect | None:
    """Under the headings come the questions in words, and then Qualtrics' codes for them."""
    headings = rows[lines[0]]
    roles = {j: "ignored" for j, heading in enumerate(headings) if heading in QUALTRICS}
    if "ResponseId" not in headings or not roles:
        return None
    ids = {line: str(rows[line][headings.index("ResponseId")]) for line in lines[1:]}
    descriptions = [line for line, cell in ids.items() if QUALTRICS_NO_ID.match(cell)]
    return Dialect(rows, "Qualtrics", roles, descriptions)


def _orange(rows: Rows, lines: list[int]) -> Dialect | None:
    """Under the headings come the types, and then the flags."""
    types, flags = rows[lines[1]], rows[lines[2]]
    # A discrete column may list its values in place of its type.
    roles = [ORANGE_TYPES.get(str(cell), "label" if " " in str(cell) else "") for cell in types]
    if not all(roles) or not ("measurement" in roles or set(types) <= set(ORANGE_TYPES)):
        return None
    if set(flags) <= set(ORANGE_FLAGS):
        roles = [ORANGE_FLAGS[str(flag)] or role for flag, role in zip(flags, roles, strict=True)]
        return Dialect(rows, "Orange", dict(enumerate(roles)), lines[1:])
    flags_are_blank = lines[2] > lines[1] + 1
    if flags_are_blank:
        return Dialect(rows, "Orange", dict(enumerate(roles)), lines[1:2])
    return None
