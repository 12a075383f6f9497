"""`assess`: do a table's groups deserve belief?"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab.core import evidence, stability, wording
from clusterlab.core.arrays import Ints
from clusterlab.core.distances import Distances, as_distances, points_for
from clusterlab.core.errors import choose, generator
from clusterlab.core.evidence import Evidence
from clusterlab.core.groups import means
from clusterlab.core.linkage import linkage
from clusterlab.core.metrics import METRICS
from clusterlab.core.progress import Tick, progress
from clusterlab.core.resampling import LOYAL, sampled
from clusterlab.core.showing import Illustrated
from clusterlab.core.stability import Stability
from clusterlab.core.validity import silhouette

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SPECIMENS = 500
FEWEST_TESTED = 10
ENOUGH = 50  # with fewer specimens than this, even clear groups often go unseen
ONE_AXIS = 0.8  # the share of the variance along one line that makes a straight gradient


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Illustrated):
    """`kind` is "groups", "gradient", "none", "too_few" or "untested"."""

    kind: str
    distances: Distances  # of the specimens assessed, outliers included
    kept: Ints  # the rows that are not outliers
    labels: Ints  # of those rows
    evidence: Evidence | None
    survival: Stability | None = None
    notes: tuple[str, ...] = ()
    island: tuple[Hashable, ...] = ()  # a clump that stands apart, too small to test
    _everyone: pd.Series | None = None  # groups for the whole of a table that was sampled

    @property
    def has_groups(self) -> bool | None:
        """None if no test was possible for this kind of data."""
        return None if self.kind == "untested" else self.kind == "groups"

    @property
    def p_value(self) -> float:
        """The share of tables with no groups that look as clustered; NaN if untested."""
        return self.evidence.p_value if self.evidence else np.nan

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def numbers(self) -> Ints:
        numbers = np.zeros(len(self.distances), np.intp)
        numbers[self.kept] = self.labels + 1
        return numbers

    @property
    def groups(self) -> pd.Series:
        """All 1 where there are no groups. Outliers get 0."""
        if self._everyone is not None:
            return self._everyone.copy()
        return pd.Series(self.numbers, self.distances.names, name="group")

    @property
    def outliers(self) -> tuple[Hashable, ...]:
        return tuple(self.distances.names[self.numbers == 0].tolist())

    @property
    def doubtful_rows(self) -> Ints:
        return self.kept[self.survival.loyalty < LOYAL] if self.survival else self.kept[:0]

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """Specimens that often change group when the sample changes."""
        return tuple(self.distances.names[self.doubtful_rows].tolist())

    @property
    def stability(self) -> pd.DataFrame:
        """For each group: 1 if it survives a change and 0 if not; for "sample", how often."""
        return self.survival.table.copy() if self.survival else pd.DataFrame()

    def plot(self) -> "Figure":
        from clusterlab.plots.evidence import verdict_figure

        return verdict_figure(self)

    def __repr__(self) -> str:
        return "\n".join(wording.sentences(self))


def assess(
    data: Any,
    seed: int = 0,
    *,
    metric: str | None = None,
    standardize: bool | None = None,
    transform: str | None = None,
) -> Verdict:
    """Whether a table, or Distances, holds groups; how many; and how firm they are.

    Unless you say whether to `standardize`, it looks both ways.
    """
    random = generator(seed)
    sample, rows, notes = sampled(data, metric, MOST_SPECIMENS, random)
    scalable = (
        not isinstance(sample, Distances)
        and METRICS[choose("metric", metric or "euclidean", METRICS)].scalable
    )
    views: list[Any] = [standardize or False]
    if standardize is None and scalable:
        views = [False, True] if sample.unit or transform else [True, False]
    work = len(views) * 2 * evidence.NULL_TABLES + stability.REPLICATES
    with progress("Weighing the evidence", work) as tick:
        verdicts: list[Verdict] = []
        for view in views:
            verdicts.append(_judge(sample, (metric, view, transform), random, tick))
            if verdicts[-1].kind == "groups":
                break
        verdict = verdicts[-1] if verdicts[-1].kind == "groups" else verdicts[0]
        d, kept = verdict.distances, verdict.kept
        if verdict.k > 1:
            inliers = sample.take(kept)
            rescaled = (
                as_distances(inliers, metric, not d.standardize, transform) if scalable else None
            )
            own = as_distances(inliers, metric, d.standardize and scalable, transform)
            verdict = replace(
                verdict, survival=stability.stability(own, rescaled, verdict.labels, random, tick)
            )
    if len(verdicts) > 1 and verdict.evidence:
        notes += (wording.both_ways(verdict),)
    if len(rows) < len(data) and verdict.evidence and not isinstance(data, Distances):
        verdict = replace(verdict, _everyone=_extended(verdict, data, rows))
    return replace(verdict, notes=notes + d.notes)


def _judge(data: Any, options: tuple[Any, ...], random: np.random.Generator, tick: Tick) -> Verdict:
    d = as_distances(data, *options)
    kept = np.setdiff1d(
        np.arange(len(d)),
        evidence.outliers(d.square() ** (0.5 if d.metric == "sqeuclidean" else 1)),
    )
    together = np.zeros(len(kept), np.intp)
    if len(kept) < FEWEST_TESTED:
        return Verdict("too_few", d, kept, together, None)
    # Measured again, since an outlier inflates the standard deviations.
    inliers = as_distances(data.take(kept), *options)
    if not inliers.condensed.any():
        return Verdict("none", d, kept, together, None)
    if not (inliers.points and inliers.metric and METRICS[inliers.metric].testable):
        return Verdict("untested", d, kept, _candidates(inliers), None)
    values = inliers.points.values
    found = evidence.weigh(values, random, tick)
    if found.has_groups:
        return Verdict("groups", d, kept, pd.factorize(found.labels)[0], found)
    if len(clump := evidence.island(inliers.square())):
        return Verdict(
            "too_few", d, kept, together, found, island=tuple(inliers.names[clump].tolist())
        )
    varying = values[:, np.ptp(values, axis=0) > 0]
    spread = (
        np.linalg.svd((varying - varying.mean(axis=0)) / varying.std(axis=0), compute_uv=False) ** 2
    )
    straight = len(spread) > 1 and spread[0] >= ONE_AXIS * spread.sum()
    kind = (
        "too_few" if len(d) < ENOUGH else "gradient" if straight or found.has_structure else "none"
    )
    return Verdict(kind, d, kept, together, found)


def _candidates(d: Distances) -> Ints:
    """With no test to choose groups, take UPGMA's at the best silhouette."""
    tree = linkage(d, "average")
    cuts = [tree.cut(k=k) for k in range(2, min(len(d) // 3, 8) + 1)]
    return max(cuts, key=lambda groups: silhouette(d, groups).mean()).to_numpy() - 1


def _extended(verdict: Verdict, table: Any, rows: Ints) -> pd.Series:
    """Specimens outside the sample join the group with the nearest centre."""
    d = verdict.distances
    points, _ = points_for(table, d.metric or "", d.standardize, d.transform)
    centres = means(points.values[rows[verdict.kept]], verdict.labels, verdict.k)
    numbers = cdist(points.values, centres).argmin(axis=1) + 1
    numbers[rows] = verdict.numbers
    return pd.Series(numbers, points.names, name="group")
