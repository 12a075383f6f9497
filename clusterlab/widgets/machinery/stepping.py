"""Moving back and forth through a method's steps."""

from clusterlab.widgets.machinery.base import action, setting
from clusterlab.widgets.machinery.foresight import ForeseeingWidget


class SteppingWidget(ForeseeingWidget):
    step = setting(0)
    _foreseen = ("forward", "back")
    _last_step: int

    @action
    def forward(self) -> None:
        self.step = min(self.step + 1, self._last_step)

    @action
    def back(self) -> None:
        self.step = max(self.step - 1, 0)
