"""Ways to measure how far apart two specimens are."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clusterlab.core.arrays import Floats


@dataclass(frozen=True)
class Metric:
    title: str
    scipy_name: str
    term: Callable[[Floats], Floats]  # what one variable's difference adds to the sum
    euclidean: bool = False  # are these straight-line distances between points?
    scalable: bool = True  # may the variables be standardized first?
    testable: bool = True  # do the null models of `assess` fit?


METRICS = {
    "euclidean": Metric("Euclidean", "euclidean", np.square, euclidean=True),
    "sqeuclidean": Metric("Squared Euclidean", "sqeuclidean", np.square),
    "manhattan": Metric("Manhattan", "cityblock", np.abs),
}
