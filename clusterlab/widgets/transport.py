"""Getting code and data to the browser."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from importlib.resources import files
from typing import Any

import numpy as np

from clusterlab.plots import palette

STATIC = files("clusterlab.widgets") / "static"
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


def encode(value: Any) -> Any:
    """Dataclasses become dicts, and arrays flat binary, which is far quicker than JSON."""
    if isinstance(value, str | int) or value is None:
        return value
    if isinstance(value, np.ndarray):
        return value.astype("<f8").tobytes()
    if is_dataclass(value):
        parts = {field.name: encode(getattr(value, field.name)) for field in fields(value)}
        return {"type": type(value).__name__, **parts}
    if isinstance(value, Mapping):
        return {str(key): encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    number = value.item() if isinstance(value, np.generic) else value
    return number if math.isfinite(number) else None
