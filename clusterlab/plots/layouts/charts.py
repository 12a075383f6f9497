"""Scores as line charts and bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.plots.panels import INK, Axis, Bars, Colouring, Path, Scatter


def line_chart(
    title: str,
    axes: tuple[str, str],
    xs: Ints,
    values: Floats,
    texts: Sequence[str],
    setting: str,
    current: Any,
    shown: int | None = None,
) -> Scatter:
    """Values against a setting, which a click on a point chooses. Only finite ones are drawn."""
    finite = np.isfinite(values)
    drawn = np.flatnonzero(finite[:shown])
    points = np.column_stack([xs[drawn], values[drawn]])
    return Scatter(
        title=title,
        x=Axis.around(axes[0], xs.astype(float), whole=True),
        y=Axis.around(axes[1], values[finite]),
        points=points,
        paths=[Path(points, INK)],
        texts=[texts[i] for i in drawn.tolist()],
        choices=[(setting, int(x)) for x in xs[drawn]],
        ringed=np.flatnonzero(xs[drawn] == current).tolist(),
    )


def silhouette_profile(widths: Floats, grouping: Colouring, names: Sequence[str]) -> Bars:
    rows = np.lexsort((-widths, grouping.numbers)) if len(widths) else np.empty(0, np.intp)
    rows = rows[np.isfinite(widths[rows])]  # a specimen in no group has none
    return Bars(
        title="Each specimen's silhouette" if len(rows) else "Silhouettes: undefined",
        axis=Axis("Silhouette", min(0, float(widths[rows].min(initial=0))), 1),
        labels=[f"{names[row]} ({grouping.numbers[row]})" for row in rows.tolist()],
        values=widths[rows],
        texts=[f"{width:z.2f}" for width in widths[rows]],
        colours=grouping.colours[rows].tolist(),
        rows=rows.tolist(),
    )
