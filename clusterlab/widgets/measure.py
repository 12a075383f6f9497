"""The distance view: one distance taken apart, variable by variable."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from clusterlab.arrays import Floats
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError
from clusterlab.plots.layouts.maps import specimen_scatter
from clusterlab.plots.layouts.trees import lower_triangle
from clusterlab.plots.panels import INK, Axis, Bars, Invitation, Path, Picture, Scatter, titled
from clusterlab.prose.code import Call, Namer, as_text
from clusterlab.prose.words import decimals
from clusterlab.report.source import Source
from clusterlab.tables.metrics import MetricChoice, as_shares
from clusterlab.tables.observations import Observations, Table
from clusterlab.tables.standard_code import distances_script
from clusterlab.widgets.base.widget import DistanceWidget
from clusterlab.widgets.states.scene import Scene
from clusterlab.widgets.states.tree_states import MAX_PAIRED, PairState

MAX_VARIABLES = 6  # shown singly; the rest are summed
NO_SHARES = "This distance is not known to be a sum over the variables, so it has no shares."
CONVERTED = "This metric first rescales the values, so those below are not the ones in the table."
ROUNDED = "The numbers are shown rounded, so a calculator may differ in the last place."


class DistanceView(PairState):
    def python(self, name: Namer) -> str:
        return Call("distances", keywords=self.recipe.options).result(self.table_code(name), name)

    def standard_python(self, name: Namer) -> str:
        return as_text(distances_script(self.distances, self.array_code(name)))

    def scene(self) -> Scene:
        rows, d, names, metric = self.rows, self.distances, self.source.names, self.recipe.metric
        assert d.points
        terms = totals = np.zeros(len(d.points.variables))
        if metric.terms:
            terms, totals = metric.terms(*d.points.values[list(rows)]), metric.total_terms(d.points)
        distance = f"{d.between(*rows):.{d.decimals}f}"
        alone = [[row] for row in range(len(d))]
        matrix = lower_triangle("Distances", d.square(), names, alone, d)
        working, notes = [NO_SHARES], self.notes()
        if metric.terms:
            working = self._working(d.points, terms, distance)
            notes += [CONVERTED, ROUNDED] if metric.convert else [ROUNDED]
        return Scene(
            controls=self.distance_controls(),
            picture=Picture(
                panels={
                    "matrix": replace(matrix, ringed=[(max(rows) - 1, min(rows))]),
                    "map": _triangle(d.points, rows, totals, walked=self.metric == "manhattan"),
                    "pair": _share_bars("Shares: this pair", d.points, terms),
                    "all": _share_bars("Shares: all pairs", d.points, totals),
                },
                grid=[["matrix", "map", "pair"], ["matrix", "map", "all"]],
                widths=[6, 6, 5],
                heights=[150, 150],
                names=names,
            ),
            status=f"{names[rows[0]]} to {names[rows[1]]}: {distance} {d.unit}".strip(),
            working=working,
            explanation=notes,
            hint=Invitation(
                "Click a cell of the matrix to see how that distance is calculated.",
                "select",
                otherwise="Point at a cell for its value.",
            ),
        )

    def _working(self, points: Observations, terms: Floats, distance: str) -> list[str]:
        values = points.values[list(self.rows)]
        show = f"{{:z.{decimals(np.nanmax(abs(points.values)))}f}}".format
        part = f"{{:.{max(decimals(terms.sum()), self.distances.decimals)}f}}".format
        form = self.recipe.metric.formula
        lines = [
            f"{variable}: {form.format(show(a), f'({show(b)})' if b < 0 else show(b))} = {part(term)}"
            for variable, a, b, term in zip(points.variables, *values, terms, strict=True)
        ]
        if len(lines) > MAX_VARIABLES:
            lines[MAX_VARIABLES:] = [f"the others: {part(terms[MAX_VARIABLES:].sum())}"]
        root = f", and √{part(terms.sum())} = {distance}" if self.recipe.metric.euclidean else ""
        return [*lines, f"sum = {part(terms.sum())}{root}"]


def _triangle(points: Observations, rows: tuple[int, int], totals: Floats, walked: bool) -> Scatter:
    """The pair and its two differences, on the variables that count most."""
    shown = np.sort(np.argsort(-totals.round(9), kind="stable")[:2])
    plane = np.column_stack([np.nan_to_num(points.values[:, shown]), np.zeros(len(points))])[:, :2]
    axes = [*(titled(points.variables[j], points.units[j]) for j in shown), ""]
    title = f"Only 2 of the {len(totals)} variables" if len(totals) > 2 else "The observations"
    a, b = plane[list(rows)]
    legs = Path(np.array([a, (b[0], a[1]), b]), INK, dashed=True)
    paths = [replace(legs, dashed=False)] if walked else [legs, Path(np.array([a, b]), INK)]
    return replace(specimen_scatter(title, plane, axes), paths=paths)


def _share_bars(title: str, points: Observations, terms: Floats) -> Bars:
    labels, shares = [str(name) for name in points.variables], 100 * as_shares(terms)
    if len(labels) > MAX_VARIABLES:
        ranked = np.argsort(-shares, kind="stable")
        top, rest = ranked[: MAX_VARIABLES - 1], ranked[MAX_VARIABLES - 1 :]
        labels = [*(labels[j] for j in top), f"{len(rest)} others"]
        shares = np.append(shares[top], shares[rest].sum())
    bars = Bars.of(title, Axis("Share (%)", 0, 100), labels, shares, "{:.0f}%")
    return replace(bars, colours=[0] * len(labels))


class DistanceViewWidget(DistanceWidget[DistanceView]):
    """One distance, taken apart variable by variable. `measure` makes one.

    Attributes
    ----------
    distances : Distances
    """


@with_shared_help
def measure(
    table: Table,
    *,
    metric: MetricChoice = "euclidean",
    standardize: bool = False,
    transform: str | None = None,
    pair: tuple[Hashable, Hashable] | None = None,
) -> DistanceViewWidget:
    """See how a distance is made, and each variable's share in it.

    Lesson 01 teaches it.

    Parameters
    ----------
    $table
    $recipe
    pair : (name, name), optional
        The two observations to start with. By default, the first two.

    Returns
    -------
    DistanceViewWidget
        Its `.distances` are those on screen.

    See Also
    --------
    distances : Measures the distance between every two observations.

    Examples
    --------
    >>> cl.measure([(0, 0), (3, 4), (9, 9)]).status
    '#0 to #1: 5.00'
    """
    source = Source(table, "The distance view", MAX_PAIRED)
    if source.given:
        raise InputError("Shares need the table of measurements, not their distances.")
    state = DistanceView(source=source)
    return DistanceViewWidget(
        state.set(metric=metric, standardize=standardize, transform=transform, pair=pair)
    )
