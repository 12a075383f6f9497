"""PERMANOVA: do groups that were known beforehand differ by more than shuffled labels would?

Unequal spreads can also give a low p, so it comes with Anderson's (2006) test of those, as in
vegan's betadisper.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, gammaln

from clusterlab.arrays import ROUNDING, Floats, Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, generator, whole_number
from clusterlab.evidence.indices import within_sum_of_squares
from clusterlab.notices import progress
from clusterlab.prose.words import listing, printable
from clusterlab.results import Result
from clusterlab.tables.distances import (
    Data,
    Distances,
    as_distances,
    fingerprint_of,
    inner_products,
)
from clusterlab.tables.groups import Groups, aligned, as_series, members
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Recipe

MAX_ROWS = 2000
SIGNIFICANT = 0.05
MAX_ROUNDS = 1000  # of the search for a median, which usually settles within fifty


@dataclass(frozen=True, eq=False, repr=False)
class Dispersion(Result):
    """Whether known groups differ in spread. It comes with `permanova`, which lesson 14 teaches.

    Attributes
    ----------
    f, p_value : float
        Of an analysis of variance of each observation's distance from its group's spatial median.
        NaN if those distances do not vary within groups, as when every group is a pair.
    spreads : Series
        Each group's mean distance from its median. NaN for a group of one, which is not tested.
    """

    f: float
    p_value: float
    _spreads: pd.Series

    @property
    def spreads(self) -> pd.Series:
        return self._spreads.copy()

    def __repr__(self) -> str:
        return (
            f"Dispersion(f={self.f!r}, p_value={self.p_value!r}, spreads={self._spreads.to_dict()})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Permanova(Result):
    """Whether known groups differ. Print it for the result in words. `permanova` gives one.

    Attributes
    ----------
    f, p_value : float
    r_squared : float
        The share of the sum of squares that lies between the groups.
    dispersion : Dispersion
        A test of equal spread, with its own `.f` and `.p_value`.
    lowest_p : float
        The lowest p that so many observations and permutations allow.
    groups, permutations : int
        How many there were.
    column : str
        The heading of the known groups, if they had one.
    """

    f: float
    r_squared: float
    p_value: float
    groups: int
    permutations: int
    dispersion: Dispersion
    lowest_p: float
    column: str  # the heading of the known groups, if they had one

    def __repr__(self) -> str:
        which = f" of {printable(self.column)}" if self.column else ""
        lines = [
            f"PERMANOVA: the {self.groups} groups{which} account for {self.r_squared:.0%} of the "
            f"variation (F = {self.f:.2f}, p = {self.p_value:.3g}).",
            f"With these observations and {self.permutations:,} permutations, the lowest p to be "
            f"expected is {self.lowest_p:.2g}.",
            " ".join([_meaning(self), *_left_out(self)]),
            "This holds only for groups that were known beforehand. Clusters of these data always pass.",
        ]
        return "\n".join(lines)


@with_shared_help
def permanova(
    data: Data,
    known: Groups,
    permutations: int = 999,
    seed: int = 0,
    *,
    metric: MetricChoice = None,
    standardize: bool = False,
    transform: str | None = None,
) -> Permanova:
    """Test whether groups that were known beforehand, such as treatments, differ.

    Lesson 14 teaches it. It equals vegan's `adonis2` with one factor, and comes with the test
    of equal spread that `anova(betadisper(...))` gives there.

    Parameters
    ----------
    $data
    known : Series or list
        A label for each observation. They must owe nothing to `data`: clusters always pass.
    permutations : int
        How many times to shuffle the labels.
    $seed
    $recipe

    Returns
    -------
    Permanova
        With `.p_value`, `.r_squared` and `.dispersion`.

    See Also
    --------
    assess : Tests whether a table has separate clusters.
    pcoa : Finds coordinates for plotting the observations.

    References
    ----------
    $cite_anderson
    $cite_anderson_spread

    Examples
    --------
    >>> meadows = cl.datasets.meadows()
    >>> counts = meadows.drop(columns="grazing")
    >>> cl.permanova(counts, meadows.grazing, metric="bray_curtis").p_value
    0.001
    """
    d = as_distances(data, Recipe.of(metric, standardize, transform))
    check_size("PERMANOVA", len(d), MAX_ROWS)
    series = _checked(known, d)
    labels, kinds = pd.factorize(series)
    n, k = len(d), len(kinds)
    random = generator(seed)
    permutations = whole_number("permutations", permutations, 1, 100_000)
    if not 1 < k < n:
        raise InputError(
            "PERMANOVA needs two groups or more, and one with more than one observation."
        )

    squares = d.square() ** 2
    if not (total := squares.sum() / (2 * n)):
        raise InputError("The observations are all the same, so there is nothing to test.")
    within = within_sum_of_squares(squares, labels)
    as_tight = 0
    with progress("PERMANOVA", permutations) as tick:
        for _ in range(permutations):
            shuffled = within_sum_of_squares(squares, random.permutation(labels))
            if shuffled <= within * (1 + ROUNDING):
                as_tight += 1
            tick()

    return Permanova(
        f=float((total - within) / (k - 1) / (within / (n - k)) if within else np.inf),
        r_squared=float(1 - within / total),
        p_value=(1 + as_tight) / (1 + permutations),
        groups=k,
        permutations=permutations,
        dispersion=_dispersion(d, labels, pd.Index(kinds)),
        lowest_p=max(_chance_of_same_groups(np.bincount(labels)), 1 / (1 + permutations)),
        column="" if series.name is None else str(series.name),
    )


def _checked(known: Groups, d: Distances) -> pd.Series:
    found_in = getattr(as_series(known), "attrs", {}).get("found_in", "")
    if set(found_in.split()) & set(fingerprint_of(d).split()):
        raise InputError(
            "These clusters were made from this table, to be as different as they could be. Testing "
            "whether they differ is circular: clusters of random numbers also pass. PERMANOVA is for "
            "groups that were known beforehand, such as treatments.",
            "To ask whether the table has clusters, use cl.assess.",
        )
    series = aligned(known, d.names)
    if _is_measurement(series):
        raise InputError(
            f"The known groups are {series.nunique():,} different numbers, so they look like a "
            "measurement. PERMANOVA would take each value for a group, and ignore their order.",
            'If they are labels, pass them with .astype("category").',
        )
    return series


def _is_measurement(known: pd.Series) -> bool:
    """Numbered plots and doses are each used several times. A measurement has values of its own."""
    if isinstance(known.dtype, pd.CategoricalDtype):
        return False
    sizes = known.value_counts()
    numbers = pd.to_numeric(known, errors="coerce").notna().all()
    return bool(numbers and len(sizes) ** 2 > len(known) and sizes.min() == 1)


def _chance_of_same_groups(sizes: Ints) -> float:
    """That a shuffle gives the groups back. Those of one size may swap their labels."""
    of_each_size = np.bincount(sizes)[1:]
    ways = gammaln(sizes + 1).sum() + gammaln(of_each_size + 1).sum()
    return float(np.exp(ways - gammaln(sizes.sum() + 1)))


def _dispersion(d: Distances, labels: Ints, kinds: pd.Index) -> Dispersion:
    """A group of one takes no part. It is its own median, and would pass for a very tight group."""
    has_spread = np.bincount(labels) > 1
    rows = np.flatnonzero(has_spread[labels])
    _, tested = np.unique(labels[rows], return_inverse=True)  # numbered from 0 again
    apart = _from_medians(d.take(rows), tested)

    means = np.bincount(tested, apart) / np.bincount(tested)
    spreads = pd.Series(np.nan, kinds, name="spread")
    spreads[has_spread] = means
    f, p_value = _analysis_of_variance(apart, tested, means)
    return Dispersion(f, p_value, spreads)


def _analysis_of_variance(values: Floats, labels: Ints, means: Floats) -> tuple[float, float]:
    """F and its p-value, or NaN for both if there is nothing to compare."""
    sizes = np.bincount(labels)
    between = sizes @ (means - values.mean()) ** 2
    within = ((values - means[labels]) ** 2).sum()
    varies = within > ROUNDING * (values**2).sum()
    if len(sizes) < 2 or not varies:
        return np.nan, np.nan
    freedoms = len(sizes) - 1, len(labels) - len(sizes)
    f = (between / freedoms[0]) / (within / freedoms[1])
    return float(f), float(fdtrc(*freedoms, f))


def _from_medians(d: Distances, labels: Ints) -> Floats:
    """Where no map fits the distances, the axes with negative eigenvalues count against the rest."""
    values, vectors = np.linalg.eigh(inner_products(d))
    coordinates = vectors * np.sqrt(abs(values))
    least = ROUNDING * values.max()
    squares = np.zeros(len(d))
    for sign in (1, -1):
        points = coordinates[:, sign * values > least]
        for rows in members(labels):
            offsets = points[rows] - _spatial_median(points[rows])
            squares[rows] += sign * (offsets**2).sum(axis=1)
    return np.sqrt(squares.clip(0))


def _spatial_median(points: Floats) -> Floats:
    """The point with the least sum of distances to these, by Weiszfeld's reweighting."""
    centre = points.mean(axis=0)
    scale = np.linalg.norm(points - centre)
    for _ in range(MAX_ROUNDS if scale else 0):
        lengths = np.linalg.norm(points - centre, axis=1).clip(ROUNDING * scale)
        previous, centre = centre, np.average(points, axis=0, weights=1 / lengths)
        if np.linalg.norm(centre - previous) < ROUNDING * scale:
            break
    return centre


def _meaning(test: Permanova) -> str:
    spread = test.dispersion
    if test.lowest_p > SIGNIFICANT:
        return "So there are too few observations to show a difference, however large."
    if math.isnan(spread.p_value):
        return "The groups are too small for their spreads to be compared."
    figures = f"(F = {spread.f:.2f}, p = {spread.p_value:.2g})"
    widest = printable(str(spread.spreads.idxmax()))
    if spread.p_value <= SIGNIFICANT:
        unequal = f"Their spreads differ {figures}, and {widest} is the widest."
        if test.p_value <= SIGNIFICANT:
            return f"{unequal} That alone can give a low p, so their centres may or may not differ."
        return f"{unequal} No difference between their centres was found."
    if test.p_value <= SIGNIFICANT:
        return f"No difference in spread was found {figures}, so this points to their centres."
    return f"No difference was found in their centres, or in their spreads {figures}."


def _left_out(test: Permanova) -> list[str]:
    spreads = test.dispersion.spreads
    alone = [printable(str(name)) for name in spreads.index[spreads.isna()]]
    if not alone:
        return []
    return [
        f"The test of spread leaves out {listing(alone)}, because a group of one has no spread."
    ]
