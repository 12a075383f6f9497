"""The code under the Python button. For a bundled table, it also runs in a new kernel."""

import itertools
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from IPython.core.getipython import get_ipython

from clusterlab import datasets
from clusterlab.datasets.made_up import KINDS
from clusterlab.prose.code import Call, Namer
from clusterlab.tables.distances import Distances
from clusterlab.tables.observations import Observations

BUNDLED = (
    "trilobites",
    "five_trilobites",
    "penguins",
    "countries",
    "meadows",
    "pollen_core",
    "beetles",
    "noise",
)


def code_for_notebook(python: Callable[[Namer], str]) -> str:
    """In the notebook's own names. Whatever has no name there is given one."""
    shell = get_ipython()
    variables = shell.user_ns if shell else {}
    lines = ["import clusterlab as cl"]

    def name(value: object, usual: str) -> str:
        if usual.startswith("np."):
            lines.insert(0, "import numpy as np")
            return usual
        held = (known for known, each in variables.items() if _same(each, value))
        known = next((each for each in held if not each.startswith("_")), "")
        stem = usual.rpartition(".")[2]
        unused = (f"{stem}_{i}" for i in itertools.count(1) if f"{stem}_{i}" not in variables)
        chosen = known or next(unused)
        if not known:
            variables[chosen] = value.copy() if isinstance(value, pd.DataFrame) else value
        if loading := _loading(value):
            lines.append(f"{chosen} = {loading}")
        elif not known:
            lines.append(f"# {chosen} is from the widget, and lasts until the kernel restarts.")
        return chosen

    code = python(name)
    return "\n".join([*dict.fromkeys(lines), code]) if code else "# There is no result yet."


def _same(held: object, value: object) -> bool:
    if not isinstance(value, pd.DataFrame):
        return held is value
    if not isinstance(held, pd.DataFrame | pd.Series | np.ndarray):
        return False
    return held.shape in (value.shape, (value.size,)) and value.equals(pd.DataFrame(held))


def _loading(value: object) -> str:
    """Code that gives a bundled table, some of its columns, or its distances. Otherwise nothing."""
    if isinstance(value, Distances):
        if not (value.points and (raw := _loading(value.points.raw))):
            return ""
        is_own = value.points.recipe.metric.own
        return "" if is_own else Call("distances", keywords=value.points.recipe.options).result(raw)
    frame = value.to_frame() if isinstance(value, Observations) else value
    if not isinstance(frame, pd.DataFrame):
        return ""
    for code, table in _bundled().items():
        if table.index.equals(frame.index) and frame.columns.isin(table.columns).all():
            columns = list(frame.columns)
            if (table[columns].eq(frame) | (table[columns].isna() & frame.isna())).all(axis=None):
                return code if columns == list(table.columns) else f"{code}[{columns!r}]"
    return ""


@cache
def _bundled() -> dict[str, pd.DataFrame]:
    """By the code that gives each."""
    tables = {f"cl.datasets.{name}()": getattr(datasets, name)() for name in BUNDLED}
    for kind in KINDS:
        tables[f'cl.datasets.simulated("{kind}")'] = datasets.simulated(kind)
    return tables
