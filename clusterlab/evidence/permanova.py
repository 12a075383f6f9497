"""PERMANOVA: do groups that were known beforehand differ by more than shuffled labels would?"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln

from clusterlab.arrays import ROUNDING, Ints
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, check_size, generator, whole_number
from clusterlab.evidence.dispersion import Dispersion, dispersion
from clusterlab.evidence.indices import within_sum_of_squares
from clusterlab.notices import progress
from clusterlab.prose.words import listing, printable
from clusterlab.results import Result
from clusterlab.tables.distances import Data, Distances, as_distances, fingerprint_of
from clusterlab.tables.groups import Groups, aligned, as_series
from clusterlab.tables.metrics import MetricChoice
from clusterlab.tables.recipe import Recipe

MAX_ROWS = 2000
SIGNIFICANT = 0.05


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
        return _as_text(self)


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
            as_tight += within_sum_of_squares(squares, random.permutation(labels)) <= within * (
                1 + ROUNDING
            )
            tick()

    return Permanova(
        f=float((total - within) / (k - 1) / (within / (n - k)) if within else np.inf),
        r_squared=float(1 - within / total),
        p_value=(1 + as_tight) / (1 + permutations),
        groups=k,
        permutations=permutations,
        dispersion=dispersion(d, labels, pd.Index(kinds)),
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


def _as_text(test: Permanova) -> str:
    which = f" of {printable(test.column)}" if test.column else ""
    return "\n".join(
        [
            f"PERMANOVA: the {test.groups} groups{which} account for {test.r_squared:.0%} of the "
            f"variation (F = {test.f:.2f}, p = {test.p_value:.3g}).",
            f"With these observations and {test.permutations:,} permutations, the lowest p to be "
            f"expected is {test.lowest_p:.2g}.",
            " ".join([_meaning(test), *_left_out(test)]),
            "This holds only for groups that were known beforehand. Clusters of these data always pass.",
        ]
    )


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
