"""A label for each observation: numbering clusters, and matching labels to rows."""

from collections.abc import Hashable, Sequence
from typing import Any, Protocol, TypeAlias  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from clusterlab.arrays import EVERY, Flags, Floats, Ints
from clusterlab.errors import InputError
from clusterlab.results import Result
from clusterlab.tables.distances import Distances, fingerprint_of
from clusterlab.tables.recipe import Points

NOISE = -1  # as in scikit-learn
NOISE_LABELS = [NOISE, "-1", "−1"]  # from a file, it may come as text


class HasGroups(Protocol):
    """A result that has clusters, such as a Grouping."""

    @property
    def groups(self) -> pd.Series: ...


Groups: TypeAlias = pd.Series | np.ndarray | Sequence[Hashable] | HasGroups


def by_first_appearance(labels: ArrayLike, is_noise: Flags | None = None) -> Ints:
    """Clusters numbered from 1 in the order of the rows, as R's cutree numbers them. Noise is 0."""
    labels = np.asarray(labels)
    clustered = EVERY if is_noise is None else ~is_noise
    numbers = np.zeros(len(labels), np.intp)
    numbers[clustered] = 1 + pd.factorize(labels[clustered])[0]
    return numbers


def as_groups(numbers: Ints, names: pd.Index) -> pd.Series:
    """What users are given. Inside, noise is 0, so that a cluster's number can index an array."""
    return pd.Series(np.where(numbers > 0, numbers, NOISE), names.copy(), name="group")


def found_in(data: Distances | Points, numbers: Ints, colours: Sequence[int] = ()) -> pd.Series:
    """Clusters marked as ours: with their table's fingerprint, so that a test on that table can
    refuse them, and with any colours that they have had already."""
    groups = as_groups(numbers, data.names)
    groups.attrs["found_in"] = fingerprint_of(data)
    if len(colours):
        groups.attrs["colours"] = tuple(colours)
    return groups


def as_series(groups: Groups) -> Any:
    """A result's clusters, or else the labels as they were given, which are not yet checked."""
    return getattr(groups, "groups", groups) if isinstance(groups, Result) else groups


def in_a_group(groups: Groups, names: pd.Index) -> Flags:
    """False for noise, whoever made the labels."""
    codes, labels = pd.factorize(aligned(groups, names).to_numpy())
    is_noise = np.array([label in NOISE_LABELS for label in labels.tolist()], bool)
    return ~is_noise[codes]


def members(labels: Ints) -> list[Ints]:
    """The rows of each cluster, in order of label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def aligned(groups: Groups, names: pd.Index) -> pd.Series:
    series = matched(groups, names)
    if series.hasnans:
        raise InputError(
            f"Observation {series.isna().idxmax()} has no label. Leave it out, or give it one."
        )
    return series


def matched(given: Groups, names: pd.Index) -> pd.Series:
    """A label for each of `names`: by name if the labels have names, and otherwise by position."""
    groups = as_series(given)
    if isinstance(groups, pd.Series):
        if groups.index.equals(names):
            return groups
        if groups.index.is_unique and names.isin(groups.index).all():
            _refuse_ambiguous_order(groups, names)
            return groups.reindex(names)
        if not groups.index.equals(pd.RangeIndex(len(groups))):
            strays = names[~names.isin(groups.index)].tolist()
            cause = f"they have none for {strays[0]!r}" if strays else "they repeat a name"
            raise InputError(
                f"The names of the labels do not match those of the rows: {cause}. Use the same names in "
                "both or, if they are in the same order, pass list(groups)."
            )
    if np.ndim(groups) != 1 or len(groups) != len(names):
        raise InputError(
            f"Give one label for each of the {len(names):,} observations, as a list or Series."
        )
    if isinstance(groups, np.ndarray) and groups.dtype.kind in "biuf":  # a list would box each one
        return pd.Series(groups, names, copy=True)
    return pd.Series(list(groups), names, name=getattr(groups, "name", None))


def _refuse_ambiguous_order(groups: pd.Series, names: pd.Index) -> None:
    """pandas numbers unnamed rows 0, 1, 2 and so on. Against shuffled numbers, those may be names
    or only positions, and the two readings give different answers."""
    positions = pd.RangeIndex(len(names))
    if len(groups) != len(names):
        return
    labels_by_position = groups.index.equals(positions) and not is_ours(groups)
    if labels_by_position or names.equals(positions):
        raise InputError(
            "The labels and the rows are numbered in different orders, so it is unclear which "
            "label belongs to which row.",
            "If the first label is for the first row, pass labels.to_numpy(). If label number 0 is "
            "for the row named 0, pass labels.loc[table.index].",
        )


def is_ours(groups: Groups) -> bool:
    """Whether clusterlab found them, so that their index is known to name the rows."""
    return "found_in" in getattr(groups, "attrs", {})


def means(values: Floats, labels: Ints, k: int) -> Floats:
    """The centre of each of k clusters. Label -1 is no cluster; an empty cluster's centre is 0."""
    n = len(labels)
    belongs = csc_array((np.ones(n), labels + 1, np.arange(n + 1)), shape=(k + 1, n))
    return (belongs @ values)[1:] / np.bincount(labels + 1, minlength=k + 1)[1:, None].clip(1)


def shared_rows(one: Ints, other: Ints) -> Ints:
    """A cross table of two clusterings: how many rows have each label of one, and each of the other."""
    shape = one.max() + 1, other.max() + 1
    return np.bincount(one * shape[1] + other, minlength=shape[0] * shape[1]).reshape(shape)
