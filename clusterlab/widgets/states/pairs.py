"""States that look closely at one pair of observations."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import combinations
from typing import Any, Self  # noqa: TID251 (for input that is not yet checked)

from clusterlab.errors import InputError
from clusterlab.tables.observations import position
from clusterlab.widgets.states.base import (
    ANY_PANEL,
    MAX_CLICKED,
    Click,
    Position,
    computed_setting,
    gesture,
)
from clusterlab.widgets.states.scene import Focus, PageControls
from clusterlab.widgets.states.tree_states import DistanceState

MAX_PAIRED = 200  # observations, whose matrix is on show


class PairState(DistanceState):
    """It looks closely at one pair of observations, which is what is selected."""

    selected: Focus = ((0,), (1,))

    @property
    def rows(self) -> tuple[int, int]:
        return self.selected[0][0], self.selected[1][0]

    @property
    @computed_setting
    def pair(self) -> tuple[Hashable, ...]:
        """The names of the two observations."""
        return tuple(self.source.index[list(self.rows)].tolist())

    def with_values(self, **given: Any) -> Self:
        if (pair := given.pop("pair", None)) is None:
            return super().with_values(**given)
        if not isinstance(pair, tuple | list) or len(pair) != 2 or pair[0] == pair[1]:
            raise InputError(f"A pair is the names of two different observations, not {pair!r}.")
        first, second = (position(self.source.index, name) for name in pair)
        return super().with_values(selected=([first], [second]), **given)

    def page_controls(self) -> list[PageControls]:
        return [PageControls("select"), *super().page_controls()]

    def position(self) -> Position:
        position = super().position()
        position.pop("pair", None)
        return position | {"select": sorted(self.rows)}

    def clicks(self) -> list[Click]:
        rows = range(min(len(self.source.names), MAX_CLICKED))
        return [(ANY_PANEL, [i], [j]) for i, j in combinations(rows, 2)]

    @gesture
    def select(self, panel: str, first: list[int], second: list[int]) -> Self:
        """A pair is taken whole. One observation is paired with the one chosen last."""
        rows = (first[0], second[0]) if second else (self.rows[1], *first)
        return replace(self, selected=([rows[0]], [rows[1]])) if len({*rows}) == 2 else self
