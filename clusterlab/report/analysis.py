"""A finished analysis, with every choice that led to it."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

import pandas as pd

from clusterlab.core.agreement import adjusted_rand
from clusterlab.core.tree import Tree
from clusterlab.core.verdict import Verdict, assess
from clusterlab.core.words import count, figure, listing

TRANSFORMS = {
    None: "Values were not transformed",
    "log": "Values were replaced by their natural logarithms",
    "shape": "Values were replaced by their logarithms minus the specimen's mean logarithm",
}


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

    @property
    def groups(self) -> pd.Series:
        return self.tree.cut(k=self.k)

    @cached_property
    def verdict(self) -> Verdict:
        d = self.tree.distances
        return assess(
            self.table,
            self.seed,
            metric=d.metric,
            standardize=d.standardize or None,
            transform=d.transform,
        )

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
        tree, d = self.tree, self.tree.distances
        ties = int(tree.tied.sum())
        sentences = [
            f"We clustered {count(len(tree), 'specimen')} on {count(self.table.shape[1], 'variable')} "
            f"({listing(self.table.columns, 60)}).",
            *self.notes,
            f"{TRANSFORMS[d.transform]}, and variables were "
            f"{'standardized to mean 0 and sample standard deviation 1' if d.standardize else 'not standardized'}.",
            *d.notes,
            f"The method was {tree.title} on {d.description.split(',')[0]} "
            f"(cophenetic correlation {figure(tree.cophenetic_correlation)}).",
            *([f"Row order settled {count(ties, 'tie')}."] if ties else []),
            f"The tree was cut into {count(self.k, 'group')}, {self.cut}.",
            f"Evidence for groups was assessed apart from that cut, with seed {self.seed}.",
            f"The software was clusterlab {version('clusterlab')}.",
        ]
        return " ".join(sentences)

    def memberships(self) -> bytes:
        """CSV, marked as UTF-8 so that spreadsheets show every script."""
        columns = [
            pd.Series(self.table.index, name=self.table.index.name or "specimen"),
            self.groups,
        ]
        columns += [] if self.known is None else [self.known]
        frame = pd.concat([column.reset_index(drop=True) for column in columns], axis=1).astype(
            object
        )
        return frame.map(_inert).rename(columns=_inert).to_csv(index=False).encode("utf-8-sig")


def _inert(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula. read_table undoes this."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
