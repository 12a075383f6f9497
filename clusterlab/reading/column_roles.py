"""Stage 6: the table's kind, and each column's role. The user's choice always has the last word."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.errors import choose
from clusterlab.reading.cells import Cell, as_text, is_missing
from clusterlab.reading.columns import Column
from clusterlab.reading.headings import is_identifier
from clusterlab.reading.kinds import KINDS, Kind, judge_kind
from clusterlab.reading.layout import Layout
from clusterlab.reading.non_variables import IDENTIFIER, non_variables
from clusterlab.reading.options import Options
from clusterlab.reading.row_roles import RowRoles
from clusterlab.reading.values import Values
from clusterlab.tables.variables import unit_in

Item = TypeVar("Item")

EMPTY = "it is empty"
DECLARED = "the file says so"
ABOUT_THE_SAMPLE = "it describes the sample, and is not a count"
MOSTLY_DIFFERENT = 0.5  # the share of a column's values that differ, if it is to give names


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
    unmeasured = options.not_measured - {options.depth}
    wanted = [column for column in wanted if headings[column.place] not in unmeasured]

    # Leaving something out never turns a sum or a numbering back into a variable.
    aside = non_variables(in_file)
    chosen = None if options.kind is None else choose("kind of table", options.kind, KINDS)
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


def _numeric_columns(layout: Layout, values: Values, rows: Ints) -> list[Column]:
    columns = []
    for j, numbers in values.numbers.items():
        numbers = numbers[rows]
        numbers[np.isinf(numbers)] = np.nan
        if not np.isnan(numbers).all():
            heading = layout.header[j]
            unit = values.units[j] or unit_in(heading)
            columns.append(Column(j, heading, unit, taken(values.cells[j], rows), numbers))
    return columns


def taken(cells: Sequence[Item], rows: Ints) -> Sequence[Item]:
    return cells if len(rows) == len(cells) else [cells[row] for row in rows.tolist()]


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
    if options.names is not None or len(layout.header) == 1 or not len(rows.in_file):
        return None
    text = [j for j in range(len(layout.header)) if j not in values.numbers]
    codes = [j for j, why in aside.items() if why == IDENTIFIER]
    codes += [] if depth is None else [depth]
    candidates = {j: taken(values.cells[j], rows.in_file) for j in sorted({0, *text, *codes})}
    spoken_for = {*options.keep, *options.labels, *options.ignore}
    ranked = _ranked_as_names(candidates, layout.header, text, codes)
    return next((j for j in ranked if layout.headings[j] not in spoken_for), None)


def _ranked_as_names(
    columns: Mapping[int, Sequence[Cell]],
    header: list[str],
    text: list[int],
    codes: Collection[int],
) -> list[int]:
    """The places of the columns that could name the rows, the best first."""
    different = {j: set(cells) for j, cells in columns.items()}
    variety = {j: (len(each) - ("" in each)) / len(columns[j]) for j, each in different.items()}
    headed = [j for j in columns if is_identifier(header[j]) and (header[j] or j == 0)]
    telling = [j for j in headed if not _counts_up(columns[j])]
    return [
        *(j for j in telling if variety[j] == 1),
        *(j for j in text if j == 0 and variety[j] > MOSTLY_DIFFERENT),
        *(j for j in telling if variety[j] > MOSTLY_DIFFERENT),
        *(j for j in [*text, *headed, *sorted(codes)[:1]] if variety[j] == 1),
    ]


def _counts_up(cells: Sequence[Cell]) -> bool:
    first = as_text(cells[0])
    if not first.isdecimal():
        return False
    return all(as_text(cell) == str(number) for number, cell in enumerate(cells, int(first)))
