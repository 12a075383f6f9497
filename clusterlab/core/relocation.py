"""The ways in which k-means improves a grouping. Each changes `labels` and yields what it did."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from clusterlab.core.arrays import ROUNDING, Floats, Ints
from clusterlab.core.groups import means
from clusterlab.core.scatter import FLAT, wilks_lambda, within

MOST_PASSES = 2000
BLOCK = 4096  # rows measured at a time, so that no n-by-k matrix is held
NOBODY = np.empty(0, np.intp)


@dataclass(frozen=True)
class Change:
    """Only what changed is kept, so a history takes little more room than the table."""

    kind: str
    rows: Ints
    labels: Ints  # the groups that those rows joined
    centres: Floats | None = None  # None: the means of the groups
    value: float = np.nan  # the sum of squares, or Wilks' lambda


def assign(values: Floats, labels: Ints, centres: Floats) -> Iterator[Change]:
    """Every specimen joins its nearest centre; then any empty group is given a new seed."""
    nearest, squares, before = np.empty_like(labels), np.empty(len(values)), 0.0
    for start in range(0, len(values), BLOCK):
        block = slice(start, start + BLOCK)
        apart = cdist(values[block], centres, "sqeuclidean")
        rows = np.arange(len(apart))
        nearest[block] = apart.argmin(axis=1)
        squares[block] = apart[rows, nearest[block]]
        before += apart[rows, labels[block]].sum()
    if labels[0] >= 0:  # the centres have just moved, and these distances score that step too
        yield Change("move", NOBODY, NOBODY, centres, before)
    moved = np.flatnonzero(nearest != labels)
    labels[:] = nearest
    yield Change("assign", moved, labels[moved], centres, squares.sum())
    while not (sizes := np.bincount(labels, minlength=len(centres))).all():
        row = np.where(sizes[labels] > 1, squares, -1).argmax()  # the worst served
        centres = centres.copy()
        labels[row], centres[sizes.argmin()], squares[row] = sizes.argmin(), values[row], 0
        yield Change("reseed", np.array([row]), labels[[row]], centres, squares.sum())


def lloyd(values: Floats, labels: Ints, k: int) -> Iterator[Change]:
    """Move each centre to its group's mean and assign again, until nobody changes group."""
    for _ in range(MOST_PASSES):
        changes = list(assign(values, labels, means(values, labels, k)))
        yield from changes
        if not len(changes[-1].rows):
            return


def exchange(white: Floats, labels: Ints, k: int) -> Iterator[Change]:
    """Move the one specimen that shrinks det(W) most, until none does."""
    rows = np.arange(len(white))
    yield Change("move", NOBODY, NOBODY, None, wilks_lambda(white, labels, k))
    while True:
        points, centres = _in_units_of(within(white, labels, k), white, means(white, labels, k))
        sizes, squares = np.bincount(labels), cdist(points, centres, "sqeuclidean")
        own, size = squares[rows, labels][:, None], sizes[labels][:, None]
        leaving, joining = size / (size - 1).clip(1), sizes / (sizes + 1)
        products = (own + squares - cdist(centres, centres, "sqeuclidean")[labels]) / 2
        # A move changes W by two outer products, so the new determinant has a closed form.
        ratios = (1 - leaving * own) * (1 + joining * squares) + leaving * joining * products**2
        ratios[rows, labels] = ratios[size[:, 0] == 1] = np.inf
        row, group = np.unravel_index(ratios.argmin(), ratios.shape)
        if ratios[row, group] > 1 - 100 * ROUNDING:
            return
        labels[row] = group
        yield Change(
            "exchange", np.array([row]), labels[[row]], None, wilks_lambda(white, labels, k)
        )


def accrete(values: Floats, labels: Ints, seeds: Floats, white: Floats | None) -> Iterator[Change]:
    """MacLeod's start: each seed takes its nearest specimen, and the rest join one at a time,
    always the one that adds least to the criterion (the determinant, given `white`)."""
    k = len(seeds)
    for group, apart in enumerate(cdist(seeds, values)):
        labels[np.where(labels < 0, apart, np.inf).argmin()] = group
    founders = np.flatnonzero(labels >= 0)
    yield Change("found", founders, labels[founders])
    while len(waiting := np.flatnonzero(labels < 0)):
        points, centres = values[waiting], means(values, labels, k)
        # Until W has spread in every direction its determinant is 0, and the trace must decide.
        if white is not None and np.linalg.eigvalsh(w := within(white, labels, k))[0] > FLAT:
            points, centres = _in_units_of(w, white[waiting], means(white, labels, k))
        sizes = np.bincount(labels[labels >= 0])
        costs = sizes / (sizes + 1) * cdist(points, centres, "sqeuclidean")
        index, group = np.unravel_index(costs.argmin(), costs.shape)
        labels[waiting[index]] = group
        yield Change("join", waiting[[index]], np.array([group]))


def _in_units_of(w: Floats, points: Floats, centres: Floats) -> tuple[Floats, Floats]:
    """On these axes, straight-line distance is Mahalanobis distance under w."""
    lengths, axes = np.linalg.eigh(w)
    return points @ axes / np.sqrt(lengths), centres @ axes / np.sqrt(lengths)
