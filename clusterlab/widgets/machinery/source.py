"""A widget's data: measurements, with any text columns kept aside as known groups."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clusterlab.errors import InputError, check_size
from clusterlab.plots.panels import Known
from clusterlab.prose.words import labels, listing
from clusterlab.tables.distances import Distances
from clusterlab.tables.gower import ranked
from clusterlab.tables.groups import matched
from clusterlab.tables.metrics import as_metric
from clusterlab.tables.observations import (
    Observations,
    as_frame,
    as_observations,
    bare,
    is_text,
    plain,
)
from clusterlab.widgets.machinery.controls import Control, menu

MOST_KNOWN = 12  # kinds that shapes can tell apart


def known_name(known: Any) -> Any:
    return str(known.name or "known") if isinstance(known, pd.Series) else known


class Source:
    def __init__(
        self, data: Any, what: str, limit: int, known: Any = None, code: str = "table"
    ) -> None:
        self.given, self._code = isinstance(data, Distances), code
        self._data = data if isinstance(data, Distances | Observations) else as_frame(data).copy()
        check_size(what, len(self._data), limit)
        self.index = self._data.index if isinstance(self._data, pd.DataFrame) else self._data.names
        self.names = labels(self.index)
        columns = list(bare(self._data).items()) if isinstance(self._data, pd.DataFrame) else []
        self._text = {
            plain(name): c
            for name, c in columns
            if (known is not None and name == known_name(known)) or is_text(c)
        }
        if isinstance(known, pd.Series):
            self._text[known_name(known)] = matched(known, self.index)
        self._known = known_name(known)
        self.groupings = {
            str(name): column
            for name, column in self._text.items()
            if column.nunique(dropna=False) <= min(MOST_KNOWN, len(column) - 1)
        }

    @property
    def frame(self) -> pd.DataFrame:
        if isinstance(self._data, Distances):
            raise InputError("This needs the table of measurements, not their distances.")
        return self._data.to_frame() if isinstance(self._data, Observations) else self._data

    @cached_property
    def observations(self) -> Observations:
        return (
            self._data
            if isinstance(self._data, Observations)
            else as_observations(self._without(None))
        )

    def measurable(self, metric: object) -> Any:
        """What this metric measures. Only Gower's takes text and gaps."""
        if self.given:
            return self._data
        return self._without(metric) if as_metric(metric).mixed else self.observations

    def _aside(self, metric: object) -> list[Any]:
        """Under Gower: the known groups, and text that never repeats."""
        gower = as_metric(metric).mixed
        return [
            n
            for n, c in self._text.items()
            if not self.given and n in self.frame
            if not gower
            or n == self._known
            or (c.dropna().is_unique and is_text(ranked(c.to_frame()).iloc[:, 0]))
        ]

    def _without(self, metric: object) -> pd.DataFrame:
        return self.frame.loc[:, ~np.array(self.frame.columns.isin(self._aside(metric)))]

    def expression(self, metric: object = None) -> str:
        """For the line of Python that a widget shows."""
        aside = self._aside(metric)
        return f"{self._code}.drop(columns={aside!r})" if aside else self._code

    def notes(self, metric: object = None) -> list[str]:
        aside = self._aside(metric)
        used = [name for name in self._text if name not in aside]
        return [f"Labels, so not measured: {listing(aside)}."] * bool(aside) + [
            f"Gower's distance compares these labels too: {listing(used)}."
        ] * bool(used)

    def known(self, name: str | None) -> Known | None:
        if name is None:
            return None
        if name not in self.groupings:
            raise InputError(
                f"Known groups come from a text column with at most {MOST_KNOWN} kinds in it, and "
                f"{name!r} is not one. This table has: {listing(self.groupings) or 'none'}."
            )
        codes, kinds = pd.factorize(self.groupings[name], use_na_sentinel=False)
        return Known(["(blank)" if pd.isna(label) else str(label) for label in kinds], codes)

    def known_menu(self, name: str | None) -> list[Control]:
        options: dict[str | None, str] = {None: "None", **{c: c for c in self.groupings}}
        return [menu("known", "Known groups", name, options)] if self.groupings else []
