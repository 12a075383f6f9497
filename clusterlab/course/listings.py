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
    """The source of these functions or classes, as it is installed."""
    return Listing("\n\n".join(map(inspect.getsource, functions)))
