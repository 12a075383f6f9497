"""Which groups survive a change of linkage, of scaling and of sample."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.evidence.bootstrap import by_specimens, quick_tree, recurrence, recurs
from clusterlab.progress import Tick
from clusterlab.tables.distances import Distances
from clusterlab.trees.methods import METHODS

REPLICATES = 100
SLACK = 0.3  # the share of a group that may differ in a tree that still has it
OFTEN = 0.75


@dataclass(frozen=True)
class Stability:
    table: pd.DataFrame  # a row a group: 1 or 0 for each change, and a share for "sample"
    loyalty: Floats

    @property
    def lost(self) -> pd.DataFrame:
        return self.table < OFTEN


def stability(
    d: Distances, rescaled: Distances | None, labels: Ints, random: np.random.Generator, tick: Tick
) -> Stability:
    belongs = (labels[:, None] == np.arange(labels.max() + 1)).astype(np.int16)
    names = (
        ["ward", "average", "complete"] if d.is_euclidean else ["average", "complete", "weighted"]
    )
    methods = [METHODS[name] for name in names]
    table = {
        method.name: recurs(belongs, quick_tree(d.condensed, method), SLACK) for method in methods
    }
    if rescaled:
        table["scaling"] = recurs(belongs, quick_tree(rescaled.condensed, methods[0]), SLACK)
    trees = by_specimens(d, methods[0], REPLICATES, random)
    table["sample"], loyalty = recurrence(belongs, labels, trees, SLACK, tick)
    return Stability(pd.DataFrame(table, pd.RangeIndex(1, labels.max() + 2, name="group")), loyalty)
