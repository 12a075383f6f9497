"""Telling measurements from the other numbers that tables hold, by their values."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.reading import headings as hints
from clusterlab.reading.blocks import find_block, sum_columns
from clusterlab.reading.cells import Cell, as_text
from clusterlab.reading.headings import heading_words, is_identifier

SUM, EMPTY = "it is a sum of other columns", "it is empty"


def name_column(
    header: list[str], columns: list[Sequence[Cell]], text: list[int], doubted: list[int]
) -> int | None:
    """The column that names the specimens, if any does."""
    named = [j for j, heading in enumerate(header) if is_identifier(heading) and (heading or not j)]
    named = [j for j in named if j in text or j in doubted or not j]
    variety = {j: len(set(columns[j]) - {""}) / len(columns[j]) for j in {*named, *text, *doubted}}
    distinct = [j for j in named if not _counts_up(columns[j])]
    choices = [
        *(j for j in distinct if variety[j] == 1),
        *(j for j in text if not j and variety[j] > 0.5),
        *(j for j in distinct if variety[j] > 0.5),
        *(j for j in [*text, *named, *sorted(doubted)[:1]] if variety[j] == 1),
    ]
    return choices[0] if choices and len(header) > 1 else None


def _counts_up(cells: Sequence[Cell]) -> bool:
    first = as_text(cells[0])
    if not first.isdecimal():
        return False
    return all(as_text(cell) == str(number) for number, cell in enumerate(cells, int(first)))


def in_order(column: Floats, share: float = 1) -> bool:
    steps = np.diff(column[~np.isnan(column)])
    return len(steps) > 1 and max((steps > 0).mean(), (steps < 0).mean()) >= share


def not_measured(
    header: list[str], columns: list[Sequence[Cell]], numbers: Mapping[int, Floats]
) -> dict[int, str]:
    """Why each doubted column of numbers is doubted."""
    words = {word for heading in header for word in heading_words(heading)}
    whys = {j: _alone(header, j, columns[j], values, words) for j, values in numbers.items()}
    whys = {j: why for j, why in whys.items() if why}
    rest = [j for j in numbers if j not in whys]
    for j in rest[:-2]:  # among the opening descriptions, or a count of the columns after it
        before_label = j + 1 not in rest or numbers[j][0] == len(rest) - rest.index(j) - 1
        if np.ptp(numbers[j]) != 0 or not numbers[j][0] or not before_label or len(numbers[j]) < 3:
            break
        whys[j] = "it is the same in every row"
    rest = [j for j in rest if j not in whys]
    if len(rest) > 2:
        values = np.column_stack([numbers[j] for j in rest])
        whys |= {rest[i]: why for i, why in _together([header[j] for j in rest], values).items()}
    return whys


def _alone(
    header: list[str], j: int, cells: Sequence[Cell], column: Floats, others: Collection[str]
) -> str:
    words, values = heading_words(header[j]), column[~np.isnan(column)]
    if not len(values):
        return ""
    whole, n, low = (values == values.round()).all(), len(values), values.min()
    if is_identifier(header[j]) and (header[j] or not j) and (whole or not j):
        return "it looks like an identifier"
    shell = words == {"depth"} and j and {"length", "width", "height"} & set(others)
    if words & hints.SEQUENCES and not shell and in_order(values, 1 if n < 8 else 0.8):
        return "it runs in order down the table"
    if _in_coordinate_pair(words, others) and abs(values).max() <= 360:
        return "it is one of a pair of coordinates"
    if words & {"utm", "easting", "northing"} and low > 1000:
        return "it is a coordinate"
    if not whole:
        return ""
    if words & {"year", "yr", "date"} and low > 1000:
        return "it holds dates"
    if words and words - hints.IDENTIFIERS <= hints.KINDS_OF and 0 <= low <= values.max() <= 366:
        return "it holds codes for kinds"
    if any(isinstance(cell, str) and re.fullmatch(r"0\d+", cell) for cell in cells[:200]):
        return "its leading zeros suggest a code"
    if n < 5 or low < 1 or len(header) < 3:
        return ""
    steps, gaps = np.diff(values), np.diff(np.sort(values))
    if (steps == 1).all() or (not j and n >= 8 and np.ptp(steps) == 0 and steps[0]):
        return "it only counts the rows"
    if low == 1 and n >= 6 and np.isin(steps, (0, 1)).all() and 2 < values[-1] <= n / 2:
        return "it numbers runs of rows"
    serial = np.median(gaps) <= low / 5000 or words & {"no", "nr", "num", "number"}
    if serial and low >= 1000 and gaps.all():
        return "its large, unrepeated whole numbers look like serial numbers"
    return ""


def _in_coordinate_pair(words: Collection[str], others: Collection[str]) -> bool:
    """Long alone is a length."""
    if any(word in hints.LATITUDES for word in words):
        return any(word in others for word in hints.LONGITUDES)
    return any(word in hints.LONGITUDES for word in words) and any(
        word in others for word in hints.LATITUDES
    )


def _together(header: list[str], values: Floats) -> dict[int, str]:
    filled = np.nan_to_num(values)
    whys = dict.fromkeys(sum_columns(header, filled), SUM)
    rest = np.array([i for i in range(len(header)) if i not in whys])
    found = find_block([header[i] for i in rest], filled[:, rest]) if len(rest) > 3 else None
    if not found:
        return whys
    kind, inside = found
    block, outside = filled[:, rest[inside]], rest[~inside].tolist()
    whole, spread = not (block % 1).any(), block.var(axis=0).sum()

    def stands_apart(i: int) -> bool:
        column = filled[:, i]
        words = heading_words(header[i])
        hinted = words & (hints.SEQUENCES | hints.PLACES) or hints.TOTAL.search(header[i])
        uncountable = kind == "counts" and (column.min() < 0 or (whole and (column % 1).any()))
        swamps = kind == "percentages" and column.var() > spread
        ordered = len(column) >= 8 and in_order(values[:, i])
        return bool(hinted or uncountable or swamps or ordered)

    apart = list(filter(stands_apart, outside))
    if apart and kind == "percentages":
        # The block is a whole, so the other outsiders describe it too. A rare taxon has zeros.
        apart += [i for i in outside if filled[:, i].all()]
    return whys | dict.fromkeys(sorted(apart), f"it stands outside the block of {kind}")
