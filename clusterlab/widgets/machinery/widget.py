"""The one widget. It holds a state, shows its scene, and answers each gesture once."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import traitlets
from anywidget import AnyWidget

from clusterlab import progress
from clusterlab.errors import InputError
from clusterlab.prose.python import as_usual
from clusterlab.widgets.machinery import transport
from clusterlab.widgets.machinery.notebook import (
    code_for_notebook,
    display_with_notice,
    retire_with_cell,
)
from clusterlab.widgets.machinery.scene import Scene
from clusterlab.widgets.machinery.state import Download, State

MOST_FORESEEN = 1500  # specimens; beyond this, one preview would hold up a real gesture


if TYPE_CHECKING:
    Trait = traitlets.TraitType[Any, Any]
else:
    Trait = traitlets.TraitType  # which cannot be subscripted in Colab's version


class Setting(Trait):
    """A window onto the state, so that no second copy of a setting can fall out of step."""

    def get(self, widget: Any, cls: Any = None) -> Any:
        return getattr(widget.state, str(self.name))

    def set(self, widget: Any, value: Any) -> None:
        widget.change(lambda state: state.set(**{str(self.name): value}))


class Shown(NamedTuple):
    state: State
    scene: Scene
    packed: dict[str, Any]

    @classmethod
    def of(cls, state: State) -> "Shown":
        scene = state.whole_scene()
        return cls(state, scene, transport.encode(scene))


class Widget(AnyWidget):
    """Whatever the state offers, such as `.tree` or `.groups`, the widget offers too."""

    _esm = transport.script()
    _css = transport.stylesheet()
    _scene = traitlets.Dict().tag(sync=True)
    _answer = traitlets.Dict().tag(sync=True)  # a gesture's id, and why it was refused if it was

    def __init__(self, state: State) -> None:
        self._shown, unasked = Shown.of(state), {"id": None, "problem": "", "serial": 0}
        super().__init__(_scene=self._shown.packed, _answer=unasked)
        self.add_traits(**{name: Setting() for name in state.SETTINGS})
        self.on_msg(self._on_message)
        retire_with_cell(self)

    @property
    def state(self) -> Any:
        return self._shown.state

    @property
    def scene(self) -> Scene:
        return self._shown.scene

    @property
    def status(self) -> str:
        return self.scene.headline

    @property
    def problem(self) -> str:
        """Why the last gesture was refused, if it was."""
        return self._answer["problem"]

    @property
    def code(self) -> str:
        """The Python that gives what is on screen, with your data as `table`."""
        return self.state.python(as_usual)

    @property
    def selection(self) -> tuple[Hashable, ...]:
        """The names of the selected specimens."""
        return tuple(self.scene.plate.names[row] for side in self.scene.selected for row in side)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self.state, name)
        if hasattr(found, "is_gesture"):
            return lambda *values: self.change(lambda state: state.after(name, *values))
        return found.copy() if isinstance(found, pd.DataFrame | pd.Series) else found

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *dir(self.state)]

    def change(self, step: Callable[[State], State | Download], id: Any = None) -> None:
        """All or nothing, and answered either way. A refusal is raised as well as shown."""
        before, problem = self.state, ""
        try:
            result = step(before)
            if isinstance(result, Download):
                self.send({"kind": "download", "id": id, "name": result.name}, [result.content])
            else:
                self._shown = Shown.of(result)
        except InputError as error:
            problem = str(error)
            raise
        except BaseException as error:
            stopped = isinstance(error, KeyboardInterrupt)
            problem = "Stopped." if stopped else f"That failed, and nothing changed: {error!r}"
            raise
        finally:
            try:
                self._publish(id, problem)
            except KeyboardInterrupt:  # too late to stop, and the browser must still hear
                self._publish(id, problem)
                self.send_state(["_scene", "_answer"])
        for name in before.SETTINGS:
            old, new = getattr(before, name), getattr(self.state, name)
            if not np.array_equal(old, new):
                self._notify_trait(name, old, new)

    def _publish(self, id: Any, problem: str) -> None:
        serial = self._answer["serial"] + 1  # so that the browser hears even if nothing changed
        with self.hold_sync():
            self._scene = self._shown.packed
            self._answer = {"id": id, "problem": problem, "serial": serial}

    def operate(self, name: str, *values: Any, id: Any = None, subject: str | None = None) -> None:
        """Work a control as the browser does: a refusal is shown in the widget, not raised."""

        def step(state: State) -> State | Download:
            if name in state.AIMED and subject not in (None, self.scene.subject):
                raise InputError("That was aimed at the picture before this one. Try again.")
            return state.after(name, *values)

        with suppress(InputError, KeyboardInterrupt):
            self.change(step, id)

    def _on_message(self, widget: Any, message: dict[str, Any], buffers: Any) -> None:
        if "ask" in message:  # a question, which changes nothing
            with suppress(KeyboardInterrupt), progress.silenced():
                self._reply(message)
            return
        due = time.monotonic() + 1

        def show_progress(task: str, share: float) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + 0.3
                self.send({"kind": "progress", "task": task, "share": share})

        with progress.heard_by(show_progress):
            values = [*message["values"], *map(bytes, buffers or ())]
            self.operate(message["name"], *values, id=message["id"], subject=message["subject"])

    def _reply(self, question: dict[str, Any]) -> None:
        reply, buffers = dict(question), []
        if question["ask"] == "python":
            reply["code"] = code_for_notebook(self.state.python)
        elif len(self.scene.plate.names) <= MOST_FORESEEN:
            # One preview a message, so that a real gesture never waits for more than one.
            for likely in self.state.likely_gestures(self.scene)[question["index"] :][:1]:
                reply["gesture"] = likely
                with suppress(InputError):  # a refusal can wait for the real thing
                    packed = Shown.of(self.state.after(*likely)).packed
                    reply["json"], buffers = packed["json"], [packed["arrays"]]
        self.send(reply, buffers)

    def close(self) -> None:
        if self.comm:
            self.layout.close()  # a widget of its own, which would otherwise stay registered
        super().close()

    def __repr__(self) -> str:
        return f"{type(self.state).__name__}: {(self.scene.above or self.scene).headline}"

    def _ipython_display_(self) -> None:
        display_with_notice(self)
