"""An algorithm part-way through its run: k-means, a mixture, k-medoids or the building of a tree."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from string import ascii_uppercase

import numpy as np
from scipy.spatial import Voronoi

from clusterlab.arrays import Floats
from clusterlab.partitions.em import MixtureRun
from clusterlab.partitions.kmeans import Outcome
from clusterlab.partitions.kmeans_run import CRITERIA, KMeansRun, KMeansStep
from clusterlab.partitions.kmedoids import MedoidStep
from clusterlab.plots.layouts.charts import line_chart
from clusterlab.plots.layouts.maps import Plane, spokes_of, steadied
from clusterlab.plots.layouts.trees import cut_colouring, dendrogram, lower_triangle
from clusterlab.plots.panels import (
    INK,
    NEUTRAL,
    Axis,
    Bars,
    Colouring,
    Invitation,
    Marker,
    Matrix,
    Panel,
    Path,
    Picture,
    Scatter,
)
from clusterlab.prose.words import count, group_name, labels, significant
from clusterlab.trees.agglomerative import OwnRule
from clusterlab.trees.cuts import cut_into
from clusterlab.trees.hierarchy import Hierarchy

MAX_SPOKES = 30
MAX_OUTCOMES = 7
# In units of the picture's size. Their own regions then begin far outside any panel.
FAR_CORNERS = 100 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
# The bars would tell the learner where the run ends.
NO_BARS_YET = Bars.of("Solutions: none yet", Axis("Starts", 0, 1, whole=True), [], np.empty(0), "")
MAX_MEDOID_SPOKES = 120  # observations
MAX_COMPARED = 6  # observations up to which the matrix before a merge fits beside the one after


def run_picture(
    canvas: Picture,
    fit: KMeansRun | MixtureRun,
    index: int,
    plane: Plane,
    seeds: Floats,
    outcomes: Mapping[int, Outcome],
) -> Picture:
    """A cluster has the letter and the colour of its initial centroid.

    It does not show its number, since that changes as the initial centroid is dragged.
    """
    step, memberships = fit.steps[index], None
    points, starts = plane.project(fit.points.values), plane.project(seeds)
    groups, ends = step.seed_labels, plane.project(step.seed_centres)
    if isinstance(step, KMeansStep):
        measure = CRITERIA[step.fit.criterion]
        placed = np.unique(groups[groups >= 0]) if len(points) <= MAX_SPOKES else ()
        paths = [spokes_of(points[groups == g], g, ends[g]) for g in placed]
    else:
        measure, memberships = "Log-likelihood", step.memberships if index else None
        components = zip(step.components.means, step.components.covariances, strict=True)
        paths = [Path(plane.ellipse(*component), g) for g, component in enumerate(components)]
    markers = []
    for g, (start, end) in enumerate(zip(starts, ends, strict=True)):
        paths.append(Path(np.array([start, end]), g, dashed=True))
        markers.append(Marker(start[0], start[1], g, ascii_uppercase[g], draggable=True))
        if index:
            markers.append(Marker(end[0], end[1], g, ascii_uppercase[g]))
    values, specimens = np.array([each.value for each in fit.steps]), canvas.panels["map"]
    assert isinstance(specimens, Scatter)
    scatter = replace(steadied(specimens, None, starts), paths=paths, markers=markers)
    flat = len(fit.points.variables) == 2  # in a PCA plot, the nearest centroid may look farther
    if flat and isinstance(step, KMeansStep) and _by_nearest(step):
        scatter = replace(scatter, regions=nearest_regions(ends, scatter))
    progress = progress_chart(measure, values, significant, index)
    panels: dict[str, Panel] = {"map": scatter, "progress": progress}
    if isinstance(fit, KMeansRun):
        finished = index == len(fit.steps) - 1
        panels["restarts"] = restart_bars(outcomes, fit.solution) if finished else NO_BARS_YET
    letters = ascii_uppercase[: len(seeds)]
    grouping = Colouring(step.numbers, groups, memberships, letters)
    grid = [["map", "progress"], ["map", list(panels)[-1]]]
    return replace(canvas, panels=panels, grid=grid, grouping=grouping)


def progress_chart(
    measure: str, values: Floats, written: Callable[[float], str], step: int
) -> Scatter:
    """The values up to this step, on axes that have room for the rest."""
    texts = [f"Step {i}: {written(value)}" for i, value in enumerate(values)]
    steps, title, axes = np.arange(len(values)), f"{measure} so far", ("Step", measure)
    return line_chart(title, axes, steps, values, texts, "step", step, shown=step + 1)


def _by_nearest(step: KMeansStep) -> bool:
    """Whether observations go to the nearest of these centroids. In accretion they do not."""
    this_and_next = step.fit.steps[step.index : step.index + 2]
    accreting = any(each.kind in ("found", "join") for each in this_and_next)
    return step.fit.criterion == "trace" and not accreting


def nearest_regions(centroids: Floats, scatter: Scatter) -> list[Path]:
    """The Voronoi cell of each centroid. Four distant points close the cells at the edge."""
    low = np.array([scatter.x.low, scatter.y.low])
    size = max(scatter.x.high - scatter.x.low, scatter.y.high - scatter.y.low)
    diagram = Voronoi(np.vstack([(centroids - low) / size, FAR_CORNERS]))
    corners = low + size * diagram.vertices
    # Equal centroids share a cell. The first takes it, as it takes the observations.
    cells, owners = np.unique(diagram.point_region[: len(centroids)], return_index=True)
    return [
        Path(corners[diagram.regions[cell]], owner)
        for cell, owner in zip(cells, owners.tolist(), strict=True)
    ]


def restart_bars(outcomes: Mapping[int, Outcome], current: int) -> Bars:
    """How often each solution was reached. The bar that holds the run on screen is dark."""
    keys = sorted(outcomes, key=lambda key: outcomes[key].value)
    bars = [[key] for key in keys[:MAX_OUTCOMES]]
    if worse := keys[MAX_OUTCOMES:]:
        bars.append(worse)
    runs = [sum(outcomes[key].runs for key in bar) for bar in bars]
    starts = Invitation("Starts (click a bar to see that solution)", "replay", otherwise="Starts")
    return Bars(
        title=f"Solutions from {count(sum(runs), 'start')}, best first",
        axis=Axis(starts, 0, max(runs), whole=True),
        labels=[significant(outcomes[bar[0]].value) if len(bar) == 1 else "worse" for bar in bars],
        values=np.array(runs, float),
        texts=[str(number) for number in runs],
        colours=[INK if current in bar else NEUTRAL for bar in bars],
        choices=[("replay", str(bar[0])) for bar in bars],  # JavaScript would round a number
    )


def medoid_map(specimens: Scatter, step: MedoidStep, means: bool) -> Scatter:
    """Each medoid is ringed, with a spoke to each of its cluster. With `means`, those are crosses."""
    points, paths, markers = specimens.points, [], []
    for place, medoid in enumerate(step.rows):
        own = points[step.places == place]
        if len(points) <= MAX_MEDOID_SPOKES:
            paths.append(spokes_of(own, place, points[medoid]))
        if means:
            x, y = own.mean(axis=0)
            markers.append(Marker(x, y, place, int(step.numbers[medoid])))
    marks = "rings are medoids, and crosses are means" if means else "rings are medoids"
    title = f"{specimens.title}: {marks}"
    return replace(specimens, title=title, paths=paths, markers=markers, ringed=step.rows)


def merge_stage(tree: Hierarchy, made: int, specimens: Scatter, reveal: bool) -> Picture:
    """After so many merges. `reveal` rings the cell that merges next."""
    n, groups, nodes = len(tree), tree.groups_after(made), tree.nodes_after(made)
    new = tree.first_rows[n + made - 1 : n + made] if made else ()
    current = _matrix(tree, made, "Current distances", new, reveal)
    if len(groups) == 1:
        current = replace(current, title="No distances are left")
    panels: dict[str, Panel] = {"matrix": current}
    if made and n <= MAX_COMPARED:
        # A learner's own rule goes back to the observations, and uses no cell of the old matrix.
        old = () if isinstance(tree.method, OwnRule) else tree.first_rows[tree.children[made - 1]]
        panels["before"] = _matrix(tree, made - 1, f"Before merge {made}", old, reveal=False)

    # Leaves move together only as they merge: the final order would give the answers away.
    order = np.lexsort((tree.starts[:n], tree.first_rows[nodes]))
    colours = np.where(tree.sizes > 1, tree.colours, NEUTRAL)
    growing = replace(dendrogram(tree, n - made, order=order), shown=(0, made), colours=colours)
    merged = [rows for rows in groups if len(rows) > 1]
    spokes = [spokes_of(specimens.points[rows], colours[nodes[rows[0]]]) for rows in merged]
    panels |= {"map": replace(specimens, paths=spokes), "tree": growing}
    return _stage(tree, panels, Colouring(np.zeros(n, np.intp), colours[nodes]))


def split_stage(tree: Hierarchy, made: int, specimens: Scatter, reveal: bool) -> Picture:
    """After so many splits. The matrix keeps only the distances within clusters."""
    n, d, grouping = len(tree), tree.distances, cut_colouring(cut_into(tree, made + 1))
    order = np.argsort(tree.starts[tree.nodes_after(n - 1 - made)], kind="stable")
    names, alone = labels(tree.names[order]), order[:, None].tolist()
    numbers = grouping.numbers[order]
    square = np.where(numbers[:, None] == numbers, d.between(order[:, None], order), np.nan)
    matrix = lower_triangle("Distances within clusters", square, names, alone, d)
    if reveal and made < n - 1:
        next_group = np.isin(order[1:], tree.rows_of(2 * n - 2 - made))
        cell = np.nanargmax(np.where(next_group[:, None], matrix.values, np.nan))
        matrix = replace(matrix, ringed=[divmod(int(cell), n - 1)])
    growing = replace(dendrogram(tree, made + 1), shown=(n - 1 - made, n - 1))
    return _stage(tree, {"matrix": matrix, "map": specimens, "tree": growing}, grouping)


def _stage(tree: Hierarchy, panels: dict[str, Panel], grouping: Colouring) -> Picture:
    under = "before" if "before" in panels else "matrix"
    grid, widths, heights = [["matrix", "tree"], ["matrix", "map"]], [1, 1], [270, 135]
    if len(tree) <= MAX_COMPARED:
        grid = [["matrix", "map", "tree"], [under, "map", "tree"]]
        widths, heights = [7, 5, 4], [150, 155]
    picture = Picture(panels=panels, grid=grid, widths=widths, heights=heights)
    return replace(picture, names=labels(tree.names), grouping=grouping)


def _matrix(tree: Hierarchy, made: int, title: str, worked: Iterable[int], reveal: bool) -> Matrix:
    """The distances after so many merges, marking those from the clusters in `worked` to the rest.

    A cluster is known by its first row.
    """
    groups = tree.groups_after(made)
    place = {int(rows[0]): index for index, rows in enumerate(groups)}
    square = tree.steps[made].matrix.to_numpy() if len(groups) > 1 else np.zeros((1, 1))
    most = 2 if len(tree) <= 10 else 1
    names = [group_name(tree.names_of(rows), most) for rows in groups]
    matrix = lower_triangle(title, square, names, [g.tolist() for g in groups], tree.distances)

    def cell(a: int, b: int) -> tuple[int, int]:
        return max(place[a], place[b]) - 1, min(place[a], place[b])

    inside = set(worked)
    following = tree.first_rows[tree.children[made : made + 1]] if reveal else ()
    return replace(
        matrix,
        worked=[cell(a, b) for a in inside for b in place.keys() - inside],
        ringed=[cell(a, b) for a, b in following],
    )
