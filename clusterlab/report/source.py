"""A table, and the distances and trees that have been worked out from it so far."""

from collections.abc import Hashable
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from clusterlab.errors import InputError, check_size
from clusterlab.evidence.resampling import Checked
from clusterlab.plots.layouts.maps import MAX_KNOWN, known_groups, specimen_map
from clusterlab.plots.panels import Known, Scatter
from clusterlab.prose.code import Namer
from clusterlab.prose.words import labels, listing
from clusterlab.tables.distances import Data, Distances, as_distances
from clusterlab.tables.grouping import Grouping, on_table_with
from clusterlab.tables.groups import Groups, matched
from clusterlab.tables.metrics import as_shares
from clusterlab.tables.observations import (
    Observations,
    as_frame,
    as_observations,
    frame_of,
    plain,
    text_columns,
    without_attrs,
)
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.variables import never_repeats
from clusterlab.trees.hierarchy import Hierarchy, Method

KEPT_MATRICES = 3  # of distances, besides the one in use
MAX_ROWS_TO_KEEP_SEVERAL = 1000  # a larger table's distances fill the memory

NEEDS_TABLE = "This needs the table of measurements, not their distances."

KnownChoice: TypeAlias = str | int | Groups | None  # a column's name, or the labels themselves


class DistanceCache:
    """One set of distances, with its map and its trees, each made when first asked for."""

    def __init__(self, distances: Distances) -> None:
        self.distances, self._trees = distances, dict[tuple[Method, tuple[int, ...]], Hierarchy]()

    @cached_property
    def map(self) -> Scatter:
        return specimen_map(self.distances)

    @cached_property
    def shares(self) -> dict[Hashable, float]:
        """Each variable's part in the distances, judged from at most 200 observations."""
        points = self.distances.points
        if not (points and points.recipe.metric.terms):
            return {}
        terms = points.values.var(axis=0)
        if not points.recipe.metric.sums_squares:
            sample = points.take(slice(0, None, 1 + len(points) // 200))
            terms = points.recipe.metric.total_terms(sample)
        return dict(zip(points.variables, as_shares(np.nan_to_num(terms)).tolist(), strict=True))

    def tree(self, method: Method, palette: tuple[int, ...] = ()) -> Hierarchy:
        key = method, palette
        if key not in self._trees and palette:
            self._trees[key] = self.tree(method).recoloured(palette)
        elif key not in self._trees:
            self._trees[key] = method.build(self.distances)
        return self._trees[key]


class Source:
    """Measurements or distances. Text columns are kept aside, as known groups."""

    def __init__(
        self, data: Data, what: str, limit: int, known: KnownChoice = None, code: str = ""
    ) -> None:
        self.given, self._code = isinstance(data, Distances), code
        self.data = data if isinstance(data, Distances | Observations) else as_frame(data).copy()
        check_size(what, len(self.data), limit)
        self.index = self.data.index if isinstance(self.data, pd.DataFrame) else self.data.names
        self.names = labels(self.index)
        heading = _heading_for(known)
        self.known_name = None if heading is None else str(heading)
        self._text = _labels_in(self.data, heading)
        columns = dict(self._text)
        if not isinstance(known, str | int | np.integer | None):
            columns[heading] = matched(known, self.index)
        self.groupings = {
            str(name): column
            for name, column in columns.items()
            if column.nunique(dropna=False) <= min(MAX_KNOWN, len(column) - 1)
        }
        self._measured: dict[tuple[Recipe, tuple[Hashable, ...]], DistanceCache] = {}

    @property
    def frame(self) -> pd.DataFrame:
        if isinstance(self.data, Distances):
            raise InputError(NEEDS_TABLE)
        return frame_of(self.data)

    @cached_property
    def observations(self) -> Observations:
        numbers = self._without(self.aside())
        if isinstance(numbers, Distances):
            raise InputError(NEEDS_TABLE)
        return as_observations(numbers)

    def aside(self, recipe: Recipe | None = None, known: str | None = None) -> tuple[Hashable, ...]:
        """The columns not measured: all labels or, if the metric takes labels, those that can't count."""
        if not (recipe and recipe.metric.mixed):
            return tuple(self._text)
        return tuple(
            name
            for name, column in self._text.items()
            if str(name) == known or never_repeats(column)
        )

    def _without(self, columns: tuple[Hashable, ...]) -> Checked:
        if not isinstance(self.data, pd.DataFrame):
            return self.data
        return self.data.loc[:, ~self.data.columns.isin(columns)]

    def measured(self, recipe: Recipe, known: str | None = None) -> DistanceCache:
        """The last few are kept, so that going back is quick."""
        key = recipe, self.aside(recipe, known)
        if self.given:
            as_distances(self.data, recipe)  # which refuses another metric
        found = self._measured.pop(key, None)
        if found is None:
            found = DistanceCache(as_distances(self._without(key[1]), recipe))
        kept = KEPT_MATRICES if len(self.names) <= MAX_ROWS_TO_KEEP_SEVERAL else 1
        recent = list(self._measured.items())[-kept:]
        self._measured = dict([*recent, (key, found)])
        return found

    def expression(
        self, name: Namer, recipe: Recipe | None = None, known: str | None = None
    ) -> str:
        table, aside = self._code or name(self.data, "table"), list(self.aside(recipe, known))
        return f"{table}.drop(columns={aside!r})" if aside else table

    def array_code(self, name: Namer, recipe: Recipe | None, known: str | None = None) -> str:
        """For other libraries: the raw table if there is one, and otherwise a square matrix."""
        if not isinstance(self.data, Distances):
            return self.expression(name, recipe, known)
        if self.data.points is None:
            return f"{self.expression(name)}.square()"
        return name(frame_of(self.data.points.raw), "table")

    def for_user(
        self, grouping: Grouping, recipe: Recipe | None = None, known: str | None = None
    ) -> Grouping:
        """With Python that runs on the user's own table, labels and all."""
        return on_table_with(grouping, self.aside(recipe, known))

    def notes(self, recipe: Recipe | None = None, known: str | None = None) -> list[str]:
        aside = self.aside(recipe, known)
        notes = [f"Labels, so not measured: {listing(aside)}."] if aside else []
        if recipe and (used := [name for name in self._text if name not in aside]):
            metric = recipe.metric.title
            notes.append(f"{metric}'s distance compares these labels too: {listing(used)}.")
        return notes

    def known(self, name: str | None) -> Known | None:
        if name is None:
            return None
        if name not in self.groupings:
            raise InputError(
                f"Known groups come from labels that repeat, of at most {MAX_KNOWN} kinds, and "
                f"{name!r} is not such a column.",
                f"This table has: {listing(self.groupings) or 'none'}.",
            )
        return known_groups(self.groupings[name], self.index, coloured=False)


def _labels_in(data: Checked, known: Hashable) -> dict[Hashable, pd.Series]:
    """The columns of text, and the one that holds the known groups."""
    if not isinstance(data, pd.DataFrame):
        return {}
    is_known = np.array([name == known for name in data.columns], bool)
    columns = without_attrs(data).loc[:, text_columns(data) | is_known]
    return {plain(name): column for name, column in columns.items()}


def _heading_for(known: KnownChoice) -> Hashable:
    if isinstance(known, str | int | np.integer | None):
        return known
    return str(getattr(known, "name", None) or "known")
