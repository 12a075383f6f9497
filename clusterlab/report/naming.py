"""The names that a user gives to clusters.

A name belongs to a set of observations, and not to a cluster's number. So it cannot pass to
another cluster when the analysis changes, and it comes back when its cluster does.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clusterlab.arrays import Ints
from clusterlab.errors import InputError, whole_number
from clusterlab.prose.words import printable

MAX_LETTERS = 40  # so that a legend fits its figure
SAME_CLUSTER = 0.75  # the share of their observations that two clusters must have in common

Key = int | str  # an observation's line in the file, or else its name


class Name(NamedTuple):
    text: str  # empty if the user has taken the name away
    members: frozenset[Key]


def with_names(
    names: Sequence[Name], given: Mapping[int, str], numbers: Ints, keys: Sequence[Key]
) -> tuple[Name, ...]:
    """`given` has new names for some of the clusters in `numbers`."""
    clusters = _clusters(numbers, keys)
    texts = {name.members: name.text for name in names}
    for number, text in given.items():
        number = whole_number("The number of a cluster that is named", number, 1, len(clusters))
        texts[clusters[number - 1]] = checked_name(text)
    return tuple(Name(text, members) for members, text in texts.items())


def checked_name(text: str) -> str:
    text = printable(str(text)).strip()
    if len(text) > MAX_LETTERS:
        raise InputError(
            f"A cluster's name can have at most {MAX_LETTERS} letters, and this has {len(text)}."
        )
    return text


def names_of(names: Sequence[Name], numbers: Ints, keys: Sequence[Key]) -> dict[int, str]:
    """By the number of each cluster that has a name."""
    found = {}
    for number, cluster in enumerate(_clusters(numbers, keys), 1):
        overlaps = {name: _jaccard(name.members, cluster) for name in names}
        closest = max(overlaps, key=overlaps.__getitem__, default=None)
        if closest and closest.text and overlaps[closest] >= SAME_CLUSTER:
            found[number] = closest.text
    return found


def _clusters(numbers: Ints, keys: Sequence[Key]) -> list[frozenset[Key]]:
    members: list[set[Key]] = [set() for _ in range(numbers.max() + 1)]
    for number, key in zip(numbers.tolist(), keys, strict=True):
        members[number].add(key)
    return [frozenset(each) for each in members[1:]]  # number 0 is noise


def _jaccard(one: frozenset[Key], other: frozenset[Key]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)
