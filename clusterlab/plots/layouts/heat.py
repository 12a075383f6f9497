"""The table as a heat map under its tree, and each cluster's means beside it."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from clusterlab.arrays import Ints
from clusterlab.plots.layouts.printing import name_length, shortened
from clusterlab.plots.panels import PIXELS_AN_INCH, Colouring, Matrix, Picture, titled
from clusterlab.prose.words import labels
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import as_groups, members
from clusterlab.tables.observations import text_columns, without_attrs
from clusterlab.tables.profiles import indicators
from clusterlab.tables.transforms import z_scores
from clusterlab.tables.variables import units_of
from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.hierarchy import Hierarchy

MAX_VARIABLES = 36
TOP = 2.5  # the darkest shade
STEEPNESS = 4  # above a quarter of the usual amount, shades go by ratios
MIN_KEY_GAP = 0.15 * TOP  # between two labels on the colour bar, or they would touch
MARGIN = 130  # pixels for the variables' names

Amounts = TypeVar("Amounts", float, pd.DataFrame)


def heat_matrices(
    table: pd.DataFrame, tree: Hierarchy, colouring: Colouring, counts: bool
) -> tuple[Matrix, Matrix]:
    """The values, with the observations in the tree's order, and each cluster's means."""
    groups, names = colouring.numbers, labels(tree.names)
    numbers = without_attrs(table).loc[:, ~text_columns(table)].astype(float)
    if counts:  # on one scale, by logarithms, so that one great count does not blank the rest
        most = numbers.max().max()
        unit = float(np.nanmedian(numbers.where(numbers > 0)))
        shade = partial(_shade_of_amount, unit=unit, most=most)
        scores, worth = shade(numbers), indicators(numbers, as_groups(groups, numbers.index)).value
        has_room = MIN_KEY_GAP <= shade(unit) <= TOP - MIN_KEY_GAP
        marked = (0, unit, most) if has_room else (0, most)
        key, title = [(float(shade(each)), f"{each:.3g}") for each in marked], "Amounts"
    else:
        scores = pd.DataFrame(z_scores(numbers.to_numpy()), numbers.index, numbers.columns)
        worth = scores.groupby(groups).transform("mean").var().fillna(0)
        key, title = [(-TOP, f"−{TOP} SD"), (0, "mean"), (TOP, f"+{TOP} SD")], "Values"
    shown = np.sort(np.argsort(-worth.to_numpy(), kind="stable")[:MAX_VARIABLES])
    shown = shown[_alike_together(scores.iloc[:, shown])]
    numbers, scores = numbers.iloc[:, shown], scores.iloc[:, shown]
    means, mean_scores = numbers.groupby(groups).mean(), scores.groupby(groups).mean()
    if counts:
        mean_scores = shade(means)
        numbers, scores, means, mean_scores = (
            each.where(each > 0) for each in (numbers, scores, means, mean_scores)
        )
    if len(shown) < len(worth):
        title += f" of the {len(shown)} that best mark the clusters, out of {len(worth)}"
    units = units_of(table)
    heat = Matrix(
        title=f"{title} (blank: absent)" if counts else title,
        values=numbers.to_numpy()[tree.order].T,
        shades=scores.to_numpy()[tree.order].T,
        rows=[titled(name, units.get(name, "")) for name in numbers],
        columns=[names[row] for row in tree.order.tolist()],
        row_members=[[]] * len(shown),
        column_members=tree.order[:, None].tolist(),
        top=TOP,
        key=key,
        margins=(MARGIN, 56),
    )
    return heat, replace(
        heat,
        title="Each cluster's means",
        rows=labels(numbers.columns),
        values=means.to_numpy().T,
        shades=mean_scores.to_numpy().T,
        columns=[f"Cluster {number}" if number else "None" for number in means.index],
        column_members=[rows.tolist() for rows in members(groups)],
        key=(),
        margins=None,
    )


def _shade_of_amount(amount: Amounts, unit: float, most: float) -> Amounts:
    """`unit` is a usual amount, which gets a shade that can be seen."""
    return TOP * np.log1p(STEEPNESS * amount / unit) / np.log1p(STEEPNESS * most / unit)


def _alike_together(scores: pd.DataFrame) -> Ints:
    """The variables in the order of their own tree: UPGMA on how alike their ups and downs are."""
    if scores.shape[1] < 3:
        return np.arange(scores.shape[1])
    shapes = np.nan_to_num(z_scores(scores.to_numpy())).T
    return LINKAGES["average"].build(Distances(pdist(shapes), pd.RangeIndex(len(shapes)))).order


def heat_for_print(heat: Matrix, groups: Ints) -> Picture:
    """With no tree above it, each cluster's observations are put together, ruled off and numbered."""
    in_tree_order = groups[np.ravel(heat.column_members)]
    columns = np.argsort(in_tree_order, kind="stable")
    groups = in_tree_order[columns]
    borders = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(groups)]
    sections = [
        (start, stop, str(groups[start]) if stop - start > len(groups) / 60 else "")
        for start, stop in pairwise(borders)
        if groups[start]
    ]
    assert heat.shades is not None
    heat = replace(
        heat,
        values=heat.values[:, columns],
        shades=heat.shades[:, columns],
        rows=[shortened(name) for name in heat.rows],
        columns=[shortened(heat.columns[column]) for column in columns],
        sections=sections,
        margins=None,
    )
    for_names = int(PIXELS_AN_INCH * name_length(heat.columns))
    return Picture.row({"heat": heat}, 110 + for_names + 13 * max(4, len(heat.rows)))
