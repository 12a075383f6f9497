"""Which groups survive a change of linkage, of scaling and of sample."""

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.evidence.bootstrap import quick_tree, recurs
from clusterlab.evidence.valleys import Valley
from clusterlab.tables.distances import Distances
from clusterlab.trees.methods import METHODS

LINKAGES = ("average", "complete")
RESAMPLES = 200
SLACK = 0.3  # the share of a group that may differ where it is still found
OFTEN = 0.75


def stability(
    d: Distances,
    labels: Ints,
    valleys: list[Valley],
    rescaled: Ints | None,
    random: np.random.Generator,
) -> pd.DataFrame:
    """A row a group: 1 or 0 for each change, and a share for "sample"."""
    belongs = (labels[:, None] == np.arange(labels.max() + 1)).astype(np.int16)
    names = ["ward", *LINKAGES] if d.is_euclidean else [*LINKAGES, "weighted"]
    table = {name: recurs(belongs, quick_tree(d.condensed, METHODS[name]), SLACK) for name in names}
    if rescaled is not None:
        others = rescaled[:, None] == np.unique(rescaled)
        differences = (belongs[:, :, None] != others[:, None]).sum(axis=0).min(axis=1)
        sizes = belongs.sum(axis=0)
        table["scaling"] = 1.0 * (differences <= SLACK * np.minimum(sizes, len(labels) - sizes))
    table["sample"] = np.ones(belongs.shape[1])
    for valley in valleys:
        # In a resample, each window's count varies as a Poisson count does.
        held = (valley.surplus(random.poisson(valley.counts, (RESAMPLES, 3)).T) > 0).mean()
        table["sample"][[*valley.sides]] = table["sample"][[*valley.sides]].clip(max=held)
    return pd.DataFrame(table, pd.RangeIndex(1, labels.max() + 2, name="group"))
