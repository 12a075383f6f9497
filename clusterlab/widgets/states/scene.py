"""What is on screen, as plain data, and which of its controls a recorded page may have."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict, TypeVar

from clusterlab.plots.panels import Picture

Gesture = tuple[str, *tuple[object, ...]]  # a name, and then any values
Key = TypeVar("Key")
MAX_UPLOADED = 8 * 2**20  # Jupyter drops the connection at 10 MiB


@dataclass(frozen=True, kw_only=True)
class Control:
    kind: str
    name: str  # the setting that it changes, or the action that it calls
    label: str
    value: object = None
    options: Sequence[tuple[object, str]] = ()
    limits: tuple[float, float] = (0, 0)
    enabled: bool = True


# An observation is ([i], []). A pair or a merge has two sides.
Focus = tuple[Sequence[int], Sequence[int]]
NOTHING: Focus = ((), ())
NO_PICTURE = Picture(panels={}, grid=[], widths=[], heights=[])


@dataclass(frozen=True)
class Line:
    """The phenon line on the panel named "tree". The browser moves it without waiting for Python."""

    k: int
    height: float
    text: str
    note: str
    noun: str  # what the clusters are called
    reshapes: bool  # whether other panels need Python to follow a new k


class SheetColumn(TypedDict):
    heading: str
    role: str  # empty if no table was found
    why: str
    share: float | None  # of the distances


class SheetRow(TypedDict):
    line: int
    cells: list[str]
    aside: str | None  # why it is set aside, if it is. None if no table was found
    fault: int  # the cell at fault, or -1


@dataclass(frozen=True)
class Sheet:
    """Part of a file's cells, with a control for each column and each row."""

    columns: Sequence[SheetColumn]
    rows: Sequence[SheetRow]
    roles: Sequence[tuple[str, str]]


@dataclass(frozen=True, kw_only=True)
class Scene:
    controls: Sequence[Control]
    status: str
    picture: Picture = NO_PICTURE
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


class PageControls:
    """Controls that a recorded page has all together, or not at all."""

    def __init__(
        self,
        *names: str,
        values: Collection[object] | None = None,
        presses: int | None = None,
        unlimited: bool = False,
    ) -> None:
        self.names = names
        self.values = values  # None for all. The opening value is always included
        self.presses = presses  # for a control that would never run out of new results
        self.unlimited = unlimited  # whether the browser can show the other values by itself

    def allows(self, name: str, values: Sequence[object]) -> bool:
        is_listed = self.values is None or not values or values[0] in self.values
        return name in self.names and is_listed


def menu(
    name: str, label: str, value: object, options: Mapping[Key, str], none: str = ""
) -> Control:
    """`none` is the title of a first option, whose value is None."""
    first = [(None, none)] if none else []
    return Control(
        kind="menu", name=name, label=label, value=value, options=[*first, *options.items()]
    )


def toggle(name: str, label: str, value: bool) -> Control:
    return Control(kind="toggle", name=name, label=label, value=value)


def number(name: str, label: str, value: int, low: int, high: int) -> Control:
    return Control(kind="number", name=name, label=label, value=value, limits=(low, high))


def button(name: str, label: str, value: object = None, enabled: bool = True) -> Control:
    return Control(kind="button", name=name, label=label, value=value, enabled=enabled)


def upload(name: str, label: str, kind: str = "upload") -> Control:
    return Control(kind=kind, name=name, label=label, limits=(0, MAX_UPLOADED))


def new_row() -> Control:
    return Control(kind="new_row", name="", label="")


def heading(label: str) -> Control:
    """For the controls that follow it."""
    return Control(kind="heading", name="", label=label)
