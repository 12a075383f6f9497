"""A finished analysis, with every choice that led to it."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

import pandas as pd

from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.evidence.verdict import Verdict, assess
from clusterlab.prose.words import count, listing, rounded
from clusterlab.tables.recipe import Recipe
from clusterlab.trees import cuts
from clusterlab.trees.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Analysis:
    title: str
    table: pd.DataFrame  # exactly what was measured
    tree: Tree
    k: int
    cut: str  # how k was chosen
    known: pd.Series | None = None
    notes: tuple[str, ...] = ()  # on reading the table, and on its gaps
    seed: int = 0
    height: float | None = None  # of the phenon line, if somebody put it there

    @property
    def groups(self) -> pd.Series:
        return self.tree.cut(k=self.k)

    def plot(self) -> "Figure":
        """The tree, with its line where it was put."""
        given = (
            self.height is not None and cuts.k_at_height(self.tree.levels, self.height) == self.k
        )
        return self.tree.plot(height=self.height) if given else self.tree.plot(k=self.k)

    @property
    def recipe(self) -> Recipe:
        assert self.tree.distances.recipe
        return self.tree.distances.recipe

    @cached_property
    def verdict(self) -> Verdict:
        options = self.recipe.keywords
        options["standardize"] = self.recipe.standardize or None
        return assess(self.table, self.seed, **options)

    @property
    def comparison(self) -> str:
        """The verdict finds groups of its own, which must not be taken for those of the cut."""
        if not self.verdict.has_groups:
            return "The verdict does not confirm the groups cut from the tree, so treat them as convenient slices."
        inside = self.verdict.groups.to_numpy() > 0
        match = adjusted_rand(
            self.groups.to_numpy()[inside], self.verdict.groups.to_numpy()[inside]
        )
        if match == 1:
            return "The groups cut from the tree are those that the verdict found, though perhaps numbered otherwise."
        return f"The tree's groups differ from those that the verdict found (adjusted Rand index {match:.2f})."

    @property
    def methods(self) -> str:
        tree, recipe = self.tree, self.recipe
        transformed = (
            f"replaced by {recipe.transform.in_words}" if recipe.transform else "not transformed"
        )
        scaled = "standardized to mean 0 and sample standard deviation 1"
        ties = int(tree.tied.sum())
        sentences = [
            f"We clustered {count(len(tree), 'specimen')} on {count(self.table.shape[1], 'variable')} "
            f"({listing(self.table.columns, 60)}).",
            *self.notes,
            f"Values were {transformed}, and variables were "
            f"{scaled if recipe.standardize else 'not standardized'}.",
            *tree.distances.notes,
            f"The method was {tree.title} on {recipe.metric.title} distances "
            f"(cophenetic correlation {rounded(tree.cophenetic_correlation)}).",
            *([f"Row order settled {count(ties, 'tie')}."] if ties else []),
            f"The tree was cut into {count(self.k, 'group')}, {self.cut}.",
            f"Evidence for groups was assessed apart from that cut, with seed {self.seed}.",
            f"The software was clusterlab {version('clusterlab')}.",
        ]
        return " ".join(sentences)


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
