"""The distance between every pair of observations."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import EVERY, Floats, Ints, Positions
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size
from clusterlab.prose.words import decimals
from clusterlab.results import Result
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.observations import (
    LARGEST_VALUE,
    Table,
    as_frame,
    refuse_cells,
    similarities,
    square_of,
)
from clusterlab.tables.recipe import Points, Recipe, fingerprint

MAX_ROWS = 10_000
SHOWN = 12  # rows and columns of a printed matrix
MAX_FINGERPRINTED_PAIRS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Result):
    """The distance between every two observations, from `distances` or `read_distances`.

    Lesson 01 teaches them.

    Attributes
    ----------
    names : Index
    condensed : array
        The upper triangle, row by row, as in SciPy.
    description : str
        How they were measured.
    is_euclidean : bool
        Whether points exist with these Euclidean distances between them.
    unit : str
        That of the distances, or "" if it is unknown.
    decimals : int
        The decimal places with which they are shown.
    points, recipe : Observations and Recipe, or None
        The scaled table, and the metric and scaling. None if the distances were given.
    notes : tuple
        Anything that you should know about the scaling.

    Methods
    -------
    between(i, j)
        The distance between two rows, given by their positions.
    to_frame()
        A square DataFrame.
    square()
        A square array.
    take(rows)
        Those among some of the observations, given by their positions.
    from_square(matrix)
        Make Distances from your own matrix.

    Examples
    --------
    >>> cl.Distances.from_square([[0, 2], [2, 0]]).condensed.tolist()
    [2.0]
    """

    condensed: Floats  # the upper triangle, row by row, as in SciPy
    names: pd.Index
    points: Points | None = None  # None when they were given, not measured here

    @classmethod
    def from_square(cls, matrix: Table) -> Self:
        """Distances from a square matrix. One triangle may be left empty."""
        frame = as_frame(matrix)
        check_size("A distance matrix", len(frame), MAX_ROWS)
        if frame.shape[0] != frame.shape[1]:
            raise InputError(
                f"A distance matrix is square, but this has {frame.shape[0]} rows and "
                f"{frame.shape[1]} columns. Names belong in the index, not in a column."
            )
        if isinstance(frame.index, pd.RangeIndex):
            frame = frame.set_axis(frame.columns)
        elif frame.index.is_unique and set(frame.index) == set(frame.columns):
            frame = frame[frame.index]
        square, slack = square_of(frame)
        diagonal = np.nan_to_num(square.diagonal())
        if diagonal[0] > 0 and np.allclose(diagonal, diagonal[0], atol=0):
            raise similarities(diagonal[0])
        not_zero = np.diag(diagonal != 0)
        refuse_cells(frame, not_zero, "is not 0", "An observation is at 0 from itself.")
        np.fill_diagonal(square, 0)
        known = np.nan_to_num(square)
        if not np.triu(known).any() or not np.tril(known).any():
            square = np.fmax(square, square.T)
        square = np.where(np.isnan(square), square.T, square)
        refuse_cells(frame, np.isnan(square), "is missing", "Every pair needs a distance.")
        refuse_cells(frame, square < 0, "is negative", "A distance is 0 or more.")
        refuse_cells(frame, square > LARGEST_VALUE, "is infinite or too large", "Correct it.")
        uneven = ~np.isclose(square, square.T, rtol=1e-6, atol=slack)
        remedy = "The distance from A to B must equal that from B to A."
        refuse_cells(frame, uneven, "differs from its mirror image across the diagonal", remedy)
        return cls(squareform(square, checks=False), frame.index.copy())

    def square(self) -> Floats:
        """A new array, which the caller may change."""
        return squareform(self.condensed, checks=False)

    def to_frame(self) -> pd.DataFrame:
        names = self.names.set_names([None] * self.names.nlevels)
        return pd.DataFrame(self.square(), names, names, copy=False)

    def between(self, i: int | Ints, j: int | Ints) -> Floats:
        """The distances between rows i and j, which may be arrays."""
        i, j = self._positions(i), self._positions(j)
        low, high = np.minimum(i, j), np.maximum(i, j)
        at = len(self) * low - low * (low + 1) // 2 + high - low - 1
        return np.where(low == high, 0.0, self.condensed[np.where(low == high, 0, at)])

    def take(
        self, rows: Positions, columns: Positions = EVERY, square: Floats | None = None
    ) -> Self:
        """`columns` can only put the variables in another order. `square` saves time, if it is in hand."""
        rows = self._positions(rows)
        part = self.between(rows[:, None], rows) if square is None else square[rows][:, rows]
        condensed = squareform(part, checks=False)
        points = self.points.take(rows, columns) if self.points else None
        return replace(self, condensed=condensed, names=self.names[rows], points=points)

    def _positions(self, rows: int | Positions) -> Ints:
        """As NumPy reads them, so that -1 is the last row."""
        try:
            return np.arange(len(self))[rows]
        except IndexError:
            raise InputError(
                f"Give the rows by their positions, which run from 0 to {len(self) - 1}.",
                "To look them up by name, use .to_frame().",
            ) from None

    @cached_property
    def is_euclidean(self) -> bool:
        """Whether points exist with these Euclidean distances between them."""
        if self.recipe and self.recipe.metric.terms:
            return self.recipe.metric.euclidean
        # They do if no eigenvalue is negative. The slack lets a rounded matrix pass.
        products = inner_products(self)
        products[np.diag_indices(len(self))] += 1e-3 * np.linalg.norm(products) or 1.0
        try:
            np.linalg.cholesky(products)
        except np.linalg.LinAlgError:
            return False
        return True

    @cached_property
    def decimals(self) -> int:
        return decimals(self.condensed.max())

    @property
    def recipe(self) -> Recipe | None:
        return self.points.recipe if self.points else None

    @property
    def notes(self) -> tuple[str, ...]:
        return self.points.notes if self.points else ()

    @property
    def unit(self) -> str:
        if not (self.points and self.points.unit):
            return ""
        by_power = {0: "", 1: self.points.unit, 2: f"{self.points.unit}²"}
        return by_power[self.points.recipe.metric.power]

    @property
    def description(self) -> str:
        return self.recipe.description if self.recipe else "Distances"

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        part = f" (the first {SHOWN} are shown)" if len(self) > SHOWN else ""
        heading = f"{self.description}, for {len(self):,} observations{part}."
        rows = np.arange(min(len(self), SHOWN))
        names = [str(name) for name in self.names[rows]]
        corner = pd.DataFrame(self.between(rows[:, None], rows), names, names).round(self.decimals)
        return " ".join([heading, *self.notes]) + "\n" + corner.to_string()


Data: TypeAlias = Table | Distances


@with_shared_help
def distances(
    table: Table,
    metric: MetricChoice = "euclidean",
    standardize: bool = False,
    transform: str | None = None,
) -> Distances:
    """Measure the distance between every two observations.

    Lessons 01 and 10 teach it.

    Parameters
    ----------
    $table
    $recipe

    Returns
    -------
    Distances
        Pass them to `linkage`, or see them with `.to_frame()`.

    See Also
    --------
    measure : Shows how one distance is calculated.
    read_distances : Reads a distance matrix from a file.
    scipy.spatial.distance.pdist : Distances in SciPy.

    References
    ----------
    $cite_gower
    $cite_legendre

    Examples
    --------
    >>> cl.distances([(0, 0), (3, 4)]).square().tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    return as_distances(table, Recipe.of(metric, standardize, transform))


def as_distances(data: Data, recipe: Recipe | None = None) -> Distances:
    """Distances as they are, or those of a table."""
    recipe = recipe or Recipe.of()
    if isinstance(data, Distances):
        if recipe.unasked or (data.recipe and recipe in (data.recipe, Recipe(data.recipe.metric))):
            return data
        raise InputError(
            "These distances are already measured, so metric, standardize and transform cannot "
            "change them. Pass those options to cl.distances, or pass the table here."
        )
    return measured(recipe.points(data))


def measured(points: Points) -> Distances:
    """Between points that a recipe has prepared."""
    recipe = points.recipe
    check_size("A distance matrix", len(points), MAX_ROWS)
    d = Distances(recipe.metric.between_rows(points), points.names, points)
    if not recipe.metric.euclidean and np.isnan(d.condensed).any():
        first, second = points.names[np.argwhere(np.isnan(d.square()))[0]].tolist()
        raise InputError(
            f"Rows {first!r} and {second!r} have no variable that both record. Leave one out."
        )
    return d


def points_of(data: Distances | Points) -> Points | None:
    return data.points if isinstance(data, Distances) else data


def euclidean_points(data: Distances | Points) -> Points | None:
    """The points, if the distances are simply the straight lines between them."""
    points = points_of(data)
    return points if points and points.recipe.metric.euclidean else None


def options_of(d: Distances) -> dict[str, object]:
    """The keywords that would measure them again."""
    return d.recipe.options if d.recipe else {}


def fingerprint_of(data: Distances | Points) -> str:
    if isinstance(data, Points):
        return data.fingerprint
    if data.points:
        return data.points.fingerprint
    return fingerprint(data.condensed[:MAX_FINGERPRINTED_PAIRS, None])


def inner_products(d: Distances) -> Floats:
    """Gower's centred matrix: the dot products of points that had these distances."""
    products = d.square()
    products *= products
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    products *= -0.5
    return products
