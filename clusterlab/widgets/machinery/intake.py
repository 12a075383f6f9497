"""The top of the workbench: a file, how to read it, and what in it to cluster."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from clusterlab.prose.words import count, printable
from clusterlab.reading import cells, gaps
from clusterlab.reading.cells import Grid
from clusterlab.reading.selection import Selection, default_variables, select
from clusterlab.reading.table import table_from
from clusterlab.tables.observations import bare, is_text
from clusterlab.widgets.machinery.scene import Control, Scene, menu, new_row, toggle
from clusterlab.widgets.machinery.source import MOST_KNOWN

PREVIEW = 4, 12
READING = ("sheet", "header", "decimal", "transpose")  # these change what the columns are
CHOOSING = ("names", "variables", "known", "missing")


@dataclass(frozen=True, eq=False, repr=False)
class Intake:
    title: str
    content: bytes
    path: Path | None = None
    sheet: str | None = None
    header: bool | None = None
    decimal: str | None = None
    transpose: bool = False
    names: str | bool | None = None
    variables: Sequence[str] | None = None
    known: str | None = None
    missing: str | None = None

    def set(self, option: str, value: Any) -> "Intake":
        forgotten: dict[str, Any] = dict.fromkeys(CHOOSING if option in READING else ())
        return replace(self, **forgotten, **{option: value})

    @cached_property
    def grid(self) -> Grid:
        return cells.read_grid(self.content, self.sheet)

    @cached_property
    def table(self) -> pd.DataFrame:
        keep, labels = self.variables or (), [self.known] if self.known else []
        return table_from(
            self.grid, self.names, keep, labels, self.transpose, self.header, self.decimal
        )

    @cached_property
    def wanted(self) -> list[str]:
        if self.variables is None:
            return default_variables(self.table)
        return [name for name in self.variables if name in self.table]

    @cached_property
    def selection(self) -> Selection:
        return select(self.table, self.wanted, self.known, self.missing or "leave")

    @property
    def undecided(self) -> bool:
        return bool(self.selection.gaps) and not self.missing

    @cached_property
    def scene(self) -> Scene:
        table, selection = self.table, self.selection
        used = count(selection.measured(mixed=False).shape[1], "measurement")
        return Scene(
            controls=self._controls(),
            status=f"{printable(self.title)}: {count(len(selection.variables), 'specimen')}, {used}",
            explanation=[*selection.notes, selection.gaps or selection.settled],
            prompt="To go on, choose what to do under Missing values." * self.undecided,
            table=_preview(table),
        )

    def _controls(self) -> list[Control]:
        table, attrs, sheets = bare(self.table), self.table.attrs, self.grid.sheets
        kinds = [
            n for n in table if table[n].nunique(dropna=False) <= min(MOST_KNOWN, len(table) - 1)
        ]
        names = {None: f"Automatic ({table.index.name or 'first or none'})", False: "None"}
        controls = [
            new_row(),
            *[menu("sheet", "Sheet", self.grid.sheet, {s: s for s in sheets})] * (len(sheets) > 1),
            menu("names", "Names", self.names, names | {h: h for h in attrs["headings"]}),
            menu("known", "Known groups", self.known, {None: "None"} | {k: str(k) for k in kinds}),
        ]
        chosen = table[[name for name in self.wanted if name != self.known]]
        if chosen.select_dtypes("number").isna().any().any():
            controls.append(
                menu(
                    "missing",
                    "Missing values",
                    self.missing,
                    {None: "Choose…"} | gaps.options(chosen),
                )
            )
        offered = [
            (n, n)
            for n in attrs["headings"]
            if (n in table or n in attrs["doubted"]) and n != self.known
        ]
        ticks = Control(
            kind="ticks", name="variables", label="Variables", value=self.wanted, options=offered
        )
        return [
            *controls,
            toggle("transpose", "Specimens are in columns", self.transpose),
            new_row(),
            ticks,
        ]


def _preview(table: pd.DataFrame) -> list[list[str]]:
    part = table.iloc[: PREVIEW[0], : PREVIEW[1]]
    more = ["…"] * (table.shape[1] > PREVIEW[1])
    header = [
        str(table.index.name or "name"),
        *(f"{n} (text)" if is_text(table[n]) else str(n) for n in part),
        *more,
    ]
    rows = [
        ["missing" if pd.isna(cell) else cells.as_text(cell) for cell in row] + more
        for row in part.itertuples()
    ]
    return [header, *rows]
