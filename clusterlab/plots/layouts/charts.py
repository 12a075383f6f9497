"""Scores as line charts and bars."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from clusterlab.arrays import Floats, Ints
from clusterlab.plots.layouts.printing import shortened
from clusterlab.plots.panels import INK, NEUTRAL, Axis, Bars, Colouring, Path, Picture, Scatter
from clusterlab.prose.words import count, labels, rounded, significant
from clusterlab.tables.distances import Distances

MAX_RELATIVE_DISTANCE = 2.5  # times the mean. Few pairs are farther apart
BINS = 50
MAX_SHARES = 12  # variables


def line_chart(
    title: str,
    axes: tuple[str, str],
    xs: Ints,
    values: Floats,
    texts: Sequence[str],
    setting: str,
    current: int | None,
    shown: int | None = None,
) -> Scatter:
    """Values against a setting, which a click on a point chooses. Only finite ones are drawn."""
    finite = np.isfinite(values)
    drawn = np.flatnonzero(finite[:shown])
    points = np.column_stack([xs[drawn], values[drawn]])
    return Scatter(
        title=title,
        x=Axis.around(axes[0], np.append(xs, xs[:1] + 1.0), whole=True),
        y=Axis.around(axes[1], values[finite]),
        points=points,
        paths=[Path(points, INK)],
        texts=[texts[i] for i in drawn.tolist()],
        choices=[(setting, int(x)) for x in xs[drawn]],
        ringed=np.flatnonzero(xs[drawn] == current).tolist(),
    )


def elbow_plot(sums: pd.Series, current: int) -> Scatter:
    texts = [f"WCSS for {count(k, 'cluster')}: {significant(sums[k])}" for k in sums.index]
    axes, ks = ("Clusters", "WCSS"), sums.index.to_numpy()
    return line_chart("Elbow plot", axes, ks, sums.to_numpy(), texts, "k", current)


def index_plot(name: str, scores: pd.Series, current: int) -> Scatter:
    title = f"{name}: best at {scores.idxmax()}" if scores.notna().any() else name
    texts = [f"{name} for {k} clusters: {rounded(score)}" for k, score in scores.items()]
    axes, ks = ("Clusters", "Index"), scores.index.to_numpy()
    return line_chart(title, axes, ks, scores.to_numpy(), texts, "k", current)


def silhouette_profile(widths: Floats, grouping: Colouring, names: Sequence[str]) -> Bars:
    rows = np.lexsort((-widths, grouping.numbers)) if len(widths) else np.empty(0, np.intp)
    rows = rows[np.isfinite(widths[rows])]  # an observation in no cluster has none
    return Bars(
        title="Each observation's silhouette" if len(rows) else "Silhouettes: undefined",
        axis=Axis("Silhouette", min(0, float(widths[rows].min(initial=0))), 1),
        labels=[f"{names[row]} ({grouping.numbers[row]})" for row in rows.tolist()],
        values=widths[rows],
        texts=[f"{width:z.2f}" for width in widths[rows]],
        colours=grouping.colours[rows].tolist(),
        rows=rows.tolist(),
    )


def share_bars(shares: pd.Series) -> Bars:
    """The variables with the largest shares of the variance."""
    largest = 100 * shares.nlargest(MAX_SHARES)
    names = [shortened(name) for name in labels(largest.index)]
    title, axis = "Each variable's share of the variance", Axis("Share (%)", 0, 115)
    return Bars.of(title, axis, names, largest.to_numpy(), "{:.0f}%")


def gap_picture(curve: pd.DataFrame, k: int) -> Picture:
    """The table's curve under that of the reference data sets, and the gap between them."""
    ks, texts = curve.index.to_numpy(), [""] * len(curve)
    own, reference, gaps, errors = curve.to_numpy().T
    title = "The table (solid) and the reference data sets (dashed)"
    sums = line_chart(title, ("Clusters", "log WCSS"), ks, own, texts, "k", None)
    dashed = Path(np.column_stack([ks, reference]), NEUTRAL, dashed=True)
    both = Axis.around("log WCSS", np.append(own, reference))
    sums = replace(sums, paths=[*sums.paths, dashed], y=both)

    gap = line_chart("The gap, ± 1 standard error", ("Clusters", "Gap"), ks, gaps, texts, "k", k)
    ends = np.column_stack([gaps - errors, gaps + errors])
    bars = [Path(np.column_stack([[x, x], ys]), NEUTRAL) for x, ys in zip(ks, ends, strict=True)]
    gap = replace(gap, paths=[*gap.paths, *bars], y=Axis.around("Gap", ends))
    return Picture.row({"sums": sums, "gap": gap}, 260)


def distance_histograms(d: Distances, known: Ints) -> Scatter:
    """Pairs in one known group, and pairs in two. The axis is fixed, so that narrowing shows."""
    relative = d.condensed / (d.condensed.mean() or 1)
    is_same = squareform(known[:, None] == known, checks=False)
    edges = np.linspace(0, MAX_RELATIVE_DISTANCE, BINS + 1)
    middles = (edges[:-1] + edges[1:]) / 2
    paths = []
    for pairs, dashed in [(is_same, False), (~is_same, True)]:
        percents = 100 * np.histogram(relative[pairs], edges)[0] / max(pairs.sum(), 1)
        paths.append(Path(np.column_stack([middles, percents]), INK, dashed))
    highest = max(path.points[:, 1].max() for path in paths)
    return Scatter(
        title="Distances within (solid) and between (dashed) known groups",
        x=Axis("Distance, as a multiple of the mean distance", 0, MAX_RELATIVE_DISTANCE),
        y=Axis("Pairs (%)", 0, 1.15 * highest or 1),
        points=np.empty((0, 2)),
        paths=paths,
    )
