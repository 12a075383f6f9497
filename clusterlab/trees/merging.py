"""What the methods that merge clusters share: their Hierarchy, their steps, and their code."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from string import Template

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.core import linkage
from clusterlab.prose.words import group_name, listing
from clusterlab.tables.distances import Distances
from clusterlab.trees.fast_search import Join
from clusterlab.trees.hierarchy import Hierarchy, Method, Step

MAX_LISTED = 6  # distances in one line of working
TIES = (
    "# Some distances are tied. The library may break a tie differently, and give other clusters."
)
MERGING_IN_R = Template("""# $title, written out so that ties go to the lowest rows.
w <- m$power
size <- rep(1, nrow(w))
groups <- seq_len(nrow(w))
while (length(live <- sort(unique(groups))) > $k) {
  open <- w[live, live]
  open[$barred] <- Inf
  pair <- live[which(open <= min(open) * (1 + 1e-10), arr.ind = TRUE)[1, 2:1]]
  i <- pair[1]; j <- pair[2]
  a <- size[i]; b <- size[j]; c <- size; ac <- w[i, ]; bc <- w[j, ]; ab <- w[i, j]
  w[i, ] <- w[, i] <- pmax($rule, 0)
  size[i] <- a + b
  groups[groups == j] <- i
}
groups <- match(groups, unique(groups))""")

Merges = Callable[[], Iterator[linkage.Merge]]  # every call starts again from the first merge


@dataclass(frozen=True)
class Merging(Method):
    """A method that builds its tree from the bottom up."""

    rule: linkage.Rule | None = None
    # When A and B merge, how far are they from C? In terms of the old distances (ac, bc and ab)
    # and the sizes (a, b and c): for a learner to follow, in words, and in R.
    formula: str = ""
    in_words: str = ""
    r: str = ""

    def hierarchy(
        self, d: Distances, merges: Merges, joins: Iterable[Join] | None = None
    ) -> Hierarchy:
        """If the `joins` are known already, `merges` is called only when a step is opened."""
        node = list(range(len(d)))  # that each cluster's first row stands for
        children, heights, tied, height = [], [], [], 0.0
        joins = joins or _joins(merges)
        for new_node, (first, second, apart, was_tied) in enumerate(joins, len(d)):
            distance = math.sqrt(apart) if self.squared else apart
            if abs(distance - height) > ROUNDING * height:  # else it is the same height again
                height = distance
            children.append((node[first], node[second]))
            heights.append(height)
            tied.append(was_tied)
            node[first] = new_node
        make_step = partial(MergeStep, method=self, merges=merges)
        return Hierarchy(np.array(children), np.array(heights), d, self, np.array(tied), make_step)

    def loop_in_r(self, k: int, barred: str) -> str:
        """`barred` says which cells of the matrix may not merge."""
        power = "^2" if self.squared else ""
        return MERGING_IN_R.substitute(
            title=self.tree_title, power=power, k=k, barred=barred, rule=self.r
        )


def _joins(merges: Merges) -> Iterator[Join]:
    for merge in merges():
        yield merge.groups[merge.a][0], merge.groups[merge.b][0], float(merge.height), merge.tied


def comment_on_ties(tree: Hierarchy) -> list[str]:
    return [TIES] if tree.tied.any() else []


@dataclass(frozen=True, repr=False)
class MergeStep(Step):
    """Its matrices are replayed on request: keeping them all would take n³."""

    method: Merging
    merges: Merges

    @property
    def matrix(self) -> pd.DataFrame:
        """The distances between clusters before this merge."""
        return self._frame(self.index)

    @property
    def next_matrix(self) -> pd.DataFrame:
        """The distances between clusters after it."""
        return self._frame(self.index + 1)

    @property
    def arithmetic(self) -> tuple["Update", ...]:
        """The sum that gives each new distance in `next_matrix`."""
        tree, groups = self.tree, self.tree.groups_after(self.index)
        merging = tree.first_rows[tree.children[self.index]]
        a, b = np.searchsorted([rows[0] for rows in groups], merging)
        old, new = self._square(self.index), np.insert(self._square(self.index + 1)[a], b, 0)
        return tuple(
            Update(self, tree.names_of(rows), float(old[a, c]), float(old[b, c]), float(new[c]))
            for c, rows in enumerate(groups)
            if c not in (a, b)
        )

    def _square(self, made: int) -> Floats:
        if made == len(self.tree) - 1:
            return np.zeros((1, 1))
        merge = next(islice(self.merges(), made, None))
        rows = [row for row, group in enumerate(merge.groups) if group]
        square = merge.matrix[np.ix_(rows, rows)]
        np.fill_diagonal(square, 0)
        return np.sqrt(square) if self.method.squared else square

    def _frame(self, made: int) -> pd.DataFrame:
        names = [self.tree.names_of(rows) for rows in self.tree.groups_after(made)]
        labels = [group_name(group) if len(group) > 1 else group[0] for group in names]
        return pd.DataFrame(self._square(made), labels, labels)

    def __repr__(self) -> str:
        return self._sentence("Merge", "joins")


@dataclass(frozen=True, repr=False)
class Update:
    """How the distance from a new cluster to one other cluster was worked out."""

    step: MergeStep
    other: tuple[Hashable, ...]
    from_left: float
    from_right: float
    distance: float

    @property
    def is_exact(self) -> bool:
        """Whether the old distances, rounded as they are shown, give the new one as it is shown."""
        step, method = self.step, self.step.method
        if not method.rule:
            return True
        places, power = step.tree.distances.decimals, 2 if method.squared else 1
        sizes = np.array([len(step.left), len(step.right), len(self.other)])
        matrix = squareform(np.round([step.height, self.from_left, self.from_right], places))
        merge = linkage.Merge([], sizes, matrix**power, 0, 1, False)
        by_hand = method.rule(merge)[2] ** (1 / power)
        rounded_up = by_hand * (1 + 1e-12)  # by hand, a half rounds up
        return bool(round(rounded_up, places) == round(self.distance, places))

    @property
    def working(self) -> str:
        step = self.step
        a, b, c = len(step.left), len(step.right), len(self.other)
        sizes = {"a": a, "b": b, "c": c}
        totals = {"a_b": a + b, "a_c": a + c, "b_c": b + c, "a_b_c": a + b + c}
        old = {"ac": self.from_left, "bc": self.from_right, "ab": step.height}
        written = {name: step.written(distance) for name, distance in old.items()}
        formula = step.method.formula.format(**written, **sizes, **totals)
        equals = "=" if self.is_exact else "≈"
        return f"{formula or self._own_rule()} {equals} {step.written(self.distance)}"

    def _own_rule(self) -> str:
        """With the distances that a learner's own rule was given, if they are few enough to check."""
        step, d = self.step, self.step.tree.distances
        inside = np.flatnonzero(d.names.isin(step.left + step.right))
        outside = np.flatnonzero(d.names.isin(self.other))
        if len(inside) * len(outside) > MAX_LISTED:
            return f"{step.method.name} of {len(inside) * len(outside)} distances"
        distances = sorted(d.between(inside[:, None], outside).flat)
        return f"{step.method.name} of {listing(map(step.written, distances), MAX_LISTED)}"

    def __repr__(self) -> str:
        return f"to {group_name(self.other)}: {self.working}"
