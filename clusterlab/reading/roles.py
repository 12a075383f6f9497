"""Telling measurements from the other things that tables hold: names, labels and totals."""

import re
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.reading.cells import Cell, as_text
from clusterlab.reading.numbers import is_number


def _vocabulary(text: str) -> set[str]:
    return set(text.split())


IDENTIFIERS = _vocabulary(
    "id no nr num number name code label key index row sample specimen individual site "
    "station plot quadrat ring band museum field core catalog catalogue accession tag ref "
    "genus taxon object case subject # "
)
CONTEXT = _vocabulary(
    "depth top bottom time utm easting northing year yr age date month day level lat latitude "
    "lon long longitude replicate group class sex "
)
UNITS = _vocabulary("in m cm mm ka ma bp cal ad ce dd ")
TOTALS = re.compile(
    r"\W*(grand |sub-? ?|row |column )?(totals?|totale|sums?|summe|gesamt|somme|suma|итого|合計|合计)\b\W*",
    re.I,
)
SUMMARY = re.compile(
    r"(mean|average|avg|median|minimum|maximum|frequency|richness|variance|range|count|mittelwert|moyenne|"
    r"std|stdev|std?\.? ?dev\.?|standard (deviation|error))\W*",
    re.IGNORECASE,
)
STATISTICS: dict[str, Callable[..., Any]] = {
    "media": np.nanmean,
    "min": np.nanmin,
    "max": np.nanmax,
    "sd|s.d.": lambda values, axis: np.nanstd(values, axis, ddof=1),
    "se|s.e.|sem": lambda values, axis: (
        np.nanstd(values, axis, ddof=1) / np.isfinite(values).sum(axis) ** 0.5
    ),
    "n": lambda values, axis: np.isfinite(values).sum(axis),
}


def words(heading: str) -> set[str]:
    plain = re.sub(r"[(\[].*", "", re.sub(r"([a-z])([A-Z])", r"\1 \2", heading))
    return set(re.findall(r"[^\W_]+|#", plain.lower())) - UNITS


def is_identifier(heading: str) -> bool:
    return (
        not heading
        or "id" in words(heading)
        or (bool(words(heading)) and words(heading) <= IDENTIFIERS)
    )


def counts_up(cells: list[Cell]) -> bool:
    texts = [as_text(cell) for cell in cells]
    return texts[0].isdecimal() and texts == [str(int(texts[0]) + row) for row in range(len(texts))]


def name_column(header: list[str], columns: list[list[Cell]], numeric: list[bool]) -> int | None:
    """The column that names the specimens, if any does."""
    variety = [len(set(column) - {""}) / len(column) for column in columns]
    named = [j for j, heading in enumerate(header) if is_identifier(heading) and (heading or not j)]
    text = [j for j in range(len(header)) if not numeric[j]]
    choices = [
        *(j for j in named if variety[j] == 1 and not counts_up(columns[j])),
        *(j for j in text if not j and variety[j] > 0.5),
        *(j for j in named if variety[j] > 0.5 and not counts_up(columns[j])),
        *(j for j in text if variety[j] == 1),
        *(j for j in named if variety[j] == 1),
        *(
            j
            for j in range(len(header))
            if variety[j] == 1 and why_not_measured(header, j, columns[j])
        ),
    ]
    return choices[0] if choices and len(header) > 1 else None


def why_not_measured(header: list[str], j: int, cells: list[Cell]) -> str:
    """Why a column of numbers looks like labels; "" if it looks like a measurement."""
    heading = words(header[j])
    if is_identifier(header[j]) and (header[j] or not j):
        return "it looks like an identifier"
    shell = (
        heading == {"depth"}
        and j
        and any(words(other) & {"length", "width", "height"} for other in header)
    )
    if heading and heading - IDENTIFIERS <= CONTEXT and not shell:
        return "it says where, when or which, not what was measured"
    if "utm" in heading or (
        len(heading) > 1 and re.search(r"\b(sum|total)\W*$", header[j], re.IGNORECASE)
    ):
        return "it looks like a coordinate or a total"
    if any(isinstance(cell, str) and re.fullmatch(r"0\d+", cell) for cell in cells):
        return "its leading zeros suggest a code"
    if len(cells) >= 5 and len(header) > 2 and counts_up(cells) and all(map(is_number, cells)):
        return "it only counts the rows"
    return ""


def summary_rows(labels: list[str], values: Floats) -> list[int]:
    """A plain label or a row of sums is enough. A short label must fit its values: SD is also a state."""
    rows = [row for row, label in enumerate(labels) if TOTALS.match(label)]
    rows += [
        row
        for row, label in enumerate(labels)
        if row >= max(len(labels) - 8, 2) and SUMMARY.fullmatch(label)
    ]
    if not values.size:
        return rows
    last = range(max(len(labels) - 8, 2), len(labels))
    suspects = {
        row: statistic
        for row in last
        for names, statistic in STATISTICS.items()
        if labels[row].lower().strip(": ") in names.split("|")
    }
    rest = np.delete(values, [*rows, *suspects], axis=0)
    if len(rest) > 1 and np.isfinite(rest).sum(axis=0).min() > 1:
        rows += [
            row
            for row, statistic in suspects.items()
            if rows or _matches(values[row], statistic(rest, axis=0), 0.02)
        ]
    unlabelled = len(labels) - 1 not in rows and len(labels) > 3 and values.shape[1] > 1
    if unlabelled and _matches(values[-1], np.nansum(values[:-1], axis=0), 1e-3):
        rows.append(len(labels) - 1)
    return sorted(rows)


def total_columns(table: pd.DataFrame, keep: Collection[str]) -> list[str]:
    numbers = table.select_dtypes("number")
    sums, checkable = numbers.sum(axis=1).to_numpy(), numbers.shape[1] > 2 and len(table) > 2
    return [
        str(name)
        for name, column in numbers.items()
        if name not in keep
        and (
            TOTALS.fullmatch(str(name))
            or (checkable and _matches(column.to_numpy(), sums - column.to_numpy(), 1e-3))
        )
    ]


def _matches(given: Floats, computed: Floats, tolerance: float) -> bool:
    known = ~np.isnan(given)
    return bool(given[known].any() and np.allclose(given[known], computed[known], tolerance, 0))
