"""Drawing the four panels with matplotlib."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba_array
from matplotlib.patches import Polygon, Rectangle
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from clusterlab.arrays import Floats
from clusterlab.plots.drawing import style
from clusterlab.plots.drawing.dendrogram import CLEAR, draw_dendrogram
from clusterlab.plots.drawing.style import LEGEND, MARKERS, SMALLEST, colour, write
from clusterlab.plots.panels import (
    LIGHT,
    NEUTRAL,
    Bars,
    Dendrogram,
    Matrix,
    Panel,
    Picture,
    Scatter,
)
from clusterlab.tables.groups import members

MAX_LABELLED = 25  # bars
MAX_CHOICES = 60  # whose panel is made tall enough for their labels
POINT_RADIUS = 4  # pixels
REGION_OPACITY = 0.13  # pale enough to see a point of the same colour on it
ARROW = {"arrowstyle": "->", "lw": 0.9, "shrinkA": 0, "shrinkB": 0}
Place = tuple[int, int, str]  # points to the right, points up, and how the text is aligned there
AROUND_A_POINT = [(0, 10, "center"), (0, -10, "center"), (6, 3, "left"), (3, -10, "left")]
AROUND_A_POINT += [(-6, 0, "right"), (0, 21, "center"), (0, -21, "center")]
# Both ends are pale enough to read numbers on.
COOL, WARM = "#74b0d8", "#ea7c5f"
HEAT = LinearSegmentedColormap.from_list("heat", [COOL, "white", WARM])
DISTANCE = LinearSegmentedColormap.from_list("distance", ["white", COOL])


def draw_panel(ax: Axes, panel: Panel, picture: Picture) -> None:
    ax.set_title(panel.title, loc="left", fontsize=10, fontweight="bold")
    ax.spines[["top", "right"]].set_visible(False)
    match panel:
        case Dendrogram():
            draw_dendrogram(ax, panel, picture)
        case Scatter():
            draw_scatter(ax, panel, picture)
        case Matrix():
            draw_matrix(ax, panel)
        case Bars():
            draw_bars(ax, panel)


def draw_scatter(ax: Axes, scatter: Scatter, picture: Picture) -> None:
    for region in scatter.regions:  # add_patch would widen the axes to hold them
        shade = colour(region.colour)
        ax.add_artist(Polygon(region.points, facecolor=shade, alpha=REGION_OPACITY, zorder=0))
    for path in scatter.paths:
        if path.arrow:
            tail, tip = map(tuple, path.points)
            ax.annotate(
                "", tip, tail, arrowprops={**ARROW, "color": colour(path.colour)}, label="arrow"
            )
            continue
        ax.plot(*path.points.T, "--" if path.dashed else "-", color=colour(path.colour), lw=1.2)
        if path.label_at:
            write(ax, path.label, path.label_at, (0, 3), ha="center", weight="bold")
        elif path.label:
            write(ax, path.label, 0.2 * path.points[0] + 0.8 * path.points[-1], (3, -10), size=8)
    _draw_points(ax, scatter, picture)
    for marker in scatter.markers:
        place, shade = (marker.x, marker.y), colour(marker.colour)
        if marker.draggable:  # hollow, so that it hides nothing
            ax.plot(*place, "s", ms=15, mfc="none", mec=shade, mew=1.5)
            write(ax, marker.number, place, (9, 6), size=8, weight="bold")
        else:
            ax.plot(*place, "X", ms=9, mfc=shade, mec="black")
    ax.plot(*scatter.points[list(scatter.ringed)].T, "o", ms=11, mfc="none", mec="black")
    ax.set(xlabel=scatter.x.title, ylabel=scatter.y.title)
    if scatter.equal:
        ax.update_datalim([(scatter.x.low, scatter.y.low), (scatter.x.high, scatter.y.high)])
        ax.set_aspect("equal", adjustable="datalim")
    else:
        ax.set(xlim=(scatter.x.low, scatter.x.high), ylim=(scatter.y.low, scatter.y.high))
    if not scatter.x.title:  # unseen, but taking the room that keeps it level with its neighbours
        ax.spines[:].set_visible(False)
        ax.tick_params(colors="none")
        ax.set(xlabel=" ", title="", yticks=[], xticks=[0.5])
    if scatter.y.whole:
        ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    if scatter.x.whole:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def _draw_points(ax: Axes, scatter: Scatter, picture: Picture) -> None:
    """Clusters found are shown by colour and number, and known groups by shape."""
    points, first, second = scatter.points, scatter.first, scatter.second
    grouping = picture.grouping
    colours = np.full(len(points), NEUTRAL)
    if grouping and first is not None:
        together = second is None or grouping.numbers[first] == grouping.numbers[second]
        colours = np.where(together, grouping.colours[first], NEUTRAL)
    specimens = first is not None and second is None
    known = picture.known if specimens else None
    shapes = known.codes[first] if known else np.zeros(len(points), int)
    colours = shapes if known and known.coloured else colours
    shades = to_rgba_array([colour(index) for index in colours.tolist()])
    if grouping and grouping.memberships is not None and specimens:
        pure = to_rgba_array(LIGHT[: grouping.memberships.shape[1]])
        shades = (grouping.memberships @ pure).clip(0, 1)
    size = 28 if len(points) <= 50 else 10 if len(points) <= 500 else 3
    for rows in members(shapes) if len(points) else ():
        again, shape = divmod(shapes[rows[0]], len(MARKERS))
        x, y = points[rows].T
        fill = "none" if again else shades[rows]
        ax.scatter(
            x, y, size, marker=MARKERS[shape], lw=0.6, facecolors=fill, edgecolor=shades[rows]
        )
    if known:
        columns = style.legend_columns(known.labels, ax.figure.bbox.width / ax.figure.dpi)
        legend = ax.figure.legend(
            ax.collections,
            known.labels,
            title=known.title,
            loc="outside lower left",
            ncols=columns,
            **LEGEND,
        )
        for handle in () if known.coloured else filter(None, legend.legend_handles):
            handle.set(edgecolor="black", facecolor="none")
    if grouping and specimens and not scatter.markers and grouping.numbers.max() <= 20:
        for rows in members(grouping.numbers):
            if number := grouping.numbers[rows[0]]:
                peak = points[rows[points[rows, 1].argmax()]]
                up = -12 if scatter.named else 11
                write(ax, number, peak, (0, up), **style.badge(colours[rows[0]]))


def draw_matrix(ax: Axes, matrix: Matrix) -> None:
    if not matrix.values.size:
        ax.set_axis_off()
        return
    top = matrix.top or 1
    if matrix.shades is None:
        cells, colours, scale = matrix.values, DISTANCE, Normalize(0, top)
    else:
        cells, colours, scale = matrix.shades, HEAT, Normalize(-top, top)
    ax.imshow(cells, colours, scale, aspect="auto", interpolation="nearest")
    if matrix.key:
        shades, meanings = zip(*matrix.key, strict=True)
        bar = ax.inset_axes((1.015, 0, 0.02, 1))
        ramp = np.linspace(shades[0], shades[-1], 64)[:, None]
        extent = 0, 1, shades[0], shades[-1]
        bar.imshow(ramp, colours, scale, aspect="auto", origin="lower", extent=extent)
        bar.set_xticks([])
        bar.set_yticks(shades, meanings, fontsize=SMALLEST)
        bar.yaxis.tick_right()
        style.keep_text_literal(bar)
    if len(matrix.columns) <= 10:
        for (i, j), value in np.ndenumerate(matrix.values):
            if not np.isnan(value):
                exact, rough = f"{value:.{matrix.decimals}f}", f"{float(f'{value:.3g}'):g}"
                text = exact if matrix.shades is None else rough
                ax.text(j, i, text, ha="center", va="center", size=8, label="cell", in_layout=False)
    for start, stop, heading in matrix.sections:
        ax.vlines([start - 0.5, stop - 0.5], -0.5, len(matrix.rows) - 0.5, "black", lw=0.8)
        middle = (start + stop - 1) / 2
        write(ax, heading, (middle, -0.5), (0, 3), ha="center", weight="bold", label="heading")
    for i, j in matrix.worked:
        ax.add_patch(Rectangle((j - 0.45, i - 0.45), 0.9, 0.9, fill=False, color=colour(1)))
    for i, j in matrix.ringed:
        ax.add_patch(Rectangle((j - 0.5, i - 0.5), 1, 1, fill=False, lw=1.5, clip_on=False))
    ax.set(xticks=[], yticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def thin_matrix(ax: Axes, matrix: Matrix) -> None:
    """Take away whatever has no room in the figure as it is finally laid out."""
    # Again, since the names of the columns took some of the rows' height.
    style.thin_names(ax, ax.yaxis, matrix.rows)
    headings = [text for text in ax.texts if text.get_label() == "heading" and text.get_text()]
    for heading in style.crowded_out(headings, ax.figure.dpi):
        heading.remove()

    # The cells have their numbers all or none, since a cell with no number would seem to be empty.
    numbers = [text for text in ax.texts if text.get_label() == "cell"]
    if not _fit_their_cells(ax, matrix, numbers):
        for number in numbers:
            number.set_fontsize(SMALLEST)
        if not _fit_their_cells(ax, matrix, numbers):
            for number in numbers:
                number.remove()


def _fit_their_cells(ax: Axes, matrix: Matrix, numbers: list[Text]) -> bool:
    if not numbers:
        return True
    width, height = ax.bbox.width / len(matrix.columns), ax.bbox.height / len(matrix.rows)
    boxes = (number.get_window_extent() for number in numbers)
    return all(box.width < width and box.height < height for box in boxes)


def draw_bars(ax: Axes, bars: Bars) -> None:
    rows = range(len(bars.values))
    few = len(rows) <= (MAX_CHOICES if bars.choices else MAX_LABELLED)
    shades = [colour(index) for index in bars.colours]
    values = np.nan_to_num(bars.values)
    if few:
        ax.bar_label(ax.barh(rows, values, 0.75, color=shades), bars.texts, padding=3, fontsize=8)
    else:  # one shape for each colour, since a patch for each bar is slow
        edges = np.arange(len(values) + 1) - 0.5
        for shade in dict.fromkeys(shades):
            own = np.where(np.array(shades) == shade, values, 0)
            ax.stairs(own, edges, orientation="horizontal", fill=True, color=shade)
    ax.set_yticks(rows if few else [], bars.labels if few else [])
    ax.set(xlim=(bars.axis.low, bars.axis.high), xlabel=bars.axis.title)
    ax.set_ylim(max(len(rows), 4 if bars.choices else 1) - 0.5, -0.5)  # a lone bar is not a block
    if bars.axis.whole:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def name_points(ax: Axes, scatter: Scatter, names: Sequence[str]) -> None:
    """Name the arrows and, if they are few, the observations. The figure must be laid out already."""
    taken = [text.get_window_extent() for text in ax.texts if text.get_text()]
    drawn = ax.transData.transform(scatter.points)
    for path in scatter.paths:
        if path.arrow:
            right, up = np.where(path.points[1] >= path.points[0], 1, -1).tolist()
            side = "left" if right > 0 else "right"
            sides = side, "center", "right" if right > 0 else "left"
            places = [
                (3 * right, up * (5 + 10 * line), each)
                for line in (0, 1, -1, 2, -2, 3)
                for each in sides
            ]
            label = _name(ax, path.label, path.points[1], places, taken, drawn)
            label.set(bbox=CLEAR, style="italic")
    if scatter.named:
        for name, point in zip(names, scatter.points, strict=True):
            _name(ax, name, point, AROUND_A_POINT, taken, drawn)


def _name(
    ax: Axes, name: str, point: Floats, places: Sequence[Place], taken: list[Bbox], drawn: Floats
) -> Text:
    """In the first place that is clear and within the frame, or else the least crowded.

    It is better to hide some of the points that are `drawn` than any other words.
    """
    text = write(ax, name, point, (0, 0), va="center", fontsize=8, in_layout=False)
    style.keep_text_literal(text)

    def crowding(place: Place) -> float:
        text.set(position=place[:2], horizontalalignment=place[2])
        box = text.get_window_extent()
        outside = box.x0 < ax.bbox.x0 or box.x1 > ax.figure.bbox.x1
        hidden = box.padded(POINT_RADIUS).count_contains(drawn) / len(drawn)
        return box.count_overlaps(taken) + 2 * outside + hidden

    clear = next((place for place in places if not crowding(place)), None)
    crowding(clear or min(places, key=crowding))
    taken.append(text.get_window_extent())
    return text
