"""`assess`: do a table's groups deserve belief?"""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.errors import InputError, generator
from clusterlab.evidence import KINDS
from clusterlab.evidence.bootstrap import sampled
from clusterlab.evidence.ground import remote
from clusterlab.evidence.stability import OFTEN, stability
from clusterlab.evidence.survey import Survey, lengths
from clusterlab.evidence.tightness import DECOYS
from clusterlab.evidence.valleys import Valley
from clusterlab.progress import progress
from clusterlab.prose.account import Account, Finding
from clusterlab.prose.verdict import of_verdict
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import found_in
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import Observations
from clusterlab.tables.ordination import principal_axes
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import standardized

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SPECIMENS = 500
# For so many specimens or more: two equal round groups this many standard deviations apart were
# found in most tables, and this many missed in most. From `python -m scripts.calibrate reach`.
REACH = {10: (12, 6), 20: (7, 5), 40: (6, 4), 90: (5, 3), 300: (5, 3)}


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Finding):
    """`kind` is "groups", "gradient", "unclear", "none" or "too_few"."""

    survey: Survey
    _stability: pd.DataFrame
    _groups: pd.Series  # for the whole table, even if it was sampled
    both_scalings: bool = False
    dominant: Hashable | None = None  # the variable that swamps the rest, if one does
    size_dominates: bool = False
    notes: tuple[str, ...] = ()
    numbering: tuple[int, ...] = ()  # of the groups, if not 1, 2, 3 and so on

    @property
    def kind(self) -> str:
        return self.survey.kind

    @property
    def has_groups(self) -> bool:
        return self.kind == "groups"

    @property
    def p_value(self) -> float:
        """The share of tables with no groups that look as clustered; NaN with nothing to test."""
        return self.survey.tightness.p_value if self.survey.tightness else np.nan

    @property
    def k(self) -> int:
        return int(self._groups.max())

    def number(self, label: Any) -> Any:
        """The number of the group with this label. Label -1 is an outlier's."""
        return np.array([*(self.numbering or range(1, self.k + 1)), 0])[label]

    @property
    def groups(self) -> pd.Series:
        """All 1 where there are no groups. Outliers get 0."""
        groups = pd.Series(self.number(self._groups - 1), self._groups.index, name="group")
        return found_in(self.survey.distances.origin, groups)

    @property
    def outliers(self) -> tuple[Hashable, ...]:
        return tuple(self._groups.index[self._groups == 0].tolist())

    @property
    def doubtful_rows(self) -> Ints:
        survey = self.survey
        if not (self.has_groups and survey.landscape):
            return survey.kept[:0]
        neighbours = np.argsort(survey.landscape.apart, axis=1)[:, :4]
        return survey.kept[np.ptp(survey.labels[neighbours], axis=1) > 0]

    @property
    def doubtful(self) -> tuple[Hashable, ...]:
        """Specimens on a border: one of their three nearest neighbours is in another group."""
        return tuple(self.survey.distances.names[self.doubtful_rows].tolist())

    @property
    def stability(self) -> pd.DataFrame:
        """For each group: 1 if it survives a change and 0 if not; for "sample", how often."""
        return self._stability.rename(index=lambda group: int(self.number(group - 1)))

    @property
    def lost(self) -> pd.DataFrame:
        return self.stability < OFTEN

    @property
    def valley(self) -> Valley | None:
        """The weakest of those relied on; or, with no groups, the last dip that was tried."""
        return min(self.survey.valleys, key=lambda valley: float(valley.surplus()), default=None)

    @property
    def reach(self) -> tuple[int, int, int] | None:
        """A number of specimens up to this table's, and the separations usually found and missed."""
        sizes = [n for n in REACH if n <= len(self.survey.distances)]
        return (sizes[-1], *REACH[sizes[-1]]) if sizes else None

    def plot(self) -> "Figure":
        from clusterlab.plots.drawing.figures import plate_figure
        from clusterlab.plots.layouts.evidence import verdict_plate

        return plate_figure(verdict_plate(self))

    @property
    def account(self) -> Account:
        return of_verdict(self)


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
    recipe, random = Recipe.of(metric, standardize or False, transform), generator(seed)
    sample, rows, notes = sampled(data, recipe, MOST_SPECIMENS, random)
    scalable = not isinstance(sample, Distances) and recipe.metric.scalable
    # Each scaling starts from the same random numbers, so asking for one repeats what it gave among two.
    asked, other = Survey.of(sample, recipe, generator(seed, 1)), None
    if scalable:
        with suppress(InputError):  # a metric may be undefined under the other scaling
            rescaling = replace(recipe, standardize=not recipe.standardize)
            other = Survey.of(sample, rescaling, generator(seed, 1))
    candidates = [other, asked] if other and standardize is None else [asked]
    survey, table = _most_telling(candidates, seed), pd.DataFrame()
    if survey.kind == "groups":
        other = other if survey.distances is asked.distances else asked
        rescaled = _numbers(other)[survey.kept] if other else None
        table = stability(survey.inliers, survey.labels, list(survey.valleys), rescaled, random)
    groups, notes = _everyone(survey, data, rows), notes + survey.distances.notes
    verdict = Verdict(survey, table, groups, both_scalings=len(candidates) == 2, notes=notes)
    return _with_advice(verdict, sample) if scalable and not verdict.has_groups else verdict


def _most_telling(candidates: list[Survey], seed: int) -> Survey:
    """Test each against decoys, the strongest valleys first, until one shows groups."""
    tested = []
    with progress("Weighing the evidence", 2 * DECOYS * len(candidates)) as tick:
        for candidate in sorted(candidates, key=lambda survey: -survey.strength):
            tested.append(candidate.tested(generator(seed, 2), tick))
            if tested[-1].kind == "groups":
                break
    return min(tested, key=lambda survey: KINDS.index(survey.kind))


def _numbers(survey: Survey) -> Ints:
    numbers = np.zeros(len(survey.distances), np.intp)
    numbers[survey.kept] = survey.labels + 1
    return numbers


def _everyone(survey: Survey, data: Any, rows: Ints) -> pd.Series:
    """A specimen outside the sample joins its nearest neighbour in it, unless it is an outlier."""
    d, kept = survey.inliers, rows[survey.kept]
    numbers = _numbers(survey) if survey.kind == "groups" else _numbers(survey).clip(max=1)
    if len(rows) == len(data):
        return pd.Series(numbers, survey.distances.names)
    points = d.recipe.points(data, kept) if d.recipe and not isinstance(data, Distances) else None
    everyone, outside = np.zeros(len(data), np.intp), np.setdiff1d(np.arange(len(data)), rows)
    everyone[rows], square = numbers, lengths(d, d.square())
    for block in np.array_split(outside, 1 + len(outside) // 2000):
        if points and d.recipe:
            apart = d.recipe.metric.across(points.values[block], points.values[kept])
        else:
            apart = data.between(block[:, None], kept)
        apart = lengths(d, np.nan_to_num(apart, nan=np.inf))
        everyone[block] = np.where(remote(apart, square), 0, everyone[kept][apart.argmin(axis=1)])
    return pd.Series(everyone, (points or data).names)


def _with_advice(verdict: Verdict, table: Observations) -> Verdict:
    d = verdict.survey.inliers
    if not (d.points and d.recipe and d.condensed.any()) or len(d.points.variables) < 2:
        return verdict
    shares = as_shares(d.points.values.var(axis=0))
    swamped = shares.max() > 0.8 and not verdict.both_scalings
    scores, directions = principal_axes(standardized(d.points).values)
    together = abs(np.sign(directions[0]).sum()) == len(shares) > 2 and not d.recipe.transform
    size = bool(together and as_shares(scores.var(axis=0))[0] > 0.8 and (table.values > 0).all())
    dominant = d.points.variables[int(shares.argmax())] if swamped else None
    return replace(verdict, dominant=dominant, size_dominates=size)
