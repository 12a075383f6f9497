"""Telling the user what is happening: a note on a decision, or a progress bar for slow work."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

log = logging.getLogger("clusterlab")

Tick = Callable[[], object]
# A widget sets this, since a bar printed from its callback would never be seen.
listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("listener", default=None)


def tell(note: str) -> None:
    """Log it. A notebook would show an unhandled warning in red, so there it is printed."""
    in_notebook = "ipykernel" in type(sys.stdout).__module__
    if in_notebook and log.isEnabledFor(logging.WARNING) and not log.hasHandlers():
        print(note)
    else:
        log.warning(note)


@contextmanager
def progress(task: str, total: int) -> Iterator[Tick]:
    """Call the result once for each of `total` pieces of work."""
    if report := listener.get():
        counter = iter(range(1, total + 1))
        yield lambda: report(task, next(counter, total) / total)
        return
    from tqdm.auto import tqdm  # in a notebook this loads ipywidgets

    # Its notebook bar overlooks this setting. None shows a bar anywhere but in a file or a pipe.
    silent = True if os.environ.get("TQDM_DISABLE") else None
    with tqdm(desc=task, total=total, delay=1, leave=False, disable=silent) as bar:
        yield bar.update
        bar.total = bar.n  # work that ends early is not a failure, which a notebook paints red


@contextmanager
def heard_by(report: Callable[[str, float], None]) -> Iterator[None]:
    token = listener.set(report)
    try:
        yield
    finally:
        listener.reset(token)


silenced = partial(heard_by, lambda task, share: None)
