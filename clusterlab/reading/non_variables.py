"""Columns of numbers that are not variables: identifiers, labels, coordinates and sums.

A heading alone proves nothing. Either the values agree with it, or they match in a way that
chance would not give.
"""

import re
from collections.abc import Sequence

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.reading import headings as hints
from clusterlab.reading.columns import MIN_PATTERN, Column, rounding, side_by_side
from clusterlab.reading.headings import ends_in_number, is_identifier, says_only

IDENTIFIER = "it is an identifier"
LABEL = "it holds codes for labels"
DATES = "it holds dates"
COORDINATE = "it is a coordinate"
SUM = "it is a sum of other columns"

FOUR_FIGURES = 1000  # as dates, grid references and serial numbers have
SERIAL_SPAN = 0.01  # serial numbers differ by less than this share of their size
TOP_RATING = 5  # five ratings may be 1, 2, 3, 4, 5 by chance
FULL_CIRCLE = 360
MAX_SEARCHED = 400  # columns, up to which every run of them is tried as a sum
ROWS_SEARCHED = 50  # enough to find a sum, which is then checked on all
MIN_SUMMED = 3  # rows that really add something up
TELLING = 10  # a sum must vary by so many times its rounding error, or anything would match it


def non_variables(columns: Sequence[Column]) -> dict[int, str]:
    """The reason, by each column's place."""
    reasons = dict.fromkeys(_coordinates(columns), COORDINATE)
    for column in columns:
        if _is_identifier(column):
            reasons[column.place] = IDENTIFIER
        elif column.whole and says_only(column.heading, hints.LABELS):
            reasons[column.place] = LABEL
        elif column.whole and _holds_dates(column):
            reasons[column.place] = DATES
    rest = [column for column in columns if column.place not in reasons]
    return reasons | dict.fromkeys(_sums(rest), SUM)


def _is_identifier(column: Column) -> bool:
    first = column.place == 0
    if first and is_identifier(column.heading):
        return True
    if not column.whole:
        return False
    only_a_numbering = says_only(column.heading, hints.NUMBERINGS)  # or a count, as Rings is
    if column.heading and is_identifier(column.heading) and not only_a_numbering:
        return True
    headed_as_numbers = bool(column.words & hints.NUMBERINGS)
    enough_rows = len(column.values) >= MIN_PATTERN
    if (headed_as_numbers or (first and enough_rows)) and _holds_serial_numbers(column):
        return True
    could_be_ratings = not first and len(column.values) <= TOP_RATING
    numbers_rows = enough_rows and not could_be_ratings and _numbers_the_rows(column)
    return numbers_rows or _is_zero_padded(column)


def _holds_serial_numbers(column: Column) -> bool:
    close_together = np.ptp(column.recorded) < SERIAL_SPAN * column.lowest
    return bool(column.lowest >= FOUR_FIGURES and close_together and column.never_repeats)


def _is_zero_padded(column: Column) -> bool:
    return bool(re.search(r"(?m)^0\d+$", "\n".join(map(str, column.cells[:ROWS_SEARCHED]))))


def _numbers_the_rows(column: Column) -> bool:
    steps = np.diff(column.values)
    # A heading of 1 above 2, 3, 4 is the number of its own line.
    start = int(column.heading) + 1 if column.heading in ("0", "1") else 1
    if column.values[0] in (0, 1, start) and (steps == 1).all():
        return True
    # Under such a heading they may start anywhere, and skip the observations that were lost.
    return bool(column.place == 0 and ends_in_number(column.heading) and (steps > 0).all())


def _holds_dates(column: Column) -> bool:
    if "date" in column.words and column.lowest >= FOUR_FIGURES:
        return True
    return bool(column.words & {"year", "yr"} and np.isin(column.recorded, hints.YEARS).all())


def _coordinates(columns: Sequence[Column]) -> list[int]:
    """It takes a pair, since Long alone is a length. A table of nothing else is a map to cluster."""

    def angles(vocabulary: frozenset[str]) -> list[int]:
        headed = (column for column in columns if column.words & vocabulary)
        return [column.place for column in headed if abs(column.recorded).max() <= FULL_CIRCLE]

    latitudes = angles(hints.LATITUDES)
    longitudes = angles(hints.LONGITUDES)
    places = latitudes + longitudes if len(latitudes) == len(longitudes) == 1 else []
    on_a_grid = (column for column in columns if column.words & hints.GRID_REFERENCES)
    places += [column.place for column in on_a_grid if column.lowest >= FOUR_FIGURES]
    others = (each for each in columns if each.place not in places and not _is_identifier(each))
    return places if any(others) else []


def _sums(columns: Sequence[Column]) -> list[int]:
    """Those that add up a run of others, or all the others, in every row."""
    if len(columns) < 3:
        return []
    values = side_by_side(columns)
    sample = values[:ROWS_SEARCHED]
    whole = all(column.whole for column in columns)
    slack = np.zeros(len(columns)) if whole else rounding(sample).min(axis=0)
    found = []
    for j, parts in _likely_parts(sample, slack):
        place = columns[j].place
        if place not in found and _adds_up(values[:, j], values[:, parts], slack[j]):
            found.append(place)
    return found


def _likely_parts(sample: Floats, slack: Floats) -> list[tuple[int, list[int]]]:
    """Columns with the parts that they may sum, going by the columns' own totals."""
    totals = sample.sum(axis=0)
    everyone = np.arange(len(totals))
    allowed = len(sample) * slack * np.sqrt(len(totals)) + 1e-9 * abs(totals)
    others = sample.sum(axis=1, keepdims=True) - sample
    row_error = slack * (1 + np.sqrt(len(totals))) + 1e-9 * abs(sample)
    everything = np.flatnonzero((abs(others - sample) <= row_error).all(axis=0))
    likely = [(int(j), np.delete(everyone, j).tolist()) for j in everything[:MAX_SEARCHED]]
    if len(totals) > MAX_SEARCHED:
        return likely
    ends = np.append(0, totals.cumsum())
    runs = ends[None] - ends[:, None]
    for j in np.flatnonzero(_varies_enough(sample, slack)):
        starts, stops = np.nonzero(abs(runs - totals[j]) <= allowed[j])
        apart = (stops - starts > 1) & ((j < starts) | (j >= stops))
        # The largest value must be matched too, which rules out most at a glance.
        top = np.append(0, sample[sample[:, j].argmax()].cumsum())
        apart &= abs(top[stops] - top[starts] - sample[:, j].max()) <= allowed[j] / len(sample)
        likely += [
            (int(j), [*range(a, b)]) for a, b in zip(starts[apart], stops[apart], strict=True)
        ]
    return likely


def _varies_enough(values: Floats, slack: Floats | float) -> Floats:
    """Counts are exact, but small ones match by chance as readily as rounded values do."""
    return np.ptp(values, axis=0) > TELLING * np.where(slack, slack, 0.5)


def _adds_up(total: Floats, parts: Floats, slack: float) -> bool:
    error = slack * (1 + np.sqrt(parts.shape[1])) + 1e-9 * abs(total)
    summed_rows = (abs(parts) > error[:, None]).sum(axis=1) > 1
    if summed_rows.sum() < MIN_SUMMED or not _varies_enough(total, slack):
        return False
    return bool((abs(parts.sum(axis=1) - total) <= error).all())
