"""Results that show themselves in a notebook as words and a figure."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Illustrated:
    """The first line of the repr is the heading."""

    def plot(self) -> "Figure":
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        from IPython.display import display

        heading, *lines = map(escape, repr(self).split("\n"))
        paragraphs = "".join(f'<p style="margin:4px 0">{line}</p>' for line in lines)
        # Without these classes, MathJax would take a name with dollar signs for a formula.
        html = f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em"><b>{heading}</b>{paragraphs}</div>'
        display({"text/plain": repr(self), "text/html": html}, raw=True)
        display(self.plot())
