"""What every widget does: it holds a state, shows its scene, and answers each gesture once.

The subclasses at the end add the results that the widgets about distances, trees and cuts share.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from inspect import cleandoc
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar, get_args  # noqa: TID251 (for Jupyter's messages)

import pandas as pd
import traitlets
from anywidget import AnyWidget

from clusterlab.docstrings import with_shared_help
from clusterlab.errors import InputError, choose, yes_or_no
from clusterlab.files import save
from clusterlab.notices import heard_by, silenced, tell
from clusterlab.prose.code import as_usual
from clusterlab.results import Size
from clusterlab.tables.distances import Distances
from clusterlab.tables.grouping import Grouping
from clusterlab.trees.tree import Tree, as_tree
from clusterlab.widgets.base.copied_code import code_for_notebook
from clusterlab.widgets.base.notebook import display_with_notice, retire_with_cell
from clusterlab.widgets.browser import transport
from clusterlab.widgets.browser.transport import Packed
from clusterlab.widgets.pages.page import KILOBYTES, SECONDS, contents, recorded, whole_page
from clusterlab.widgets.states.base import Download, State
from clusterlab.widgets.states.scene import Scene
from clusterlab.widgets.states.tree_states import CutState, DistanceState, GroupingState, TreeState

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PREVIEWED = 1500  # observations; beyond this, one preview would hold up a real gesture
PLUMBING = ("change", "operate", "scene", "completed_state", "state")  # not offered for completion

SETTINGS_HEADING = "Settings\n--------\nAssign to one, and the picture follows.\n"

Message = dict[str, Any]  # from the browser. `static/mail.js` has its forms
SomeState = TypeVar("SomeState", bound=State)
Measuring = TypeVar("Measuring", bound=DistanceState)
Grouped = TypeVar("Grouped", bound=GroupingState)
Growing = TypeVar("Growing", bound=TreeState)
Cutting = TypeVar("Cutting", bound=CutState)


class Setting(traitlets.TraitType):  # type: ignore[type-arg]  # Colab's cannot be subscripted
    """A trait that reads and writes the widget's state, so no second copy can fall out of step."""

    def get(self, widget: Any, cls: object = None) -> object:
        return widget.completed_state.value_of(self.name)

    def set(self, widget: Any, value: object) -> None:
        widget.set(**{str(self.name): value})


class Shown(NamedTuple, Generic[SomeState]):
    state: SomeState
    scene: Scene
    packed: Packed


class Widget(AnyWidget, Generic[SomeState]):
    """An interactive picture. Assign to a setting, as in `widget.k = 3`, and the picture follows.

    Every widget has `status`, `code`, `selection`, `set`, `figure` and `to_html`.
    """

    _esm = transport.script()
    _css = transport.stylesheet()
    _scene = traitlets.Dict().tag(sync=True)
    _answer = traitlets.Dict().tag(sync=True)  # a gesture's id, and why it was refused if it was

    def __init_subclass__(cls) -> None:
        """A subclass of `Widget[SomeState]` has a trait for each of that state's settings."""
        super().__init_subclass__()
        # anywidget gives each widget a subclass of its own, which would have no help.
        cls.__doc__ = cleandoc(cls.__doc__ or cls.__mro__[1].__doc__ or "")
        [state, *_] = get_args(vars(cls).get("__orig_bases__", [None])[0]) or [None]
        settings = getattr(state, "SETTINGS", {})
        for name, help in settings.items():
            trait = Setting(help=help)
            setattr(cls, name, trait)
            trait.class_init(cls, name)
        if settings:
            entries = "".join(f"\n{name}\n    {help}" for name, help in settings.items())
            cls.__doc__ += f"\n\n{SETTINGS_HEADING}{entries}"

    def __init__(self, state: SomeState) -> None:
        self._shown = self._show(state)
        unasked = {"id": None, "problem": "", "serial": 0}
        super().__init__(_scene=self._shown.packed, _answer=unasked)
        self.on_msg(self._on_message)
        retire_with_cell(self)

    @property
    def status(self) -> str:
        """The line of text above the pictures."""
        return self.completed_state.scene().headline

    @property
    def problem(self) -> str:
        """Why the last change was refused, if it was."""
        return self._answer["problem"]

    @property
    def code(self) -> str:
        """The Python that gives what is on screen, with your data as `table`."""
        return self.completed_state.python(as_usual)

    @property
    def selection(self) -> tuple[str, ...]:
        """The names of the selected observations, as they are written on screen."""
        return tuple(self.scene.picture.names[row] for side in self.scene.selected for row in side)

    def set(self, **settings: Any) -> None:
        """Change several settings at once, as in `widget.set(method="ward", k=3)`."""
        known = {choose("setting", name, self.state.SETTINGS): settings[name] for name in settings}
        self.change(lambda state: state.set(**known))

    @with_shared_help
    def figure(self, size: Size | None = None) -> "Figure":
        """What is on screen, as a matplotlib figure. Save it with `savefig`.

        Parameters
        ----------
        $size
        """
        return self.completed_state.figure(size)

    def to_html(
        self,
        path: str | PathLike[str] | None = None,
        *,
        title: str | None = None,
        overwrite: bool = False,
        seconds: float = SECONDS,
        kilobytes: float = KILOBYTES,
    ) -> str | None:
        """One web page, on which the widget works with no Python.

        Parameters
        ----------
        path : str or Path, optional
            Where to save it. With none, its text is returned.
        title : str, optional
            For the browser's tab.
        overwrite : bool
            Whether to replace a file that is there already.
        seconds, kilobytes : float
            The budget for the recording. The page has as many controls as fit, in every combination.
        """
        recording = recorded(self.completed_state, seconds, kilobytes)
        page = whole_page(recording, title)
        tell(f"{contents(recording)} For more controls, raise seconds= and kilobytes=.")
        if path is None:
            return page
        save(Path(path).expanduser(), page.encode(), yes_or_no("overwrite", overwrite))
        return None

    @property
    def state(self) -> SomeState:
        return self._shown.state

    @property
    def scene(self) -> Scene:
        return self._shown.scene

    @property
    def completed_state(self) -> SomeState:
        """Code must not see the picture that stands in while a slow result is worked out."""
        if self.state.pending:
            self.change(lambda state: state.complete())
        return self.state

    def __dir__(self) -> list[str]:
        ours = [vars(each) for each in type(self).__mro__ if issubclass(each, Widget)]
        names = {name for each in ours for name in each if not name.startswith("_")}
        return sorted(names - {*PLUMBING} | {"observe"})

    if not TYPE_CHECKING:  # or mypy would let any name be assigned

        def __setattr__(self, name, value):
            """A misspelt setting would otherwise become a new attribute, and do nothing."""
            if not (name.startswith("_") or hasattr(type(self), name) or name in vars(self)):
                self.set(**{name: value})
            else:
                super().__setattr__(name, value)

    def _show(self, state: SomeState) -> Shown[SomeState]:
        scene = self._scene_of(state)
        return Shown(state, scene, transport.encode(scene))

    def _scene_of(self, state: SomeState) -> Scene:
        return state.whole_scene()

    def _do(self, gesture: str, *values: object) -> None:
        self.change(lambda state: state.after(gesture, *values))

    def change(
        self, step: Callable[[SomeState], SomeState | Download[SomeState]], id: object = None
    ) -> None:
        """All or nothing, and answered either way. A refusal is raised as well as shown."""
        before, problem = self.state, ""
        try:
            result = step(before)
            if isinstance(result, Download):
                self.send({"kind": "download", "id": id, "name": result.name}, [result.content])
                self._shown = self._show(result.then) if result.then else self._shown
            else:
                self._shown = self._show(result)
        except InputError as error:
            problem = error.problem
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
        for name in self.state.SETTINGS:
            old, new = before.value_of(name), self.state.value_of(name)
            if old != new:
                self._notify_trait(name, old, new)

    def _publish(self, id: object, problem: str) -> None:
        serial = self._answer["serial"] + 1  # so that the browser hears even if nothing changed
        with self.hold_sync():
            self._scene = dict(self._shown.packed)
            self._answer = {"id": id, "problem": problem, "serial": serial}

    def operate(
        self, name: str, *values: object, id: object = None, subject: str | None = None
    ) -> None:
        """Work a control as the browser does: a refusal is shown in the widget, not raised."""

        def step(state: SomeState) -> SomeState | Download[SomeState]:
            if name in state.AIMED and subject not in (None, self.scene.subject):
                raise InputError("The picture changed before your click arrived. Try again.")
            if name == "download_page":  # a page is recorded from states, so no state can make one
                page = whole_page(recorded(state.complete()))
                return Download("clusterlab-page.html", page.encode())
            return state.after(name, *values)

        with suppress(InputError, KeyboardInterrupt):
            self.change(step, id)

    def _on_message(
        self, widget: Self, message: Message, buffers: Sequence[memoryview] | None
    ) -> None:
        if "ask" in message:  # a question, which changes nothing
            with suppress(KeyboardInterrupt), silenced():
                self._reply(message)
            return
        due = time.monotonic() + 1

        def show_progress(task: str, share: float) -> None:
            nonlocal due
            if time.monotonic() > due:
                due = time.monotonic() + 0.3
                self.send({"kind": "progress", "task": task, "share": share})

        with heard_by(show_progress):
            values = [*message["values"], *map(bytes, buffers or ())]
            self.operate(message["name"], *values, id=message["id"], subject=message["subject"])

    def _reply(self, question: Message) -> None:
        reply, buffers = dict(question), []
        if question["ask"] == "python":
            reply["code"] = code_for_notebook(self.state.both_pythons)
        elif len(self.scene.picture.names) <= MAX_PREVIEWED:
            # One preview a message, so that a real gesture never waits for more than one.
            for likely in self.state.likely_gestures(self.scene)[question["index"] :][:1]:
                reply["gesture"] = likely
                with suppress(InputError):  # a refusal can wait for the real thing
                    state = self.state.after(*likely)
                    assert not isinstance(state, Download)
                    packed = self._show(state).packed
                    reply["json"], buffers = packed["json"], [packed["arrays"]]
        self.send(reply, buffers)

    def close(self) -> None:
        """Take it off the page, and free its memory."""
        if self.comm:
            self.layout.close()  # a widget of its own, which would otherwise stay registered
        super().close()

    def __repr__(self) -> str:
        name = type(self).__name__.removesuffix("Widget")
        return f"{name}: {(self.scene.above or self.scene).headline}"

    def _ipython_display_(self) -> None:
        if bundle := self._repr_mimebundle_():
            display_with_notice(lambda: self.completed_state, repr(self), bundle)


class DistanceWidget(Widget[Measuring]):
    @property
    def distances(self) -> Distances:
        """The distances between the observations, with the settings on screen."""
        return self.state.distances


class TreeWidget(DistanceWidget[Growing]):
    @property
    def tree(self) -> Tree:
        """The tree on screen."""
        return as_tree(self.state.tree)


class GroupingWidget(DistanceWidget[Grouped]):
    @property
    def groups(self) -> pd.Series:
        """Each observation's cluster, as on screen."""
        return self.grouping.groups

    @property
    def grouping(self) -> Grouping:
        """The clusters on screen, with how they were made."""
        return self.state.for_user(self.state.grouping)


class CutWidget(TreeWidget[Cutting], GroupingWidget[Cutting]):
    def snap(self, rule: str) -> None:
        """Put the phenon line where a rule of `Tree.cut` puts it, such as "silhouette"."""
        self._do("snap", rule)
