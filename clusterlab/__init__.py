"""Cluster analysis with every step on show. Start with `explore(datasets.trilobites())`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterlab.data import datasets

if TYPE_CHECKING:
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
    from clusterlab.data.matrices import read_distances
    from clusterlab.data.reading import read_table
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

# Each name loads on first use. A learner may have twelve kernels open, and should wait for none.
_HOMES = {
    "Distances": "core.distances",
    "InputError": "core.errors",
    "Observations": "core.observations",
    "Tree": "core.tree",
    "agreement": "core.agreement",
    "assess": "core.verdict",
    "bootstrap": "core.resampling",
    "calinski_harabasz": "core.validity",
    "compare": "widgets.comparing",
    "coniss": "core.coniss",
    "distances": "core.distances",
    "divisive": "core.divisive",
    "dunn": "core.validity",
    "explore": "widgets.explorer",
    "heat_map": "widgets.heat",
    "how_many": "widgets.scores",
    "kmeans": "core.kmeans",
    "lineup": "widgets.chance",
    "linkage": "core.linkage",
    "measure": "widgets.distance_view",
    "mixture": "core.mixture",
    "pcoa": "core.ordination",
    "profile": "core.profiles",
    "random_tree": "widgets.chance",
    "read_distances": "data.matrices",
    "read_table": "data.reading",
    "shake": "widgets.shaker",
    "show_distortion": "widgets.distortion",
    "silhouette": "core.validity",
    "step_kmeans": "widgets.partitioner",
    "step_mixture": "widgets.partitioner",
    "step_through": "widgets.stepper",
    "workbench": "widgets.bench",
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
    if name in _HOMES:
        return getattr(import_module(f"clusterlab.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'clusterlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
