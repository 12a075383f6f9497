"""Widgets that look closely at one pair of specimens."""

from clusterlab.errors import InputError
from clusterlab.tables.observations import position
from clusterlab.widgets.machinery.base import action, setting
from clusterlab.widgets.machinery.measuring import MeasuringWidget

MOST_SPECIMENS = 200


class PairWidget(MeasuringWidget):
    pair = setting()
    _rows = (0, 1)

    @action
    def selected(self, panel: str, first: list[int], second: list[int]) -> None:
        """A pair is taken whole. One specimen is paired with the one chosen last."""
        rows = (first[0], second[0]) if second else (self._rows[1], *first)
        if len(set(rows)) == 2:
            self._rows = rows[0], rows[1]
        self._update(pair=self._names_of(self._rows))

    def _names_of(self, rows: tuple[int, int]) -> tuple[object, ...]:
        return tuple(self._source.index[list(rows)].tolist())

    def _find_pair(self) -> tuple[int, int]:
        if self.pair is None or self.pair == self._names_of(self._rows):
            return self._rows
        if (
            not isinstance(self.pair, tuple | list)
            or len(set(self.pair)) != 2
            or len(self.pair) > 2
        ):
            raise InputError(f"A pair is the names of two different specimens, not {self.pair!r}.")
        first, second = (position(self._source.index, name) for name in self.pair)
        return first, second

    def _keep_pair(self, rows: tuple[int, int]) -> None:
        self._rows, self.pair, self._selected = rows, self._names_of(rows), [[row] for row in rows]
