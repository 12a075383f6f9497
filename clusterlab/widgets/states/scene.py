"""What is on screen, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clusterlab.plots.panels import Plate

POINT_FOR_NAME = "Point at an observation for its name."  # a hint that holds on any page
MAX_UPLOADED = 8 * 2**20  # Jupyter drops the connection at 10 MiB


@dataclass(frozen=True, kw_only=True)
class Control:
    kind: str
    name: str  # the setting that it changes, or the action that it calls
    label: str
    value: Any = None
    options: Sequence[tuple[Any, str]] = ()
    limits: tuple[float, float] = (0, 0)
    enabled: bool = True


Focus = tuple[
    Sequence[int], Sequence[int]
]  # an observation is ([i], []), a pair or a merge two sides
NOTHING: Focus = ((), ())
NO_PLATE = Plate(panels={}, grid=[], widths=[], heights=[])


@dataclass(frozen=True)
class Line:
    """The phenon line on the panel named "tree". The browser moves it without waiting for Python."""

    k: int
    height: float
    text: str
    note: str
    noun: str  # what the clusters are called
    reshapes: bool  # whether other panels need Python to follow a new k


@dataclass(frozen=True)
class Sheet:
    """Part of a file's cells, with a control for each column and each row."""

    columns: Sequence[dict[str, Any]]  # heading, role (none if the table was not found), why, share
    rows: Sequence[dict[str, Any]]  # line, cells, why it is set aside, and the cell at fault
    roles: Sequence[tuple[str, str]]


@dataclass(frozen=True, kw_only=True)
class Scene:
    controls: Sequence[Control]
    status: str
    plate: Plate = NO_PLATE
    line: Line | None = None
    selected: Focus = NOTHING
    above: "Scene | None" = None  # more controls and words, over these
    subject: str = ""  # what the pictures are of. A click aimed at another subject is refused
    keys: Sequence[int] = ()  # what gestures call each row's observation, where rows can change
    question: str = ""  # what the first buttons answer
    sheet: Sheet | None = None
    explanation: Sequence[str] = ()
    working: Sequence[str] = ()  # lines of arithmetic
    prompt: str = ""  # what happens next
    feedback: str = ""  # the answer to what the learner just tried
    footnote: str = ""  # about the widget itself, and not its table
    pending: bool = False  # the browser is to ask for the rest, once it has drawn this
    hint: str = ""  # what to try, shown until something is pointed at

    @property
    def headline(self) -> str:
        return f"{self.line.text} · {self.status}" if self.line else self.status


def menu(name: str, label: str, value: Any, options: Mapping[Any, str]) -> Control:
    return Control(kind="menu", name=name, label=label, value=value, options=list(options.items()))


def toggle(name: str, label: str, value: bool) -> Control:
    return Control(kind="toggle", name=name, label=label, value=value)


def number(name: str, label: str, value: int, low: int, high: int) -> Control:
    return Control(kind="number", name=name, label=label, value=value, limits=(low, high))


def button(name: str, label: str, value: Any = None, enabled: bool = True) -> Control:
    return Control(kind="button", name=name, label=label, value=value, enabled=enabled)


def upload(name: str, label: str, kind: str = "upload") -> Control:
    return Control(kind=kind, name=name, label=label, limits=(0, MAX_UPLOADED))


def new_row() -> Control:
    return Control(kind="new_row", name="", label="")


def heading(label: str) -> Control:
    """For the controls that follow it."""
    return Control(kind="heading", name="", label=label)


def player(step: int, last: int) -> list[Control]:
    """Play is a timer in the browser that presses Forward."""
    return [
        button("back", "Back", enabled=step > 0),
        button("forward", "Forward", enabled=step < last),
        Control(kind="play", name="play", label="Play", enabled=step < last),
        Control(kind="slider", name="step", label="Step", value=step, limits=(0, last)),
    ]
