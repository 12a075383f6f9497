"""Placing the observations of a second file, which is read as the first was."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.prose.words import labels, listing, printable
from clusterlab.reading.options import Options
from clusterlab.report.analysis import Analysis
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.tables.grouping import place_rows
from clusterlab.tables.observations import without_attrs
from clusterlab.tables.predict import unseen_species_notes
from clusterlab.tables.variables import units_of

HOW_TO_READ = ("transpose", "decimal", "below_limit", "blanks", "missing_codes", "hidden", "long")
MAX_NAMED = 12  # in each cluster, on screen. The download has them all


def read_like(main: LoadedFile, title: str, content: bytes) -> LoadedFile:
    same = {name: getattr(main.options, name) for name in HOW_TO_READ}
    return LoadedFile(title, content, options=Options(kind="measurements", **same), form="table")


def placed(new: LoadedFile, main: LoadedFile, analysis: Analysis) -> tuple[pd.Series, list[str]]:
    """Their clusters, and that in words."""
    if analysis.frame is None:
        raise InputError("Placing new observations needs the table of measurements, not distances.")
    as_read = _with_roles_of(analysis.frame, new)
    table = _like(analysis, main, as_read)
    said = [] if analysis.counts is None else unseen_species_notes(table, analysis.counts.columns)
    clustered = table[table.columns.intersection(analysis.frame.columns)]
    clustered.attrs["units"] = units_of(as_read)
    groups, notes = place_rows(analysis.grouping, clustered)
    lines = []
    for _, part in groups.groupby(groups):
        members = listing(labels(part.index), MAX_NAMED)
        lines.append(f"{analysis.called(int(part.iloc[0]))}: {members}.")
    return groups, [f"Placed from {printable(new.title)}. {' '.join(lines)}", *said, *notes]


def _with_roles_of(old: pd.DataFrame, new: LoadedFile) -> pd.DataFrame:
    """A column has the role here that it had there, whatever it may look like in so few rows."""
    numbers = without_attrs(old).select_dtypes("number")
    clustered = [heading for heading in new.reading.layout.headings if heading in old]
    measurements = [heading for heading in clustered if heading in numbers]
    categories = [heading for heading in clustered if heading not in numbers]
    options = replace(new.options, keep=measurements, labels=categories)
    table = replace(new, options=options).table
    # The reader leaves out a column that is all gaps, as it may well be in a row or two.
    return table.assign(**{heading: np.nan for heading in clustered if heading not in table})


def _like(analysis: Analysis, main: LoadedFile, as_read: pd.DataFrame) -> pd.DataFrame:
    assert analysis.frame is not None
    old = without_attrs(analysis.frame).select_dtypes("number")
    table = without_attrs(as_read)
    unused = [each for each in main.reading.layout.headings if each not in analysis.frame]
    table = table.drop(columns=unused, errors="ignore")
    if analysis.counts is not None and old.columns.isin(table.columns).any():
        # A list of what was found leaves out, or leaves blank, what was not.
        table = table.assign(**dict.fromkeys(old.columns.difference(table.columns), 0))
    if main.missing == "fill":
        return table.fillna(old.median())
    if main.missing == "zero" or analysis.counts is not None:
        return table.fillna(dict.fromkeys(old, 0))
    return table
