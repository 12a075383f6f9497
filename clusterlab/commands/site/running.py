"""Running a notebook once, in a kernel of its own, which records each widget as it is shown."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from clusterlab.commands.site.figure_style import KERNEL_ARGUMENTS
from clusterlab.commands.site.solutions import Cell
from clusterlab.errors import InputError
from clusterlab.widgets.pages.lesson_steps import required_in

STUBS = "If that cell is for learners to finish, give it the tag `exercise`."
MAX_WORKERS = 4


def workers(most: int = MAX_WORKERS) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(min(os.cpu_count() or 1, most), get_context("spawn"))


def has_tag(cell: Cell, tag: str) -> bool:
    return tag in cell["metadata"].get("tags", ())


def error_in(cell: Cell) -> str:
    """The name of the error that it raised, if any."""
    return next((each["ename"] for each in cell.get("outputs", ()) if "ename" in each), "")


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
        if has_tag(cell, "exercise") and not has_tag(
            cell, "raises-exception"
        ):  # a stub need not run
            cell.metadata.tags.append("raises-exception")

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
        failure = next(
            out for out in document.cells[started[-1]].outputs if out.output_type == "error"
        )
        place = f"{notebook.name} stopped at cell {started[-1] + 1}"
        cause = failure.evalue or failure.traceback[-1]
        raise InputError(f"{place}, with {failure.ename}: {cause}. {STUBS}") from None
    return json.loads(json.dumps(document.cells))
