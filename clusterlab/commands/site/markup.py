"""A notebook's Markdown, code and stored outputs, as HTML."""

import mimetypes
import os
import re
from base64 import b64decode, b64encode
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
from mistune.util import striptags
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from clusterlab.course.multiple_choice import Formulas

LEGIBLE = 0.8  # of a figure's own size


class Renderer(Formulas):
    def block_code(self, code: str, info: str | None = None) -> str:
        return code_block(code)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        own = not (
            self._escape or url.endswith((".ipynb", ".html"))
        )  # outputs are not the author's
        if own and (content := _embedded(url)):
            return f'<a download="{escape(Path(unquote(url)).name)}" href="{content}">{text}</a>'
        return super().link(text, url.replace(".ipynb", ".html"), title)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if (content := _embedded(url)).startswith("data:image/"):
            return f'<img src="{content}" alt="{striptags(text)}">'
        return super().image(text, url, title)


def _embedded(url: str) -> str:
    """A picture, or another file in the notebook's folder, goes into the page."""
    kind, file = mimetypes.guess_type(url)[0] or "application/octet-stream", Path(unquote(url))
    inside = kind.startswith("image/") or Path.cwd() in file.resolve().parents
    if not (inside and os.path.isfile(file)):
        return ""
    return f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"


def code_block(code: str) -> str:
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="code" tabindex="0">{coloured}</pre>'


def prose(source: str, trusted: bool = True) -> str:
    markdown = mistune.create_markdown(renderer=Renderer(not trusted), plugins=["table", "math"])
    source = re.sub(r"(?m)^\$\$(.+)\$\$$", r"$$\n\1\n$$", source)  # as mistune wants a formula
    return _scrollable(str(markdown(source)))


def _scrollable(html: str) -> str:
    """A table too wide for a phone scrolls, so keys must be able to reach it."""
    return html.replace("<table", '<table tabindex="0"')


def _image(data: dict[str, str], description: str) -> str:
    """It shrinks only so far as its lettering can still be read, and then scrolls."""
    if "image/png" not in data:
        picture = b64encode(data["image/svg+xml"].encode()).decode()
        return f'<img src="data:image/svg+xml;base64,{picture}" alt="{description}">'
    picture = data["image/png"].strip()
    width = int.from_bytes(b64decode(picture[:32])[16:20])  # where a PNG's header keeps it
    least = f"min-width: {round(LEGIBLE * width)}px"
    return f'<img src="data:image/png;base64,{picture}" alt="{description}" style="{least}">'


def output(stored: dict[str, Any]) -> str:
    kinds = stored.get("data", {"text/plain": stored.get("text", "")})
    data = {kind: "".join(lines) for kind, lines in kinds.items()}
    words = data.get("text/plain", "")
    if "image/png" in data or "image/svg+xml" in data:
        words = "The figure that the code above draws" if words[:1] in "<" else words
        return f'<div class="picture" tabindex="0">{_image(data, escape(words))}</div>'
    if stored.get("output_type") == "error":
        words = f"{stored['ename']}: {stored['evalue']}"
    if "text/markdown" in data:
        return prose(data["text/markdown"], trusted=False)
    return _scrollable(data.get("text/html", "")) or f'<pre tabindex="0">{escape(words)}</pre>'
