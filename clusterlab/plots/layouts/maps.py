"""Observations as points on a plane."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError
from clusterlab.plots.panels import (
    INK,
    NEUTRAL,
    UNTITLED,
    Axis,
    Colouring,
    Known,
    Path,
    Picture,
    Scatter,
    titled,
)
from clusterlab.prose.words import decimals, labels
from clusterlab.tables.distances import Distances, euclidean_points
from clusterlab.tables.groups import Groups, aligned, in_a_group, matched
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import Observations, text_columns
from clusterlab.tables.ordination import Ordination, first_two_axes, principal_axes
from clusterlab.tables.recipe import Points, ranked
from clusterlab.tables.transforms import z_scores

PCA, PCOA = ("PCA plot", "PC"), ("Principal coordinates", "PCo")  # a title, and an axis
MAX_KNOWN = 12  # kinds that shapes can tell apart
MAX_ARROWS = 8  # more would hide the observations
ARROW_REACH = 0.75  # of the way to the furthest observation
MAX_NAMED = 10  # observations up to which a map names its points


def specimen_scatter(title: str, points: Floats, axes: Sequence[str]) -> Scatter:
    return Scatter(
        title=title,
        x=Axis.around(axes[0], points[:, 0]),
        y=Axis.around(axes[1], points[:, 1]) if axes[1] else Axis(axes[1], 0, 0),
        points=points,
        first=np.arange(len(points)),
        named=len(points) <= MAX_NAMED,
        equal=True,
        decimals=decimals(abs(points).max(initial=0)),
    )


def spokes_of(points: Floats, colour: int, hub: Floats | None = None) -> Path:
    """One line, out to each point and back to the hub (by default, their mean)."""
    ends = np.repeat(points, 2, axis=0)
    ends[::2] = points.mean(axis=0) if hub is None else hub
    return Path(ends, colour)


def specimen_map(d: Distances) -> Scatter:
    """The variables themselves if two are all there is; otherwise principal coordinates."""
    if d.points and d.points.values.shape[1] <= 2 and euclidean_points(d):
        axes = [*map(titled, d.points.variables, d.points.units), ""]
        points = np.column_stack([d.points.values, np.zeros(len(d))])[:, :2]
        return specimen_scatter("The observations", points, axes)
    points, shares = first_two_axes(d)
    percents = [*(f"{share:.0%}" for share in shares), "", ""]
    title, axis = PCA if euclidean_points(d) else PCOA
    axes = [
        titled(f"{axis} {a + 1}", ", ".join(filter(None, [d.unit, percents[a]]))) for a in (0, 1)
    ]
    return specimen_scatter(title, points, axes)


def known_groups(known: Groups | None, names: pd.Index, coloured: bool = True) -> Known | None:
    if known is None:
        return None
    column = matched(known, names)
    codes, kinds = pd.factorize(column, use_na_sentinel=False)
    if len(kinds) > MAX_KNOWN:
        raise InputError(
            f"A figure can tell {MAX_KNOWN} known groups apart, and there are {len(kinds)}."
        )
    texts = ["(blank)" if pd.isna(kind) else str(kind) for kind in kinds]
    return Known(texts, codes, coloured, str(column.name or UNTITLED))


def colouring_of(groups: Groups, names: pd.Index) -> Colouring:
    """Clusters that are numbered from 1 keep their numbers, and any colours that they have had."""
    series = aligned(groups, names)
    clustered = in_a_group(series, names)
    found = series.to_numpy()[clustered]
    from_one = found.dtype.kind in "iu" and ((found >= 1) & (found <= len(names))).all()
    numbers = np.zeros(len(names), np.intp)
    numbers[clustered] = (
        found if from_one else 1 + pd.factorize(found, sort=found.dtype.kind in "iu")[0]
    )
    colours = list(series.attrs.get("colours", ()))
    colours += range(len(colours), numbers.max())
    return Colouring(numbers, np.array([NEUTRAL, *colours])[numbers])


def ordination_picture(
    result: Ordination, groups: Groups | None, known: Groups | None, arrows: bool = False
) -> Picture:
    points, shares = result.coordinates.to_numpy()[:, :2], [*result.shares, 0, 0]
    points = np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
    metric = result.points.recipe.metric if result.points else None
    title, name = PCA if metric and metric.euclidean else PCOA
    axes = [f"{name} {axis + 1} ({shares[axis]:.0%})" for axis in (0, 1)]
    panel = specimen_scatter(
        f"{title} of {metric.title} distances" if metric else title, points, axes
    )
    if arrows:
        panel = with_arrows(panel, result.points)
    colouring = None if groups is None else colouring_of(groups, result.names)
    shapes = known_groups(known, result.names, coloured=groups is None)
    return Picture.row(
        {"map": panel}, 360, names=labels(result.names), grouping=colouring, known=shapes
    )


def with_arrows(panel: Scatter, points: Points | None) -> Scatter:
    """Each points the way that its variable rises fastest. It is long if the map shows it well."""
    if points is None:
        raise InputError("Arrows need the table of measurements, not their distances.")
    variables = pd.DataFrame(points.values)
    raw = points.raw
    if isinstance(raw, pd.DataFrame):  # a kind, such as a colour, does not rise in any direction
        variables = variables.loc[:, ~text_columns(ranked(raw))]
    scores = np.nan_to_num(z_scores(variables.to_numpy()))
    centre = panel.points.mean(axis=0)
    slopes = np.linalg.lstsq(panel.points - centre, scores, rcond=None)[0]
    fits = ((panel.points - centre) @ slopes).std(axis=0, ddof=1)  # each variable's correlation
    directions = slopes / np.linalg.norm(slopes, axis=0).clip(1e-300)
    reach = ARROW_REACH * np.linalg.norm(panel.points - centre, axis=1).max()

    best = [j for j in np.argsort(-fits, kind="stable")[:MAX_ARROWS] if fits[j] > 0]
    tips = centre + reach * (directions * fits).T[best]
    names = labels(points.variables[variables.columns[best]])
    arrows = [
        Path(np.array([centre, tip]), INK, label=name, arrow=True)
        for tip, name in zip(tips, names, strict=True)
    ]
    shown = np.vstack([panel.points, tips])
    x, y = Axis.around(panel.x.title, shown[:, 0]), Axis.around(panel.y.title, shown[:, 1])
    return replace(panel, paths=arrows, x=x, y=y)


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
            return cls(np.zeros(p), np.eye(2, p), "The observations", axes)
        scores, directions = principal_axes(points.values)
        shares = as_shares(scores.var(axis=0))
        axes = [f"PC {axis + 1} ({shares[axis]:.0%})" for axis in (0, 1)]
        title = f"PCA plot (all {p} variables are clustered)"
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


def steadied(scatter: Scatter, original: Floats | None, shown: Floats) -> Scatter:
    """Axes that keep their middle, so that the map does not slide under the pointer."""

    def axis(old: Axis, column: int) -> Axis:
        base = old if original is None else Axis.around(old.title, original[:, column])
        middle = (base.low + base.high) / 2
        half = max(base.high - middle, float(abs(shown[:, column] - middle).max(initial=0)))
        return Axis(old.title, middle - half, middle + half)

    y = axis(scatter.y, 1) if scatter.y.title else scatter.y
    return replace(scatter, x=axis(scatter.x, 0), y=y)
