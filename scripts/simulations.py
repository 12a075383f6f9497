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
    "more variables than specimens": lambda r, n: r.normal(size=(n, n + 20)),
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
    "two groups": lambda r, n: groups(r, n, [(0, 0), (5, 0)]),
    "two groups, apart in one variable": one_variable_apart,
    "two groups, one a quarter": lambda r, n: groups(r, n, [(0, 0), (0, 0), (0, 0), (5, 0)]),
    "three groups in a triangle": lambda r, n: groups(r, n, [(0, 0), (5, 0), (2.5, 4.33)]),
    "three groups in a row": lambda r, n: groups(r, n, [(0, 0), (5, 0), (10, 0)]),
}
SMALL: dict[str, tuple[Simulation, int]] = {
    "two groups 8 SD apart, among 20": (apart(8), 20),
    "three groups 8 SD apart, among 30": (apart(8, 3), 30),
    "two communities of 15 sites each, Bray-Curtis": (lambda r, n: communities(r, [15, 15]), 30),
}
METRICS = {kind: "bray_curtis" for kind in [*STRUCTURELESS, *CURVED, *SMALL] if "Bray" in kind}
METRICS |= {"one community, Jaccard": "jaccard", "species along a gradient, Hellinger": "hellinger"}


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
