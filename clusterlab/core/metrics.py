"""Ways to measure how far apart two specimens are."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab.core.arrays import Floats, frozen
from clusterlab.core.errors import InputError
from clusterlab.core.observations import Observations, plain, refuse_cells


@dataclass(frozen=True)
class Metric:
    title: str
    # From one row to each of several: what each variable adds to the sum.
    terms: Callable[[Floats, Floats], Floats]
    scipy_name: str | None = None  # a quicker way to the same distances
    convert: Callable[[Observations], Observations] | None = None
    euclidean: bool = False  # the root of a sum of squares: straight lines between points
    scalable: bool = False  # may the variables be transformed or standardized first?
    testable: bool = False  # do the null models of `assess` fit?


def counts(table: Observations) -> Observations:
    refuse_cells(
        table.to_frame(), table.values < 0, "is negative", "This metric is for counts and amounts."
    )
    _refuse_rows(table, ~table.values.any(axis=1), "is all zeros, so it has nothing to compare")
    return _holding(table, table.values)


def presences(table: Observations) -> Observations:
    return _holding(table, (counts(table).values > 0).astype(float))


def root_proportions(table: Observations) -> Observations:
    values = counts(table).values
    return _holding(table, np.sqrt(values / values.sum(axis=1, keepdims=True)))


def profiles(table: Observations) -> Observations:
    """Rows centred and scaled so that the squared distance between two is 1 − r."""
    flat = np.ptp(table.values, axis=1) <= 1e-13 * abs(table.values).max(axis=1)
    _refuse_rows(table, flat, "has one value throughout, so it has no correlation with any other")
    centred = table.values - table.values.mean(axis=1, keepdims=True)
    return _holding(
        table, (centred / np.linalg.norm(centred, axis=1, keepdims=True) / np.sqrt(2)).round(14)
    )


def _holding(table: Observations, values: Floats) -> Observations:
    return replace(table, values=frozen(values), units=("",) * len(table.units))


def _refuse_rows(table: Observations, bad: Any, fault: str) -> None:
    if bad.any():
        raise InputError(f"Row {plain(table.names[int(bad.argmax())])!r} {fault}. Leave it out.")


def _squares(a: Floats, b: Floats) -> Floats:
    return (a - b) ** 2


def _bray_curtis(a: Floats, b: Floats) -> Floats:
    return abs(a - b) / (a + b).sum(axis=-1, keepdims=True)


def _jaccard(a: Floats, b: Floats) -> Floats:
    return abs(a - b) / np.maximum(a, b).sum(axis=-1, keepdims=True)


def _gower(a: Floats, b: Floats) -> Floats:
    """Numbers are scaled to run from 0 to 1, and kinds are whole numbers, so two kinds differ by 1."""
    gaps = np.minimum(abs(a - b), 1)
    compared = np.isfinite(gaps).sum(axis=-1, keepdims=True)
    return np.nan_to_num(gaps) / np.where(compared, compared, np.nan)


METRICS = {
    "euclidean": Metric(
        "Euclidean", _squares, "euclidean", euclidean=True, scalable=True, testable=True
    ),
    "sqeuclidean": Metric(
        "Squared Euclidean", _squares, "sqeuclidean", scalable=True, testable=True
    ),
    "manhattan": Metric(
        "Manhattan", lambda a, b: abs(a - b), "cityblock", scalable=True, testable=True
    ),
    "correlation": Metric("Correlation", _squares, "sqeuclidean", profiles, scalable=True),
    "bray_curtis": Metric("Bray-Curtis", _bray_curtis, "braycurtis", counts),
    "jaccard": Metric("Jaccard", _jaccard, "jaccard", presences),
    "dice": Metric("Dice", _bray_curtis, "braycurtis", presences),
    "hellinger": Metric(
        "Hellinger", _squares, "euclidean", root_proportions, euclidean=True, testable=True
    ),
    "gower": Metric("Gower", _gower),
}
