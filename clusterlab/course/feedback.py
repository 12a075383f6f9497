"""Checking an exercise: a pass, or a hint. Never an exception, so that Run All goes on."""

import re
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from clusterlab.course.challenges import CHALLENGES
from clusterlab.course.exercise import NOT_CALLED, Exercise, Hint, Praise, Unanswered, answered
from clusterlab.course.exercises import CHECKS
from clusterlab.course.multiple_choice import RIGHT, WAITING, WRONG, callout
from clusterlab.errors import choose

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXERCISES = CHECKS | CHALLENGES
# A site knows the result of a check by these.
CLASSES = {RIGHT: "cl-passed", WRONG: "cl-hint", WAITING: "cl-unanswered"}
# What Python says of a beginner's mistake, and what would help.
EXPLANATIONS = {
    r"\bbitwise_xor\b|\brxor\b|for \^:": "In Python a square is x**2, not x^2.",
    r"cannot be interpreted as an integer": "If you gave np.max or np.min two numbers, use max(a, b) or min(a, b).",
    r"'(method|builtin_function_or_method)'": NOT_CALLED,
    r"'NoneType' object is not subscriptable": "x.sort() sorts in place, and returns nothing. Use np.sort(x).",
    r"truth value of an? \w+ .*is ambiguous": "`and`, `or` and `if` take one value. For arrays, use & and |.",
}


@dataclass(frozen=True, repr=False)
class Feedback:
    colour: str
    heading: str
    text: str
    picture: "Figure | None" = None

    @property
    def passed(self) -> bool:
        return self.colour == RIGHT

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}"

    def _repr_html_(self) -> str:
        html = callout(self.colour, self.heading, escape(self.text))
        if self.picture:
            html += _as_image(self.picture)
        return f'<div class="{CLASSES.get(self.colour, "")}">{html}</div>'


def _as_image(picture: "Figure") -> str:
    from clusterlab.plots.drawing.figures import render  # most checks need no matplotlib

    content = b64encode(render(picture, "png", dpi=100)).decode()
    return f'<img src="data:image/png;base64,{content}" alt="A picture of your own result">'


UNANSWERED = Feedback(
    WAITING, "Not answered yet.", "Replace each ... with your code, and run the cell again."
)


def check(name: str | Exercise, answer: object) -> Feedback:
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
    exercise = (
        name if isinstance(name, Exercise) else EXERCISES[choose("exercise", name, EXERCISES)]
    )
    try:
        praise = exercise.examined(answered(answer))
        text, picture = praise if isinstance(praise, Praise) else Praise(praise)
        return Feedback(RIGHT, "✓ Passed.", text, picture)
    except Unanswered:
        return UNANSWERED
    except Hint as hint:
        return Feedback(WRONG, "✗ Not yet.", str(hint), hint.picture)
    except Exception as error:  # the learner's own code may raise anything
        if "'ellipsis'" in str(error) or str(error) == "Ellipsis":
            return UNANSWERED
        return Feedback(WRONG, "✗ Not yet.", _explained(error))


def _explained(error: Exception) -> str:
    stopped = f"It stopped with {type(error).__name__}: {str(error).rstrip('.')}."
    for pattern, explanation in EXPLANATIONS.items():
        if re.search(pattern, str(error)):
            return f"{stopped} {explanation}"
    return stopped
