"""Made-up tables from retail: shops whose size hides their type, and customers to segment."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.datasets.made_up import numbered
from clusterlab.errors import generator

SHOPS, PRODUCTS, TYPES = 90, 120, 3
# The standard deviation of each effect, on a logarithmic scale.
POPULARITY_SPREAD, SIZE_SPREAD, TYPE_SPREAD, NOISE_SPREAD = 0.3, 1.0, 0.25, 0.4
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
    logs = random.normal(0, NOISE_SPREAD, (SHOPS, PRODUCTS))
    logs += random.normal(0, POPULARITY_SPREAD, PRODUCTS)
    logs += random.normal(0, SIZE_SPREAD, (SHOPS, 1))
    logs += random.normal(0, TYPE_SPREAD, (TYPES, PRODUCTS))[types]
    sales = np.ceil(USUAL_SALES * np.exp(logs)).astype(int)
    names = numbered("S", SHOPS, "shop")
    return pd.DataFrame(sales, names, [f"product_{j + 1}" for j in range(PRODUCTS)]), types


class Segment(NamedTuple):
    """Its share of the customers, its share of women, and its medians."""

    share: float
    women: float
    age: float
    income: float
    spending: float
    purchases: float


SEGMENTS = (
    Segment(0.22, 0.55, 25, 24_000, 900, 24),  # young, with many small purchases
    Segment(0.28, 0.55, 41, 52_000, 2_600, 30),  # regular customers
    Segment(0.12, 0.45, 46, 115_000, 5_200, 14),  # rich, with large purchases
    Segment(0.18, 0.40, 48, 88_000, 700, 6),  # rich, but they seldom come
    Segment(0.20, 0.55, 66, 30_000, 600, 11),  # older, and they spend little
)
# Standard deviations within a segment, on a logarithmic scale. They make the segments overlap.
AGE_SPREAD, INCOME_SPREAD, SPENDING_SPREAD, PURCHASES_SPREAD = 0.15, 0.3, 0.4, 0.35
YOUNGEST, OLDEST = 18, 90
CUSTOMERS, FIRST_ID, REGIONS, MISSING_INCOMES = 2_000, 10_001, 4, 40


def customers(seed: int = 0) -> pd.DataFrame:
    """2,000 simulated customers of a shop, in a table that needs preparing. See lesson 21.

    Parameters
    ----------
    seed : int
        Another seed gives other customers.

    Returns
    -------
    DataFrame
        Income and spending are in dollars a year, and purchases are counted over one year.
        Some values are missing, and some are mistyped on purpose.

    Examples
    --------
    >>> cl.datasets.customers().shape
    (2000, 7)
    """
    return customers_with_segments(seed)[0]


def customers_with_segments(seed: int) -> tuple[pd.DataFrame, Ints]:
    random = generator(seed)
    segments = random.choice(len(SEGMENTS), CUSTOMERS, p=[each.share for each in SEGMENTS])
    typical = pd.DataFrame([SEGMENTS[each] for each in segments])
    ages = typical.age * random.lognormal(0, AGE_SPREAD, CUSTOMERS)
    incomes = typical.income * random.lognormal(0, INCOME_SPREAD, CUSTOMERS)
    spending = typical.spending * random.lognormal(0, SPENDING_SPREAD, CUSTOMERS)
    purchases = typical.purchases * random.lognormal(0, PURCHASES_SPREAD, CUSTOMERS)
    table = pd.DataFrame(
        {
            "customer_id": FIRST_ID + np.arange(CUSTOMERS),
            "gender": np.where(random.random(CUSTOMERS) < typical.women, "female", "male"),
            "region": random.integers(1, REGIONS + 1, CUSTOMERS),
            "age": ages.clip(YOUNGEST, OLDEST).round().astype(int),
            "income": incomes.round(-2),
            "spending": spending.round(2),
            "purchases": purchases.round().astype(int),
        }
    )
    wrong_age, wrong_spending, *no_income = random.permutation(CUSTOMERS)[: 2 + MISSING_INCOMES]
    table.loc[wrong_age, "age"] *= 10  # an extra zero
    table.loc[wrong_spending, "spending"] = round(100 * spending[wrong_spending].round(2))  # cents
    table.loc[no_income, "income"] = np.nan
    return table, segments
