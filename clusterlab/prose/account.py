"""A finding told as a heading and a few sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any


@dataclass(frozen=True, repr=False)
class Account:
    heading: str
    lines: Sequence[str]

    def __repr__(self) -> str:
        return "\n".join([self.heading, *self.lines])

    def _repr_html_(self) -> str:
        lines = "".join(f'<p style="margin:4px 0">{escape(line)}</p>' for line in self.lines)
        # Without these classes, MathJax would take a name with dollar signs for a formula.
        opening = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">'
        return f"{opening}<b>{escape(self.heading)}</b>{lines}</div>"


class Finding:
    """A result with an `_account` and a `plot()`. It prints the first, and a notebook shows both."""

    def _ipython_display_(self: Any) -> None:
        from IPython.display import display

        display(self._account, self.plot())

    def __repr__(self: Any) -> str:
        return str(self._account)
