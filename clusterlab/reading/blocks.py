"""What columns of numbers show when taken together: blocks of one kind, and sums."""

import itertools
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from clusterlab.arrays import Floats
from clusterlab.reading.headings import TOTAL, unit_in

MOST_SEARCHED = 400  # columns up to which every run of them is tried as a sum
MARGIN = 30  # columns that may stand before or after a block of percentages


def find_block(header: list[str], values: Floats) -> tuple[str, NDArray[np.bool_]] | None:
    """The kind of most of the columns, and which they are: a run that adds up to 100, a run of
    counts with many absences, or those that share a unit."""
    p, places = values.shape[1], np.arange(values.shape[1])
    if run := _closed_run(values[:50]):
        return "percentages", (places >= run[0]) & (places < run[1])
    rising = (np.diff(values, axis=0) > 0).all(axis=0) & (len(values) > 4)  # as a depth from 0 does
    sparse = np.flatnonzero((values.min(axis=0) == 0) & ~rising)
    if len(sparse) >= max(4, 0.6 * p) and (values[:, sparse] == 0).mean() >= 0.15:
        return "counts", (places >= sparse[0]) & (places <= sparse[-1])
    units = np.array([unit_in(heading) for heading in header])
    unit, number = Counter(units.tolist()).most_common(1)[0]
    return (f"columns in {unit}", units == unit) if unit and number >= max(5, 0.75 * p) else None


def _closed_run(values: Floats) -> tuple[int, int] | None:
    """The longest run that adds up to 1 or 100 about as well as any does."""
    n, p = values.shape
    totals, errors = np.column_stack([np.zeros(n), values.cumsum(axis=1)]), {}
    for start, stop in itertools.product(range(min(p, MARGIN)), range(p, max(p - MARGIN, 0), -1)):
        if n > 2 and stop - start >= max(3, 0.4 * p):
            sums = totals[:, stop] - totals[:, start]
            error = min(abs(sums / whole - 1).max() for whole in (1, 100))
            if error < 0.012 and values[:, start:stop].min() >= 0:
                errors[start, stop] = error
    close = [run for run, error in errors.items() if error <= 2 * min(errors.values()) + 1e-9]
    return max(close, key=lambda run: run[1] - run[0], default=None)


def sum_columns(header: list[str], values: Floats) -> list[int]:
    """Columns that add up all the others, or a run of them, in every row."""
    n, p = values.shape
    others, largest = values.sum(axis=1, keepdims=True) - values, values.max(axis=1)
    of_all = (abs(values - others) <= 1e-3 * abs(others)).all(axis=0) & values.any(axis=0) & (n > 2)
    found = set(_sums_of_runs(values) if n > 3 and p <= MOST_SEARCHED else ())
    for j, heading in enumerate(header):
        hinted = TOTAL.search(heading)
        # A total may include columns that the file lacks, so under such a heading it need only be enough.
        called_total = hinted and re.search(r"(sum|total)\W*$", heading, re.I)
        if called_total and (values[:, j] >= largest).all():
            found.add(j)
        if of_all[j] and (hinted or values[:, j].max() > 1):
            found.add(j)
    return sorted(found)


def _sums_of_runs(values: Floats) -> list[int]:
    # One number stands for each column, so that runs can be matched without going through the rows.
    marks = np.random.default_rng(0).uniform(1, 2, len(values)) @ values
    ends = np.append(0, marks.cumsum())
    runs, found = ends[None] - ends[:, None], []
    for j, column in enumerate(values.T):
        if column.min() < 0 or len(np.unique(column[:20])) < 4:
            continue  # so few values could match by chance
        for start, stop in np.argwhere(abs(runs - marks[j]) <= 1e-9 * marks[j]):
            run = values[:, start:stop]
            mixed_rows = ((run != 0).sum(axis=1) > 1).sum()
            if not start <= j < stop and mixed_rows > 3 and np.allclose(run.sum(axis=1), column):
                found.append(j)
                break
    return found
