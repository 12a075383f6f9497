"""How many zones a core has, by the broken stick."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from clusterlab.prose.account import Account
from clusterlab.prose.verdict import of_zones
from clusterlab.trees import cuts
from clusterlab.trees.tree import Tree


@dataclass(frozen=True)
class Zones:
    tree: Tree

    @cached_property
    def k(self) -> int:
        return cuts.k_by_rule(self.tree, "broken_stick")

    @property
    def groups(self) -> pd.Series:
        return self.tree.cut(k=self.k)

    @property
    def account(self) -> Account:
        return of_zones(self.k)
