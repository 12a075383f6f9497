"""One problem and its working, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import pandas as pd

from clusterlab.prose.words import listing
from clusterlab.trees.tree import Tree

PLACES = 2  # decimal places, to which every answer is rounded


class UnsuitableError(Exception):
    """These numbers give a tie, or are awkward by hand, so others must be drawn."""


def require(condition: object) -> None:
    if not condition:
        raise UnsuitableError


@dataclass(frozen=True)
class Part:
    question: str
    answers: Mapping[str, float | str]  # for each box: a number, or the letters of observations
    working: Sequence[str]


@dataclass(frozen=True, eq=False)
class Problem:
    title: str
    lesson: str
    given: str
    parts: Sequence[Part]
    table: pd.DataFrame | None = None
    tree: Tree | None = None  # drawn with the question
    solved_tree: Tree | None = None  # drawn with the answer


def names(count: int) -> list[str]:
    return list(ascii_uppercase[:count])


def letters(observations: Iterable[object]) -> str:
    return ", ".join(sorted(map(str, observations)))


def as_sets(*clusters: Iterable[object]) -> str:
    return listing((f"{{{letters(each)}}}" for each in clusters), len(clusters))


def written(value: float) -> str:
    """With no zeros at the end, and with a real minus sign."""
    return f"{round(value, PLACES):zg}".replace("-", "−")


def term(value: float) -> str:
    """After an operator, a negative number needs brackets."""
    return f"({written(value)})" if value < 0 else written(value)


def equation(label: str, expression: str, value: float) -> str:
    # Exactly halfway, a student would round up and a computer might round down.
    beyond_last_place = abs(value) * 10**PLACES % 1
    require(abs(beyond_last_place - 0.5) > 1e-6)
    return f"{label}: {expression} = {written(value)}"


def mean_of(values: Sequence[float]) -> str:
    return f"({' + '.join(map(term, values))}) / {len(values)}"


def squared_differences(first: Iterable[float], second: Iterable[float]) -> str:
    return " + ".join(f"({written(a)} − {term(b)})²" for a, b in zip(first, second, strict=True))
