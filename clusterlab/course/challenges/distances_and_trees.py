"""Challenges for lessons 01 to 05, and 12."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from string import ascii_uppercase

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.arrays import ROUNDING, Floats
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise, answered, close, labels_for, shown
from clusterlab.course.pictures import clusters_picture, side_by_side
from clusterlab.errors import generator
from clusterlab.plots.layouts.maps import specimen_scatter
from clusterlab.plots.layouts.trees import dendrogram
from clusterlab.plots.panels import Dendrogram, Path, Scatter
from clusterlab.prose.words import labels as labels_of
from clusterlab.trees.tree import Tree

CLEARLY_CLOSER = 0.5  # of the next distance. A lucky guess seldom manages that twice
SMALL_ERROR = 0.01  # of the range of the values
MOVED = 3  # observations
SHUFFLES = 20  # of the rows, which is enough for a tie to fall each way
HOURS = 24


def _named_table(answer: object, form: str, rows: range, columns: int = 1) -> pd.DataFrame:
    """With the rows A, B, C and so on. `form` says in words what is wanted."""
    try:
        values = np.asarray(answer, float)
    except (TypeError, ValueError):
        raise Hint(f"Give {form}.") from None
    has_shape = values.ndim and len(values) in rows and values.size == columns * len(values)
    if not (has_shape and np.isfinite(values).all()):
        raise Hint(f"Give {form}.")
    return pd.DataFrame(values.reshape(-1, columns), list(ascii_uppercase[: len(values)]))


def nearest_changes(answer: object) -> Praise:
    table = _named_table(answer, "four to eight rows, each with two numbers", range(4, 9), 2)
    if (table.nunique() == 1).any():
        raise Hint("One of your variables does not vary, so it cannot be standardized.")
    versions = {"Raw": (table, "B"), "Standardized": ((table - table.mean()) / table.std(), "C")}
    panels = {title: _with_nearest(title, each) for title, (each, _) in versions.items()}
    picture = side_by_side(panels, list(table.index))
    for title, (values, wanted) in versions.items():
        from_a = cl.distances(values).to_frame()["A"].drop("A").sort_values()
        nearest, following = from_a.index[:2]
        if nearest != wanted:
            where = f"In the {title.lower()} table"
            raise Hint(f"{where}, the nearest to A is {nearest}. It should be {wanted}.", picture)
        if from_a[nearest] > CLEARLY_CLOSER * from_a[following] or not from_a[following]:
            raise Hint(
                f"In the {title.lower()} table, {wanted} is the nearest to A, but not clearly. Its "
                f"distance is {from_a[nearest] / (from_a[following] or 1):.0%} of the distance of "
                f"{following}, and it must be 50% or less.",
                picture,
            )
    return Praise("The people are the same, but A's nearest neighbour has changed.", picture)


def _with_nearest(title: str, table: pd.DataFrame) -> Scatter:
    points = table.to_numpy()
    nearest = 1 + np.linalg.norm(points[1:] - points[0], axis=1).argmin()
    scatter = specimen_scatter(title, points, ("First variable", "Second variable"))
    return replace(scatter, paths=[Path(points[[0, nearest]])])


def linkages_disagree(answer: object) -> Praise:
    table = _named_table(answer, "a list of six numbers", range(6, 7))
    wanted = {"single": [1, 5], "complete": [3, 3]}
    trees = {method: cl.linkage(table, method) for method in wanted}
    picture = side_by_side(
        {name: _cut_in_two(tree) for name, tree in trees.items()}, _values(table)
    )
    for method, tree in trees.items():
        if (sizes := sorted(tree.cut(k=2).value_counts())) != wanted[method]:
            raise Hint(
                f"Under {method} linkage, your two clusters have {sizes[0]} and {sizes[1]} members. "
                "They should have {} and {}.".format(*wanted[method]),
                picture,
            )
    if any(_depends_on_the_order(table, method, wanted[method]) for method in trees):
        raise Hint(
            "The sizes are right, but a tie decided them, so another program could give other "
            "clusters. Change some numbers a little.",
            picture,
        )
    return Praise("The same six numbers give two different answers.", picture)


def _depends_on_the_order(table: pd.DataFrame, method: str, sizes: list[int]) -> bool:
    random = generator(0)
    shuffled = (table.sample(frac=1, random_state=random) for _ in range(SHUFFLES))
    cuts = (cl.linkage(each, method).cut(k=2) for each in shuffled)
    return any(sorted(cut.value_counts()) != sizes for cut in cuts)


def _cut_in_two(tree: Tree) -> Dendrogram:
    return dendrogram(tree, 2, float(tree.heights[-2:].mean()))


def _values(table: pd.DataFrame) -> list[str]:
    return [f"{value:g}" for value in table[0]]


def close_enough(function: Callable[[pd.DataFrame, float], object]) -> Praise:
    trilobites = cl.datasets.trilobites()
    trials = [(trilobites, 12.0), (trilobites, 25.0), (10 * cl.datasets.noise(40, 2), 6.0)]
    for table, limit in trials:
        labels = np.array(labels_for(answered(function(table.copy(), limit)), table, "`fcluster`"))
        case = f"With {len(table)} rows and a limit of {limit:g}"
        picture = partial(clusters_picture, table, labels, case, labels_of(table.columns[:2]))
        within = np.where(labels[:, None] == labels, cl.distances(table).square(), 0)
        if within.max() > limit:
            one, other = labels_of(table.index[np.argwhere(within == within.max())[0]])
            apart = f"{one} and {other} are in one tray, but they are {within.max():.1f} apart"
            raise Hint(f"{case}, {apart}.", picture())
        enough = cl.linkage(table, "complete").cut(height=limit).max()
        if (k := len(set(labels))) > enough:
            raise Hint(
                f"{case}, every tray keeps the rule. But you use {k} trays, and {enough} are enough.",
                picture(),
            )
    return Praise("No two fossils in a tray are ever farther apart than the limit.", picture())


def cophenetic_matrix(function: Callable[[Floats], object]) -> str:
    tables = (cl.datasets.five_trilobites(), cl.datasets.trilobites())
    for table, method in product(tables, ("single", "complete")):
        tree = cl.linkage(table, method)
        found = np.asarray(answered(function(tree.to_scipy())), float)
        right, n = tree.cophenetic().square(), len(table)
        if found.shape != (n, n):
            raise Hint(
                f"For {n} observations, return a square of {n} by {n}. Yours has the shape "
                f"{found.shape}. There is one more observation than there are merges."
            )
        if not close(found, right):
            raise Hint(f"For {n} trilobites under {method} linkage, {_difference(found, right)}")
    return "A dendrogram and its cophenetic matrix hold exactly the same information."


def _difference(found: Floats, right: Floats) -> str:
    if not np.allclose(found, found.T):
        return "your matrix is not symmetric. Each pair has two cells."
    if found.diagonal().any():
        return "the diagonal of your matrix is not 0. A merge sets only pairs from its two sides."
    i, j = np.argwhere(~np.isclose(found, right))[0]
    said = (
        f"observations {i} and {j} first meet at {right[i, j]:.2f}, but you have {found[i, j]:.2f}."
    )
    if not found[i, j]:
        return f"{said} A merge joins every member of one side to every member of the other."
    if np.isin(found[i, j], right) and found[i, j] > right[i, j]:
        return f"{said} A later merge must not change a pair that has met already."
    return f"{said} The height of a merge is in column 2."


def small_error(answer: tuple[object, object]) -> Praise:
    form = "two lists of 4 to 20 numbers"
    before, after = (_named_table(answered(each), form, range(4, 21)) for each in answer)
    if len(before) != len(after) or (before != after)[0].sum() != 1:
        raise Hint("The two lists must be the same, apart from exactly one number.")
    trees = [cl.linkage(table, "complete") for table in (before, after)]
    panels = {
        title: replace(_cut_in_two(tree), title=title)
        for title, tree in zip(("Before", "After"), trees, strict=True)
    }
    picture = side_by_side(panels, list(before.index))
    error, allowed = abs(after - before)[0].max(), SMALL_ERROR * np.ptp(before[0])
    if error > allowed * (1 + ROUNDING):
        raise Hint(f"Your change is {error:.3g}, and 1% of your range is {allowed:.3g}.", picture)
    differing = int((trees[0].cut(k=2) != trees[1].cut(k=2)).sum())
    moved = min(differing, len(before) - differing)  # whichever way the clusters are numbered
    if moved < MOVED:
        raise Hint(
            f"The number of observations that change cluster is {moved}. It must be {MOVED} or more.",
            picture,
        )
    return Praise(
        f"An error of {error:.3g} moved {moved} observations to the other cluster.", picture
    )


def clock_distance(function: Callable[[Floats, Floats], float]) -> str:
    def between(one: float, other: float) -> float:
        found = np.asarray(answered(function(np.array([one]), np.array([other]))), float)
        if found.size != 1 or not found.item() >= -ROUNDING:
            raise Hint(
                f"From {one:g} to {other:g} you give {shown(found)}. Give one number, 0 or more."
            )
        return float(found.item())

    hours = np.arange(0, HOURS, 1.5)
    square = np.array([[between(one, other) for other in hours] for one in hours])
    if not close(square, square.T) or not close(square.diagonal(), 0 * hours):
        raise Hint("A distance is the same in both directions, and it is 0 from a time to itself.")
    if not close(night := between(23, 1), noon := between(11, 13)):
        raise Hint(
            f"From 23 to 1 and from 11 to 13 are both two hours, but you give {night:.3g} and {noon:.3g}."
        )
    if not close(square, np.roll(square, 3, axis=(0, 1))):
        raise Hint(
            "Two times that are six hours apart must have one distance, at any time of day. So must any others."
        )
    if not (np.diff(square[0, hours <= HOURS / 2]) > ROUNDING).all():
        raise Hint("The distance must keep growing until two times are twelve hours apart.")
    by_way_of_another = (square[:, :, None] + square[None]).min(axis=1)
    if (square > by_way_of_another + 1e-6).any():
        raise Hint(
            "Times across midnight are now close. But the triangle inequality fails: "
            f"from 0 to 3 you give {between(0, 3):.3g}, and from 0 to 1.5 you give {between(0, 1.5):.3g}."
        )
    return "It is a true metric, and the calls before and after midnight can now form one cluster."


CHALLENGES = (
    nearest_changes,
    linkages_disagree,
    close_enough,
    cophenetic_matrix,
    small_error,
    clock_distance,
)
CHECKS = {each.__name__: Exercise(examine=each) for each in CHALLENGES}
