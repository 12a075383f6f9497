"""Panels for the bootstrap, the verdict and the multiverse."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.evidence.assess.evidence import Evidence
from clusterlab.evidence.assess.monte_carlo import MonteCarloTest
from clusterlab.evidence.assess.nesting import Division
from clusterlab.evidence.assess.valleys import Valley
from clusterlab.evidence.multiverse import Consensus
from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.layouts.trees import MAX_FLAGGED, cut_colouring, cut_dendrogram
from clusterlab.plots.panels import (
    FAINT,
    INK,
    NEUTRAL,
    Axis,
    Bars,
    Colouring,
    Invitation,
    Matrix,
    Path,
    Picture,
    Scatter,
)
from clusterlab.prose.words import labels
from clusterlab.trees.cuts import Cut

MAX_FLAGS = 12
MAX_BARS = 12
MAX_SIDE = 80  # rows of the matrix. Beyond that, neighbours in its order share one
MAX_WANDERERS = 6
TOGETHER = "together in {}% of the analyses"


def bootstrap_picture(cut: Cut, support: Floats, loyalty: Floats, resampled: str) -> Picture:
    names, grouping = labels(cut.tree.names), cut_colouring(cut)
    merges = np.flatnonzero(~np.isnan(support)).tolist()
    if len(names) > MAX_FLAGGED:
        merges = merges[-MAX_FLAGS:]
    panel = replace(
        cut_dendrogram(cut),
        title=f"How often each cluster recurs when {resampled} are resampled (%)",
        flags={merge: f"{100 * support[merge]:.0f}" for merge in merges},
    )
    loyalty = 100 * loyalty
    rows = np.argsort(loyalty, kind="stable")[:MAX_BARS].tolist()
    title, axis = "The least stable observations", Axis("Stays with its cluster (%)", 0, 115)
    bars = Bars.of(title, axis, [names[row] for row in rows], loyalty[rows], "{:.0f}")
    bars = replace(bars, colours=grouping.colours[rows].tolist())
    return Picture.row({"tree": panel, "bars": bars}, 420, widths=[2, 1], names=names)


def verdict_picture(verdict: Evidence, beside: Colouring | None = None) -> Picture:
    """Clusters that are also in the clustering `beside` take their colours from it."""
    colours = np.arange(-1, len(verdict.numbers) + verdict.k)  # for each cluster number
    if beside and verdict.has_groups:
        colours[beside.numbers] = beside.colours
    examination = verdict.examination
    in_table_order = np.argsort(verdict.sample_rows)
    numbers = verdict.numbers[verdict.sample_rows[in_table_order]]
    doubtful = np.isin(in_table_order, verdict.doubtful_rows)
    ringed = np.flatnonzero(doubtful | (numbers == 0)).tolist()
    distances = verdict.distances
    scatter = specimen_map(distances)
    title = f"{scatter.title} (rings: in doubt)" if ringed else scatter.title
    panels = {"map": replace(scatter, title=title, ringed=ringed)}
    if examination.test:
        panels["null"] = _against_null(examination.test)
    if examination.weakest_valley:
        panels["valley"] = _valley(verdict, verdict.division, colours)
    grouping = Colouring(
        numbers if verdict.has_groups else np.zeros_like(numbers), colours[numbers]
    )

    second_looks = [each for each in verdict.division.walk() if each.parts][1:]
    inner = {f"inner{i}": _valley(verdict, each, colours) for i, each in enumerate(second_looks)}
    columns = len(panels)
    cells = [*inner, *["."] * (-len(inner) % columns)]
    lower_rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    return Picture(
        panels=panels | inner,
        grid=[list(panels), *lower_rows],
        widths=[4, 3, 4][:columns],
        heights=[260, *[200] * len(lower_rows)],
        names=labels(distances.names),
        grouping=grouping,
    )


def _against_null(test: MonteCarloTest) -> Scatter:
    observed, expected = 100 * test.observed, 100 * test.expected[:19]
    ks = np.arange(2.0, len(observed) + 2)
    top = 1.05 * max(observed.max(), expected.max())
    paths = [Path(np.column_stack([ks, shares]), FAINT) for shares in expected]
    return Scatter(
        title="Your table, and some of the reference data sets",
        x=Axis.around("Clusters", ks, whole=True),
        y=Axis("Variation left within clusters (%)", 0, top or 1),
        points=np.column_stack([ks, observed]),
        paths=[*paths, Path(np.column_stack([ks, observed]), INK)],
        texts=[f"{k:.0f} clusters: {share:.0f}%" for k, share in zip(ks, observed, strict=True)],
    )


def _valley(verdict: Evidence, division: Division, by_number: Ints) -> Scatter:
    """The weakest valley of one examination: the very line-up that was judged, and its three windows."""
    assert division.examination
    valley = division.examination.weakest_valley
    assert valley
    edges = _bins(valley)
    counts = np.histogram(valley.positions, edges)[0]
    paths = [Path(np.column_stack([edges.repeat(2), [0, *counts.repeat(2), 0]]), INK)]
    top = 1.15 * max(counts.max(), 1)

    sides = [
        sorted(verdict.numbers_in(division.parts[side])) for side in valley.sides if division.parts
    ]
    colours = [by_number[side[0]] if len(side) == 1 else NEUTRAL for side in sides] or [NEUTRAL] * 2
    windows = zip(valley.middles, valley.counts, [colours[0], NEUTRAL, colours[1]], strict=True)
    for middle, count, colour in windows:
        left, right = middle - valley.width / 2, middle + valley.width / 2
        box = np.array([(left, 0), (left, top), (right, top), (right, 0)])
        paths.append(
            Path(box, int(colour), dashed=True, label=f"{count:.0f}", label_at=(middle, top))
        )

    axis = "From one part to the other"
    title = "The last place that was tested"
    if sides:
        axis = "From cluster {} to cluster {}".format(*("+".join(map(str, side)) for side in sides))
        title = "The weakest valley" if len(division.parts) > 2 else "The valley"
    if division is not verdict.division:
        title = f"Within {'+'.join(map(str, sorted(verdict.numbers_in(division))))}"
    return Scatter(
        title=title,
        x=Axis.around(axis, edges),
        y=Axis("Observations", 0, 1.13 * top, whole=True),
        points=np.empty((0, 2)),
        paths=paths,
    )


def _bins(valley: Valley) -> Floats:
    """About half a window wide, and never across a window's edge, so that the bars add up to its count."""
    half = valley.width / 2
    borders = np.unique(np.add.outer(valley.middles, [-half, half]))
    borders = np.array([borders[0] - 3 * half, *borders, borders[-1] + 3 * half])
    stretches = [
        np.linspace(start, stop, max(1, round((stop - start) / half)), endpoint=False)
        for start, stop in pairwise(borders)
    ]
    return np.append(np.concatenate(stretches), borders[-1])


def together_matrix(consensus: Consensus, names: Sequence[str]) -> Matrix:
    order = consensus.tree.order
    runs = np.array_split(order, min(len(order), MAX_SIDE))
    shares = np.array([np.isin(np.arange(len(order)), run) / len(run) for run in runs])
    members = [run.tolist() for run in runs]
    titles = [names[first] + (f" + {len(rest)}" if rest else "") for first, *rest in members]
    return Matrix(
        title="How often each pair is in the same cluster",
        values=100 * shares @ consensus.together @ shares.T,
        rows=titles,
        columns=titles,
        row_members=members,
        column_members=members,
        top=100,
        key=[(0, "never"), (100, "always")],
        meanings=(TOGETHER, TOGETHER),
        decimals=0,
    )


def wanderer_bars(consensus: Consensus, names: Sequence[str]) -> Bars:
    ranked = np.argsort(-consensus.wandering, kind="stable")[:MAX_WANDERERS]
    rows = ranked[consensus.wandering[ranked] > 0].tolist()
    title = "Observations that change cluster" if rows else "No observation changes cluster"
    axis, percents = Axis("Share of the analyses (%)", 0, 100), 100 * consensus.wandering[rows]
    bars = Bars.of(title, axis, [names[row] for row in rows], percents, "{:.0f}%")
    return replace(bars, rows=rows)


def effect_bars(consensus: Consensus) -> Bars:
    factors, effects = list(consensus.effects.index), consensus.effects.to_numpy()
    axis = Axis("Change (0: none; 1: unrelated)", 0, 1.1)
    largest = factors[0] if factors else ""
    return Bars.of("Which choice matters most", axis, factors, effects, "{:.2f}", dark=largest)


def analysis_bars(consensus: Consensus, titles: Sequence[str], chosen: str | None) -> Bars:
    ranked = consensus.ranking
    agreements = consensus.agreements[ranked]
    return Bars(
        title=Invitation("Every analysis: click one", "analysis", otherwise="Every analysis"),
        axis=Axis("Agreement with consensus", min(0, float(agreements.min())), 1),
        labels=[titles[row] for row in ranked],
        values=agreements,
        texts=[f"{agreement:z.2f}" for agreement in agreements],
        colours=[INK if titles[row] == chosen else FAINT for row in ranked],
        choices=[("analysis", titles[row]) for row in ranked],
    )
