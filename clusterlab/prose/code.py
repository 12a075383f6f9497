"""The code that repeats a result: a call of ours, a script for other libraries, and values in R."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature

import numpy as np

ITEMS_A_LINE = 10

Namer = Callable[[object, str], str]  # what code should call an object, given its usual name


def as_usual(value: object, usual: str) -> str:
    return usual


@dataclass(frozen=True)
class Call:
    """A call of one of our functions on a table."""

    function: str
    arguments: Sequence[object] = ()  # after the table
    keywords: Mapping[str, object] = field(default_factory=dict)
    cut: Mapping[str, object] | None = None  # for a tree: where the phenon line is

    def result(self, table: str = "table", name: Namer = as_usual) -> str:
        positional = "".join(f", {literal(each, name)}" for each in self.arguments)
        return f"cl.{self.function}({table}{positional}{keyword_code(self.keywords, name)})"

    def grouping(self, table: str) -> str:
        line = f"({_assignments(self.cut, as_usual)})" if self.cut else ""
        return f"{self.result(table)}.grouping{line}"

    def groups(self, table: str = "table", name: Namer = as_usual) -> str:
        if self.cut:
            return f"{self.result(table, name)}.cut({_assignments(self.cut, name)})"
        return f"{self.result(table, name)}.groups"


NO_STANDARD_CODE = "# SciPy and scikit-learn do not have this method."


@dataclass(frozen=True)
class Script:
    """Code for NumPy, SciPy and scikit-learn, built up a step at a time."""

    imports: Sequence[tuple[str, str]]  # each is a module and a name
    lines: Sequence[str]

    def then(self, *lines: str, imports: Sequence[tuple[str, str]] = ()) -> "Script":
        return Script([*self.imports, *imports], [*self.lines, *lines])

    def __str__(self) -> str:
        by_module: dict[str, list[str]] = {}
        for module, name in sorted(set(self.imports)):
            by_module.setdefault(module, []).append(name)
        imports = [
            f"from {module} import {', '.join(names)}" for module, names in by_module.items()
        ]
        return "\n".join(["import numpy as np", *imports, "", *self.lines])


def as_text(script: Script | None) -> str:
    return str(script) if script else NO_STANDARD_CODE


def array_code(values: np.ndarray) -> str:
    """A matrix, with a line for each row."""
    rows = "".join(f"    {row},\n" for row in values.tolist())
    return f"np.array([\n{rows}])"


def keyword_code(keywords: Mapping[str, object], name: Namer = as_usual) -> str:
    """As they would follow other arguments."""
    return f", {_assignments(keywords, name)}" if keywords else ""


def _assignments(keywords: Mapping[str, object], name: Namer) -> str:
    return ", ".join(f"{key}={literal(value, name)}" for key, value in keywords.items())


def changed_options(
    function: Callable[..., object], given: Mapping[str, object]
) -> dict[str, object]:
    """Those that are not the function's defaults."""
    parameters = signature(function).parameters
    return {key: value for key, value in given.items() if value != parameters[key].default}


def literal(value: object, name: Namer) -> str:
    if isinstance(value, str) and value.isidentifier():
        return f'"{value}"'
    if not callable(value):
        return repr(value)
    own = getattr(value, "__name__", "")
    if getattr(np, own, None) is value:
        return name(value, f"np.{own}")
    return name(value, own if own.isidentifier() else "your_function")


def in_r(values: np.ndarray) -> str:
    """A vector, or a matrix with the same rows."""
    vector = f"c({in_short_lines([repr(value) for value in values.ravel().tolist()])})"
    return vector if values.ndim == 1 else f"matrix({vector}, {len(values)}, byrow = TRUE)"


def in_short_lines(items: Sequence[str]) -> str:
    """Parted by commas. R's console cuts long lines off."""
    starts = range(0, len(items), ITEMS_A_LINE)
    return ",\n    ".join(", ".join(items[start : start + ITEMS_A_LINE]) for start in starts)
