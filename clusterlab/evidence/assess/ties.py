"""Jittering tied values. The gap between counts of 2 and 3, or between yes and no, is no valley."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from clusterlab.arrays import ROUNDING, Floats
from clusterlab.evidence.assess.valleys import AXES
from clusterlab.tables.distances import Distances
from clusterlab.tables.ordination import pcoa, principal_axes

TWIN_SPREAD = 0.35  # of the distance to the next observation, so that twins seldom overtake it
EXACT_SHARE = 0.1  # of the gap between two measured values, which is real and must stay open
MAX_PLACES = 12
MIN_STEPS = 2.5  # of the last decimal place, between two values that are measurements
# A detection limit holds at least this share of the values, and the rest begin this near it.
PILED_UP = 0.1
MIN_MEASURED = 10  # different values above the limit
NEAREST_SHARE = 0.2  # of those values, whose spacing the pile is given
FURTHEST = 3  # times the column's range, below the limit
# The null models fit and draw every variable. In a very wide table only those that vary most can
# shape the distances on their own. The others matter through their sum, and their axes keep that.
MAX_EXTRA_VARIABLES = 500  # beyond the number of observations; a table with more is very wide
MAX_KEPT_VARIABLES = 100


def jittered_points(d: Distances, exact: Collection[int], random: np.random.Generator) -> Floats:
    """Points whose Euclidean distances stand for `d`. `exact` is from `two_valued_columns`."""
    if not (d.points and d.points.recipe.metric.terms):
        return _with_twins_parted(d, random)
    metric = d.points.recipe.metric
    values = jittered(d.points.values, exact if metric.scalable else (), random)
    if metric.sums_squares:
        return _narrowed(values)
    amounts = not (metric.scalable or metric.mixed)  # which cannot be negative
    points = replace(d.points, values=abs(values) if amounts else values)
    return _coordinates(Distances(replace(metric, compute="").between_rows(points), d.names))


def _narrowed(values: Floats) -> Floats:
    """A very wide table in far fewer columns, with exactly the same distances between its rows."""
    rows, columns = values.shape
    if columns <= rows + MAX_EXTRA_VARIABLES:
        return values
    by_spread = np.argsort(-values.var(axis=0), kind="stable")
    kept, others = np.split(by_spread, [MAX_KEPT_VARIABLES])
    scores, _ = principal_axes(values[:, others])
    return np.column_stack([values[:, kept], scores])


def _coordinates(d: Distances) -> Floats:
    return pcoa(d).coordinates.to_numpy()[:, :AXES]


def _with_twins_parted(d: Distances, random: np.random.Generator) -> Floats:
    """With no variables to jitter, only identical observations can be told to be ties."""
    values = _coordinates(d)
    square = d.square()
    same = square <= ROUNDING * square.max()
    has_twin = same.sum(axis=1) > 1
    to_next = np.where(same, np.inf, square).min(axis=1)
    spread = np.where(has_twin, TWIN_SPREAD * to_next, 0)
    return values + spread[:, None] * random.normal(size=values.shape)


def two_valued_columns(values: Floats) -> list[int]:
    """Those with two values that others could have lain between: 10 and 50, but not 0 and 1."""
    low, high = values.min(axis=0), values.max(axis=0)
    two_valued = (low < high) & ((values == low) | (values == high)).all(axis=0)
    levels = np.array([low, high])
    last_place = np.full(len(low), 10.0**-MAX_PLACES)
    for places in reversed(range(MAX_PLACES)):
        is_enough = np.isclose(levels.round(places), levels, rtol=1e-9, atol=0).all(axis=0)
        last_place[is_enough] = 10.0**-places
    return np.flatnonzero(two_valued & (high - low > MIN_STEPS * last_place)).tolist()


def jittered(values: Floats, exact: Collection[int], random: np.random.Generator) -> Floats:
    """Each repeated value is spread over the room that its nearer neighbour leaves it."""
    room = _room(values)
    room[:, list(exact)] *= EXACT_SHARE
    below_floor = _depth_at_detection_limit(values)
    above_ceiling = _depth_at_detection_limit(-values)

    # A draw for each value in a column that varies, and one more for each value at a limit.
    varies = np.fmin.reduce(values) < np.fmax.reduce(values)  # these pass over missing values
    needed = np.array([np.broadcast_to(varies, values.shape), below_floor > 0, above_ceiling > 0])
    draws = np.zeros(needed.shape)
    by_column = (2, 0, 1)
    draws.transpose(by_column)[needed.transpose(by_column)] = random.random(needed.sum())
    in_room, down, up = draws
    return values + room * (in_room - 0.5) - below_floor * down + above_ceiling * up


def _room(values: Floats) -> Floats:
    """From each repeated value to the nearest other value in its column. For the rest, 0."""
    order = values.argsort(axis=0)
    in_order = np.take_along_axis(values, order, axis=0)
    gaps = np.diff(in_order, axis=0, prepend=-np.inf, append=np.inf)
    is_tie = gaps == 0

    # The gaps before and after the run of equal values that each value is in.
    positions = np.arange(len(gaps))[:, None]
    before = np.maximum.accumulate(np.where(is_tie, 0, positions))[:-1]
    after = np.minimum.accumulate(np.where(is_tie, len(values), positions)[::-1])[::-1][1:]
    nearer = np.fmin(np.take_along_axis(gaps, before, 0), np.take_along_axis(gaps, after, 0))

    repeated = is_tie[:-1] | is_tie[1:]
    room = np.empty_like(values)
    np.put_along_axis(room, order, np.where(repeated & np.isfinite(nearer), nearer, 0), axis=0)
    return room


def _depth_at_detection_limit(values: Floats) -> Floats:
    """For each value at a floor that the others run right up to, how far below it the pile would
    reach if it were spread as thinly as the nearest of those. For the rest, 0."""
    floor = values.min(axis=0)
    at_floor = values == floor
    has_fractions = ((values % 1 != 0) & ~at_floor).any(axis=0)
    piled = np.flatnonzero(has_fractions & (at_floor.mean(axis=0) >= PILED_UP))

    in_order = np.sort(values[:, piled] - floor[piled], axis=0)
    pile, span = at_floor[:, piled].sum(axis=0), in_order[-1]
    above = len(values) - pile
    different = (np.diff(in_order, axis=0) > 0).sum(axis=0)
    measured = different > np.maximum(MIN_MEASURED, above / 2)
    runs_up_to_floor = _at_position(in_order, pile) <= PILED_UP * span

    nearest_reach = _at_position(in_order, pile + NEAREST_SHARE * (above - 1))
    spacing = nearest_reach / (NEAREST_SHARE * above)
    depth = np.zeros(len(floor))
    reach = np.minimum(spacing * pile, FURTHEST * span)
    depth[piled] = np.where(measured & runs_up_to_floor, reach, 0)
    return np.where(at_floor, depth, 0)


def _at_position(in_order: Floats, positions: Floats) -> Floats:
    """The value at one position in each column, which may lie between two rows."""
    columns = np.arange(in_order.shape[1])
    low = in_order[np.floor(positions).astype(int), columns]
    high = in_order[np.ceil(positions).astype(int), columns]
    return low + (positions % 1) * (high - low)
