"""Drawing a pollen diagram with matplotlib, in the axes of its tree and to the left of it."""

from matplotlib.axes import Axes

from clusterlab.arrays import Floats
from clusterlab.plots.drawing.style import SMALLEST, colour, round_numbers, write
from clusterlab.plots.panels import FAINT, Dendrogram, Diagram

ROOM = 4.5  # for the taxa, as a multiple of the tree's


def draw_diagram(
    ax: Axes, tree: Dendrogram, diagram: Diagram, floor: float, borders: Floats
) -> None:
    n, top, depth = len(tree.order), tree.axis.high, diagram.axis
    y, edge = tree.x[:n], floor - (ROOM + 0.05) * top
    left, unit = edge, ROOM * top / sum(diagram.limits)
    ticks = [(tick, f"{tick:g}") for tick in round_numbers(0, top, 2)[-1:]]
    for taxon, percents, limit in zip(diagram.taxa, diagram.percents, diagram.limits, strict=True):
        right = left + unit * percents
        for start, stop in diagram.runs:
            ax.fill_betweenx(y[start:stop], left, right[start:stop], color=colour(FAINT), lw=0)
        ax.hlines(y, left, right, "black", lw=0.5)
        ax.axvline(left, color="black", lw=0.6)
        write(ax, taxon, (left, -0.5), (5, 3), rotation=55, rotation_mode="anchor", size=8)
        tens = range(10, int(limit), 10)
        ticks += [(left + unit * each, str(each) if each == tens[-1] else "") for each in tens]
        left += unit * limit
    ax.hlines(borders, edge, floor, "black", lw=0.8, linestyles="--")
    ax.set_xticks([place for place, _ in ticks], [text for _, text in ticks], fontsize=SMALLEST)
    depths = round_numbers(min(depth.low, depth.high), max(depth.low, depth.high), 8)
    places = (depths - depth.low) / (depth.high - depth.low) * (n - 1)
    ax.set_yticks(places, [f"{each:g}" for each in depths], fontsize=8)
    ax.tick_params(axis="y", length=3)
    ax.set(
        xlim=(edge, top), ylabel=depth.title, xlabel=f"{ax.get_title('left')}. Ticks are 10% apart"
    )
    ax.set_title("", loc="left")
    height = tree.axis.title.partition(" (")[0].replace(" of ", "\nof ")
    write(ax, height, (top, -0.5), (0, 4), ha="right", rotation=90, size=SMALLEST)
