"""Challenges for lessons 10 and 16."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial.distance import cdist

from clusterlab.arrays import Floats
from clusterlab.course.challenges.evidence import function_from
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, Praise, close
from clusterlab.plots.layouts.maps import specimen_scatter
from clusterlab.plots.panels import Plate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_POINTS, MAX_POINTS = 5, 100
MAX_MOVE = 1  # of the one point
MIN_JUMP = 10  # of the medoid
ROUNDING = 1e-9
PICTURE_SIZE = (6.5, 3)  # inches


def pond_survey(answer: Any) -> str:
    function = function_from(answer)

    def distance(a: list[int], b: list[int], sweeps_a: int = 2, sweeps_b: int = 2) -> float:
        """Between ponds with these numbers of animals in each sweep."""
        sweeps = np.array([sweeps_a, sweeps_b])
        result = function(sweeps_a * np.array(a), sweeps_b * np.array(b), *sweeps)
        if np.size(result) != 1 or not np.isfinite(result):
            raise Hint("Return one number, also when a species is absent from both ponds.")
        return float(np.ravel(result)[0])

    pond, other_mix, poorer = [40, 20, 10, 0], [10, 20, 40, 0], [8, 4, 2, 0]
    if not close(distance(pond, pond), 0):
        raise Hint("Two identical samples must have a distance of 0.")
    same_pond = distance(pond, pond, 1, 5)
    if not close(same_pond, 0):
        raise Hint(
            "We sampled one pond twice, with 1 sweep and with 5, and caught five times as much "
            f"the second time. Your distance is {same_pond:.2f}, but the pond is the same."
        )
    if not close(distance(pond, other_mix, 1, 5), distance(other_mix, pond, 3, 2)):
        raise Hint(
            "Your distance between two different ponds changes with the numbers of sweeps, "
            "or with which pond comes first."
        )
    if distance(pond, poorer) < ROUNDING:
        raise Hint(
            "With the same number of sweeps, one pond gave a fifth as many of every species as "
            "another. Your distance is not above 0, so it would miss that effect of pollution."
        )
    if distance(pond, other_mix) < ROUNDING:
        raise Hint(
            "Two ponds have the same total, but the commonest species of one is rare in the "
            "other. Your distance is not above 0, so it would miss that effect of pollution."
        )
    nothing_shared = distance([2, 1, 0, 0], [0, 0, 1, 2])
    all_shared = distance([400, 100, 50, 20], [250, 200, 60, 20])
    if nothing_shared <= all_shared:
        raise Hint(
            f"Two nearly empty ponds with no species in common are {nothing_shared:.2f} apart. "
            f"Two rich ponds with the same species are {all_shared:.2f} apart. "
            "The first pair should be the more distant."
        )
    return "Your distance shows changes in species and in abundance, and ignores the effort."


def _points_from(answer: Any) -> Floats:
    try:
        points = np.asarray(answer, float)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.ndim != 2 or points.shape[1] != 2 or not np.isfinite(points).all():
        raise Hint("Give each table as a list of points, such as [[0, 0], [1, 2], ...].")
    if not MIN_POINTS <= len(np.unique(points, axis=0)) == len(points) <= MAX_POINTS:
        raise Hint(f"Use from {MIN_POINTS} to {MAX_POINTS} points, all in different places.")
    return points


def _medoid_of(points: Floats, name: str) -> int:
    totals = cdist(points, points).sum(axis=1)
    best, second = np.sort(totals)[:2]
    if second - best < ROUNDING:
        raise Hint(f"In `{name}`, two points tie for the medoid. Move one point a little.")
    return int(totals.argmin())


def _medoids_picture(before: Floats, after: Floats, old: int, new: int) -> "Figure":
    from clusterlab.plots.drawing.figures import plate_figure  # most checks need no matplotlib

    panels = {}
    for when, points, medoid in (("Before", before, old), ("After", after, new)):
        scatter = specimen_scatter(f"{when}: the ring is the medoid", points, ("x", "y"))
        panels[when] = replace(scatter, named=False, ringed=[medoid])
    return plate_figure(Plate.row(panels, 280), size=PICTURE_SIZE)


def jumping_medoid(answer: Any) -> Praise:
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise Hint("Give both tables, as (before, after).")
    before, after = map(_points_from, answer)
    if before.shape != after.shape:
        raise Hint("Both tables must have the same number of points.")
    moves = np.linalg.norm(after - before, axis=1)
    if (moved := np.count_nonzero(moves)) != 1:
        advice = " If you wrote `after = before`, both names are one table." if not moved else ""
        raise Hint(f"Exactly one point must move, but {moved} of yours do.{advice}")
    if moves.max() > MAX_MOVE + ROUNDING:
        raise Hint(f"Your point moves by {moves.max():.2f}, and the limit is {MAX_MOVE}.")

    old, new = _medoid_of(before, "before"), _medoid_of(after, "after")
    jump = np.linalg.norm(after[new] - before[old])
    picture = _medoids_picture(before, after, old, new)
    if jump < MIN_JUMP:
        raise Hint(
            f"Your medoid moves by {jump:.2f}, and it must move by at least {MIN_JUMP}. Compare "
            "the total distances of the points. Which point is second best, and where is it?",
            picture,
        )
    shift = moves.max() / len(after)
    return Praise(f"The medoid moves by {jump:.1f}, and the mean by only {shift:.2f}.", picture)


CHECKS = {
    "pond_survey": Exercise(examine=pond_survey),
    "jumping_medoid": Exercise(examine=jumping_medoid),
}
