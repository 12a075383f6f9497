"""Challenges on a whole analysis, for lessons 18 to 20."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.arrays import Floats, Ints
from clusterlab.course.exercise import Hint, Praise, examined_by, function_from, labels_for
from clusterlab.course.pictures import clusters_picture, shops_picture
from clusterlab.datasets.retail import TYPES, shops_with_types
from clusterlab.prose.words import count

YEARS = (1957, 1967, 1982)  # in which k-means numbers its clusters in different orders
MOSTLY = 0.9  # of the countries. Another start of k-means may move a few across a border
GOOD_MATCH = 0.8  # an adjusted Rand index
MOSTLY_SIZE = 0.6  # the share of the variation in size that lies between a learner's clusters
COMPANIES = (0, 1, 2)  # seeds. The lesson shows the first

SPECIES = 3
SAME_ORDER = 0.99  # a rank correlation, which no scaling or logarithm changes
MARGIN = 0.1  # of the range of the sound values. A repaired value may lie this far outside it
MOST_VALUES = 0.95  # of the different sound values. Rounding may make a few of them equal
SIMILAR_SPREAD = 3  # the largest standard deviation of the measurements, over the smallest
MATCH_WITH_SPECIES = 0.65  # an adjusted Rand index. The penguins without faults score 0.79


def levels_over_time(answer: object) -> Praise:
    function = function_from(answer)

    def levels(old: pd.DataFrame, new: pd.DataFrame) -> Ints:
        return np.array(labels_for(function(old, new), new, "your function"))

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


def shop_types(answer: object) -> Praise:
    find_types = function_from(answer)
    for seed in COMPANIES:
        table, types = shops_with_types(seed)
        labels = labels_for(find_types(table), table, "your function")
        match = cl.agreement(labels, types).adjusted_rand
        scored = f"For company {seed + 1}, the ARI with the true types is {match:.2f}."
        if match < GOOD_MATCH:
            raise Hint(f"{scored} {_fault_in_types(table, labels)}", shops_picture(table, labels))
    praise = f"It found the types in every company. {scored} PC 1 is the size of a shop."
    return Praise(praise, shops_picture(table, labels))


def _fault_in_types(table: pd.DataFrame, labels: list[Hashable]) -> str:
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


def prepared_penguins(answer: pd.DataFrame | Floats) -> Praise:
    messy, true = cl.datasets.messy_penguins(), cl.datasets.penguins()
    table = _table_for_kmeans(answer, messy.index)
    measurements = _measurements(table, messy, true)
    labels = np.asarray(cl.kmeans(table, SPECIES, restarts=50).groups)
    points = measurements[["bill_length_mm", "body_mass_g"]]
    axes = "Bill length, as you prepared it", "Body mass, as you prepared it"
    title = "k-means on your table"
    picture = clusters_picture(points, labels, title, axes, equal=False)

    if _column_like(messy.ring, table) is not None:
        raise Hint("One of your columns only identifies the bird.", picture)
    if _column_like(messy.observer, table) is not None:
        raise Hint("One of your columns is a code, and you treat it as an amount.", picture)
    for name, column in measurements.items():
        sound = column[messy[name] == true[name]]
        if sound.nunique() < MOST_VALUES * true[name][sound.index].nunique():
            raise Hint(f"You have changed values of `{name}` that were right.", picture)
        margin = MARGIN * (sound.max() - sound.min())
        if wrong := sum(~column.between(sound.min() - margin, sound.max() + margin)):
            raise Hint(
                f"`{name}` is still impossible for {wrong} of the birds. Sort that column just "
                "before you scale it, and look at both ends.",
                picture,
            )
    spreads = measurements.std()
    if spreads.max() > SIMILAR_SPREAD * spreads.min():
        raise Hint(
            f"The values are sound, but `{spreads.idxmax()}` dominates the distances.", picture
        )
    match = cl.agreement(labels, true.species.to_numpy()).adjusted_rand
    scored = f"The adjusted Rand index of your clusters with the species is {match:.2f}."
    if match < MATCH_WITH_SPECIES:
        raise Hint(f"{scored} Does each of your columns describe the body of the bird?", picture)
    return Praise(scored, picture)


def _table_for_kmeans(answer: pd.DataFrame | Floats, birds: pd.Index) -> pd.DataFrame:
    if np.ndim(answer) != 2:
        raise Hint("Give the prepared table, and not a model or labels. The check runs k-means.")
    table = pd.DataFrame(answer).astype(float)
    if len(table) != len(birds):
        raise Hint(f"Your table has {len(table)} rows. Each of the {len(birds)} birds needs one.")
    if not np.isfinite(table.to_numpy()).all():
        raise Hint("Your table has missing or infinite values, which k-means cannot use.")
    if set(table.index) == set(birds):
        table = table.loc[birds]
    return pd.DataFrame(table.to_numpy(), birds)


def _measurements(table: pd.DataFrame, messy: pd.DataFrame, true: pd.DataFrame) -> pd.DataFrame:
    """The learner's version of each measurement, whatever they have named it."""
    found = {}
    for name in true.columns.drop("species"):
        found[name] = _column_like(true[name][messy[name] == true[name]], table)
        if found[name] is None:
            raise Hint(
                f"No column holds `{name}`. Keep all four measurements, and the rows' order."
            )
    return pd.DataFrame(found)


def _column_like(values: pd.Series, table: pd.DataFrame) -> pd.Series | None:
    ranks = table.loc[values.index].rank()
    correlations = ranks.loc[:, ranks.std() > 0].corrwith(values.rank()).abs()
    return table[correlations.idxmax()] if correlations.max() > SAME_ORDER else None


CHECKS = examined_by(levels_over_time, shop_types, prepared_penguins)
