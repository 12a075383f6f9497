"""Recordings in HTML, with the script that plays them."""

import json
import re
from base64 import b64encode
from html import escape

from clusterlab.widgets.browser import transport
from clusterlab.widgets.pages.recording import Recording

BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def player() -> str:
    """Once in a page, after its recordings."""
    script = BEYOND_ASCII.sub(lambda text: json.dumps(text[0])[1:-1], transport.script("page.js"))
    return f'<style>{transport.stylesheet()}</style><script type="module">{script}</script>'


def embedded(recording: Recording) -> str:
    """Users' text is inside the packed recording, where no browser can take it for markup."""
    return (
        f'<div class="cl-recorded" data-recording="{b64encode(recording.packed).decode()}"></div>'
    )


def whole_page(recording: Recording, title: str | None = None) -> str:
    """In ASCII alone, so that it can be written in any encoding."""
    headline = escape(recording.opening.headline)
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>{escape(str(title)) if title else headline}</title>
<body data-themed style="max-width: 1250px; margin: 8px auto; padding: 0 8px">
<main>{embedded(recording)}<noscript>{headline}. The picture needs JavaScript.</noscript></main>
{player()}
</body>
</html>
"""
    return page.encode("ascii", "xmlcharrefreplace").decode()
