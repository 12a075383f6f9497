"""Drawing a pollen diagram with matplotlib, in the axes of its tree and to the left of it."""

from matplotlib.axes import Axes

from clusterlab.arrays import Floats
from clusterlab.plots.drawing.style import SMALLEST, colour, crowded_out, round_numbers, write
from clusterlab.plots.panels import FAINT, Dendrogram, Diagram

ROOM = 4.5  # for the taxa, as a multiple of the tree's
MAX_HEIGHT_STEPS = 4  # on the tree's scale, which is about an inch long
MAX_DEPTH_STEPS = 14
ROUND_STEPS = [1, 2, 5, 10]  # as on screen


def draw_diagram(
    ax: Axes, tree: Dendrogram, diagram: Diagram, floor: float, borders: Floats
) -> None:
    n, top, depth = len(tree.order), tree.axis.high, diagram.axis
    y, edge = tree.x[:n], floor - (ROOM + 0.15) * top
    left, unit = edge, ROOM * top / sum(diagram.limits)
    heights = round_numbers(0, top, MAX_HEIGHT_STEPS, steps=ROUND_STEPS)
    ticks = [(height, f"{height:g}") for height in heights]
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
    least, greatest = sorted([depth.low, depth.high])
    depths = round_numbers(least, greatest, MAX_DEPTH_STEPS, steps=ROUND_STEPS)
    places = (depths - depth.low) / (depth.high - depth.low) * (n - 1)
    ax.set_yticks(places, [f"{each:g}" for each in depths], fontsize=8)
    ax.tick_params(axis="y", length=3)
    ax.set(xlim=(edge, top), ylabel=depth.title)

    # The taxa and the tree share one axis, so each scale has its own title beneath it.
    ax.set_xlabel("Percent, with a tick every 10", loc="left", size=SMALLEST)
    measure = tree.axis.title.partition(" (")[0].replace(" of ", "\nof ")
    write(
        ax, measure, (1, 0), (0, -18), size=SMALLEST, xycoords="axes fraction", ha="right", va="top"
    )


def thin_scales(ax: Axes) -> None:
    """Hide numbers that would touch. The figure must be laid out already.

    The two ends of the tree's scale come first, since a scale cannot be read from one number.
    """
    numbers = [label for label in ax.get_xticklabels() if label.get_text()]
    of_tree = [label for label in numbers if label.get_position()[0] >= 0]
    of_taxa = [label for label in numbers if label.get_position()[0] < 0]
    zero, *others = of_tree
    for label in crowded_out([zero, *reversed(others), *of_taxa], ax.figure.dpi):
        label.set_visible(False)
