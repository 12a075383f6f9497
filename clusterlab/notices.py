"""Telling the user about a decision that is not an error."""

import logging
import sys

log = logging.getLogger("clusterlab")


def tell(note: str) -> None:
    """Log it. A notebook would show an unhandled warning in red, so there it is printed."""
    in_notebook = "ipykernel" in type(sys.stdout).__module__
    if in_notebook and log.isEnabledFor(logging.WARNING) and not log.hasHandlers():
        print(note)
    else:
        log.warning(note)
