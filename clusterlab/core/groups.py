"""Groupings of specimens."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.core.arrays import Ints


def numbered(labels: Any, names: pd.Index) -> pd.Series:
    """Groups numbered from 1 by first appearance, as R's cutree numbers them."""
    return pd.Series(pd.factorize(np.asarray(labels))[0] + 1, names.copy(), name="group")


def members(labels: Ints) -> list[Ints]:
    """The rows of each group, in order of label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
