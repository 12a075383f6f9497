"""The top of the workbench: bringing a table in, and choosing what to cluster."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from clusterlab.errors import Ambiguity, InputError
from clusterlab.prose.words import count
from clusterlab.reading import cells, gaps
from clusterlab.reading.selection import Selection, default_variables, select
from clusterlab.reading.table import table_from
from clusterlab.tables.observations import is_text
from clusterlab.widgets.machinery.base import Scene, Widget, action, setting
from clusterlab.widgets.machinery.controls import Control, button, menu, new_row, toggle
from clusterlab.widgets.machinery.source import MOST_KNOWN

MOST_UPLOADED = 8 * 2**20  # Jupyter drops the connection at 10 MiB
PREVIEW = 4, 12
READING = {"sheet": None, "header": None, "decimal": None, "names": None, "transpose": False}
CHOOSING = {"variables": None, "known": None, "missing": None}
ANSWERS = {
    ",": "A comma is the decimal mark",
    ".": "A point is the decimal mark",
    True: "Headings",
    False: "Values",
}


class Intake(Widget):
    """Hands `on_table` each selection (None while gaps await a choice). If it refuses, the old stays."""

    _file = setting()  # its name and bytes
    sheet, header, decimal, names, transpose = map(setting, READING.values())
    variables, known, missing = map(setting, CHOOSING.values())

    def __init__(self, on_table: Callable[[str, Selection | None], None]) -> None:
        self._on_table = on_table
        self._asked: tuple[Ambiguity, dict[str, Any]] | None = None
        self._shown: dict[str, Any] = {"status": "No table yet. Upload, paste or give a path."}
        self._choices: list[Control] = []
        super().__init__()

    def _compose(self) -> Scene:
        if self._file and self._changed("_file", *READING, *CHOOSING):
            self._read()
        sources = [
            Control(kind="upload", name="upload", label="Upload a file", limits=(0, MOST_UPLOADED)),
            Control(
                kind="paste", name="upload", label="or paste cells here", limits=(0, MOST_UPLOADED)
            ),
            Control(kind="path", name="open_path", label="or type a path, then Enter"),
        ]
        if self._asked:
            answers = enumerate(self._asked[0].answers)
            sheets = self._asked[0].option == "sheet"
            sources += [
                new_row(),
                *(button("answer", str(a) if sheets else ANSWERS[a], i) for i, a in answers),
            ]
        question = self._asked[0].problem if self._asked else ""
        return Scene(controls=[*sources, *self._choices], question=question, **self._shown)

    def _read(self) -> None:
        title, content = self._file
        if self._changed("_file", "sheet", "header", "decimal", "transpose"):
            self.names = self.names if self._changed("names") else None
            for name, default in CHOOSING.items():
                setattr(self, name, getattr(self, name) if self._changed(name) else default)
        grid = cells.read_grid(content, self.sheet)
        options = {"transpose": self.transpose, "header": self.header, "decimal": self.decimal}
        table = table_from(
            grid, self.names, self.variables or (), [self.known] if self.known else (), **options
        )
        offered = [
            name
            for name in table.attrs["headings"]
            if name in table or name in table.attrs["doubted"]
        ]
        wanted = (
            default_variables(table)
            if self.variables is None
            else [v for v in self.variables if v in table]
        )
        selection = select(table, wanted, self.known, self.missing or "leave")
        undecided = bool(selection.gaps) and not self.missing
        self._on_table(title, None if undecided else selection)

        kinds = [
            str(name)
            for name in table
            if table[name].nunique(dropna=False) <= min(MOST_KNOWN, len(table) - 1)
        ]
        name_options = {None: f"Automatic ({table.index.name or 'first or none'})", False: "None"}
        before = table[[name for name in wanted if name != self.known]]
        self._choices = [
            new_row(),
            *(
                [menu("sheet", "Sheet", grid.sheet, {s: s for s in grid.sheets})]
                if len(grid.sheets) > 1
                else []
            ),
            menu(
                "names", "Names", self.names, name_options | {h: h for h in table.attrs["headings"]}
            ),
            menu(
                "known",
                "Known groups",
                self.known,
                dict([(None, "None"), *((k, k) for k in kinds)]),
            ),
            *(
                [
                    menu(
                        "missing",
                        "Missing values",
                        self.missing,
                        dict([(None, "Choose…"), *gaps.options(before).items()]),
                    )
                ]
                if before.select_dtypes("number").isna().any().any()
                else []
            ),
            toggle("transpose", "Specimens are in columns", self.transpose),
            new_row(),
            Control(
                kind="ticks",
                name="variables",
                label="Variables",
                value=wanted,
                options=[(n, n) for n in offered if n != self.known],
            ),
        ]
        used = selection.measured(mixed=False).shape[1]
        self._shown = {
            "status": f"{title}: {count(len(selection.variables), 'specimen')}, {count(used, 'measurement')}",
            "explanation": [*selection.notes, selection.gaps or selection.settled],
            "prompt": "To go on, choose what to do under Missing values." * undecided,
            "table": _preview(table),
        }

    def load(self, title: str, content: bytes, **answers: Any) -> None:
        """A file that cannot be read leaves the last one in place."""
        self._attempt({**READING, **CHOOSING, "_file": (title, content), **answers})

    def operate(self, name: str, *values: Any) -> None:
        if name in READING:  # reading another way may raise a new question
            name, values = "reread", (name, *values)
        super().operate(name, *values)

    @action
    def reread(self, option: str, value: Any) -> None:
        self._attempt({option: value})

    def _attempt(self, settings: dict[str, Any]) -> None:
        self._asked = None
        try:
            self._update(**settings)
        except Ambiguity as question:
            self._asked = question, settings
            self._refresh()

    @action
    def answer(self, index: int) -> None:
        if self._asked:
            question, settings = self._asked
            self._attempt({**settings, question.option: question.answers[index]})

    @action
    def upload(self, title: str, content: bytes) -> None:
        self.load(title, content)

    @action
    def open_path(self, path: str) -> None:
        if not (path := path.strip().strip("\"'")):
            raise InputError("Type the path of a file, such as shells.csv.")
        self.load(Path(path).name, cells.load(path))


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
