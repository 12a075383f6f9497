"""What marks each cluster: the variables or the species that set it apart."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.prose.words import decimals, labels, printable, rounded
from clusterlab.tables.observations import text_columns, without_attrs
from clusterlab.tables.profiles import best_indicators, indicators

MAX_MARKS = 3
MARKED = 0.5  # standard deviations between a cluster's mean and that of the others


class Mark(NamedTuple):
    variable: Hashable
    text: str


class Feature(NamedTuple):
    variable: Hashable
    category: Hashable | None = None


def indicator_marks(counts: pd.DataFrame, groups: pd.Series) -> dict[int, list[Mark]]:
    best = best_indicators(indicators(counts, groups))
    return {number: [Mark(*each) for each in species.items()] for number, species in best.items()}


def mean_marks(table: pd.DataFrame, numbers: Ints) -> dict[int, list[Mark]]:
    """How each cluster differs from the observations in the other clusters."""
    clustered = numbers > 0
    values, features = _as_features(without_attrs(table)[clustered])
    by_cluster = values.groupby(numbers[clustered])
    sums, sizes = by_cluster.sum().to_numpy(), by_cluster.count().to_numpy()
    means = sums / np.where(sizes, sizes, np.nan)
    other_sizes = sizes.sum(axis=0) - sizes
    other_means = (sums.sum(axis=0) - sums) / np.where(other_sizes, other_sizes, np.nan)
    spreads = values.std().replace(0, 1).to_numpy()
    differences = np.nan_to_num((means - other_means) / spreads)
    # A category marks the clusters that have it. Those without it have another.
    is_category = np.array([feature.category is not None for feature in features])
    strengths = np.where(is_category, differences, abs(differences))

    marks = {}
    for row, number in enumerate(by_cluster.size().index):
        strongest = np.argsort(-strengths[row], kind="stable")[:MAX_MARKS]
        marked = [j for j in strongest if strengths[row, j] >= MARKED]
        if not marked and (middling := _middling(features, means, row, spreads)):
            marks[number] = middling
            continue
        chosen = marked or [j for j in strongest[:1] if strengths[row, j] > 0]
        marks[number] = [_mark(features[j], means[row, j], other_means[row, j]) for j in chosen]
    return marks


def _as_features(table: pd.DataFrame) -> tuple[pd.DataFrame, list[Feature]]:
    """Text, and numbers with only two values, get a column of 0 and 1 for each category."""
    numbers = table.loc[:, ~text_columns(table)]
    values = numbers.to_numpy(float)
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    at_an_end = (values == lowest) | (values == highest) | np.isnan(values)
    two_valued = at_an_end.all(axis=0) & (lowest < highest)
    measured = numbers.columns[~two_valued]

    columns, features = [values[:, ~two_valued]], [Feature(name) for name in measured]
    for name, column in table.loc[:, ~table.columns.isin(measured)].items():
        codes, categories = pd.factorize(column)
        belongs = codes[:, None] == np.arange(len(categories))
        columns.append(np.where(codes[:, None] < 0, np.nan, belongs))
        features += [Feature(name, each) for each in categories]
    return pd.DataFrame(np.hstack(columns)), features  # one block, which is quick however wide


def _mark(feature: Feature, own: float, others: float) -> Mark:
    [name] = labels([feature.variable])
    if feature.category is not None:
        category = feature.category
        written = f"{category:g}" if isinstance(category, float) else printable(str(category))
        text = f"{name} = {written} more often ({own:.0%}, against {others:.0%})"
    else:
        side = "high" if own > others else "low"
        own_text, others_text = _alike(own, others)
        text = f"{side} {name} ({own_text}, against {others_text})"
    return Mark(feature.variable, text)


def _middling(features: list[Feature], means: Floats, row: int, spreads: Floats) -> list[Mark]:
    """For a cluster with others on both sides of it, whose differences cancel."""
    others = np.delete(means, row, axis=0)
    lowest, highest = np.fmin.reduce(others), np.fmax.reduce(others)
    margins = np.nan_to_num(np.minimum(means[row] - lowest, highest - means[row]) / spreads)
    marks = []
    for j in np.argsort(-margins, kind="stable")[:MAX_MARKS]:
        if margins[j] >= MARKED and features[j].category is None:
            [name] = labels([features[j].variable])
            own, low, high = _alike(means[row, j], lowest[j], highest[j])
            text = f"medium {name} ({own}, against {low} to {high})"
            marks.append(Mark(features[j].variable, text))
    return marks


def _alike(*means: float) -> list[str]:
    """To the same decimal places: enough for three figures, and to show how they differ."""
    largest, difference = max(map(abs, means)), max(means) - min(means)
    places = max(decimals(10 * largest), decimals(100 * difference))
    return [rounded(mean, places) for mean in means]
