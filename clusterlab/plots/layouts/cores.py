"""The pollen diagram, and the broken stick."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from clusterlab.evidence.verdict import Verdict
from clusterlab.evidence.zones import Zones
from clusterlab.plots.layouts.evidence import verdict_plate
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import INK, Axis, Diagram, Grouping, Path, Plate, Scatter
from clusterlab.prose.words import labels
from clusterlab.tables.observations import as_observations
from clusterlab.tables.transforms import percent
from clusterlab.trees.cuts import broken_stick
from clusterlab.trees.tree import Tree

MOST_TAXA = 14
GAP = 3  # a step between levels that is so many times the usual one is left blank
MOST_SPLITS = 14


def diagram_plate(core: pd.DataFrame, depths: pd.Series, tree: Tree, k: int, line: float) -> Plate:
    percents, levels, n = percent(as_observations(core)).values, depths.to_numpy(), len(tree)
    peaks = percents.max(axis=0)
    shown = np.sort(np.argsort(-peaks, kind="stable")[:MOST_TAXA])
    x = ((levels - levels[0]) / (levels[-1] - levels[0]) * (n - 1)).tolist()
    steps = np.diff(x)
    breaks = [0, *(np.flatnonzero(steps > GAP * np.median(steps)) + 1).tolist(), n]
    for left, right in tree.children.tolist():
        x.append((x[left] + x[right]) / 2)
    diagram = Diagram(
        Axis(str(depths.name), float(levels[0]), float(levels[-1])),
        labels(core.columns[shown]),
        percents[:, shown].T,
        (np.ceil(peaks[shown] / 10).clip(2) * 10 + 5).tolist(),
        list(pairwise(breaks)),
    )
    title = "Percentages"
    if len(shown) < len(peaks):
        title += f" (the {len(shown)} of {len(peaks)} taxa that rise highest)"
    panel = replace(
        dendrogram(tree, k, line), title=title, x=np.array(x), diagram=diagram, flags={}
    )
    names, grouping = labels(tree.names), tree_grouping(tree, k, line)
    return Plate.row({"tree": panel}, 500, names=names, grouping=grouping, stacks=False)


def evidence_plate(verdict: Verdict | Zones, beside: Grouping | None = None) -> Plate:
    if isinstance(verdict, Zones):
        return stick_plate(verdict.tree)
    return verdict_plate(verdict, beside)


def stick_plate(tree: Tree) -> Plate:
    reductions, stick = (values[:MOST_SPLITS] for values in broken_stick(tree))
    zones = np.arange(2.0, len(stick) + 2)
    points = np.column_stack([zones, reductions])
    chart = Scatter(
        title="What each split gains, against the broken stick (dashed)",
        x=Axis.around("Zones after the split", zones, whole=True),
        y=Axis("Fall in the sum of squares", 0, 1.08 * float(max(*reductions, *stick)) or 1),
        points=points,
        paths=[Path(points, INK), Path(np.column_stack([zones, stick]), 5, dashed=True)],
        texts=[
            f"{k:.0f} zones: a fall of {fall:.3g}, against {chance:.3g}"
            for k, fall, chance in zip(zones, reductions, stick, strict=True)
        ],
    )
    return Plate.row({"stick": chart}, 280)
