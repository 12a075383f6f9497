"""Problems on k-means, the silhouette and DBSCAN."""

from random import Random

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.arrays import Flags
from clusterlab.core import kmeans as lloyd
from clusterlab.practice.problem import (
    Part,
    Problem,
    as_sets,
    equation,
    letters,
    mean_of,
    names,
    require,
    squared_differences,
    written,
)

RADIUS = 2.5  # between whole numbers, so that no point is exactly on the edge
NEIGHBOURS = 3


def kmeans(random: Random) -> Problem:
    drawn = [(random.randint(0, 9), random.randint(0, 9)) for _ in range(6)]
    require(len(set(drawn)) == len(drawn))
    points = np.array(drawn, float)
    steps = list(lloyd.kmeans(points, seeds=points[:2]))
    require([step.kind for step in steps] == ["assign", "move"] * 2 + ["assign"])
    require(np.bincount(steps[-1].groups).min() > 1)
    require(all((step.centres % 0.5 == 0).all() for step in steps))  # whose squares are exact

    table = pd.DataFrame(drawn, names(len(points)), ["x", "y"])
    parts = [_round(1, table, *steps[:2]), _round(2, table, *steps[2:4]), _wcss(table, steps[3])]
    given = (
        "Use k-means with Euclidean distance and k = 2. Centroid 1 starts at A, and centroid 2 "
        "starts at B. In each round, assign every observation to its nearest "
        "centroid, and then update the centroids."
    )
    return Problem("Two rounds of k-means", "06", given, parts, table)


def _round(number: int, table: pd.DataFrame, assigned: lloyd.Step, moved: lloyd.Step) -> Part:
    working = ["These are squared distances. The smallest of them also gives the nearest centroid."]
    for name, point in zip(table.index, table.to_numpy(), strict=True):
        squares = lloyd.squared_distances(assigned.centres, point)
        require(squares[0] != squares[1])
        working += [
            equation(f"{name} to centroid {i}", squared_differences(point, centroid), square)
            for i, (centroid, square) in enumerate(zip(assigned.centres, squares, strict=True), 1)
        ]

    answers: dict[str, float | str] = {"cluster 1": letters(table.index[assigned.groups == 0])}
    for i, centroid in enumerate(moved.centres, 1):
        members = table[assigned.groups == i - 1]
        working.append(f"Cluster {i} has {letters(members.index)}.")
        for axis, value in zip(table.columns, centroid, strict=True):
            label = f"{axis} of centroid {i}"
            working.append(equation(f"New {label}", mean_of(members[axis].tolist()), value))
            answers[label] = value
    question = (
        f"Do round {number}. Which observations are in cluster 1, and where are the new centroids?"
    )
    return Part(question, answers, working)


def _wcss(table: pd.DataFrame, last: lloyd.Step) -> Part:
    points, centroids = table.to_numpy(), last.centres[last.groups]
    squares = lloyd.squared_distances(points, centroids)
    total = lloyd.sum_of_squares(points, last.groups, last.centres)
    working = [
        equation(f"{name} to its centroid, squared", squared_differences(point, centroid), square)
        for name, point, centroid, square in zip(
            table.index, points, centroids, squares, strict=True
        )
    ]
    return Part(
        "Find the within-cluster sum of squares (WCSS, or inertia) after round 2.",
        {"WCSS": total},
        [*working, equation("WCSS", " + ".join(map(written, squares)), total)],
    )


def _on_a_line(random: Random, count: int, longest: int) -> pd.DataFrame:
    return pd.DataFrame({"x": sorted(random.sample(range(longest), count))}, names(count))


def silhouette(random: Random) -> Problem:
    table = _on_a_line(random, 7, 25).assign(cluster=[1, 1, 2, 2, 2, 3, 3])
    scores = cl.silhouette(table[["x"]], table.cluster)
    parts = [_one_silhouette(table, name, scores[name]) for name in "CE"]
    given = (
        "These observations have one variable, x. They have been divided into three clusters. "
        "The silhouette of an observation is (b − a) / max(a, b). Here a is its mean distance to "
        "the rest of its cluster, and b is its mean distance to the nearest other cluster."
    )
    return Problem("The silhouette", "07", given, parts, table.T)


def _one_silhouette(table: pd.DataFrame, name: str, score: float) -> Part:
    x, own = table.x[name], table.cluster[name]
    means, working = {}, []
    for cluster, others in table.drop(name).groupby("cluster").x:
        means[cluster] = (others - x).abs().mean()
        distances = " + ".join(f"|{x} − {other}|" for other in others)
        whom = "the rest of its own cluster, which is a" if cluster == own else f"cluster {cluster}"
        label = f"Mean distance to {whom}"
        working.append(equation(label, f"({distances}) / {len(others)}", means[cluster]))

    a = means.pop(own)
    b = min(means.values())
    require(len({a, *means.values()}) == 3)  # no tie
    working += [
        equation("b, for the nearest other cluster", f"min({_listed(*means.values())})", b),
        equation("Silhouette", f"({written(b)} − {written(a)}) / max({_listed(a, b)})", score),
    ]
    return Part(
        f"Find the values of a and b for {name}, and its silhouette.",
        {"a": a, "b": b, "silhouette": score},
        working,
    )


def _listed(*values: float) -> str:
    return ", ".join(map(written, values))


def dbscan(random: Random) -> Problem:
    table = _on_a_line(random, 9, 24)
    tree = cl.density(table, neighbours=NEIGHBOURS)
    clusters = tree.cut(height=RADIUS)
    is_near = tree.distances.square() <= RADIUS
    is_core = (clusters > 0).to_numpy()
    is_border = ~is_core & is_near[:, is_core].any(axis=1)
    kinds = {"core": is_core, "border": is_border, "noise": ~is_core & ~is_border}
    require(all(chosen.any() for chosen in kinds.values()))

    k = int(clusters.max())
    cores = [each.index for _, each in clusters[is_core].groupby(clusters)]
    parts = [
        Part(
            "Which are the core points, which are the border points, and which are noise?",
            {kind: letters(table.index[chosen]) for kind, chosen in kinds.items()},
            [_kind_of(row, table.index, is_near[row], is_core) for row in range(len(table))],
        ),
        Part(
            "How many clusters are there?",
            {"clusters": k},
            [
                f"Connect core points that are within {RADIUS} of each other, which gives {as_sets(*cores)}.",
                "Each border point then joins the cluster of a core point that is near it.",
            ],
        ),
    ]
    given = (
        f"These points have one variable, x. Use DBSCAN with a radius of {RADIUS}. "
        f"A core point needs at least {NEIGHBOURS} points within the radius, including itself."
    )
    return Problem("Core points, border points and noise", "13", given, parts, table.T)


def _kind_of(row: int, points: pd.Index, is_near: Flags, is_core: Flags) -> str:
    name, neighbours = points[row], as_sets(points[is_near])
    near = f"The points within {RADIUS} of {name} are {neighbours}."
    if is_core[row]:
        return f"{near} That is enough, so {name} is a core point."
    if (is_near & is_core).any():
        core = points[is_near & is_core][0]
        return f"{near} That is too few, but {core} is a core point, so {name} is a border point."
    return f"{near} That is too few, and none is a core point, so {name} is noise."
