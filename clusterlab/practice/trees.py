"""Problems on building, cutting and reading a dendrogram."""

from itertools import combinations, pairwise
from random import Random

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

import clusterlab as cl
from clusterlab.practice.problem import (
    Part,
    Problem,
    as_sets,
    equation,
    letters,
    names,
    require,
    written,
)
from clusterlab.trees.tree import Tree

WARDS_FORMULA = (
    "When clusters P and Q merge, the distance from the new cluster to another cluster R is\n"
    "√(((p + r) × d(P, R)² + (q + r) × d(Q, R)² − r × d(P, Q)²) / (p + q + r)),\n"
    "where p, q and r are the numbers of observations in the three clusters."
)
NAMES = {
    "single": "single linkage",
    "complete": "complete linkage",
    "average": "average linkage (UPGMA)",
    "ward": "Ward's linkage",
}
UPDATES = {
    "single": "The new cluster's distance is the smaller of the two old distances.",
    "complete": "The new cluster's distance is the larger of the two old distances.",
    "average": "Multiply each old distance by its cluster's size, and divide by the total size.",
    "ward": "Then use the formula to find the new cluster's distances.",
}
MATRIX = "The matrix gives the distances between the observations."


def _matrix(random: Random, rows: int, method: str) -> pd.DataFrame:
    """Whole numbers that all differ, and that real observations could have."""
    variables = 1 if method == "ward" else 2  # on a line, Manhattan distances are also Euclidean
    while True:
        points = [
            [random.randint(0, 24 // variables) for _ in range(variables)] for _ in range(rows)
        ]
        pairs = [np.abs(np.subtract(a, b)).sum() for a, b in combinations(points, 2)]
        if 0 not in pairs and len(set(pairs)) == len(pairs):
            return pd.DataFrame(squareform(pairs), names(rows), names(rows))


def _tree(matrix: pd.DataFrame, method: str) -> Tree:
    tree = cl.linkage(cl.Distances.from_square(matrix), method)
    require(not any(step.tied for step in tree.steps))
    require(np.diff(tree.heights).min() > 0.1)  # so that rounding cannot change their order
    return tree


def linkage(method: str, random: Random) -> Problem:
    matrix = _matrix(random, 4 if method == "ward" else 5, method)
    require(matrix.to_numpy().max() > 10)  # or the steps would show three decimal places
    tree = _tree(matrix, method)
    working = [f"Always merge the two closest clusters. {UPDATES[method]}"]
    for number, step in enumerate(tree.steps, 1):
        updates = getattr(step, "arithmetic", ())
        require(all(update.is_exact for update in updates))
        merging = as_sets(step.left, step.right)
        working.append(f"Merge {number}: {merging}, at height {written(step.height)}")
        new = as_sets(step.left + step.right)
        working += [f"From {new} to {as_sets(each.other)}: {each.working}" for each in updates]

    heights = {f"height {i}": height for i, height in enumerate(tree.heights, 1)}
    last = tree.steps[-1]
    with_a = letters(last.left if "A" in last.left else last.right)
    parts = [
        Part("Find the height of each merge, in order, and draw the dendrogram.", heights, working),
        Part(
            "Cut the dendrogram into two clusters. Which observations are in A's cluster, including A?",
            {"observations": with_a},
            [f"Undo the last merge. That leaves {as_sets(last.left, last.right)}."],
        ),
    ]
    given = f"{MATRIX} Cluster them by {NAMES[method]}."
    if method == "ward":
        given += f" {WARDS_FORMULA}"
    title = NAMES[method][0].upper() + NAMES[method][1:]
    return Problem(title, "02", given, parts, matrix, solved_tree=tree)


def dendrogram(random: Random) -> Problem:
    # Under single linkage, the steps between points on a line are the heights of the merges.
    places = np.cumsum([0, *random.sample(range(1, 15), 6)])
    table = pd.DataFrame({"x": random.sample(places.tolist(), len(places))}, names(len(places)))
    tree = cl.linkage(table, "single")
    return Problem(
        "Reading and cutting a dendrogram",
        "03",
        "Every merge in this dendrogram is at a whole-number height.",
        [_cut(tree, random), _greatest_gap(tree)],
        tree=tree,
    )


def _cut(tree: Tree, random: Random) -> Part:
    height = random.choice(tree.heights[2:-1].tolist()) + 0.5
    clusters = tree.cut(height=height)
    members = [each.index for _, each in clusters.groupby(clusters)]
    require(len(members[0]) > 1)
    return Part(
        f"Cut it at height {height}. How many clusters are there? "
        "Which observations are in A's cluster, including A?",
        {"clusters": len(members), "observations": letters(members[0])},
        [f"Keep only the merges below {height}. The clusters are {as_sets(*members)}."],
    )


def _greatest_gap(tree: Tree) -> Part:
    heights, gaps = tree.heights, np.diff(tree.heights)
    require((gaps == gaps.max()).sum() == 1)
    k = int(tree.cut(rule="greatest_gap").max())
    working = [
        equation(
            f"The gap in which a cut gives {len(heights) - i} clusters",
            f"{high:g} − {low:g}",
            high - low,
        )
        for i, (low, high) in enumerate(pairwise(heights))
    ]
    return Part(
        "Find the greatest gap in height between one merge and the next. "
        "How many clusters do you get if you cut there?",
        {"clusters": k},
        [*working, f"The greatest gap is {written(gaps.max())}, and it gives {k} clusters."],
    )


def cophenetic(random: Random) -> Problem:
    matrix = _matrix(random, 4, "complete")
    require(matrix.to_numpy().max() <= 16)  # so that every height can be read from the axis
    tree = _tree(matrix, "complete")
    heights = dict(zip(combinations(matrix.index, 2), tree.cophenetic().condensed, strict=True))
    errors = {(a, b): height - matrix[a][b] for (a, b), height in heights.items()}
    worst, runner_up = sorted(errors, key=lambda pair: errors[pair], reverse=True)[:2]
    require(errors[worst] > errors[runner_up])
    parts = [
        Part(
            "Find the cophenetic distance of each pair.",
            {f"{a} and {b}": height for (a, b), height in heights.items()},
            [f"{a} and {b} first join at height {h:g}." for (a, b), h in heights.items()],
        ),
        Part(
            "Which pair has the largest difference between its cophenetic distance and its "
            "distance in the matrix? How large is that difference?",
            {"pair": letters(worst), "difference": errors[worst]},
            [
                equation(
                    f"{a} and {b}, cophenetic minus observed",
                    f"{heights[a, b]:g} − {matrix[a][b]}",
                    error,
                )
                for (a, b), error in errors.items()
            ],
        ),
    ]
    given = f"{MATRIX} The dendrogram was made from it by complete linkage."
    return Problem("Cophenetic distances", "04", given, parts, matrix, tree)
