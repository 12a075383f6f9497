"""Doubts about a table that has been read. A grave one is a question, and a slight one is a note."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import Floats
from clusterlab.errors import Ambiguity, Remedy
from clusterlab.prose.words import listing
from clusterlab.reading.column_roles import ColumnRoles
from clusterlab.reading.columns import MOSTLY, Column, side_by_side
from clusterlab.reading.headings import is_depth
from clusterlab.reading.layout import Layout
from clusterlab.reading.options import Options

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


def ask_which_way_round(layout: Layout, columns: ColumnRoles, options: Options) -> None:
    variables = columns.variables
    if options.transpose is not None or columns.names is None or len(variables) < 3:
        return
    rows = len(variables[0].values)
    if (
        rows < max(MIN_FEATURES, FEATURES_FOR_A_SAMPLE * len(variables))
        or columns.depth is not None
    ):
        return
    if columns.kind.abundances or _alike(side_by_side(variables)).mean() >= MOSTLY:
        examples = listing((layout.headings[each.place] for each in variables), 4)
        raise Ambiguity(
            f"This table has {rows:,} rows, and {len(variables)} columns that look like samples of "
            f"one kind ({examples}). Which do you want to cluster?",
            Remedy("The columns", "transpose", True),
            Remedy("The rows", "transpose", False),
        )


def ask_about_odd_samples(
    numbers: pd.DataFrame, lines: Sequence[int], kept: Collection[int]
) -> None:
    """On its side, a table may have a row that describes the variables, as a gene's length does."""
    if numbers.shape[1] < FEATURES_FOR_A_SAMPLE * len(numbers) or len(numbers) < 3:
        return
    alike = _alike(np.nan_to_num(numbers.to_numpy(float)).T)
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


def _alike(samples: Floats) -> NDArray[np.bool_]:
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


def ask_about_columns(layout: Layout, columns: ColumnRoles, options: Options) -> None:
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


def doubtful_columns(layout: Layout, columns: ColumnRoles, options: Options) -> dict[str, str]:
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
