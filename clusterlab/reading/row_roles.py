"""Stage 5: which rows are observations, and which are remarks or statistics of the others."""

from dataclasses import dataclass
from operator import countOf

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.reading.layout import Layout
from clusterlab.reading.summaries import (
    FOOT,
    STATISTIC,
    summary_rows,
    suspected_rows,
    telling_names,
)
from clusterlab.reading.values import Values

CHOSEN = "you chose"
NO_VALUES = "it holds no values"
SUMMARIZES = "it summarizes other rows"
NAME_COLUMNS = 3  # a summary's word stands in one of the first so many


@dataclass(frozen=True)
class RowRoles:
    aside: dict[int, str]  # the reason, by line
    suspected: list[int]  # lines that may be statistics, about which the user is to be asked
    # Positions in `Values.lines`:
    in_file: Ints  # of the file's own observations, whether or not the user left them out
    wanted: Ints  # of those to be clustered


def assign_rows(layout: Layout, values: Values) -> RowRoles:
    lines = values.lines
    names = telling_names(_names(values))
    no_column = np.full(len(lines), np.nan)  # so that a table of text alone needs no special case
    numbers = np.array([no_column, *values.numbers.values()]).T
    blank = np.isnan(numbers).all(axis=1) & bool(values.numbers)
    numbers[np.isinf(numbers)] = np.nan

    summaries = summary_rows(names, numbers)
    proved = {lines[row]: NO_VALUES for row in _without_labels(values, np.flatnonzero(blank))}
    proved |= {lines[row]: SUMMARIZES for row in summaries}
    suspected = _suspected(layout, values, names, numbers, summaries)
    suspected = [line for line in suspected if line not in layout.kept]

    aside = dict.fromkeys(values.remarks, NO_VALUES)
    aside |= {line: why for line, why in proved.items() if line not in layout.kept}
    aside |= {line: CHOSEN for line in sorted(layout.dropped) if line in layout.rows}
    unsettled = any(line not in aside for line in suspected)
    return RowRoles(
        aside=aside,
        suspected=[line for line in suspected if line not in layout.dropped] if unsettled else [],
        in_file=values.rows_but([*proved, *suspected]),
        wanted=values.rows_but(aside),
    )


def _without_labels(values: Values, rows: Ints) -> list[int]:
    """Of these rows with no number, those with no name, or with only a name and a rare note."""
    if not len(rows):
        return []
    text = {j: cells for j, cells in enumerate(values.cells) if j not in values.numbers}
    labels = [j for j, cells in text.items() if 2 * countOf(cells, "") < len(cells)]

    def has_a_label(row: int) -> bool:
        if not labels or values.cells[labels[0]][row] == "":
            return False
        # Beside NA, a name is an observation whose values are missing.
        says_missing = any(values.cells[j][row] != "" for j in values.numbers)
        return says_missing or any(values.cells[j][row] != "" for j in labels if j)

    return [row for row in rows.tolist() if not has_a_label(row)]


def _names(values: Values) -> list[str]:
    """The first column of text, or else the first column."""
    first_columns = range(min(NAME_COLUMNS, len(values.cells)))
    place = next((j for j in first_columns if j not in values.numbers), 0)
    if place == 0:
        return list(map(str, values.cells[0]))
    pairs = zip(values.cells[place], values.cells[0], strict=True)
    return [str(name or first) for name, first in pairs]


def _suspected(
    layout: Layout, values: Values, names: dict[int, str], numbers: Floats, summaries: list[int]
) -> list[int]:
    """A block at the foot, apart from the table, is suspected as a whole."""
    lines = values.lines
    foot_starts = max(len(lines) - FOOT, len(lines) // 2, 1)
    for start in range(foot_starts, len(lines)):
        places_skipped = layout.places[lines[start]] - layout.places[lines[start - 1]] > 1
        below = (name for row, name in names.items() if row >= start)
        if places_skipped and any(map(STATISTIC.fullmatch, below)):
            return lines[start:]
    return [lines[row] for row in suspected_rows(names, numbers, summaries)]
