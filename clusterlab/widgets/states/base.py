"""One immutable value holds all that a widget shows. A gesture leads from one to the next."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import Field, dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, dataclass_transform  # noqa: TID251 (for input that is not yet checked)

from clusterlab.errors import InputError, choose
from clusterlab.partitions.methods import Partition
from clusterlab.prose.code import NO_STANDARD_CODE, Namer
from clusterlab.results import Size
from clusterlab.tables.metrics import Metric
from clusterlab.tables.own_functions import function_name
from clusterlab.trees.hierarchy import Method
from clusterlab.widgets.states.scene import (
    NOTHING,
    Control,
    Focus,
    Gesture,
    Line,
    PageControls,
    Scene,
    menu,
)

if TYPE_CHECKING:
    from clusterlab.plots.drawing.figures import NotebookFigure

Function = TypeVar("Function", bound=Callable[..., object])
Value = TypeVar("Value")
Next = TypeVar("Next", covariant=True)
Position = dict[str, object]
Click = tuple[str, list[int], list[int]]  # a panel, and the rows clicked in it
MAX_CLICKED = 40  # observations whose pairs a page may record
OWN = "own"  # in a menu, the learner's own function


def setting(default: Value, help: str) -> Value:
    """Declare a field that controls and code may set. The widget gets a trait and its help from this."""
    return field(default=default, metadata={"help": help})


def computed_setting(getter: Function) -> Function:
    """The same for a property, whose docstring is the help. `State.set` must know how to set it."""
    vars(getter)["is_setting"] = True
    return getter


def gesture(method: Function) -> Function:
    """Let the browser call this method. It returns the next state or a Download, or refuses."""
    vars(method)["is_gesture"] = True
    return method


@dataclass(frozen=True)
class Download(Generic[Next]):
    name: str
    content: bytes
    then: Next | None = None  # what to show once it has been sent


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Frozen:
    """Every subclass is a frozen dataclass, whose fields are given by keyword."""

    SETTINGS: ClassVar[Mapping[str, str]] = {}  # the help for each, gathered from its declaration

    def __init_subclass__(cls) -> None:
        settings = dict(vars(cls).get("SETTINGS", {}))
        for name, member in vars(cls).items():
            if isinstance(member, Field) and "help" in member.metadata:
                settings[name] = member.metadata["help"]
            elif isinstance(member, property) and hasattr(member.fget, "is_setting"):
                settings[name] = member.__doc__
        for base in cls.__bases__:
            for name, help in getattr(base, "SETTINGS", {}).items():
                settings.setdefault(name, help)
        cls.SETTINGS = settings
        dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)


class State(Frozen):
    PREVIEWED: ClassVar[tuple[str, ...]] = ()  # the controls whose results are sent ahead
    RESHAPES: ClassVar[bool] = False  # whether other panels need Python to follow a phenon line
    AIMED: ClassVar[tuple[str, ...]] = ("select", "guess", "add_point", "move_point", "move_marker")

    selected: Focus = NOTHING
    feedback: str = ""
    # The learner's own functions stay on offer in their menus.
    own: Mapping[str, Callable[..., object]] = field(default_factory=dict)

    def scene(self) -> Scene:
        raise NotImplementedError

    def whole_scene(self) -> Scene:
        scene = self.scene()
        selected = self.selected if scene.selected == NOTHING else scene.selected
        return replace(scene, selected=selected, feedback=scene.feedback or self.feedback)

    def python(self, name: Namer) -> str:
        """Code that gives what is on screen."""
        raise NotImplementedError

    def standard_python(self, name: Namer) -> str:
        """The same, for SciPy and scikit-learn alone."""
        return NO_STANDARD_CODE

    def both_pythons(self, name: Namer) -> str:
        if not (ours := self.python(name)):
            return ""
        return f"{ours}\n\n# The same without clusterlab:\n{self.standard_python(name)}"

    @property
    def pending(self) -> bool:
        """Whether slow work remains, which waits so that a first picture need not."""
        return False

    def complete(self) -> Self:
        """With that work done."""
        return self

    def value_of(self, name: str) -> object:
        return getattr(self, name)

    def set(self, **given: Any) -> Self:
        own = {**self.own, **{name: value for name, value in given.items() if callable(value)}}
        given |= {name: own[name] for name in own if given.get(name) == OWN}
        return self.with_values(**given, own=own, feedback="").validated(self, given.keys())

    def with_values(self, **given: Any) -> Self:
        """Not yet checked. A state with a computed setting turns that into its fields here."""
        return replace(self, **given)

    def validated(self, old: Self, given: Collection[str]) -> Self:
        """With the settings just `given` checked and spelt out, and the others made to agree."""
        return self

    def after(self, name: str, *values: object) -> Self | Download[Self]:
        if name in self.SETTINGS:
            return self.set(**{name: values[0]})
        if not hasattr(getattr(type(self), name, None), "is_gesture"):
            raise InputError("That control is no longer part of this view.")
        return getattr(self, name)(*values)

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        """Selecting the same thing again lets go."""
        again = [first, second] == list(map(list, self.selected))
        return replace(self, selected=NOTHING if again else (first, second))

    def page_controls(self) -> list[PageControls]:
        """The controls that a page may have, the most important first."""
        return []

    def position(self) -> Position:
        """All that tells this state from another on a page. The page keeps highlights itself."""
        return {name: self.value_of(name) for name in self.SETTINGS} | {"feedback": self.feedback}

    def origin(self, name: str) -> Position:
        """The part of the position that decides where a gesture leads. A setting replaces itself."""
        return {key: each for key, each in self.position().items() if key not in (name, "feedback")}

    def renewed(self, name: str, opening: Self) -> Self | None:
        """If this gesture starts afresh: the state with the opening's random numbers.

        A page answers the gesture from that state, and gives back the presses that were used.
        """
        return None

    def clicks(self) -> list[Click]:
        """Those that do more than light something up, for a page to record."""
        return []

    def phenon_line(self) -> Line | None:
        return None

    def figure(self, size: Size | None = None) -> "NotebookFigure":
        """What is on screen, as a matplotlib figure. `size` is the width and height in inches."""
        # A live widget needs no matplotlib.
        from clusterlab.plots.drawing.figures import figure_of, width_for_names

        scene = self.scene()
        if not scene.picture.panels:
            raise InputError("There is no picture yet.")
        return figure_of(scene.picture, width_for_names(scene.picture), scene.headline, size)

    @gesture
    def download_figure(self, kind: str) -> Download[Self]:
        from clusterlab.plots.drawing.figures import render

        kind = choose("file type", kind, ("svg", "png", "pdf"))
        return Download(f"clusterlab-figure.{kind}", render(self.figure(), kind))

    def likely_gestures(self, scene: Scene) -> list[Gesture]:
        gestures: list[Gesture] = []
        for control in scene.controls:
            name, value = control.name, control.value
            if name not in self.PREVIEWED or not control.enabled:
                continue
            if control.kind == "menu":
                gestures += [(name, key) for key, _ in control.options if key not in (value, OWN)]
            else:
                gestures.insert(0, (name, not value) if control.kind == "toggle" else (name,))
        return gestures

    def registry_menu(
        self, name: str, label: str, entries: Mapping[str, Method | Metric | Partition]
    ) -> Control:
        titles, value = {key: entry.title for key, entry in entries.items()}, getattr(self, name)
        if name in self.own:
            titles[OWN] = f"Your {function_name(self.own[name])}"
        return menu(name, label, OWN if callable(value) else value, titles)
