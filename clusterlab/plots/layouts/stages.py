"""A tree part-way through being built."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from clusterlab.plots.layouts.maps import spokes_of
from clusterlab.plots.layouts.trees import cut_colouring, dendrogram, lower_triangle
from clusterlab.plots.panels import NEUTRAL, Colouring, Matrix, Panel, Picture, Scatter
from clusterlab.prose import words
from clusterlab.trees.agglomerative import OwnRule
from clusterlab.trees.cuts import cut_into
from clusterlab.trees.hierarchy import Hierarchy

MAX_COMPARED = 6  # observations up to which the matrix before a merge fits beside the one after


def merge_stage(tree: Hierarchy, made: int, specimens: Scatter, reveal: bool) -> Picture:
    """After so many merges. `reveal` rings the cell that merges next."""
    n, groups, nodes = len(tree), tree.groups_after(made), tree.nodes_after(made)
    new = tree.first_rows[n + made - 1 : n + made] if made else ()
    current = _matrix(tree, made, "Current distances", new, reveal)
    if len(groups) == 1:
        current = replace(current, title="No distances are left")
    panels: dict[str, Panel] = {"matrix": current}
    if made and n <= MAX_COMPARED:
        # A learner's own rule goes back to the observations, and uses no cell of the old matrix.
        old = () if isinstance(tree.method, OwnRule) else tree.first_rows[tree.children[made - 1]]
        panels["before"] = _matrix(tree, made - 1, f"Before merge {made}", old, reveal=False)

    # Leaves move together only as they merge: the final order would give the answers away.
    order = np.lexsort((tree.starts[:n], tree.first_rows[nodes]))
    colours = np.where(tree.sizes > 1, tree.colours, NEUTRAL)
    growing = replace(dendrogram(tree, n - made, order=order), shown=(0, made), colours=colours)
    merged = [rows for rows in groups if len(rows) > 1]
    spokes = [spokes_of(specimens.points[rows], colours[nodes[rows[0]]]) for rows in merged]
    panels |= {"map": replace(specimens, paths=spokes), "tree": growing}
    return _stage(tree, panels, Colouring(np.zeros(n, np.intp), colours[nodes]))


def split_stage(tree: Hierarchy, made: int, specimens: Scatter, reveal: bool) -> Picture:
    """After so many splits. The matrix keeps only the distances within clusters."""
    n, d, grouping = len(tree), tree.distances, cut_colouring(cut_into(tree, made + 1))
    order = np.argsort(tree.starts[tree.nodes_after(n - 1 - made)], kind="stable")
    names, alone = words.labels(tree.names[order]), order[:, None].tolist()
    numbers = grouping.numbers[order]
    square = np.where(numbers[:, None] == numbers, d.between(order[:, None], order), np.nan)
    matrix = lower_triangle("Distances within clusters", square, names, alone, d)
    if reveal and made < n - 1:
        next_group = np.isin(order[1:], tree.rows_of(2 * n - 2 - made))
        cell = np.nanargmax(np.where(next_group[:, None], matrix.values, np.nan))
        matrix = replace(matrix, ringed=[divmod(int(cell), n - 1)])
    growing = replace(dendrogram(tree, made + 1), shown=(n - 1 - made, n - 1))
    return _stage(tree, {"matrix": matrix, "map": specimens, "tree": growing}, grouping)


def _stage(tree: Hierarchy, panels: dict[str, Panel], grouping: Colouring) -> Picture:
    under = "before" if "before" in panels else "matrix"
    grid, widths, heights = [["matrix", "tree"], ["matrix", "map"]], [1, 1], [270, 135]
    if len(tree) <= MAX_COMPARED:
        grid = [["matrix", "map", "tree"], [under, "map", "tree"]]
        widths, heights = [7, 5, 4], [150, 155]
    picture = Picture(panels=panels, grid=grid, widths=widths, heights=heights)
    return replace(picture, names=words.labels(tree.names), grouping=grouping)


def _matrix(tree: Hierarchy, made: int, title: str, worked: Iterable[int], reveal: bool) -> Matrix:
    """The distances after so many merges, marking those from the clusters in `worked` to the rest.

    A cluster is known by its first row.
    """
    groups = tree.groups_after(made)
    place = {int(rows[0]): index for index, rows in enumerate(groups)}
    square = tree.steps[made].matrix.to_numpy() if len(groups) > 1 else np.zeros((1, 1))
    most = 2 if len(tree) <= 10 else 1
    labels = [words.group_name(tree.names_of(rows), most) for rows in groups]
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
