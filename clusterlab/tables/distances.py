"""The distance between every pair of observations."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import Floats, Ints, fingerprint, frozen
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size
from clusterlab.prose.words import decimals
from clusterlab.results import Result
from clusterlab.tables.observations import (
    LARGEST_VALUE,
    Observations,
    as_frame,
    refuse_cells,
    similarities,
    square_of,
)
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.types import MetricChoice, Table

MAX_ROWS = 10_000
SHOWN = 12  # rows and columns of a printed matrix
NEIGHBOURS = 3  # few enough that only the edge of a cluster has any outside it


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
    recipe: Recipe | None = None  # None when they were given, not measured here
    points: Observations | None = None  # the table as the metric saw it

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
        refuse_cells(
            frame, np.diag(diagonal != 0), "is not 0", "An observation is at 0 from itself."
        )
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

    def take(self, rows: Ints, columns: Any = slice(None), square: Floats | None = None) -> Self:
        """`columns` can only put the variables in another order. `square` saves time, if it is in hand."""
        part = self.between(rows[:, None], rows) if square is None else square[rows][:, rows]
        condensed = frozen(squareform(part, checks=False))
        points = self.points.take(rows, columns) if self.points else None
        return replace(self, condensed=condensed, names=self.names[rows], points=points)

    def _inner_products(self) -> Floats:
        """Gower's centred matrix: the dot products of points that had these distances."""
        products = self.square()
        products *= products
        products -= products.mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        products *= -0.5
        return products

    @cached_property
    def is_euclidean(self) -> bool:
        """Whether points exist with these Euclidean distances between them."""
        if self.recipe and self.recipe.metric.terms:
            return self.recipe.metric.euclidean
        # They do if no eigenvalue is negative. The slack lets a rounded matrix pass.
        products = self._inner_products()
        products[np.diag_indices(len(self))] += 1e-3 * np.linalg.norm(products) or 1.0
        try:
            np.linalg.cholesky(products)
        except np.linalg.LinAlgError:
            return False
        return True

    @cached_property
    def _nearest_neighbours(self) -> Ints:
        """For each row, the rows of its few nearest neighbours, the nearest first."""
        square = self.square()
        np.fill_diagonal(square, np.inf)
        found = []
        for _ in range(min(NEIGHBOURS, len(self) - 1)):
            found.append(square.argmin(axis=1))
            square[np.arange(len(self)), found[-1]] = np.inf
        return np.column_stack(found)

    @cached_property
    def _decimals(self) -> int:
        """Decimal places for showing these distances."""
        return decimals(self.condensed.max())

    @property
    def _euclidean_points(self) -> Observations | None:
        """The points, if these are simply the straight lines between them."""
        return self.points if self.recipe and self.recipe.metric.euclidean else None

    @property
    def _options(self) -> dict[str, Any]:
        """The keywords that would measure them again."""
        return self.recipe.options if self.recipe else {}

    @property
    def notes(self) -> tuple[str, ...]:
        return self.points.notes if self.points else ()

    @property
    def unit(self) -> str:
        if not (self.recipe and self.points and self.points.unit):
            return ""
        return ["", self.points.unit, f"{self.points.unit}²"][self.recipe.metric.power]

    @cached_property
    def _origin(self) -> str:
        return self.points._origin if self.points else fingerprint(self.condensed[:100_000, None])

    @property
    def description(self) -> str:
        return self.recipe.description if self.recipe else "Distances"

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return _as_text(self)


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
    $metric
    $standardize
    $transform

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


def as_distances(data: Any, recipe: Recipe | None = None) -> Distances:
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


def measured(points: Observations) -> Distances:
    """Between points that a recipe has prepared."""
    recipe = points._made_from[0]
    check_size("A distance matrix", len(points), MAX_ROWS)
    d = Distances(frozen(recipe.metric.between_rows(points)), points.names, recipe, points)
    if not recipe.metric.euclidean and np.isnan(d.condensed).any():
        first, second = points.names[np.argwhere(np.isnan(d.square()))[0]].tolist()
        raise InputError(
            f"Rows {first!r} and {second!r} have no variable that both record. Leave one out."
        )
    return d


def _as_text(d: Distances) -> str:
    part = f" (the first {SHOWN} are shown)" if len(d) > SHOWN else ""
    heading = " ".join([f"{d.description}, for {len(d):,} observations{part}.", *d.notes])
    rows = np.arange(min(len(d), SHOWN))
    names = [str(name) for name in d.names[rows]]
    corner = pd.DataFrame(d.between(rows[:, None], rows), names, names).round(d._decimals)
    return f"{heading}\n{corner.to_string()}"
