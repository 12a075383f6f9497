"""What a lesson's text asks the learner to do, as its notebook lists it.

A step is a gesture's name, then any values in JSON. With no values it stands for every choice that
its control offers. `x3` does it three times, `@ words` says what to point at, and `=> words` says
what the widget must then show:

    method "single" => 3 clusters
    select "matrix" @ Acaste to Phacops
"""

import json
import re
from typing import Any, NamedTuple

from clusterlab.errors import InputError

STEP = re.compile(r"(\w+)(.*?)(?: x(\d+))?(?: @ (.+?))?(?: => (.+))?")
VALUE = re.compile(r'"[^"]*"|\S+')
# A page has no answer to these, so it leaves out their controls.
NEEDS_PYTHON = {
    "add_point",
    "move_point",
    "move_marker",
    "tool",
    "undo",
    "clear",
    "restore",
    "role",
    "download",
    "place",
    "printed_at",
    "tree_lies",
}
ALSO_NEEDS_PYTHON = {("dataset", "empty"), ("click", "move")}


class LessonStep(NamedTuple):
    gesture: tuple[Any, ...]
    times: int = 1
    pointing_at: str = ""
    shows: str = ""

    @classmethod
    def of(cls, text: str) -> "LessonStep":
        found = STEP.fullmatch(text.strip())
        try:
            if found:
                name, values, times, pointing_at, shows = found.groups("")
                gesture = name, *map(json.loads, VALUE.findall(values))
                return cls(gesture, int(times or 1), pointing_at, shows)
        except json.JSONDecodeError:
            pass
        raise InputError(
            f'{text!r} is not a step. Write a control and its value, as in: method "ward"'
        )

    @property
    def needs_python(self) -> bool:
        return self.gesture[0] in NEEDS_PYTHON or self.gesture in ALSO_NEEDS_PYTHON


def routes_in(metadata: dict[str, Any]) -> list[list[tuple[Any, ...]]]:
    """A cell's `steps` are one route. Its `routes`, each a line of steps with commas between, are more."""
    lists = [metadata.get("steps", []), *(route.split(",") for route in metadata.get("routes", ()))]
    return [
        [
            step.gesture
            for step in map(LessonStep.of, steps)
            if not step.needs_python
            for _ in range(step.times)
        ]
        for steps in lists
    ]
