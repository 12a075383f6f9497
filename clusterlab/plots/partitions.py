"""Laying out k-means, mixtures and scores as panels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterlab.core.arrays import Floats, Ints
from clusterlab.core.observations import Observations
from clusterlab.core.ordination import principal_axes
from clusterlab.plots.geometry import titled
from clusterlab.plots.panels import INK, Axis, Bars, Grouping, Path, Scatter


@dataclass(frozen=True)
class Plane:
    """A flat view of the variables' space, from which a dragged point can be lifted back."""

    origin: Floats
    directions: Floats  # two rows
    title: str
    axes: Sequence[str]

    @classmethod
    def through(cls, points: Observations) -> "Plane":
        p = len(points.variables)
        if p <= 2:
            axes = [*map(titled, points.variables, points.units), ""]
            return cls(np.zeros(p), np.eye(2, p), "The specimens", axes)
        scores, directions = principal_axes(points.values)
        shares = scores.var(axis=0) / (scores.var(axis=0).sum() or 1)
        axes = [f"Principal axis {axis + 1} ({shares[axis]:.0%})" for axis in (0, 1)]
        title = f"A projection: all {p} variables are clustered"
        return cls(points.values.mean(axis=0), directions[:2], title, axes)

    def project(self, values: Floats) -> Floats:
        return (values - self.origin) @ self.directions.T

    def moved(self, point: Floats, x: float, y: float) -> Floats:
        """The point that shows at (x, y), and is otherwise like `point`."""
        return point + ([x, y] - self.project(point)) @ self.directions

    def ellipse(self, mean: Floats, covariance: Floats) -> Floats:
        """The outline two standard deviations out."""
        lengths, axes = np.linalg.eigh(self.directions @ covariance @ self.directions.T)
        angles = np.linspace(0, 2 * np.pi, 61)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return self.project(mean) + 2 * circle * np.sqrt(lengths.clip(0)) @ axes.T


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


def silhouette_profile(widths: Floats, grouping: Grouping, names: Sequence[str]) -> Bars:
    rows = np.lexsort((-widths, grouping.numbers)) if len(widths) else np.empty(0, np.intp)
    return Bars(
        title="Each specimen's silhouette" if len(rows) else "Silhouettes: undefined",
        axis=Axis("Silhouette", min(0, float(widths.min(initial=0))), 1),
        labels=[f"{names[row]} ({grouping.numbers[row]})" for row in rows.tolist()],
        values=widths[rows],
        texts=[f"{width:z.2f}" for width in widths[rows]],
        colours=grouping.colours[rows].tolist(),
        rows=rows.tolist(),
    )
