"""What was done to a file's table, in sentences for a methods paragraph, and in code."""

import pandas as pd

from clusterlab.prose.words import count, listing
from clusterlab.reading.options import Options
from clusterlab.reading.values import LIMIT_IN_WORDS
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import without_attrs

DISTANCE_OPTIONS = ("sheet", "decimal", "separator", "encoding")
FILLED = {
    "fill": "replaced by the medians of their variables",
    "zero": "taken as zero",
    "leave": "skipped, pair by pair",
}


def facts(loaded: LoadedFile, measured: pd.DataFrame | Distances) -> tuple[str, ...]:
    """They count what was left out, and name none of it."""
    if isinstance(measured, Distances):
        if loaded.form == "similarities":
            return ("Similarities were turned into distances by subtraction.",)
        return ()
    said = []
    if left_out := _left_out(loaded, measured):
        said.append(f"We left out {listing(left_out)}.")
    if loaded.is_sampled:
        said.append(f"The observations were a random sample from {len(loaded.table):,}.")
    if limit := LIMIT_IN_WORDS.get(str(loaded.options.below_limit)):
        said.append(f"Values below a detection limit were taken as {limit}.")
    if loaded.reading.values.has_missing_codes:
        said.append("Codes such as −99 were taken as missing values.")
    gaps = int(without_attrs(loaded.variables).select_dtypes("number").isna().to_numpy().sum())
    if gaps and (filled := FILLED.get(loaded.missing or "leave")):
        said.append(f"Missing values ({gaps:,}) were {filled}.")
    return tuple(said)


def _left_out(loaded: LoadedFile, measured: pd.DataFrame) -> list[str]:
    reading = loaded.reading
    accounted = {*measured, loaded.known, *loaded.rare_species, *loaded.dropped_columns}
    others = [
        heading
        for heading, (role, _) in zip(reading.layout.headings, reading.columns.roles, strict=True)
        if role not in ("name", "depth") and heading not in accounted and not loaded.options.long
    ]
    kinds = [
        (len(loaded.variables) - len(measured), "observation", " with missing values"),
        (len(loaded.dropped_columns), "variable", " with missing values"),
        (len(loaded.rare_species), "variable", f" found in fewer than {loaded.rare} observations"),
        (len(reading.table.aside), "further row", " of the table"),
        (len(others), "further column", " of the table"),
    ]
    return [count(number, noun) + which for number, noun, which in kinds if number]


def reading_code(loaded: LoadedFile, table: pd.DataFrame | Distances) -> list[str]:
    """Python that gives `table` from the user's file, as it was read and then narrowed down."""
    options, defaults = vars(loaded.reading.options), vars(Options())
    changed = [name for name in options if options[name] != defaults[name]]
    if isinstance(table, Distances):
        changed = [name for name in changed if name in DISTANCE_OPTIONS]
    keywords = [f"{name}={options[name]!r}" for name in changed]
    arguments = ", ".join([repr(loaded.title), *keywords])
    if isinstance(table, Distances):
        # Similarities have been turned round, which no option of read_distances would do.
        is_plain = loaded.form != "similarities"
        return [f"table = cl.read_distances({arguments}).to_frame()"] if is_plain else []

    lines = [f"table = cl.read_table({arguments})"]
    if unused := list(loaded.table.columns.difference(table.columns, sort=False)):
        lines.append(f"table = table.drop(columns={unused!r})")
    if len(table) < len(loaded.table):
        lines.append(f"table = table.loc[{list(table.index)!r}]")
    if loaded.missing == "fill":
        lines.append("table = table.fillna(table.median(numeric_only=True))")
    if loaded.missing == "zero":
        lines.append('table = table.fillna(dict.fromkeys(table.select_dtypes("number"), 0))')
    return lines
