"""`clusterlab html`: the course as static pages that need no network and no script."""

import argparse
import json
import re
import sys
from html import escape
from pathlib import Path
from typing import Any

import mistune
from latex2mathml.converter import convert
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from clusterlab.course.lessons import originals
from clusterlab.files import write_whole

STYLE = """
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.55 system-ui, sans-serif; }
img { max-width: 100%; } nav { padding: 4px 10px; background: #fff4d6; }
table { display: block; overflow-x: auto; border-collapse: collapse; }
th, td { padding: 3px 12px; border-bottom: 1px solid #ccc; text-align: left; }
pre { overflow-x: auto; padding: 8px 12px; font-size: 14px; } math[display=block] { font-size: 120%; }
"""
NAVIGATION = '<nav><a href="index.html">Lessons</a> · A copy for reading. To use the widgets, run clusterlab.</nav>'


class Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None) -> str:
        return highlight(code, PythonLexer(), HtmlFormatter(noclasses=True))

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url.replace(".ipynb", ".html"), title)

    def block_math(self, text: str) -> str:
        return convert(text, display="block")

    def inline_math(self, text: str) -> str:
        return convert(text)


def page(lesson: Path) -> str:
    renderer = Renderer(escape=False)
    markdown = mistune.create_markdown(renderer=renderer, plugins=["table", "math"])
    cells, parts = json.loads(lesson.read_text(encoding="utf-8"))["cells"], list[Any]()
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            parts.append(
                markdown(re.sub(r"^\$\$(.+)\$\$$", r"$$\n\1\n$$", source, flags=re.MULTILINE))
            )
        else:
            parts.append(renderer.block_code(source))
        if "exercise" not in cell["metadata"].get("tags", ()):  # its check has nothing to say here
            parts += map(_output, cell.get("outputs", ()))
    return _document(_title(lesson), "".join(parts))


def contents() -> str:
    links = (f'<li><a href="{each.stem}.html">{_title(each)}</a></li>' for each in originals())
    return _document("clusterlab", f"<h1>clusterlab</h1><ul>{''.join(links)}</ul>")


def _title(lesson: Path) -> str:
    first = json.loads(lesson.read_text(encoding="utf-8"))["cells"][0]
    return escape(first["source"][0].strip("# \n"))


def _document(title: str, main: str) -> str:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>'
    body = f"{NAVIGATION}<main>{main}</main>"
    return f'<!doctype html><html lang="en">{head}<style>{STYLE}</style>{body}</html>'


def _output(output: dict[str, Any]) -> str:
    if "clusterlab_notice" in output.get("metadata", {}):
        return "<p><i>A still picture of the widget:</i></p>"
    data = {
        kind: "".join(lines)
        for kind, lines in output.get("data", {"text/plain": output.get("text")}).items()
    }
    if "image/png" in data:
        words = (
            "The figure that the code above draws"
            if data["text/plain"][0] == "<"
            else data["text/plain"]
        )
        return (
            f'<img src="data:image/png;base64,{data["image/png"].strip()}" alt="{escape(words)}">'
        )
    if "text/markdown" in data:
        return str(mistune.create_markdown(renderer=Renderer())(data["text/markdown"]))
    return data.get("text/html") or f"<pre>{escape(data['text/plain'])}</pre>"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab html", description="Build the course as static HTML."
    )
    parser.add_argument("folder", nargs="?", type=Path, default=Path("clusterlab-html"))
    parser.add_argument(
        "--overwrite", action="store_true", help="replace pages that are already there"
    )
    options = parser.parse_args(arguments)
    options.folder = options.folder.expanduser()
    pages = {options.folder / f"{lesson.stem}.html": page(lesson) for lesson in originals()}
    pages[options.folder / "index.html"] = contents()
    if not options.overwrite and (taken := next(filter(Path.exists, pages), None)):
        sys.exit(f"clusterlab: {taken} exists already. Choose another folder, or add --overwrite.")
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        for path, text in pages.items():
            write_whole(path, text.encode())
    except OSError as error:
        sys.exit(f"clusterlab: cannot write in {options.folder}: {error.strerror}.")
    print(f"Open {options.folder / 'index.html'}")
