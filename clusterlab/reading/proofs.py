"""Columns of numbers that are proved not to be variables, in a table of any kind.

A heading alone proves nothing. Either the values bear it out, or they match in a way that chance
would not give. Each rule returns its reason, or nothing.
"""

import re
from collections.abc import Sequence

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.reading import headings as hints
from clusterlab.reading.columns import Column, rounding, side_by_side
from clusterlab.reading.headings import ends_in_number, is_identifier, says_only

IDENTIFIER = "it is an identifier"
COORDINATE = "it is a coordinate"
SUM = "it is a sum of other columns"

FEWEST_FOR_A_PATTERN = 5  # rows: 1, 2, 3, 4 could be a coincidence
FOUR_FIGURES = 1000  # as dates, grid references and serial numbers have
SERIAL_SPAN = 0.01  # serial numbers differ by less than this share of their size
SURVEY_YEARS = range(1800, 2100)
FULL_CIRCLE = 360
MOST_SEARCHED = 400  # columns, up to which every run of them is tried as a sum
ROWS_SEARCHED = 50  # enough to find a sum, which is then checked on all
FEWEST_SUMMED = 3  # rows that really add something up
TELLING = 10  # a sum must vary by so many times its rounding error, or anything would match it


def proved(columns: Sequence[Column]) -> dict[int, str]:
    """The reason, by each column's place."""
    reasons = dict.fromkeys(coordinates(columns), COORDINATE)
    for column in columns:
        if reason := identifier(column) or row_numbers(column) or label(column):
            reasons[column.place] = reason
    rest = [column for column in columns if column.place not in reasons]
    return reasons | dict.fromkeys(sums(rest), SUM)


def identifier(column: Column) -> str:
    if column.place == 0 and is_identifier(column.heading):
        return IDENTIFIER
    if not column.whole:
        return ""
    only_a_numbering = says_only(column.heading, hints.NUMBERINGS)
    headed_so = column.heading and is_identifier(column.heading) and not only_a_numbering
    numbered = column.words & hints.NUMBERINGS and are_serial(column)
    zero_padded = any(re.fullmatch(r"0\d+", str(cell)) for cell in column.cells[:ROWS_SEARCHED])
    return IDENTIFIER if headed_so or numbered or zero_padded else ""


def are_serial(column: Column) -> bool:
    if not column.whole or column.lowest < FOUR_FIGURES:
        return False
    close_together = np.ptp(column.recorded) < SERIAL_SPAN * column.lowest
    return bool(close_together and column.never_repeats)


def row_numbers(column: Column) -> str:
    if len(column.values) < FEWEST_FOR_A_PATTERN or not column.whole:
        return ""
    steps = np.diff(column.values)
    from_the_start = column.values[0] in (0, 1) and (steps == 1).all()
    # Under such a heading they may start anywhere, and skip the specimens that were lost.
    headed_so = column.place == 0 and ends_in_number(column.heading) and (steps > 0).all()
    return IDENTIFIER if from_the_start or headed_so else ""


def label(column: Column) -> str:
    if not column.whole:
        return ""
    if says_only(column.heading, hints.LABELS):
        return "it holds codes for labels"
    dates = "date" in column.words and column.lowest >= FOUR_FIGURES
    years = column.words & {"year", "yr"} and np.isin(column.recorded, SURVEY_YEARS).all()
    return "it holds dates" if dates or years else ""


def coordinates(columns: Sequence[Column]) -> list[int]:
    """It takes a pair, since Long alone is a length. A table of nothing else is a map to cluster."""

    def angles(vocabulary: frozenset[str]) -> list[int]:
        headed = (column for column in columns if column.words & vocabulary)
        return [column.place for column in headed if abs(column.recorded).max() <= FULL_CIRCLE]

    latitudes = angles(hints.LATITUDES)
    longitudes = angles(hints.LONGITUDES)
    places = latitudes + longitudes if len(latitudes) == len(longitudes) == 1 else []
    on_a_grid = (column for column in columns if column.words & hints.GRID_REFERENCES)
    places += [column.place for column in on_a_grid if column.lowest >= FOUR_FIGURES]
    others = (each for each in columns if each.place not in places and not identifier(each))
    return places if any(others) else []


def sums(columns: Sequence[Column]) -> list[int]:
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
    of_all = np.flatnonzero(abs(totals.sum() - 2 * totals) <= allowed)
    likely = [(int(j), [*np.delete(everyone, j)]) for j in of_all[:MOST_SEARCHED]]
    if len(totals) > MOST_SEARCHED:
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
    if summed_rows.sum() < FEWEST_SUMMED or not _varies_enough(total, slack):
        return False
    return bool((abs(parts.sum(axis=1) - total) <= error).all())
