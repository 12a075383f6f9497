"""Showing the package's own source in a lesson, so that the two cannot drift apart."""

import inspect
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Listing:
    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}```"


def show_source(*functions: Any) -> Listing:
    """Show source code as it is installed. Lesson 12 does.

    Parameters
    ----------
    *functions : functions or classes

    Returns
    -------
    Listing
        It shows itself.

    Examples
    --------
    >>> from clusterlab.course import show_source
    >>> show_source(cl.dunn).code.splitlines()[1]
    'def dunn('
    """
    return Listing("\n\n".join(map(inspect.getsource, functions)))
