"""What checks are written with."""

import re
from collections.abc import Iterable, Sized
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LISTS = (list, tuple, np.ndarray, pd.Series, pd.Index)
NOT_CALLED = "A method needs brackets after its name, as in .mean()."
NOTHING_BACK = (
    "That gives None. A function must end with `return`, since `print` only shows a value. "
    "And methods such as .sort() and .append() return nothing."
)


class Hint(Exception):
    """The answer is wrong, and this says where to look. `picture` shows the learner's result."""

    def __init__(self, text: str, picture: "Figure | None" = None) -> None:
        super().__init__(text)
        self.picture = picture


class Praise(NamedTuple):
    """What a check may return in place of its words alone."""

    text: str
    picture: "Figure | None" = None


class Unanswered(Exception):
    """The stub is still in place."""


def answered(value: Any) -> Any:
    if _has_dots(value):
        raise Unanswered
    if value is None:
        raise Hint(NOTHING_BACK)
    return value


def _has_dots(value: object) -> bool:
    return any(map(_has_dots, value)) if isinstance(value, tuple | list) else value is ...


def labels_for(answer: Any, rows: Sized, source: str) -> list[Any]:
    """The answer, if it is one label for each row. `source` is the function that gives them."""
    if np.shape(answer) != (len(rows),):
        raise Hint(
            f"Give the labels that {source} returns. There is one for each of the {len(rows):,} rows."
        )
    return list(answer)


def close(got: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Numbers to within the tolerance; names, and whatever else is no number, exactly."""
    if isinstance(expected, dict):
        same_keys = isinstance(got, dict | pd.Series) and set(got.keys()) == set(expected)
        return same_keys and all(close(got[key], expected[key], tolerance) for key in expected)
    if (wanted := _numbers(expected)) is not None:
        given = _numbers(got)
        return (
            given is not None
            and given.shape == wanted.shape
            and np.allclose(given, wanted, 0, tolerance)
        )
    if isinstance(expected, LISTS) and isinstance(got, LISTS) and len(got) == len(expected):
        return all(close(*pair, tolerance) for pair in zip(got, expected, strict=True))
    if isinstance(expected, pd.DataFrame):
        return expected.equals(got)
    several = (*LISTS, pd.DataFrame)  # whose == would compare each item
    return not (isinstance(got, several) or isinstance(expected, several)) and got == expected


def _numbers(value: Any) -> Floats | None:
    try:
        return None if isinstance(value, str | None) else np.asarray(value, float)
    except (TypeError, ValueError):
        return None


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
    if callable(got):
        raise Hint(NOT_CALLED)
    for result, hint in slips:
        if close(got, result, tolerance):
            raise Hint(hint)
    places = 9 if close(got, expected, 1e-3) else 3  # enough to differ from the right answer
    raise Hint(otherwise.replace("{got}", shown(got, places)))


def shown(value: Any, places: int = 3) -> str:
    """Anything long is described."""
    if (numbers := _numbers(value)) is None:
        short = len(repr(value)) <= 60 and "\n" not in repr(value)
        return repr(value) if short else f"a {type(value).__name__}"
    if numbers.size > 12:
        return f"{numbers.size:,} numbers"
    return re.sub(r"\.0\b", "", str(numbers.round(places).tolist()))
