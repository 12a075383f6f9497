"""A fitted Gaussian mixture: its clouds, and the steps that led to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from clusterlab.arrays import Floats, Ints
from clusterlab.partitions.results import RunStep
from clusterlab.prose.partitions import MIXTURE_STEPS, of_mixture, of_mixture_method
from clusterlab.prose.python import arguments
from clusterlab.tables.grouping import Fit, Grouping, in_r
from clusterlab.tables.observations import Observations

CLOUDS_IN_R = """# The clouds as they were fitted. Each specimen goes to its likeliest.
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
class Clouds:
    """k bell-shaped clouds."""

    weights: Floats
    means: Floats
    covariances: Floats

    def seen_on(self, axes: Floats) -> "Clouds":
        return Clouds(self.weights, self.means @ axes, axes.T @ self.covariances @ axes)

    def log_densities(self, values: Floats) -> Floats:
        """For each specimen and cloud, the log of weight times density."""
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
        Each specimen's likeliest group.
    probabilities : DataFrame
        Each specimen's share in each group.
    centres : DataFrame
    covariances : array
    log_likelihood, bic : float
        A lower BIC is better.
    shared : bool
        Whether the clouds had to share one shape.
    steps : tuple
    grouping : Grouping

    Methods
    -------
    predict(new)
        The group of each new specimen.
    plot(known, arrows, size)
        The groups on a map.
    """

    points: Observations
    axes: Floats  # of the space that the points fill, a column each
    history: tuple[Clouds, ...]
    log_likelihoods: Floats
    shared: bool  # one covariance matrix for all the groups
    notes: tuple[str, ...] = ()
    options: str = ""  # those that were not the defaults, as they would follow k

    @cached_property
    def steps(self) -> tuple["MixtureStep", ...]:
        """The start, then E and M in turn, ending on an E."""
        return tuple(MixtureStep(self, index) for index in range(2 * len(self.history)))

    @cached_property
    def order(self) -> Ints:
        """The clouds in the order of their group numbers."""
        likeliest = self.steps[-1].memberships.argmax(axis=1)
        return pd.unique(np.append(likeliest, range(len(self.history[0].weights))))

    @property
    def groups(self) -> pd.Series:
        """Each specimen's likeliest group."""
        return self.steps[-1].groups

    @property
    def probabilities(self) -> pd.DataFrame:
        return self.steps[-1].probabilities

    @property
    def centres(self) -> pd.DataFrame:
        return self.steps[-1].centres

    @property
    def grouping(self) -> Grouping:
        recipe = self.points.made_from[0]
        clouds = self.history[-1].seen_on(self.axes)
        parts = [self.axes, clouds.weights[self.order], clouds.means[self.order]]
        shapes = ",\n  ".join(map(in_r, clouds.covariances[self.order]))
        return Grouping(
            numbers=self.groups.to_numpy(),
            data=self.points,
            words=of_mixture_method(self),
            python=f"cl.mixture(table, {len(self.order)}{self.options}{arguments(recipe)}).grouping",
            r=CLOUDS_IN_R.format(*map(in_r, parts), shapes),
            place=self._place,
            r_place="likeliest(y)",
            sources=("dempster",),
        )

    def _place(self, new: Observations) -> Ints:
        logs = self.history[-1].seen_on(self.axes).log_densities(new.values @ self.axes)
        return 1 + logs[:, self.order].argmax(axis=1)

    @property
    def covariances(self) -> Floats:
        return self.history[-1].covariances[self.order]

    @property
    def log_likelihood(self) -> float:
        return float(self.log_likelihoods[-1])

    @property
    def bic(self) -> float:
        """The Bayesian information criterion: misfit plus a price for each parameter. Low is good."""
        k, p = len(self.order), self.axes.shape[1]
        parameters = k - 1 + k * p + (1 if self.shared else k) * p * (p + 1) // 2
        return float(parameters * np.log(len(self.points)) - 2 * self.log_likelihood)

    def __repr__(self) -> str:
        return of_mixture(self)


@dataclass(frozen=True, repr=False)
class MixtureStep(RunStep):
    fit: Mixture
    index: int

    @property
    def kind(self) -> str:
        return "expect" if self.index % 2 else "maximize" if self.index else "seed"

    @property
    def clouds(self) -> Clouds:
        return self.fit.history[self.index // 2]

    @property
    def value(self) -> float:
        """The log-likelihood."""
        return float(self.fit.log_likelihoods[self.index // 2])

    @property
    def memberships(self) -> Floats:
        """As the latest E step left them, with the clouds in the order of their seeds."""
        clouds = self.fit.history[max(self.index - 1, 0) // 2].seen_on(self.fit.axes)
        return softmax(clouds.log_densities(self.fit.points.values @ self.fit.axes), axis=1)

    @property
    def seed_labels(self) -> Ints:
        """Each specimen's likeliest cloud, once there has been an E step."""
        return self.memberships.argmax(axis=1) if self.index else np.full(len(self.fit.points), -1)

    @property
    def seed_centres(self) -> Floats:
        return self.clouds.means

    @property
    def probabilities(self) -> pd.DataFrame:
        shares = self.memberships[:, self.fit.order]
        return pd.DataFrame(shares, self.fit.points.names, self.centres.index)

    def __repr__(self) -> str:
        return MIXTURE_STEPS[self.kind]
