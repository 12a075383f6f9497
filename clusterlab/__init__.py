"""Cluster analysis with every step on show. Start with `explore(datasets.trilobites())`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterlab.core.agreement import agreement
from clusterlab.core.distances import Distances, distances
from clusterlab.core.divisive import divisive
from clusterlab.core.errors import InputError
from clusterlab.core.kmeans import kmeans
from clusterlab.core.linkage import linkage
from clusterlab.core.mixture import mixture
from clusterlab.core.observations import Observations
from clusterlab.core.ordination import pcoa
from clusterlab.core.resampling import bootstrap
from clusterlab.core.tree import Tree
from clusterlab.core.validity import calinski_harabasz, dunn, silhouette
from clusterlab.core.verdict import assess
from clusterlab.data import datasets

if TYPE_CHECKING:
    from clusterlab.widgets import (
        compare,
        explore,
        how_many,
        lineup,
        measure,
        random_tree,
        shake,
        show_distortion,
        step_kmeans,
        step_mixture,
        step_through,
    )

__all__ = [
    "Distances",
    "InputError",
    "Observations",
    "Tree",
    "agreement",
    "assess",
    "bootstrap",
    "calinski_harabasz",
    "compare",
    "datasets",
    "distances",
    "divisive",
    "dunn",
    "explore",
    "how_many",
    "kmeans",
    "lineup",
    "linkage",
    "measure",
    "mixture",
    "pcoa",
    "random_tree",
    "shake",
    "show_distortion",
    "silhouette",
    "step_kmeans",
    "step_mixture",
    "step_through",
]


def __getattr__(name: str) -> Any:
    # Widgets load on first use, so that a script which wants numbers does not wait for them.
    if name in __all__:
        return getattr(import_module("clusterlab.widgets"), name)
    raise AttributeError(f"module 'clusterlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
