"""A Monte Carlo test: is a table more clustered than reference data sets, which are like it but have no clusters?"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from scipy.special import bdtr, bdtrc

from clusterlab.arrays import Floats
from clusterlab.errors import generator
from clusterlab.evidence.assess import null_models
from clusterlab.evidence.assess.valleys import NeighbourGraph, strength
from clusterlab.notices import Tick

SIGNIFICANCE = 0.05
REFERENCES = 99  # from each null model, at first
MAX_REFERENCES = 999  # more are drawn while chance in the draw could still decide the test
DECISION_RISK = 0.01  # the risk of that which is accepted
CLOSE = 1.6  # a p-value within this factor of the significance level is a close call

# The share of reference data sets that are searched for valleys. No more, so tightness still counts.
SEARCHED = 0.1

MAX_GROUPS = 20  # into which Ward's tree is cut
SMALLEST_GROUP = 3  # on average, in those cuts
# Tight clusters beat every reference data set with ease, and a dip seldom does. So the dip gets most of the 5%.
DIP_OUTWEIGHS = 4
SMOOTHING = 0.08  # of the histogram's span: finer, and every sample would be full of dips
SPAN = np.array([0.05, 0.95])  # the quantiles between which a dip is sought
BINS = np.linspace(0, 1, 30)[:, None]  # their middles, from one end of that span to the other


@dataclass(frozen=True)
class MonteCarloTest:
    p_value: float
    observed: Floats  # the share of the sum of squares left within 2, 3, ... clusters
    expected: Floats  # the same for each reference data set of the null model that came closer

    @property
    def is_significant(self) -> bool:
        return self.p_value <= SIGNIFICANCE

    @property
    def close(self) -> bool:
        return is_close(self.p_value)


def is_close(p_value: float) -> bool:
    return SIGNIFICANCE / CLOSE <= p_value <= SIGNIFICANCE * CLOSE


def monte_carlo_test(points: Floats, valleys: float, seed: int, tick: Tick) -> MonteCarloTest:
    """The table must beat both null models, so the larger p-value counts. `valleys` is their strength."""
    first = _against(null_models.by_axis(points), points, valleys, (seed, 0), MAX_REFERENCES, tick)
    most = MAX_REFERENCES if first.is_significant or first.close else REFERENCES
    second = _against(null_models.by_variable(points), points, valleys, (seed, 1), most, tick)
    return max(first, second, key=lambda result: result.p_value)


def _against(
    null: null_models.Null,
    points: Floats,
    valleys: float,
    stream: tuple[int, int],
    most: int,
    tick: Tick,
) -> MonteCarloTest:
    def reference(number: int) -> Floats:
        return null(generator(*stream, number))

    @cache
    def has_weaker_valleys(number: int) -> bool:
        return strength(*NeighbourGraph(reference(number)).modes()) < valleys

    tables = [_statistics(points)]
    for drawn in range(REFERENCES, most + 1, REFERENCES + 1):
        while len(tables) <= drawn:
            tables.append(_statistics(reference(len(tables))))
            tick()
        rivals = _as_clustered(np.array(tables))
        # A reference data set with weaker valleys, or none, is no rival after all.
        searched = rivals[: round(SEARCHED * drawn)] if valleys else []
        as_clustered = len(rivals) - sum(map(has_weaker_valleys, searched))
        if _is_decided(as_clustered, drawn):
            break
    shares = np.exp(np.array(tables)[:, 1:])
    return MonteCarloTest((as_clustered + 1) / (drawn + 1), shares[0], shares[1:])


def _is_decided(as_clustered: int, drawn: int) -> bool:
    """Whether so few reference data sets, or so many, would be a surprise if p were just at the level."""
    so_few = bdtr(as_clustered, drawn, SIGNIFICANCE)
    so_many = bdtrc(as_clustered - 1, drawn, SIGNIFICANCE)
    return bool(min(so_few, so_many) < DECISION_RISK)


def _as_clustered(tables: Floats) -> list[int]:
    """The reference data sets that do as well as table 0, best first. Each is judged by what flatters it most."""
    dips = tables[:, 0]
    within = tables[:, 1:]
    tightest = ((within - within.mean(axis=0)) / within.std(axis=0).clip(1e-12)).min(axis=1)
    # Being the tightest of all comes before having the deepest dip.
    places = np.minimum(_beaten_by(-dips) + 0.5, DIP_OUTWEIGHS * _beaten_by(tightest))
    best_first = np.argsort(places, kind="stable").tolist()
    return [number for number in best_first if number and places[number] <= places[0]]


def _beaten_by(scores: Floats) -> Floats:
    """How many other tables score as low as each."""
    return np.sort(scores).searchsorted(scores, side="right").astype(float) - 1


def _statistics(points: Floats) -> Floats:
    """The dip, then the log share of the sum of squares left within 2, 3, ... of Ward's clusters."""
    within = np.cumsum(hierarchy.linkage(pdist(points), "ward")[:, 2] ** 2)
    shares = within[::-1] / (within[-1] or 1)
    most_groups = min(MAX_GROUPS, len(points) // SMALLEST_GROUP)
    return np.append(_dip(points), np.log(shares[1:most_groups].clip(1e-300)))


def _dip(points: Floats) -> float:
    """How deep a pool would lie on the smoothed histogram of the first principal axis."""
    scores = np.sort(_first_axis(points))
    ranks = np.arange(len(scores))
    low, high = np.interp(SPAN * ranks[-1], ranks, scores)  # as np.quantile, in a tenth of its time
    offsets = BINS - (scores - low) / (high - low or 1)
    counts = np.exp(-0.5 * (offsets / SMOOTHING) ** 2).sum(axis=1)
    heights = np.sqrt(counts)  # the root of a count varies as much whether it is large or small
    left_bank = np.maximum.accumulate(heights)
    right_bank = np.maximum.accumulate(heights[::-1])[::-1]
    return float((np.minimum(left_bank, right_bank) - heights).max())


def _first_axis(points: Floats) -> Floats:
    """From the smaller of the two matrices of products, for speed."""
    centred = points - points.mean(axis=0)
    if points.shape[1] > len(points):
        return np.linalg.eigh(centred @ centred.T)[1][:, -1]
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
