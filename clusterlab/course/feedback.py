"""Checking an exercise: a pass, or a hint. Never an exception, so that Run All goes on."""

from dataclasses import dataclass
from html import escape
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
        html = callout(self.colour, self.heading, escape(self.text))
        return f'<div class="cl-unanswered">{html}</div>' if self.colour == WAITING else html


def check(name: str | Exercise, answer: Any) -> Feedback:
    """Check your answer to an exercise, and get a hint if it is wrong. Lesson 01 starts them.

    Parameters
    ----------
    name : str or Exercise
        The name of one of the course's, or your own.
    answer : object
        A value or a function, as the exercise asks.

    Returns
    -------
    Feedback
        It shows itself. Its `.passed` is True or False.

    Examples
    --------
    >>> from clusterlab.course import Exercise, check
    >>> check(Exercise(5), 2 + 3).passed
    True
    """
    exercise = name if isinstance(name, Exercise) else CHECKS[choose("exercise", name, CHECKS)]
    try:
        return Feedback(RIGHT, "✓ Passed.", exercise.examined(answered(answer)))
    except Unanswered:
        reminder = " The function must return its result." if callable(answer) else ""
        advice = f"Replace each ... with your code, and run the cell again.{reminder}"
        return Feedback(WAITING, "Not answered yet.", advice)
    except Hint as hint:
        return Feedback(WRONG, "✗ Not yet.", str(hint))
    except Exception as error:  # the learner's own code may raise anything
        if "ellipsis" in str(error):
            return check(name, ...)
        return Feedback(WRONG, "✗ Not yet.", _explained(error))


def _explained(error: Exception) -> str:
    if "xor" in str(error) or "for ^" in str(error):
        return "In Python a square is x**2, not x^2."
    stopped = f"It stopped with {type(error).__name__}: {error}."
    if "cannot be interpreted as an integer" in str(error):
        return f"{stopped} If you gave np.max or np.min two numbers, use max(a, b) or min(a, b)."
    if "method'" in str(error):
        return f"{stopped} A method needs brackets after its name, as in .mean()."
    return stopped
