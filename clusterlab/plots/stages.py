"""A tree part-way through being built."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from clusterlab.core.tree import Tree
from clusterlab.core.words import group_name
from clusterlab.plots.geometry import dendrogram, lower_triangle, node_colours
from clusterlab.plots.panels import NEUTRAL, Grouping, Matrix, Panel, Path, Plate, Scatter

MOST_COMPARED = 6  # specimens up to which the matrix before a merge fits beside the one after


def merge_stage(tree: Tree, made: int, specimens: Scatter, reveal: bool) -> Plate:
    """After so many merges. `reveal` rings the cell that merges next."""
    n, groups, nodes = len(tree), tree.groups_after(made), tree.nodes_after(made)
    new = tree.first_rows[n + made - 1 : n + made] if made else ()
    panels: dict[str, Panel] = {"matrix": _matrix(tree, made, "Current distances", new, reveal)}
    if made and n <= MOST_COMPARED:
        old = tree.first_rows[tree.children[made - 1]]
        panels["before"] = _matrix(tree, made - 1, f"Before merge {made}", old, reveal=False)

    # Leaves move together only as they merge: the final order would give the answers away.
    order = np.lexsort((tree.starts[:n], tree.first_rows[nodes]))
    colours = np.where(tree.sizes > 1, node_colours(tree), NEUTRAL)
    growing = replace(dendrogram(tree, n - made, order=order), shown=(0, made), colours=colours)
    spokes = [
        Path(np.array([specimens.points[rows].mean(axis=0), point]), colours[nodes[rows[0]]])
        for rows in groups
        for point in specimens.points[rows]
        if len(rows) > 1
    ]
    panels |= {"map": replace(specimens, paths=spokes), "tree": growing}
    small = [["matrix", "map", "tree"], ["before" if made else "matrix", "map", "tree"]]
    return Plate(
        panels=panels,
        grid=small if n <= MOST_COMPARED else [["matrix", "tree"], ["matrix", "map"]],
        widths=[7, 5, 4] if n <= MOST_COMPARED else [1, 1],
        heights=[150, 155] if n <= MOST_COMPARED else [270, 135],
        names=[str(name) for name in tree.names],
        grouping=Grouping(np.zeros(n, np.intp), colours[nodes]),
    )


def _matrix(tree: Tree, made: int, title: str, worked: Iterable[int], reveal: bool) -> Matrix:
    """The distances after so many merges, marking those from the groups in `worked` to the rest.

    A group is known by its first row.
    """
    groups = tree.groups_after(made)
    place = {int(rows[0]): index for index, rows in enumerate(groups)}
    square = (tree.steps[made - 1].next_matrix if made else tree.steps[0].matrix).to_numpy()
    labels = [group_name(tree.names_of(rows), most=2 if len(tree) <= 10 else 1) for rows in groups]
    matrix = lower_triangle(title, square, labels, [g.tolist() for g in groups], tree.distances)

    def cell(a: int, b: int) -> tuple[int, int]:
        return max(place[a], place[b]) - 1, min(place[a], place[b])

    inside = set(worked)
    following = tree.first_rows[tree.children[made : made + 1]] if reveal else ()
    return replace(
        matrix,
        worked=[cell(a, b) for a in inside for b in place.keys() - inside],
        ringed=[cell(a, b) for a, b in following],
    )
