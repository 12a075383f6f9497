"""Refusing input, with the cause and the remedy."""

import math
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from numbers import Integral
from traceback import extract_tb
from typing import NamedTuple

import numpy as np


class InputError(ValueError):
    """Input that clusterlab cannot use. The message says why, and what to do."""

    remedies: Sequence["Remedy"] = ()
    cell: tuple[int, int] | None = None

    def __init__(self, problem: str, python: str = "") -> None:
        """`python` is a remedy in code, which the workbench and the command leave out."""
        self.problem = problem
        super().__init__(f"{problem} {python}".strip())

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, in which our own frames would bury the message."""
        causes = (each for each in (self, self.__cause__) if each)
        frames = [frame for each in causes for frame in extract_tb(each.__traceback__)]
        own = [f"Line {f.lineno}: {f.line}" for f in frames if "ipykernel_" in f.filename]
        return [*own, f"\x1b[31mInputError\x1b[0m: {self}"]


def choose(what: str, given: object, options: Collection[str], python: str = "") -> str:
    """The option that `given` names, in any letter case."""
    for option in options:
        if _plain(given) == option.replace("-", "_"):
            return option
    raise unknown(what, given, options, python)


def unknown(what: str, given: object, options: Collection[str], python: str = "") -> InputError:
    close = get_close_matches(_plain(given), list(options), n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    problem = f"Unknown {what} {given!r}.{guess} Choose from: {', '.join(options)}."
    return InputError(problem, python)


def _plain(given: object) -> str:
    return str(given).strip().lower().replace(" ", "_").replace("-", "_")


def whole_number(what: str, given: object, low: int, high: int) -> int:
    if isinstance(given, Integral) and not isinstance(given, bool) and low <= int(given) <= high:
        return int(given)
    raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {given!r}.")


def yes_or_no(what: str, given: object) -> bool:
    # bool("no") is True, so truthiness will not do.
    if not isinstance(given, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {given!r}.")
    return bool(given)


class TooManyRows(InputError):
    limit: int


def check_size(what: str, specimens: int, limit: int, in_order: bool = False) -> None:
    if specimens > limit:
        in_turn = f"table.iloc[::{math.ceil(specimens / limit)}]"
        sample = in_turn if in_order else f"table.sample({limit}, random_state=0)"
        error = TooManyRows(
            f"{what} takes at most {limit:,} observations, and this table has {specimens:,}.",
            f"Use a sample of the rows, such as {sample}.",
        )
        error.limit = limit
        raise error


def generator(seed: object, *stream: int) -> np.random.Generator:
    return np.random.default_rng([whole_number("seed", seed, 0, 2**63 - 1), *stream])


class Remedy(NamedTuple):
    label: str
    option: str
    value: object


class Ambiguity(InputError):
    """A file that a person could read in more than one way. Any of `remedies` settles it."""

    def __init__(self, problem: str, *remedies: Remedy, cell: tuple[int, int] | None = None):
        """`cell` is the line and the column that raised the doubt."""
        self.remedies, self.cell = remedies, cell
        options = " or ".join(f"{remedy.option}={remedy.value!r}" for remedy in remedies[:4])
        advice = f"Say which with {options}." if len(remedies) > 1 else f"To go on, add {options}."
        super().__init__(problem, advice)
