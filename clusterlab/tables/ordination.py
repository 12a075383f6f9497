"""Principal coordinates: a map on which distances are as nearly right as they can be."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse.linalg import eigsh

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import yes_or_no
from clusterlab.results import Result, Size
from clusterlab.tables.distances import Data, Distances, euclidean_points, inner_products, measured
from clusterlab.tables.groups import Groups
from clusterlab.tables.recipe import Points, Recipe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FULL_SPECTRUM = 400  # observations up to which a map can afford every eigenvalue


@dataclass(frozen=True, eq=False, repr=False)
class Ordination(Result):
    """Principal coordinates, from `pcoa`. Lesson 14 teaches them.

    Attributes
    ----------
    coordinates : DataFrame
        A row for each observation, and a column for each axis.
    shares : array
        Each axis's part of the variation.
    eigenvalues : array
    names : Index
    points : Observations or None
        The scaled table, if there was one.
    negative_share : float
        The part that no plot can show.

    Methods
    -------
    plot(groups, known, arrows, size)
        The first two axes.
    """

    _coordinates: Floats
    eigenvalues: Floats  # all n, largest first; negative ones mean that no map fits exactly
    names: pd.Index
    points: Points | None = None  # the variables, for arrows

    @property
    def coordinates(self) -> pd.DataFrame:
        """One column for each positive eigenvalue."""
        axes = [f"PCo {axis + 1}" for axis in range(self._coordinates.shape[1])]
        return pd.DataFrame(self._coordinates, self.names, axes, copy=True)

    @property
    def shares(self) -> Floats:
        """Each axis's part of the sum of the positive eigenvalues."""
        positive = self.eigenvalues[self.eigenvalues > 0]
        return positive / positive.sum()

    @property
    def negative_share(self) -> float:
        """The negative eigenvalues' part of all of them, ignoring sign: what no plot can show."""
        sizes = abs(self.eigenvalues)
        return float(sizes[self.eigenvalues < 0].sum() / (sizes.sum() or 1))

    @with_shared_help
    def plot(
        self,
        groups: Groups | None = None,
        *,
        known: Groups | None = None,
        arrows: bool = False,
        size: Size | None = None,
    ) -> "Figure":
        """Draw the first two axes. Lesson 14 teaches it.

        Parameters
        ----------
        groups : Series, list or Grouping, optional
            To colour the observations by.
        $known
        $arrows
        $size

        Returns
        -------
        matplotlib.figure.Figure
            Save it with `savefig`.

        Examples
        --------
        >>> table = cl.datasets.trilobites()
        >>> cl.pcoa(table).plot(cl.linkage(table).cut(k=3), arrows=True).savefig("map.pdf")
        """
        from clusterlab.plots.drawing.figures import figure_of
        from clusterlab.plots.layouts.maps import ordination_picture

        picture = ordination_picture(self, groups, known, yes_or_no("arrows", arrows))
        return figure_of(picture, 5.5, size=size)

    def __repr__(self) -> str:
        shares = ", ".join(f"{share:.1%}" for share in self.shares[:5]) or "nothing"
        text = (
            f"Principal coordinates of {len(self.names):,} observations. The axes carry {shares}."
        )
        if self.negative_share:
            text += f" Negative eigenvalues, which no plot can show: {self.negative_share:.1%}."
        return text


@with_shared_help
def pcoa(data: Data) -> Ordination:
    """Find principal coordinates (classical MDS): points whose distances match the given ones.

    Lesson 14 teaches them. For Euclidean distances they are the principal components (PCA).

    Parameters
    ----------
    $data

    Returns
    -------
    Ordination
        With `.coordinates` and `.plot(groups)`.

    See Also
    --------
    distances : Measures the distance between every two observations.
    sklearn.decomposition.PCA : The same axes, for Euclidean distances.

    References
    ----------
    $cite_gower_pcoa

    Examples
    --------
    >>> cl.pcoa([(0, 0), (1, 1), (3, 3)]).shares.round(2).tolist()
    [1.0]
    """
    return ordination_of(data if isinstance(data, Distances) else Recipe.of().points(data))


def ordination_of(data: Distances | Points) -> Ordination:
    if points := euclidean_points(data):  # these need no matrix of distances
        coordinates, _ = principal_axes(points.values)
        values = np.pad((coordinates**2).sum(axis=0), (0, len(points) - coordinates.shape[1]))
        return _ordination(coordinates, values, points.names, points)
    d = data if isinstance(data, Distances) else measured(data)
    values, vectors = np.linalg.eigh(inner_products(d))
    values, vectors = values[::-1].copy(), vectors[:, ::-1]
    return _ordination(vectors * np.sqrt(abs(values)), values, d.names, d.points)


def _ordination(
    coordinates: Floats, values: Floats, names: pd.Index, points: Points | None
) -> Ordination:
    values[abs(values) <= ROUNDING * values[0]] = 0
    coordinates = coordinates[:, : (values > 0).sum()]
    return Ordination(coordinates * _signs(coordinates), values, names, points)


def principal_axes(values: Floats) -> tuple[Floats, Floats]:
    """Scores on the directions of greatest spread, and those directions as rows."""
    centred = values - values.mean(axis=0)
    if centred.shape[1] > len(centred):  # LAPACK is far quicker on a tall matrix than on a wide one
        right, lengths, left_rows = np.linalg.svd(centred.T, full_matrices=False)
        left, directions = left_rows.T, right.T
    else:
        left, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    signs = _signs(left)
    return left * lengths * signs, directions * signs[:, None]


def first_two_axes(d: Distances) -> tuple[Floats, Floats]:
    """Coordinates for a map, and each axis's share where that is quick to find."""
    if len(d) <= FULL_SPECTRUM or euclidean_points(d) or not d.condensed.any():
        result = pcoa(d)
        coordinates, shares = result.coordinates.to_numpy()[:, :2], result.shares[:2]
    else:
        start = np.random.default_rng(0).normal(size=len(d))
        values, vectors = eigsh(inner_products(d), 2, which="LA", v0=start, tol=1e-8)
        coordinates = (vectors * _signs(vectors) * np.sqrt(values.clip(0)))[:, ::-1]
        shares = np.empty(0)
    return np.pad(coordinates, [(0, 0), (0, 2 - coordinates.shape[1])]), shares


def _signs(axes: Floats) -> Floats:
    """An axis could point either way. Put its most extreme observation on the positive side."""
    return np.where(axes.max(axis=0) >= -axes.min(axis=0) * (1 - ROUNDING), 1.0, -1.0)
