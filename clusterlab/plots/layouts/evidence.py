"""Panels for the bootstrap and the verdict."""

from dataclasses import replace

import numpy as np

from clusterlab.evidence.bootstrap import Bootstrap
from clusterlab.evidence.valleys import along
from clusterlab.evidence.verdict import Verdict
from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import FAINT, INK, Axis, Bars, Grouping, Panel, Path, Plate, Scatter
from clusterlab.prose.words import labels
from clusterlab.tables.groups import means
from clusterlab.trees.cuts import height_for_k

MOST_FLAGS = 12
MOST_BARS = 12


def bootstrap_plate(result: Bootstrap) -> Plate:
    tree, names = result.tree, labels(result.tree.names)
    n, grouping = len(tree), tree_grouping(tree, result.k)
    merges = [
        m for m in range(0 if n <= 30 else n - MOST_FLAGS, n - 1) if not np.isnan(result.support[m])
    ]
    panel = replace(
        dendrogram(tree, result.k, height_for_k(tree.levels, result.k)),
        title="How often each group recurs (%)",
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
    panels: dict[str, Panel] = {"tree": panel, "bars": bars}
    return Plate(panels=panels, grid=[list(panels)], widths=[2, 1], heights=[420], names=names)


def verdict_plate(verdict: Verdict) -> Plate:
    specimens, numbers = specimen_map(verdict.distances), verdict.numbers
    ringed = [*verdict.doubtful_rows.tolist(), *np.flatnonzero(numbers == 0).tolist()]
    title = "Map (ringed: doubtful or outlying)" if ringed else "Map"
    panels: dict[str, Panel] = {"map": replace(specimens, title=title, ringed=ringed)}
    if verdict.evidence:
        panels |= {"null": _against_null(verdict), "valley": _valley(verdict, specimens)}
    elif verdict.survival:
        shares = 100 * verdict.survival.table["sample"].to_numpy()
        panels["bars"] = Bars(
            title="Found again in resamples",
            axis=Axis("%", 0, 115),
            labels=[f"Group {group + 1}" for group in range(verdict.k)],
            values=shares,
            texts=["alone" if np.isnan(share) else f"{share:.0f}" for share in shares],
            colours=list(range(verdict.k)),
        )
    return Plate(
        panels=panels,
        grid=[list(panels)],
        widths=[4, 3, 3][: len(panels)],
        heights=[260],
        names=labels(verdict.distances.names),
        grouping=Grouping(numbers * (verdict.k > 1), numbers - 1),
    )


def _against_null(verdict: Verdict) -> Scatter:
    assert verdict.evidence
    observed, expected = 100 * verdict.evidence.observed, 100 * verdict.evidence.expected[:19]
    ks = np.arange(2.0, len(observed) + 2)
    paths = [Path(np.column_stack([ks, shares]), FAINT) for shares in expected]
    return Scatter(
        title="Yours, and 19 with no groups",
        x=Axis.around("Groups", ks, whole=True),
        y=Axis(
            "Variation left within groups (%)", 0, 1.05 * max(observed.max(), expected.max()) or 1
        ),
        points=np.column_stack([ks, observed]),
        paths=[*paths, Path(np.column_stack([ks, observed]), INK)],
        texts=[f"{k:.0f} groups: {share:.0f}%" for k, share in zip(ks, observed, strict=True)],
    )


def _valley(verdict: Verdict, specimens: Scatter) -> Scatter:
    """A histogram along the line between the two closest groups, or else the map's first axis."""
    assert verdict.distances.points
    positions, title, axis = specimens.points[verdict.kept, 0], "Any valley?", specimens.x.title
    if verdict.k > 1:
        values = verdict.distances.points.values[verdict.kept]
        centres = means(values, verdict.labels, verdict.k)
        pairs = zip(*np.triu_indices(verdict.k, 1), strict=True)
        a, b = min(
            pairs, key=lambda pair: float(np.linalg.norm(centres[pair[0]] - centres[pair[1]]))
        )
        positions = along(values[np.isin(verdict.labels, [a, b])], centres[a], centres[b])
        title, axis = "The valley", f"From group {a + 1} (at 0) to group {b + 1} (at 1)"
    counts, edges = np.histogram(positions, round(1.5 * len(positions) ** 0.5))
    outline = np.column_stack([edges.repeat(2), [0, *counts.repeat(2), 0]])
    return Scatter(
        title=title,
        x=Axis.around(axis, edges),
        y=Axis("Specimens", 0, 1.1 * counts.max(), whole=True),
        points=np.empty((0, 2)),
        paths=[Path(outline, INK)],
    )
