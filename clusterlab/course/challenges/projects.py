"""Challenges for lessons 18 and 19."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.arrays import Ints
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise, answered, labels_for
from clusterlab.course.pictures import clusters_picture
from clusterlab.datasets.sales import TYPES, shops_with_types

if TYPE_CHECKING:
    from matplotlib.figure import Figure

YEARS = (1957, 1967, 1982)  # in which k-means numbers its clusters in different orders
MOSTLY = 0.9  # of the countries. Another start of k-means may move a few across a border
GOOD_MATCH = 0.8  # an adjusted Rand index
MOSTLY_SIZE = 0.6  # the share of the variation in size that lies between a learner's clusters
CHAINS = (0, 1, 2)  # seeds. The lesson shows the first

Levels = Callable[[pd.DataFrame, pd.DataFrame], object]


def levels_over_time(function: Levels) -> Praise:
    def levels(old: pd.DataFrame, new: pd.DataFrame) -> Ints:
        found = answered(function(old.copy(), new.copy()))
        return np.array(labels_for(found, new, "your function"))

    latest = cl.datasets.countries()
    found = levels(cl.datasets.countries(YEARS[0]), latest)
    axes = "GDP per person (log10)", "Life expectancy"
    title = "Your levels for 2007, numbered here from 1"
    picture = clusters_picture(_development(latest), found + 1, title, axes, equal=False)

    for year in YEARS:
        old = cl.datasets.countries(year)
        own = levels(old, old)
        richer = (old.gdp_per_person > old.gdp_per_person.median()).to_numpy()
        if np.mean(levels(old, old[richer]) == own[richer]) < MOSTLY:
            raise Hint(
                f"With only the richer countries of {year} as `new`, some of them get another level "
                "than they get in the whole table. A country's level must not depend on the other "
                "new countries.",
                picture,
            )
        usual = cl.kmeans(_development(old), 3, standardize=True, restarts=50).groups
        if set(own) != {0, 1, 2} or cl.agreement(own, list(usual)).adjusted_rand < GOOD_MATCH:
            raise Hint(
                f"For {year}, your levels 0, 1 and 2 are not the three k-means clusters of the two "
                "standardized features. That part of the analysis was right.",
                picture,
            )
        incomes = old.gdp_per_person.groupby(own).median()
        if not incomes.is_monotonic_increasing:
            medians = ", ".join(f"{each:,.0f}" for each in incomes)
            raise Hint(
                f"The scaling is right. But in {year}, the median incomes of your levels 0, 1 and 2 "
                f"are {medians} dollars.",
                picture,
            )
    return Praise(
        f"In 2007, {sum(found == 2)} countries are at the highest level of 1957.", picture
    )


def _development(countries: pd.DataFrame) -> pd.DataFrame:
    incomes = np.log10(countries.gdp_per_person)
    return pd.DataFrame({"income": incomes, "years": countries.life_expectancy})


def shop_types(function: Callable[[pd.DataFrame], object]) -> Praise:
    for seed in CHAINS:
        table, types = shops_with_types(seed)
        labels = labels_for(answered(function(table.copy())), table, "your function")
        match = cl.agreement(labels, types).adjusted_rand
        scored = f"For shops({seed}), the ARI with the true types is {match:.2f}."
        if match < GOOD_MATCH:
            raise Hint(f"{scored} {_what_they_show(table, labels)}", _picture(table, labels))
    praise = f"It found the types in every chain. {scored} PC 1 is the size of a shop."
    return Praise(praise, _picture(table, labels))


def _picture(table: pd.DataFrame, labels: list[object]) -> "Figure":
    components = cl.pcoa(cl.distances(table, transform="log")).coordinates
    title = "Your clusters, on a PCA plot of the logarithms"
    return clusters_picture(components, np.array(labels), title, ("PC 1", "PC 2"), equal=False)


def _what_they_show(table: pd.DataFrame, labels: list[object]) -> str:
    sizes = pd.Series(labels).value_counts()
    if len(sizes) != TYPES:
        return f"You made {len(sizes)} clusters, and there are {TYPES} types."
    totals = table.sum(axis=1).to_frame()
    totals["log"] = np.log(totals[0])  # for a learner who clustered the logarithms
    between = totals.groupby(np.array(labels)).transform("mean").var() / totals.var()
    if between.max() > MOSTLY_SIZE:
        return "Your clusters divide the shops along PC 1. What does that component measure?"
    return (
        f"Your clusters have {', '.join(map(str, sizes))} shops, and they no longer follow PC 1. "
        "Try another linkage, or k-means, or do without standardizing the columns."
    )


CHECKS = {each.__name__: Exercise(examine=each) for each in (levels_over_time, shop_types)}
