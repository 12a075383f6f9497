"""Does a table cluster more tightly than decoys: tables like it, with no groups in them?"""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from clusterlab.arrays import Floats
from clusterlab.evidence import decoys
from clusterlab.progress import Tick

DECOYS = 99  # from each of the two models
MOST_GROUPS = 20


@dataclass(frozen=True)
class Tightness:
    p_value: float
    observed: Floats  # the share of the sum of squares left within 2, 3, ... groups
    expected: Floats  # the same for each decoy of the model that came closer

    @property
    def beats_decoys(self) -> bool:
        return self.p_value <= 0.05


def against_decoys(values: Floats, random: np.random.Generator, tick: Tick) -> Tightness:
    observed, results = _statistics(values), []
    for model in (decoys.by_variable, decoys.by_axis):
        draw, tables = model(values), [observed]
        for _ in range(DECOYS):
            tables.append(_statistics(draw(random)))
            tick()
        # Every table, real or not, is judged by the statistic that flatters it most.
        both = np.array(tables)
        scores = (both - both.mean(axis=0)) / both.std(axis=0).clip(1e-12)
        scores[:, 0] *= 1.4  # or the dip would be outvoted by the many sums of squares
        scores = scores.min(axis=1)
        p_value = float((scores <= scores[0]).mean())
        results.append(Tightness(p_value, np.exp(observed[1:]), np.exp(both[1:, 1:])))
    return max(results, key=lambda result: result.p_value)


def _statistics(values: Floats) -> Floats:
    """The lower, the more clustered: minus the dip, then the log share of the sum of squares that
    Ward's tree leaves within 2, 3, ... groups."""
    within = np.cumsum(hierarchy.linkage(pdist(values), "ward")[:, 2] ** 2)
    shares = (within / (within[-1] or 1))[::-1][1 : min(MOST_GROUPS, len(values) // 3)]
    return np.append(-_dip(values), np.log(shares.clip(1e-300)))


def _dip(values: Floats) -> float:
    """How deep a pool would lie on the smoothed histogram of the first principal axis."""
    centred, wide = values - values.mean(axis=0), values.shape[1] > len(values)
    axis = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)[1][:, -1]
    scores = axis if wide else centred @ axis
    low, high = np.quantile(scores, [0.05, 0.95])
    offsets = np.linspace(0, 1, 30)[:, None] - (scores - low) / (high - low or 1)
    # The root of a count varies by the same amount whether the count is large or small.
    heights = np.sqrt(np.exp(-0.5 * (offsets / 0.1) ** 2).sum(axis=1))
    from_left = np.maximum.accumulate(heights)
    from_right = np.maximum.accumulate(heights[::-1])[::-1]
    return float((np.minimum(from_left, from_right) - heights).max())
