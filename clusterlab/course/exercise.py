"""A checked exercise, whether ours or a teacher's own, and what its check is written with."""

import inspect
import re
from collections.abc import Callable, Hashable, Iterable, Sequence, Sized
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar  # noqa: TID251 (for input that is not yet checked)

import numpy as np
import pandas as pd

from clusterlab.arrays import Floats
from clusterlab.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROUNDED = 0.006  # an answer may be rounded to two decimal places
LISTS = (list, tuple, np.ndarray, pd.Series, pd.Index)
NOT_CALLED = "A method needs brackets after its name, as in .mean()."
NOTHING_BACK = (
    "That gives None. A function must end with `return`, since `print` only shows a value. "
    "And methods such as .sort() and .append() return nothing."
)

WRONG_ANSWER = "Your answer gives {got}, which is not right."
WRONG_RESULT = "For {given} it should be {right}, but yours gives {got}."
NOT_A_FUNCTION = "Give the function itself, with no brackets after its name."
SHOULD_BE = "For {given} it should be {right}, not {got}. "  # how many of our own hints start
NEARLY = 0.005  # of the right number. An answer as near as this was probably rounded

Given = TypeVar("Given")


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


def answered(value: Given) -> Given:
    if _has_dots(value):
        raise Unanswered
    if value is None:
        raise Hint(NOTHING_BACK)
    return value


def _has_dots(value: object) -> bool:
    return any(map(_has_dots, value)) if isinstance(value, tuple | list) else value is ...


def function_from(answer: object) -> Callable[..., Any]:
    """The learner's function. It gets copies of its arguments, and must return an answer."""
    if not callable(answer):
        raise Hint(NOT_A_FUNCTION)
    return lambda *arguments: answered(answer(*deepcopy(arguments)))


def labels_for(answer: Any, rows: Sized, source: str) -> list[Hashable]:
    """The answer, if it is one label for each row. `source` is the function that gives them."""
    if np.shape(answer) != (len(rows),):
        raise Hint(
            f"Give the labels that {source} returns. There is one for each of the {len(rows):,} rows."
        )
    return list(answer)


def close(got: object, expected: object, tolerance: float = 1e-6) -> bool:
    """Numbers to within the tolerance; names, and whatever else is no number, exactly."""
    if isinstance(expected, dict):
        if not isinstance(got, dict | pd.Series) or set(got.keys()) != set(expected):
            return False
        return all(close(got[key], expected[key], tolerance) for key in expected)
    if (wanted := numbers_in(expected)) is not None:
        given = numbers_in(got)
        if given is None or given.shape != wanted.shape:
            return False
        return np.allclose(given, wanted, rtol=0, atol=tolerance)
    if isinstance(expected, LISTS) and isinstance(got, LISTS) and len(got) == len(expected):
        return all(close(*pair, tolerance) for pair in zip(got, expected, strict=True))
    if isinstance(expected, pd.DataFrame):
        return isinstance(got, pd.DataFrame) and expected.equals(got)
    several = (*LISTS, pd.DataFrame)  # whose == would compare each item
    return not (isinstance(got, several) or isinstance(expected, several)) and got == expected


def numbers_in(value: object) -> Floats | None:
    """None if it is not a number or an array of them."""
    try:
        return None if isinstance(value, str | None) else np.asarray(value, float)
    except (TypeError, ValueError):
        return None


def expect(
    got: object,
    expected: object,
    otherwise: str,
    slips: Iterable[tuple[object, str]] = (),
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


def shown(value: object, places: int = 3) -> str:
    """Anything long is described."""
    if (numbers := numbers_in(value)) is None:
        short = len(repr(value)) <= 60 and "\n" not in repr(value)
        return repr(value) if short else f"a {type(value).__name__}"
    if numbers.size > 12:
        return f"{numbers.size:,} numbers"
    return re.sub(r"\.0\b", "", str(numbers.round(places).tolist()))


def mistake(problem: str) -> InputError:
    """With the place where the teacher wrote it: above this, __post_init__ and __init__."""
    frame = inspect.stack(0)[3]
    place = "this cell" if "ipykernel" in frame.filename else frame.filename
    return InputError(f"A mistake in {place}, line {frame.lineno}: {problem}")


@dataclass(frozen=True)
class Exercise:
    """right: the answer. slips: pairs of a likely wrong answer and its hint.
    otherwise: the hint for any other. In it, {got} is the learner's result and, for a function,
        {given} its arguments and {right} the right result.
    inputs: for a function, the arguments to try it on. `right` and the slips are then functions too.
    tolerance: how far a number may be from the right one.
    examine: in place of all those, a function of the answer that returns praise or raises a Hint.
    """

    right: object = None
    slips: Sequence[tuple[object, str]] = ()
    otherwise: str = ""
    praise: str = ""
    inputs: Sequence[tuple[object, ...]] = ()
    tolerance: float = 1e-6
    examine: Callable[[Any], str | Praise] | None = None

    def __post_init__(self) -> None:
        if (self.right is None) == (self.examine is None):
            raise mistake("give an exercise either `right` or `examine`.")
        if callable(self.right) != bool(self.inputs):
            raise mistake("a function as `right` needs `inputs`, and `inputs` need a function.")
        if not all(isinstance(arguments, tuple) for arguments in self.inputs):
            raise mistake("each of `inputs` is a tuple of arguments, such as (3,).")
        for number, slip in enumerate(self.slips, 1):
            if not (isinstance(slip, tuple | list) and len(slip) == 2 and isinstance(slip[1], str)):
                raise mistake(f"slips entry {number} must be a wrong answer and its hint.")
            if callable(slip[0]) != callable(self.right):
                raise mistake(
                    f"slips entry {number} must be a function if `right` is, and only then."
                )
            if self._agree(self._results(slip[0]), self._results(self.right)):
                raise mistake(
                    f"slips entry {number} gives the right answer, so its hint cannot show."
                )

    def _results(self, answer: object) -> list[object]:
        """What a function gives for each of the inputs. Any other answer is its own result."""
        if self.inputs and callable(answer):
            return [answer(*deepcopy(arguments)) for arguments in self.inputs]
        return [answer]

    def _agree(self, results: list[object], others: list[object]) -> bool:
        return all(close(*pair, self.tolerance) for pair in zip(results, others, strict=True))

    def examined(self, answer: object) -> str | Praise:
        """The praise, or else it raises a Hint."""
        if self.examine:
            return self.examine(answer)
        if self.inputs and not callable(answer):
            raise Hint(NOT_A_FUNCTION)
        results = self._results(answer)
        for slip, hint in self.slips:
            if self._agree(results, self._results(slip)):
                raise Hint(hint)

        otherwise = self.otherwise or self._general_hint(answer)
        rights = self._results(self.right)
        for given, got, right in zip(self.inputs or [()], results, rights, strict=True):
            hint = otherwise.replace("{given}", " and ".join(map(shown, given)))
            expect(got, right, hint.replace("{right}", shown(right)), tolerance=self.tolerance)
        return self.praise

    def _general_hint(self, answer: object) -> str:
        if isinstance(self.right, float) and close(answer, self.right, NEARLY * abs(self.right)):
            return f"{{got}} is close, but must be within {self.tolerance:g} of the answer."
        return WRONG_RESULT if self.inputs else WRONG_ANSWER


def examined_by(*functions: Callable[..., str | Praise]) -> dict[str, Exercise]:
    """An exercise for each function, under that function's name."""
    return {function.__name__: Exercise(examine=function) for function in functions}
