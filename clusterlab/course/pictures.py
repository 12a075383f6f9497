"""Pictures of a learner's own answer, to show beside a hint or a pass."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clusterlab.plots.layouts.maps import colouring_of, specimen_scatter
from clusterlab.plots.panels import Panel, Plate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZE = (4.5, 3.2)  # inches


def clusters_picture(
    points: ArrayLike,
    labels: ArrayLike,
    title: str,
    axes: Sequence[str] = ("x", "y"),
    equal: bool = True,
) -> "Figure":
    """The first two columns of `points`, with a colour for each label. Noise, −1, is grey.

    If the axes are `equal`, one unit is as long across as up.
    """
    from clusterlab.plots.drawing.figures import plate_figure  # most checks need no matplotlib

    places = np.asarray(points, float)[:, :2]
    colouring = colouring_of(list(np.asarray(labels)), pd.RangeIndex(len(places)))
    scatter = replace(specimen_scatter(title, places, axes), named=False, equal=equal)
    return plate_figure(Plate.row({"map": scatter}, 280, grouping=colouring), size=SIZE)


def side_by_side(panels: Mapping[str, Panel], names: Sequence[str]) -> "Figure":
    """Two views of the same few observations."""
    from clusterlab.plots.drawing.figures import plate_figure

    return plate_figure(Plate.row(panels, 280, names=names), size=(7, SIZE[1]))
