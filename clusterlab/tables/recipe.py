"""The choices that turn a table into points to measure between, and those points."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd

from clusterlab.arrays import EVERY, Floats, Positions
from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.prose.words import listing
from clusterlab.tables.metrics import METRICS, Metric, MetricChoice, as_metric
from clusterlab.tables.observations import (
    Observations,
    Table,
    as_observations,
    frame_of,
    numbers_of,
    refuse_cells,
    refuse_matrix,
    text_columns,
    without_attrs,
)
from clusterlab.tables.transforms import TRANSFORMS, Transform, standardized

MAX_FINGERPRINTED = 200  # columns

RawTable = Observations | pd.DataFrame  # only a DataFrame can hold labels and gaps, for Gower


@dataclass(frozen=True)
class Recipe:
    """Transform, then standardize, then measure with the metric."""

    metric: Metric = METRICS["euclidean"]
    standardize: bool = False
    transform: Transform | None = None
    unasked: bool = field(default=False, compare=False)  # nothing but defaults was chosen

    @classmethod
    def of(
        cls, metric: MetricChoice = None, standardize: bool = False, transform: str | None = None
    ) -> Self:
        """From the public keywords."""
        chosen, standardize = as_metric(metric), yes_or_no("standardize", standardize)
        if str(transform).lower().startswith("standard"):
            raise InputError("Standardizing is an option of its own.", "Write standardize=True.")
        change = TRANSFORMS.get(choose("transform", transform, ("none", *TRANSFORMS)))
        if chosen.count_transforms and (standardize or (change and not change.for_counts)):
            allowed = [each for each in TRANSFORMS.values() if each.for_counts]
            titles = listing(each.title or each.name.capitalize() for each in allowed)
            raise InputError(
                f"{chosen.title} distance does its own scaling, and needs 0 to mean absent. It cannot "
                f"be combined with standardizing, or with any transform but {titles}.",
                f"In code, those are {listing(repr(each.name) for each in allowed)}.",
            )
        if not (chosen.scalable or chosen.count_transforms) and (standardize or change):
            raise InputError(
                f"{chosen.title} distance does its own scaling, so it cannot be combined with "
                "standardizing or a transform. Turn those off first."
            )
        unasked = metric is None and not (standardize or change)
        return cls(chosen, standardize, change, unasked)

    def but(self, **keywords: Any) -> Self:
        """With some of the public keywords changed."""
        kept = {} if self.unasked else self.keywords
        return self.of(**kept | keywords)

    @property
    def keywords(self) -> dict[str, Any]:
        metric, transform = self.metric.choice, self.transform.name if self.transform else None
        return {"metric": metric, "standardize": self.standardize, "transform": transform}

    @property
    def options(self) -> dict[str, object]:
        """The keywords that differ from their defaults."""
        return {key: each for key, each in self.keywords.items() if each and each != "euclidean"}

    @property
    def description(self) -> str:
        parts = [f"{self.metric.title} distances"]
        if self.transform:
            parts.append(self.transform.name)
        if self.standardize:
            parts.append("standardized")
        return ", ".join(parts)

    @property
    def for_counts(self) -> bool:
        return self.metric.for_counts or bool(self.transform and self.transform.for_counts)

    def as_euclidean(self) -> "Recipe | None":
        """One for plain Euclidean distances that puts every pair in the same order, if any does."""
        if self.metric.as_transform:
            return Recipe.of(transform=self.metric.as_transform)
        plain = self.metric.sums_squares and not self.metric.convert
        return replace(self, metric=METRICS["euclidean"]) if plain else None

    def points(self, table: Table, scaled_by: Positions = EVERY) -> "Points":
        """The table as the metric sees it. Standardizing goes by the rows `scaled_by`."""
        raw: RawTable
        if self.metric.mixed:
            raw = frame_of(table).copy()
            seen = _for_gower(table, scaled_by)
        else:
            raw = as_observations(table)
            seen = self._scaled(raw, scaled_by)
        return Points(
            seen.values, seen.names, seen.variables, seen.units, seen.notes, recipe=self, raw=raw
        )

    def _scaled(self, table: Observations, scaled_by: Positions) -> Observations:
        if self.transform:
            table = self.transform.apply(table)
        if self.standardize:
            table = standardized(table, scaled_by)
        if self.metric.convert:
            no_units = ("",) * len(table.units)
            table = replace(table, values=self.metric.convert(table), units=no_units)
        return table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Points(Observations):
    """Observations as a metric sees them, with how they were made."""

    recipe: Recipe
    raw: RawTable  # the whole table before any scaling, by which new observations are scaled

    @property
    def lost_dimensions(self) -> int:
        """Directions in which a transform has left no spread, as percentages add up to 100."""
        inherited = self.raw.lost_dimensions if isinstance(self.raw, Points) else 0
        transform = self.recipe.transform
        return max(inherited, transform.lost_dimensions if transform else 0)

    @cached_property
    def fingerprint(self) -> str:
        """That of the raw table, so that it is the same under any scaling."""
        if isinstance(self.raw, Points):
            return self.raw.fingerprint
        if isinstance(self.raw, Observations):
            return fingerprint(self.raw.values)
        numbers, codes = _numbers_and_codes(ranked(self.raw))
        return fingerprint(np.column_stack([numbers, codes]))


def part_of(table: RawTable, rows: Positions, columns: Positions) -> RawTable:
    if isinstance(table, Observations):
        return table.take(rows, columns)
    return table.iloc[rows, columns]


def names_in(table: RawTable) -> pd.Index:
    return table.names if isinstance(table, Observations) else table.index


def variables_in(table: RawTable) -> pd.Index:
    return table.variables if isinstance(table, Observations) else table.columns


def fingerprint(values: Floats) -> str:
    """A word for each of the first columns that vary. Tables that share a word share a column."""
    columns = (column for column in values.T[:MAX_FINGERPRINTED] if (column != column[:1]).any())
    return " ".join(f"{zlib.crc32(column.tobytes()):x}" for column in columns)


def _for_gower(table: Table, scaled_by: Positions) -> Observations:
    """Numbers as shares of their range, kinds as whole numbers, and gaps as NaN."""
    frame = ranked(frame_of(table))
    text = text_columns(frame)
    if not (text.any() or isinstance(table, Observations)):
        refuse_matrix(frame)
    numbers, codes = _numbers_and_codes(frame)
    refuse_cells(frame.loc[:, ~text], np.isinf(numbers), "is infinite", "Correct it.")
    low, high = np.fmin.reduce(numbers[scaled_by]), np.fmax.reduce(numbers[scaled_by])

    values = np.empty(frame.shape)
    values[:, ~text] = (numbers - low) / np.where(high == low, 1, high - low)
    values[:, text] = codes
    return Observations(values, frame.index.copy(), frame.columns.copy(), ("",) * len(text))


def _numbers_and_codes(frame: pd.DataFrame) -> tuple[Floats, Floats]:
    """The columns of numbers, and the columns of text with a number for each label."""
    text = text_columns(frame)
    codes = np.empty((len(frame), text.sum()))
    for j, (_, labels) in enumerate(frame.loc[:, text].items()):
        codes[:, j] = pd.factorize(labels)[0]
    return numbers_of(frame.loc[:, ~text]), np.where(codes < 0, np.nan, codes)


def ranked(frame: pd.DataFrame) -> pd.DataFrame:
    """With labels that have an order as numbers: grades by their rank, and dates in days."""
    frame = without_attrs(frame)
    for j, (_, column) in enumerate(list(frame.items())):
        if holds_grades(column):
            frame.isetitem(j, column.cat.codes.where(column.notna()).to_numpy(float))
        elif (kind := kind_of_time(column)) == "date":
            dates = pd.to_datetime(column, utc=True)
            frame.isetitem(j, _in_days(dates - dates.min()))
        elif kind == "duration":
            durations = pd.to_timedelta(column)
            frame.isetitem(j, _in_days(durations - durations.min()))
    return frame


def holds_grades(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) and bool(column.cat.ordered)


def kind_of_time(column: pd.Series) -> str:
    kind = pd.api.types.infer_dtype(column)
    if kind.startswith("date"):
        return "date"
    return "duration" if kind.startswith("timedelta") else ""


def _in_days(durations: pd.Series) -> Floats:
    return durations.to_numpy() / np.timedelta64(1, "D")
