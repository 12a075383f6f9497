"""Drawing a pollen diagram with matplotlib, in the axes of its tree and to the left of it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from clusterlab.arrays import Floats
from clusterlab.plots.panels import Dendrogram, Diagram

ROOM = 4.5  # for the taxa, as a multiple of the tree's


def draw_diagram(
    ax: Axes, tree: Dendrogram, diagram: Diagram, floor: float, borders: Floats
) -> None:
    n, top, depth = len(tree.order), tree.axis.high, diagram.axis
    y, edge = tree.x[:n], floor - (ROOM + 0.05) * top
    left, unit = edge, ROOM * top / sum(diagram.limits)
    ticks = [(tick, f"{tick:g}") for tick in MaxNLocator(2).tick_values(0, top) if 0 <= tick <= top]
    for taxon, percents, limit in zip(diagram.taxa, diagram.percents, diagram.limits, strict=True):
        for start, stop in diagram.runs:
            ax.fill_betweenx(
                y[start:stop], left, left + unit * percents[start:stop], color="#c4c4c4", lw=0
            )
        ax.hlines(y, left, left + unit * percents, "black", lw=0.5)
        ax.axvline(left, color="black", lw=0.6)
        ax.annotate(
            taxon,
            (left, -0.5),
            (5, 3),
            textcoords="offset points",
            rotation=55,
            rotation_mode="anchor",
            size=8,
        )
        ticks += [
            (left + unit * each, f"{each}" * bool(each)) for each in range(0, int(limit) - 10, 20)
        ]
        left += unit * limit
    ax.hlines(borders, edge, floor, "black", lw=0.8, linestyles="--")
    ax.set_xticks([place for place, _ in ticks], [text for _, text in ticks], fontsize=7)
    low, high = sorted([depth.low, depth.high])
    depths = np.array([d for d in MaxNLocator(8).tick_values(low, high) if low <= d <= high])
    ax.set_yticks(
        (depths - depth.low) / (depth.high - depth.low) * (n - 1),
        [f"{d:g}" for d in depths],
        fontsize=8,
    )
    ax.tick_params(axis="y", length=3)
    ax.set(xlim=(edge, top), ylabel=depth.title, xlabel=ax.get_title("left"))
    ax.set_title("", loc="left")
    ax.annotate(
        tree.axis.title.replace(" (", "\n("),
        (top / 2, -0.5),
        (0, 4),
        textcoords="offset points",
        ha="center",
        size=7,
    )
