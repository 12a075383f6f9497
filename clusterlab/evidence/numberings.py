"""Columns of identifiers or of codes, which can be recognized even after they have been scaled."""

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats

STEP_ERROR = 1e-3  # of a step. The values may have been rounded after scaling
MIN_IDENTIFIERS = 20  # rows. Among fewer, a rounded measurement may well not repeat
MAX_SKIPPED = 0.5  # of a run of identifiers, as when rows have been left out
CODE_COUNTS = range(3, 13)  # two values need no order, and more are seldom typed as numbers
ROWS_FOR_A_CODE = 4  # on average, since a code is used again and again
MIN_RATINGS = 3  # columns with as many values, which are then one scale and not codes
RARE = 1 / 3  # of the commonest value's rows. A count or a measurement is that rare at its ends
IN_ORDER = 0.75  # of the differences between a column's values that a straight line explains


def identifiers(values: Floats) -> list[int]:
    """The columns that never repeat, and whose values are a run with few skipped."""
    if len(values) < MIN_IDENTIFIERS:
        return []
    runs = (_steps(column) for column in values.T)
    return [
        place
        for place, steps in enumerate(runs)
        if len(steps) == len(values) - 1 and len(steps) >= (1 - MAX_SKIPPED) * steps.sum()
    ]


def codes(values: Floats) -> list[int]:
    """The columns of 1, 2, 3 and so on, whose order has no meaning for the other columns."""
    counts = [len(_steps(column)) + 1 for column in values.T]
    return [
        place
        for place, count in enumerate(counts)
        if count in CODE_COUNTS
        and count * ROWS_FOR_A_CODE <= len(values)
        and counts.count(count) < MIN_RATINGS
        and not _tails_off(values[:, place])
        and not _is_in_order(values[:, place], np.delete(values, place, axis=1))
    ]


def _steps(column: Floats) -> Floats:
    """From each value to the next, if all are whole multiples of the smallest step. Otherwise none."""
    steps = np.diff(np.unique(column))
    multiples = steps / steps.min(initial=np.inf)
    is_regular = (abs(multiples - multiples.round()) < STEP_ERROR * multiples).all()
    return multiples.round() if is_regular else np.empty(0)


def _tails_off(column: Floats) -> bool:
    """Whether its values get steadily rarer on each side of the commonest."""
    rows = np.unique(column, return_counts=True)[1]
    peak = rows.argmax()
    rises, falls = np.diff(rows[: peak + 1]), -np.diff(rows[peak:])
    chance = np.sqrt(rows.mean())
    is_steady = (np.concatenate([rises, falls]) > -chance).all()
    return bool(is_steady and min(rows[0], rows[-1]) < RARE * rows[peak])


def _is_in_order(column: Floats, others: Floats) -> bool:
    """Whether the other variables rise or fall steadily from each of its values to the next."""
    ranks = pd.DataFrame(others).rank()
    means = ranks.groupby(column).transform("mean")
    by_value = means.var().sum()
    by_a_line = (means.corrwith(pd.Series(column).rank()).fillna(0) ** 2 * means.var()).sum()
    return bool(by_a_line > IN_ORDER * by_value)
