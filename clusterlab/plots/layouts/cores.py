"""The pollen diagram, and the jumps between levels."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from clusterlab.evidence.assess.zones import ABRUPT, Zones
from clusterlab.plots.panels import (
    INK,
    NEUTRAL,
    Axis,
    Colouring,
    Dendrogram,
    Diagram,
    Path,
    Picture,
    Scatter,
)
from clusterlab.prose.words import labels
from clusterlab.tables.observations import as_observations
from clusterlab.tables.transforms import percent

MAX_TAXA = 14
GAP = 3  # a step between levels that is so many times the usual one is left blank
MAX_NAMED = 8  # borders


def diagram_picture(
    core: pd.DataFrame,
    depths: pd.Series,
    tree: Dendrogram,
    colouring: Colouring,
    most_taxa: int = MAX_TAXA,
) -> Picture:
    percents = percent(as_observations(core))
    levels, n = depths.to_numpy(), len(core)
    peaks = percents.max(axis=0)
    shown = np.sort(np.argsort(-peaks, kind="stable")[:most_taxa])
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
    title = "Percent of each level's total"
    if len(shown) < len(peaks):
        title += f" (the {len(shown)} of {len(peaks)} taxa that rise highest)"
    panel = replace(tree, title=title, x=np.array(x), diagram=diagram, flags={})
    return Picture.row(
        {"tree": panel}, 500, names=labels(core.index), grouping=colouring, stacks=False
    )


def zones_picture(zones: Zones) -> Picture:
    names = labels(zones.distances.names)
    rows = np.flatnonzero(np.isfinite(zones.jumps))
    # A jump lies between two levels, and levels are counted from 1.
    points = np.column_stack([rows + 0.5, zones.jumps[rows]])
    top = 1.2 * max(ABRUPT, zones.jumps[rows].max(initial=0))
    bar = np.array([(1, ABRUPT), (len(names), ABRUPT)])
    paths = [Path(points, NEUTRAL), Path(bar, 5, dashed=True)]
    tops = 1 + np.flatnonzero(np.diff(zones.groups))
    for row in tops[:MAX_NAMED].tolist():
        peak = (row + 0.5, float(zones.jumps[row]))
        stem = np.array([(peak[0], 0), peak])
        paths.append(
            Path(stem, INK, label=f"above {names[row]}", label_at=(peak[0], peak[1] + 0.03 * top))
        )
    chart = Scatter(
        title="The jump between each two levels. Over the dashed line it is abrupt",
        x=Axis.around("Level, from the first row", np.array([1.0, len(names)]), whole=True),
        y=Axis("Times the usual change", 0, float(top)),
        points=points,
        paths=paths,
        texts=[f"{names[row - 1]} to {names[row]}: {zones.jumps[row]:.1f} times" for row in rows],
    )
    return Picture.row({"jumps": chart}, 280)
