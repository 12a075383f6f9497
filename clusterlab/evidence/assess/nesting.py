"""Clusters within clusters: look for valleys, then look again inside each cluster, on its own axes and scale."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.evidence.assess.examination import MIN_TESTED, Examination
from clusterlab.evidence.assess.monte_carlo import REFERENCES
from clusterlab.evidence.assess.ties import two_valued_columns
from clusterlab.evidence.resampling import Checked
from clusterlab.notices import progress
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.variables import share_a_scale

MIN_SUBDIVIDED = 2 * MIN_TESTED
# From the most telling to the least.
TELLING = ("groups", "unclear", "gradient", "none", "too_few")


@dataclass(frozen=True, eq=False)
class Division:
    """Some observations, what was seen in them, and the parts that they fall into, if any."""

    rows: Ints  # of the whole sample
    examination: Examination | None = None  # None if they were too few to look into
    other: Examination | None = None  # under the other scaling
    tested: Sequence[Examination] = ()  # every examination that was set against reference data sets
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
    sample: Checked
    recipe: Recipe
    rescaling: Recipe | None  # the other scaling, if it makes sense for this table
    either_scaling: bool  # whether that is tested too, or only used to judge stability
    exact: Collection[int]  # the columns whose ties are real
    seed: int

    @classmethod
    def of(cls, sample: Checked, recipe: Recipe, either_scaling: bool, seed: int) -> Self:
        """Raw values are used only if they can be compared, or if they were asked for."""
        rescaling = None
        if recipe.metric.scalable and isinstance(sample, Observations):
            comparable = raw_values_compare(sample, recipe)
            if either_scaling and not comparable:
                recipe = replace(recipe, standardize=True)
            if recipe.standardize and not comparable:
                # Which ties are real goes by decimal places, and those depend on the units.
                return cls(sample, recipe, None, either_scaling=False, exact=(), seed=seed)
            rescaling = replace(recipe, standardize=not recipe.standardize)
        measured = sample.points if isinstance(sample, Distances) else sample
        exact = two_valued_columns(measured.values) if isinstance(measured, Observations) else []
        return cls(sample, recipe, rescaling, either_scaling, exact, seed)

    def divide(self, rows: Ints, inside: bool = False) -> Division:
        """`inside` a cluster, there is no call for reference data sets unless there is a valley."""
        if inside and len(rows) < MIN_SUBDIVIDED:
            return Division(rows)
        asked, rescaled = self.both_ways(self.sample.take(rows))
        candidates = [rescaled, asked] if rescaled and self.either_scaling else [asked]
        if inside:
            candidates = [each for each in candidates if _has_two_modes(each)]
        if not candidates:
            return Division(rows)

        tested = self._tested(candidates)
        examination = min(tested, key=_rank)
        other = rescaled if examination.distances is asked.distances else asked
        if examination.kind != "groups":
            return Division(rows, examination, other, tested)
        labels = _with_outliers_placed(examination) if inside else examination.labels_with_outliers
        parts = (self.divide(rows[labels == mode], inside=True) for mode in range(examination.k))
        return Division(rows, examination, other, tested, tuple(parts))

    def both_ways(self, data: Checked) -> tuple[Examination, Examination | None]:
        asked = Examination.at(data, self.recipe, self.exact)
        if self.rescaling:
            with suppress(InputError):  # a metric may be undefined under the other scaling
                return asked, Examination.at(data, self.rescaling, self.exact)
        return asked, None

    def _tested(self, candidates: Sequence[Examination]) -> list[Examination]:
        """Test each against reference data sets, the strongest valleys first, until one shows clusters."""
        tested = []
        with progress("Weighing the evidence", 2 * REFERENCES * len(candidates)) as tick:
            for candidate in sorted(candidates, key=lambda examination: -examination.strength):
                tested.append(candidate.tested(self.seed, tick))
                if tested[-1].kind == "groups":
                    break
        return tested


def raw_values_compare(table: Observations, recipe: Recipe) -> bool:
    """After any transform. To choose correlation or cosine is to say that they do, and a learner's
    metric may expect its units as they are, as one for latitudes does."""
    if recipe.metric.convert or recipe.metric.own:
        return True
    return share_a_scale(recipe.transform.apply(table) if recipe.transform else table)


def _has_two_modes(examination: Examination) -> bool:
    """Every cluster gets a second examination, so chance has many tries at making a clump in a tail."""
    return bool((np.bincount(examination.labels) >= MIN_TESTED).sum() > 1)


def _rank(examination: Examination) -> tuple[bool, int]:
    """Short of finding clusters, an examination that one variable swamps says little of the table."""
    return examination.kind != "groups" and examination.swamped, TELLING.index(examination.kind)


def _with_outliers_placed(examination: Examination) -> Ints:
    """An outlier within a cluster is still of that cluster, so it goes with its nearest neighbour."""
    labels = examination.labels[examination.distances.square()[:, examination.kept].argmin(axis=1)]
    labels[examination.kept] = examination.labels
    return labels
