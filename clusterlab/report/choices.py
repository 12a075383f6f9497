"""What a user has chosen about an analysis. Whatever is None is left to us."""

from dataclasses import dataclass, fields, replace
from typing import Self

from clusterlab.errors import InputError
from clusterlab.partitions.methods import PARTITIONS, Partition
from clusterlab.report.naming import Name
from clusterlab.tables.distances import Distances
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Recipe
from clusterlab.trees.agglomerative import as_method
from clusterlab.trees.density import DENSITY, with_neighbours
from clusterlab.trees.hierarchy import LinkageChoice, Method
from clusterlab.trees.methods import METHODS

LINE, VERDICT = "line", "verdict"
DISTANCE_CHOICES = ("metric", "standardize", "transform")
LINE_CHOICES = ("k", "cut_height", "rule")


def sources_of_groups() -> dict[str, str]:
    partitions = {name: each.title for name, each in PARTITIONS.items()}
    return {LINE: "The phenon line", VERDICT: "The verdict", **partitions}


@dataclass(frozen=True)
class Choices:
    method: LinkageChoice | None = None
    neighbours: int | None = None
    metric: MetricChoice = None
    standardize: bool | None = None
    transform: str | None = None  # "none" to have none
    groups_from: str | None = None  # one of sources_of_groups()
    k: int | None = None
    cut_height: float | None = None  # beside k, it holds only where it gives k clusters
    rule: str | None = None
    names: tuple[Name, ...] = ()

    @property
    def made(self) -> list[str]:
        names = (field.name for field in fields(self) if field.name != "names")
        return [name for name in names if getattr(self, name) is not None]

    @property
    def fixes_k(self) -> bool:
        return any(name in self.made for name in LINE_CHOICES)

    @property
    def partition(self) -> Partition | None:
        return PARTITIONS.get(self.groups_from or "")

    @property
    def fixes_the_line(self) -> bool:
        """Whether the user has placed the phenon line, and the clusters are to come from it."""
        return self.fixes_k and self.groups_from in (None, LINE)

    def without(self, *names: str) -> Self:
        return replace(self, **{name: getattr(Choices, name) for name in names})

    def recipe(self, ours: Recipe) -> Recipe:
        """Our own choices hold for as long as they can be combined with the user's."""
        theirs = {name: getattr(self, name) for name in DISTANCE_CHOICES if name in self.made}
        if not theirs:
            return ours
        try:
            return ours.but(**theirs)
        except InputError:
            return Recipe.of(**theirs)

    def linkage(self, ours: Method, d: Distances) -> Method:
        if self.method is not None:
            method = as_method(self.method, METHODS)
        elif ours.squared and not d.is_euclidean:
            method = METHODS["average"]
        else:
            method = ours
        return with_neighbours(method, min(self.neighbours or DENSITY.neighbours, len(d)))
