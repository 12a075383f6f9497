"""A run of k-means, and each of its steps."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from clusterlab.arrays import Floats, Ints
from clusterlab.core.kmeans import sum_of_squares
from clusterlab.partitions.determinants import (
    total_determinant,
    whitened,
    whitening,
    wilks_lambda,
    within,
)
from clusterlab.prose.partitions import of_kmeans, of_kmeans_method, of_kmeans_step
from clusterlab.prose.python import arguments
from clusterlab.tables.grouping import Fit, Grouping, in_r
from clusterlab.tables.groups import found_in, means, numbered
from clusterlab.tables.observations import Observations

LLOYD_IN_R = """# From the centres that the best start came to rest at.
fit <- kmeans(x, {}, algorithm = "Lloyd")
groups <- fit$cluster"""
NEAREST_CENTRE_IN_R = "apply(y, 1, function(row) which.min(colSums((t(fit$centers) - row)^2)))"


@dataclass(frozen=True)
class Change:
    """Only what a step changed is kept, so a history takes little more room than the table."""

    kind: str
    rows: Ints
    labels: Ints  # the groups that those rows joined
    centres: Floats


@dataclass(frozen=True)
class Outcome:
    """One place where runs ended."""

    value: float
    sizes: tuple[int, ...]
    seeds: Floats  # of the first run that ended here
    runs: int = 1


@dataclass(frozen=True, eq=False, repr=False)
class KMeans(Fit):
    """The best run of `kmeans`. Lesson 06 teaches it.

    Attributes
    ----------
    groups : Series
    k : int
    centres : DataFrame
        A row for each group, on the scale that was clustered.
    within_ss, wilks_lambda, value : float
        The sum of squares within groups; det(W) / det(T); and the criterion that was used.
    criterion : str
    outcomes : DataFrame
        Each grouping that the restarts reached, best first, and how often.
    steps : tuple
        Each with its `.kind`, `.groups`, `.centres`, `.moved` and `.value`.
    grouping : Grouping

    Methods
    -------
    predict(new)
        The group of each new specimen.
    plot(known, arrows, size)
        The groups on a map.
    """

    points: Observations
    criterion: str
    changes: tuple[Change, ...]
    seed_labels: Ints  # each specimen's seed, counting from 0
    endings: tuple[Outcome, ...] = ()
    options: str = ""  # those that were not the defaults, as they would follow k

    @property
    def notes(self) -> tuple[str, ...]:
        if self.criterion == "trace" and len(self.changes[-1].rows):
            return (*self.points.notes, "It was stopped before it settled.")
        return self.points.notes

    @property
    def seeds(self) -> Floats:
        return self.changes[0].centres.copy()

    @property
    def k(self) -> int:
        return int(self.seed_labels.max()) + 1

    @cached_property
    def order(self) -> Ints:
        """The seeds in the order of their group numbers."""
        return pd.unique(self.seed_labels)

    @property
    def groups(self) -> pd.Series:
        return found_in(self.points.origin, numbered(self.seed_labels, self.points.names))

    @property
    def centres(self) -> pd.DataFrame:
        return self.steps[-1].centres

    @property
    def grouping(self) -> Grouping:
        recipe = self.points.made_from[0]
        centres = in_r(self.centres.to_numpy())
        by_trace = self.criterion == "trace"
        return Grouping(
            numbers=self.groups.to_numpy(),
            data=self.points,
            words=of_kmeans_method(self),
            python=f"cl.kmeans(table, {self.k}{self.options}{arguments(recipe)}).grouping",
            r=LLOYD_IN_R.format(centres) if by_trace and self.k > 1 else "",
            place=self._place,
            r_place=NEAREST_CENTRE_IN_R if by_trace and self.k > 1 else "",
            sources=("lloyd",) if by_trace else (),
        )

    def _place(self, new: Observations) -> Ints:
        """By the nearest centre. Under a determinant, nearness allows for the groups' shape."""
        centres = self.centres.to_numpy()
        axes = np.eye(centres.shape[1])
        if self.criterion != "trace":
            axes = whitening(self.points, "The determinant")
            scatter = within(self.points.values @ axes, self.seed_labels, self.k)
            axes = axes @ np.linalg.inv(np.linalg.cholesky(scatter)).T
        return 1 + cdist(new.values @ axes, centres @ axes).argmin(axis=1)

    @cached_property
    def value(self) -> float:
        """The criterion at the end."""
        return self.score(self.seed_labels, self.changes[-1].centres)

    def score(self, labels: Ints, centres: Floats) -> float:
        if self.criterion == "trace":
            return sum_of_squares(self.points.values, labels, centres)
        total = total_determinant(self.points) if self.criterion == "determinant" else 1
        return total * wilks_lambda(whitened(self.points, "Wilks' lambda"), labels, self.k)

    @property
    def within_ss(self) -> float:
        values = self.points.values
        return sum_of_squares(values, self.seed_labels, means(values, self.seed_labels, self.k))

    @property
    def wilks_lambda(self) -> float:
        """det(W) / det(T). If W is singular, this raises InputError and explains."""
        return wilks_lambda(whitened(self.points, "Wilks' lambda"), self.seed_labels, self.k)

    @property
    def outcomes(self) -> pd.DataFrame:
        """Every different grouping that the restarts reached, best first, and how often."""
        rows = [(ending.value, ending.runs, ending.sizes) for ending in self.endings]
        return pd.DataFrame(rows, columns=[self.criterion, "runs", "sizes"])

    @cached_property
    def steps(self) -> tuple["KMeansStep", ...]:
        return tuple(KMeansStep(self, index) for index in range(len(self.changes)))

    def __repr__(self) -> str:
        return of_kmeans(self)


class RunStep:
    """The state after one step of k-means or of a mixture. Its `seed_labels` and `seed_centres` go by
    the seeds. Its groups have the numbers that they end with, and 0 is none yet."""

    @property
    def groups(self: Any) -> pd.Series:
        numbers = np.append(np.argsort(self.fit.order) + 1, 0)
        groups = pd.Series(numbers[self.seed_labels], self.fit.points.names, name="group")
        return found_in(self.fit.points.origin, groups)

    @property
    def centres(self: Any) -> pd.DataFrame:
        numbers = pd.RangeIndex(1, len(self.fit.order) + 1, name="group")
        return pd.DataFrame(self.seed_centres[self.fit.order], numbers, self.fit.points.variables)


@dataclass(frozen=True, repr=False)
class KMeansStep(RunStep):
    fit: KMeans
    index: int

    @property
    def kind(self) -> str:
        """seed, assign, reseed, move, exchange, found or join."""
        return self.fit.changes[self.index].kind

    @cached_property
    def value(self) -> float:
        """The criterion; NaN until it is defined."""
        scored = ("assign", "reseed") if self.fit.criterion == "trace" else ("exchange",)
        if self.kind not in ("move", *scored):
            return np.nan
        return self.fit.score(self.seed_labels, self.seed_centres)

    @property
    def moved(self) -> tuple[Hashable, ...]:
        return tuple(self.fit.points.names[self.fit.changes[self.index].rows].tolist())

    @property
    def seed_labels(self) -> Ints:
        labels = np.full(len(self.fit.points), -1)
        for change in self.fit.changes[: self.index + 1]:
            labels[change.rows] = change.labels
        return labels

    @property
    def seed_centres(self) -> Floats:
        return self.fit.changes[self.index].centres.copy()

    def __repr__(self) -> str:
        return of_kmeans_step(self)
