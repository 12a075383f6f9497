"""Choosing a page's controls: those that it must have, and then as many more as fit."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from clusterlab import progress
from clusterlab.errors import InputError
from clusterlab.prose.words import listing
from clusterlab.widgets.pages.controls import LAYOUT, Gesture
from clusterlab.widgets.pages.recording import Explored, Recording, TooMuchError
from clusterlab.widgets.states.base import State
from clusterlab.widgets.states.offers import Offer

SECONDS = 5.0
KILOBYTES = 800
MAX_UNPACKED = 20 * 2**20  # which the page has to inflate before it can show anything


def scenes_in(seconds: float, rows: int) -> float:
    """About as many as a laptop draws in that time. It is a count, so every computer records the same."""
    milliseconds = 3 + rows / 15 + (rows / 200) ** 2
    return 1000 * seconds / milliseconds


def recorded(
    state: State,
    seconds: float = SECONDS,
    kilobytes: float = KILOBYTES,
    required: Iterable[Gesture] = (),
) -> Recording:
    """The required gestures are always recorded, and their cost counts towards the budget."""
    if not seconds > 0 < kilobytes:
        raise InputError("A recording needs more than 0 seconds and more than 0 kilobytes.")
    explored = Explored(state)
    if not explored.opening.scene.plate.panels:
        raise InputError("There is no picture yet.")
    offers = [_with_opening_value(each, explored) for each in state.offers()]
    # A click that only highlights something needs no recording.
    needed = [each for each in required if each[0] != State.select.__name__ or state.clicks()]
    chosen = [_first_allowing(offers, gesture) for gesture in needed]
    chosen = [each for each in offers if each in chosen]

    with progress.progress("Recording", len(offers)) as tick, progress.silenced():
        recording = Recording(explored, chosen)
        explored.limit = scenes_in(seconds, len(explored.opening.scene.plate.names))
        with suppress(TooMuchError):
            for each in offers:
                if each not in recording.offers:
                    recording = _within(kilobytes, Recording(explored, [*recording.offers, each]))
                tick()
    return recording


def _with_opening_value(offer: Offer, explored: Explored) -> Offer:
    """So that there is always a way back."""
    controls = explored.opening.scene.controls
    opening = [
        each.value for each in controls if each.name in offer.names and each.kind != "button"
    ]
    return offer if offer.values is None else replace(offer, values=[*offer.values, *opening])


def _first_allowing(offers: Sequence[Offer], gesture: Gesture) -> Offer:
    """A gesture with no value asks for the widest choice, which is the last."""
    name, *values = gesture
    allowing = [each for each in offers if each.allows(name, values) or _is_free(each, name)]
    if not allowing:
        raise InputError(f"A page of this widget cannot offer {list(gesture)}.")
    return allowing[0 if values else -1]


def _is_free(offer: Offer, name: str) -> bool:
    return offer.unlimited and name in offer.names


def _within(kilobytes: float, recording: Recording) -> Recording:
    unpacked = sum(map(len, recording.parts[0]))
    if unpacked > MAX_UNPACKED or len(recording.packed) > 1000 * kilobytes:
        raise TooMuchError
    return recording


def contents(recording: Recording) -> str:
    """What the page holds, in words."""
    labels = [
        each.label
        for each in next(iter(recording.scenes.values())).controls
        if each.kind not in (*LAYOUT, "button", "play")
    ]
    if not labels:
        return "The page has the picture, but no settings."
    return f"The page has every combination of {listing(labels, len(labels))}."
