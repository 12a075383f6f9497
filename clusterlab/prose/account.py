"""A finding told as a heading and a few sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Account:
    heading: str
    lines: Sequence[str]

    def __str__(self) -> str:
        return "\n".join([self.heading, *self.lines])

    def display(self, figure: object) -> None:
        """In a notebook, above its figure."""
        from IPython.display import display

        paragraphs = "".join(f'<p style="margin:4px 0">{escape(line)}</p>' for line in self.lines)
        # Without these classes, MathJax would take a name with dollar signs for a formula.
        opening = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">'
        html = f"{opening}<b>{escape(self.heading)}</b>{paragraphs}</div>"
        display({"text/plain": str(self), "text/html": html}, raw=True)
        display(figure)
