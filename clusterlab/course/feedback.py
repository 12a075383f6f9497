"""Checking an exercise: a pass, or a hint. Never an exception, so that Run All goes on."""

from dataclasses import dataclass
from typing import Any

from clusterlab.course.exercise import Exercise
from clusterlab.course.exercises import CHECKS
from clusterlab.course.hints import Hint, Unanswered, answered
from clusterlab.course.multiple_choice import RIGHT, WAITING, WRONG, callout
from clusterlab.errors import choose


@dataclass(frozen=True, repr=False)
class Feedback:
    colour: str
    heading: str
    text: str

    @property
    def passed(self) -> bool:
        return self.colour == RIGHT

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}"

    def _repr_html_(self) -> str:
        return callout(self.colour, self.heading, self.text)


def check(name: str | Exercise, answer: Any) -> Feedback:
    """Try `answer` against an Exercise, or against the course's exercise of this name."""
    examine = (
        name if isinstance(name, Exercise) else CHECKS[choose("exercise", name, CHECKS)]
    ).examined
    try:
        return Feedback(RIGHT, "✓ Passed.", examine(answered(answer)))
    except Unanswered:
        reminder = " The function must return its result." if callable(answer) else ""
        return Feedback(
            WAITING,
            "Not answered yet.",
            f"Replace each ... with your code, and run the cell again.{reminder}",
        )
    except Hint as hint:
        return Feedback(WRONG, "✗ Not yet.", str(hint))
    except Exception as error:  # the learner's own code may raise anything
        if "ellipsis" in str(error):
            return check(name, ...)
        if "xor" in str(error) or "for ^" in str(error):
            return Feedback(WRONG, "✗ Not yet.", "In Python a square is x**2, not x^2.")
        advice = ""
        if "cannot be interpreted as an integer" in str(error):
            advice = " If you gave np.max or np.min two numbers, use max(a, b) or min(a, b)."
        return Feedback(
            WRONG, "✗ Not yet.", f"It stopped with {type(error).__name__}: {error}.{advice}"
        )
