"""The strip of controls above a widget, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Control:
    kind: str
    name: str  # the setting that it changes, or the action that it calls
    label: str
    value: Any = None
    options: Sequence[tuple[Any, str]] = ()
    limits: tuple[float, float] = (0, 0)
    enabled: bool = True


def menu(name: str, label: str, value: Any, options: Mapping[Any, str]) -> Control:
    return Control(kind="menu", name=name, label=label, value=value, options=list(options.items()))


def toggle(name: str, label: str, value: bool) -> Control:
    return Control(kind="toggle", name=name, label=label, value=value)


def number(name: str, label: str, value: int, low: int, high: int) -> Control:
    return Control(kind="number", name=name, label=label, value=value, limits=(low, high))


def button(name: str, label: str, value: Any = None, enabled: bool = True) -> Control:
    return Control(kind="button", name=name, label=label, value=value, enabled=enabled)


def new_row() -> Control:
    return Control(kind="new_row", name="", label="")


def player(step: int, last: int, forward: str = "Forward") -> list[Control]:
    """Play is a timer in the browser that presses Forward."""
    return [
        button("back", "Back", enabled=step > 0),
        button("forward", forward, enabled=step < last),
        Control(kind="play", name="play", label="Play", enabled=step < last),
        Control(kind="slider", name="step", label="Step", value=step, limits=(0, last)),
    ]
