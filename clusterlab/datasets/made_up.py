"""Made-up tables, in which the truth is known."""

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.docstrings import with_shared_help
from clusterlab.errors import choose, generator, whole_number

ODD_LABELS = 0.4  # the share of beetles' labels that are drawn at random
KINDS = {
    "blobs": "Round clusters",
    "long": "Long clusters",
    "unequal": "Unequal clusters",
    "rings": "Rings",
    "strays": "Rings with noise",
    "overlapping": "Overlapping clusters",
    "arc": "An arc",
}


@with_shared_help
def simulated(kind: str, seed: int = 0) -> pd.DataFrame:
    """Made-up points in a plane, whose clusters are known. See lesson 06.

    Parameters
    ----------
    kind : str
        "blobs", "long", "unequal", "rings", "strays", "overlapping" or "arc".
    $seed

    Returns
    -------
    DataFrame
        With x, y, and in `made_as` the cluster that each was drawn from.

    Examples
    --------
    >>> cl.datasets.simulated("rings").made_as.nunique()
    2
    """
    random = generator(seed)

    def cloud(n: int, centre: tuple[float, float], spread: float | tuple[float, float]) -> Floats:
        return random.normal(centre, spread, (n, 2))

    def curve(n: int, radius: float, turn: float) -> Floats:
        angles = np.linspace(0, turn * 2 * np.pi, n, endpoint=False)
        return radius * np.column_stack([np.cos(angles), np.sin(angles)]) + cloud(n, (0, 0), 0.25)

    match choose("kind of simulated table", kind, KINDS):
        case "blobs":
            groups = [cloud(25, centre, 0.8) for centre in [(-4, -1.5), (0, 3), (4, -1.5)]]
        case "long":
            groups = [cloud(40, (0, y), (3.5, 0.3)) for y in (-1.5, 1.5)]
        case "unequal":
            groups = [cloud(80, (-1.5, 0), 1.7), cloud(10, (4.5, 0), 0.35)]
        case "rings":
            groups = [curve(25, 1.2, 1), curve(65, 4.5, 1)]
        case "strays":  # fuller rings, with stepping stones between them and three points elsewhere
            stones = [(x, 0.0) for x in (1.9, 2.4, 2.9, 3.4, 3.9)]
            strays = [*stones, (-2.8, -0.6), (-6, 4), (6, -4.5)]
            groups = [curve(45, 1.2, 1), curve(135, 4.5, 1), np.array(strays)]
        case "overlapping":
            groups = [cloud(70, (-1.5, 0), (2.2, 0.7)), cloud(50, (2, 0.5), (0.7, 2))]
        case _:
            groups = [curve(90, 5, 0.5)]
    table = pd.DataFrame(np.concatenate(groups).round(2), columns=["x", "y"])
    table["made_as"] = np.repeat(list("ABC")[: len(groups)], [len(group) for group in groups])
    return table.set_axis(numbered("S", len(table), "simulated"))


@with_shared_help
def noise(specimens: int = 20, variables: int = 3, seed: int = 0) -> pd.DataFrame:
    """Uniform random numbers from 0 to 1: a table with no clusters in it. See lesson 09.

    Parameters
    ----------
    specimens, variables : int
        The numbers of rows and of columns.
    $seed

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> cl.datasets.noise(30, 2).shape
    (30, 2)
    """
    n = whole_number("specimens", specimens, 2, 200_000)
    columns = [f"v{j + 1}" for j in range(whole_number("variables", variables, 1, 100))]
    values = generator(seed).random((n, variables)).round(3)
    return pd.DataFrame(values, numbered("S", n, "simulated"), columns)


@with_shared_help
def pollen_core(seed: int = 0) -> pd.DataFrame:
    """Made-up pollen counts down a lake core. See lesson 10.

    A cold spell in the middle resembles its base.

    Parameters
    ----------
    $seed

    Returns
    -------
    DataFrame
        A row for each level, from the top down.

    Examples
    --------
    >>> cl.assess(cl.datasets.pollen_core(), metric="hellinger", in_order=True).k
    4
    """
    taxa = ["grass", "sedge", "birch", "pine", "hazel", "oak"]
    zones = [
        (7, [6, 3, 12, 10, 30, 39]),
        (5, [46, 30, 16, 8, 0, 0]),
        (6, [14, 8, 48, 27, 3, 0]),
        (6, [48, 32, 13, 7, 0, 0]),
    ]
    random = generator(seed)
    rows = []
    for levels, percents in zones:
        for _ in range(levels):
            shares = random.dirichlet(np.array(percents) * 1.5 + 0.05)
            rows.append(random.multinomial(random.choice([100, 250, 600]), shares))
    depths = pd.Index([f"{10 * (level + 1)} cm" for level in range(len(rows))], name="depth")
    return pd.DataFrame(rows, depths, taxa)


@with_shared_help
def meadows(seed: int = 0) -> pd.DataFrame:
    """Made-up counts of ten plants in 24 meadows. See lesson 14.

    Parameters
    ----------
    $seed

    Returns
    -------
    DataFrame
        Its column `grazing` says how each is managed.

    Examples
    --------
    >>> cl.datasets.meadows().shape
    (24, 11)
    """
    plants = ["ryegrass", "clover", "daisy", "plantain", "buttercup"]
    plants += ["sorrel", "knapweed", "oat-grass", "nettle", "bramble"]
    usual = {
        "heavy": [90, 14, 6, 3, 2, 0.2, 0, 0, 0.3, 0],
        "light": [70, 5, 0.4, 4, 8, 6, 5, 1, 0.2, 0],
        "none": [55, 0.2, 0, 0.4, 1, 1, 0.6, 16, 7, 4],
    }
    random = generator(seed)
    grazing = np.repeat(list(usual), 8)
    expected = np.array([usual[each] for each in grazing]) * random.gamma(3, 1 / 3, (24, 10))
    names = numbered("M", len(grazing), "meadow")
    return pd.DataFrame(random.poisson(expected), names, plants).assign(grazing=grazing)


@with_shared_help
def beetles(seed: int = 187) -> pd.DataFrame:
    """Fifteen made-up beetles, described by numbers and by labels. See lesson 16.

    The usual seed is one for which no beetle hides another on the map.

    Parameters
    ----------
    $seed

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> cl.datasets.beetles().shape
    (15, 4)
    """
    random = generator(seed)
    kind = np.arange(15) % 3
    names = numbered("B", len(kind), "beetle")

    def usually(*labels: str) -> list[str]:
        odd = random.random(len(kind)) < ODD_LABELS
        return [labels[each] for each in np.where(odd, random.integers(3, size=len(kind)), kind)]

    columns = {
        "length_mm": random.normal(np.array([11, 14, 18])[kind], 2.5).round(1),
        "antenna_mm": random.normal(np.array([6, 10, 6])[kind], 1.8).round(1),
        "colour": usually("green", "black", "bronze"),
        "habitat": usually("meadow", "forest", "dune"),
    }
    return pd.DataFrame(columns, names)


def numbered(letter: str, n: int, heading: str) -> pd.Index:
    """Names for n rows, such as S1, S2 and S3."""
    return pd.Index([f"{letter}{row + 1}" for row in range(n)], name=heading)
