"""Placing new specimens among the groups of a tree, which stays as it is."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clusterlab.arrays import ROUNDING
from clusterlab.errors import InputError
from clusterlab.tables.newcomers import placed

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree

AT_ONCE = 500  # new specimens, so that their distances fit in memory


def nearest_groups(tree: "Tree", new: Any, k: int, height: float) -> pd.Series:
    """In a density tree, only a crowd within the radius counts, and otherwise the group is 0."""
    d, groups = tree.distances, tree.groups_at(k, height).to_numpy()
    points, found = placed(d.points, new), []
    assert d.recipe
    assert d.points
    for start in range(0, len(points), AT_ONCE):
        apart = d.recipe.metric.across(points.values[start : start + AT_ONCE], d.points.values)
        if (blank := np.isnan(apart).all(axis=1)).any():
            name = points.names[start + int(blank.argmax())]
            raise InputError(f"Row {name} has no value that can be compared.")
        apart = np.where(np.isnan(apart) | (groups == 0), np.inf, apart)
        stray = bool(tree.made_by.neighbours) & (apart.min(axis=1) > height * (1 + ROUNDING))
        found.append(np.where(stray, 0, groups[apart.argmin(axis=1)]))
    return pd.Series(np.concatenate(found), points.names, name="group")
