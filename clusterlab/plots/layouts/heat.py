"""The table as a heat map under its tree, and each group's means beside it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from clusterlab.arrays import Ints
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import Matrix, Plate, Scatter, titled
from clusterlab.prose.words import labels
from clusterlab.tables.distances import Distances
from clusterlab.tables.groups import members
from clusterlab.tables.observations import bare, text_columns
from clusterlab.tables.profiles import indicators
from clusterlab.trees.methods import linkage
from clusterlab.trees.tree import Tree

MOST_VARIABLES = 36
TOP = 2.5  # the darkest shade
MARGIN = 130  # pixels for the variables' names


def heat_matrices(table: pd.DataFrame, tree: Tree, k: int, line: float) -> tuple[Matrix, Matrix]:
    """The values, with the specimens in the tree's order, and each group's means."""
    groups, names = tree_grouping(tree, k, line).numbers, labels(tree.names)
    recipe = tree.distances.recipe
    numbers = bare(table).loc[:, ~text_columns(table)].astype(float)
    counts = bool(recipe and recipe.for_counts)
    if counts:  # on one scale, by roots so that the rare still show
        most = numbers.max().max()
        scores, worth = TOP * (numbers / most) ** 0.5, indicators(numbers, groups).value
        key, title = [(0, "0"), (TOP / 2, f"{most / 4:.3g}"), (TOP, f"{most:.3g}")], "Amounts"
    else:
        scores = (numbers - numbers.mean()) / numbers.std().replace(0, 1)
        worth = scores.groupby(groups).transform("mean").var().fillna(0)
        key, title = [(-TOP, f"−{TOP} SD"), (0, "mean"), (TOP, f"+{TOP} SD")], "Values"
    shown = np.sort(np.argsort(-worth.to_numpy(), kind="stable")[:MOST_VARIABLES])
    shown = shown[_alike_together(scores.iloc[:, shown])]
    numbers, scores = numbers.iloc[:, shown], scores.iloc[:, shown]
    means, mean_scores = numbers.groupby(groups).mean(), scores.groupby(groups).mean()
    if counts:
        mean_scores = TOP * (means / most) ** 0.5
        numbers, scores, means, mean_scores = (
            each.where(each > 0) for each in (numbers, scores, means, mean_scores)
        )
    if len(shown) < len(worth):
        title += f" of the {len(shown)} that best mark the groups, out of {len(worth)}"
    units = table.attrs.get("units", {})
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
        title="Each group's means",
        rows=labels(numbers.columns),
        values=means.to_numpy().T,
        shades=mean_scores.to_numpy().T,
        columns=[f"Group {number}" if number else "None" for number in means.index],
        column_members=[rows.tolist() for rows in members(groups)],
        key=(),
        margins=None,
    )


def _alike_together(scores: pd.DataFrame) -> Ints:
    """The variables in the order of their own tree: UPGMA on how alike their ups and downs are."""
    if scores.shape[1] < 3:
        return np.arange(scores.shape[1])
    shapes = ((scores - scores.mean()) / scores.std().replace(0, 1)).fillna(0).to_numpy().T
    return linkage(Distances(pdist(shapes), pd.RangeIndex(len(shapes)))).order


def heat_for_print(table: pd.DataFrame, tree: Tree, k: int, line: float) -> Plate:
    """With no tree above it, the groups are ruled off and numbered."""
    heat, _ = heat_matrices(table, tree, k, line)
    groups = tree_grouping(tree, k, line).numbers[tree.order]
    borders = [0, *(np.flatnonzero(np.diff(groups)) + 1).tolist(), len(tree)]
    sections = [
        (start, stop, str(groups[start]) if stop - start > len(tree) / 60 else "")
        for start, stop in pairwise(borders)
        if groups[start]
    ]
    heat = replace(heat, sections=sections, margins=None)
    return Plate.row({"heat": heat}, 130 + 13 * max(4, len(heat.rows)))


def heat_plate(table: pd.DataFrame, tree: Tree, k: int, line: float, specimens: Scatter) -> Plate:
    heat, means = heat_matrices(table, tree, k, line)
    above = replace(dendrogram(tree, k, line), root="top", margin=MARGIN)
    return Plate(
        panels={"tree": above, "heat": heat, "means": means, "map": specimens},
        grid=[["tree", "map"], ["heat", "means"]],
        widths=[2, 1],
        heights=[265, min(500, 75 + 15 * max(4, len(heat.rows)))],
        names=labels(tree.names),
        grouping=tree_grouping(tree, k, line),
    )
