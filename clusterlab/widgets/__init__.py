"""Live views. Python computes; the browser draws, and reports gestures."""

from clusterlab.widgets.chance import lineup, random_tree
from clusterlab.widgets.comparing import compare
from clusterlab.widgets.distance_view import measure
from clusterlab.widgets.distortion import show_distortion
from clusterlab.widgets.explorer import explore
from clusterlab.widgets.partitioner import step_kmeans, step_mixture
from clusterlab.widgets.scores import how_many
from clusterlab.widgets.shaker import shake
from clusterlab.widgets.stepper import step_through

__all__ = [
    "compare",
    "explore",
    "how_many",
    "lineup",
    "measure",
    "random_tree",
    "shake",
    "show_distortion",
    "step_kmeans",
    "step_mixture",
    "step_through",
]
