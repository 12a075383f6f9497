"""What makes a cluster a cluster, and what drives a table."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError
from clusterlab.prose.words import labels, listing
from clusterlab.tables.groups import Groups, aligned, in_a_group
from clusterlab.tables.observations import (
    Observations,
    Table,
    as_amounts,
    as_frame,
    as_observations,
    is_text,
    without_attrs,
)

MAX_INDICATORS = 3  # species that are named for one cluster
SWAMPING_VARIABLE = 0.95  # of the variance, which leaves the other variables almost no say
SWAMPING_VALUE = 0.8  # of the variance, in one cell of the table
MIN_ROWS_FOR_WILD_VALUE = 10  # in a smaller table, an ordinary value may have so much


@with_shared_help
def profile(table: Table, groups: Groups) -> pd.DataFrame:
    """Describe each cluster by its size and its means. Lesson 11 uses it.

    Parameters
    ----------
    $table
    $groups

    Returns
    -------
    DataFrame
        A row for each cluster. For a column of text, it has the commonest value.

    See Also
    --------
    indicators : Finds the species that are typical of each cluster.
    heat_map : Shows the values of the table in the order of a dendrogram.

    Examples
    --------
    >>> cl.profile({"length": [1, 3, 10]}, ["a", "a", "b"]).length.tolist()
    [2.0, 10.0]
    """
    frame = without_attrs(as_frame(table))
    by_group = frame.groupby(aligned(groups, frame.index).to_numpy())
    summary = by_group.agg(_typical)
    summary.insert(0, "specimens", by_group.size(), allow_duplicates=True)
    return summary.rename_axis("group")


@with_shared_help
def indicators(table: Table, groups: Groups) -> pd.DataFrame:
    """Find the cluster that each species best marks, by Dufrêne and Legendre's indicator value.

    Lesson 14 teaches it. There is no p-value, which for clusters would be circular.

    Parameters
    ----------
    table : table
        Counts, with a row for each sample and a column for each species.
    $groups

    Returns
    -------
    DataFrame
        A row for each species. Its `specificity` is its mean in that `group`, over the sum of
        its means in all. Its `fidelity` is the share of the cluster that has it. Its `value` is
        their product.

    See Also
    --------
    profile : Gives the typical values in each cluster.
    heat_map : Shows the values of the table in the order of a dendrogram.

    References
    ----------
    $cite_dufrene

    Examples
    --------
    >>> cl.indicators({"oak": [4, 2, 0, 0], "elm": [0, 0, 5, 0]}, [1, 1, 2, 2]).value.tolist()
    [1.0, 0.5]
    """
    counts = as_observations(table)
    frame = pd.DataFrame(as_amounts(counts, "Indicator values are"), counts.names, counts.variables)
    grouped = in_a_group(groups, frame.index)
    if not grouped.any():
        raise InputError(
            "Every observation is noise, so there is no cluster to find indicators for."
        )
    clusters = aligned(groups, frame.index).to_numpy()[grouped]
    frame = frame[grouped]
    means = frame.groupby(clusters).mean()
    fidelity = (frame > 0).groupby(clusters).mean().to_numpy()
    specificity = (means / means.sum().replace(0, 1)).to_numpy()
    best = (specificity * fidelity).argmax(axis=0), np.arange(frame.shape[1])
    result = pd.DataFrame({"group": means.index[best[0]]}, frame.columns)
    result["specificity"], result["fidelity"] = specificity[best], fidelity[best]
    return result.assign(value=result.specificity * result.fidelity)


def is_of_counts(table: pd.DataFrame) -> bool:
    """Whether `read_table` took it for counts, and nothing that was done since has made it otherwise."""
    return bool(
        table.attrs.get("counts")
        and (without_attrs(table).select_dtypes("number") >= 0).all(axis=None)
    )


def _typical(column: pd.Series) -> object:
    return next(iter(column.mode()), None) if is_text(column) else column.mean()


class Swamping(NamedTuple):
    variable: Hashable
    share: float  # of the variance
    specimen: Hashable | None  # if one wild value is the cause, which scaling would not cure


def swamping(points: Observations) -> Swamping | None:
    """The variable, or the one value, that has nearly all the variance."""
    squares = (points.values - points.values.mean(axis=0)) ** 2
    shares = squares / (squares.sum() or 1)
    j = int(shares.sum(axis=0).argmax())
    column = shares[:, j]
    variable, share = points.variables[j], column.sum()
    if len(points) >= MIN_ROWS_FOR_WILD_VALUE and column.max() > SWAMPING_VALUE:
        return Swamping(variable, share, points.names[int(column.argmax())])
    return Swamping(variable, share, None) if share > SWAMPING_VARIABLE else None


def swamping_note(found: Swamping) -> str:
    said = f"{found.variable} has {found.share:.0%} of the variance"
    if found.specimen is None:
        return (
            f"{said}. If it is not a measurement, leave it out. "
            "If all the variables should count equally, standardize."
        )
    return f"{said}, most of it from observation {labels([found.specimen])[0]} alone. Check that value."


def best_indicators(found: pd.DataFrame) -> dict[int, dict[Hashable, str]]:
    """From `indicators`, by each cluster's number: its best species, each written with its value."""
    ranked = found[found.value > 0].sort_values("value", ascending=False, kind="stable")
    best = {}
    for number in ranked.group.unique().tolist():
        values = ranked.value[ranked.group == number][:MAX_INDICATORS]
        best[number] = {name: f"{name} ({value:.2f})" for name, value in values.items()}
    return best


def indicator_sentences(found: pd.DataFrame) -> list[str]:
    best = sorted(best_indicators(found).items())
    return [f"Indicators of cluster {number}: {listing(each.values())}." for number, each in best]
