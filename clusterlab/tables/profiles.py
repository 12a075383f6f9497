"""What makes a group a group, and what drives a table."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clusterlab.tables.groups import aligned
from clusterlab.tables.observations import Observations, as_frame, as_observations, bare, is_text


def profile(table: Any, groups: Any) -> pd.DataFrame:
    """For each group: its size, the mean of each variable, and the commonest value of each label."""
    frame = bare(as_frame(table))
    by_group = frame.groupby(aligned(groups, frame.index).to_numpy())
    summary = by_group.agg(_typical)
    summary.insert(0, "specimens", by_group.size(), allow_duplicates=True)
    return summary.rename_axis("group")


def indicators(table: Any, groups: Any) -> pd.DataFrame:
    """For each species, the group that it best marks, by Dufrêne and Legendre's indicator value.

    specificity: its mean in that group, over the sum of its means in all the groups.
    fidelity: the share of that group's specimens that have it. value: their product.
    """
    counts = as_observations(table)
    frame = pd.DataFrame(counts.amounts("Indicator values are for"), counts.names, counts.variables)
    labels = aligned(groups, frame.index).to_numpy()
    means, fidelity = frame.groupby(labels).mean(), (frame > 0).groupby(labels).mean().to_numpy()
    specificity = (means / means.sum().replace(0, 1)).to_numpy()
    best = (specificity * fidelity).argmax(axis=0), np.arange(frame.shape[1])
    result = pd.DataFrame({"group": means.index[best[0]]}, frame.columns)
    result["specificity"], result["fidelity"] = specificity[best], fidelity[best]
    return result.assign(value=result.specificity * result.fidelity)


def _typical(column: pd.Series) -> Any:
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
    if len(points) >= 10 and column.max() > 0.8:
        return Swamping(points.variables[j], column.sum(), points.names[int(column.argmax())])
    return Swamping(points.variables[j], column.sum(), None) if column.sum() > 0.95 else None
