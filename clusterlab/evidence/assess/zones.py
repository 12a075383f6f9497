"""Is the change down a core abrupt, gradual or absent?

Any trend can be sliced into zones. A border is abrupt only if the levels on its two sides differ
by much more than neighbouring levels usually do.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.errors import check_size, generator
from clusterlab.evidence.assess.monte_carlo import SIGNIFICANCE, is_close
from clusterlab.evidence.assess.outliers import as_lengths
from clusterlab.evidence.assess.wording import CLOSE_CALL, p_in_words
from clusterlab.evidence.borders import beside_zone_borders
from clusterlab.prose.code import Call
from clusterlab.prose.words import count, labels
from clusterlab.results import Account, Finding, Size
from clusterlab.tables.distances import Data, Distances, as_distances, options_of
from clusterlab.tables.grouping import ByNearest, Fit, Grouping
from clusterlab.tables.recipe import Recipe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_LEVELS = 2000
MIN_LEVELS = 6  # fewer leave too few steps to say what a usual one is
ABRUPT = 1.5  # times the usual change. Simulated smooth trends seldom reach it
SHUFFLES = 999
NEARBY = 3  # levels within which a core with any change in it is more alike than by chance


@dataclass(frozen=True, eq=False, repr=False)
class Zones(Finding, Fit):
    """Whether a core changes abruptly, from `assess` with `in_order=True`. Lesson 10 teaches it.

    Attributes
    ----------
    kind : str
        "groups" for abrupt zones, "gradient" for gradual change, "none" or "too_few".
    has_groups, close : bool
        Whether there are zones, and whether another seed could change that.
    k : int
    groups : Series
        Each level's zone, from the first row on. All 1 where there are none.
    borders : tuple
        The two levels beside each abrupt border.
    jumps : array
        The change above each level, as a multiple of the usual one.
    p_value : float
        The share of shuffled cores whose nearby levels are as alike.
    outliers, doubtful : tuple
    stability : DataFrame
    grouping : Grouping
    distances : Distances

    Methods
    -------
    predict(new)
    plot(size)
    """

    distances: Distances
    p_value: float  # the share of shuffled cores whose nearby levels are as alike
    jumps: Floats  # NaN near an end, or beside a border
    _tops: Ints  # the rows that start a new zone

    @property
    def kind(self) -> str:
        if np.isnan(self.p_value):
            return "too_few"
        if len(self._tops):
            return "groups"
        return "gradient" if self.p_value <= SIGNIFICANCE else "none"

    @property
    def has_groups(self) -> bool:
        return self.kind == "groups"

    @property
    def close(self) -> bool:
        """Whether another seed could change the kind."""
        return is_close(self.p_value)

    @property
    def k(self) -> int:
        return len(self._tops) + 1

    @property
    def grouping(self) -> Grouping:
        d, numbers = self.distances, 1 + _zones(self._tops, len(self.distances))
        zones = count(self.k, "zone")
        method = f"The sediment core was divided into {zones} at its abrupt borders."
        call = Call("assess", keywords={**options_of(d), "in_order": True})
        return Grouping(numbers, d, ByNearest(d.points, numbers, method, call, in_order=True))

    @property
    def borders(self) -> tuple[tuple[Hashable, Hashable], ...]:
        """The levels on either side of each abrupt border."""
        names = self.distances.names.tolist()
        return tuple((names[top - 1], names[top]) for top in self._tops)

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """Levels beside a border that are more like their neighbour across it."""
        rows = beside_zone_borders(self.distances, self.grouping.numbers)
        return tuple(self.distances.names[rows].tolist())

    @property
    def outliers(self) -> tuple[Hashable, ...]:
        """None: every level keeps its place in a zone."""
        return ()

    @property
    def stability(self) -> pd.DataFrame:
        """For each zone, the smaller of the jumps at its borders."""
        jumps = pd.Series([np.nan, *self.jumps[self._tops], np.nan])
        weakest = jumps.rolling(2, min_periods=1).min()[1:]
        return pd.DataFrame({"jump": weakest}).rename_axis("group")

    def plot(self, *, size: Size | None = None) -> "Figure":  # type: ignore[override]
        """The jump at each level. `size` is the width and the height, in inches."""
        from clusterlab.plots.drawing.figures import figure_of
        from clusterlab.plots.layouts.cores import zones_picture

        return figure_of(zones_picture(self), size=size)

    @property
    def _account(self) -> Account:
        return zones_account(self)


def zones_of(core: Data, recipe: Recipe, seed: int) -> Zones:
    d = as_distances(core, recipe)
    check_size("The verdict on a sediment core", len(d), MAX_LEVELS, in_order=True)
    no_tops = np.empty(0, np.intp)
    if len(d) < MIN_LEVELS:
        return Zones(d, np.nan, np.full(len(d), np.nan), no_tops)
    squared = as_lengths(d, d.square()) ** 2
    p_value = _against_shuffles(squared, generator(seed))
    jumps, tops = _abrupt_borders(squared)
    return Zones(d, p_value, jumps, tops if p_value <= SIGNIFICANCE else no_tops)


def _against_shuffles(squared: Floats, random: np.random.Generator) -> float:
    def nearby_differences(order: Ints) -> float:
        lags = range(1, NEARBY + 1)
        return sum(squared[order[lag:], order[:-lag]].sum() / lag for lag in lags)

    observed = nearby_differences(np.arange(len(squared)))
    shuffled = [nearby_differences(random.permutation(len(squared))) for _ in range(SHUFFLES)]
    as_alike = (np.array(shuffled) <= observed * (1 + ROUNDING)).sum()
    return float((as_alike + 1) / (SHUFFLES + 1))


def _squared_jumps(squared: Floats) -> Floats:
    """Above each level: the step there, times the step from one level further out on each side.

    That is a dot product, in which scatter cancels. It is held to the lesser of the two steps, so
    that one odd level makes no jump.
    """
    below = np.arange(2, len(squared) - 1)
    above = below - 1
    across = squared[below, above - 1] + squared[below + 1, above]
    within = squared[below, below + 1] + squared[above, above - 1]
    lesser_step = np.minimum(squared[below, above], squared[below + 1, above - 1])
    jumps = np.clip((across - within) / 2, 0, lesser_step)
    return np.pad(jumps, (2, 1), constant_values=np.nan)


def _squared_usual_change(squared: Floats, tops: list[int]) -> float:
    """Within zones: the scatter of one step, with what a steady trend adds to a jump."""
    zones = _zones(np.sort(tops), len(squared))

    def median_step(lag: int) -> float:
        steps = squared.diagonal(lag)[zones[lag:] == zones[:-lag]]
        return float(np.median(steps)) if len(steps) else 0.0

    trend = max(median_step(2) - median_step(1), 0)
    # Doubled, since change is seldom steady: a trend has its fast stretches.
    return max(median_step(1) + 2 * trend, ROUNDING * squared.max()) or 1.0


def _abrupt_borders(squared: Floats) -> tuple[Floats, Ints]:
    """Take the greatest jump while it stands out from the change within the zones so far."""
    jumps = _squared_jumps(squared)
    untried = np.nan_to_num(jumps)
    tops: list[int] = []
    while True:
        top = int(untried.argmax())
        usual = _squared_usual_change(squared, [*tops, top])
        if untried[top] <= ABRUPT**2 * usual:
            break
        tops.append(top)
        # The steps beside it share its levels, so they only echo it.
        untried[top - 1 : top + 2] = 0
        jumps[[top - 1, top + 1]] = np.nan
    if tops:  # so that every border that was taken stands above the bar, and no other
        usual = min(usual, jumps[tops].min() / ABRUPT**2 / (1 + ROUNDING))
    return np.sqrt(jumps / usual), np.sort(tops).astype(np.intp)


def _zones(tops: Ints, levels: int) -> Ints:
    return np.searchsorted(tops, np.arange(levels), side="right")


def zones_account(zones: Zones) -> Account:
    finding = _finding(zones)
    doubt = [CLOSE_CALL] if zones.close else []
    return Account(finding.heading, [*finding.lines, *doubt, basis_of_zones(zones)])


def basis_of_zones(zones: Zones) -> str:
    return f"Based on: {zones.distances.description}, in the rows' order."


def _finding(zones: Zones) -> Account:
    if zones.kind == "too_few":
        return Account("There are too few levels to tell.", ["No test was run."])
    p = p_in_words(zones.p_value)
    ordered = f"Nearby levels are more alike than in shuffled cores {p}"
    would_show = f"A lasting jump of over {ABRUPT:g} times the usual change between levels"
    if zones.kind == "none":
        return Account(
            "No change down the core was found.",
            [
                f"Nearby levels are hardly more alike than in shuffled cores {p}. "
                "A slight trend, or a change in one or two levels alone, would be missed.",
            ],
        )
    if zones.kind == "gradient":
        return Account(
            "The change down the core is gradual.",
            [
                f"{ordered}, but no abrupt border was found. {would_show} would count as one.",
                "You may still divide it into zones, but their borders will be arbitrary.",
            ],
        )
    borders = "; ".join("between {} and {}".format(*labels(pair)) for pair in zones.borders)
    return Account(
        f"There is evidence of {zones.k} zones, with abrupt borders.",
        [
            f"{ordered}. {would_show} lies {borders}.",
            "A zone may change gradually within itself. A gap in the sampling can also make a jump.",
        ],
    )
