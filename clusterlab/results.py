"""What every result has in common, and how a finding shows itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from clusterlab.arrays import frozen

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Size = tuple[float, float]  # of a figure: its width and its height, in inches
Value = TypeVar("Value")


class Result:
    """A frozen dataclass whose arrays cannot be changed either."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                frozen(value)

    def __setstate__(self, state: dict[str, object]) -> None:
        """An array that has been pickled or copied can be written to again."""
        vars(self).update(state)
        self.__post_init__()


class Forwarded(property, Generic[Value]):
    """A read-only attribute that a result takes from the value behind it, as in "_tree.heights"."""

    def __init__(self, path: str) -> None:
        super().__init__(attrgetter(path))
        self.__doc__ = None  # the result's own docstring describes it

    if TYPE_CHECKING:

        def __get__(self, result: object, owner: type | None = None) -> Value: ...  # type: ignore[override]


@dataclass(frozen=True, repr=False)
class Account:
    """A finding, told as a heading and a few sentences."""

    heading: str
    lines: Sequence[str]

    def __repr__(self) -> str:
        return "\n".join([self.heading, *self.lines])

    def _repr_html_(self) -> str:
        lines = "".join(f'<p style="margin:4px 0">{escape(line)}</p>' for line in self.lines)
        # Without these classes, MathJax would take a name with dollar signs for a formula.
        opening = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em">'
        return f"{opening}<b>{escape(self.heading)}</b>{lines}</div>"


class Finding(Result):
    """A result that prints as an account. A notebook shows its figure too."""

    @property
    def _account(self) -> Account:
        raise NotImplementedError

    def plot(self) -> "Figure":
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        from IPython.display import display

        display(self._account, self.plot())

    def __repr__(self) -> str:
        return str(self._account)
