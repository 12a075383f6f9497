"""Scatter matrices: sums of squares and products, within groups (W) and in total (T)."""

import numpy as np

from clusterlab.core.arrays import Floats, Ints
from clusterlab.core.errors import InputError
from clusterlab.core.groups import means
from clusterlab.core.observations import Observations
from clusterlab.core.words import listing

FLAT = 1e-12  # a direction with this share of the spread has none


def within(values: Floats, labels: Ints, k: int) -> Floats:
    residuals = (values - means(values, labels, k)[labels])[labels >= 0]
    return residuals.T @ residuals


def whitening(points: Observations, what: str) -> Floats:
    """The matrix that takes centred values to axes on which T is the identity."""
    values = points.values
    if (constant := np.ptp(values, axis=0) == 0).any():
        cause = f"{listing(points.variables[constant])} does not vary. Leave it out"
    elif len(values) <= values.shape[1]:
        cause = "there are no more specimens than variables. Use fewer variables"
    else:
        spread = values.std(axis=0)
        scaled = (values - values.mean(axis=0)) / spread
        lengths, axes = np.linalg.eigh(scaled.T @ scaled)
        if lengths[0] > FLAT * lengths[-1]:
            return axes / np.sqrt(lengths) / spread[:, None]
        tangled = listing(points.variables[abs(axes[:, 0]) > 1e-3])
        cause = f"one of {tangled} follows exactly from the others. Leave one out"
    raise InputError(
        f"{what} needs spread in every direction, but the scatter matrix is singular: {cause}."
    )


def whitened(points: Observations, what: str) -> Floats:
    return (points.values - points.values.mean(axis=0)) @ whitening(points, what)


def wilks_lambda(white: Floats, labels: Ints, k: int) -> float:
    """det(W) / det(T), from whitened values."""
    lengths = np.linalg.eigvalsh(within(white, labels, k))
    if lengths[0] <= FLAT:
        n, p = white.shape
        cause = (
            f"{n} specimens in {k} groups are too few for {p} variables"
            if n - k < p
            else "some variable, or mix of variables, is constant within every group"
        )
        raise InputError(
            f"The within-group matrix is singular, because {cause}. Its determinant would be 0 "
            "however poor the groups. Use the trace criterion, fewer groups or fewer variables."
        )
    return float(lengths.prod())
