"""Challenges on distances and dendrograms, for lessons 01 to 05, 10 and 12."""

from dataclasses import replace
from functools import partial
from itertools import product
from string import ascii_uppercase

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.arrays import ROUNDING, Floats
from clusterlab.course.exercise import (
    Hint,
    Praise,
    answered,
    close,
    examined_by,
    function_from,
    labels_for,
    numbers_in,
    shown,
)
from clusterlab.course.pictures import (
    clusters_picture,
    cut_in_two,
    first_and_its_nearest,
    side_by_side,
)
from clusterlab.errors import generator
from clusterlab.prose.words import labels as labels_of

CLEARLY_CLOSER = 0.5  # of the next distance. A lucky guess seldom manages that twice
SMALL_ERROR = 0.01  # of the range of the values
MOVED = 3  # observations
SHUFFLES = 20  # of the rows, which is enough for a tie to fall each way
HOURS = 24
NO_DISTANCE = 1e-9  # anything less is rounding error


def _named_table(answer: object, form: str, rows: range, columns: int = 1) -> pd.DataFrame:
    """With the rows A, B, C and so on. `form` says in words what is wanted."""
    values = numbers_in(answer)
    if values is None or not values.ndim or not np.isfinite(values).all():
        raise Hint(f"Give {form}.")
    if len(values) not in rows or values.size != columns * len(values):
        raise Hint(f"Give {form}.")
    return pd.DataFrame(values.reshape(-1, columns), list(ascii_uppercase[: len(values)]))


def nearest_changes(answer: object) -> Praise:
    table = _named_table(answer, "four to eight rows, each with two numbers", range(4, 9), 2)
    if (table.nunique() == 1).any():
        raise Hint("One of your variables does not vary, so it cannot be standardized.")
    versions = {"Raw": (table, "B"), "Standardized": ((table - table.mean()) / table.std(), "C")}
    panels = {title: first_and_its_nearest(title, each) for title, (each, _) in versions.items()}
    picture = side_by_side(panels, list(table.index))
    for title, (values, wanted) in versions.items():
        from_a = cl.distances(values).to_frame()["A"].drop("A").sort_values()
        nearest, following = from_a.index[:2]
        where = f"In the {title.lower()} table"
        if nearest != wanted:
            raise Hint(f"{where}, the nearest to A is {nearest}. It should be {wanted}.", picture)
        share = from_a[nearest] / (from_a[following] or 1)
        if share > CLEARLY_CLOSER or from_a[following] == 0:
            raise Hint(
                f"{where}, {wanted} is the nearest to A, but not clearly. Its distance is "
                f"{share:.0%} of the distance of {following}, and it must be 50% or less.",
                picture,
            )
    return Praise("The people are the same, but A's nearest neighbour has changed.", picture)


def linkages_disagree(answer: object) -> Praise:
    table = _named_table(answer, "a list of six numbers", range(6, 7))
    wanted = {"single": [1, 5], "complete": [3, 3]}
    trees = {method: cl.linkage(table, method) for method in wanted}
    panels = {method: cut_in_two(tree.distances, method) for method, tree in trees.items()}
    picture = side_by_side(panels, [f"{value:g}" for value in table[0]])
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


def close_enough(answer: object) -> Praise:
    trays = function_from(answer)
    trilobites = cl.datasets.trilobites()
    trials = [(trilobites, 12.0), (trilobites, 25.0), (10 * cl.datasets.noise(40, 2), 6.0)]
    for table, limit in trials:
        labels = np.array(labels_for(trays(table, limit), table, "`fcluster`"))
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


def cophenetic_matrix(answer: object) -> str:
    matrix_of = function_from(answer)
    tables = (cl.datasets.five_trilobites(), cl.datasets.trilobites())
    for table, method in product(tables, ("single", "complete")):
        tree = cl.linkage(table, method)
        found = np.asarray(matrix_of(tree.to_scipy()), float)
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
        title: replace(cut_in_two(tree.distances, "complete"), title=title)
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


def clock_distance(answer: object) -> str:
    distance = function_from(answer)

    def between(one: float, other: float) -> float:
        found = np.asarray(distance(np.array([one]), np.array([other])), float)
        if found.size != 1 or np.isnan(found) or found < -ROUNDING:
            raise Hint(
                f"From {one:g} to {other:g} you give {shown(found)}. Give one number, 0 or more."
            )
        return float(found.item())

    hours = np.arange(0, HOURS, 1.5)
    square = np.array([[between(one, other) for other in hours] for one in hours])
    if not close(square, square.T) or not close(square.diagonal(), np.zeros_like(hours)):
        raise Hint("A distance is the same in both directions, and it is 0 from a time to itself.")
    night, noon = between(23, 1), between(11, 13)
    if not close(night, noon):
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


def pond_survey(answer: object) -> str:
    function = function_from(answer)

    def distance(a: list[int], b: list[int], sweeps_a: int = 2, sweeps_b: int = 2) -> float:
        """Between ponds with these numbers of animals in each sweep."""
        sweeps = np.array([sweeps_a, sweeps_b])
        result = function(sweeps_a * np.array(a), sweeps_b * np.array(b), *sweeps)
        if np.size(result) != 1 or not np.isfinite(result):
            raise Hint("Return one number, also when a species is absent from both ponds.")
        return float(np.ravel(result)[0])

    pond, other_mix, poorer = [40, 20, 10, 0], [10, 20, 40, 0], [8, 4, 2, 0]
    if not close(distance(pond, pond), 0):
        raise Hint("Two identical samples must have a distance of 0.")
    same_pond = distance(pond, pond, 1, 5)
    if not close(same_pond, 0):
        raise Hint(
            "We sampled one pond twice, with 1 sweep and with 5, and caught five times as much "
            f"the second time. Your distance is {same_pond:.2f}, but the pond is the same."
        )
    if not close(distance(pond, other_mix, 1, 5), distance(other_mix, pond, 3, 2)):
        raise Hint(
            "Your distance between two different ponds changes with the numbers of sweeps, "
            "or with which pond comes first."
        )
    if distance(pond, poorer) < NO_DISTANCE:
        raise Hint(
            "With the same number of sweeps, one pond gave a fifth as many of every species as "
            "another. Your distance is not above 0, so it would miss that effect of pollution."
        )
    if distance(pond, other_mix) < NO_DISTANCE:
        raise Hint(
            "Two ponds have the same total, but the commonest species of one is rare in the "
            "other. Your distance is not above 0, so it would miss that effect of pollution."
        )
    nothing_shared = distance([2, 1, 0, 0], [0, 0, 1, 2])
    all_shared = distance([400, 100, 50, 20], [250, 200, 60, 20])
    if nothing_shared <= all_shared:
        raise Hint(
            f"Two nearly empty ponds with no species in common are {nothing_shared:.2f} apart. "
            f"Two rich ponds with the same species are {all_shared:.2f} apart. "
            "The first pair should be the more distant."
        )
    return "Your distance shows changes in species and in abundance, and ignores the effort."


CHECKS = examined_by(
    nearest_changes,
    linkages_disagree,
    close_enough,
    cophenetic_matrix,
    small_error,
    clock_distance,
    pond_survey,
)
