"""A table's kind: measurements, counts or a core. In doubt it is measurements, which harms least."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from clusterlab.arrays import Flags, Floats
from clusterlab.errors import choose
from clusterlab.reading.columns import (
    ABOUT_SAMPLE,
    AGES,
    COORDINATE,
    MOSTLY,
    PLACES,
    SUM,
    Column,
    in_order,
    is_depth,
    side_by_side,
)
from clusterlab.reading.options import Options

KINDS = {"measurements": "Measurements", "counts": "Counts", "core": "A sediment core"}

MIN_SPECIES = 3
# Most species are absent from some samples. Measurements have few zeros, or in few columns.
MANY_ABSENCES = 0.15  # of the cells in the columns that have any
ABSENCES_IN_A_CORE = 0.1  # of all cells: a depth is evidence too, so fewer will do
FEW_EMPTY = 0.05  # the share of samples in which nothing may be found
SMALL_COUNT = 10  # most species are sometimes found in ones and twos, as sums of money are not
MAX_DOMINANCE = 10  # a column so many times all the others together is another quantity
MIN_CONSTANT = 8  # rows in which the same count, over 1, is more than chance

PERCENT_ROUNDING = 0.012  # how far rounded percentages may be from their whole
MIN_LISTED = 0.5  # of a pollen sum, when only the main species are in the table
ROWS_ADDED = 50  # enough to show whether columns add up
MIN_ROWS_ADDED = 3  # fewer may add up by chance
MAX_BESIDE = 30  # columns that may stand before or after a run of percentages
MAX_SUBTOTALS = 4  # such as trees, shrubs, heaths and herbs
MAX_SUBTOTAL_RANK = 10  # a subtotal is among so many of the largest columns


@dataclass(frozen=True)
class Kind:
    name: str
    sentence: str = ""  # on why
    abundances: bool = False  # in a core, the variables may be amounts of species or measurements
    depth: int | None = None  # the place of the column that orders a core
    about_sample: frozenset[int] = frozenset()  # places of columns that are not species
    percentages: frozenset[int] = frozenset()  # places of columns that make up a whole


def judge_kind(
    columns: Sequence[Column], aside: Mapping[int, str], chosen: str | None, depth: int | None
) -> Kind:
    """`aside` is from `non_variables`. `chosen` and `depth` are the user's, if they gave any."""
    level = _likeliest_depth(columns, depth)
    variables = [column for column in columns if column.place not in aside]
    species = [each for each in variables if each is not level and not _is_about_sample(each)]
    sums = [each for each in columns if aside.get(each.place) == SUM]
    parts = _without_subtotals([*species, *sums]) or _run_of_percentages(species)
    others = frozenset(each.place for each in variables) - {each.place for each in species}
    located = COORDINATE in aside.values() or any(each.words & PLACES for each in variables)

    if chosen or depth is not None:
        name = chosen or "core"
        sentence = f"The table is read as {KINDS[name].lower()}, as you chose."
    elif level and _is_core(level, species, bool(parts)):
        name = "core"
        sentence = core_sentence(level.heading)
    elif _are_counts(species) and _have_many_absences(species) and not _many_empty(species):
        name = "counts"
        sentence = "This is read as counts of species, because it has whole numbers and many zeros."
    elif parts and len(parts) == len(species) and located:
        name = "counts"
        sentence = "This is read as counts of species, because each sample adds up to 100%."
    else:
        name = "measurements"
        sentence = _hint_at_amounts(species)

    if name == "measurements":
        return Kind(name, sentence)
    abundances = (
        name == "counts" or bool(parts) or _are_counts(species) or _are_percentages(species)
    )
    depth = level.place if level and name == "core" else None
    besides_depth = len(variables) if depth is None else len(variables) - 1
    enough_species = len(species) >= min(MIN_SPECIES, besides_depth)
    about_sample = others - {depth} if abundances and enough_species else frozenset()
    percentages = frozenset(each.place for each in parts)
    return Kind(name, sentence, abundances, depth, about_sample, percentages)


def chosen_kind(options: Options) -> str | None:
    return None if options.kind is None else choose("kind of table", options.kind, KINDS)


def core_sentence(heading: str) -> str:
    return f"This is read as a sediment core, with the position of each level in {heading!r}."


def _hint_at_amounts(species: Sequence[Column]) -> str:
    if not (_could_be_amounts(species) and _have_many_absences(species)):
        return ""
    return (
        "The table has many zeros, but it is read as measurements. If every column is an amount "
        "of a species, such as its cover, change the kind of table to counts."
    )


def _is_about_sample(column: Column) -> bool:
    """A species may be called Spike rush, but it would sometimes be absent. A depth is 0 once."""
    if column.words & ABOUT_SAMPLE:
        return bool((column.values == 0).sum() + np.isnan(column.values).sum() <= 1)
    if len(column.recorded) < MIN_CONSTANT or column.lowest <= 1:
        return False
    return bool(np.ptp(column.values) == 0)


def _likeliest_depth(columns: Sequence[Column], given: int | None) -> Column | None:
    if given is not None:
        return next((column for column in columns if column.place == given), None)
    headed = [each for each in columns if "depth" in each.words or each.words & AGES]
    levels = [each for each in headed if len(each.distinct) >= MOSTLY * len(each.values)]
    levels = [each for each in levels if "water" not in each.words]
    return max(levels, key=lambda column: is_depth(column.heading), default=None)


def _is_core(depth: Column, species: Sequence[Column], add_up: bool) -> bool:
    """A depth can also be a lake's or a shell's, and an age a child's, so more is needed."""
    plainly_depth = is_depth(depth.heading)
    if plainly_depth and depth.evenly_spaced and depth.place <= 1:
        return True
    if not (depth.place == 0 or in_order(depth.recorded) or depth.evenly_spaced):
        return False
    if add_up or (_are_counts(species) and _have_many_absences(species)):
        return True
    if not (plainly_depth and species):
        return False
    absent = sum(each.absences for each in species) / (len(species) * len(depth.values))
    often_absent = len(species) >= MIN_SPECIES and absent >= ABSENCES_IN_A_CORE
    return often_absent or _are_percentages(species)


def _could_be_amounts(species: Sequence[Column]) -> bool:
    """Species are never negative, and are not measured in millimetres or in parts per million."""
    with_units = sum(column.unit not in ("", "%") for column in species)
    if len(species) < MIN_SPECIES or 2 * with_units > len(species):
        return False
    return all(column.lowest >= 0 for column in species)


def _are_counts(species: Sequence[Column]) -> bool:
    """Whether every column is plainly the same kind of quantity: a number of individuals."""
    if species and species[0].runs_like_depths:
        species = species[1:]  # it is asked about later
    if not (all(column.whole for column in species) and _could_be_amounts(species)):
        return False
    values = side_by_side(species)
    smallest = np.where(values > 0, values, np.inf).min(axis=0)
    smallest = smallest[np.isfinite(smallest)]
    if not len(smallest) or np.median(smallest) > SMALL_COUNT:
        return False
    largest = values[:, values.sum(axis=0).argmax()]
    the_rest = values.sum(axis=1) - largest
    return bool(np.median(largest) <= MAX_DOMINANCE * max(np.median(the_rest), 1))


def _have_many_absences(species: Sequence[Column]) -> bool:
    absent = np.array([column.absences / len(column.values) for column in species])
    sometimes = absent[absent > 0]
    return bool(len(sometimes) >= MOSTLY * len(species) and sometimes.mean() >= MANY_ABSENCES)


def _many_empty(species: Sequence[Column]) -> bool:
    """A site with nothing in it is rare. A patient with no symptoms is not."""
    found = side_by_side(species).sum(axis=1)
    return bool((found == 0).sum() > max(1, FEW_EMPTY * len(found)))


def _are_percentages(species: Sequence[Column]) -> bool:
    """Whether they are percentages, from which a few may be left out."""
    if not _could_be_amounts(species):
        return False
    totals = side_by_side(species).sum(axis=1)
    return bool(_is_most_of_hundred(totals[totals > 0]))


def _is_hundred(totals: Floats) -> Flags:
    """For each column: whether it is 100 in every row."""
    return abs(totals / 100 - 1).max(axis=0) < PERCENT_ROUNDING


def _is_most_of_hundred(totals: Floats) -> Flags:
    shares = totals / 100
    return np.all((shares >= MIN_LISTED) & (shares <= 1 + PERCENT_ROUNDING), axis=0)


def _error_of_whole(totals: Floats) -> Floats:
    """For each column: how far it is from being 1 in every row, or 100 in every row."""
    return np.minimum(abs(totals - 1).max(axis=0), abs(totals / 100 - 1).max(axis=0))


def _first_rows(columns: Sequence[Column]) -> Floats:
    values = np.nan_to_num(np.column_stack([column.values[:ROWS_ADDED] for column in columns]))
    return values[values.any(axis=1)]


def _without_subtotals(columns: Sequence[Column]) -> list[Column]:
    """The percentages, if they stand among subtotals that are not exact sums of their neighbours."""
    if len(columns) <= MIN_SPECIES:
        return []
    values = _first_rows(columns)
    if len(values) < MIN_ROWS_ADDED or values.min() < 0:
        return []
    totals = values.sum(axis=1)
    if _error_of_whole(totals) < PERCENT_ROUNDING:
        return []
    largest = np.argsort(-values.sum(axis=0))[:MAX_SUBTOTAL_RANK].tolist()
    for size in range(1, min(MAX_SUBTOTALS, (len(columns) - 1) // 2) + 1):
        choices = np.array(list(combinations(largest, size)))
        theirs = values[:, choices].sum(axis=2)  # a column for each choice of subtotals
        rest = totals[:, None] - theirs
        fits = _is_hundred(rest) & (theirs.max(axis=0) <= 101)
        fits |= _is_hundred(theirs) & _is_most_of_hundred(rest)
        if fits.any():
            subtotals = choices[fits.argmax()]
            return [column for j, column in enumerate(columns) if j not in subtotals]
    return []


def _run_of_percentages(species: Sequence[Column]) -> Sequence[Column]:
    """The longest run of columns that adds up to 1 or 100, about as well as any does."""
    if len(species) < MIN_SPECIES:
        return []
    values = _first_rows(species)
    if len(values) < MIN_ROWS_ADDED:
        return []
    running = np.column_stack([np.zeros(len(values)), values.cumsum(axis=1)])
    stops = np.arange(len(species), max(len(species) - MAX_BESIDE, 0), -1)
    errors = {}
    for start in range(min(len(species), MAX_BESIDE)):
        error = _error_of_whole(running[:, stops] - running[:, [start]])
        long_enough = stops - start >= max(MIN_SPECIES, len(species) / 2)
        for run in np.flatnonzero(long_enough & (error < PERCENT_ROUNDING)):
            if values[:, start : stops[run]].min() >= 0:
                errors[start, stops[run]] = error[run]
    if not errors:
        return []
    close = [run for run, error in errors.items() if error <= 2 * min(errors.values()) + 1e-9]
    start, stop = max(close, key=lambda run: run[1] - run[0])
    return species[start:stop]
