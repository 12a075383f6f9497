"""Running k-means from many starts, and keeping the best."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats, frozen
from clusterlab.core import kmeans as core
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, choose, generator, whole_number, yes_or_no
from clusterlab.partitions.determinants import exchange, whitened
from clusterlab.partitions.fast_steps import kmeans_large
from clusterlab.partitions.results import Change, KMeans, Outcome
from clusterlab.partitions.starts import STARTS, accrete, checked_k, draw_seeds, given_seeds
from clusterlab.prose.partitions import CRITERIA
from clusterlab.prose.python import changed_options
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.types import Table

MOST_SPECIMENS = 200_000
MOST_SINGLY = 2000  # where specimens move or join one at a time
MOST_VARIABLES = 50  # for the determinant
MOST_STEPS = 4000
RESTARTS = 10


@with_shared_help
def kmeans(
    table: Table,
    k: int,
    criterion: str = "trace",
    start: str | Table = "k-means++",
    restarts: int = RESTARTS,
    seed: int = 0,
    *,
    standardize: bool = False,
    transform: str | None = None,
    accretion: bool = False,
) -> KMeans:
    """Divide specimens into k groups, each around its mean, with no tree.

    Lesson 06 teaches it. It keeps the best of several runs.

    Parameters
    ----------
    $table
    k : int
        The number of groups.
    criterion : str
        What to make small: "trace" (the sum of squares within groups), or "determinant" or
        "wilks", which allow for groups that are long.
    start : str or list
        "k-means++", "random", "specimens" or "accretion"; or, for one run, k specimens' names
        or k centres.
    restarts : int
        The number of runs.
    $seed
    $standardize
    $transform
    accretion : bool
        Whether to grow the groups from the given starts, one specimen at a time.

    Returns
    -------
    KMeans
        With `.groups`, `.centres` and `.plot()`.

    Examples
    --------
    >>> fit = cl.kmeans([0, 1, 9, 10], 2)
    >>> fit.groups.tolist(), fit.within_ss
    ([1, 1, 2, 2], 1.0)
    """
    points = Recipe.of(None, standardize, transform).points(table)
    return best_of(points, k, criterion, start, restarts, seed, yes_or_no("accretion", accretion))


def kmeans_grouping(points: Observations, k: int, seed: int) -> Grouping:
    return best_of(points, k, "trace", "k-means++", RESTARTS, seed, accretion=False).grouping


def determinant_grouping(points: Observations, k: int, seed: int) -> Grouping:
    return best_of(points, k, "determinant", "k-means++", RESTARTS, seed, accretion=False).grouping


def best_of(
    points: Observations,
    k: int,
    criterion: str,
    start: Any,
    restarts: int,
    seed: int,
    accretion: bool,
) -> KMeans:
    criterion, k = choose("criterion", criterion, CRITERIA), checked_k(points.values, k)
    restarts = whole_number("restarts", restarts, 1, 10_000)
    if isinstance(start, str):
        start = choose("start", start, STARTS)
        starts = [draw_seeds(points.values, k, start, generator(seed, r)) for r in range(restarts)]
    else:
        starts = [given_seeds(points, k, start)]
        start = starts[0].tolist()
    best, endings = None, dict[int, Outcome]()
    for seeds in starts:
        fit = run(points, seeds, criterion, accretion or start == "accretion")
        tally(endings, fit)
        if best is None or fit.value < best.value * (1 - ROUNDING):
            best = fit
    assert best
    ranked = tuple(sorted(endings.values(), key=lambda ending: ending.value))
    given = {
        "criterion": criterion,
        "start": start,
        "restarts": restarts,
        "seed": seed,
        "accretion": accretion,
    }
    return replace(best, endings=ranked, options=changed_options(kmeans, given))


def run(points: Observations, seeds: Floats, criterion: str, accretion: bool = False) -> KMeans:
    """One run from these seeds."""
    check_size("k-means", len(points), MOST_SPECIMENS)
    if accretion or criterion != "trace":
        check_size("Moving one specimen at a time", len(points), MOST_SINGLY)
    if criterion != "trace" and len(points.variables) > MOST_VARIABLES:
        raise InputError(
            f"The {criterion} criterion takes at most {MOST_VARIABLES} variables. Use trace."
        )
    white = None if criterion == "trace" else whitened(points, f"The {criterion} criterion")
    labels, changes = np.full(len(points), core.NO_GROUP), []
    most_steps = MOST_STEPS + (len(points) if accretion else 0)
    for step in _steps(np.ascontiguousarray(points.values), seeds, white, accretion):
        rows = np.flatnonzero(step.groups != labels)
        labels = step.groups
        changes.append(Change(step.kind, rows, labels[rows], frozen(step.centres)))
        if step.kind == "assign" and (not len(rows) or len(changes) > most_steps):
            break
    return KMeans(points, criterion, tuple(changes), frozen(labels))


def _steps(
    values: Floats, seeds: Floats, white: Floats | None, accretion: bool
) -> Iterator[core.Step]:
    """Every start leads to a first "move". From there the criterion decides how to go on."""
    lloyd = core.kmeans if len(values) <= LESSON_SIZED else kmeans_large
    yield core.Step("seed", np.full(len(values), core.NO_GROUP), seeds.copy())
    steps = accrete(values, seeds, white) if accretion else lloyd(values, seeds)
    for step in steps:
        yield step
        if step.kind == "move":
            break
    if white is not None:
        yield from exchange(values, white, step.groups, len(seeds))
    else:
        yield from lloyd(values, step.centres) if accretion else steps


def ending_of(fit: KMeans) -> int:
    """The same for all runs that found the same groups."""
    return int.from_bytes(blake2b(fit.groups.to_numpy().tobytes(), digest_size=8).digest())


def tally(endings: dict[int, Outcome], fit: KMeans) -> None:
    if (key := ending_of(fit)) in endings:
        endings[key] = replace(endings[key], runs=endings[key].runs + 1)
    else:
        endings[key] = Outcome(fit.value, tuple(np.bincount(fit.groups)[1:].tolist()), fit.seeds)
