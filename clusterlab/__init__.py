"""Cluster analysis with every step on show. Start with `explore(datasets.trilobites())`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterlab import datasets as datasets

if TYPE_CHECKING:
    from clusterlab.errors import InputError as InputError
    from clusterlab.evidence.agreement import agreement as agreement
    from clusterlab.evidence.bootstrap import bootstrap as bootstrap
    from clusterlab.evidence.indices import calinski_harabasz as calinski_harabasz
    from clusterlab.evidence.indices import dunn as dunn
    from clusterlab.evidence.indices import silhouette as silhouette
    from clusterlab.evidence.permanova import permanova as permanova
    from clusterlab.evidence.verdict import assess as assess
    from clusterlab.partitions.mixture import mixture as mixture
    from clusterlab.partitions.restarts import kmeans as kmeans
    from clusterlab.reading.distance_matrix import read_distances as read_distances
    from clusterlab.reading.table import read_table as read_table
    from clusterlab.tables.distances import Distances as Distances
    from clusterlab.tables.distances import distances as distances
    from clusterlab.tables.observations import Observations as Observations
    from clusterlab.tables.ordination import pcoa as pcoa
    from clusterlab.tables.profiles import indicators as indicators
    from clusterlab.tables.profiles import profile as profile
    from clusterlab.trees.methods import coniss as coniss
    from clusterlab.trees.methods import density as density
    from clusterlab.trees.methods import divisive as divisive
    from clusterlab.trees.methods import linkage as linkage
    from clusterlab.trees.tree import Tree as Tree
    from clusterlab.widgets.compare import compare as compare
    from clusterlab.widgets.explore import explore as explore
    from clusterlab.widgets.heat_map import heat_map as heat_map
    from clusterlab.widgets.how_many import how_many as how_many
    from clusterlab.widgets.lineup import lineup as lineup
    from clusterlab.widgets.measure import measure as measure
    from clusterlab.widgets.random_tree import random_tree as random_tree
    from clusterlab.widgets.shake import shake as shake
    from clusterlab.widgets.show_distortion import show_distortion as show_distortion
    from clusterlab.widgets.step_kmeans import step_kmeans as step_kmeans
    from clusterlab.widgets.step_kmeans import step_mixture as step_mixture
    from clusterlab.widgets.step_through import step_through as step_through
    from clusterlab.widgets.stratigraphy import stratigraphy as stratigraphy
    from clusterlab.widgets.workbench import workbench as workbench

# Each name loads on first use. A learner may have many kernels open, and should wait for none.
_HOMES = {
    "errors": ["InputError"],
    "evidence.agreement": ["agreement"],
    "evidence.bootstrap": ["bootstrap"],
    "evidence.indices": ["calinski_harabasz", "dunn", "silhouette"],
    "evidence.permanova": ["permanova"],
    "evidence.verdict": ["assess"],
    "partitions.mixture": ["mixture"],
    "partitions.restarts": ["kmeans"],
    "reading.distance_matrix": ["read_distances"],
    "reading.table": ["read_table"],
    "tables.distances": ["Distances", "distances"],
    "tables.observations": ["Observations"],
    "tables.ordination": ["pcoa"],
    "tables.profiles": ["indicators", "profile"],
    "trees.methods": ["coniss", "density", "divisive", "linkage"],
    "trees.tree": ["Tree"],
    "widgets.compare": ["compare"],
    "widgets.explore": ["explore"],
    "widgets.heat_map": ["heat_map"],
    "widgets.how_many": ["how_many"],
    "widgets.lineup": ["lineup"],
    "widgets.measure": ["measure"],
    "widgets.random_tree": ["random_tree"],
    "widgets.shake": ["shake"],
    "widgets.show_distortion": ["show_distortion"],
    "widgets.step_kmeans": ["step_kmeans", "step_mixture"],
    "widgets.step_through": ["step_through"],
    "widgets.stratigraphy": ["stratigraphy"],
    "widgets.workbench": ["workbench"],
}
__all__ = ["datasets", *(name for names in _HOMES.values() for name in names)]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"clusterlab.{home}"), name)
    raise AttributeError(f"module 'clusterlab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
