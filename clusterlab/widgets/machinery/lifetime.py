"""Letting go of a cell's widgets when it is run again. Jupyter would keep them for ever."""

import gc
from typing import Any

from IPython.core.getipython import get_ipython

_made: dict[
    str, tuple[int, list[Any]]
] = {}  # for each cell: its latest run, and that run's widgets


def retire_with_cell(widget: Any) -> None:
    shell: Any = get_ipython()
    request = shell.kernel.get_parent() if hasattr(shell, "kernel") else {}
    if request.get("msg_type") != "execute_request":
        return
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run, widgets = _made.get(cell, (shell.execution_count, []))
    if run != shell.execution_count:
        _retire(widgets, shell)
        widgets.clear()
        gc.collect()  # widgets are full of cycles, and their arrays do not hurry the collector
    _made[cell] = shell.execution_count, [*widgets, widget]


def _retire(widgets: list[Any], shell: Any) -> None:
    outputs = shell.user_ns.get("_oh", {})
    for widget in widgets:
        widget.close()
        for number in [number for number, output in outputs.items() if output is widget]:
            del outputs[number]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{number}", None)
