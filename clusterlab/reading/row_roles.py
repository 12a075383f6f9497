"""Stage 5: which rows are observations, and which are remarks or statistics of the others.

A name alone proves nothing: Max is a dog, and the Somme a river.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.arrays import Flags, Floats, Ints
from clusterlab.reading.columns import SUM_ERROR, rounding
from clusterlab.reading.layout import Layout
from clusterlab.reading.values import Values

CHOSEN = "you chose"
NO_VALUES = "it holds no values"
SUMMARIZES = "it summarizes other rows"
NAME_COLUMNS = 3  # a summary's word stands in one of the first so many

MAX_SUBTOTALS_TRIED = 12  # rows with the right sum, each of which takes a check of every column
LAST_ROWS = 12  # where a block of statistics may stand
BEYOND_CHANCE = 1e-4  # the odds that an observation would match so well
MIN_SUMMED = 3  # rows, for a summary with no label
MAX_COMPARED = 200  # columns: so many settle it
MAX_LABELLED = 500  # if so many rows have a summary's word, it is simply their name

TOTAL = "total[se]?|sum[msea]{0,2}|gesamt|итого|合計|合计"
MEAN = "mean|media|average|ave|avg|mittelwert|moyenne"
OTHER_STATISTICS = (
    r"median|minimum|maximum|count|frequency|richness|variance|std?\.? ?dev|std|standard \w+"
)
ALSO_NAMES = r"min|max|range|n|s\.?d|s\.?e|sem"  # as of a dog, a ranch or South Dakota


@dataclass(frozen=True)
class RowRoles:
    aside: dict[int, str]  # the reason, by line
    suspected: list[int]  # lines that may be statistics, about which the user is to be asked
    # Positions in `Values.lines`:
    in_file: Ints  # of the file's own observations, whether or not the user left them out
    wanted: Ints  # of those to be clustered


def assign_rows(layout: Layout, values: Values) -> RowRoles:
    lines = values.lines
    names = _names_with_hints(_names(values))
    no_column = np.full(len(lines), np.nan)  # so that a table of text alone needs no special case
    numbers = np.array([no_column, *values.numbers.values()]).T
    blank = np.isnan(numbers).all(axis=1) & bool(values.numbers)
    if blank.any():
        blank &= ~_has_labels(values)
    numbers[np.isinf(numbers)] = np.nan

    summaries = _summary_rows(names, numbers)
    proved = {lines[row]: NO_VALUES for row in np.flatnonzero(blank)}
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
        in_file=values.rows_except([*proved, *suspected]),
        wanted=values.rows_except(aside),
    )


def _has_labels(values: Values) -> Flags:
    """For each row: whether it is an observation even with no number. A rare note is no label."""
    cells = values.cells
    text = [j for j in range(len(cells)) if j not in values.numbers]
    labels = [j for j in text if 2 * cells[j].filled > len(cells[j])]
    if not labels:
        return np.zeros(len(values.lines), bool)
    has_name = ~cells[labels[0]].blank
    # Beside NA, a name is an observation whose values are missing.
    others = [*values.numbers, *(j for j in labels if j > 0)]
    return has_name & ~np.all([cells[j].blank for j in others], axis=0)


def _names(values: Values) -> list[str]:
    """The first column of text, or else the first column."""
    first_columns = range(min(NAME_COLUMNS, len(values.cells)))
    place = next((j for j in first_columns if j not in values.numbers), 0)
    if place == 0:
        return values.cells[0].texts
    pairs = zip(values.cells[place].texts, values.cells[0].texts, strict=True)
    return [name or first for name, first in pairs]


def _suspected(
    layout: Layout, values: Values, names: dict[int, str], numbers: Floats, summaries: list[int]
) -> list[int]:
    """A block at the foot, apart from the table, is suspected as a whole."""
    lines = values.lines
    foot_starts = max(len(lines) - LAST_ROWS, len(lines) // 2, 1)
    for start in range(foot_starts, len(lines)):
        places_skipped = layout.places[lines[start]] - layout.places[lines[start - 1]] > 1
        below = (name for row, name in names.items() if row >= start)
        if places_skipped and any(map(STATISTIC.fullmatch, below)):
            return lines[start:]
    return [lines[row] for row in _suspected_rows(names, numbers, summaries)]


def _whole_name(*words: str) -> re.Pattern[str]:
    """The name is only one such word, as in "Grand total:" or "Mean (mm)"."""
    prefix = r"(?:(?:grand|sub|column|overall)\W*)?"
    return re.compile(rf"\A\W*{prefix}({'|'.join(words)})\W*(?:[(\[].*)?\Z", re.I)


TOTAL_OR_MEAN = _whole_name(TOTAL, MEAN)
SELDOM_A_NAME = _whole_name(TOTAL, MEAN, OTHER_STATISTICS)
STATISTIC = _whole_name(TOTAL, MEAN, OTHER_STATISTICS, ALSO_NAMES)
HAS_TOTAL_OR_MEAN = re.compile(rf"\b({TOTAL}|{MEAN})\b", re.I)
DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)


def _names_with_hints(names: Sequence[str]) -> dict[int, str]:
    """Those with the word of a statistic, by row."""

    def has_a_word(name: str) -> bool:
        return bool(HAS_TOTAL_OR_MEAN.search(name) or STATISTIC.fullmatch(name))

    # Thousands of names may differ only in their digits, so those are tried once.
    patterns = set("\0".join(names).translate(DIGITS_AS_ZERO).split("\0"))
    if not any(map(has_a_word, patterns)):
        return {}
    return {row: name for row, name in enumerate(names) if has_a_word(name)}


def _summary_rows(names: Mapping[int, str], values: Floats) -> list[int]:
    """The totals and the means. Other statistics are asked about."""
    values = values[:, np.flatnonzero(np.isfinite(values).any(axis=0))[:MAX_COMPARED]]
    if not values.size:
        return []
    found = _subtotals(values)
    words = _matched_words(names, TOTAL_OR_MEAN)
    foot = range(max(len(values) - LAST_ROWS, MIN_SUMMED), len(values))
    for row in sorted({*foot, *words} - found):
        earlier = [each for each in found if each < row]
        above = np.delete(values[:row], earlier, axis=0) if earlier else values[:row]
        if row in foot and _is_beyond_chance(values[row], above):
            found.add(row)
        elif row in words:
            since = values[max(earlier, default=-1) + 1 : row]
            others = np.delete(values, [*found, *(each for each in words if each >= row)], axis=0)
            if any(_is_as_named(words[row], values[row], rows) for rows in (above, since, others)):
                found.add(row)
    # A word that names an observation on one row is no summary's label on another.
    in_use = {word for row, word in words.items() if row not in found}
    return sorted(row for row in found if words.get(row) not in in_use)


def _suspected_rows(names: Mapping[int, str], values: Floats, found: Sequence[int]) -> list[int]:
    """Rows that may be statistics too; or else the few under the last summary."""
    doubted = set(_means_of_groups(names, values, found))
    doubted.update(_with_names_of_statistics(names, len(values) - 1, found))
    if doubted or not found:
        return sorted(doubted)
    below = range(max(found) + 1, len(values))
    are_few = len(below) <= LAST_ROWS and len(below) < min(found)
    return list(below) if are_few else []


def _means_of_groups(names: Mapping[int, str], values: Floats, found: Sequence[int]) -> list[int]:
    """Such as "Mean A" or "Total A", under the rows of A."""
    hinted = _matched_words(names, HAS_TOTAL_OR_MEAN)
    doubted, start = [], 0
    for row in sorted({*found, *hinted}):
        if row not in found and _is_as_named(hinted[row], values[row], values[start:row]):
            doubted.append(row)
        if row in found or row in doubted:
            start = row + 1
    return doubted


def _with_names_of_statistics(
    names: Mapping[int, str], last: int, found: Sequence[int]
) -> list[int]:
    """Every row with the name of a statistic, if the table has a summary or seems to end in one."""
    words = _matched_words(names, STATISTIC)
    plainly_one = last in words and SELDOM_A_NAME.fullmatch(names[last])
    two_together = last in words and last - 1 in words and words[last] != words[last - 1]
    if not (found or plainly_one or two_together):
        return []
    return [row for row in words if row not in found]


def _matched_words(names: Mapping[int, str], pattern: re.Pattern[str]) -> dict[int, str]:
    words = {row: word[1] for row, name in names.items() if (word := pattern.search(name))}
    return words if len(words) < MAX_LABELLED else {}


def _comparable(row: Floats, others: Floats) -> tuple[Floats, Floats]:
    usable = np.isfinite(row) & np.isfinite(others).any(axis=0)
    return (row, others) if usable.all() else (row[usable], others[:, usable])


def _matches(row: Floats, statistic: Floats) -> Flags:
    """To the last place shown. A whole number is taken at its word, unless it is large."""
    slack = np.minimum(1.01 * rounding(row), 0.05 * abs(row))
    return abs(row - statistic) <= slack + SUM_ERROR * abs(row)


def _is_as_named(word: str, row: Floats, others: Floats) -> bool:
    """Whether it is the others' total or mean, as its word says, in every column."""
    row, others = _comparable(row, others)
    if not len(row) or len(others) < 2:
        return False
    statistic = np.nansum if re.fullmatch(TOTAL, word, re.I) else np.nanmean
    return bool(_matches(row, statistic(others, axis=0)).all())


def _is_beyond_chance(row: Floats, others: Floats) -> bool:
    """Whether it is the others' total or mean in most columns, more exactly than luck would give."""
    if len(others) < MIN_SUMMED:
        return False
    totals = others.sum(axis=0)
    counts = np.full(len(row), len(others))
    if np.isnan(totals + row).any():  # only then, since it is slow
        row, others = _comparable(row, others)
        known = np.isfinite(others)
        totals = others.sum(axis=0, where=known)
        counts = np.array([np.count_nonzero(column) for column in known.T])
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
        rows = (start + np.flatnonzero(likely))[:MAX_SUBTOTALS_TRIED].tolist()
        row = next((row for row in rows if _is_beyond_chance(values[row], values[start:row])), None)
        if row is None:
            return found
        found.add(row)
        start = row + 1
