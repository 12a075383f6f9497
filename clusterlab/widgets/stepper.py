"""What the widgets that step through an algorithm share: one state and one widget to build on."""

from collections.abc import Collection
from dataclasses import replace
from typing import Self, TypeVar

import pandas as pd

from clusterlab.errors import whole_number
from clusterlab.tables.distances import Distances, points_of
from clusterlab.tables.grouping import ByNearest, Grouping
from clusterlab.tables.recipe import Points
from clusterlab.widgets.base.widget import Widget
from clusterlab.widgets.states.base import Position, State, gesture, setting
from clusterlab.widgets.states.scene import Control, PageControls, button

LAST = -1  # as a step, whichever is the last
PLAYER = PageControls("back", "forward", "play", "step", "finish")


class StepperState(State):
    """A run of an algorithm, seen at one step. A subclass gives `last_step`, `groups` and `grouping`."""

    PREVIEWED = ("forward", "back")

    step: int = setting(0, "The step on screen, from 0. Set it to -1 for the last.")

    @property
    def last_step(self) -> int:
        raise NotImplementedError

    @property
    def groups(self) -> pd.Series:
        raise NotImplementedError

    @property
    def grouping(self) -> Grouping | None:
        raise NotImplementedError

    def for_user(self, grouping: Grouping) -> Grouping:
        """With Python that runs on the user's own table."""
        raise NotImplementedError

    @property
    def finished(self) -> bool:
        return self.step == self.last_step

    def position(self) -> Position:
        return super().position() | {"finished": self.finished}

    def at_step(self, step: int) -> Self:
        step = whole_number("step", step, LAST, self.last_step)
        return replace(self, step=self.last_step if step == LAST else step)

    def rewound(self, given: Collection[str], to_the_end: bool) -> Self:
        """For a new run. Someone who was looking at the answer wants the new answer."""
        return self if "step" in given else replace(self, step=LAST if to_the_end else 0)

    def player(self) -> list[Control]:
        """Play is a timer in the browser that presses Forward."""
        limits = 0, self.last_step
        return [
            button("back", "Back", enabled=self.step > 0),
            button("forward", "Forward", enabled=not self.finished),
            Control(kind="play", name="play", label="Play", enabled=not self.finished),
            Control(kind="slider", name="step", label="Step", value=self.step, limits=limits),
        ]

    def grouping_so_far(self, method: str, data: Distances | Points) -> Grouping:
        words = f"These are the clusters at step {self.step} of {self.last_step} of {method}."
        groups = self.groups
        numbers, colours = groups.to_numpy().clip(min=0), groups.attrs.get("colours", ())
        return Grouping(numbers, data, ByNearest(points_of(data), numbers, words), colours)

    @gesture
    def forward(self) -> Self:
        return self.set(step=min(self.step + 1, self.last_step))

    @gesture
    def back(self) -> Self:
        return self.set(step=max(self.step - 1, 0))

    @gesture
    def finish(self) -> Self:
        return self.set(step=LAST)


Stepping = TypeVar("Stepping", bound=StepperState)


class StepperWidget(Widget[Stepping]):
    @property
    def last_step(self) -> int:
        """The step at which the run ends."""
        return self.state.last_step

    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster at the step on screen, or −1 if it has none yet."""
        return self.state.groups

    @property
    def grouping(self) -> Grouping | None:
        """The clusters on screen, with how they were made. None while a drawing has too few points."""
        grouping = self.state.grouping
        return self.state.for_user(grouping) if grouping else None

    def forward(self) -> None:
        """Take the next step."""
        self._do("forward")

    def back(self) -> None:
        """Undo the last step."""
        self._do("back")

    def finish(self) -> None:
        """Go to the end of the run."""
        self._do("finish")
