"""What a lesson's text asks the learner to do, as its notebook lists it.

A step is a gesture's name, then any values in JSON. With no values it stands for every choice that
its control offers. `x3` does it three times, `@ words` says what to point at, and `=> words` says
what the widget must then show:

    method "single" => 3 clusters
    select "matrix" @ Acaste to Phacops
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clusterlab.errors import InputError
from clusterlab.widgets.states.scene import Gesture

STEP = re.compile(r"(\w+)(.*?)(?: x(\d+))?(?: @ (.+?))?(?: => (.+))?")
VALUE = re.compile(r'"[^"]*"|\S+')
# A page cannot answer these, because it cannot edit points or read a file.
NEEDS_PYTHON = {"add_point", "move_point", "move_marker", "undo", "clear", "role"}


class LessonStep(NamedTuple):
    gesture: Gesture
    times: int = 1
    pointing_at: str = ""
    shows: str = ""

    @classmethod
    def of(cls, text: str) -> "LessonStep":
        found = STEP.fullmatch(text.strip())
        try:
            if found:
                name, values, times, pointing_at, shows = found.groups("")
                gesture: Gesture = (name, *[json.loads(each) for each in VALUE.findall(values)])
                return cls(gesture, int(times or 1), pointing_at, shows)
        except json.JSONDecodeError:
            pass
        raise InputError(
            f'{text!r} is not a step. Write a control and its value, as in: method "ward"'
        )

    @property
    def needs_python(self) -> bool:
        return self.gesture[0] in NEEDS_PYTHON


def required_in(metadata: Mapping[str, Sequence[str]]) -> list[Gesture]:
    """What a page must offer: a cell's `steps`, and any others that are `also_on_a_page`."""
    steps = map(LessonStep.of, [*metadata.get("steps", ()), *metadata.get("also_on_a_page", ())])
    return [step.gesture for step in steps if not step.needs_python]
