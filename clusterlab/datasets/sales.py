"""Simulated sales, in which the size of a shop hides its type."""

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.errors import generator

SHOPS, PRODUCTS, TYPES = 90, 120, 3
# The standard deviation of each effect, on a logarithmic scale.
POPULARITY, SIZE, TYPE, CHANCE = 0.3, 1.0, 0.25, 0.4
USUAL_SALES = 200


def shops(seed: int = 0) -> pd.DataFrame:
    """Simulated sales of 120 products in 90 shops, which are of three types. See lesson 19.

    Parameters
    ----------
    seed : int
        Another seed gives other shops.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> cl.datasets.shops().shape
    (90, 120)
    """
    return shops_with_types(seed)[0]


def shops_with_types(seed: int) -> tuple[pd.DataFrame, Ints]:
    random = generator(seed)
    types = random.permutation(np.arange(SHOPS) % TYPES)
    logs = random.normal(0, CHANCE, (SHOPS, PRODUCTS))
    logs += random.normal(0, POPULARITY, PRODUCTS)
    logs += random.normal(0, SIZE, (SHOPS, 1))
    logs += random.normal(0, TYPE, (TYPES, PRODUCTS))[types]
    sales = np.ceil(USUAL_SALES * np.exp(logs)).astype(int)
    names = pd.Index([f"S{row + 1}" for row in range(SHOPS)], name="shop")
    return pd.DataFrame(sales, names, [f"product_{j + 1}" for j in range(PRODUCTS)]), types
