"""One merge, opened up: the matrix before it and the arithmetic after it."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterlab.core.matrix import GroupMatrix
from clusterlab.core.rules import RULES
from clusterlab.core.tree import Step
from clusterlab.core.words import group_name


@dataclass(frozen=True, repr=False)
class Update:
    """How the distance from a new group to one other group was worked out."""

    other: tuple[Hashable, ...]
    from_left: float
    from_right: float
    distance: float
    working: str

    def __repr__(self) -> str:
        return f"to {group_name(self.other)}: {self.working}"


class Merge(Step):
    """A step of `linkage`. Its matrices are replayed on request: keeping them all takes n³."""

    rule_name = ""  # where it is not the tree's method

    @property
    def matrix(self) -> pd.DataFrame:
        """The distances between groups before this merge."""
        return self._frame(self.number - 1)

    @property
    def next_matrix(self) -> pd.DataFrame:
        """The distances between groups after it."""
        return self._frame(self.number)

    @property
    def arithmetic(self) -> tuple[Update, ...]:
        """The sum that gives each new distance in `next_matrix`."""
        tree, groups = self.tree, self._replay(self.number - 1)
        i, j = tree.first_rows[tree.children[self.index]]
        members = dict(zip(groups.rows(), tree.groups_after(self.number - 1), strict=True))
        others = [row for row in members if row not in (i, j)]
        from_left, from_right = groups.distance(i, others), groups.distance(j, others)
        groups.merge(i, j)
        a, b, show = len(self.left), len(self.right), f"{{:.{tree.distances.decimals}f}}".format
        updates = []
        for row, ac, bc in zip(others, from_left, from_right, strict=True):
            c, new = len(members[row]), float(groups.distance(i, row))
            sizes = {"a": a, "b": b, "c": c, "a_b": a + b, "a_c": a + c, "b_c": b + c}
            working = groups.rule.formula.format(
                ac=show(ac), bc=show(bc), ab=show(self.height), a_b_c=a + b + c, **sizes
            )
            names = tree.names_of(members[row])
            updates.append(Update(names, float(ac), float(bc), new, f"{working} = {show(new)}"))
        return tuple(updates)

    def _replay(self, merges: int) -> GroupMatrix:
        groups = GroupMatrix(self.tree.distances, RULES[self.rule_name or self.tree.method])
        for i, j in self.tree.first_rows[self.tree.children[:merges]].tolist():
            groups.merge(i, j)
        return groups

    def _frame(self, merges: int) -> pd.DataFrame:
        groups = self._replay(merges)
        names = [self.tree.names_of(rows) for rows in self.tree.groups_after(merges)]
        labels = [group_name(group) if len(group) > 1 else group[0] for group in names]
        return pd.DataFrame(groups.distance(*np.ix_(groups.rows(), groups.rows())), labels, labels)

    def __repr__(self) -> str:
        return (
            f"Merge {self.number}: {group_name(self.left)} joins {group_name(self.right)} at "
            f"{self.height:.{self.tree.distances.decimals}f}{' (tied)' if self.tied else ''}"
        )
