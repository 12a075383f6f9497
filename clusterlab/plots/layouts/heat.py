"""The table as a heat map under its tree, and each group's means beside it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clusterlab.plots.layouts.maps import specimen_map
from clusterlab.plots.layouts.trees import dendrogram, tree_grouping
from clusterlab.plots.panels import Matrix, Plate, Scatter, titled
from clusterlab.prose.words import labels
from clusterlab.tables.groups import members
from clusterlab.tables.observations import bare, text_columns
from clusterlab.trees.tree import Tree

MOST_VARIABLES = 30
MARGIN = 130  # pixels for the variables' names


def heat_plate(
    table: pd.DataFrame,
    tree: Tree,
    k: int,
    line: float,
    specimens: Scatter | None,
    live: bool = True,
) -> Plate:
    grouping, names = tree_grouping(tree, k, line), labels(tree.names)
    numbers = bare(table).loc[:, ~text_columns(table)].astype(float)
    scores = (numbers - numbers.mean()) / numbers.std().replace(0, 1)
    contrast = scores.groupby(grouping.numbers).transform("mean").var().fillna(0).to_numpy()
    shown = np.sort(np.argsort(-contrast, kind="stable")[:MOST_VARIABLES])
    numbers, scores = numbers.iloc[:, shown], scores.iloc[:, shown]
    units = table.attrs.get("units", {})
    part = f" (the {len(shown)} that differ most)" if len(shown) < len(contrast) else ""
    heat = Matrix(
        title=f"Values{part}: blue above the mean, orange below",
        values=numbers.to_numpy()[tree.order].T,
        shades=scores.to_numpy()[tree.order].T,
        rows=[titled(name, units.get(name, "")) for name in numbers],
        columns=[names[row] for row in tree.order.tolist()],
        row_members=[[]] * len(shown),
        column_members=tree.order[:, None].tolist(),
        top=2.5,
        margins=(MARGIN, 56 if live else 6),
    )
    means = replace(
        heat,
        title="Each group's means",
        rows=labels(numbers.columns),
        values=numbers.groupby(grouping.numbers).mean().to_numpy().T,
        shades=scores.groupby(grouping.numbers).mean().to_numpy().T,
        columns=[f"Group {number}" if number else "None" for number in np.unique(grouping.numbers)],
        column_members=[rows.tolist() for rows in members(grouping.numbers)],
        margins=None,
    )
    return Plate(
        panels={
            "tree": replace(dendrogram(tree, k, line), root="top", margin=MARGIN),
            "heat": heat,
            "means": means,
            "map": specimens or specimen_map(tree.distances),
        },
        grid=[["tree", "map"], ["heat", "means"]],
        widths=[2, 1],
        heights=[265, min(420, 75 + 15 * max(4, len(shown)))],
        names=names,
        grouping=grouping,
    )
