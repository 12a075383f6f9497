"""The choices that turn a table into points to measure between."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.prose.words import listing
from clusterlab.tables.gower import mixed_points
from clusterlab.tables.metrics import METRICS, Metric, as_metric
from clusterlab.tables.observations import Observations, as_frame, as_observations
from clusterlab.tables.transforms import TRANSFORMS, Transform, standardized


@dataclass(frozen=True)
class Recipe:
    """Transform, then standardize, then measure with the metric."""

    metric: Metric = METRICS["euclidean"]
    standardize: bool = False
    transform: Transform | None = None
    unasked: bool = field(default=False, compare=False)  # nothing but defaults was chosen

    @classmethod
    def of(cls, metric: Any = None, standardize: Any = False, transform: Any = None) -> Self:
        """From the public keywords."""
        chosen, standardize = as_metric(metric), yes_or_no("standardize", standardize)
        if str(transform).lower().startswith("standard"):
            raise InputError("Standardizing is an option of its own.", "Write standardize=True.")
        transform = TRANSFORMS.get(choose("transform", transform, ("none", *TRANSFORMS)))
        if chosen.count_transforms and (standardize or (transform and not transform.for_counts)):
            allowed = [each for each in TRANSFORMS.values() if each.for_counts]
            titles = listing(each.title or each.name.capitalize() for each in allowed)
            raise InputError(
                f"{chosen.title} distance does its own scaling, and needs 0 to mean absent. It cannot "
                f"be combined with standardizing, or with any transform but {titles}.",
                f"In code, those are {listing(repr(each.name) for each in allowed)}.",
            )
        if not (chosen.scalable or chosen.count_transforms) and (standardize or transform):
            raise InputError(
                f"{chosen.title} distance does its own scaling, so it cannot be combined with "
                "standardizing or a transform. Turn those off first."
            )
        unasked = metric is None and not (standardize or transform)
        return cls(chosen, standardize, transform, unasked)

    @property
    def keywords(self) -> dict[str, Any]:
        metric, transform = self.metric.choice, self.transform.name if self.transform else None
        return {"metric": metric, "standardize": self.standardize, "transform": transform}

    @property
    def options(self) -> dict[str, Any]:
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

    def points(self, table: Any, scaled_by: Any = slice(None)) -> Observations:
        """The table as the metric sees it. Standardizing goes by the rows `scaled_by`."""
        if self.metric.mixed:
            frame = table.to_frame() if isinstance(table, Observations) else as_frame(table).copy()
            return replace(mixed_points(table, scaled_by), _made_from=(self, frame))
        points = as_observations(table)
        points = replace(points, _made_from=(self, points))
        if self.transform:
            points = self.transform.apply(points)
        if self.standardize:
            points = standardized(points, scaled_by)
        return self.metric.convert(points) if self.metric.convert else points
