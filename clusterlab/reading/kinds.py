"""A table's kind: measurements, counts or a core. In doubt it is measurements, which harms least."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.reading import headings as hints
from clusterlab.reading.columns import Column, in_order, side_by_side
from clusterlab.reading.headings import is_depth
from clusterlab.reading.proofs import COORDINATE, proved

KINDS = {"measurements": "Measurements", "counts": "Counts", "core": "A core"}
CHOSEN = "as you chose"
ABOUT_THE_SAMPLE = "it describes the sample, and is not a count"

FEWEST_TAXA = 3
# Most species are absent somewhere. Measurements have a few columns with zeros, or a few zeros.
MOST_TAXA = 0.75
MANY_ABSENCES = 0.15  # of the cells in those columns
FEW_EMPTY = 0.05  # the share of samples in which nothing may be found
ABSENCES_IN_A_CORE = 0.1  # of all cells: a depth is evidence too, so less will do
PERCENT_ROUNDING = 0.012  # how far rounded percentages may be from their whole
MOST_OF_A_WHOLE = 0.8  # what is left of a pollen sum when the rare taxa are not listed
MARGIN = 30  # columns that may stand before or after a run of percentages
MOST_LEVELS = 0.75  # the share of a core's depths that differ, and of its steps that are equal
FEWEST_EVEN = 4  # levels whose even spacing is more than chance
FEWEST_CONSTANT = 8  # rows in which the same count, over 1, is more than chance


@dataclass(frozen=True)
class Meaning:
    kind: str
    because: str
    aside: dict[int, str]  # why a column is not a variable, by its place
    abundances: bool = False  # in a core, the variables may be counts or measurements
    depth: int | None = None
    percentages: range = range(0)  # places that make up a whole

    @property
    def sentence(self) -> str:
        return f"Read as {KINDS[self.kind].lower()}, {self.because}."


def judge(columns: Sequence[Column], kind: str | None, depth: int | None) -> Meaning:
    """`kind` and `depth` are the learner's, if they gave any."""
    kind = kind or (None if depth is None else "core")
    likely_depth = _likeliest_depth(columns, depth)
    aside = proved(columns)
    rest = [column for column in columns if column.place not in aside]
    taxa = [column for column in rest if column is not likely_depth and not about_sample(column)]
    percentages = _run_of_percentages(taxa)

    absences = _many_absences(taxa)
    described = len(taxa) < len(rest) or COORDINATE in aside.values()
    all_of_a_whole = bool(percentages) and all(column.place in percentages for column in taxa)
    counts = (absences and not _many_empty(taxa)) or (all_of_a_whole and described)
    core = likely_depth and _is_core(likely_depth, taxa, absences or bool(percentages))

    if kind:
        because = CHOSEN
    elif likely_depth and core:
        kind, because = "core", f"since {likely_depth.heading!r} gives each level its place"
    elif counts:
        kind = "counts"
        because = "since most columns are often 0" if absences else "since each row adds up to 100%"
    else:
        kind, because = "measurements", "since nothing shows it to be counts or a core"

    if kind == "measurements":
        return Meaning(kind, because, aside)
    depth = likely_depth.place if likely_depth and kind == "core" else None
    abundances = kind == "counts" or absences or bool(percentages) or _could_be_pollen(taxa)
    if abundances and len(taxa) >= min(FEWEST_TAXA, len(rest) - (depth is not None)):
        aside |= {column.place: ABOUT_THE_SAMPLE for column in set(rest) - set(taxa)}
    aside = {place: why for place, why in aside.items() if place != depth}
    return Meaning(kind, because, aside, abundances, depth, percentages)


def about_sample(column: Column) -> bool:
    """A taxon may be called Spike rush, but it would be absent now and then. A depth is 0 once."""
    if column.words & hints.ABOUT_SAMPLE:
        return bool((column.values == 0).sum() + np.isnan(column.values).sum() <= 1)
    if len(column.recorded) < FEWEST_CONSTANT or column.lowest <= 1:
        return False
    return bool(np.ptp(column.values) == 0)


def _likeliest_depth(columns: Sequence[Column], given: int | None) -> Column | None:
    if given is not None:
        return next((column for column in columns if column.place == given), None)
    headed = [each for each in columns if each.words & {"depth", *hints.AGES}]
    levels = [each for each in headed if len(each.distinct) >= MOST_LEVELS * len(each.values)]
    levels = [each for each in levels if "water" not in each.words]
    return max(levels, key=lambda column: is_depth(column.heading), default=None)


def _is_core(depth: Column, taxa: Sequence[Column], plainly_counts: bool) -> bool:
    """A depth can also be a lake's or a shell's, and an age a child's, so more is needed."""
    regular = evenly_spaced(depth.distinct)
    if is_depth(depth.heading) and regular and depth.place <= 1:
        return True
    like_levels = depth.place == 0 or in_order(depth.recorded) or regular
    return like_levels and (plainly_counts or (is_depth(depth.heading) and _like_pollen(taxa)))


def evenly_spaced(levels: Floats) -> bool:
    steps = np.diff(levels)
    if len(levels) < FEWEST_EVEN:
        return False
    return bool(np.isclose(steps, np.median(steps)).mean() >= MOST_LEVELS)


def _could_be_amounts(taxa: Sequence[Column]) -> bool:
    """Species are not measured in millimetres or in parts per million."""
    with_units = sum(column.unit not in ("", "%") for column in taxa)
    return len(taxa) >= FEWEST_TAXA and 2 * with_units <= len(taxa)


def _absences(column: Column) -> int:
    """A column with no 0 in it may use blanks for them."""
    if column.lowest < 0:
        return 0
    return int((column.values == 0).sum()) if column.lowest == 0 else column.cells.count("")


def _many_absences(taxa: Sequence[Column]) -> bool:
    if not _could_be_amounts(taxa):
        return False
    absent = np.array([_absences(each) if each.whole or not each.lowest else 0 for each in taxa])
    sometimes = absent[absent > 0] / len(taxa[0].values)
    return bool(len(sometimes) >= MOST_TAXA * len(taxa) and sometimes.mean() >= MANY_ABSENCES)


def _many_empty(taxa: Sequence[Column]) -> bool:
    """A site with nothing in it is rare. A patient with no symptoms is not."""
    empty = (~side_by_side(taxa).any(axis=1)).sum()
    return bool(empty > max(1, FEW_EMPTY * len(taxa[0].values)))


def _like_pollen(taxa: Sequence[Column]) -> bool:
    if not _could_be_amounts(taxa):
        return False
    values = side_by_side(taxa)
    totals = values.sum(axis=1)[values.any(axis=1)]
    nearly_whole = (totals >= 100 * MOST_OF_A_WHOLE) & (totals <= 100 * (1 + PERCENT_ROUNDING))
    return bool(nearly_whole.all() or sum(map(_absences, taxa)) >= ABSENCES_IN_A_CORE * values.size)


def _could_be_pollen(taxa: Sequence[Column]) -> bool:
    """Once a table is known to be a core, whole numbers are enough."""
    whole = all(column.whole and column.lowest >= 0 for column in taxa)
    return _like_pollen(taxa) or (whole and _could_be_amounts(taxa))


def _run_of_percentages(taxa: Sequence[Column]) -> range:
    """The longest run of columns that adds up to 1 or 100, about as well as any does."""
    if len(taxa) < FEWEST_TAXA:
        return range(0)
    values = np.nan_to_num(np.column_stack([column.values[:50] for column in taxa]))
    values = values[values.any(axis=1)]
    if len(values) < 3:
        return range(0)
    running = np.column_stack([np.zeros(len(values)), values.cumsum(axis=1)])
    starts = range(min(len(taxa), MARGIN))
    stops = range(len(taxa), max(len(taxa) - MARGIN, 0), -1)
    errors = {}
    for start, stop in itertools.product(starts, stops):
        if stop - start >= max(FEWEST_TAXA, len(taxa) / 2):
            totals = running[:, stop] - running[:, start]
            error = min(abs(totals / whole - 1).max() for whole in (1, 100))
            if error < PERCENT_ROUNDING and values[:, start:stop].min() >= 0:
                errors[start, stop] = error
    close = [run for run, error in errors.items() if error <= 2 * min(errors.values()) + 1e-9]
    if not close:
        return range(0)
    start, stop = max(close, key=lambda run: run[1] - run[0])
    return range(taxa[start].place, taxa[stop - 1].place + 1)
