"""Getting code and data to the browser."""

import json
import re
from importlib.resources import files
from typing import Any

import numpy as np

from clusterlab.plots import palette

STATIC = files("clusterlab.widgets.machinery") / "static"
LARGE = 4000
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def script() -> str:
    """The JavaScript modules as one: anywidget loads from a blob, where imports cannot resolve."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        source = (STATIC / name).read_text(encoding="utf-8")
        for imported in IMPORT.findall(source):
            if imported not in modules:
                add(imported)
        modules[name] = IMPORT.sub("", source)

    add("widget.js")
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
    buffer = bytearray()

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            return {"type": type(value).__name__, **vars(value)}
        # Whole numbers are rows or nodes. Large tables are only drawn, or shown to four figures.
        kind = (
            "i2"
            if value.dtype.kind == "i"
            else "f4"
            if value.ndim == 2 and value.size > LARGE
            else "f8"
        )
        kind = (
            "f8" if kind == "f4" and not 1e-30 < np.nanmax(abs(value), initial=0) < 1e30 else kind
        )
        buffer.extend(bytes(-len(buffer) % 8))
        start = len(buffer)
        buffer.extend(value.astype("<" + kind).tobytes())
        return {"array": [kind, start, value.size]}

    return {"json": json.dumps(scene, default=plain), "arrays": bytes(buffer)}
