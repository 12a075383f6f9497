"""Rows that summarize other rows. A name alone proves nothing: Max is a dog, and the Somme a river."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clusterlab.arrays import Floats
from clusterlab.reading.columns import rounding

FOOT = 12  # the last rows, where a block of statistics may stand
BEYOND_CHANCE = 1e-4  # the odds that an observation would match so well
MIN_SUMMED = 3  # rows, for a summary with no label
NEARLY = 0.2  # standard deviations
MAX_COMPARED = 200  # columns: so many settle it
MAX_LABELLED = 500  # if so many rows have a summary's word, it is simply their name


def _recorded(rows: Floats) -> Floats:
    return np.isfinite(rows).sum(axis=0)


def _deviations(rows: Floats) -> Floats:
    """Of a population and of a sample, since spreadsheets offer both."""
    spread = np.nanstd(rows, axis=0)
    return np.array([spread, spread * np.sqrt(_recorded(rows) / (_recorded(rows) - 1).clip(1))])


TOTAL = "total[se]?|sum[msea]{0,2}|gesamt|итого|合計|合计"
MEAN = "mean|media|average|ave|avg|mittelwert|moyenne"
STATISTICS: dict[str, Callable[[Floats], Any]] = {
    TOTAL: partial(np.nansum, axis=0),
    MEAN: partial(np.nanmean, axis=0),
    "median": partial(np.nanmedian, axis=0),
    "min(imum)?": partial(np.nanmin, axis=0),
    "max(imum)?": partial(np.nanmax, axis=0),
    "range": lambda rows: np.nanmax(rows, axis=0) - np.nanmin(rows, axis=0),
    "n|count|frequency|richness": lambda rows: np.array([_recorded(rows), (rows > 0).sum(axis=0)]),
    r"s\.?d|std|std?\.? ?dev|standard deviation": _deviations,
    "variance": lambda rows: _deviations(rows) ** 2,
    r"s\.?e|sem|standard error": lambda rows: _deviations(rows) / np.sqrt(_recorded(rows)),
}
# The whole name is one such word, as in "Grand total:" or "Mean (mm)".
SUMMARY = re.compile(
    rf"\W*(?:(?:grand|sub|column|overall)\W*)?({'|'.join(STATISTICS)})\W*(?:[(\[].*)?", re.I
)
DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)
HINT = re.compile(rf"\b({TOTAL}|{MEAN})\b", re.I)


def summary_rows(names: Sequence[str], values: Floats) -> list[int]:
    values = values[:, np.flatnonzero(np.isfinite(values).any(axis=0))[:MAX_COMPARED]]
    if not values.size:
        return []
    found = _subtotals(values)
    words = _words_in(names, SUMMARY.fullmatch)
    foot = range(max(len(names) - FOOT, MIN_SUMMED), len(names))
    for row in sorted({*foot, *(words if len(words) < MAX_LABELLED else ())} - found):
        earlier = [each for each in found if each < row]
        above = np.delete(values[:row], earlier, axis=0) if earlier else values[:row]
        if row in foot and _is_beyond_chance(values[row], above):
            found.add(row)
        elif row in words:
            since = values[max(earlier, default=-1) + 1 : row]
            others = np.delete(values, [*found, *(each for each in words if each >= row)], axis=0)
            if any(_bears_out(words[row], values[row], rows) for rows in (above, since, others)):
                found.add(row)
    # A word that names an observation on one row is no summary's label on another.
    in_use = {word for row, word in words.items() if row not in found}
    return sorted(row for row in found if words.get(row) not in in_use)


def suspected_rows(names: Sequence[str], values: Floats, found: Sequence[int]) -> list[int]:
    """Rows whose names and values both hint at a summary; or else the few under the last summary."""
    hinted = _words_in(names, HINT.search)
    doubted, start = [], 0
    for row in sorted({*found, *(hinted if len(hinted) < MAX_LABELLED else ())}):
        if row not in found and _bears_out(hinted[row], values[row], values[start:row]):
            doubted.append(row)  # such as "Mean A", under the rows of A
        if row in found or row in doubted:
            start = row + 1
    last = len(names) - 1
    if last in hinted and last >= start and SUMMARY.fullmatch(names[last]):
        others = np.delete(values, [*found, *doubted, last], axis=0)
        doubted += [last] if _is_out_of_date(hinted[last], values[last], others) else []
    if not doubted and found and last - max(found) <= min(FOOT, min(found) - 1):
        return [*range(max(found) + 1, len(names))]
    return doubted


def _words_in(names: Sequence[str], find: Callable[[str], re.Match[str] | None]) -> dict[int, str]:
    """By row. Thousands of names may differ only in their digits, so those are tried once."""
    patterns = set("\0".join(names).translate(DIGITS_AS_ZERO).split("\0"))
    if not any(map(find, patterns)):
        return {}
    return {row: word[1] for row, name in enumerate(names) if (word := find(name))}


def _is_out_of_date(word: str, row: Floats, others: Floats) -> bool:
    """A total that outdoes every row, or a mean that is nearly right, may be of other rows too."""
    row, others = _comparable(row, others)
    if len(row) < 2:
        return False
    if re.fullmatch(TOTAL, word, re.I):
        return bool((row > np.nanmax(others, axis=0)).all())
    return bool((abs(row - np.nanmean(others, axis=0)) <= NEARLY * np.nanstd(others, axis=0)).all())


def _comparable(row: Floats, others: Floats) -> tuple[Floats, Floats]:
    usable = np.isfinite(row) & (_recorded(others) > 0)
    return (row, others) if usable.all() else (row[usable], others[:, usable])


def _matches(row: Floats, statistic: Floats) -> NDArray[np.bool_]:
    """To the last place shown. A whole number is taken at its word, unless it is large."""
    slack = np.minimum(1.01 * rounding(row), 0.05 * abs(row))
    return abs(row - statistic) <= slack + 1e-9 * abs(row)


def _bears_out(word: str, row: Floats, others: Floats) -> bool:
    """In every column, since a dog called Max may be the tallest and the heaviest."""
    row, others = _comparable(row, others)
    if not len(row) or len(others) < 2:
        return False
    statistic = next(way for words, way in STATISTICS.items() if re.fullmatch(words, word, re.I))
    return bool(_matches(row, np.atleast_2d(statistic(others))).all(axis=1).any())


def _is_beyond_chance(row: Floats, others: Floats) -> bool:
    """Whether it is the others' total or mean in most columns, more exactly than luck would give."""
    if len(others) < MIN_SUMMED:
        return False
    totals, counts = others.sum(axis=0), np.full(len(row), len(others))
    if np.isnan(totals + row).any():  # only then, since it is slow
        row, others = _comparable(row, others)
        totals, counts = np.nansum(others, axis=0), _recorded(others)
    is_total = _matches(row, totals)
    # A whole number may be the mean by design, as in the middle of a series.
    is_mean = _matches(row, totals / counts) & (row % 1).any()
    if 2 * (is_total | is_mean).sum() <= len(row):
        return False
    luck = np.ones(len(row))
    added = is_total & ((others > 0).sum(axis=0) > 1) & (row != 0)
    luck[added] = 2 * rounding(row[added]) / abs(row[added])
    spread = np.nanstd(others, axis=0)
    averaged = is_mean & (spread > 0)
    luck[averaged] = 2 * rounding(row[averaged]) / spread[averaged]
    return bool(luck.clip(max=1).prod() < BEYOND_CHANCE)


def _subtotals(values: Floats) -> set[int]:
    """Rows that add up all those since the last such row."""
    row_sums = np.nansum(values, axis=1)
    running = np.append(0, row_sums.cumsum())
    found: set[int] = set()
    start = 0
    while True:
        likely = np.isclose(row_sums[start:], running[start:-1] - running[start], rtol=1e-6, atol=0)
        rows = (start + np.flatnonzero(likely))[:FOOT].tolist()
        row = next((row for row in rows if _is_beyond_chance(values[row], values[start:row])), None)
        if row is None:
            return found
        found.add(row)
        start = row + 1
