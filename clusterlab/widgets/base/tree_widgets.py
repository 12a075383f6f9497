"""The results that the widgets about distances, trees and cuts share."""

from typing import TypeVar

import pandas as pd

from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.trees.tree import Tree, as_tree
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.tree_states import CutState, DistanceState, GroupingState, TreeState

Measuring = TypeVar("Measuring", bound=DistanceState)
Grouped = TypeVar("Grouped", bound=GroupingState)
Growing = TypeVar("Growing", bound=TreeState)
Cutting = TypeVar("Cutting", bound=CutState)


class DistanceWidget(Widget[Measuring]):
    @property
    def distances(self) -> Distances:
        """The distances between the observations, with the settings on screen."""
        return self.state.distances


class TreeWidget(DistanceWidget[Growing]):
    @property
    def tree(self) -> Tree:
        """The tree on screen."""
        return as_tree(self.state.tree)


class GroupingWidget(DistanceWidget[Grouped]):
    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster, as on screen."""
        return self.grouping.groups

    @property
    def grouping(self) -> Grouping:
        """The clusters on screen, with how they were made."""
        return self.state.for_user(self.state.grouping)


class CutWidget(TreeWidget[Cutting], GroupingWidget[Cutting]):
    def snap(self, rule: str) -> None:
        """Put the phenon line where a rule of `Tree.cut` puts it, such as "silhouette"."""
        self._do("snap", rule)
