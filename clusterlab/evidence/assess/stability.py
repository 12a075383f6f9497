"""Which clusters survive a change of linkage, of scaling and of sample."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clusterlab.arrays import Floats
from clusterlab.errors import generator
from clusterlab.evidence.assess.examination import Examination
from clusterlab.evidence.assess.nesting import Division
from clusterlab.evidence.assess.valleys import g_squared
from clusterlab.evidence.bootstrap import recurs
from clusterlab.trees.methods import METHODS

RESAMPLES = 200
SLACK = 0.3  # the share of a cluster that may differ where it is still found
OFTEN = 0.75  # a valley that holds in fewer resamples than this is fragile
FOR_EUCLIDEAN = ("ward", "average", "complete")
FOR_ANY_DISTANCES = ("average", "complete", "weighted")


def stability(division: Division) -> pd.DataFrame:
    """A row for each leaf: 1 or 0 for each change, and a share for "sample".

    A cluster within a cluster is no firmer than the one that holds it.
    """
    assert division.examination
    outer = _outer_stability(division.examination, division.other)
    rows: list[pd.Series] = []
    for part, (_, firmness) in zip(division.parts, outer.iterrows(), strict=True):
        if part.parts:
            inner = stability(part).reindex(columns=outer.columns)
            rows += [row.combine(firmness, np.fmin) for _, row in inner.iterrows()]
        else:
            rows.append(firmness)
    return pd.DataFrame(rows).reset_index(drop=True)


def _outer_stability(examination: Examination, other: Examination | None) -> pd.DataFrame:
    d = examination.inliers
    belongs = (examination.labels[:, None] == np.arange(examination.k)).astype(np.int16)
    linkages = FOR_EUCLIDEAN if d.is_euclidean else FOR_ANY_DISTANCES
    table = {name: recurs(belongs, METHODS[name].quick_merges(d), SLACK) for name in linkages}
    if other:
        table["scaling"] = _after_rescaling(examination, other, belongs, [*linkages, "single"])
    table["sample"] = _after_resampling(examination)
    return pd.DataFrame(table)


def _after_rescaling(
    examination: Examination, other: Examination, belongs: NDArray[np.int16], linkages: list[str]
) -> Floats:
    """A cluster survives if valleys or any tree show it under the other scaling."""
    labels = other.labels_with_outliers
    theirs = labels[examination.kept, None] == np.unique(labels)
    differences = (belongs[:, :, None] != theirs[:, None]).sum(axis=0).min(axis=1)
    sizes = belongs.sum(axis=0)
    found = differences <= SLACK * np.minimum(sizes, len(belongs) - sizes)
    rescaled = other.distances.take(examination.kept)
    for name in linkages:
        if not found.all():
            found |= recurs(belongs, METHODS[name].quick_merges(rescaled), SLACK) == 1
    return found.astype(float)


def _after_resampling(examination: Examination) -> Floats:
    """How often each mode's weakest valley stays deep. In a resample, a window's count is a Poisson count.

    It need not be significant again. That would only measure how few the observations are, and an
    empty gap between two small clusters would fail.
    """
    random = generator(0)
    shares = np.ones(examination.k)
    for valley in examination.valleys:
        counts = random.poisson(valley.counts, (RESAMPLES, 3)).T
        held = (g_squared(*counts) > 0).mean()
        shares[[*valley.sides]] = shares[[*valley.sides]].clip(max=held)
    return shares
