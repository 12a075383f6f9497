"""A checked exercise, whether ours or a teacher's own."""

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from clusterlab.course.hints import Hint, Praise, close, expect, shown
from clusterlab.errors import InputError

WRONG_ANSWER = "Your answer gives {got}, which is not right."
WRONG_RESULT = "For {given} it should be {right}, but yours gives {got}."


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

    right: Any = None
    slips: Sequence[tuple[Any, str]] = ()
    otherwise: str = ""
    praise: str = ""
    inputs: Sequence[tuple[Any, ...]] = ()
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
            pairs = zip(self._results(slip[0]), self._results(self.right), strict=True)
            if all(close(wrong, right, self.tolerance) for wrong, right in pairs):
                raise mistake(
                    f"slips entry {number} gives the right answer, so its hint cannot show."
                )

    def _results(self, answer: Any) -> list[Any]:
        return [answer(*deepcopy(arguments)) for arguments in self.inputs] or [answer]

    def examined(self, answer: Any) -> str | Praise:
        """The praise, or else it raises a Hint."""
        if self.examine:
            return self.examine(answer)
        if self.inputs and not callable(answer):
            raise Hint("Give the function itself, with no brackets after its name.")
        wrong = [(self._results(slip), hint) for slip, hint in self.slips]
        results = self._results(answer)
        for slip, hint in wrong:  # a hint is given only if it fits every input
            if all(close(*pair, self.tolerance) for pair in zip(results, slip, strict=True)):
                raise Hint(hint)
        otherwise = self.otherwise or (WRONG_RESULT if self.inputs else WRONG_ANSWER)
        near = isinstance(self.right, float) and close(answer, self.right, abs(self.right) / 200)
        if near and not self.otherwise:
            otherwise = f"{{got}} is close, but must be within {self.tolerance:g} of the answer."
        for given, got, right in zip(
            self.inputs or [()], results, self._results(self.right), strict=True
        ):
            hint = otherwise.replace("{given}", " and ".join(map(shown, given)))
            expect(got, right, hint.replace("{right}", shown(right)), tolerance=self.tolerance)
        return self.praise
