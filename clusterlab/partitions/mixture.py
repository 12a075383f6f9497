"""A Gaussian mixture: the likeliest of several runs of EM."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import generator, whole_number
from clusterlab.partitions.em import MixtureRun, MixtureStep, check_for_mixture, likeliest_run
from clusterlab.partitions.initialization import checked_k, draw_seeds, given_seeds
from clusterlab.partitions.kmeans import RESTARTS
from clusterlab.partitions.kmeans_run import run_from
from clusterlab.prose.code import changed_options
from clusterlab.prose.words import count, listing
from clusterlab.results import Forwarded
from clusterlab.tables.grouping import Fit, Grouping
from clusterlab.tables.observations import Table
from clusterlab.tables.recipe import Points, Recipe
from clusterlab.tables.transforms import standardized

MAX_RESTARTS = 1000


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
) -> "Mixture":
    """Fit a mixture of k Gaussian components, which may overlap and may each have their own shape.

    Lesson 08 teaches it. It keeps the likeliest of several fits.

    Parameters
    ----------
    $table
    k : int
        The number of components.
    $seed
    restarts : int
        The number of fits.
    start : list, optional
        For one fit, k observations' names or k centroids.
    $standardize
    $transform

    Returns
    -------
    Mixture
        With `.groups`, `.probabilities` and `.plot()`.

    See Also
    --------
    kmeans : Faster, for round clusters of similar spread.
    step_mixture : Shows a fit one step at a time.
    sklearn.mixture.GaussianMixture : The same model in scikit-learn.

    References
    ----------
    $cite_dempster

    Examples
    --------
    >>> blobs = cl.datasets.simulated("blobs")[["x", "y"]]
    >>> cl.mixture(blobs, 3).bic < cl.mixture(blobs, 2).bic
    True
    """
    return _best_of(Recipe.of(None, standardize, transform).points(table), k, seed, restarts, start)


@dataclass(frozen=True, repr=False)
class Mixture(Fit):
    """The likeliest fit of `mixture`. Lesson 08 teaches it.

    Attributes
    ----------
    groups : Series
        Each observation's likeliest cluster.
    probabilities : DataFrame
        Each observation's share in each cluster.
    centres : DataFrame
    covariances : array
    log_likelihood, bic : float
        A lower BIC is better.
    shared : bool
        Whether the components had to share one covariance matrix.
    steps : tuple
    grouping : Grouping
    points : Observations
        The table, as it was scaled.
    notes : tuple
        Anything that you should know about the fit.

    Methods
    -------
    predict(new)
        The cluster of each new observation.
    plot(known, arrows, size)
        The clusters on a scatter plot.
    """

    _run: MixtureRun

    shared = Forwarded[bool]("_run.shared")
    steps = Forwarded[tuple[MixtureStep, ...]]("_run.steps")
    grouping = Forwarded[Grouping]("_run.grouping")
    points = Forwarded[Points]("_run.points")
    notes = Forwarded[tuple[str, ...]]("_run.notes")

    @property
    def probabilities(self) -> pd.DataFrame:
        return self._run.steps[-1].probabilities

    @property
    def centres(self) -> pd.DataFrame:
        return self._run.steps[-1].centres

    @property
    def covariances(self) -> Floats:
        return self._run.history[-1].covariances[self._run.order]

    @property
    def log_likelihood(self) -> float:
        return float(self._run.log_likelihoods[-1])

    @property
    def bic(self) -> float:
        """The Bayesian information criterion: misfit plus a price for each parameter. Low is good."""
        k, p = self._run.k, self._run.axes.shape[1]
        parameters = k - 1 + k * p + (1 if self.shared else k) * p * (p + 1) // 2
        return float(parameters * np.log(len(self.points)) - 2 * self.log_likelihood)

    def __repr__(self) -> str:
        sizes = np.bincount(self.groups, minlength=self._run.k + 1)[1:]
        text = f"Gaussian mixture: {count(len(sizes), 'cluster')} of {listing(sizes)} · "
        text += f"log-likelihood {self.log_likelihood:.1f} · BIC {self.bic:.1f}"
        return "\n".join([text, *self.notes])


def mixture_grouping(points: Points, k: int, seed: int) -> Grouping:
    return _best_of(points, k, seed, RESTARTS, None).grouping


def _best_of(points: Points, k: int, seed: int, restarts: int, start: Table | None) -> Mixture:
    check_for_mixture(points)
    k = checked_k(points.values, k)
    if start is not None:
        seeds = given_seeds(points, k, start)
        return Mixture(replace(likeliest_run(points, [seeds]), options={"start": seeds.tolist()}))
    # Seeds are found on standardized values, so that the fit does not depend on the units.
    scaled, starts = standardized(points), []
    for restart in range(whole_number("restarts", restarts, 1, MAX_RESTARTS)):
        seeds = draw_seeds(scaled.values, k, "k-means++", generator(seed, restart))
        if restart % 2 == 0:  # k-means gives a sound start, and bare seeds a varied one
            seeds = run_from(scaled, seeds, "trace").steps[-1].seed_centres
        starts.append(seeds * points.values.std(axis=0, ddof=1) + points.values.mean(axis=0))
    options = changed_options(mixture, {"seed": seed, "restarts": restarts})
    return Mixture(replace(likeliest_run(points, starts), options=options))
