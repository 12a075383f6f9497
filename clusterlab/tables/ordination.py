"""Principal coordinates: a map on which distances are as nearly right as they can be."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse.linalg import eigsh

from clusterlab.arrays import ROUNDING, Floats, frozen
from clusterlab.prose.tables import of_ordination
from clusterlab.tables.distances import Distances, as_distances

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FULL_SPECTRUM = 400  # specimens up to which a map can afford every eigenvalue


@dataclass(frozen=True, eq=False, repr=False)
class Ordination:
    _coordinates: Floats
    eigenvalues: Floats  # all n, largest first; negative ones mean that no map fits exactly
    names: pd.Index
    of: str = ""  # which distances, for a figure's title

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
        """The negative eigenvalues' part of all of them, ignoring sign: what no map can show."""
        sizes = abs(self.eigenvalues)
        return float(sizes[self.eigenvalues < 0].sum() / (sizes.sum() or 1))

    def plot(
        self, groups: Any = None, *, known: Any = None, size: tuple[float, float] | None = None
    ) -> "Figure":
        """The first two axes, coloured by `known` groups or else by `groups`. `size` is in inches."""
        from clusterlab.plots.drawing.figures import plate_figure
        from clusterlab.plots.layouts.maps import ordination_plate

        return plate_figure(ordination_plate(self, groups, known), 5.5, size=size)

    def __repr__(self) -> str:
        return of_ordination(self)


def pcoa(data: Any) -> Ordination:
    """Principal coordinates of Distances, or of a table's Euclidean distances."""
    d = as_distances(data)
    if points := d.straight_between:
        coordinates, _ = principal_axes(points.values)
        values = np.pad((coordinates**2).sum(axis=0), (0, len(d) - coordinates.shape[1]))
    else:
        values, vectors = np.linalg.eigh(d.inner_products())
        values, vectors = values[::-1].copy(), vectors[:, ::-1]
        coordinates = vectors * np.sqrt(abs(values))
    values[abs(values) <= ROUNDING * values[0]] = 0
    coordinates = coordinates[:, : (values > 0).sum()]
    of = f" of {d.recipe.metric.title} distances" if d.recipe else ""
    return Ordination(frozen(coordinates * _signs(coordinates)), frozen(values), d.names, of)


def principal_axes(values: Floats) -> tuple[Floats, Floats]:
    """Scores on the directions of greatest spread, and those directions as rows."""
    left, lengths, directions = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    signs = _signs(left)
    return left * lengths * signs, directions * signs[:, None]


def first_two_axes(d: Distances) -> tuple[Floats, Floats]:
    """Coordinates for a map, and each axis's share where that is quick to find."""
    if len(d) <= FULL_SPECTRUM or d.straight_between or not d.condensed.any():
        result = pcoa(d)
        coordinates, shares = result.coordinates.to_numpy()[:, :2], result.shares[:2]
    else:
        start = np.random.default_rng(0).normal(size=len(d))
        values, vectors = eigsh(d.inner_products(), 2, which="LA", v0=start, tol=1e-8)
        coordinates = (vectors * _signs(vectors) * np.sqrt(values.clip(0)))[:, ::-1]
        shares = np.empty(0)
    return np.pad(coordinates, [(0, 0), (0, 2 - coordinates.shape[1])]), shares


def _signs(axes: Floats) -> Floats:
    """An axis could point either way. Put its most extreme specimen on the positive side."""
    return np.where(axes.max(axis=0) >= -axes.min(axis=0) * (1 - ROUNDING), 1.0, -1.0)
