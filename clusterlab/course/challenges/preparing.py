"""The challenge of lesson 20."""

from typing import Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise
from clusterlab.course.pictures import clusters_picture

SPECIES = 3
SAME_ORDER = 0.99  # a rank correlation, which no scaling or logarithm changes
MARGIN = 0.1  # of the range of the sound values. A repaired value may lie this far outside it
MOST_VALUES = 0.95  # of the different sound values. Rounding may make a few of them equal
SIMILAR_SPREAD = 3  # the largest standard deviation of the measurements, over the smallest
GOOD_MATCH = 0.65  # an adjusted Rand index. The penguins without faults score 0.79


def prepared_penguins(answer: Any) -> Praise:
    messy, true = cl.datasets.messy_penguins(), cl.datasets.penguins()
    table = _complete(answer, messy.index)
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
    if match < GOOD_MATCH:
        raise Hint(f"{scored} Does each of your columns describe the body of the bird?", picture)
    return Praise(scored, picture)


def _complete(answer: Any, birds: pd.Index) -> pd.DataFrame:
    """The learner's table, if k-means can take it."""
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


CHECKS = {"prepared_penguins": Exercise(examine=prepared_penguins)}
