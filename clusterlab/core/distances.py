"""The distance between every pair of specimens."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from clusterlab.core.arrays import Floats, Ints, frozen
from clusterlab.core.errors import InputError, check_size, choose
from clusterlab.core.metrics import METRICS
from clusterlab.core.mixed import mixed_points
from clusterlab.core.observations import (
    LARGEST_VALUE,
    Observations,
    as_frame,
    as_observations,
    numbers_of,
    refuse_cells,
    similarity_advice,
)
from clusterlab.core.scaling import prepare, transform_name
from clusterlab.core.words import decimals

MOST_SPECIMENS = 10_000
SHOWN = 12  # rows and columns of a printed matrix


@dataclass(frozen=True, eq=False, repr=False)
class Distances:
    """Distances, with the specimens' names and how they were measured."""

    condensed: Floats  # the upper triangle, row by row, as in SciPy
    names: pd.Index
    metric: str | None = None  # None when they were given, not measured here
    standardize: bool = False
    transform: str | None = None
    points: Observations | None = None  # the table after transforming and standardizing
    notes: tuple[str, ...] = ()

    @classmethod
    def from_square(cls, matrix: Any) -> Self:
        """Distances from a square matrix. One triangle may be left empty."""
        frame = as_frame(matrix)
        check_size("A distance matrix", len(frame), MOST_SPECIMENS)
        if frame.shape[0] != frame.shape[1]:
            raise InputError(
                f"A distance matrix is square, but this has {frame.shape[0]} rows and "
                f"{frame.shape[1]} columns. Names belong in the index, not in a column."
            )
        if isinstance(frame.index, pd.RangeIndex):
            frame = frame.set_axis(frame.columns)
        elif frame.index.is_unique and set(frame.index) == set(frame.columns):
            frame = frame[frame.index]
        square = numbers_of(frame)
        diagonal = np.nan_to_num(square.diagonal())
        if diagonal[0] > 0 and (diagonal == diagonal[0]).all():
            raise InputError(f"This {similarity_advice(diagonal[0])}")
        refuse_cells(frame, np.diag(diagonal != 0), "is not 0", "A specimen is at 0 from itself.")
        np.fill_diagonal(square, 0)
        known = np.nan_to_num(square)
        if not np.triu(known).any() or not np.tril(known).any():
            square = np.fmax(square, square.T)
        square = np.where(np.isnan(square), square.T, square)
        refuse_cells(frame, np.isnan(square), "is missing", "Every pair needs a distance.")
        refuse_cells(frame, square < 0, "is negative", "A distance is 0 or more.")
        refuse_cells(frame, square > LARGEST_VALUE, "is infinite or too large", "Correct it.")
        refuse_cells(
            frame,
            ~np.isclose(square, square.T, rtol=1e-6, atol=0),
            "differs from its mirror image across the diagonal",
            "The distance from A to B must equal that from B to A.",
        )
        return cls(frozen(squareform(square, checks=False)), frame.index.copy())

    def square(self) -> Floats:
        """A new array, which the caller may change."""
        return squareform(self.condensed, checks=False)

    def to_frame(self) -> pd.DataFrame:
        names = self.names.set_names([None] * self.names.nlevels)
        return pd.DataFrame(self.square(), names, names, copy=False)

    def between(self, i: Any, j: Any) -> Floats:
        """The distances between rows i and j, which may be arrays."""
        low, high = np.minimum(i, j), np.maximum(i, j)
        at = len(self) * low - low * (low + 1) // 2 + high - low - 1
        return np.where(low == high, 0.0, self.condensed[np.where(low == high, 0, at)])

    def take(self, rows: Ints) -> Self:
        condensed = frozen(squareform(self.between(rows[:, None], rows), checks=False))
        points = self.points.take(rows) if self.points else None
        return replace(self, condensed=condensed, names=self.names[rows], points=points)

    def inner_products(self) -> Floats:
        """Gower's centred matrix: the dot products of points that had these distances."""
        products = self.square()
        products *= products
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        products *= -0.5
        return products

    @cached_property
    def is_euclidean(self) -> bool:
        """Whether points exist with these straight-line distances between them."""
        if self.metric:
            return METRICS[self.metric].euclidean
        # They do if no eigenvalue is negative. The slack lets a rounded matrix pass.
        products = self.inner_products()
        products[np.diag_indices(len(self))] += 1e-3 * np.linalg.norm(products) or 1.0
        try:
            np.linalg.cholesky(products)
        except np.linalg.LinAlgError:
            return False
        return True

    @cached_property
    def decimals(self) -> int:
        """Decimal places for showing these distances."""
        return decimals(self.condensed.max())

    @property
    def unit(self) -> str:
        unit = self.points.unit if self.points else ""
        return f"{unit}²" if unit and self.metric == "sqeuclidean" else unit

    @property
    def description(self) -> str:
        measured = f"{METRICS[self.metric].title} distances" if self.metric else "Distances"
        scaling = [self.transform or "", "standardized" if self.standardize else ""]
        return ", ".join([measured, *filter(None, scaling)])

    def __len__(self) -> int:
        return len(self.names)

    def _heading(self) -> str:
        part = f" (the first {SHOWN} are shown)" if len(self) > SHOWN else ""
        return " ".join([f"{self.description}, for {len(self):,} specimens{part}.", *self.notes])

    def _corner(self) -> pd.DataFrame:
        rows = np.arange(min(len(self), SHOWN))
        names = [str(name) for name in self.names[rows]]
        return pd.DataFrame(self.between(rows[:, None], rows), names, names).round(self.decimals)

    def __repr__(self) -> str:
        return f"{self._heading()}\n{self._corner().to_string()}"


def distances(
    table: Any, metric: str = "euclidean", standardize: bool = False, transform: str | None = None
) -> Distances:
    """Measure the distance between every two rows of `table`.

    metric: "euclidean", "sqeuclidean", "manhattan" or "correlation"; for counts "bray_curtis",
    "jaccard", "dice" or "hellinger"; for numbers and labels with gaps, "gower".
    transform: None, "log" or "shape". It is applied before standardizing.
    """
    metric, transform = choose("metric", metric, METRICS), transform_name(transform)
    points, notes = points_for(table, metric, standardize, transform)
    check_size("A distance matrix", len(points), MOST_SPECIMENS)
    condensed = frozen(measured(points, metric))
    if metric == "gower" and np.isnan(condensed).any():
        first, second = points.names[
            np.argwhere(np.isnan(squareform(condensed, checks=False)))[0]
        ].tolist()
        raise InputError(
            f"Rows {first!r} and {second!r} have no variable that both record. Leave one out."
        )
    return Distances(condensed, points.names, metric, bool(standardize), transform, points, notes)


def points_for(
    table: Any, metric: str, standardize: bool, transform: str | None
) -> tuple[Observations, tuple[str, ...]]:
    """The table as this metric measures it, and notes on that."""
    rule = METRICS[metric]
    if not rule.scalable and (standardize or transform):
        raise InputError(
            f"{rule.title} distance does its own scaling, so it cannot be combined with standardizing "
            "or a transform. Turn those off first."
        )
    if metric == "gower":
        return mixed_points(table), ()
    points, notes = prepare(as_observations(table), standardize, transform)
    return rule.convert(points) if rule.convert else points, notes


def measured(points: Observations, metric: str) -> Floats:
    """NaN for a pair that has nothing to compare."""
    rule, values = METRICS[metric], points.values
    if rule.scipy_name:
        return pdist(values, rule.scipy_name)
    return np.concatenate(
        [rule.terms(row, values[i + 1 :]).sum(axis=1) for i, row in enumerate(values)]
    )


def as_distances(
    data: Any, metric: str | None = None, standardize: bool = False, transform: str | None = None
) -> Distances:
    """Distances as they are, or those of a table."""
    if not isinstance(data, Distances):
        return distances(data, "euclidean" if metric is None else metric, standardize, transform)
    if metric not in (None, data.metric) or standardize or transform:
        raise InputError(
            "These distances are already measured, so metric, standardize and transform cannot "
            "change them. Pass those options to cl.distances, or pass the table here."
        )
    return data
