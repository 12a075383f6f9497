"""Getting code and data to the browser."""

import json
import re
from importlib.resources import files
from typing import TypedDict

import numpy as np

from clusterlab.plots.panels import DARK, LIGHT

STATIC = files("clusterlab.widgets.browser") / "static"
LARGE = 4000
IN_JAVASCRIPT = {"picture": "plate"}  # fields that have another name there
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
    themes = {".cl-widget": LIGHT, '[data-jp-theme-light="false"] .cl-widget': DARK}
    rules = [
        selector + "{" + "".join(f"--cl-{i}:{colour};" for i, colour in enumerate(colours)) + "}"
        for selector, colours in themes.items()
    ]
    return "\n".join([*rules, (STATIC / "widget.css").read_text(encoding="utf-8")])


class Packed(TypedDict):
    json: str
    arrays: bytes


def encode(scene: object) -> Packed:
    """One JSON text and one buffer of arrays: every layer on the way would walk a nested dict."""
    text, *arrays = pieces(scene)
    return {"json": text.decode(), "arrays": b"".join(arrays)}


def pieces(scene: object) -> list[bytes]:
    """The JSON, then each array. A recording stores a piece once, however many scenes share it."""
    arrays: list[bytes] = []

    def plain(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            members = {IN_JAVASCRIPT.get(name, name): each for name, each in vars(value).items()}
            return {"type": type(value).__name__, **members}
        kind, start = _kind(value), sum(map(len, arrays))
        content = value.astype("<" + kind).tobytes()
        arrays.append(content + bytes(-len(content) % 8))
        return {"array": [kind, start, value.size]}

    return [json.dumps(scene, default=plain).encode(), *arrays]


def _kind(array: np.ndarray) -> str:
    """Whole numbers are rows or nodes. Large tables are only drawn, or shown to four figures."""
    if array.dtype.kind == "i":
        return "i2"
    large = array.ndim == 2 and array.size > LARGE
    return "f4" if large and 1e-30 < np.nanmax(abs(array), initial=0) < 1e30 else "f8"
