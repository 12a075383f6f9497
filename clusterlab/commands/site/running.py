"""Running a notebook once, in a kernel of its own, which records each widget as it is shown."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from clusterlab.course.notebooks import Cell, has_tag
from clusterlab.errors import InputError
from clusterlab.plots.panels import LIGHT
from clusterlab.widgets.pages.lesson_steps import required_in

STUBS = "If that cell is for learners to finish, give it the tag `exercise`."
MAY_FAIL = "raises-exception"  # the tag after whose error nbclient goes on
MAX_WORKERS = 4

# The look of our own figures, for those that a lesson draws with pyplot.
FIGURE_STYLE = {
    "axes.prop_cycle": f"cycler(color={list(LIGHT)})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "legend.frameon": False,
}
KERNEL_ARGUMENTS = [f"--InlineBackend.rc={name}={value}" for name, value in FIGURE_STYLE.items()]


def workers(most: int = MAX_WORKERS) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(min(os.cpu_count() or 1, most), get_context("spawn"))


def executed(notebook: Path, seconds: float, patience: int | None = None) -> list[Cell]:
    """Its cells, with fresh outputs. The file is not changed.

    With `patience`, the run goes on after an error, and interrupts a cell after that many seconds.
    """
    started: list[int] = []
    try:
        document = nbformat.read(notebook, 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InputError(f"{notebook.name} is not a notebook: {error}") from None
    for cell in document.cells:
        if cell.cell_type == "code":
            cell.outputs = []  # a cell that is skipped would keep its stored ones
        if has_tag(cell, "exercise") and not has_tag(cell, MAY_FAIL):  # a stub need not run
            cell.metadata.tags.append(MAY_FAIL)

    # In the order of their execution counts, by which the kernel knows them.
    code = [cell for cell in document.cells if cell.cell_type == "code" and cell.source.strip()]
    plan = {"seconds": seconds, "required": [required_in(cell.metadata) for cell in code]}
    ours = {"CLUSTERLAB_STILLS": "1", "CLUSTERLAB_RECORDING": json.dumps(plan), "TQDM_DISABLE": "1"}
    one_thread = {"OPENBLAS_NUM_THREADS": "1"}  # other notebooks have the other processors
    client = NotebookClient(document, kernel_name="python3", store_widget_state=False)
    if patience:
        client.allow_errors = client.interrupt_on_timeout = True
        client.timeout = patience
    client.extra_arguments = ["--log-level=ERROR", *KERNEL_ARGUMENTS]
    client.on_cell_execute = lambda cell, cell_index: started.append(cell_index)
    try:
        client.execute(env=os.environ | ours | one_thread, cwd=str(notebook.parent))
    except DeadKernelError:
        place = f"{notebook.name} stopped at cell {started[-1] + 1}"
        raise InputError(f"{place}, because Python itself ended or ran out of memory.") from None
    except CellExecutionError:
        # The error itself knows nothing of a failure to display, but the cell's outputs do.
        outputs = document.cells[started[-1]].outputs
        failure = next(each for each in outputs if each.output_type == "error")
        place = f"{notebook.name} stopped at cell {started[-1] + 1}"
        cause = failure.evalue or failure.traceback[-1]
        raise InputError(f"{place}, with {failure.ename}: {cause}. {STUBS}") from None
    return json.loads(json.dumps(document.cells))
