"""The controls that a page has, and the gestures that they make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from clusterlab.plots.panels import Bars, Invitation, Panel, Scatter
from clusterlab.widgets.states.base import State
from clusterlab.widgets.states.scene import Control, Gesture, PageControls, Scene, menu

LAYOUT = ("new_row", "heading")


def gestures_of(state: State, scene: Scene, name: str) -> Iterator[Gesture]:
    """All that have this name: from a control, from a mark that chooses, or from a click."""
    for control in scene.controls:
        if control.name == name and control.enabled:
            for values in _values_of(control):
                yield name, *values
    yield from _choices_in(scene, name)
    if name == State.select.__name__:
        yield from ((name, *click) for click in state.clicks())


def _choices_in(scene: Scene, name: str) -> Iterator[Gesture]:
    for panel in scene.picture.panels.values():
        yield from (each for each in getattr(panel, "choices", ()) if each[0] == name)


def _values_of(control: Control) -> list[tuple[object, ...]]:
    match control.kind:
        case "button":
            return [() if control.value is None else (control.value,)]
        case "toggle":
            return [(False,), (True,)]
        case "menu":
            return [(key,) for key, _ in control.options]
        case "number" | "slider":
            low, high = map(int, control.limits)
            return [(value,) for value in range(low, high + 1)]
    return []


def for_a_page(scene: Scene, offers: Sequence[PageControls]) -> Scene:
    """With only the offered controls and invitations. A file's cells go, as they may be private."""
    offered = [kept for each in scene.controls if (kept := _as_offered(each, offers))]
    panels = {
        name: replace(panel, tool="") if isinstance(panel, Scatter) else panel  # no editing
        for name, panel in scene.picture.panels.items()
    }

    def worded(text: str) -> str:
        if isinstance(text, Invitation) and not _can_do(text.needs, scene, offers):
            return text.otherwise
        return text

    return replace(
        scene,
        above=None,
        controls=_tidied(offered),
        picture=replace(scene.picture, panels={n: _retitled(p, worded) for n, p in panels.items()}),
        explanation=list(map(worded, scene.explanation)),
        prompt=worded(scene.prompt),
        feedback=worded(scene.feedback),
        hint=worded(scene.hint),
    )


def _can_do(name: str, scene: Scene, offers: Sequence[PageControls]) -> bool:
    """Where marks in the pictures make this gesture, every one of them must work."""
    gestures = [(name,), *_choices_in(scene, name)]
    return all(any(each.allows(name, values) for each in offers) for _, *values in gestures)


def _retitled(panel: Panel, worded: Callable[[str], str]) -> Panel:
    if isinstance(panel, Bars):
        panel = replace(panel, axis=replace(panel.axis, title=worded(panel.axis.title)))
    return replace(panel, title=worded(panel.title))


def _as_offered(control: Control, offers: Sequence[PageControls]) -> Control | None:
    own = [each for each in offers if control.name in each.names]
    if control.kind in LAYOUT or any(each.unlimited or each.values is None for each in own):
        return control
    allowed = [
        values[0]
        for values in _values_of(control)
        if any(each.allows(control.name, values) for each in own)
    ]
    if not allowed:
        return None

    if control.kind == "menu":
        return replace(control, options=[each for each in control.options if each[0] in allowed])
    if control.kind != "number":
        return control
    numbers = [each for each in allowed if isinstance(each, int)]
    if len(numbers) == numbers[-1] - numbers[0] + 1:
        return replace(control, limits=(numbers[0], numbers[-1]))
    return menu(control.name, control.label, control.value, {each: str(each) for each in allowed})


def _tidied(controls: list[Control]) -> list[Control]:
    """Without empty rows, or headings that have nothing after them."""
    kept: list[Control] = []
    for control in reversed(controls):
        has_something_after = bool(kept) and kept[-1].kind != "new_row"
        if control.kind not in LAYOUT or has_something_after:
            kept.append(control)
    return kept[::-1]
