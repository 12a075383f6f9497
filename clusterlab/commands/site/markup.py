"""A notebook's Markdown, code and stored outputs, as HTML."""

import mimetypes
import os
from base64 import b64decode, b64encode
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from clusterlab.course.multiple_choice import Formulas
from clusterlab.course.notebooks import Attachments, Output
from clusterlab.errors import InputError

LEGIBLE = 0.8  # of a figure's own size


class Renderer(Formulas, IPythonRenderer):
    """nbconvert's, which reads Markdown as JupyterLab does, and puts pictures into the page."""

    def block_code(self, code: str, info: str | None = None) -> str:
        return code_block(code)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(f"\\begin{{{name}}}{body}\\end{{{name}}}")

    def inline_html(self, html: str) -> str:
        """nbconvert would close an opening tag at once, unless it is kept away from other tags."""
        is_picture = html.lower().startswith("<img")
        return super().inline_html(html) if is_picture or self._escape else html

    def block_html(self, html: str) -> str:
        return super().block_html(html) if "<img" in html.lower() or self._escape else html

    def link(self, text: str, url: str, title: str | None = None) -> str:
        address = urlsplit(url)
        if address.scheme or address.netloc or self._escape:  # outputs are not the author's
            return super().link(text, url, title)
        if address.path.endswith((".ipynb", ".html")):
            return super().link(text, url.replace(".ipynb", ".html"), title)
        file = Path(unquote(address.path))
        if not (file.is_file() and Path.cwd() in file.resolve().parents):
            return super().link(text, url, title)
        return f'<a download="{escape(file.name)}" href="{_as_address(file)}">{text}</a>'

    def _src_to_base64(self, src: str) -> str | None:
        """JupyterLab also shows a picture whose name has a space, or that is in a folder above."""
        file = Path(unquote(src))
        is_picture = (mimetypes.guess_type(file)[0] or "").startswith("image/")
        return _as_address(file) if is_picture and os.path.isfile(file) else None


def _as_address(file: Path) -> str:
    kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
    return f"data:{kind};base64,{b64encode(file.read_bytes()).decode()}"


def code_block(code: str) -> str:
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="code" tabindex="0">{coloured}</pre>'


def prose(source: str, trusted: bool = True, attachments: Attachments | None = None) -> str:
    renderer = Renderer(
        escape=not trusted,
        allow_harmful_protocols=trusted,  # such as the data: of a picture
        embed_images=trusted,
        exclude_anchor_links=True,
        attachments=attachments,
    )
    try:
        return _scrollable(MarkdownWithMath(renderer).render(source))
    except InvalidNotebook as error:
        raise InputError(f"The cell that starts {source[:40]!r} has a {error}.") from None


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


def output(stored: Output) -> str:
    kinds = stored.get("data", {"text/plain": stored.get("text", "")})
    data = {kind: "".join(lines) for kind, lines in kinds.items()}
    words = data.get("text/plain", "")
    if "image/png" in data or "image/svg+xml" in data:
        if not words or words.startswith("<"):  # such as <Figure size 640x480>
            words = "The figure that the code above draws"
        return f'<div class="picture" tabindex="0">{_image(data, escape(words))}</div>'
    if stored.get("output_type") == "error":
        words = f"{stored['ename']}: {stored['evalue']}"
    if "text/markdown" in data:
        return prose(data["text/markdown"], trusted=False)
    if "text/latex" in data and "text/html" not in data:
        return prose(data["text/latex"], trusted=False)
    if "image/jpeg" in data:
        return f'<img src="data:image/jpeg;base64,{data["image/jpeg"].strip()}" alt="A picture">'
    return _scrollable(data.get("text/html", "")) or f'<pre tabindex="0">{escape(words)}</pre>'
