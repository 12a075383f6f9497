"""A column's cells as numbers, with a question wherever a person would have one."""

import re
from collections.abc import Sequence

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, Remedy
from clusterlab.reading import numbers
from clusterlab.reading.cells import UNWORKED, Cell, as_text
from clusterlab.reading.options import Options

NO_VALUE = (-99, -999, -9999)
BELOW_LIMIT = {"half": "Use half the limit", "zero": "Use zero", "missing": "Treat them as missing"}


def column_values(
    cells: Sequence[Cell], heading: str, mark: str, options: Options, notes: list[str]
) -> tuple[Floats, str]:
    """The numbers and their unit. A cell that is no number becomes infinity, for `refusal` to name."""
    mark = {",": ".", ".": ","}[mark] if heading in options.thousands else mark
    values, unit = None if options.blanks else numbers.plain_numbers(cells, mark), ""
    if values is None:
        cells, unit = numbers.without_unit(
            ["" if as_text(c) in options.blanks else c for c in cells]
        )
        values = np.array([_value(cell, mark, options.below_limit) for cell in cells])
        other = "," if mark == "." else "."
        marked = (c for c in cells if isinstance(c, str) and other in c and numbers.parse(c, mark))
        if example := next(marked, None):
            notes.append(
                f"In {heading!r}, {example} was read as {numbers.parse(example, mark):.12g}."
            )
        if options.below_limit and any(numbers.LIMIT.fullmatch(str(cell)) for cell in cells):
            way = {"half": "as half that limit", "zero": "as 0", "missing": "as missing"}[
                options.below_limit
            ]
            notes.append(f"In {heading!r}, values below a detection limit were read {way}.")
    if heading not in options.keep and np.fmin.reduce(values) <= NO_VALUE[0]:
        codes = np.isin(values, NO_VALUE)
        if (codes := codes & (values < 10 * np.nanmin(values[~codes], initial=0))).any():
            notes.append(f"In {heading!r}, {values[codes][0]:g} was read as a missing value.")
            values[codes] = np.nan
    return values, unit


def _value(cell: Cell, mark: str, below_limit: str | None) -> float:
    limit = numbers.LIMIT.fullmatch(cell) if below_limit and isinstance(cell, str) else None
    value = numbers.parse(limit[1] if limit else cell, mark)
    if value is None:
        return np.inf
    return value * {"half": 0.5, "zero": 0, "missing": np.nan}[str(below_limit)] if limit else value


def refusal(cell: Cell, name: str, heading: str, place: tuple[int, int], mark: str) -> Ambiguity:
    text, where = as_text(cell), f"Row {name!r} (line {place[0]}), column {heading!r} holds"
    if (limit := numbers.LIMIT.fullmatch(text)) and numbers.is_number(limit[1]):
        remedies = [Remedy(label, "below_limit", way) for way, label in BELOW_LIMIT.items()]
        return Ambiguity(
            f"{where} {text!r}: a value below a detection limit. What should such values be?",
            remedies,
            place,
        )
    problem = f"{where} {text[:60]!r}, which is not a number."
    if text.startswith(UNWORKED):
        problem = f"{where} a formula with no saved result. Open the workbook in a spreadsheet and save it."
    elif numbers.is_number(text):
        problem += f" The other numbers use {mark!r} as their decimal mark."
    remedies = [
        Remedy(f"Read {text[:20]} as missing", "blanks", [text]),
        Remedy("The column holds labels", "labels", [heading]),
        Remedy("Ignore the column", "ignore", [heading]),
        Remedy("Leave the row out", "drop_rows", [place[0]]),
    ]
    return Ambiguity(f"{problem} Correct the file, or choose another way.", remedies, place)


def check_thousands(cells: Sequence[Cell], heading: str) -> None:
    """1,200 beside 950 is doubtful, whatever the commas in other columns mean."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    first = next((cell for cell in texts if "," in cell), "")
    grouped = re.compile(r"[1-9]\d{0,2},\d{3}")
    if grouped.fullmatch(first) and all(grouped.fullmatch(cell) for cell in texts if "," in cell):
        bare = next((cell for cell in texts if re.fullmatch(r"\d{3}", cell)), None)
        if bare and len(first) < 7:
            remedies = [
                Remedy("A comma is the decimal mark", "decimal", ","),
                Remedy("It marks thousands here", "thousands", [heading]),
            ]
            raise Ambiguity(
                f"In {heading!r}, {first} stands beside {bare}. Is its comma a decimal mark?",
                remedies,
            )
