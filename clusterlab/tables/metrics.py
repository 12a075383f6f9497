"""Ways to measure how far apart two observations are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist, pdist

from clusterlab.arrays import Floats
from clusterlab.errors import choose
from clusterlab.tables.observations import Observations, as_amounts, refuse_rows
from clusterlab.tables.own_functions import NO_QUOTES, function_name, own_distances

OwnMetric = Callable[[Floats, Floats], float]
MetricChoice = str | OwnMetric | None


@dataclass(frozen=True)
class Metric:
    """One entry in METRICS is all that a new metric needs. It must have `terms` or `compute`."""

    name: str
    title: str
    r: str = ""  # the same distances, for a matrix x
    # If it is a sum: what each variable adds, from one row to each of several.
    terms: Callable[[Floats, Floats], Floats] | None = None
    formula: str = ""  # one such term, for a learner to follow
    compute: str | OwnMetric = ""  # SciPy's name for it, or a function of two rows
    convert: Callable[[Observations], Floats] | None = None
    sums_squares: bool = False  # of the differences between the points, once they are converted
    euclidean: bool = False  # the root of that sum: straight lines between points
    # What it allows:
    scalable: bool = False  # any transform, and standardizing
    count_transforms: bool = False  # only the transforms that keep 0 as absent
    mixed: bool = False  # labels and gaps
    for_counts: bool = False
    as_transform: str | None = None  # one whose Euclidean distances are these, but for a factor
    power: int = 1  # of the variables' unit, in a distance; 0 if distances have no unit
    own: bool = False  # a learner's function
    sources: tuple[str, ...] = ()  # for a methods paragraph
    # For a script that has no clusterlab, if `compute` is not enough:
    scipy: str = ""  # its name in `pdist`
    python: str = ""  # what to do to the table X first

    @property
    def scipy_name(self) -> str:
        """Empty if SciPy lacks it."""
        if self.scipy or self.convert or callable(self.compute):
            return self.scipy
        return self.compute

    @property
    def choice(self) -> MetricChoice:
        """What to pass as `metric` to get this one."""
        return self.compute if self.own else self.name

    def across(self, rows: Floats, others: Floats) -> Floats:
        """From each of `rows` to each of `others`."""
        if self.compute:
            return cdist(rows, others, self.compute)
        assert self.terms
        sums = np.array([self.terms(row, others).sum(axis=1) for row in rows])
        return np.sqrt(sums) if self.euclidean else sums

    def between_rows(self, points: Observations) -> Floats:
        """Condensed distances. NaN for a pair that has nothing to compare."""
        if callable(self.compute):
            return own_distances(self.compute, points)
        if self.compute:
            return pdist(points.values, self.compute)
        sums = np.concatenate([terms.sum(axis=1) for terms in self._pairs(points)])
        return np.sqrt(sums) if self.euclidean else sums

    def total_terms(self, points: Observations) -> Floats:
        """What each variable adds, over every pair. For squares this follows the variances."""
        return np.sum([terms.sum(axis=0) for terms in self._pairs(points)], axis=0)

    def _pairs(self, points: Observations) -> Iterator[Floats]:
        """The terms from each row to those after it."""
        assert self.terms
        return (self.terms(row, points.values[i + 1 :]) for i, row in enumerate(points.values))


def counts(table: Observations) -> Floats:
    values = as_amounts(table, "This metric is")
    refuse_rows(table, values.max(axis=1) == 0, "is all zeros, so it has nothing to compare")
    return values


def presences(table: Observations) -> Floats:
    return (counts(table) > 0).astype(float)


def root_proportions(table: Observations) -> Floats:
    values = counts(table)
    return np.sqrt(values / values.sum(axis=1, keepdims=True))


def profiles(table: Observations) -> Floats:
    """Rows centred and scaled so that the squared distance between two is 1 − r."""
    flat = np.ptp(table.values, axis=1) <= 1e-13 * abs(table.values).max(axis=1)
    refuse_rows(table, flat, "has one value throughout, so it has no correlation with any other")
    centred = table.values - table.values.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return (centred / lengths / np.sqrt(2)).round(14)


def directions(table: Observations) -> Floats:
    """Rows scaled so that the squared distance between two is 1 − the cosine of their angle."""
    lengths = np.linalg.norm(table.values, axis=1, keepdims=True)
    refuse_rows(table, lengths[:, 0] == 0, "is all zeros, so it has no direction")
    return (table.values / lengths / np.sqrt(2)).round(14)


def _squares(a: Floats, b: Floats) -> Floats:
    return (a - b) ** 2


def _differences(a: Floats, b: Floats) -> Floats:
    return abs(a - b)


def _bray_curtis(a: Floats, b: Floats) -> Floats:
    return abs(a - b) / (a + b).sum(axis=-1, keepdims=True)


def _jaccard(a: Floats, b: Floats) -> Floats:
    return abs(a - b) / np.maximum(a, b).sum(axis=-1, keepdims=True)


def _gower(a: Floats, b: Floats) -> Floats:
    """Numbers are scaled to run from 0 to 1, and kinds are whole numbers, so two kinds differ by 1."""
    gaps = np.minimum(abs(a - b), 1)
    compared = np.isfinite(gaps).sum(axis=-1, keepdims=True)
    return np.nan_to_num(gaps) / np.where(compared, compared, np.nan)


SQUARE, SHARE = "({} − {})²", "|{} − {}| / the total of both rows"
# fmt: off
METRICS = {metric.name: metric for metric in [
    Metric("euclidean", "Euclidean", "dist(x)",
           _squares, SQUARE, "euclidean", sums_squares=True, euclidean=True, scalable=True),
    Metric("sqeuclidean", "Squared Euclidean", "dist(x)^2",
           _squares, SQUARE, "sqeuclidean", sums_squares=True, scalable=True, power=2),
    Metric("manhattan", "Manhattan", 'dist(x, "manhattan")',
           _differences, "|{} − {}|", "cityblock", scalable=True),
    Metric("correlation", "Correlation", "as.dist(1 - cor(t(x)))",
           _squares, SQUARE, "sqeuclidean", profiles, sums_squares=True, scalable=True, scipy="correlation"),
    Metric("cosine", "Cosine", "as.dist(pmax(1 - tcrossprod(x / sqrt(rowSums(x^2))), 0))",
           _squares, SQUARE, "sqeuclidean", directions, sums_squares=True, scalable=True, scipy="cosine"),
    Metric("bray_curtis", "Bray-Curtis", 'dist(x, "manhattan") / as.dist(outer(rowSums(x), rowSums(x), "+"))',
           _bray_curtis, SHARE, "braycurtis", counts, count_transforms=True, for_counts=True,
           scipy="braycurtis"),
    Metric("jaccard", "Jaccard", 'dist(x, "binary")',
           _jaccard, "|{} − {}| / the number present in either", "jaccard", presences, for_counts=True,
           scipy="jaccard", python="X > 0"),
    Metric("dice", "Dice", 'dist(x, "binary") / (2 - dist(x, "binary"))',
           _bray_curtis, SHARE, "braycurtis", presences, for_counts=True, scipy="dice", python="X > 0"),
    Metric("hellinger", "Hellinger", "dist(sqrt(x / rowSums(x)))",
           _squares, SQUARE, "euclidean", root_proportions, sums_squares=True, euclidean=True,
           for_counts=True, as_transform="root_percent", sources=("legendre",),
           scipy="euclidean", python="np.sqrt(X / X.sum(axis=1, keepdims=True))"),
    Metric("gower", "Gower", 'cluster::daisy(x, "gower", warnType = FALSE)',
           _gower, "{} against {}, shared among the variables compared", mixed=True, sources=("gower",)),
]}
# fmt: on


def as_metric(given: MetricChoice) -> Metric:
    if callable(given):
        name = function_name(given)
        return Metric(name, f"Your {name}", compute=given, scalable=True, power=0, own=True)
    return METRICS[choose("metric", "euclidean" if given is None else given, METRICS, NO_QUOTES)]


def as_shares(terms: Floats) -> Floats:
    return terms / (terms.sum() or 1)
