"""How a widget says which of its controls a recorded page may have."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Offer:
    """Controls that a page has all together, or not at all."""

    names: tuple[str, ...]
    values: Collection[Any] | None = None  # None for all. The opening value is always included
    presses: int | None = None  # for a control that would never run out of new results
    unlimited: bool = False  # whether the browser can show the other values by itself

    def allows(self, name: str, values: Sequence[Any]) -> bool:
        is_listed = self.values is None or not values or values[0] in self.values
        return name in self.names and is_listed


def offer(
    *names: str,
    values: Collection[Any] | None = None,
    presses: int | None = None,
    unlimited: bool = False,
) -> Offer:
    return Offer(names, values, presses, unlimited)
