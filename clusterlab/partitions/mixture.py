"""A Gaussian mixture, fitted by expectation and maximization (EM)."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg import eigvalsh
from scipy.special import logsumexp

from clusterlab.arrays import Floats, frozen
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, generator, whole_number
from clusterlab.partitions.clouds import Clouds, Mixture
from clusterlab.partitions.determinants import FLAT, whitening
from clusterlab.partitions.restarts import MOST_VARIABLES, RESTARTS, run
from clusterlab.partitions.starts import checked_k, draw_seeds, given_seeds
from clusterlab.prose.python import changed_options
from clusterlab.tables.grouping import Grouping
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import standardized
from clusterlab.tables.types import Table

MOST_SPECIMENS = 20_000
MOST_ROUNDS = 500
SETTLED = 1e-6  # the gain in log-likelihood per specimen at which EM stops
SHARED = "With shapes of their own a group shrank onto too few specimens, so all share one shape."


@with_shared_help
def mixture(
    table: Table,
    k: int,
    seed: int = 0,
    *,
    restarts: int = RESTARTS,
    start: Table | None = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Mixture:
    """Fit k bell-shaped clouds, which may overlap and may each have their own shape.

    Lesson 08 teaches it. It keeps the likeliest of several fits.

    Parameters
    ----------
    $table
    k : int
        The number of clouds.
    $seed
    restarts : int
        The number of fits.
    start : list, optional
        For one fit, k specimens' names or k centres.
    $standardize
    $transform

    Returns
    -------
    Mixture
        With `.groups`, `.probabilities` and `.plot()`.

    Examples
    --------
    >>> blobs = cl.datasets.simulated("blobs")[["x", "y"]]
    >>> cl.mixture(blobs, 3).bic < cl.mixture(blobs, 2).bic
    True
    """
    return _best_of(Recipe.of(None, standardize, transform).points(table), k, seed, restarts, start)


def mixture_grouping(points: Observations, k: int, seed: int) -> Grouping:
    return _best_of(points, k, seed, RESTARTS, None).grouping


def _best_of(points: Observations, k: int, seed: int, restarts: int, start: Any) -> Mixture:
    _check(points)
    k, starts = checked_k(points.values, k), []
    if start is not None:
        seeds = given_seeds(points, k, start)
        return replace(best_fit(points, [seeds]), options=f", start={seeds.tolist()}")
    # Seeds are found on standardized values, so that the fit does not depend on the units.
    scaled = standardized(points)
    for restart in range(whole_number("restarts", restarts, 1, 1000)):
        seeds = draw_seeds(scaled.values, k, "k-means++", generator(seed, restart))
        if restart % 2 == 0:  # k-means gives a sound start, and bare seeds a varied one
            seeds = run(scaled, seeds, "trace").steps[-1].seed_centres
        starts.append(seeds * points.values.std(axis=0, ddof=1) + points.values.mean(axis=0))
    options = changed_options(mixture, {"seed": seed, "restarts": restarts})
    return replace(best_fit(points, starts), options=options)


def best_fit(points: Observations, starts: list[Floats]) -> Mixture:
    _check(points)
    for shared in (False, True):
        if fits := [fit for seeds in starts if (fit := _em(points, seeds, shared))]:
            return max(fits, key=lambda fit: round(fit.log_likelihood, 6))
    raise InputError(
        f"{len(starts[0])} clouds collapse on this table: one is left empty, or they have no "
        "spread in some direction. Ask for fewer groups, or start from other seeds."
    )


def _check(points: Observations) -> None:
    check_size("A mixture", len(points), MOST_SPECIMENS)
    if len(points.variables) > MOST_VARIABLES:
        raise InputError(
            f"A mixture takes at most {MOST_VARIABLES} variables. Choose some of them."
        )
    whitening(points, "A Gaussian mixture")


def _em(points: Observations, seeds: Floats, shared: bool) -> Mixture | None:
    """None if it collapses."""
    values, k = points.values, len(seeds)
    total, axes = np.atleast_2d(np.cov(values.T)), np.eye(values.shape[1])
    if points.constraints:
        axes = np.linalg.eigh(total)[1][:, points.constraints :]
    start = np.diag(total.diagonal()) / k**2
    clouds: Clouds | None = Clouds(np.full(k, 1 / k), seeds.copy(), np.tile(start, (k, 1, 1)))
    history, scores = [], list[float]()
    notes = (*points.notes, SHARED) if shared else points.notes
    while clouds:
        logs = clouds.seen_on(axes).log_densities(values @ axes)
        each = logsumexp(logs, axis=1, keepdims=True)
        history.append(clouds)
        scores.append(each.sum())
        settled = len(scores) > 1 and scores[-1] - scores[-2] < SETTLED * len(values)
        if settled or len(scores) > MOST_ROUNDS:
            notes += () if settled else (f"Stopped after {MOST_ROUNDS} rounds, before it settled.",)
            return Mixture(points, axes, tuple(history), frozen(np.array(scores)), shared, notes)
        clouds = _maximize(values, np.exp(logs - each), total, axes, shared)
    return None


def _maximize(
    values: Floats, memberships: Floats, total: Floats, axes: Floats, shared: bool
) -> Clouds | None:
    """A cloud could raise the likelihood without end by flattening onto a few specimens."""
    sizes = memberships.sum(axis=0)
    if sizes.min() < (1e-3 if shared else axes.shape[1] + 1):
        return None
    means = memberships.T @ values / sizes[:, None]
    offsets = (values - mean for mean in means)
    sums = np.array([(w * each.T) @ each for w, each in zip(memberships.T, offsets, strict=True)])
    pooled = sums.sum(axis=0) / len(values)

    def thinness(covariance: Floats, against: Floats) -> float:
        return eigvalsh(axes.T @ covariance @ axes, axes.T @ against @ axes)[0]

    if thinness(pooled, total) < FLAT:
        return None
    covariances = np.tile(pooled, (len(sizes), 1, 1)) if shared else sums / sizes[:, None, None]
    # The fewer specimens vouch for a cloud, the less thin it may be.
    thinnest = [thinness(covariance, pooled) for covariance in covariances]
    if not shared and (thinnest < np.maximum(sizes**-3.0, 1e-8)).any():
        return None
    return Clouds(frozen(sizes / len(values)), frozen(means), frozen(covariances))
