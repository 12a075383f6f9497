"""A widget's place in its notebook: the cell that shows it, and what is stored there."""

import gc
import json
import os
from collections.abc import Callable, Mapping
from typing import Any  # noqa: TID251 (for Jupyter's messages)

from anywidget import AnyWidget
from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

from clusterlab.widgets.pages.page import embedded, recorded
from clusterlab.widgets.states.base import State
from clusterlab.widgets.states.scene import Gesture

# A saved notebook keeps this but not the widget. A live widget below it hides it, and so does any
# front end that is laid out otherwise. An untrusted notebook drops the style, and shows it.
# The last rule hides "model not found", which has nothing inside it but those words.
NOTICE = """<style>
.cl-notice { display: none; }
.jp-OutputArea .cl-notice { display: block; animation: cl-notice 2s; }
.jp-OutputArea-child:has(.cl-notice):has(+ * .cl-widget) { display: none !important; }
.jp-OutputArea-child:has(.cl-notice) + * .jupyter-widgets:not(:has(*)) { display: none; }
@keyframes cl-notice { from, to { visibility: hidden; } }
</style><div class="cl-notice" style="padding:2px 10px;border-left:4px solid #d55e00"><b>Not running.</b>
Run the cells down to this one, or choose <i>Run → Run All Cells</i>.</div>"""

RECORDING = "text/vnd.clusterlab.recording"  # the kind of output that holds one

Bundle = tuple[dict[str, object], dict[str, object]]  # the data and metadata of an output

_made: dict[str, tuple[int, list[AnyWidget]]] = {}  # for each cell: its latest run, and its widgets


def display_with_notice(state: Callable[[], State], text: str, bundle: Bundle) -> None:
    """`bundle` shows the live widget, and `state` gives what it shows."""
    display({"text/html": NOTICE}, metadata={"clusterlab_notice": True}, raw=True)
    data, metadata = bundle
    if os.environ.get("CLUSTERLAB_STILLS"):  # for the lessons as they are stored
        data = {"text/plain": text, **_still(state())}
        metadata = {"clusterlab_still": True}
    if plan := os.environ.get("CLUSTERLAB_RECORDING"):  # for a site
        data[RECORDING] = _recording(state(), **json.loads(plan))
    display(data, metadata=metadata, raw=True)


def _still(state: State) -> Mapping[str, bytes | str]:
    return state.figure().as_picture(dpi=80) if state.scene().picture.panels else {}


def _recording(state: State, seconds: float, required: list[list[Gesture]]) -> str:
    """`required` has a list of gestures for each cell, in the order in which they are run."""
    shell = get_ipython()
    if not (shell and state.scene().picture.panels):
        return ""
    gestures = required[shell.displayhook.prompt_count - 1]
    return embedded(recorded(state, seconds, required=gestures))


def retire_with_cell(widget: AnyWidget) -> None:
    """Close the widgets that this cell made last time. Jupyter would keep them for ever."""
    shell: Any = get_ipython()
    request = shell.kernel.get_parent() if hasattr(shell, "kernel") else {}
    if request.get("msg_type") != "execute_request":
        return
    cell = _cell_of(request)
    run, widgets = _made.get(cell, (shell.execution_count, []))
    if run != shell.execution_count:
        _retire(widgets, shell)
        widgets.clear()
        gc.collect()  # widgets are full of cycles, and their arrays do not hurry the collector
    _made[cell] = shell.execution_count, [*widgets, widget]


def _cell_of(request: dict[str, Any]) -> str:
    """JupyterLab and VS Code name the cell in one way, and Colab in another. Others do not."""
    metadata = request["metadata"]
    named = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    return named or request["content"]["code"]


def _retire(widgets: list[AnyWidget], shell: InteractiveShell) -> None:
    outputs = shell.user_ns.get("_oh", {})
    for widget in widgets:
        widget.close()
        for number in [number for number, output in outputs.items() if output is widget]:
            del outputs[number]
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{number}", None)
