"""k-means: improve a first guess at k groups until it can get no better."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.core import relocation, scatter
from clusterlab.core.arrays import Floats, Ints, frozen
from clusterlab.core.errors import InputError, check_size, choose, generator, whole_number
from clusterlab.core.groups import means, numbered
from clusterlab.core.observations import Observations, as_observations
from clusterlab.core.relocation import NOBODY, Change
from clusterlab.core.scaling import prepare
from clusterlab.core.seeding import STARTS, checked_k, draw_seeds, given_seeds
from clusterlab.core.words import count, listing, significant

CRITERIA = {"trace": "Sum of squares", "determinant": "Determinant", "wilks": "Wilks' lambda"}
MOST_SPECIMENS = 200_000
MOST_SINGLY = 2000  # where specimens move or join one at a time
MOST_VARIABLES = 50  # for the determinant


@dataclass(frozen=True)
class Outcome:
    """One place where runs ended."""

    value: float
    sizes: tuple[int, ...]
    seeds: Floats  # of the first run that ended here
    runs: int = 1


@dataclass(frozen=True, eq=False, repr=False)
class KMeans:
    points: Observations
    criterion: str
    changes: tuple[Change, ...]
    labels: Ints  # each specimen's seed, counting from 0
    endings: tuple[Outcome, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def seeds(self) -> Floats:
        return self.steps[0].seed_centres

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def groups(self) -> pd.Series:
        return numbered(self.labels, self.points.names)

    @property
    def centres(self) -> pd.DataFrame:
        return self.steps[-1].centres

    @property
    def value(self) -> float:
        """The criterion at the end."""
        return self.steps[-1].value

    @property
    def within_ss(self) -> float:
        values = self.points.values
        return float(((values - means(values, self.labels, self.k)[self.labels]) ** 2).sum())

    @property
    def wilks_lambda(self) -> float:
        """det(W) / det(T). If W is singular, this raises InputError and explains."""
        return scatter.wilks_lambda(
            scatter.whitened(self.points, "Wilks' lambda"), self.labels, self.k
        )

    @property
    def outcomes(self) -> pd.DataFrame:
        """Every different grouping that the restarts reached, best first, and how often."""
        rows = [(ending.value, ending.runs, ending.sizes) for ending in self.endings]
        return pd.DataFrame(rows, columns=[self.criterion, "runs", "sizes"])

    @cached_property
    def steps(self) -> tuple["KMeansStep", ...]:
        return tuple(KMeansStep(self, index) for index in range(len(self.changes)))

    def __repr__(self) -> str:
        sizes, runs = np.bincount(self.groups)[1:], sum(ending.runs for ending in self.endings)
        text = f"k-means: {count(self.k, 'group')} of {listing(sizes)} · "
        text += f"{CRITERIA[self.criterion]} {significant(self.value)}"
        if runs > 1:
            text += f" · reached by {self.endings[0].runs} of {runs} starts"
        return "\n".join([text, *self.notes])


@dataclass(frozen=True, repr=False)
class KMeansStep:
    """The state after one step. Groups have the numbers that they end with; 0 is none yet."""

    fit: KMeans
    index: int

    @property
    def kind(self) -> str:
        """seed, assign, reseed, move, exchange, found or join."""
        return self.fit.changes[self.index].kind

    @property
    def value(self) -> float:
        """The criterion; NaN until it is defined."""
        return float(self.fit.changes[self.index].value)

    @property
    def moved(self) -> tuple[Hashable, ...]:
        return tuple(self.fit.points.names[self.fit.changes[self.index].rows].tolist())

    @property
    def labels(self) -> Ints:
        labels = np.full(len(self.fit.points), -1)
        for change in self.fit.changes[: self.index + 1]:
            labels[change.rows] = change.labels
        return labels

    @property
    def seed_centres(self) -> Floats:
        """The centres, in the order of their seeds."""
        centres = self.fit.changes[self.index].centres
        return (
            means(self.fit.points.values, self.labels, self.fit.k)
            if centres is None
            else centres.copy()
        )

    @property
    def groups(self) -> pd.Series:
        numbers = np.append(np.argsort(pd.unique(self.fit.labels)) + 1, 0)
        return pd.Series(numbers[self.labels], self.fit.points.names, name="group")

    @property
    def centres(self) -> pd.DataFrame:
        numbers = pd.RangeIndex(1, self.fit.k + 1, name="group")
        centres = self.seed_centres[pd.unique(self.fit.labels)]
        return pd.DataFrame(centres, numbers, self.fit.points.variables)

    def __repr__(self) -> str:
        who = (
            listing(self.moved, 3)
            if 0 < len(self.moved) <= 3
            else count(len(self.moved), "specimen")
        )
        return {
            "seed": "Seeds: a first guess at the centres",
            "assign": f"Assign: {who} joined the nearest centre"
            if self.moved
            else "Assign: nobody changed group",
            "reseed": f"Reseed: a group was empty, so its centre jumped to {who}",
            "move": "Move: each centre went to the mean of its group",
            "exchange": f"Exchange: {who} changed group",
            "found": "Found: each seed took its nearest specimen",
            "join": f"Join: {who} joined a group",
        }[self.kind]


def kmeans(
    table: Any,
    k: int,
    criterion: str = "trace",
    start: Any = "k-means++",
    restarts: int = 10,
    seed: int = 0,
    *,
    standardize: bool = False,
    transform: str | None = None,
) -> KMeans:
    """The best of `restarts` runs of k-means.

    criterion: "trace" (the sum of squares within groups), "determinant" or "wilks".
    start: "k-means++", "random", "specimens" or "accretion"; or, for one run, k specimens'
    names or k centres.
    """
    points, notes = prepare(as_observations(table), standardize, transform)
    criterion, k = choose("criterion", criterion, CRITERIA), checked_k(points.values, k)
    restarts = whole_number("restarts", restarts, 1, 10_000)
    if isinstance(start, str):
        start = choose("start", start, STARTS)
        starts = [draw_seeds(points.values, k, start, generator(seed, r)) for r in range(restarts)]
    else:
        starts, start = [given_seeds(points, k, start)], "given"
    best, endings = None, dict[int, Outcome]()
    for seeds in starts:
        fit = run(points, seeds, criterion, start == "accretion")
        tally(endings, fit)
        if best is None or fit.changes[-1].value < best.changes[-1].value:
            best = fit
    assert best
    ranked = tuple(sorted(endings.values(), key=lambda ending: ending.value))
    return replace(best, endings=ranked, notes=notes + best.notes)


def run(points: Observations, seeds: Floats, criterion: str, accretion: bool = False) -> KMeans:
    """One run from these seeds."""
    check_size("k-means", len(points), MOST_SPECIMENS)
    if accretion or criterion != "trace":
        check_size("Moving one specimen at a time", len(points), MOST_SINGLY)
    if criterion != "trace" and len(points.variables) > MOST_VARIABLES:
        raise InputError(
            f"The {criterion} criterion takes at most {MOST_VARIABLES} variables. Use trace."
        )
    values, k, labels = points.values, len(seeds), np.full(len(points), -1)
    white = None if criterion == "trace" else scatter.whitened(points, f"The {criterion} criterion")

    changes = [Change("seed", NOBODY, NOBODY, frozen(seeds.copy()))]
    if accretion:
        changes += relocation.accrete(values, labels, seeds, white)
    else:
        changes += relocation.assign(values, labels, seeds)
    if white is None:
        changes += relocation.lloyd(values, labels, k)
    else:
        total = (
            np.linalg.det(scatter.within(values, 0 * labels, 1))
            if criterion == "determinant"
            else 1
        )
        changes = [replace(change, value=np.nan) for change in changes]
        changes += [
            replace(c, value=c.value * total) for c in relocation.exchange(white, labels, k)
        ]
    unsettled = white is None and len(changes[-1].rows)
    notes = (
        (f"Stopped after {relocation.MOST_PASSES:,} passes, before it settled.",)
        if unsettled
        else ()
    )
    return KMeans(points, criterion, tuple(changes), frozen(labels), notes=notes)


def tally(endings: dict[int, Outcome], fit: KMeans) -> int:
    """Count this run with the others that found the same groups. Returns their key."""
    groups = pd.factorize(fit.labels)[0]
    key, last, seeds = hash(groups.tobytes()), fit.changes[-1], fit.changes[0].centres
    assert seeds is not None
    first = Outcome(float(last.value), tuple(np.bincount(groups).tolist()), seeds)
    endings[key] = replace(endings[key], runs=endings[key].runs + 1) if key in endings else first
    return key
