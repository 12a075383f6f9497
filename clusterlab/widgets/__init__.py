"""Live views. Python computes; the browser draws, and reports gestures."""

from clusterlab.widgets.distance_view import measure
from clusterlab.widgets.distortion import show_distortion
from clusterlab.widgets.explorer import explore
from clusterlab.widgets.stepper import step_through

__all__ = ["explore", "measure", "show_distortion", "step_through"]
