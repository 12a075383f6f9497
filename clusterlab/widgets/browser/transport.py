"""Getting code and data to the browser."""

import json
import re
from importlib.resources import files
from typing import Any

import numpy as np

from clusterlab.plots import palette

STATIC = files("clusterlab.widgets.browser") / "static"
LARGE = 4000
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def script(entry: str = "widget.js") -> str:
    """The JavaScript modules as one: anywidget loads from a blob, where imports cannot resolve."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (STATIC / name).read_text(encoding="utf-8")
        for imported in IMPORT.findall(source):
            if imported not in modules:
                add(imported)
        modules[name] = IMPORT.sub("", source)

    add(entry)
    return "\n".join(modules.values())


def stylesheet() -> str:
    themes = {".cl-widget": palette.LIGHT, '[data-jp-theme-light="false"] .cl-widget': palette.DARK}
    rules = [
        selector + "{" + "".join(f"--cl-{i}:{colour};" for i, colour in enumerate(colours)) + "}"
        for selector, colours in themes.items()
    ]
    return "\n".join([*rules, (STATIC / "widget.css").read_text(encoding="utf-8")])


def encode(scene: Any) -> dict[str, Any]:
    """One JSON text and one buffer of arrays: every layer on the way would walk a nested dict."""
    text, *arrays = pieces(scene)
    return {"json": text.decode(), "arrays": b"".join(arrays)}


def pieces(scene: Any) -> list[bytes]:
    """The JSON, then each array. A recording stores a piece once, however many scenes share it."""
    arrays: list[bytes] = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            return {"type": type(value).__name__, **vars(value)}
        kind, start = _kind(value), sum(map(len, arrays))
        content = value.astype("<" + kind).tobytes()
        arrays.append(content + bytes(-len(content) % 8))
        return {"array": [kind, start, value.size]}

    return [json.dumps(scene, default=plain).encode(), *arrays]


def _kind(array: Any) -> str:
    """Whole numbers are rows or nodes. Large tables are only drawn, or shown to four figures."""
    if array.dtype.kind == "i":
        return "i2"
    large = array.ndim == 2 and array.size > LARGE
    return "f4" if large and 1e-30 < np.nanmax(abs(array), initial=0) < 1e30 else "f8"
