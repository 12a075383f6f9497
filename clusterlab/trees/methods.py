"""Every way to build a tree, by name."""

from collections import ChainMap
from collections.abc import Mapping

from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.coniss import CONISS
from clusterlab.trees.density import DENSITY
from clusterlab.trees.divisive import DIVISIVE
from clusterlab.trees.hierarchy import Method

# A view, so that a new entry in LINKAGES is here too. The linkages come first.
METHODS: Mapping[str, Method] = ChainMap(
    {method.name: method for method in (DIVISIVE, DENSITY, CONISS)}, LINKAGES
)


def for_any_order() -> dict[str, Method]:
    """Those whose clusters do not depend on the order of the rows."""
    return {name: method for name, method in METHODS.items() if not method.keeps_order}


def without_noise() -> dict[str, Method]:
    """Those that give every observation a cluster."""
    return {name: method for name, method in METHODS.items() if method.places_everyone}
