"""Groups within groups: look for valleys, then look again inside each group, on its own axes and scale."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.evidence.look import FEWEST_TESTED, Look
from clusterlab.evidence.ties import two_valued_columns
from clusterlab.evidence.tightness import DECOYS
from clusterlab.progress import progress
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe

FEWEST_LOOKED_INTO = 2 * FEWEST_TESTED
# From the most telling to the least.
TELLING = ("groups", "unclear", "gradient", "none", "too_few")


@dataclass(frozen=True, eq=False)
class Division:
    """Some specimens, what was seen in them, and the parts that they fall into, if any."""

    rows: Ints  # of the whole sample
    look: Look | None = None  # None if they were too few to look into
    other: Look | None = None  # under the other scaling
    tested: Sequence[Look] = ()  # every look that was set against decoys
    parts: tuple["Division", ...] = ()

    def walk(self) -> Iterator["Division"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def leaves(self) -> list["Division"]:
        return [each for each in self.walk() if not each.parts]


@dataclass(frozen=True)
class Search:
    sample: Any
    recipe: Recipe
    either_scaling: bool
    exact: Collection[int]  # the columns whose ties are real
    seed: int

    @classmethod
    def of(cls, sample: Any, recipe: Recipe, either_scaling: bool, seed: int) -> Self:
        measured = sample.points if isinstance(sample, Distances) else sample
        exact = two_valued_columns(measured.values) if isinstance(measured, Observations) else []
        return cls(sample, recipe, either_scaling, exact, seed)

    def divide(self, rows: Ints, inside: bool = False) -> Division:
        """`inside` a group, there is no call for decoys unless there is a valley."""
        if inside and len(rows) < FEWEST_LOOKED_INTO:
            return Division(rows)
        asked, rescaled = self.both_ways(self.sample.take(rows))
        candidates = [rescaled, asked] if rescaled and self.either_scaling else [asked]
        if inside:
            candidates = [each for each in candidates if _has_two_crowds(each)]
        if not candidates:
            return Division(rows)

        tested = self._tested(candidates)
        look = min(tested, key=_rank)
        other = rescaled if look.distances is asked.distances else asked
        if look.kind != "groups":
            return Division(rows, look, other, tested)
        labels = _with_outliers_placed(look) if inside else _with_outliers_apart(look)
        parts = (self.divide(rows[labels == crowd], inside=True) for crowd in range(look.k))
        return Division(rows, look, other, tested, tuple(parts))

    def both_ways(self, data: Any) -> tuple[Look, Look | None]:
        asked = Look.at(data, self.recipe, self.exact)
        if self.recipe.metric.scalable and not isinstance(data, Distances):
            with suppress(InputError):  # a metric may be undefined under the other scaling
                rescaling = replace(self.recipe, standardize=not self.recipe.standardize)
                return asked, Look.at(data, rescaling, self.exact)
        return asked, None

    def _tested(self, candidates: Sequence[Look]) -> list[Look]:
        """Test each against decoys, the strongest valleys first, until one shows groups."""
        tested = []
        with progress("Weighing the evidence", 2 * DECOYS * len(candidates)) as tick:
            for candidate in sorted(candidates, key=lambda look: -look.strength):
                tested.append(candidate.tested(self.seed, tick))
                if tested[-1].kind == "groups":
                    break
        return tested


def _has_two_crowds(look: Look) -> bool:
    """Every group gets a second look, so chance has many tries at making a clump in a tail."""
    return bool((np.bincount(look.labels) >= FEWEST_TESTED).sum() > 1)


def _rank(look: Look) -> tuple[bool, int]:
    """Short of finding groups, a look that one variable swamps says little of the table."""
    return look.kind != "groups" and look.swamped, TELLING.index(look.kind)


def _with_outliers_apart(look: Look) -> Ints:
    labels = np.full(len(look.distances), -1)
    labels[look.kept] = look.labels
    return labels


def _with_outliers_placed(look: Look) -> Ints:
    """An outlier within a group is still of that group, so it goes with its nearest neighbour."""
    labels = look.labels[look.distances.square()[:, look.kept].argmin(axis=1)]
    labels[look.kept] = look.labels
    return labels
