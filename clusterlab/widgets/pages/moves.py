"""The gestures that a recording tries from a state, and how far afield each one leads."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from clusterlab.plots.panels import Scatter
from clusterlab.widgets.pages.lesson_steps import ALSO_NEEDS_PYTHON, NEEDS_PYTHON
from clusterlab.widgets.states.base import Frozen, State
from clusterlab.widgets.states.scene import Control, Scene
from clusterlab.widgets.states.tree_states import MAX_DIVISIVE_PREVIEWED, CutState

Gesture = tuple[Any, ...]
Route = Sequence[Gesture]  # a gesture with no value stands for each that its control offers
MAX_NUMBERS = {"number": 12, "slider": 120}  # those nearest to its value
LINE_GESTURES = ("k", "snap")
OF_THE_LINE = ("k", "cut_height", "asked", "rule")  # fields of a state
SETTING_KINDS = ("menu", "toggle", "number")
# The recording spreads out from the opening state, cheapest route first.
COSTS = dict.fromkeys(["forward", "back", "finish", "snap"], 0.05)
COSTS |= {"step": 0.2, "guess": 0.1, "predict": 0.5, "k": 0.7, "another": 0.5}
COSTS |= {"restart": 0.4, "criterion": 0.6, "dataset": 0.8, "view": 0.9}
COSTS |= {"method": 1, "standardize": 0.15, "metric": 1.2, "transform": 1.2}


def for_a_page(scene: Scene) -> Scene:
    """Without what could not work there, and without a file's cells, which may be private."""
    controls = [
        replace(
            control,
            options=[
                each for each in control.options if (control.name, each[0]) not in ALSO_NEEDS_PYTHON
            ],
        )
        for control in scene.controls
        if control.name not in NEEDS_PYTHON
        and (control.name, control.value) not in ALSO_NEEDS_PYTHON
    ]
    edited = {
        name: panel
        for name, panel in scene.plate.panels.items()
        if isinstance(panel, Scatter) and panel.tool
    }
    panels = {
        **scene.plate.panels,
        **{name: replace(panel, tool="") for name, panel in edited.items()},
    }
    hint = "Point at an observation for its name." if edited else scene.hint
    return replace(
        scene, above=None, controls=controls, plate=replace(scene.plate, panels=panels), hint=hint
    )


def moves(state: State, scene: Scene) -> Iterator[tuple[float, Gesture]]:
    for control in scene.controls:
        if control.name == "k" and _browser_places_line(scene):
            continue
        cost = COSTS.get(control.name.removeprefix("left_").removeprefix("right_"), 1.1)
        for values in _values(control):
            if values == ("divisive",) and len(scene.plate.names) > MAX_DIVISIVE_PREVIEWED:
                continue
            far = abs(values[0] - control.value) if control.kind == "number" else 0
            yield cost + 0.1 * far, (control.name, *values)
    for panel in scene.plate.panels.values():
        for choice in getattr(panel, "choices", ()):
            yield 0.8, tuple(choice)
    clicks = state.clicks()
    for place, click in enumerate(clicks):
        # The first may be the right pick, which a game cannot go on without.
        yield 0.1 if len(clicks) <= 15 or not place else 1.3, ("select", *click)


def numbers_on_the_way(scene: Scene, step: Gesture) -> Iterator[Gesture]:
    """From a box's number to the one that a step types: its arrows pass through each."""
    for box in scene.controls:
        if (box.name, box.kind) == (step[0], "number") and len(step) > 1:
            low, high = sorted((box.value, step[1]))
            yield from ((box.name, number) for number in range(low, high + 1))


def _browser_places_line(scene: Scene) -> bool:
    """Python is needed for a density tree, and for the words on ties and inversions."""
    dense = getattr(scene.plate.panels.get("tree"), "cores", None) is not None
    return bool(scene.line and not (scene.line.reshapes or dense or scene.explanation))


def _values(control: Control) -> list[tuple[Any, ...]]:
    if not control.enabled:
        return []
    match control.kind:
        case "button":
            return [() if control.value is None else (control.value,)]
        case "toggle":
            return [(not control.value,)]
        case "menu":
            return [(key,) for key, _ in control.options if key != control.value]
        case "number" | "slider":
            low, high = map(int, control.limits)
            near = sorted(range(low, high + 1), key=lambda value: abs(value - control.value))
            return [(value,) for value in near[: MAX_NUMBERS[control.kind]]]
    return []


def settings_of(scene: Scene) -> dict[str, Any]:
    """What the menus, ticks and boxes show. The phenon line is no setting: a page keeps it apart."""
    return {
        each.name: each.value
        for each in scene.controls
        if each.kind in SETTING_KINDS and not (each.name == "k" and scene.line)
    }


def identity(value: Any, but_for: Collection[str] = ()) -> Any:
    """Equal for states that are the same, but for those fields and wherever their phenon lines are."""
    if isinstance(value, Frozen) and is_dataclass(value):
        skipped = {*but_for, *(OF_THE_LINE if isinstance(value, CutState) else ())}
        kept = [each.name for each in fields(value) if each.name not in skipped]
        return type(value), *(identity(getattr(value, name), but_for) for name in kept)
    if isinstance(value, dict):
        return tuple((key, identity(each, but_for)) for key, each in value.items())
    if isinstance(value, tuple | list):
        return tuple(identity(each, but_for) for each in value)
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, str | int | float | frozenset | None) else id(value)
