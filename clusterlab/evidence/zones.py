"""How many zones a core has, by the broken stick."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from clusterlab.prose.account import Account
from clusterlab.prose.words import count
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
        chance = "than if the total were a stick broken at random"
        if self.k == 1:
            why = f"Even the first split takes no more off the sum of squares {chance}."
            return Account("The broken stick finds no zones", [why])
        splits = count(self.k - 1, "split")
        why = f"With {splits}, each takes more off the sum of squares {chance}. The next does not."
        caution = "A smooth trend passes this test too. Whether the changes were abrupt shows in the diagram."
        return Account(f"The broken stick finds {self.k} zones", [why, caution])
