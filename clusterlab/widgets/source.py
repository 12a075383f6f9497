"""A widget's data: measurements, with any text columns kept aside as known groups."""

from typing import Any

import numpy as np
import pandas as pd

from clusterlab.core.distances import Distances
from clusterlab.core.errors import InputError, check_size
from clusterlab.core.observations import Observations, as_frame, as_observations, is_text, plain
from clusterlab.core.words import labels, listing
from clusterlab.plots.panels import Known
from clusterlab.widgets.controls import Control, menu

MOST_KNOWN = 12  # kinds that shapes can tell apart


class Source:
    def __init__(self, data: Any, what: str, limit: int, known: str | None = None) -> None:
        self.text = pd.DataFrame()
        self.expression = "table"  # for the line of Python that a widget shows
        if not isinstance(data, Distances | Observations):
            frame = as_frame(data)
            text = np.array([name == known or is_text(column) for name, column in frame.items()])
            self.text, data = frame.loc[:, text], as_observations(frame.loc[:, ~text])
            if text.any():
                self.expression = f"table.drop(columns={[plain(name) for name in self.text]!r})"
        check_size(what, len(data), limit)
        self.data: Distances | Observations = data
        self.names = labels(data.names)
        self.groupings = {
            str(name): column
            for name, column in self.text.items()
            if column.nunique(dropna=False) <= min(MOST_KNOWN, len(column) - 1)
        }

    @property
    def observations(self) -> Observations:
        if isinstance(self.data, Distances):
            raise InputError("This needs the table of measurements, not their distances.")
        return self.data

    @property
    def notes(self) -> list[str]:
        return [f"Labels, so not measured: {listing(self.text)}."] if self.text.shape[1] else []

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
        options: dict[str | None, str] = {
            None: "None",
            **{column: column for column in self.groupings},
        }
        return [menu("known", "Known groups", name, options)] if self.groupings else []
