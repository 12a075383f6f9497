"""Making a page: choosing as many controls as fit its budget, and putting their recording in HTML."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from html import escape

from clusterlab.errors import InputError
from clusterlab.notices import progress, silenced
from clusterlab.prose.words import listing
from clusterlab.widgets.browser import transport
from clusterlab.widgets.pages.controls import LAYOUT
from clusterlab.widgets.pages.recording import Explored, Recording, TooMuchError
from clusterlab.widgets.states.base import State
from clusterlab.widgets.states.scene import Gesture, PageControls

SECONDS = 5.0
KILOBYTES = 800
MAX_UNPACKED = 20 * 2**20  # which the page has to inflate before it can show anything

BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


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
    if not (seconds > 0 and kilobytes > 0):
        raise InputError("A recording needs more than 0 seconds and more than 0 kilobytes.")
    explored = Explored(state)
    if not explored.opening.scene.picture.panels:
        raise InputError("There is no picture yet.")
    offers = [_with_opening_value(each, explored) for each in state.page_controls()]
    # A click that only highlights something needs no recording.
    needed = [each for each in required if each[0] != State.select.__name__ or state.clicks()]
    chosen = [_first_allowing(offers, gesture) for gesture in needed]
    chosen = [each for each in offers if each in chosen]

    with progress("Recording", len(offers)) as tick, silenced():
        recording = Recording(explored, chosen)
        explored.limit = scenes_in(seconds, len(explored.opening.scene.picture.names))
        with suppress(TooMuchError):
            for each in offers:
                if each not in recording.offers:
                    recording = _within(kilobytes, Recording(explored, [*recording.offers, each]))
                tick()
    return recording


def _with_opening_value(offer: PageControls, explored: Explored) -> PageControls:
    """So that there is always a way back."""
    if offer.values is None:
        return offer
    controls = [each for each in explored.opening.scene.controls if each.name in offer.names]
    wider = copy(offer)
    wider.values = [*offer.values, *(each.value for each in controls if each.kind != "button")]
    return wider


def _first_allowing(offers: Sequence[PageControls], gesture: Gesture) -> PageControls:
    """A gesture with no value asks for the widest choice, which is the last."""
    name, *values = gesture
    named = [each for each in offers if name in each.names]
    allowing = [each for each in named if each.unlimited or each.allows(name, values)]
    if not allowing:
        raise InputError(f"A page of this widget cannot offer {list(gesture)}.")
    return allowing[0 if values else -1]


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


def player_script() -> str:
    """Once in a page, after its recordings."""
    script = BEYOND_ASCII.sub(lambda text: json.dumps(text[0])[1:-1], transport.script("page.js"))
    return f'<style>{transport.stylesheet()}</style><script type="module">{script}</script>'


def embedded(recording: Recording) -> str:
    """Users' text is inside the packed recording, where no browser can take it for markup."""
    text = b64encode(recording.packed).decode()
    return f'<div class="cl-recorded" data-recording="{text}"></div>'


def whole_page(recording: Recording, title: str | None = None) -> str:
    """In ASCII alone, so that it can be written in any encoding."""
    headline = escape(recording.opening.headline)
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>{escape(str(title)) if title else headline}</title>
<body data-themed style="max-width: 1250px; margin: 8px auto; padding: 0 8px">
<main>{embedded(recording)}<noscript>{headline}. The picture needs JavaScript.</noscript></main>
{player_script()}
</body>
</html>
"""
    return page.encode("ascii", "xmlcharrefreplace").decode()
