"""Finding rows that sum up other rows. A label alone is never enough: Somme is also a river."""

import re

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.reading.headings import SUMMARY, TOTAL

MOST_HINTED = 500  # so many such labels are names
LAST_ROWS = 8  # in which a summary may stand with no label that we know


def summary_rows(labels: list[str], values: Floats) -> list[int]:
    n, places, found = len(labels), np.arange(len(labels)), list[int]()
    hinted = [row for row, text in enumerate(labels) if TOTAL.search(text) or SUMMARY.match(text)]
    for row in hinted if len(hinted) < MOST_HINTED else ():
        plain = ~np.isin(places, [*found, *(other for other in hinted if other >= row)])
        above = plain & (places < row)
        since = above & (places > max(found, default=-1))  # for a subtotal
        word = re.sub(r"(?i)^(grand|sub|row|column)\W*|\W+$", "", labels[row])
        total = bool(TOTAL.fullmatch(word))
        if any(_is_statistic(values[row], values[rows], total) for rows in (above, since, plain)):
            found.append(row)
    for row in range(max(n - LAST_ROWS, 3), n):
        earlier = [other for other in found if other < row]
        others = np.delete(values[:row], earlier, axis=0) if earlier else values[:row]
        if row not in found and _is_plainly_a_summary(values[row], others):
            found.append(row)
    return sorted(found)


def _comparable(row: Floats, others: Floats, fewest: int) -> tuple[Floats, Floats]:
    usable = np.flatnonzero(~np.isnan(row) & (np.isfinite(others).sum(axis=0) >= fewest))[:200]
    return (row, others) if len(usable) == len(row) else (row[usable], others[:, usable])


def _rounding(row: Floats) -> Floats:
    """Half of the last decimal place of each value."""
    exact = [abs(row.round(places) - row) <= 1e-12 * abs(row) for places in range(12)]
    return 0.51 * 10.0 ** -np.argmax([*exact, np.ones(len(row), bool)], axis=0)


def _is_plainly_a_summary(row: Floats, others: Floats) -> bool:
    """With no label to go by, the match has to be one that chance would seldom give a specimen."""
    if np.isfinite(row[-1]) and np.isfinite(last := others[:, -1]).all() and len(last):
        near = np.isclose(row[-1], [last.sum(), last.mean()], 2e-3, _rounding(row[-1:]))
        if not near.any():
            return False  # one column settles it for nearly every row
    row, others = _comparable(row, others, 2)
    if not len(row):
        return False
    total, rounding = np.nansum(others, axis=0), _rounding(row)
    if np.allclose(row, total, 1e-3, 0) and len(row) > 1:
        return bool(((others > 0).sum(axis=0) > 1).mean() > 0.5)
    if (abs(row - total / np.isfinite(others).sum(axis=0)) > rounding).any() or not (row % 1).any():
        return False
    luck = np.minimum(2 * rounding / np.nanstd(others, axis=0, ddof=1).clip(1e-300), 1)
    return bool(luck.prod() < 1e-4)


def _is_statistic(row: Floats, others: Floats, called_total: bool) -> bool:
    row, others = _comparable(row, others, 1)
    if not len(row) or len(others) < 2:
        return False
    n, low, high = np.isfinite(others).sum(axis=0), np.nanmin(others, 0), np.nanmax(others, 0)
    if called_total and (row >= high).all() and (row > high).any():
        return True  # a total may include rows that the file lacks
    total, spread = np.nansum(others, axis=0), np.nanstd(others, axis=0)
    sd = spread * np.sqrt(n / (n - 1).clip(1))
    statistics = [total, total / n, np.nanmedian(others, axis=0), low, high, high - low]
    statistics += [n, (others > 0).sum(axis=0), spread, sd, sd**2, sd / n**0.5]
    rounding = np.maximum(np.minimum(_rounding(row), 0.05 * abs(row)), 2e-3 * abs(row))
    return any((abs(row - statistic) <= rounding).mean() > 0.66 for statistic in statistics)
