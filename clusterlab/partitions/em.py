"""One run of expectation-maximization (EM) for a Gaussian mixture, with each of its steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from clusterlab.arrays import Floats, Ints, frozen
from clusterlab.errors import InputError, check_size
from clusterlab.partitions.determinant import FLAT, whitening
from clusterlab.partitions.kmeans_run import MAX_VARIABLES, Run, RunStep
from clusterlab.prose.code import Call, Script, array_code, in_r
from clusterlab.prose.words import count
from clusterlab.results import Result
from clusterlab.tables.observations import Observations
from clusterlab.tables.recipe import Points
from clusterlab.tables.standard_code import scaling_script

MAX_ROWS = 20_000
MAX_ITERATIONS = 500
EMPTY = 1e-3  # of one observation. A component with less has no mean to speak of
THINNEST = 1e-8  # of the pooled variance. However large a component is, a thinner one has collapsed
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


@dataclass(frozen=True)
class Components(Result):
    """The k Gaussian components of a mixture."""

    weights: Floats
    means: Floats
    covariances: Floats

    def seen_on(self, axes: Floats) -> "Components":
        return Components(self.weights, self.means @ axes, axes.T @ self.covariances @ axes)

    def log_densities(self, values: Floats) -> Floats:
        """For each row and component, the log of weight times density."""
        roots = np.linalg.cholesky(self.covariances)
        squares = []  # of the Mahalanobis distances to each component
        for mean, inverse_root in zip(self.means, np.linalg.inv(roots), strict=True):
            whitened = inverse_root @ (values - mean).T
            squares.append((whitened**2).sum(axis=0))
        log_volumes = np.log(np.sqrt(2 * np.pi) * roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return np.log(self.weights) - log_volumes - np.array(squares).T / 2


@dataclass(frozen=True, eq=False, repr=False)
class MixtureRun(Run):
    axes: Floats  # of the space that the points fill, a column each
    history: tuple[Components, ...]
    log_likelihoods: Floats
    shared: bool  # one covariance matrix for all the clusters
    notes: tuple[str, ...]

    @cached_property
    def steps(self) -> tuple["MixtureStep", ...]:
        """The start, then E and M in turn, ending on an E."""
        return tuple(MixtureStep(self, index) for index in range(2 * len(self.history)))

    @cached_property
    def order(self) -> Ints:
        likeliest = self.steps[-1].memberships.argmax(axis=1)
        return frozen(pd.unique(np.append(likeliest, range(len(self.history[0].weights)))))

    @property
    def components(self) -> Components:
        return self.history[-1].seen_on(self.axes)

    def place(self, new: Observations) -> Ints:
        logs = self.components.log_densities(new.values @ self.axes)
        return 1 + logs[:, self.order].argmax(axis=1)

    def summary(self) -> str:
        components = count(self.k, "component")
        shapes = "a covariance matrix for each"
        if self.shared:
            shapes = "one covariance matrix for all"
        return (
            f"A Gaussian mixture of {components}, with {shapes}, was fitted by "
            "the EM algorithm, and each observation was assigned to its most probable component."
        )

    def sources(self) -> Sequence[str]:
        return ("dempster",)

    def call(self) -> Call:
        return self._call_of("mixture")

    def standard_script(self, table: str) -> Script | None:
        k = self.k
        script = scaling_script(self.points, table)
        # scikit-learn needs spread in every direction.
        if not script or self.points.lost_dimensions:
            return None
        kind, precisions = ("tied", "precision") if self.shared else ("full", f"[precision] * {k}")
        return script.then(
            "# The start that gave these clusters. For a new search, use n_init=10 and no start.",
            f"means = {array_code(self.history[0].means)}",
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
        components, order = self.components, self.order
        parts = [self.axes, components.weights[order], components.means[order]]
        covariances = ",\n  ".join(map(in_r, components.covariances[order]))
        return COMPONENTS_IN_R.format(*map(in_r, parts), covariances)

    def r_place(self) -> str:
        return "likeliest(y)"


@dataclass(frozen=True, repr=False)
class MixtureStep(RunStep):
    fit: MixtureRun

    @property
    def kind(self) -> str:
        if self.index == 0:
            return "seed"
        return "expect" if self.index % 2 else "maximize"

    @property
    def components(self) -> Components:
        return self.fit.history[self.index // 2]

    @property
    def value(self) -> float:
        """The log-likelihood."""
        return float(self.fit.log_likelihoods[self.index // 2])

    @property
    def memberships(self) -> Floats:
        """As the latest E step left them, with the components in the order of their seeds."""
        components = self.fit.history[max(self.index - 1, 0) // 2].seen_on(self.fit.axes)
        return softmax(components.log_densities(self.fit.points.values @ self.fit.axes), axis=1)

    @property
    def seed_labels(self) -> Ints:
        """Each observation's likeliest component, once there has been an E step."""
        return self.memberships.argmax(axis=1) if self.index else np.full(len(self.fit.points), -1)

    @property
    def seed_centres(self) -> Floats:
        return self.components.means

    @property
    def probabilities(self) -> pd.DataFrame:
        shares = self.memberships[:, self.fit.order]
        return pd.DataFrame(shares, self.fit.points.names, self.centres.index)

    def __repr__(self) -> str:
        return STEP_SENTENCES[self.kind]


def likeliest_run(points: Points, starts: list[Floats]) -> MixtureRun:
    check_for_mixture(points)
    for shared in (False, True):
        if fits := [fit for seeds in starts if (fit := _em(points, seeds, shared))]:
            return max(fits, key=lambda fit: round(float(fit.log_likelihoods[-1]), 6))
    raise InputError(
        f"{len(starts[0])} components cannot be fitted to this table: one is left empty, or they have no "
        "spread in some direction. Ask for fewer clusters, or use another initialization."
    )


def check_for_mixture(points: Points) -> None:
    check_size("A mixture", len(points), MAX_ROWS)
    if len(points.variables) > MAX_VARIABLES:
        raise InputError(f"A mixture takes at most {MAX_VARIABLES} variables. Choose some of them.")
    whitening(points, "A Gaussian mixture")


def _em(points: Points, seeds: Floats, shared: bool) -> MixtureRun | None:
    """None if it collapses."""
    values, k = points.values, len(seeds)
    total, axes = np.atleast_2d(np.cov(values.T)), np.eye(values.shape[1])
    if points.lost_dimensions:
        axes = np.linalg.eigh(total)[1][:, points.lost_dimensions :]
    start = np.diag(total.diagonal()) / k**2
    components: Components | None
    components = Components(np.full(k, 1 / k), seeds.copy(), np.tile(start, (k, 1, 1)))
    on_axes, history, scores = values @ axes, [], list[float]()
    notes = (*points.notes, SHARED) if shared else points.notes
    while components:
        memberships, log_likelihood = _expect(on_axes, components.seen_on(axes))
        history.append(components)
        scores.append(log_likelihood)
        converged = len(scores) > 1 and scores[-1] - scores[-2] < TOLERANCE * len(values)
        if converged or len(scores) > MAX_ITERATIONS:
            if not converged:
                notes += (f"Stopped after {MAX_ITERATIONS} rounds, before it converged.",)
            return MixtureRun(points, axes, tuple(history), np.array(scores), shared, notes)
        components = _maximize(values, memberships, total, axes, shared)
    return None


def _expect(values: Floats, components: Components) -> tuple[Floats, float]:
    """Each row's probability of each component, and the log-likelihood of the table."""
    logs = components.log_densities(values)
    greatest = logs.max(axis=1, keepdims=True)  # taken out, or a remote row's densities would be 0
    densities = np.exp(logs - greatest)
    totals = densities.sum(axis=1, keepdims=True)
    return densities / totals, float((greatest + np.log(totals)).sum())


def _maximize(
    values: Floats, memberships: Floats, total: Floats, axes: Floats, shared: bool
) -> Components | None:
    """A component could raise the likelihood without end by flattening onto a few observations."""
    sizes = memberships.sum(axis=0)
    if sizes.min() < (EMPTY if shared else axes.shape[1] + 1):
        return None
    means = memberships.T @ values / sizes[:, None]
    offsets = (values - mean for mean in means)
    sums = np.array([(w * each.T) @ each for w, each in zip(memberships.T, offsets, strict=True)])
    pooled = sums.sum(axis=0) / len(values)

    def thinness(covariances: Floats, against: Floats) -> Floats:
        """Each one's least variance in any direction, as a share of the variance of `against`."""
        whitener = np.linalg.solve(np.linalg.cholesky(axes.T @ against @ axes), axes.T)
        return np.linalg.eigvalsh(whitener @ covariances @ whitener.T).min(axis=-1)

    if thinness(pooled, total) < FLAT:
        return None
    covariances = np.tile(pooled, (len(sizes), 1, 1)) if shared else sums / sizes[:, None, None]
    # The fewer observations there are in a component, the less thin it may be.
    if not shared and (thinness(covariances, pooled) < np.maximum(sizes**-3.0, THINNEST)).any():
        return None
    return Components(sizes / len(values), means, covariances)
