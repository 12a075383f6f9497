"""Tables whose truth is known, for measuring how often `assess` is wrong."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from clusterlab.arrays import Floats

Simulation = Callable[[Generator, int], Floats]


def width(random: Generator) -> int:
    return int(random.integers(2, 7))


def correlated(random: Generator, n: int, p: int | None = None) -> Floats:
    p, share = p or width(random), random.uniform(0.4, 0.9)
    return share**0.5 * random.normal(size=(n, 1)) + (1 - share) ** 0.5 * random.normal(size=(n, p))


def turned(random: Generator, columns: list[Floats], noise: float) -> Floats:
    """The columns, among up to six dimensions, at a random angle, with normal noise."""
    p = max(width(random), len(columns))
    axes = np.linalg.qr(random.normal(size=(p, p)))[0][: len(columns)]
    return np.column_stack(columns) @ axes + random.normal(0, noise, (len(columns[0]), p))


def arc(random: Generator, n: int) -> Floats:
    angles = random.uniform(0, random.uniform(1, 1.5) * np.pi, n)
    return turned(random, [np.cos(angles), np.sin(angles)], random.uniform(0.03, 0.15))


def parabola(random: Generator, n: int) -> Floats:
    t = random.uniform(-1, 1, n)
    return turned(random, [t, random.uniform(1, 3) * t**2], random.uniform(0.03, 0.15))


def coenocline(random: Generator, n: int) -> Floats:
    """Counts of species that each peak somewhere along one gradient: the ecologist's horseshoe."""
    sites, optima = random.random((n, 1)), np.linspace(0, 1, random.integers(6, 20))
    return np.asarray(
        random.poisson(30 * np.exp(-0.5 * ((sites - optima) / random.uniform(0.1, 0.25)) ** 2)),
        float,
    )


def groups(random: Generator, n: int, centres: list[tuple[float, float]]) -> Floats:
    return turned(random, list(np.array(centres)[np.arange(n) % len(centres)].T), 1)


def one_variable_apart(random: Generator, n: int) -> Floats:
    table = random.normal(size=(n, width(random)))
    table[:, 0] += 5 * (np.arange(n) % 2)
    return table


def with_outlier(random: Generator, n: int) -> Floats:
    table = random.normal(size=(n, width(random)))
    table[0] += 12
    return table


def community(random: Generator, n: int, species: int) -> Floats:
    """Overdispersed counts of common and rare species, at sites that were sampled unequally."""
    means = random.lognormal(1, 1.3, species) * random.lognormal(0, 0.3, (n, 1))
    counts = random.negative_binomial(3, 3 / (3 + means))
    counts[counts.sum(axis=1) == 0, 0] = 1
    return counts.astype(float)


def communities(random: Generator, sizes: list[int]) -> Floats:
    """They share their species, but each has abundances of its own."""
    species = int(random.integers(15, 40))
    return np.vstack([community(random, n, species) for n in sizes])


def apart(sd: float, corners: int = 2) -> Simulation:
    centres = [(0.0, 0.0), (sd, 0.0), (sd / 2, sd * 0.75**0.5)]
    return lambda r, n: groups(r, n, centres[:corners])


STRUCTURELESS: dict[str, Simulation] = {
    "normal": lambda r, n: r.normal(size=(n, width(r))),
    "correlated": correlated,
    "uniform": lambda r, n: r.random((n, width(r))),
    "skewed": lambda r, n: r.lognormal(size=(n, width(r))),
    "skewed and correlated": lambda r, n: np.exp(correlated(r, n)),
    "heavy-tailed": lambda r, n: r.standard_t(2, (n, width(r))),
    "heavy-tailed together": lambda r, n: correlated(r, n) / np.sqrt(r.chisquare(3, (n, 1))),
    "counts": lambda r, n: r.poisson(r.uniform(0.3, 8, p := width(r)), (n, p)).astype(float),
    "ratings": lambda r, n: (3 + 1.2 * correlated(r, n)).round().clip(1, 5),
    "yes or no": lambda r, n: (r.random((n, 2 + width(r))) < 0.4).astype(float),
    "proportions": lambda r, n: r.dirichlet(np.ones(1 + width(r)), n),
    "one outlier": with_outlier,
    "straight gradient": lambda r, n: turned(r, [r.random(n)], r.uniform(0.01, 0.1)),
    "more variables than observations": lambda r, n: r.normal(size=(n, n + 20)),
    "one community, Bray-Curtis": lambda r, n: communities(r, [n]),
    "one community, Jaccard": lambda r, n: communities(r, [n]),
}
CURVED: dict[str, Simulation] = {
    "arc": arc,
    "parabola": parabola,
    "species along a gradient": coenocline,
    "species along a gradient, Bray-Curtis": coenocline,
    "species along a gradient, Hellinger": coenocline,
}
GROUPED: dict[str, Simulation] = {
    "two clusters": lambda r, n: groups(r, n, [(0, 0), (5, 0)]),
    "two clusters, apart in one variable": one_variable_apart,
    "two clusters, one a quarter": lambda r, n: groups(r, n, [(0, 0), (0, 0), (0, 0), (5, 0)]),
    "three clusters in a triangle": lambda r, n: groups(r, n, [(0, 0), (5, 0), (2.5, 4.33)]),
    "three clusters in a row": lambda r, n: groups(r, n, [(0, 0), (5, 0), (10, 0)]),
}
SMALL: dict[str, tuple[Simulation, int]] = {
    "two clusters 8 SD apart, among 20": (apart(8), 20),
    "three clusters 8 SD apart, among 30": (apart(8, 3), 30),
    "two communities of 15 sites each, Bray-Curtis": (lambda r, n: communities(r, [15, 15]), 30),
}
METRICS = {kind: "bray_curtis" for kind in [*STRUCTURELESS, *CURVED, *SMALL] if "Bray" in kind}
METRICS |= {"one community, Jaccard": "jaccard", "species along a gradient, Hellinger": "hellinger"}


def with_code(random: Generator, n: int, values: list[int]) -> Floats:
    """One normal cluster, and a column of codes that has nothing to do with it."""
    return np.column_stack([correlated(random, n), random.choice(values, n)])


def customers(random: Generator, n: int, varying: int) -> Floats:
    """About eight rows for each customer, which are the same but for the `varying` last columns."""
    customer = random.integers(n // 8, size=n)
    own = 10 * random.normal(size=(n // 8, 2 + width(random)))
    return np.column_stack([own[customer], random.normal(size=(n, varying))]).round(2)


def presences(random: Generator, n: int) -> Floats:
    """Two communities. Each species is nearly always present in one, and seldom in the other."""
    home = np.arange(random.integers(6, 20)) % 2
    at_home = (np.arange(n) % 2)[:, None] == home
    present = random.random(at_home.shape) < np.where(at_home, 0.9, random.uniform(0, 0.1))
    present[~present.any(axis=1), 0] = True
    return present.astype(float)


def opinions(random: Generator, n: int) -> Floats:
    """Ratings from 1 to 5, by two camps that disagree on every question."""
    camps = np.outer(np.arange(n) % 2 - 0.5, random.choice([-3, 3], 1 + width(random)))
    return (3 + camps + random.normal(0, 0.7, camps.shape)).round().clip(1, 5)


def rounded_apart(random: Generator, n: int) -> Floats:
    """Two clusters, 8 SD apart in one variable, which was recorded to a half or a third of an SD."""
    table = random.normal(size=(n, width(random)))
    table[:, 0] = (random.choice([2, 3]) * (table[:, 0] + 8 * (np.arange(n) % 2))).round()
    return table


BRACKETS = [20, 30, 40, 50, 120]
PROVINCES = [11, 12, 13, 14, 15, 31, 32, 33, 34, 51, 52, 53, 71, 72, 73]
ARTEFACTS: dict[str, Simulation] = {
    "income brackets": lambda r, n: with_code(r, n, BRACKETS),
    "province codes": lambda r, n: with_code(r, n, PROVINCES),
    "a code and a year": lambda r, n: np.column_stack(
        [with_code(r, n, [10, 20, 30, 70]), r.choice([2000, 2001, 2020, 2021], n)]
    ),
    "repeated rows": lambda r, n: customers(r, n, 0),
    "repeated rows that differ in one column": lambda r, n: customers(r, n, 1),
    "repeated rows that differ in two columns": lambda r, n: customers(r, n, 2),
}
FEW_VALUED: dict[str, Simulation] = {  # each has two true clusters
    "presences": presences,
    "presences, Jaccard": presences,
    "two communities, Bray-Curtis": lambda r, n: communities(r, [n // 2, n // 2]),
    "ratings by two camps": opinions,
    "ratings by two camps, Gower": opinions,
    "apart in one rounded variable": rounded_apart,
    "two clusters, in whole numbers": lambda r, n: apart(8)(r, n).round(),
}
METRICS |= {
    "presences, Jaccard": "jaccard",
    "two communities, Bray-Curtis": "bray_curtis",
    "ratings by two camps, Gower": "gower",
}

WIDE_COLUMNS = 1000  # enough for `assess` to treat a table as very wide
WIDE: dict[str, Simulation] = {
    "wide normal": lambda r, n: r.normal(size=(n, WIDE_COLUMNS)),
    "wide skewed and correlated": lambda r, n: np.exp(correlated(r, n, WIDE_COLUMNS)),
    "wide heavy-tailed": lambda r, n: r.standard_t(2, (n, WIDE_COLUMNS)),
    "wide counts": lambda r, n: community(r, n, WIDE_COLUMNS),
    "wide, along three axes": lambda r, n: r.normal(
        r.random((n, 3)) @ r.normal(size=(3, WIDE_COLUMNS))
    ),
    "wide, with two clusters": lambda r, n: r.normal(
        r.normal(0, 0.4, (2, WIDE_COLUMNS))[np.arange(n) % 2]
    ),
}


# The hardest kind of proportions: points spread evenly over a triangle.
THREE_PARTS: dict[str, Simulation] = {
    "proportions of three parts": lambda r, n: r.dirichlet(np.ones(3), n)
}


def profile_length(random: Generator) -> int:
    return int(random.integers(10, 60))


# Tables with no clusters, and with enough columns for the correlation distance to be tried.
PROFILES: dict[str, Simulation] = {
    "normal": lambda r, n: r.normal(size=(n, profile_length(r))),
    "correlated": lambda r, n: correlated(r, n, profile_length(r)),
    "skewed": lambda r, n: r.lognormal(size=(n, profile_length(r))),
    "counts": lambda r, n: community(r, n, profile_length(r)),
    "random walks": lambda r, n: r.normal(size=(n, profile_length(r))).cumsum(axis=1),
}


def counted(random: Generator, shares: Floats) -> Floats:
    """Pollen counts of 100 to 500 grains, with more scatter than counting alone would give."""
    steadiness = random.uniform(60, 400)
    shares = shares / shares.sum(axis=1, keepdims=True)
    levels = [random.dirichlet(steadiness * row + 0.01) for row in shares]
    return np.array([random.multinomial(random.integers(100, 500), row) for row in levels], float)


def floras(random: Generator, k: int) -> Floats:
    return random.dirichlet(np.ones(random.integers(5, 20)), k)


def zoned(k: int) -> Simulation:
    def core(random: Generator, n: int) -> Floats:
        levels = 3 + random.multinomial(n - 3 * k, random.dirichlet(np.full(k, 3)))
        return counted(random, floras(random, k).repeat(levels, axis=0))

    return core


def blending(random: Generator, n: int) -> Floats:
    """One flora gives way steadily to another."""
    along = np.linspace(0, 1, n)
    return counted(random, np.column_stack([along, 1 - along]) @ floras(random, 2))


def succession(random: Generator, n: int) -> Floats:
    """Each taxon rises to its own peak and falls again."""
    peaks = random.uniform(-0.1, 1.1, random.integers(5, 20))
    offsets = (np.linspace(0, 1, n)[:, None] - peaks) / random.uniform(0.15, 0.35)
    return counted(random, np.exp(-0.5 * offsets**2) * random.lognormal(0, 0.7, len(peaks)))


def drifting(random: Generator, n: int) -> Floats:
    """Each taxon wanders at random, in small steps."""
    start = np.log(floras(random, 1) + 0.01)
    steps = random.normal(0, random.uniform(0.05, 0.2), (n, start.size))
    return counted(random, np.exp(start + steps.cumsum(axis=0)))


CORES: dict[str, tuple[Simulation, int]] = {  # each with its number of zones
    "unchanging": (zoned(1), 1),
    "one flora blends into another": (blending, 1),
    "a smooth succession": (succession, 1),
    "random drift": (drifting, 1),
    "three zones": (zoned(3), 3),
    "four zones": (zoned(4), 4),
}
