"""Recordings in HTML, with the script that plays them."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from typing import Any

from clusterlab.errors import InputError
from clusterlab.widgets.browser import transport
from clusterlab.widgets.pages.moves import Route
from clusterlab.widgets.pages.recording import KILOBYTES, SECONDS, Recording
from clusterlab.widgets.states.base import State

BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def player() -> str:
    """Once in a page, after its recordings."""
    script = BEYOND_ASCII.sub(lambda text: json.dumps(text[0])[1:-1], transport.script("page.js"))
    return f'<style>{transport.stylesheet()}</style><script type="module">{script}</script>'


def embedded(
    state: State,
    seconds: float = SECONDS,
    kilobytes: float = KILOBYTES,
    routes: Iterable[Route] = (),
) -> str:
    """Users' text is inside the packed recording, where no browser can take it for markup."""
    if not seconds > 0 < kilobytes:
        raise InputError("A recording needs more than 0 seconds and more than 0 kilobytes.")
    if not state.scene().plate.panels:
        raise InputError("There is no picture yet.")
    packed = b64encode(Recording(state, seconds, kilobytes, routes).packed()).decode()
    return f'<div class="cl-recorded" data-recording="{packed}"></div>'


def whole_page(state: State, title: str | None, **limits: Any) -> str:
    """In ASCII alone, so that it can be written in any encoding."""
    recording, headline = embedded(state, **limits), escape(state.scene().headline)
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>{escape(str(title)) if title else headline}</title>
<body data-themed style="max-width: 1250px; margin: 8px auto; padding: 0 8px">
<main>{recording}<noscript>{headline}. The picture needs JavaScript.</noscript></main>
{player()}
</body>
</html>
"""
    return page.encode("ascii", "xmlcharrefreplace").decode()
