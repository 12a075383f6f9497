"""Working out where the likeliest gestures lead, so that the browser need not wait for Python."""

from collections.abc import Iterator
from typing import Any, Self

from traitlets import Bool, HasTraits

from clusterlab.widgets.machinery.base import Widget, action

MOST_SPECIMENS = 300  # beyond this, rehearsing every linkage would hold up a real gesture


class ForeseeingWidget(Widget):
    """A subclass names the controls to foresee. Working them may rebind attributes, but not mutate."""

    _foresees = Bool(True, read_only=True).tag(sync=True)
    _foreseen: tuple[str, ...]

    @action
    def foresee(self, ticket: float) -> None:
        """Send a preview of each likely gesture. The widget itself does not change."""
        previews, buffers = [], []
        for gesture in self._likely_gestures():
            double = self._double()
            double.operate(*gesture)
            if double.problem:
                continue  # a refusal can wait for the real thing
            buffers.append(double._scene["arrays"])
            previews.append(
                {
                    "gesture": gesture,
                    "json": double._scene["json"],
                    "line": getattr(double, "_line", None),
                    "selected": double._selected,
                }
            )
        self.send({"kind": "previews", "ticket": ticket, "previews": previews}, buffers)

    def _likely_gestures(self) -> Iterator[tuple[Any, ...]]:
        for control in self.scene.controls if len(self.scene.plate.names) <= MOST_SPECIMENS else ():
            if control.name not in self._foreseen or not control.enabled:
                continue
            if control.kind == "menu":
                yield from (
                    (control.name, key) for key, _ in control.options if key != control.value
                )
            else:
                yield (
                    (control.name, not control.value)
                    if control.kind == "toggle"
                    else (control.name,)
                )

    def _double(self) -> Self:
        """A shallow copy that neither the browser nor the user's observers hear from."""
        double = type(self).__new__(type(self))  # ipywidgets forbids copy.copy
        double.__dict__ = HasTraits.__getstate__(self)
        double.comm = None
        double.observe(double._on_setting, double.trait_names(setting=True))
        return double
