"""Cluster analysis with every step on show. Start with `explore(datasets.trilobites())`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterlab.core.agreement import agreement
from clusterlab.core.coniss import coniss
from clusterlab.core.distances import Distances, distances
from clusterlab.core.divisive import divisive
from clusterlab.core.errors import InputError
from clusterlab.core.kmeans import kmeans
from clusterlab.core.linkage import linkage
from clusterlab.core.mixture import mixture
from clusterlab.core.observations import Observations
from clusterlab.core.ordination import pcoa
from clusterlab.core.profiles import profile
from clusterlab.core.resampling import bootstrap
from clusterlab.core.tree import Tree
from clusterlab.core.validity import calinski_harabasz, dunn, silhouette
from clusterlab.core.verdict import assess
from clusterlab.data import datasets
from clusterlab.data.matrices import read_distances
from clusterlab.data.reading import read_table

if TYPE_CHECKING:
    from clusterlab.widgets.bench import workbench
    from clusterlab.widgets.chance import lineup, random_tree
    from clusterlab.widgets.comparing import compare
    from clusterlab.widgets.distance_view import measure
    from clusterlab.widgets.distortion import show_distortion
    from clusterlab.widgets.explorer import explore
    from clusterlab.widgets.heat import heat_map
    from clusterlab.widgets.partitioner import step_kmeans, step_mixture
    from clusterlab.widgets.scores import how_many
    from clusterlab.widgets.shaker import shake
    from clusterlab.widgets.stepper import step_through

_WIDGETS = {
    "explore": "explorer",
    "step_through": "stepper",
    "measure": "distance_view",
    "show_distortion": "distortion",
    "how_many": "scores",
    "step_kmeans": "partitioner",
    "step_mixture": "partitioner",
    "compare": "comparing",
    "shake": "shaker",
    "lineup": "chance",
    "random_tree": "chance",
    "heat_map": "heat",
    "workbench": "bench",
}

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
    "coniss",
    "datasets",
    "distances",
    "divisive",
    "dunn",
    "explore",
    "heat_map",
    "how_many",
    "kmeans",
    "lineup",
    "linkage",
    "measure",
    "mixture",
    "pcoa",
    "profile",
    "random_tree",
    "read_distances",
    "read_table",
    "shake",
    "show_distortion",
    "silhouette",
    "step_kmeans",
    "step_mixture",
    "step_through",
    "workbench",
]


def __getattr__(name: str) -> Any:
    # Widgets load on first use, so that a script which wants numbers does not wait for them.
    if name in _WIDGETS:
        return getattr(import_module(f"clusterlab.widgets.{_WIDGETS[name]}"), name)
    raise AttributeError(f"module 'clusterlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
