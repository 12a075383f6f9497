"""Panels for the bootstrap and the verdict."""

from dataclasses import replace

import numpy as np

from clusterlab.arrays import Ints
from clusterlab.evidence.bootstrap import Bootstrap
from clusterlab.evidence.tightness import Tightness
from clusterlab.evidence.valleys import Valley
from clusterlab.evidence.verdict import Verdict
from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import FAINT, INK, Axis, Bars, Grouping, Path, Plate, Scatter
from clusterlab.prose.words import labels
from clusterlab.trees.cuts import height_for_k

MOST_FLAGS = 12
MOST_BARS = 12


def bootstrap_plate(result: Bootstrap) -> Plate:
    tree, names = result.tree, labels(result.tree.names)
    n, grouping = len(tree), tree_grouping(tree, result.k)
    merges = np.flatnonzero(~np.isnan(result.support))[0 if n <= 30 else -MOST_FLAGS :].tolist()
    panel = replace(
        dendrogram(tree, result.k, height_for_k(tree.levels, result.k)),
        title=f"How often each group recurs when {result.resample} are resampled (%)",
        flags={merge: f"{100 * result.support[merge]:.0f}" for merge in merges},
    )
    loyalty = 100 * result.loyalty.to_numpy()
    rows = np.argsort(loyalty, kind="stable")[:MOST_BARS].tolist()
    bars = Bars(
        title="The least loyal specimens",
        axis=Axis("Stays with its group (%)", 0, 115),
        labels=[names[row] for row in rows],
        values=loyalty[rows],
        texts=[f"{share:.0f}" for share in loyalty[rows]],
        colours=grouping.colours[rows].tolist(),
    )
    return Plate.row({"tree": panel, "bars": bars}, 420, widths=[2, 1], names=names)


def verdict_plate(verdict: Verdict, beside: Grouping | None = None) -> Plate:
    """Groups that are also in the grouping `beside` take their colours from it."""
    colours = np.arange(-1, len(verdict.groups) + verdict.k)  # for each group number
    if beside and verdict.has_groups:
        colours[beside.numbers] = beside.colours
    survey = verdict.survey
    group = np.full(len(survey.distances), -1)
    group[survey.kept] = survey.labels * verdict.has_groups
    ringed = [*verdict.doubtful_rows.tolist(), *np.flatnonzero(group < 0).tolist()]
    title = "Map (ringed: doubtful or outlying)" if ringed else "Map"
    panels = {"map": replace(specimen_map(survey.distances), title=title, ringed=ringed)}
    if survey.tightness:
        panels["null"] = _against_null(survey.tightness)
    if verdict.valley:
        panels["valley"] = _valley(verdict, verdict.valley, colours)
    numbers, names = verdict.number(group), labels(survey.distances.names)
    grouping = Grouping(numbers * verdict.has_groups, colours[numbers])
    return Plate.row(panels, 260, widths=[4, 3, 4][: len(panels)], names=names, grouping=grouping)


def _against_null(tightness: Tightness) -> Scatter:
    observed, expected = 100 * tightness.observed, 100 * tightness.expected[:19]
    ks = np.arange(2.0, len(observed) + 2)
    top = 1.05 * max(observed.max(), expected.max())
    paths = [Path(np.column_stack([ks, shares]), FAINT) for shares in expected]
    return Scatter(
        title="Yours, and 19 with no groups",
        x=Axis.around("Groups", ks, whole=True),
        y=Axis("Variation left within groups (%)", 0, top or 1),
        points=np.column_stack([ks, observed]),
        paths=[*paths, Path(np.column_stack([ks, observed]), INK)],
        texts=[f"{k:.0f} groups: {share:.0f}%" for k, share in zip(ks, observed, strict=True)],
    )


def _valley(verdict: Verdict, valley: Valley, by_number: Ints) -> Scatter:
    """The very line-up of specimens that was judged, with its three windows and their counts."""
    low, high = valley.middles[[0, -1]] + np.array([-2, 2]) * valley.width
    bins = np.arange(valley.middles[1] - 20.5 * valley.width, high + valley.width, valley.width)
    bins = np.sort(np.append(bins, bins + valley.width / 2))
    counts, edges = np.histogram(valley.positions, bins[(bins >= low) & (bins <= high)])
    paths = [Path(np.column_stack([edges.repeat(2), [0, *counts.repeat(2), 0]]), INK)]
    top = 1.15 * max(counts.max(), 1)
    a, b = verdict.number(list(valley.sides)) if verdict.has_groups else (0, 0)
    colours = by_number[[a, 0, b]].tolist()
    for middle, count, colour in zip(valley.middles, valley.counts, colours, strict=True):
        left, right = middle - valley.width / 2, middle + valley.width / 2
        box = np.array([(left, 0), (left, top), (right, top), (right, 0)])
        paths.append(Path(box, colour, dashed=True, label=f"{count:.0f}", label_at=(middle, top)))
    axis = f"From group {a} to group {b}" if verdict.has_groups else "From one part to the other"
    title = "The weakest valley" if verdict.k > 2 else "The valley"
    return Scatter(
        title=f"{title if verdict.has_groups else 'The last dip tried'}, in 3 windows",
        x=Axis.around(f"{axis}, {'across the gap' if valley.moat else 'along the path'}", edges),
        y=Axis("Specimens", 0, 1.13 * top, whole=True),
        points=np.empty((0, 2)),
        paths=paths,
    )
