"""The determinant criteria. W is the scatter matrix within clusters, and T that of the whole table."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.core.kmeans import Step
from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.tables.groups import means
from clusterlab.tables.recipe import Points

FLAT = 1e-12  # a direction with this share of the spread has none
INVOLVED = 1e-3  # a variable's weight in such a direction. Less is only rounding


def within(values: Floats, labels: Ints, centres: Floats) -> Floats:
    """W. A row whose label is -1 is in no cluster yet."""
    residuals = (values - centres[labels])[labels >= 0]
    return residuals.T @ residuals


def whitening(points: Points, what: str) -> Floats:
    """The matrix that takes centred values to axes on which T is the identity."""
    values, lost = points.values, points.lost_dimensions
    if (constant := np.ptp(values, axis=0) == 0).any():
        cause = f"{listing(points.variables[constant])} does not vary. Leave it out"
    elif len(values) <= values.shape[1] - lost:
        cause = "there are no more observations than variables. Use fewer variables"
    else:
        spread = values.std(axis=0)
        scaled = (values - values.mean(axis=0)) / spread
        lengths, axes = np.linalg.eigh(scaled.T @ scaled)
        if lengths[lost] > FLAT * lengths[-1]:
            return axes[:, lost:] / np.sqrt(lengths[lost:]) / spread[:, None]
        tangled = listing(points.variables[abs(axes[:, : lost + 1]).max(axis=1) > INVOLVED])
        cause = f"one of {tangled} follows exactly from the others. Leave one out"
    raise InputError(
        f"{what} needs spread in every direction, but the scatter matrix is singular: {cause}."
    )


def whitened(points: Points, what: str) -> Floats:
    return (points.values - points.values.mean(axis=0)) @ whitening(points, what)


def wilks_lambda(white: Floats, labels: Ints, k: int) -> float:
    """det(W) / det(T), from whitened values."""
    scatter = within(white, labels, means(white, labels, k))
    _refuse_singular(scatter, len(white), k)
    return float(np.linalg.eigvalsh(scatter).prod())


def _refuse_singular(scatter: Floats, n: int, k: int) -> None:
    if np.linalg.eigvalsh(scatter)[0] <= FLAT:
        p = len(scatter)
        cause = (
            f"{n} observations in {k} clusters are too few for {p} variables"
            if n - k < p
            else "some variable, or mix of variables, is constant within every cluster"
        )
        raise InputError(
            f"The within-cluster matrix is singular, because {cause}. Its determinant would be 0 "
            "however poor the clusters. Use ordinary k-means, fewer clusters or fewer variables."
        )


def total_determinant(points: Points) -> float:
    """det(T), over the dimensions that the table has."""
    lengths = np.linalg.svd(points.values - points.values.mean(axis=0), compute_uv=False)
    return float((lengths[: len(points.variables) - points.lost_dimensions] ** 2).prod())


def exchange(values: Floats, white: Floats, labels: Ints, k: int) -> Iterator[Step]:
    """Move the one observation that shrinks det(W) most, until none does."""
    rows = np.arange(len(white))
    while True:
        white_centres = means(white, labels, k)
        scatter = within(white, labels, white_centres)
        _refuse_singular(scatter, len(white), k)
        points, centres = in_units_of(scatter, white, white_centres)
        sizes, squares = np.bincount(labels), cdist(points, centres, "sqeuclidean")
        own, size = squares[rows, labels][:, None], sizes[labels][:, None]
        leaving, joining = size / (size - 1).clip(1), sizes / (sizes + 1)
        products = (own + squares - cdist(centres, centres, "sqeuclidean")[labels]) / 2
        # A move changes W by two outer products, so the new determinant has a closed form.
        ratios = (1 - leaving * own) * (1 + joining * squares) + leaving * joining * products**2
        ratios[rows, labels] = ratios[size[:, 0] == 1] = np.inf
        row, group = np.unravel_index(ratios.argmin(), ratios.shape)
        if ratios[row, group] > 1 - 100 * ROUNDING:
            return
        labels = np.where(rows == row, group, labels)
        yield Step("exchange", labels, means(values, labels, k))


def in_units_of(w: Floats, points: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """On these axes, Euclidean distance is Mahalanobis distance under w."""
    lengths, axes = np.linalg.eigh(w)
    return points @ axes / np.sqrt(lengths), centres @ axes / np.sqrt(lengths)
