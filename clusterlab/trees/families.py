"""The kinds of tree. What each allows, and how it is drawn and written, is stated here alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from clusterlab.prose.python import Script
from clusterlab.trees import in_r, in_scipy
from clusterlab.trees.cuts import GAP_RULES

if TYPE_CHECKING:
    from clusterlab.trees.tree import Tree


@dataclass(frozen=True)
class Family:
    function: str  # the public one that builds such a tree
    r: Callable[["Tree", int, float], str]  # its cut, in R
    python: Callable[["Tree", int, float, str], Script | None]  # and in the standard libraries
    noun: str = "cluster"
    height: str = "Height"
    height_is_distance: bool = (
        True  # so that it has the distances' unit, and can be set beside them
    )
    root: str = "top"
    rules: tuple[str, ...] = (
        *GAP_RULES,
        "silhouette",
    )  # for cutting it; the first is the usual one
    keeps_order: bool = False  # the order of the rows is part of the data
    places_everyone: bool = True  # if not, the height says who is left out, and k alone is no cut
    top_down: bool = False
    sources: tuple[str, ...] = ()


LINKAGE = Family("linkage", in_r.merged, in_scipy.merged)
DIVISIVE = Family("divisive", in_r.divided, in_scipy.divided, top_down=True, sources=("kaufman",))
DENSITY = Family(
    "density",
    in_r.by_density,
    in_scipy.by_density,
    height="Radius",
    rules=GAP_RULES,
    places_everyone=False,
    sources=("ester",),
)
SEQUENCE = Family(
    "coniss",
    in_r.zoned,
    in_scipy.zoned,
    noun="zone",
    height="Total sum of squares",
    height_is_distance=False,
    root="right",  # as a core is drawn
    rules=("broken_stick", *GAP_RULES, "silhouette"),
    keeps_order=True,
    sources=("grimm",),
)
