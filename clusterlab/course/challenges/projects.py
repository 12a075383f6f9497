"""Challenges for lessons 18 and 19."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.arrays import Floats, Ints
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise, answered, labels_for
from clusterlab.course.pictures import clusters_picture
from clusterlab.datasets.retail import TYPES, shops_with_types
from clusterlab.prose.words import count

if TYPE_CHECKING:
    from matplotlib.figure import Figure

YEARS = (1957, 1967, 1982)  # in which k-means numbers its clusters in different orders
MOSTLY = 0.9  # of the countries. Another start of k-means may move a few across a border
GOOD_MATCH = 0.8  # an adjusted Rand index
MOSTLY_SIZE = 0.6  # the share of the variation in size that lies between a learner's clusters
COMPANIES = (0, 1, 2)  # seeds. The lesson shows the first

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
        fit = cl.kmeans(_development(old), 3, standardize=True, restarts=50)
        own = levels(old, old)
        if set(own) != {0, 1, 2}:
            raise Hint("Number the levels 0, 1 and 2.", picture)
        if cl.agreement(own, list(fit.groups)).adjusted_rand < GOOD_MATCH:
            raise Hint(
                f"Your levels for {year} differ from your colleague's, which were right for that "
                "year. Use k-means on the two standardized features of `old`.",
                picture,
            )
        if not old.gdp_per_person.groupby(own).median().is_monotonic_increasing:
            raise Hint(f"In {year}, income does not rise from level 0 to level 2.", picture)
        level_of_cluster = pd.Series(own).groupby(fit.groups.to_numpy()).median()
        right = level_of_cluster[fit.predict(_development(latest))].to_numpy()
        if wrong := _misplaced(levels(old, latest), right, latest.index):
            raise Hint(f"Your levels for {year} are right. But by those levels, {wrong}", picture)
    at_the_top = sum(found == 2)
    return Praise(f"In 2007, {at_the_top} countries are at the highest level of 1957.", picture)


def _misplaced(found: Ints, right: Floats, names: pd.Index) -> str:
    """Nothing, if nearly all are right."""
    if np.mean(found == right) >= MOSTLY:
        return ""
    row = np.flatnonzero(found != right)[0]
    return (
        f"{names[row]} in 2007 is at level {right[row]:.0f}, and you give it {found[row]}. In all, "
        f"{sum(found != right)} countries differ. Nothing should be learned from the new table."
    )


def _development(countries: pd.DataFrame) -> pd.DataFrame:
    incomes = np.log10(countries.gdp_per_person)
    return pd.DataFrame({"income": incomes, "years": countries.life_expectancy})


def shop_types(function: Callable[[pd.DataFrame], object]) -> Praise:
    for seed in COMPANIES:
        table, types = shops_with_types(seed)
        labels = labels_for(answered(function(table.copy())), table, "your function")
        match = cl.agreement(labels, types).adjusted_rand
        scored = f"For company {seed + 1}, the ARI with the true types is {match:.2f}."
        if match < GOOD_MATCH:
            raise Hint(f"{scored} {_what_they_show(table, labels)}", _picture(table, labels))
    praise = f"It found the types in every company. {scored} PC 1 is the size of a shop."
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
    if sizes.min() < len(table) / TYPES / 2:
        return (
            f"One of your clusters has only {count(sizes.min(), 'shop')}, but the types are equally "
            "common. Some methods give a cluster to a few unusual rows."
        )
    return "Your clusters no longer follow PC 1, but they mix the types."


CHECKS = {each.__name__: Exercise(examine=each) for each in (levels_over_time, shop_types)}
