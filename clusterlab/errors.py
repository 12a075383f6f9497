"""Refusing input, with the cause and the remedy."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from numbers import Integral

import numpy as np


class InputError(ValueError):
    """Input that clusterlab cannot use. The message says why, and what to do."""


def choose(what: str, given: object, options: Collection[str]) -> str:
    """The option that `given` names, in any letter case."""
    name = str(given).strip().lower().replace(" ", "_").replace("-", "_")
    for option in options:
        if name == option.replace("-", "_"):
            return option
    close = get_close_matches(name, list(options), n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    raise InputError(f"Unknown {what} {given!r}.{guess} Choose from: {', '.join(options)}.")


def whole_number(what: str, given: object, low: int, high: int) -> int:
    if isinstance(given, Integral) and not isinstance(given, bool) and low <= int(given) <= high:
        return int(given)
    raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {given!r}.")


def yes_or_no(what: str, given: object) -> bool:
    # bool("no") is True, so truthiness will not do.
    if not isinstance(given, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {given!r}.")
    return bool(given)


def check_size(what: str, specimens: int, limit: int) -> None:
    if specimens > limit:
        raise InputError(
            f"{what} takes at most {limit:,} specimens, and this table has {specimens:,}. "
            f"Use a sample of the rows, such as table.sample({limit}, random_state=0)."
        )


def generator(seed: object, *stream: int) -> np.random.Generator:
    return np.random.default_rng([whole_number("seed", seed, 0, 2**63 - 1), *stream])


class Ambiguity(InputError):
    """Input that could be read in more than one way. One of `answers` for `option` settles it."""

    def __init__(self, problem: str, option: str, answers: Sequence[object]) -> None:
        self.problem, self.option, self.answers = problem, option, answers
        super().__init__(
            f"{problem} Say which with {' or '.join(f'{option}={a!r}' for a in answers[:4])}."
        )


class NotANumber(InputError):
    """A cell that is either a slip or a sign that its column holds labels."""

    def __init__(self, problem: str, column: str) -> None:
        self.problem, self.column = problem, column
        super().__init__(self.advice(f"labels=[{column!r}]"))

    def advice(self, option: str) -> str:
        return f"{self.problem} Correct that cell or, if the column holds labels, say {option}."
