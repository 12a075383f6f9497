"""Field tables that keep a secret: they hold clusters, a gradient or nothing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats, Ints
from clusterlab.datasets.made_up import numbered
from clusterlab.errors import whole_number

SUBJECTS = {
    "shell": ["height", "width", "aperture", "spire", "lip"],
    "beetle": ["elytron", "pronotum", "femur", "antenna", "mandible"],
    "skull": ["length", "breadth", "palate", "orbit", "toothrow"],
    "leaf": ["blade", "width", "stalk", "lobe", "tip"],
}
PLANS = {
    "round": "{k} round clusters",
    "long": "{k} long clusters, side by side",
    "unequal": "{k} clusters, of which one is much the largest",
    "hidden": "{k} clusters that differ in shape, hidden by a wide range of sizes",
    "gradient": "one gradient, with no break in it",
    "none": "one round cloud of points, with no separate clusters and no gradient",
}
CHANCES = [0.15, 0.1, 0.1, 0.15, 0.25, 0.25]


@dataclass(frozen=True, eq=False)
class Mystery:
    table: pd.DataFrame  # as it is dealt
    plan: str
    made_as: pd.Series  # each observation's cluster: 1 throughout if there are none
    measured: list[str]
    trap: str  # in a sentence, or "" for none
    mended: pd.DataFrame  # as it was before the trap was set
    mistyped: str = ""  # the observation with a misplaced decimal point, if there is one

    @property
    def kind(self) -> str:
        return self.plan if self.plan in ("gradient", "none") else "groups"

    @property
    def k(self) -> int:
        return int(self.made_as.max())

    @property
    def story(self) -> str:
        return f"The table was made as {PLANS[self.plan].format(k=self.k)}."


def mystery(seed: int) -> pd.DataFrame:
    """Made-up measurements that may or may not have clusters. See lesson 15.

    Parameters
    ----------
    seed : int
        Which table. `clusterlab.course.reveal(seed)` tells how it was made.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> cl.datasets.mystery(7).equals(cl.datasets.mystery(7))
    True
    """
    return made(seed).table


def made(seed: int, specimens: int | None = None) -> Mystery:
    """Keys that teachers hold depend on what each seed gives, so the draws must not change."""
    random = np.random.default_rng(whole_number("seed", seed, 0, 2**63))
    plan = str(random.choice(list(PLANS), p=CHANCES))
    subject = str(random.choice(list(SUBJECTS)))
    parts = SUBJECTS[subject]
    drawn_size = int(random.choice([18, 30, 60, 80, 100, 120]))
    n = specimens or drawn_size

    k = 1 if plan in ("gradient", "none") else int(random.integers(2, 4))
    shares = [4, 1, 1][:k] if plan == "unequal" else [1] * k
    borders = np.cumsum(shares) / sum(shares)
    groups = random.permutation(np.searchsorted(borders, (np.arange(n) + 0.5) / n))
    logs = 0.03 * _scatter(plan, groups, len(parts), random)
    names = numbered(subject[0].upper(), n, subject)
    values = random.uniform(12, 30, len(parts)) * np.exp(logs)
    table = pd.DataFrame(values.round(2), names, [f"{part}_mm" for part in parts])

    mended = table.copy()
    trap, mistyped = _set_trap(table, random)
    measured = [name for name in table.columns if name != "lot"]
    made_as = pd.Series(groups + 1, names, name="made as")
    return Mystery(table, plan, made_as, measured, trap, mended, mistyped)


def _scatter(plan: str, groups: Ints, p: int, random: np.random.Generator) -> Floats:
    """In standard deviations, on axes of which the first is size and the others are shape."""
    n = len(groups)
    scores = random.normal(size=(n, p))
    if plan == "gradient":
        scores[:, 1] = random.uniform(-16, 16, n)
    elif plan != "none":
        scores[np.arange(n), 1 + groups] += random.uniform(6, 8)
        scores[:, 0] *= {"long": 3.5, "hidden": 25}.get(plan, 1)
    axes = np.linalg.qr(np.column_stack([np.ones(p), random.normal(size=(p, p - 1))]))[0]
    return scores @ axes.T


def catalogue_numbers(n: int, random: np.random.Generator) -> Ints:
    """In two runs, which look like two clusters if they are taken for a measurement."""
    return random.choice([200, 5200], n) + random.choice(700, n, replace=False)


def _set_trap(table: pd.DataFrame, random: np.random.Generator) -> tuple[str, str]:
    """Change the table. Return the trap in a sentence, and the observation that is mistyped."""
    trap = mistyped = ""
    n, last = len(table), table.columns[-1]
    match random.integers(5):
        case 0:
            table.insert(1, "lot", catalogue_numbers(n, random))
            trap = "The column headed lot holds catalogue numbers, in two runs. It is not a measurement."
        case 1:
            table[last.replace("_mm", "_µm")] = (1000 * table.pop(last)).round().astype(int)
            trap = "The last column is in micrometres, so it dominates the distances unless the table is scaled."
        case 2:
            mistyped = table.index[int(random.integers(n))]
            table.loc[mistyped, last] = round(10 * table[last][mistyped], 1)
            trap = f"{mistyped} has a misplaced decimal point in {last}."
    return trap, mistyped
