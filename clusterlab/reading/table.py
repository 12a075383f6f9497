"""Stage 7: the DataFrame, or a question. A grave doubt is asked about, and a slight one is noted."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
import pandas as pd

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.errors import Ambiguity, Remedy, yes_or_no
from clusterlab.prose.words import listing
from clusterlab.reading.cells import NO_RESULT, Cells, as_text, distinct, plain_texts, quoted
from clusterlab.reading.column_roles import EMPTY, ColumnRoles
from clusterlab.reading.columns import MOSTLY, SUM, Column, in_order, is_depth, side_by_side
from clusterlab.reading.kinds import Kind
from clusterlab.reading.layout import Layout
from clusterlab.reading.long_tables import Widened, widened
from clusterlab.reading.numerals import LIMIT, is_number
from clusterlab.reading.options import Options
from clusterlab.reading.row_roles import RowRoles
from clusterlab.reading.values import BELOW_LIMIT, Values
from clusterlab.tables.observations import is_text, without_attrs

Item = TypeVar("Item")

NO_LABEL = {"", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "?"}
NOTHING_COUNTED = "nothing was counted in it"

CODES = "it has only a few different values, so it may be a code"
POSITIONS = (
    "its values are close together and never repeat, so it may be an identifier or a position"
)

MAX_CODES = 12  # different values
ROWS_FOR_A_CODE = 4  # on average, since a code is used again and again
MIN_RATINGS = 3  # columns that share one set of values, which is then a scale and not a code
MAX_ODD = 5  # more columns than this with few values are the usual kind, as rare species are
NARROW = 0.05  # the span of an identifier or a coordinate, as a share of its size
SHORT_NUMBERINGS = ([0, 1, 2, 3, 4], [1, 2, 3, 4, 5])  # too short to be set aside
MIN_NARROW = 10  # rows: among fewer, rounded measurements may well not repeat

# A table of genes has thousands of rows, and a few samples. They are counts, or else they agree
# on which rows are high.
MIN_FEATURES = 1000
FEATURES_FOR_A_SAMPLE = 50
AGREEING = 0.6  # a rank correlation with the other samples
SAME_SCALE = 4  # the factor within which the samples' spreads lie
MAX_COMPARED = 500  # values from each, which give a correlation to within about 0.05


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame  # its `attrs` have the kind, the units, and the columns set aside
    kind: Kind
    aside: dict[int, str]  # every line that is left out, with the reason
    notes: list[str]
    lines: dict[str, int] = field(default_factory=dict)  # by name; none if the table was long
    doubtful: dict[str, str] = field(default_factory=dict)  # measured columns, with the reason


def make_table(
    layout: Layout, values: Values, rows: RowRoles, columns: ColumnRoles, options: Options
) -> Table:
    if rows.suspected:
        raise _question_on_statistics(layout, rows.suspected)
    _ask_which_way_round(layout, columns, options)
    empty = _empty_samples(layout, values, rows, columns)
    aside = rows.aside | dict.fromkeys(empty, NOTHING_COUNTED)
    wanted = values.rows_except(aside)
    lines = _taken(values.lines, wanted)

    # Every row is named before any is left out, so that leaving one out renames no other.
    notes: list[str] = []
    typed_names = _names(layout, values, columns.names)
    frame = _frame(layout, values, columns, typed_names, wanted)
    if wide := _widened(frame, layout, values, columns, options):
        return Table(wide.frame, wide.kind, aside, [wide.note])
    distinct_names = distinct(typed_names, "names", notes)
    names = _taken(distinct_names, wanted)
    if distinct_names != typed_names:
        frame.index = pd.Index(names, name=frame.index.name)

    if options.transpose:
        numbers = without_attrs(frame).select_dtypes("number")
        _ask_about_odd_samples(numbers, lines, layout.kept)
    _ask_about_columns(layout, columns, options)
    line_of = dict(zip(names, lines, strict=True))
    if columns.depth is not None:
        heading = layout.headings[columns.depth]
        depths = _numbers(layout, values, columns.depth, typed_names, wanted)
        _check_depths(depths, lines, layout, columns, options)
        frame.attrs["depths"] = heading, dict(zip(frame.index, depths.tolist(), strict=True))
        if yes_or_no("sort", options.sort) and not in_order(depths):
            notes.append(f"The rows were put in order of {heading!r}.")
            frame = frame.iloc[depths.argsort()]
    frame.attrs |= {"kind": columns.kind.name, "counts": columns.kind.abundances}
    doubtful = _doubtful_columns(layout, columns, options)
    return Table(frame, columns.kind, aside, notes, line_of, doubtful)


def _taken(items: list[Item], rows: Ints) -> list[Item]:
    return items if len(rows) == len(items) else [items[row] for row in rows.tolist()]


def _question_on_statistics(layout: Layout, lines: list[int]) -> Ambiguity:
    return Ambiguity(
        f"These may be statistics of the rows above them: {quoted(layout.rows, lines)}. "
        "Are they observations?",
        Remedy("Leave them out", "drop_rows", lines),
        Remedy("They are observations", "keep_rows", lines),
        cell=(lines[0], 0),
    )


def _empty_samples(
    layout: Layout, values: Values, rows: RowRoles, columns: ColumnRoles
) -> list[int]:
    """The lines in which no species was found. They have no proportions to compare."""
    if not (columns.kind.abundances and columns.variables):
        return []
    counts = np.column_stack([values.numbers[each.place] for each in columns.variables])
    empty = (counts == 0).all(axis=1) | np.isnan(counts).all(axis=1)
    lines = (values.lines[row] for row in rows.wanted if empty[row])
    return [line for line in lines if line not in layout.kept]


def _names(layout: Layout, values: Values, place: int | None) -> list[str]:
    if place is None:
        return [str(layout.places[line]) for line in values.lines]
    typed = plain_texts(values.cells[place])
    if all(typed):
        return typed
    return [name or f"line {line}" for line, name in zip(values.lines, typed, strict=True)]


def _frame(
    layout: Layout, values: Values, columns: ColumnRoles, names: list[str], wanted: Ints
) -> pd.DataFrame:
    numbers: dict[str, Floats] = {}
    labels: dict[str, pd.Series] = {}
    units: dict[str, str] = {}
    aside: list[str] = []
    for j, (heading, (role, why)) in enumerate(zip(layout.headings, columns.roles, strict=True)):
        if role == "measurement":
            numbers[heading] = _numbers(layout, values, j, names, wanted)
            if values.units[j]:
                units[heading] = values.units[j]
        elif role == "label":
            labels[heading] = _labels(values.cells[j].taken(wanted))
        elif j != columns.names and (role == "depth" or why not in ("", EMPTY)):
            aside.append(heading)
            if why != SUM:  # a depth or a code may still be wanted beside the clusters
                labels[heading] = _labels(values.cells[j].taken(wanted)).astype("category")

    # One array for all the numbers, since pandas is slow to take thousands of columns one by one.
    measured = np.array(list(numbers.values())).reshape(len(numbers), len(wanted))
    frame = pd.DataFrame(measured.T, columns=list(numbers) or None, copy=False)
    if labels:
        in_file_order = [each for each in layout.headings if each in numbers or each in labels]
        frame = pd.concat([frame, pd.DataFrame(labels)], axis=1)[in_file_order]
    title = None if columns.names is None else layout.typed_headings[columns.names] or None
    frame.index = pd.Index(_taken(names, wanted), name=title)
    frame.attrs = {"units": units, "aside": aside}
    return frame


def _numbers(layout: Layout, values: Values, place: int, names: list[str], wanted: Ints) -> Floats:
    numbers = values.numbers[place][wanted]
    if np.isinf(numbers).any():
        row = wanted[np.isinf(numbers).argmax()]
        cell = (values.lines[row], place)
        text = as_text(values.cells[place][row])
        raise _question_on_cell(text, names[row], layout.headings[place], cell, values.mark)
    return numbers


def _question_on_cell(
    text: str, name: str, heading: str, cell: tuple[int, int], mark: str
) -> Ambiguity:
    where = f"Row {name!r} (line {cell[0]}), column {heading!r} holds"
    if (limit := LIMIT.fullmatch(text)) and is_number(limit[1]):
        remedies = [Remedy(label, "below_limit", way) for way, label in BELOW_LIMIT.items()]
        problem = f"{where} {text!r}: a value below a detection limit. What should such values be?"
        return Ambiguity(problem, *remedies, cell=cell)
    problem = f"{where} {text[:60]!r}, which is not a number."
    if text.startswith(NO_RESULT):
        problem = f"{where} a formula with no saved result. Open the workbook in a spreadsheet and save it."
    elif is_number(text):
        problem += f" The other numbers use {mark!r} as their decimal mark."
    return Ambiguity(
        f"{problem} Correct the file, or choose another way.",
        Remedy(f"Read {text[:20]} as missing", "blanks", [text]),
        Remedy("The column holds labels", "labels", [heading]),
        Remedy("Ignore the column", "ignore", [heading]),
        Remedy("Leave the row out", "drop_rows", [cell[0]]),
        cell=cell,
    )


def _labels(cells: Cells) -> pd.Series:
    """Labels that look like numbers become categories, so that nothing measures them."""
    labels = pd.Series([None if text in NO_LABEL else text for text in plain_texts(cells)])
    return labels if is_text(labels) else labels.astype("category")


def _check_depths(
    depths: Floats, lines: Sequence[int], layout: Layout, columns: ColumnRoles, options: Options
) -> None:
    assert columns.depth is not None
    levels, repeats = np.unique(depths, return_counts=True)
    if np.isnan(depths).any():
        faulty = [lines[int(np.isnan(depths).argmax())]]
        problem = f"Line {faulty[0]} has no {layout.headings[columns.depth]!r}."
    elif repeats.max(initial=0) > 1:
        shared = levels[repeats.argmax()]
        faulty = [lines[row] for row in np.flatnonzero(depths == shared)[:2]]
        problem = f"Two levels, {quoted(layout.rows, faulty)}, lie at {shared:g}."
    else:
        return
    remedies = [Remedy(f"Leave line {line} out", "drop_rows", [line]) for line in faulty]
    if options.depth is None:
        other_kind = "counts" if columns.kind.abundances else "measurements"
        remedies.append(Remedy("It is not one core", "kind", other_kind))
    problem += " Each level of a sediment core needs its own depth."
    raise Ambiguity(problem, *remedies, cell=(faulty[-1], columns.depth))


def _widened(
    frame: pd.DataFrame, layout: Layout, values: Values, columns: ColumnRoles, options: Options
) -> Widened | None:
    """The table with a row for each observation, if the file has a row for each count."""
    named_by_text = columns.names is not None and columns.names not in values.numbers
    one_row_each = named_by_text and frame.index.is_unique
    if options.long is False or (options.long is None and one_row_each):
        return None
    frame = without_attrs(frame)
    if columns.names is not None:
        frame = frame.rename_axis(layout.headings[columns.names]).reset_index()
    return widened(frame, options)


def _ask_which_way_round(layout: Layout, columns: ColumnRoles, options: Options) -> None:
    variables = columns.variables
    if options.transpose is not None or columns.names is None or len(variables) < 3:
        return
    rows = len(variables[0].values)
    is_tall = rows >= max(MIN_FEATURES, FEATURES_FOR_A_SAMPLE * len(variables))
    if not is_tall or columns.depth is not None:
        return
    if columns.kind.abundances or _like_the_others(side_by_side(variables)).mean() >= MOSTLY:
        examples = listing((layout.headings[each.place] for each in variables), 4)
        raise Ambiguity(
            f"This table has {rows:,} rows, and {len(variables)} columns that look like samples of "
            f"one kind ({examples}). Which do you want to cluster?",
            Remedy("The columns", "transpose", True),
            Remedy("The rows", "transpose", False),
        )


def _ask_about_odd_samples(
    numbers: pd.DataFrame, lines: Sequence[int], kept: Collection[int]
) -> None:
    """On its side, a table may have a row that describes the variables, as a gene's length does."""
    if numbers.shape[1] < FEATURES_FOR_A_SAMPLE * len(numbers) or len(numbers) < 3:
        return
    alike = _like_the_others(np.nan_to_num(numbers.to_numpy(float)).T)
    odd = [row for row in np.flatnonzero(~alike).tolist() if lines[row] not in kept]
    if odd and alike.mean() >= MOSTLY:
        odd_lines = [lines[row] for row in odd]
        raise Ambiguity(
            f"The values of {listing(map(repr, numbers.index[odd]))} are unlike those of the other "
            "observations. They may describe the variables. Should they be clustered?",
            Remedy("Leave them out", "drop_rows", odd_lines),
            Remedy("Cluster them too", "keep_rows", odd_lines),
            cell=(odd_lines[0], 0),
        )


def _like_the_others(samples: Floats) -> Flags:
    """For each column: whether it rises and falls with the others, on the same scale."""
    samples = samples[:: 1 + len(samples) // MAX_COMPARED]
    ranks = pd.DataFrame(samples).rank().to_numpy()
    ranks = ranks - ranks.mean(axis=0)
    others = ranks.sum(axis=1, keepdims=True) - ranks
    lengths = np.linalg.norm(ranks, axis=0) * np.linalg.norm(others, axis=0)
    agrees = (ranks * others).sum(axis=0) > AGREEING * lengths
    spreads = abs(samples - np.median(samples, axis=0)).mean(axis=0)
    usual = np.median(spreads)
    return agrees & (spreads < SAME_SCALE * usual) & (SAME_SCALE * spreads > usual)


def _ask_about_columns(layout: Layout, columns: ColumnRoles, options: Options) -> None:
    """A depth or a subtotal that was counted as a species would change every distance."""
    kind = columns.kind
    unsettled = [
        each for each in columns.variables if layout.headings[each.place] not in options.keep
    ]
    may_be_a_core = kind.depth is None and (kind.abundances or options.kind is None)
    for column in unsettled if may_be_a_core else ():
        if _is_like_depths(column, columns):
            heading = layout.headings[column.place]
            raise Ambiguity(
                f"The values of {heading!r} are in order, like the depths of a sediment core. "
                "Is it a variable?",
                Remedy("It is the depth down a sediment core", "depth", heading),
                Remedy("Leave it out", "ignore", [heading]),
                Remedy("It is a variable", "keep", [heading]),
            )
    if not kind.percentages:
        return
    outside = [
        layout.headings[each.place] for each in unsettled if each.place not in kind.percentages
    ]
    if outside:
        raise Ambiguity(
            f"The other columns are percentages of one whole, and these are not part of it: "
            f"{listing(map(repr, outside), 12)}. They may be subtotals, or other measurements. "
            "Are they species?",
            Remedy("Leave them out", "ignore", outside),
            Remedy("Count them as species", "keep", outside),
            Remedy("All the columns are measurements", "kind", "measurements"),
        )


def _is_like_depths(column: Column, columns: ColumnRoles) -> bool:
    if not columns.kind.abundances:
        return column.place <= 1 and is_depth(column.heading) and column.runs_like_depths
    if column.place in columns.kind.percentages or not column.runs_like_depths:
        return False
    leads = column.place == 0 or (column is columns.variables[0] and not column.whole)
    return leads or (column.lowest > 0 and column.evenly_spaced)


def _doubtful_columns(layout: Layout, columns: ColumnRoles, options: Options) -> dict[str, str]:
    """Those that are measured, but may not be measurements, each with the reason."""
    if columns.kind.abundances:
        return {}
    few_valued = [column for column in columns.variables if _has_few_values(column)]
    shared = Counter(column.distinct.tobytes() for column in few_valued)
    found = {
        column.place: CODES
        for column in few_valued
        if len(column.distinct) == 2 or shared[column.distinct.tobytes()] < MIN_RATINGS
    }
    if len(found) > MAX_ODD:
        found = {}
    found |= {column.place: POSITIONS for column in columns.variables if _is_narrow(column)}
    if len(found) == len(columns.variables):
        return {}  # they are all alike, so none is the odd one
    by_heading = {layout.headings[place]: why for place, why in found.items()}
    return {heading: why for heading, why in by_heading.items() if heading not in options.keep}


def _has_few_values(column: Column) -> bool:
    most = min(MAX_CODES, len(column.recorded) / ROWS_FOR_A_CODE)
    return column.whole and 1 < len(column.distinct) <= most


def _is_narrow(column: Column) -> bool:
    if len(column.recorded) < MIN_NARROW:
        return column.values.tolist() in SHORT_NUMBERINGS
    span = column.recorded.max() - column.lowest
    return bool(span < NARROW * abs(column.lowest) and column.never_repeats)
