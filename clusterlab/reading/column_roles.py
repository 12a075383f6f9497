"""Stage 6: the table's kind, and each column's role. The user's choice always has the last word."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.reading.cells import Cells
from clusterlab.reading.columns import (
    COORDINATE,
    DATES,
    GRID_REFERENCES,
    IDENTIFIER,
    LABEL,
    LABELS,
    LATITUDES,
    LONGITUDES,
    MIN_PATTERN,
    NUMBERINGS,
    SUM,
    SUM_ERROR,
    YEARS,
    Column,
    columns_of,
    ends_in_number,
    is_identifier,
    rounding,
    says_only,
    side_by_side,
)
from clusterlab.reading.kinds import Kind, chosen_kind, judge_kind
from clusterlab.reading.layout import Layout
from clusterlab.reading.numerals import is_missing
from clusterlab.reading.options import Options
from clusterlab.reading.row_roles import RowRoles
from clusterlab.reading.values import Values
from clusterlab.tables.variables import unit_in

EMPTY = "it is empty"
DECLARED = "the file says so"
ABOUT_THE_SAMPLE = "it describes the sample, and is not a count"
MOSTLY_DIFFERENT = 0.5  # the share of a column's values that differ, if it is to give names


FOUR_FIGURES = 1000  # as dates, grid references and serial numbers have
SERIAL_SPAN = 0.01  # serial numbers differ by less than this share of their size
TOP_RATING = 5  # five ratings may be 1, 2, 3, 4, 5 by chance
FULL_CIRCLE = 360
MAX_SEARCHED = 400  # columns, up to which every run of them is tried as a sum
ROWS_CHECKED_FOR_ZEROS = 50  # a column that is padded with zeros shows it early
ROWS_SEARCHED = 50  # enough to find a sum, which is then checked on all
MIN_SUMMED = 3  # rows that really add something up
MIN_VARIATION = (
    10  # a sum must vary by so many times its rounding error, or anything would match it
)


class Role(NamedTuple):
    name: str  # "name", "depth", "measurement", "label" or "ignored"
    why: str = ""  # if the reader chose it


@dataclass(frozen=True)
class ColumnRoles:
    kind: Kind
    roles: list[Role]
    variables: list[Column]  # those that are measured, in the rows that are wanted
    names: int | None  # the place of the column that names the rows
    depth: int | None  # and of the one that orders a core, which may be the same


def assign_columns(layout: Layout, values: Values, rows: RowRoles, options: Options) -> ColumnRoles:
    headings = layout.headings
    in_file = _numeric_columns(layout, values, rows.in_file)
    same_rows = np.array_equal(rows.in_file, rows.wanted)
    wanted = in_file if same_rows else _numeric_columns(layout, values, rows.wanted)
    unmeasured = options.not_measured
    wanted = [column for column in wanted if headings[column.place] not in unmeasured]

    # Leaving something out never turns a sum or a numbering back into a variable.
    aside = non_variables(in_file)
    chosen = chosen_kind(options)
    chosen_depth = None if options.depth is None else headings.index(options.depth)
    kind = judge_kind(in_file, aside, chosen, chosen_depth)
    lost_its_depth = kind.depth is not None and headings[kind.depth] in unmeasured
    if (kind.name == "measurements" or lost_its_depth) and wanted != in_file:
        # What was left out may be all that hid the table's kind.
        aside = non_variables(wanted) | aside
        kind = judge_kind(wanted, aside, chosen, chosen_depth)
    aside |= dict.fromkeys(kind.about_sample, ABOUT_THE_SAMPLE)

    roles = [_role(j, layout, values, aside, options) for j in range(len(headings))]
    depth = None if kind.depth is None or headings[kind.depth] in options.keep else kind.depth
    names = _name_column(layout, values, rows, aside, depth, options)
    if names is not None:
        roles[names] = Role("name", aside.get(names, ""))
    if depth is not None:
        roles[depth] = Role("depth")
    variables = [column for column in wanted if roles[column.place].name == "measurement"]
    return ColumnRoles(kind, roles, variables, names, depth)


def kind_of(table: pd.DataFrame, chosen: str | None) -> Kind:
    """The one `chosen`, or else the one that it was read as, or else by the rules for a file.

    A table that came from no file is not taken for a core, since its rows may be in any order.
    """
    columns = columns_of(table.select_dtypes("number"))
    chosen = chosen or table.attrs.get("kind")
    kind = judge_kind(columns, non_variables(columns), chosen, None)
    return Kind("measurements") if kind.name == "core" and not chosen else kind


def _numeric_columns(layout: Layout, values: Values, rows: Ints) -> list[Column]:
    columns = []
    for j, numbers in values.numbers.items():
        numbers = numbers[rows]
        numbers[np.isinf(numbers)] = np.nan
        if not np.isnan(numbers).all():
            heading = layout.typed_headings[j]
            unit = values.units[j] or unit_in(heading)
            columns.append(Column(j, heading, unit, values.cells[j].taken(rows), numbers))
    return columns


def _role(
    place: int, layout: Layout, values: Values, aside: Mapping[int, str], options: Options
) -> Role:
    heading = layout.headings[place]
    as_numbers = place in values.numbers and heading not in (*options.labels, *options.ignore)
    if as_numbers:
        if place in aside and heading not in options.keep:
            return Role("ignored", aside[place])
        return Role("measurement")
    if all(map(is_missing, values.cells[place])):
        return Role("ignored", EMPTY)
    if heading in options.ignore:
        return Role("ignored")
    if layout.declared.get(place) == "ignored" and heading not in options.labels:
        return Role("ignored", DECLARED)
    return Role("label")


def _name_column(
    layout: Layout,
    values: Values,
    rows: RowRoles,
    aside: Mapping[int, str],
    depth: int | None,
    options: Options,
) -> int | None:
    if isinstance(options.names, str):
        return layout.headings.index(options.names)
    if options.names is not None or len(layout.typed_headings) == 1 or not len(rows.in_file):
        return None
    text = [j for j in range(len(layout.typed_headings)) if j not in values.numbers]
    codes = [j for j, why in aside.items() if why == IDENTIFIER]
    codes += [] if depth is None else [depth]
    candidates = {j: values.cells[j].taken(rows.in_file) for j in sorted({0, *text, *codes})}
    spoken_for = {*options.keep, *options.labels, *options.ignore}
    ranked = _ranked_as_names(candidates, layout.typed_headings, text, codes)
    return next((j for j in ranked if layout.headings[j] not in spoken_for), None)


def _ranked_as_names(
    columns: Mapping[int, Cells],
    header: list[str],
    text: list[int],
    codes: Collection[int],
) -> list[int]:
    """The places of the columns that could name the rows, the best first."""
    variety = {j: _variety(cells) for j, cells in columns.items()}
    headed = [j for j in columns if is_identifier(header[j]) and (header[j] or j == 0)]
    not_row_numbers = [j for j in headed if not _counts_up(columns[j])]
    return [
        *(j for j in not_row_numbers if variety[j] == 1),
        *(j for j in text if j == 0 and variety[j] > MOSTLY_DIFFERENT),
        *(j for j in not_row_numbers if variety[j] > MOSTLY_DIFFERENT),
        *(j for j in [*text, *headed, *sorted(codes)[:1]] if variety[j] == 1),
    ]


def _variety(cells: Cells) -> float:
    """It is 1 if none is blank, and none is repeated."""
    different = set(cells.texts)
    different.discard("")
    return len(different) / len(cells)


def _counts_up(cells: Cells) -> bool:
    first = cells.texts[0]
    if not first.isdecimal():
        return False
    return all(text == str(number) for number, text in enumerate(cells.texts, int(first)))


def non_variables(columns: Sequence[Column]) -> dict[int, str]:
    """Identifiers, labels, coordinates and sums: the reason, by each column's place.

    A heading alone proves nothing. Either the values agree with it, or they match in a way that
    chance would not give.
    """
    reasons = dict.fromkeys(_coordinates(columns), COORDINATE)
    for column in columns:
        if _is_identifier(column):
            reasons[column.place] = IDENTIFIER
        elif column.whole and says_only(column.heading, LABELS):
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
    only_a_numbering = says_only(column.heading, NUMBERINGS)  # or a count, as Rings is
    if column.heading and is_identifier(column.heading) and not only_a_numbering:
        return True
    headed_as_numbers = bool(column.words & NUMBERINGS)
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
    return bool(re.search(r"(?m)^0\d+$", "\n".join(column.cells[:ROWS_CHECKED_FOR_ZEROS].texts)))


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
    return bool(column.words & {"year", "yr"} and np.isin(column.recorded, YEARS).all())


def _coordinates(columns: Sequence[Column]) -> list[int]:
    """It takes a pair, since Long alone is a length. A table of nothing else is a map to cluster."""

    def angles(vocabulary: frozenset[str]) -> list[int]:
        headed = (column for column in columns if column.words & vocabulary)
        return [column.place for column in headed if abs(column.recorded).max() <= FULL_CIRCLE]

    latitudes = angles(LATITUDES)
    longitudes = angles(LONGITUDES)
    places = latitudes + longitudes if len(latitudes) == len(longitudes) == 1 else []
    on_a_grid = (column for column in columns if column.words & GRID_REFERENCES)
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
    allowed = len(sample) * slack * np.sqrt(len(totals)) + SUM_ERROR * abs(totals)
    others = sample.sum(axis=1, keepdims=True) - sample
    row_error = _allowed_error(sample, len(totals), slack)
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


def _varies_enough(values: Floats, slack: Floats | float) -> Flags:
    """Counts are exact, but small ones match by chance as readily as rounded values do."""
    return np.ptp(values, axis=0) > MIN_VARIATION * np.where(slack, slack, 0.5)


def _allowed_error(total: Floats, parts: int, slack: Floats | float) -> Floats:
    """The total was rounded, and so was each part. The parts' errors partly cancel."""
    return slack * (1 + np.sqrt(parts)) + SUM_ERROR * abs(total)


def _adds_up(total: Floats, parts: Floats, slack: float) -> bool:
    error = _allowed_error(total, parts.shape[1], slack)
    summed_rows = (abs(parts) > error[:, None]).sum(axis=1) > 1
    if summed_rows.sum() < MIN_SUMMED or not _varies_enough(total, slack):
        return False
    return bool((abs(parts.sum(axis=1) - total) <= error).all())
