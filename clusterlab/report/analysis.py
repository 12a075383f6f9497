"""A finished analysis, with every choice that led to it."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.evidence.permanova import Permanova, permanova
from clusterlab.evidence.verdict import Verdict, assess
from clusterlab.evidence.zones import Zones
from clusterlab.plots.layouts.maps import MOST_KNOWN
from clusterlab.reading.intake import Intake
from clusterlab.report.templates import filled
from clusterlab.tables.distances import Distances
from clusterlab.tables.ordination import pcoa
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Analysis:
    title: str
    table: pd.DataFrame | Distances  # exactly what was measured
    tree: Tree
    k: int
    cut: str  # how k was chosen
    known: pd.Series | None = None
    notes: tuple[str, ...] = ()  # on reading the table, and on its gaps
    seed: int = 0
    height: float | None = None  # of the phenon line, if somebody put it there

    @classmethod
    def of(cls, intake: Intake, tree: Tree, k: int, height: float, cut: str, seed: int = 0) -> Self:
        table, points = intake.data, tree.distances.points
        if points and isinstance(table, pd.DataFrame):
            table = table[points.variables]
        return cls(
            intake.title, table, tree, k, cut, intake.known_groups, intake.facts, seed, height
        )

    @property
    def groups(self) -> pd.Series:
        return self.tree.groups_at(self.k, self.line)

    @property
    def line(self) -> float:
        return self.tree.height_for(self.k) if self.height is None else self.height

    @property
    def level(self) -> bool:
        """Whether the line gives the groups. It does not where a tie chose them."""
        return self.tree.k_at(self.line) == self.k

    def plot(self) -> "Figure":
        """The tree, with its line where it was put. A core's has its pollen diagram."""
        from clusterlab.plots.drawing.figures import diagram_figure

        if self.tree.made_by.in_order and (core := self.counts) is not None:
            return diagram_figure(core, self.tree, self.k, self.line)
        cut: dict[str, Any] = {"height": self.line} if self.level else {"k": self.k}
        return self.tree.plot(**cut, known=self.drawn_known)

    def plot_map(self) -> "Figure":
        return pcoa(self.tree.distances).plot(self.groups, known=self.drawn_known)

    @property
    def drawn_known(self) -> pd.Series | None:
        few = self.known is not None and self.known.nunique(dropna=False) <= MOST_KNOWN
        return self.known if few else None

    @property
    def frame(self) -> pd.DataFrame | None:
        """The table, unless it is of distances."""
        return self.table if isinstance(self.table, pd.DataFrame) else None

    @property
    def choices(self) -> dict[str, Any]:
        """The keywords that measure the table again."""
        return {} if self.frame is None else self.recipe.keywords

    @property
    def counts(self) -> pd.DataFrame | None:
        """The table, if it is being treated as counts or amounts."""
        return self.frame if self.recipe.for_counts else None

    @cached_property
    def permanova(self) -> Permanova | None:
        """Only ever of the known groups, among the specimens that have one."""
        if self.known is None:
            return None
        rows = np.flatnonzero(self.known.notna())
        try:
            return permanova(self.tree.distances.take(rows), [*self.known.dropna()], seed=self.seed)
        except InputError:  # too many specimens, or no groups to compare
            return None

    @property
    def recipe(self) -> Recipe:
        return self.tree.distances.recipe or Recipe.of()

    @cached_property
    def verdict(self) -> Verdict | Zones:
        return assess(self.table, self.seed, **self.choices, in_order=self.tree.made_by.in_order)

    @property
    def verdict_beside_tree(self) -> Verdict | Zones:
        """A number means one group throughout: those that the tree lacks follow on from its own."""
        if isinstance(self.verdict, Zones) or not self.verdict.has_groups:
            return self.verdict
        found, cut = self.verdict.groups.to_numpy(), self.groups.to_numpy()
        numbering, spare = [], itertools.count(self.k + 1)
        for group in range(1, self.verdict.k + 1):
            number = int(cut[(found == group).argmax()])
            same = number and ((found == group) == (cut == number))[found > 0].all()
            numbering.append(number if same else next(spare))
        return replace(self.verdict, numbering=tuple(numbering))

    @property
    def new_groups(self) -> dict[int, list[int]]:
        """The verdict's groups that the tree lacks, each with the tree's groups that it draws on."""
        found, cut = self.verdict_beside_tree.groups.to_numpy(), self.groups.to_numpy()
        if isinstance(self.verdict, Zones) or not self.verdict.has_groups:
            return {}
        return {new: sorted({*cut[found == new]}) for new in sorted({*found[found > self.k]})}

    @property
    def comparison(self) -> str:
        """The verdict finds groups of its own, which must not be taken for those of the cut."""
        if not self.verdict.has_groups:
            return "The verdict does not confirm the groups cut from the tree, so treat them as convenient slices."
        found, cut = self.verdict.groups.to_numpy(), self.groups.to_numpy()
        if (match := adjusted_rand(cut[found > 0], found[found > 0])) == 1:
            return "The groups cut from the tree are those that the verdict found."
        return f"The tree's groups differ from those that the verdict found (adjusted Rand index {match:.2f})."

    @property
    def methods(self) -> str:
        return " ".join(filled("methods.jinja", analysis=self).split())


def memberships(groups: pd.Series, known: pd.Series | None) -> bytes:
    """CSV, marked as UTF-8 so that spreadsheets show every script."""
    columns = [pd.Series(groups.index, name=groups.index.name or "specimen"), groups]
    columns += [] if known is None else [known]
    frame = pd.concat([column.reset_index(drop=True) for column in columns], axis=1).astype(object)
    roles = zip(frame.columns, ["name", "", "known"], strict=False)
    frame.columns = [f"{h} ({role})" if role and h == "group" else h for h, role in roles]
    return frame.map(_inert).rename(columns=_inert).to_csv(index=False).encode("utf-8-sig")


def _inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. read_table undoes this."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
