"""`assess`: do a table's groups deserve belief?"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab.arrays import Ints
from clusterlab.errors import generator
from clusterlab.evidence import weighing
from clusterlab.evidence.bootstrap import LOYAL, sampled
from clusterlab.evidence.indices import silhouette
from clusterlab.evidence.stability import REPLICATES, Stability, stability
from clusterlab.evidence.weighing import Evidence
from clusterlab.progress import Tick, progress
from clusterlab.prose.account import Account
from clusterlab.prose.verdict import both_ways, of_verdict
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.groups import means
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.methods import linkage

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SPECIMENS = 500
FEWEST_TESTED = 10
ENOUGH = 50  # with fewer specimens than this, even clear groups often go unseen
ONE_AXIS = 0.8  # the share of the variance along one line that makes a straight gradient


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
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
    def standardized(self) -> bool:
        return bool(self.distances.recipe and self.distances.recipe.standardize)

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
        from clusterlab.plots.drawing.figures import plate_figure
        from clusterlab.plots.layouts.evidence import verdict_plate

        return plate_figure(verdict_plate(self))

    @property
    def account(self) -> Account:
        return of_verdict(self)

    def _ipython_display_(self) -> None:
        self.account.display(self.plot())

    def __repr__(self) -> str:
        return str(self.account)


def assess(
    data: Any,
    seed: int = 0,
    *,
    metric: Any = None,
    standardize: bool | None = None,
    transform: str | None = None,
) -> Verdict:
    """Whether a table, or Distances, holds groups; how many; and how firm they are.

    Unless you say whether to `standardize`, it looks both ways.
    """
    random, recipe = generator(seed), Recipe.of(metric, standardize or False, transform)
    sample, rows, notes = sampled(data, recipe, MOST_SPECIMENS, random)
    scalable = not isinstance(sample, Distances) and recipe.metric.scalable
    views = [recipe]
    if standardize is None and scalable:
        views.insert(1 if sample.unit or transform else 0, replace(recipe, standardize=True))
    work = len(views) * 2 * weighing.NULL_TABLES + REPLICATES
    with progress("Weighing the evidence", work) as tick:
        verdicts: list[Verdict] = []
        for view in views:
            verdicts.append(_judge(sample, view, random, tick))
            if verdicts[-1].kind == "groups":
                break
        verdict = verdicts[-1] if verdicts[-1].kind == "groups" else verdicts[0]
        d, kept = verdict.distances, verdict.kept
        if verdict.k > 1:
            inliers, used = sample.take(kept), d.recipe if scalable and d.recipe else recipe
            own, other = (
                as_distances(inliers, used),
                replace(used, standardize=not used.standardize),
            )
            rescaled = as_distances(inliers, other) if scalable else None
            verdict = replace(
                verdict, survival=stability(own, rescaled, verdict.labels, random, tick)
            )
    if len(verdicts) > 1 and verdict.evidence:
        notes += (both_ways(verdict),)
    if len(rows) < len(data) and verdict.evidence and not isinstance(data, Distances):
        verdict = replace(verdict, _everyone=_extended(verdict, data, rows))
    return replace(verdict, notes=notes + d.notes)


def _judge(data: Any, recipe: Recipe, random: np.random.Generator, tick: Tick) -> Verdict:
    d = as_distances(data, recipe)
    kept = np.setdiff1d(
        np.arange(len(d)),
        weighing.outliers(d.square() ** (1 / max(d.recipe.metric.power if d.recipe else 1, 1))),
    )
    together = np.zeros(len(kept), np.intp)
    if len(kept) < FEWEST_TESTED:
        return Verdict("too_few", d, kept, together, None)
    # Measured again, since an outlier inflates the standard deviations.
    inliers = as_distances(data.take(kept), recipe)
    if not inliers.condensed.any():
        return Verdict("none", d, kept, together, None)
    if not (inliers.points and inliers.recipe and inliers.recipe.metric.testable):
        return Verdict("untested", d, kept, _candidates(inliers), None)
    values = inliers.points.values
    found = weighing.weigh(values, random, tick)
    if found.has_groups:
        return Verdict("groups", d, kept, pd.factorize(found.labels)[0], found)
    if len(clump := weighing.island(inliers.square())):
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
    assert verdict.distances.recipe
    points = verdict.distances.recipe.points(table)
    centres = means(points.values[rows[verdict.kept]], verdict.labels, verdict.k)
    numbers = cdist(points.values, centres).argmin(axis=1) + 1
    numbers[rows] = verdict.numbers
    return pd.Series(numbers, points.names, name="group")
