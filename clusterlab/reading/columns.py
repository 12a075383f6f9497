"""The evidence on what a column means: the words of its heading, and facts about its numbers.

A heading only hints. The values have to bear it out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.reading.cells import Cells
from clusterlab.tables.variables import unit_in

MAX_PLACES = 6  # beyond so many decimal places, the rest is a computer's rounding error
SINGLE_PRECISION = 1e-7  # some programs store 15.11 as 15.1099996
SUM_ERROR = 1e-9  # of a sum: more than floating point can lose in adding up a row
MIN_PATTERN = 5  # rows: 1, 2, 3, 4 could be a coincidence
MIN_EVEN = 4  # levels whose even spacing is more than chance
MOSTLY = 0.75

# Why a column of numbers is not a variable.
IDENTIFIER = "it is an identifier"
LABEL = "it holds codes for labels"
DATES = "it holds dates"
COORDINATE = "it is a coordinate"
SUM = "it is a sum of other columns"


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


IDENTIFIERS = _vocabulary(
    "id name code label key row sample specimen individual subject site station plot quadrat "
    "transect museum core catalog catalogue accession tag ref genus taxon #"
)
NUMBERINGS = _vocabulary("no nr num number index ring band field object case")  # or measurements
LABELS = _vocabulary("rep replicate group class sex gender month date")
DEPTHS = _vocabulary("depth sample core top mid upper below surface sed sediment composite")
AGES = _vocabulary("age level")
LATITUDES = _vocabulary("lat lati latitude")
LONGITUDES = _vocabulary("lon lng long longi longitude")
GRID_REFERENCES = _vocabulary("utm easting northing")
# What stands beside the taxa in a table of counts: about the place, the laboratory or an analysis.
PLACES = _vocabulary("depth elevation altitude")
ABOUT_SAMPLE = PLACES | _vocabulary(
    "top bottom level age time year yr date thickness volume "
    "spike tablet tablets added counted count total subtotal sum axis"
)
SPECIES = _vocabulary("species taxon taxa otu asv")
VARIABLES = SPECIES | _vocabulary("variable parameter analyte")
DEPTH_ELSEWHERE = _vocabulary("profondeur tiefe profundidad profundidade profondità diepte глубина")
YEARS = range(1800, 2100)
FILLERS = _vocabulary("in m cm mm ka ma bp cal ad ce dd")


@lru_cache(maxsize=256)
def heading_words(heading: str) -> frozenset[str]:
    plain = re.sub(r"[(\[].*", "", re.sub(r"([a-z])([A-Z])", r"\1 \2", heading))
    words = re.findall(r"[^\W_]+|#", plain.lower())
    return frozenset("depth" if word in DEPTH_ELSEWHERE else word for word in words) - FILLERS


def says_only(heading: str, vocabulary: frozenset[str]) -> bool:
    words = heading_words(heading)
    return bool(words) and words <= vocabulary


def is_identifier(heading: str) -> bool:
    if not heading or "id" in heading_words(heading):
        return True
    return says_only(heading, IDENTIFIERS | NUMBERINGS)


def ends_in_number(heading: str) -> bool:
    """As "Snail no." does, and "No. of eggs" does not."""
    return bool(re.search(r"(?i)(?<![a-z])(no|nr|num|number)\W*$", heading))


def is_depth(heading: str) -> bool:
    """Plainly so: not a body's depth, nor the water's."""
    return "depth" in heading_words(heading) and says_only(heading, DEPTHS)


@dataclass(frozen=True, eq=False)
class Column:
    place: int  # among all the file's columns
    heading: str
    unit: str
    cells: Cells
    values: Floats  # NaN where missing

    @cached_property
    def words(self) -> frozenset[str]:
        return heading_words(self.heading)

    @cached_property
    def recorded(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def whole(self) -> bool:
        return np.array_equal(self.recorded, self.recorded.round())

    @cached_property
    def lowest(self) -> float:
        return float(self.recorded.min())

    @cached_property
    def distinct(self) -> Floats:
        """In rising order."""
        return np.unique(self.recorded)

    @property
    def never_repeats(self) -> bool:
        return len(self.distinct) == len(self.recorded)

    @property
    def absences(self) -> int:
        """A column with no 0 in it may use blanks for them."""
        zeros = np.count_nonzero(self.values == 0)
        return int(zeros or np.count_nonzero(self.cells.blank))

    @property
    def evenly_spaced(self) -> bool:
        if len(self.distinct) < MIN_EVEN:
            return False
        steps = np.diff(self.distinct)
        return bool(np.isclose(steps, np.median(steps)).mean() >= MOSTLY)

    @property
    def runs_like_depths(self) -> bool:
        return len(self.recorded) >= MIN_PATTERN and in_order(self.recorded) and self.never_repeats


def columns_of(table: pd.DataFrame) -> list[Column]:
    """Those of a DataFrame of numbers."""
    pairs = zip(map(str, table.columns), table.to_numpy(float, na_value=np.nan).T, strict=True)
    no_cells = Cells.of([])
    return [
        Column(place, heading, unit_in(heading), no_cells, values)
        for place, (heading, values) in enumerate(pairs)
        if np.isfinite(values).any() and not np.isinf(values).any()
    ]


def side_by_side(columns: Sequence[Column]) -> Floats:
    """With 0 for whatever is missing."""
    values = np.array([column.values for column in columns]).T
    values[np.isnan(values)] = 0
    return values


def in_order(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def rounding(values: Floats) -> Floats:
    """How far each value may be from the one that it was rounded from."""
    scaled = abs(values)[..., None] * 10.0 ** np.arange(MAX_PLACES + 1)
    exact = abs(scaled - scaled.round()) <= SINGLE_PRECISION * scaled
    exact[..., MAX_PLACES] = True
    return 0.5 * 10.0 ** -exact.argmax(axis=-1)
