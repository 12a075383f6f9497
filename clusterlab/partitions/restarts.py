"""Running k-means from many starts, and keeping the best."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np

from clusterlab.arrays import LESSON_SIZED, ROUNDING, Floats, frozen
from clusterlab.core import kmeans as core
from clusterlab.errors import InputError, check_size, choose, generator, whole_number
from clusterlab.partitions.determinants import exchange, whitened
from clusterlab.partitions.fast_steps import kmeans_large
from clusterlab.partitions.results import Change, KMeans, Outcome
from clusterlab.partitions.starts import STARTS, accrete, checked_k, draw_seeds, given_seeds
from clusterlab.prose.partitions import CRITERIA
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe

MOST_SPECIMENS = 200_000
MOST_SINGLY = 2000  # where specimens move or join one at a time
MOST_VARIABLES = 50  # for the determinant
MOST_STEPS = 4000


def kmeans(
    table: Any,
    k: int,
    criterion: str = "trace",
    start: Any = "k-means++",
    restarts: int = 10,
    seed: int = 0,
    *,
    standardize: bool = False,
    transform: str | None = None,
    accretion: bool = False,
) -> KMeans:
    """The best of `restarts` runs of k-means.

    criterion: "trace" (the sum of squares within groups), "determinant" or "wilks".
    start: "k-means++", "random", "specimens" or "accretion"; or, for one run, k specimens'
    names or k centres. With `accretion`, the groups grow from these as from start="accretion".
    """
    points = Recipe.of(None, standardize, transform).points(table)
    criterion, k = choose("criterion", criterion, CRITERIA), checked_k(points.values, k)
    restarts = whole_number("restarts", restarts, 1, 10_000)
    if isinstance(start, str):
        start = choose("start", start, STARTS)
        starts = [draw_seeds(points.values, k, start, generator(seed, r)) for r in range(restarts)]
    else:
        starts, start = [given_seeds(points, k, start)], "given"
    best, endings = None, dict[int, Outcome]()
    for seeds in starts:
        fit = run(points, seeds, criterion, accretion or start == "accretion")
        tally(endings, fit)
        if best is None or fit.value < best.value * (1 - ROUNDING):
            best = fit
    assert best
    ranked = tuple(sorted(endings.values(), key=lambda ending: ending.value))
    return replace(best, endings=ranked)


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
