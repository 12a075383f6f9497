"""Drawing samples of a table. Every bootstrap here runs through `resamples`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.arrays import Ints
from clusterlab.errors import InputError
from clusterlab.progress import progress
from clusterlab.tables.distances import Distances, as_distances
from clusterlab.tables.observations import Observations, as_frame, as_observations
from clusterlab.tables.recipe import Recipe


def checked(data: Any, recipe: Recipe) -> Any:
    """Distances, Observations or, for a metric that takes labels and gaps, a DataFrame."""
    if isinstance(data, Distances | Observations):
        return data
    return as_frame(data) if recipe.metric.mixed else as_observations(data)


def sampled(
    data: Any, recipe: Recipe, most: int, random: np.random.Generator
) -> tuple[Any, Ints, tuple[str, ...]]:
    """At most so many observations, their rows, and a note if any were left out."""
    data = checked(data, recipe)
    if len(data) <= most:
        return data, np.arange(len(data)), ()
    rows = np.sort(random.choice(len(data), most, replace=False))
    note = f"This rests on a random sample of {most:,} of the {len(data):,} observations."
    return data.take(rows), rows, (note,)


def resamples(
    d: Distances, replicates: int, random: np.random.Generator, keep_order: bool, table: Any = None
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
    d: Distances, table: Any, rows: Ints, random: np.random.Generator
) -> Distances:
    """Measured again from the raw columns, since proportions and correlations depend on them all."""
    variables = table.values.shape[1]
    columns = random.integers(variables, size=variables)
    drawn = (
        table.iloc[rows, columns] if isinstance(table, pd.DataFrame) else table.take(rows, columns)
    )
    return as_distances(drawn, d.recipe)
