"""Drawing samples of a table, and how well one method finds its clusters again in them."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from clusterlab.arrays import Floats, Ints
from clusterlab.errors import InputError, generator
from clusterlab.notices import progress
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.groups import shared_rows
from clusterlab.tables.observations import Observations, as_frame, as_observations
from clusterlab.tables.recipe import RawTable, Recipe, part_of, variables_in

MAX_RESAMPLED = 1000  # observations
SMALLEST_JUDGED = 6  # a few close observations recur whenever they are drawn, even in noise
JACCARD_RESAMPLES = 50  # enough for two figures of a mean

Checked = Distances | RawTable  # what a user gave, once it has been checked


def checked(data: Data, recipe: Recipe) -> Checked:
    if isinstance(data, Distances | Observations):
        return data
    return as_frame(data) if recipe.metric.mixed else as_observations(data)


def sampled(
    data: Checked, most: int, random: np.random.Generator
) -> tuple[Checked, Ints, tuple[str, ...]]:
    """At most so many observations, their rows, and a note if any were left out."""
    if len(data) <= most:
        return data, np.arange(len(data)), ()
    rows = np.sort(random.choice(len(data), most, replace=False))
    note = f"This rests on a random sample of {most:,} of the {len(data):,} observations."
    return data.take(rows), rows, (note,)


def resamples(
    d: Distances,
    replicates: int,
    random: np.random.Generator,
    keep_order: bool,
    table: RawTable | None = None,
) -> Iterator[tuple[Ints, Distances]]:
    """The rows of each resample, and their distances. Given the raw `table`, it draws variables."""
    square = d.square() if table is None else None
    with progress("Resampling", replicates) as tick:
        for _ in range(replicates):
            tick()
            rows = np.arange(len(d))
            if table is None:
                # A row that is drawn twice counts once: its twin would pull a cluster together.
                rows = np.unique(random.integers(len(d), size=len(d)))
            if not keep_order:
                # Otherwise ties would fall the same way every time, and look like stability.
                rows = random.permutation(rows)
            if table is not None:
                with suppress(InputError):  # some metrics are undefined if a row is left empty
                    yield rows, _with_drawn_variables(d, table, rows, random)
            elif len(rows) > 1:
                yield rows, d.take(rows, square=square)


def _with_drawn_variables(
    d: Distances, table: RawTable, rows: Ints, random: np.random.Generator
) -> Distances:
    """Measured again from the raw columns, since proportions and correlations depend on them all."""
    variables = len(variables_in(table))
    columns = random.integers(variables, size=variables)
    return as_distances(part_of(table, rows, columns), d.recipe)


def jaccard_stability(grouping: Grouping, repeat: Callable[[Distances], Ints], seed: int) -> Floats:
    """Each cluster's mean Jaccard similarity to the most similar cluster of a resample (Hennig 2007).

    `repeat` clusters a resample by the same method. NaN where a cluster is too small to judge.
    """
    numbers, k, in_order = grouping.numbers, grouping.k, grouping.procedure.keeps_order
    sizes = np.bincount(numbers, minlength=k + 1)[1:]
    judged = np.minimum(sizes, len(numbers) - sizes) >= SMALLEST_JUDGED
    if len(numbers) > MAX_RESAMPLED or not judged.any():
        return np.full(k, np.nan)

    total, tries = np.zeros(k), np.zeros(k)
    for rows, d in resamples(grouping.distances, JACCARD_RESAMPLES, generator(seed), in_order):
        try:
            again = repeat(d)
        except InputError:  # this sample has too few different rows for so many clusters
            again = np.zeros(len(rows), np.intp)
        total += _best_overlaps(numbers[rows], again, k)
        tries += np.isin(np.arange(1, k + 1), numbers[rows])
    return np.where(judged, total / tries.clip(1), np.nan)


def _best_overlaps(old: Ints, new: Ints, k: int) -> Floats:
    shared = np.pad(shared_rows(old, new), [(0, k - old.max()), (0, 0)])
    in_either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / in_either.clip(1))[1:, 1:].max(axis=1, initial=0)
