"""A table's kind: measurements, counts or a core. In doubt it is measurements, which harms least."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.reading import headings as hints
from clusterlab.reading.columns import MOSTLY, Column, columns_of, in_order, side_by_side
from clusterlab.reading.headings import is_depth
from clusterlab.reading.non_variables import COORDINATE, non_variables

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
MIN_ADDED = 3  # rows: fewer may add up by chance
ROWS_ADDED = 50  # enough to show whether columns add up
# The columns that may stand among percentages: subtotals are large, and others stand at an end.
MAX_OUTSIDE = 4  # such as trees, shrubs, heaths and herbs
LARGEST = 10
AT_EACH_END = 3


@dataclass(frozen=True)
class Kind:
    name: str
    sentence: str = ""  # on why
    abundances: bool = False  # in a core, the variables may be amounts of species or measurements
    depth: int | None = None  # the place of the column that orders a core
    about_sample: frozenset[int] = frozenset()  # places of columns that seem not to be species
    percentages: frozenset[int] = frozenset()  # places of columns that make up a whole


def judge_kind(
    columns: Sequence[Column], aside: Mapping[int, str], chosen: str | None, depth: int | None
) -> Kind:
    """`aside` is from `non_variables`. `chosen` and `depth` are the user's, if they gave any."""
    level = _likeliest_depth(columns, depth)
    variables = [column for column in columns if column.place not in aside]
    species = [each for each in variables if each is not level and not _is_about_sample(each)]
    others = frozenset(each.place for each in variables) - {each.place for each in species}
    located = COORDINATE in aside.values() or any(each.words & hints.PLACES for each in variables)
    parts = _percentages(species) if level or located or chosen else []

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
        sentence = ""

    if name == "measurements":
        like_a_core = level is not None and _places_levels(level) and _could_be_amounts(species)
        return Kind(name, sentence, about_sample=others if like_a_core else frozenset())
    abundances = name == "counts" or bool(parts) or _are_counts(species) or _nearly_whole(species)
    depth = level.place if level and name == "core" else None
    enough_species = len(species) >= min(MIN_SPECIES, len(variables) - (depth is not None))
    about_sample = others - {depth} if enough_species else frozenset()
    percentages = frozenset(each.place for each in parts)
    return Kind(name, sentence, abundances, depth, about_sample, percentages)


def core_sentence(heading: str) -> str:
    return f"This is read as a sediment core, with the position of each level in {heading!r}."


def kind_of(table: pd.DataFrame) -> str:
    """As it was read or, if it came from no file, "counts" or "measurements" by the same rules."""
    if "kind" in table.attrs:
        return table.attrs["kind"]
    columns = columns_of(table.select_dtypes("number"))
    kind = judge_kind(columns, non_variables(columns), None, None)
    return "counts" if kind.name == "counts" else "measurements"


def _is_about_sample(column: Column) -> bool:
    """A species may be called Spike rush, but it would sometimes be absent. A depth is 0 once."""
    if column.words & hints.ABOUT_SAMPLE:
        return bool((column.values == 0).sum() + np.isnan(column.values).sum() <= 1)
    if len(column.recorded) < MIN_CONSTANT or column.lowest <= 1:
        return False
    return bool(np.ptp(column.values) == 0)


def _likeliest_depth(columns: Sequence[Column], given: int | None) -> Column | None:
    if given is not None:
        return next((column for column in columns if column.place == given), None)
    headed = [each for each in columns if "depth" in each.words or each.words & hints.AGES]
    levels = [each for each in headed if len(each.distinct) >= MOSTLY * len(each.values)]
    levels = [each for each in levels if "water" not in each.words]
    return max(levels, key=lambda column: is_depth(column.heading), default=None)


def _places_levels(depth: Column) -> bool:
    return depth.place == 0 or in_order(depth.recorded) or depth.evenly_spaced


def _is_core(depth: Column, species: Sequence[Column], add_up: bool) -> bool:
    """A depth can also be a lake's or a shell's, and an age a child's, so more is needed."""
    plainly_depth = is_depth(depth.heading)
    if plainly_depth and depth.evenly_spaced and depth.place <= 1:
        return True
    if not _places_levels(depth):
        return False
    if add_up or (_are_counts(species) and _have_many_absences(species)):
        return True
    if not (plainly_depth and species):
        return False
    absent = sum(each.absences for each in species) / (len(species) * len(depth.values))
    return _nearly_whole(species) or (len(species) >= MIN_SPECIES and absent >= ABSENCES_IN_A_CORE)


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


def _nearly_whole(species: Sequence[Column]) -> bool:
    """Whether they are percentages, from which a few may be left out."""
    if not _could_be_amounts(species):
        return False
    totals = side_by_side(species).sum(axis=1)
    return _nearly_hundred(totals[totals > 0])


def _nearly_hundred(totals: Floats) -> bool:
    shares = totals / 100
    return bool(((shares >= MIN_LISTED) & (shares <= 1 + PERCENT_ROUNDING)).all())


def _make_a_whole(totals: Floats) -> bool:
    """Whether they are all 1, or all 100."""
    return any(abs(totals / whole - 1).max() < PERCENT_ROUNDING for whole in (1, 100))


def _percentages(species: Sequence[Column]) -> list[Column]:
    """The columns that make up a whole, once as few as possible are left out."""
    if len(species) < MIN_SPECIES:
        return []
    values = np.nan_to_num(np.column_stack([each.values[:ROWS_ADDED] for each in species]))
    values = values[values.any(axis=1)]
    if len(values) < MIN_ADDED:
        return []
    totals = values.sum(axis=1)
    largest = np.argsort(-abs(values).sum(axis=0))[:LARGEST].tolist()
    everyone = range(len(species))
    suspects = sorted({*largest, *everyone[:AT_EACH_END], *everyone[-AT_EACH_END:]})
    for size in range(min(MAX_OUTSIDE, (len(species) - 1) // 2) + 1):
        for outside in combinations(suspects, size):
            theirs = values[:, outside].sum(axis=1)
            rest = totals - theirs
            # The subtotals may make up the whole, if the rare species are not listed.
            if _make_a_whole(rest) or (_make_a_whole(theirs) and _nearly_hundred(rest)):
                parts = [each for j, each in enumerate(species) if j not in outside]
                return parts if all(each.lowest >= 0 for each in parts) else []
    return []
