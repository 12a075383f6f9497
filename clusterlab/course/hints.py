"""What checks are written with."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np


class Hint(Exception):
    """The answer is wrong, and this says where to look."""


class Unanswered(Exception):
    """The stub is still in place."""


def answered(value: Any) -> Any:
    if value is None or value is ...:
        raise Unanswered
    return value


def close(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    if isinstance(expected, str | set | frozenset):
        return isinstance(got, str | set | frozenset) and got == expected
    try:
        numbers = np.asarray(got, float)
    except (TypeError, ValueError):
        return False
    return numbers.shape == np.shape(expected) and np.allclose(numbers, expected, 0, tolerance)


def expect(
    got: Any,
    expected: Any,
    otherwise: str,
    slips: Iterable[tuple[Any, str]] = (),
    tolerance: float = 1e-6,
) -> None:
    """Pass, or raise the hint for the slip that gives `got`. `otherwise` may mention {got}."""
    if close(answered(got), expected, tolerance):
        return
    for result, hint in slips:
        if close(got, result, tolerance):
            raise Hint(hint)
    places = 9 if close(got, expected, 1e-3) else 3  # enough to differ from the right answer
    raise Hint(otherwise.replace("{got}", shown(got, places)))


def shown(value: Any, places: int = 3) -> str:
    """Anything long is described."""
    try:
        numbers = np.asarray(value, float)
    except (TypeError, ValueError):
        short = len(repr(value)) <= 60 and "\n" not in repr(value)
        return repr(value) if short else f"a {type(value).__name__}"
    if numbers.size > 12:
        return f"{numbers.size:,} numbers"
    return re.sub(r"\.0\b", "", str(numbers.round(places).tolist()))
