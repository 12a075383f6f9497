"""A column's cells as numbers, with a question wherever a person would have one."""

import re
from collections.abc import Sequence

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, Remedy, yes_or_no
from clusterlab.reading import numbers
from clusterlab.reading.cells import UNWORKED, Cell, as_text
from clusterlab.reading.headings import unit_in
from clusterlab.reading.options import Options

NO_VALUE = (-99, -999, -9999)
BELOW_LIMIT = {"half": "Use half the limit", "zero": "Use zero", "missing": "Treat them as missing"}
READ_AS = {"half": ("half that limit", 0.5), "zero": ("0", 0), "missing": ("missing", np.nan)}


class CodeNote(str):
    """A note that a number was taken for a code, so that the workbench can offer to undo that."""


def column_values(
    cells: Sequence[Cell], heading: str, mark: str, options: Options, notes: list[str]
) -> tuple[Floats, str]:
    """The numbers and their unit. A cell that is no number becomes infinity, for `refusal` to name."""
    mark = numbers.OTHER[mark] if heading in options.thousands else mark
    values, unit = None if options.blanks else numbers.plain_numbers(cells, mark), ""
    if values is None:
        blanked = ["" if as_text(cell) in options.blanks else cell for cell in cells]
        cells, unit = numbers.without_unit(blanked, unit_in(heading))
        unit = "" if unit == unit_in(heading) else unit  # an axis would name it twice
        values = np.array([_value(cell, mark, options.below_limit) for cell in cells])
        for cell in cells:
            grouped = isinstance(cell, str) and numbers.OTHER[mark] in cell
            if grouped and (value := numbers.parse(cell, mark)):
                notes.append(f"In {heading!r}, {cell} was read as {value:.12g}.")
                break
        if options.below_limit and any(numbers.LIMIT.fullmatch(str(cell)) for cell in cells):
            way = READ_AS[options.below_limit][0]
            notes.append(f"In {heading!r}, values below a detection limit were read as {way}.")
    if yes_or_no("missing_codes", options.missing_codes) and np.fmin.reduce(values) <= NO_VALUE[0]:
        codes = np.isin(values, NO_VALUE)
        if (codes := codes & (values < 10 * np.nanmin(values[~codes], initial=0))).any():
            notes.append(
                CodeNote(f"In {heading!r}, {values[codes][0]:g} was read as a missing value.")
            )
            values[codes] = np.nan
    return values, unit


def _value(cell: Cell, mark: str, below_limit: str | None) -> float:
    limit = numbers.LIMIT.fullmatch(cell) if below_limit and isinstance(cell, str) else None
    value = numbers.parse(limit[1] if limit else cell, mark)
    if value is None:
        return np.inf
    return value * READ_AS[str(below_limit)][1] if limit else value


def refusal(cell: Cell, name: str, heading: str, place: tuple[int, int], mark: str) -> Ambiguity:
    text, where = as_text(cell), f"Row {name!r} (line {place[0]}), column {heading!r} holds"
    if (limit := numbers.LIMIT.fullmatch(text)) and numbers.is_number(limit[1]):
        remedies = [Remedy(label, "below_limit", way) for way, label in BELOW_LIMIT.items()]
        problem = f"{where} {text!r}: a value below a detection limit. What should such values be?"
        return Ambiguity(problem, *remedies, cell=place)
    problem = f"{where} {text[:60]!r}, which is not a number."
    if text.startswith(UNWORKED):
        problem = f"{where} a formula with no saved result. Open the workbook in a spreadsheet and save it."
    elif numbers.is_number(text):
        problem += f" The other numbers use {mark!r} as their decimal mark."
    return Ambiguity(
        f"{problem} Correct the file, or choose another way.",
        Remedy(f"Read {text[:20]} as missing", "blanks", [text]),
        Remedy("The column holds labels", "labels", [heading]),
        Remedy("Ignore the column", "ignore", [heading]),
        Remedy("Leave the row out", "drop_rows", [place[0]]),
        cell=place,
    )


def check_thousands(cells: Sequence[Cell], heading: str) -> None:
    """1,200 beside 950 is doubtful, whatever the commas in other columns mean."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    first = next((cell for cell in texts if "," in cell), "")
    grouped = re.compile(r"[1-9]\d{0,2},\d{3}")
    if grouped.fullmatch(first) and all(grouped.fullmatch(cell) for cell in texts if "," in cell):
        bare = next((cell for cell in texts if re.fullmatch(r"\d{3}", cell)), None)
        if bare and len(first) < 7:
            thousands = Remedy("It marks thousands here", "thousands", [heading])
            question = f"In {heading!r}, {first} stands beside {bare}. Is its comma a decimal mark?"
            raise Ambiguity(question, numbers.COMMA, thousands)
