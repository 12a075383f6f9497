"""Moving back and forth through a method's steps."""

from clusterlab.widgets.base import Widget, action, setting


class SteppingWidget(Widget):
    step = setting(0)
    _last_step: int

    @action
    def forward(self) -> None:
        self.step = min(self.step + 1, self._last_step)

    @action
    def back(self) -> None:
        self.step = max(self.step - 1, 0)
