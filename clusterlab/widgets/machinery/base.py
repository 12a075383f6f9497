"""What every widget does: turn its settings into a scene, and gestures into settings."""

import os
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import traitlets
from anywidget import AnyWidget

from clusterlab import progress
from clusterlab.errors import InputError, choose
from clusterlab.plots.panels import Plate
from clusterlab.tables.own_functions import function_name
from clusterlab.widgets.machinery import transport
from clusterlab.widgets.machinery.controls import Control, menu
from clusterlab.widgets.machinery.lifetime import retire_with_cell

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NO_PLATE = Plate(panels={}, grid=[], widths=[], heights=[], names=[])
Method = TypeVar("Method", bound=Callable[..., Any])


def setting(default: Any = None) -> Any:
    """A trait that the picture follows. The core judges its value, and words the refusal."""
    return traitlets.Any(default).tag(setting=True)


def action(method: Method) -> Method:
    """Let the browser call this method."""
    method.is_action = True  # type: ignore[attr-defined]
    return method


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Everything that is on screen."""

    controls: Sequence[Control]
    status: str
    plate: Plate = NO_PLATE
    question: str = ""  # what the first buttons answer
    table: Sequence[Sequence[str]] = ()  # headings, then rows
    code: str = ""  # Python that gives the same result
    explanation: Sequence[str] = ()
    working: Sequence[str] = ()  # lines of arithmetic
    prompt: str = ""  # what happens next
    feedback: str = ""  # the answer to what the learner just tried
    hint: str = ""  # what to try, shown until something is pointed at


class Widget(AnyWidget):
    """A subclass declares settings and builds a Scene from them in `_compose`."""

    _esm = transport.script()
    _css = transport.stylesheet()
    _scene = traitlets.Dict().tag(sync=True)
    # Two sets of rows: a specimen is ([i], []), a pair ([i], [j]), a merge its two sides.
    _selected: Any = traitlets.List([[], []]).tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)  # why the last choice was refused

    def __init__(self, **settings: Any) -> None:
        self._busy, self._scenes = True, 0
        self._accepted: dict[str, Any] = {}
        self._own: dict[str, Any] = {}  # a learner's function stays on offer in its menu
        super().__init__(**settings)
        self._busy = False
        try:
            self._refresh()
        except BaseException:
            self.close()
            raise
        self.observe(self._on_setting, self.trait_names(setting=True))
        self.on_msg(self._on_message)
        retire_with_cell(self)

    def close(self) -> None:
        if self.comm:
            self.layout.close()  # a widget of its own, which would otherwise stay registered
        super().close()

    def _compose(self) -> Scene:
        """Raise InputError to refuse the settings, before changing any other state."""
        raise NotImplementedError

    @property
    def status(self) -> str:
        return self.scene.status

    @property
    def code(self) -> str:
        """The Python that gives what is on screen, with your data as `table`."""
        return self.scene.code

    @property
    def selection(self) -> tuple[Hashable, ...]:
        """The names of the selected specimens."""
        return tuple(self.scene.plate.names[row] for side in self._selected for row in side)

    def figure(self) -> "Figure":
        """What is on screen, as a matplotlib figure."""
        from clusterlab.plots.drawing.figures import (
            plate_figure,  # a live widget needs no matplotlib
        )

        return plate_figure(self._plate(), caption=self.status)

    def operate(self, name: str, *values: Any) -> None:
        """Work a control as the browser does: a refusal is shown in the widget, not raised."""
        self.problem = ""
        try:
            if name in self.trait_names(setting=True):
                setattr(self, name, self._own[name] if values == ("own",) else values[0])
            elif hasattr(getattr(type(self), name), "is_action"):
                getattr(self, name)(*values)
        except (InputError, KeyboardInterrupt) as error:
            self.problem = str(error) or "Stopped."
            self.send({"kind": "refused"})  # so that the control springs back

    @action
    def selected(self, panel: str, first: list[int], second: list[int]) -> None:
        self._selected = [first, second]

    @action
    def download_figure(self, kind: str) -> None:
        from clusterlab.plots.drawing.figures import render

        kind = choose("file type", kind, ("svg", "png", "pdf"))
        self._download(f"{type(self).__name__.lower()}.{kind}", render(self.figure(), kind))

    def _menu(self, name: str, label: str, entries: Mapping[str, Any]) -> Control:
        value, titles = getattr(self, name), {key: entry.title for key, entry in entries.items()}
        if callable(value):
            self._own[name], value = value, "own"
        if name in self._own:
            titles["own"] = f"Your {function_name(self._own[name])}"
        return menu(name, label, value, titles)

    def _download(self, name: str, content: bytes) -> None:
        self.send({"kind": "download", "name": name}, [content])

    def _plate(self) -> Plate:
        return self.scene.plate

    def _changed(self, *names: str) -> bool:
        """While composing: whether any of these settings differs from the scene on screen."""
        old = self._accepted
        return not old or any(old[name] != getattr(self, name) for name in names)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Change settings without composing a scene for each."""
        busy, self._busy = self._busy, True
        try:
            yield
        finally:
            self._busy = busy

    def _update(self, **settings: Any) -> None:
        """Change several settings, and compose once."""
        with self._quietly():
            for name, value in settings.items():
                setattr(self, name, value)
        self._refresh()

    def _refresh(self) -> None:
        with self.hold_sync(), self._quietly():
            try:
                self.scene = self._compose()
            except BaseException as error:  # an interrupt, too, leaves the last good picture
                for name, value in self._accepted.items():
                    setattr(self, name, value)
                self.problem = str(error) if isinstance(error, InputError) else ""
                raise
            self._accept()
            self.problem = ""
            self._scenes += 1  # so that the browser hears an answer even if nothing changed
            self._scene = {**transport.encode(self.scene), "serial": self._scenes}

    def _accept(self) -> None:
        self._accepted = self.trait_values(setting=True)

    def _on_setting(self, change: Any) -> None:
        if not self._busy:
            self._refresh()

    def _on_message(self, widget: Any, message: dict[str, Any], buffers: Any) -> None:
        started, shown = time.monotonic(), 0.0

        def show_progress(task: str, share: float) -> None:
            nonlocal shown
            if time.monotonic() > started + 1 and abs(share - shown) > 0.03:
                shown = share
                self.send({"kind": "progress", "task": task, "share": share})

        token = progress.listener.set(show_progress)
        try:
            self.operate(message["name"], *message["values"], *map(bytes, buffers or ()))
        finally:
            progress.listener.reset(token)
            if shown:
                self.send({"kind": "progress"})

    def __repr__(self) -> str:
        return f"{type(self).__name__}: {self.status}"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        if not os.environ.get("CLUSTERLAB_STILLS"):
            return super()._repr_mimebundle_(**kwargs)
        # For stored notebooks, where a live view would reopen as "model not found".
        from clusterlab.plots.drawing.figures import render

        figure = self.figure()
        figure.suptitle("A still picture. Run the cell to make it live.", color="#a33", size=11)
        still = render(figure, "png", dpi=80)
        return {"text/plain": repr(self), "image/png": still}, {"clusterlab_still": True}
