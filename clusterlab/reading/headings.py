"""What a heading or a label hints at. The values have to bear it out."""

import re
from functools import lru_cache


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


IDENTIFIERS = _vocabulary(
    "id no nr num number name code label key index row sample specimen individual site "
    "station plot quadrat ring band museum field core catalog catalogue accession tag ref "
    "genus taxon object case subject # "
)
SEQUENCES = _vocabulary("depth top bottom level age time year yr date")
KINDS_OF = _vocabulary("replicate group class sex month day")
PLACES = _vocabulary("utm easting northing elevation altitude")
LATITUDES = _vocabulary("lat lati latitude")
LONGITUDES = _vocabulary("lon lng long longi longitude")
FILLERS = _vocabulary("in m cm mm ka ma bp cal ad ce dd")
TOTAL = re.compile(r"\b(?:sub)?(?:total[se]?|sum(?:s|me|a)?|gesamt|somme|итого|合計|合计)\b", re.I)
SUMMARY = re.compile(
    r"\W*(mean|media|average|avg|median|min(imum)?|max(imum)?|frequency|richness|variance|range|count|n|"
    r"mittelwert|moyenne|s\.?[de]|sem|std|stdev|std?\.? ?dev|standard (deviation|error))\b",
    re.I,
)


@lru_cache(maxsize=256)
def heading_words(heading: str) -> frozenset[str]:
    plain = re.sub(r"[(\[].*", "", re.sub(r"([a-z])([A-Z])", r"\1 \2", heading))
    return frozenset(re.findall(r"[^\W_]+|#", plain.lower())) - FILLERS


def is_identifier(heading: str) -> bool:
    words = heading_words(heading)
    return not heading or "id" in words or (bool(words) and words <= IDENTIFIERS)


def unit_in(heading: str) -> str:
    """As in "mass (g)" or "mass_g"."""
    found = re.search(r"[(\[]\s*([^()\[\]]{1,12}?)\s*[)\]]$|[_ .]([kcmµun]?[mgl]|ppm|%)$", heading)
    return (found[1] or found[2]) if found else ""
