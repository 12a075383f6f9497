"""A Gaussian mixture, fitted by expectation-maximization (EM), and each step of the fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigvalsh
from scipy.special import logsumexp, softmax

from clusterlab.arrays import Floats, Ints, frozen
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, generator, whole_number
from clusterlab.partitions.determinant import FLAT, whitening
from clusterlab.partitions.initialization import checked_k, draw_seeds, given_seeds
from clusterlab.partitions.kmeans import MAX_VARIABLES, RESTARTS, RunStep, run
from clusterlab.prose.python import Call, Script, array_code, changed_options
from clusterlab.prose.words import count, listing
from clusterlab.tables.grouping import Fit, Grouping, Procedure, in_r
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.standard_code import scaling_script
from clusterlab.tables.transforms import standardized
from clusterlab.tables.types import Table

MAX_ROWS = 20_000
MAX_ITERATIONS = 500
TOLERANCE = 1e-6  # the gain in log-likelihood per observation at which EM stops
SHARED = "All the components share one covariance matrix. With one each, a component had too few observations."

STEP_SENTENCES = {
    "seed": "Initialization: a first guess at the components",
    "expect": "E step: each observation got a probability for each component",
    "maximize": "M step: each component was fitted again, using those probabilities",
}
COMPONENTS_IN_R = """# The fitted components. Each observation goes to the most probable one.
axes <- {}
weights <- {}
centres <- {}
shapes <- list({})
likeliest <- function(y) {{
  scores <- sapply(seq_along(weights), function(g) {{
    spread <- determinant(shapes[[g]])$modulus
    log(weights[g]) - (mahalanobis(y %*% axes, centres[g, ], shapes[[g]]) + spread) / 2
  }})
  max.col(matrix(scores, nrow(y)), "first")
}}
groups <- likeliest(x)"""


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


@dataclass(frozen=True)
class Components:
    """The k Gaussian components of a mixture."""

    weights: Floats
    means: Floats
    covariances: Floats

    def seen_on(self, axes: Floats) -> "Components":
        return Components(self.weights, self.means @ axes, axes.T @ self.covariances @ axes)

    def log_densities(self, values: Floats) -> Floats:
        """For each row and component, the log of weight times density."""
        columns, roots = [], np.linalg.cholesky(self.covariances)
        for weight, mean, root in zip(self.weights, self.means, roots, strict=True):
            squares = (((values - mean) @ np.linalg.inv(root).T) ** 2).sum(axis=1)
            volume = np.log(root.diagonal()).sum() + len(mean) / 2 * np.log(2 * np.pi)
            columns.append(np.log(weight) - volume - squares / 2)
        return np.column_stack(columns)


@dataclass(frozen=True, eq=False, repr=False)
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

    points: Observations
    _axes: Floats  # of the space that the points fill, a column each
    _history: tuple[Components, ...]
    _log_likelihoods: Floats
    shared: bool  # one covariance matrix for all the clusters
    notes: tuple[str, ...] = ()
    _options: Mapping[str, Any] = field(default_factory=dict)  # those that were not the defaults

    @cached_property
    def steps(self) -> tuple["MixtureStep", ...]:
        """The start, then E and M in turn, ending on an E."""
        return tuple(MixtureStep(self, index) for index in range(2 * len(self._history)))

    @cached_property
    def _order(self) -> Ints:
        """The components in the order of their cluster numbers."""
        likeliest = self.steps[-1].memberships.argmax(axis=1)
        return pd.unique(np.append(likeliest, range(len(self._history[0].weights))))

    @property
    def groups(self) -> pd.Series:
        """Each observation's likeliest cluster."""
        return self.steps[-1].groups

    @property
    def probabilities(self) -> pd.DataFrame:
        return self.steps[-1].probabilities

    @property
    def centres(self) -> pd.DataFrame:
        return self.steps[-1].centres

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.groups.to_numpy(), self.points, ByMixture(self))

    @property
    def covariances(self) -> Floats:
        return self._history[-1].covariances[self._order]

    @property
    def log_likelihood(self) -> float:
        return float(self._log_likelihoods[-1])

    @property
    def bic(self) -> float:
        """The Bayesian information criterion: misfit plus a price for each parameter. Low is good."""
        k, p = len(self._order), self._axes.shape[1]
        parameters = k - 1 + k * p + (1 if self.shared else k) * p * (p + 1) // 2
        return float(parameters * np.log(len(self.points)) - 2 * self.log_likelihood)

    def __repr__(self) -> str:
        sizes = np.bincount(self.groups, minlength=len(self._order) + 1)[1:]
        text = f"Gaussian mixture: {count(len(sizes), 'cluster')} of {listing(sizes)} · "
        text += f"log-likelihood {self.log_likelihood:.1f} · BIC {self.bic:.1f}"
        return "\n".join([text, *self.notes])


@dataclass(frozen=True)
class ByMixture(Procedure):
    fit: Mixture

    @property
    def components(self) -> Components:
        return self.fit._history[-1].seen_on(self.fit._axes)

    def place(self, new: Observations) -> Ints:
        logs = self.components.log_densities(new.values @ self.fit._axes)
        return 1 + logs[:, self.fit._order].argmax(axis=1)

    def sentences(self) -> list[str]:
        components = count(len(self.fit._order), "component")
        shapes = "a covariance matrix for each"
        if self.fit.shared:
            shapes = "one covariance matrix for all"
        return [
            f"A Gaussian mixture of {components}, with {shapes}, was fitted by "
            "the EM algorithm, and each observation was assigned to its most probable component."
        ]

    def sources(self) -> Sequence[str]:
        return ("dempster",)

    def call(self) -> Call:
        recipe = self.fit.points._made_from[0]
        return Call("mixture", [len(self.fit._order)], {**self.fit._options, **recipe.options})

    def standard_script(self, table: str) -> Script | None:
        fit, k = self.fit, len(self.fit._order)
        script = scaling_script(fit.points, table)
        if not script or fit.points._constraints:  # scikit-learn needs spread in every direction
            return None
        kind, precisions = ("tied", "precision") if fit.shared else ("full", f"[precision] * {k}")
        return script.then(
            "# The start that gave these clusters. For a new search, use n_init=10 and no start.",
            f"means = {array_code(fit._history[0].means)}",
            f"precision = np.diag({k**2} / X.var(axis=0, ddof=1))",
            "model = GaussianMixture(",
            f'    {k}, covariance_type="{kind}", reg_covar=0, tol={TOLERANCE}, max_iter={MAX_ITERATIONS},',
            f"    means_init=means, precisions_init={precisions}, weights_init=np.full({k}, 1 / {k}),",
            ")",
            "# An observation whose two highest probabilities are almost tied may join either cluster.",
            "labels = model.fit_predict(X)",
            imports=[("sklearn.mixture", "GaussianMixture")],
        )

    def r(self) -> str:
        components, order = self.components, self.fit._order
        parts = [self.fit._axes, components.weights[order], components.means[order]]
        covariances = ",\n  ".join(map(in_r, components.covariances[order]))
        return COMPONENTS_IN_R.format(*map(in_r, parts), covariances)

    def r_place(self) -> str:
        return "likeliest(y)"


@dataclass(frozen=True, repr=False)
class MixtureStep(RunStep):
    fit: Mixture
    index: int

    @property
    def kind(self) -> str:
        if self.index == 0:
            return "seed"
        return "expect" if self.index % 2 else "maximize"

    @property
    def components(self) -> Components:
        return self.fit._history[self.index // 2]

    @property
    def value(self) -> float:
        """The log-likelihood."""
        return float(self.fit._log_likelihoods[self.index // 2])

    @property
    def memberships(self) -> Floats:
        """As the latest E step left them, with the components in the order of their seeds."""
        components = self.fit._history[max(self.index - 1, 0) // 2].seen_on(self.fit._axes)
        return softmax(components.log_densities(self.fit.points.values @ self.fit._axes), axis=1)

    @property
    def seed_labels(self) -> Ints:
        """Each observation's likeliest component, once there has been an E step."""
        return self.memberships.argmax(axis=1) if self.index else np.full(len(self.fit.points), -1)

    @property
    def seed_centres(self) -> Floats:
        return self.components.means

    @property
    def probabilities(self) -> pd.DataFrame:
        shares = self.memberships[:, self.fit._order]
        return pd.DataFrame(shares, self.fit.points.names, self.centres.index)

    def __repr__(self) -> str:
        return STEP_SENTENCES[self.kind]


def mixture_grouping(points: Observations, k: int, seed: int) -> Grouping:
    return _best_of(points, k, seed, RESTARTS, None).grouping


def _best_of(points: Observations, k: int, seed: int, restarts: int, start: Any) -> Mixture:
    _check(points)
    k, starts = checked_k(points.values, k), []
    if start is not None:
        seeds = given_seeds(points, k, start)
        return replace(best_fit(points, [seeds]), _options={"start": seeds.tolist()})
    # Seeds are found on standardized values, so that the fit does not depend on the units.
    scaled = standardized(points)
    for restart in range(whole_number("restarts", restarts, 1, 1000)):
        seeds = draw_seeds(scaled.values, k, "k-means++", generator(seed, restart))
        if restart % 2 == 0:  # k-means gives a sound start, and bare seeds a varied one
            seeds = run(scaled, seeds, "trace").steps[-1].seed_centres
        starts.append(seeds * points.values.std(axis=0, ddof=1) + points.values.mean(axis=0))
    options = changed_options(mixture, {"seed": seed, "restarts": restarts})
    return replace(best_fit(points, starts), _options=options)


def best_fit(points: Observations, starts: list[Floats]) -> Mixture:
    _check(points)
    for shared in (False, True):
        if fits := [fit for seeds in starts if (fit := _em(points, seeds, shared))]:
            return max(fits, key=lambda fit: round(fit.log_likelihood, 6))
    raise InputError(
        f"{len(starts[0])} components cannot be fitted to this table: one is left empty, or they have no "
        "spread in some direction. Ask for fewer clusters, or use another initialization."
    )


def _check(points: Observations) -> None:
    check_size("A mixture", len(points), MAX_ROWS)
    if len(points.variables) > MAX_VARIABLES:
        raise InputError(f"A mixture takes at most {MAX_VARIABLES} variables. Choose some of them.")
    whitening(points, "A Gaussian mixture")


def _em(points: Observations, seeds: Floats, shared: bool) -> Mixture | None:
    """None if it collapses."""
    values, k = points.values, len(seeds)
    total, axes = np.atleast_2d(np.cov(values.T)), np.eye(values.shape[1])
    if points._constraints:
        axes = np.linalg.eigh(total)[1][:, points._constraints :]
    start = np.diag(total.diagonal()) / k**2
    components: Components | None = Components(
        np.full(k, 1 / k), seeds.copy(), np.tile(start, (k, 1, 1))
    )
    history, scores = [], list[float]()
    notes = (*points.notes, SHARED) if shared else points.notes
    while components:
        logs = components.seen_on(axes).log_densities(values @ axes)
        each = logsumexp(logs, axis=1, keepdims=True)
        history.append(components)
        scores.append(each.sum())
        converged = len(scores) > 1 and scores[-1] - scores[-2] < TOLERANCE * len(values)
        if converged or len(scores) > MAX_ITERATIONS:
            if not converged:
                notes += (f"Stopped after {MAX_ITERATIONS} rounds, before it converged.",)
            return Mixture(points, axes, tuple(history), frozen(np.array(scores)), shared, notes)
        components = _maximize(values, np.exp(logs - each), total, axes, shared)
    return None


def _maximize(
    values: Floats, memberships: Floats, total: Floats, axes: Floats, shared: bool
) -> Components | None:
    """A component could raise the likelihood without end by flattening onto a few observations."""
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
    # The fewer observations there are in a component, the less thin it may be.
    thinnest = [thinness(covariance, pooled) for covariance in covariances]
    if not shared and (thinnest < np.maximum(sizes**-3.0, 1e-8)).any():
        return None
    return Components(frozen(sizes / len(values)), frozen(means), frozen(covariances))
