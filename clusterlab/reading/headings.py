"""What a heading hints at. The values have to bear it out."""

import re
from functools import lru_cache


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
