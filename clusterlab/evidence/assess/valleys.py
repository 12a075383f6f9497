"""Is there a valley between two modes? Line their observations up, and count them in three windows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from clusterlab.arrays import Floats, Ints

# A valley holds less than these shares of the modes beside it, however many observations there are.
OF_TYPICAL_MODE = 0.2
OF_SMALLER_MODE = 0.5
MAX_LOPSIDED = 4  # a mode counts as no more than so many times the other, or tails would pass

# The bar that G² must pass rises with the tries that chance has had. It is set by simulation, on
# curved gradients: they have many chance gaps, and the reference data sets do not catch them.
BAR_FOR_THE_PAIR = 4.2  # times the log of the observations in the two modes
BAR_FOR_THE_TABLE = 0.5  # times the log of all the observations
BAR_LOWERED = 3.6  # so that among few observations an empty gap can still pass
EMPTY_STRIP_WEIGHT = 0.55  # a strip's width is picked so as to be empty, which flatters it

# The windows tried, on a line from one mode's centre (at 0) to the other's (at 1).
MIDDLES, WIDTHS = (
    grid.ravel() for grid in np.meshgrid(np.linspace(0.25, 0.75, 21), [0.15, 0.25, 0.35, 0.5])
)
SHIFTS = np.array([[-0.15], [0], [0.15]])  # of an outer window, to find its mode's peak


@dataclass(frozen=True)
class Valley:
    """Two modes lined up, and three windows of one width: on each mode, and between them."""

    sides: tuple[int, int]
    rows: Ints
    positions: Floats
    middles: Floats  # of the three windows, in order
    width: float
    counts: Floats
    among: int  # observations in the whole table
    strip: bool = False  # lined up by distance from the other mode, not along the path to it

    def surplus(self) -> Floats:
        """Evidence beyond what the deepest of many chance dips would show. Above 0, it is a valley."""
        evidence = g_squared(*self.counts)
        weight = EMPTY_STRIP_WEIGHT if self.strip else 1
        bar = BAR_FOR_THE_PAIR * np.log(len(self.rows)) + BAR_FOR_THE_TABLE * np.log(self.among)
        return weight * evidence - (bar - BAR_LOWERED)


def g_squared(left: Floats, middle: Floats, right: Floats) -> Floats:
    """The likelihood-ratio statistic against three equally full windows; 0 if the dip is shallow."""
    smaller = np.minimum(left, right)
    larger = np.minimum(np.maximum(left, right), MAX_LOPSIDED * smaller)
    mode = np.sqrt(smaller * larger)
    total = 2 * mode + middle
    statistic = 2 * (xlogy(2 * mode, mode) + xlogy(middle, middle) - xlogy(total, total / 3))
    deep = (middle < OF_TYPICAL_MODE * mode) & (middle < OF_SMALLER_MODE * smaller)
    return np.where(deep, statistic, 0)


def best_windows(positions: Floats) -> tuple[Floats, float, Floats]:
    """The middles, width and counts of the three windows that give most evidence of a valley."""
    in_order = np.sort(positions)

    def count(middles: Floats) -> Floats:
        before = in_order.searchsorted(middles - WIDTHS / 2)
        through = in_order.searchsorted(middles + WIDTHS / 2)
        return (through - before).astype(float)

    def fullest(choices: Floats) -> Floats:
        return np.take_along_axis(choices, count(choices).argmax(axis=0)[None], 0)[0]

    left = fullest(np.minimum(SHIFTS, MIDDLES - WIDTHS))
    right = fullest(np.maximum(1 + SHIFTS, MIDDLES + WIDTHS))
    middles = np.array([left, MIDDLES, right])
    counts = count(middles)
    fullness = counts[1] / np.minimum(counts[0], counts[2]).clip(1)  # for when none is deep enough
    best = np.lexsort((fullness, -g_squared(*counts)))[0]
    return middles[:, best], WIDTHS[best], counts[:, best]
