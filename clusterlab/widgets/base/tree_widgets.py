"""The settings and results that the widgets about distances, trees and cuts share."""

import pandas as pd

from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.types import LinkageChoice, MetricChoice
from clusterlab.trees.tree import Tree
from clusterlab.widgets.base.widget import Setting, Widget


class DistanceWidget(Widget):
    metric = Setting[MetricChoice](help="How distances are measured, as in `distances`.")
    standardize = Setting[bool](help="Whether every variable is given the same spread.")
    transform = Setting[str | None](help="What is done to the values first, as in `distances`.")

    @property
    def distances(self) -> Distances:
        """The distances between the observations, with the settings on screen."""
        return self.completed_state.distances


class TreeWidget(DistanceWidget):
    method = Setting[LinkageChoice](help="The linkage, as in `linkage`.")
    neighbours = Setting[int](
        help="For a density tree, how many observations a core point needs nearby."
    )

    @property
    def tree(self) -> Tree:
        """The tree on screen."""
        return self.completed_state.tree


class CutWidget(TreeWidget):
    k = Setting[int](help="The number of clusters. The phenon line moves to give it.")
    cut_height = Setting[float](help="The height of the phenon line.")

    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster, as on screen."""
        return self.grouping.groups

    @property
    def grouping(self) -> Grouping:
        """The clusters on screen, with how they were made."""
        state = self.completed_state
        return state.for_user(state.grouping)

    def snap(self, rule: str) -> None:
        """Put the phenon line where a rule of `Tree.cut` puts it, such as "silhouette"."""
        self._do("snap", rule)
