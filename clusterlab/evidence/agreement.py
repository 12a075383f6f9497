"""How alike two clusterings of the same observations are."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError
from clusterlab.results import Result
from clusterlab.tables.groups import Groups, aligned, as_series, is_ours


@dataclass(frozen=True, eq=False, repr=False)
class Agreement(Result):
    """How alike two clusterings are, from `agreement`. Lesson 07 teaches it.

    Attributes
    ----------
    table : DataFrame
        How many observations each two clusters share.
    adjusted_rand : float
        1 for the same clusters, and about 0 by chance.
    """

    _table: pd.DataFrame
    adjusted_rand: float

    @property
    def table(self) -> pd.DataFrame:
        """How many observations each two clusters share."""
        return self._table.copy()

    def __repr__(self) -> str:
        return f"{self._table}\nAdjusted Rand index: {self.adjusted_rand:z.2f}"


@with_shared_help
def agreement(first: Groups, second: Groups) -> Agreement:
    """Compare two clusterings of the same observations. Lesson 07 teaches it.

    Parameters
    ----------
    first, second : Series, list or Grouping
        A label for each observation. Two Series are matched by name.

    Returns
    -------
    Agreement
        With a cross `.table`, and `.adjusted_rand`.

    See Also
    --------
    compare : Shows two dendrograms side by side.
    sklearn.metrics.adjusted_rand_score : The same index in scikit-learn.

    References
    ----------
    $cite_hubert

    Examples
    --------
    >>> cl.agreement([1, 1, 2, 2], ["b", "b", "a", "a"]).adjusted_rand
    1.0
    """
    one, other = as_series(first), as_series(second)
    if np.ndim(one) != 1 or len(one) < 2:
        raise InputError(
            "Give two clusterings, each a list or Series with a label for every observation."
        )
    names = one.index if isinstance(one, pd.Series) else getattr(other, "index", None)
    names = names if isinstance(names, pd.Index) else pd.RangeIndex(len(one))
    if is_ours(one) and is_ours(other) and other.index.is_unique:
        other = other.reindex(names) if names.isin(other.index).all() else other
    a, b = aligned(one, names), aligned(other, names)
    table = pd.crosstab(a.to_numpy(), b.to_numpy())
    table.index.name, table.columns.name = a.name, b.name
    return Agreement(table, adjusted_rand(pd.factorize(a)[0], pd.factorize(b)[0]))


def adjusted_rand(a: Ints, b: Ints) -> float:
    def pairs(labels: Ints) -> int:
        sizes = np.unique(labels, return_counts=True)[1]
        return int(sizes @ (sizes - 1)) // 2

    in_a, in_b, in_both = pairs(a), pairs(b), pairs(a * (b.max() + 1) + b)
    if in_a == in_b == in_both:
        return 1.0
    by_chance = in_a * in_b / math.comb(len(a), 2)
    return (in_both - by_chance) / ((in_a + in_b) / 2 - by_chance)
