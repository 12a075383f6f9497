"""Choosing the column that names the specimens."""

from collections.abc import Sequence

from clusterlab.reading.cells import Cell, as_text
from clusterlab.reading.headings import is_identifier


def name_column(
    header: list[str],
    columns: list[Sequence[Cell]],
    text: list[int],
    codes: list[int],
    spoken_for: set[int],
) -> int | None:
    """The column that names the specimens, if any does. `codes` are identifiers and depths."""
    named = [j for j, heading in enumerate(header) if is_identifier(heading) and (heading or not j)]
    named = [j for j in named if j in text or j in codes or not j]
    variety = {j: len(set(columns[j]) - {""}) / len(columns[j]) for j in {*named, *text, *codes}}
    distinct = [j for j in named if not _counts_up(columns[j])]
    choices = [
        *(j for j in distinct if variety[j] == 1),
        *(j for j in text if not j and variety[j] > 0.5),
        *(j for j in distinct if variety[j] > 0.5),
        *(j for j in [*text, *named, *sorted(codes)[:1]] if variety[j] == 1),
    ]
    free = [j for j in choices if j not in spoken_for]
    return free[0] if free and len(header) > 1 else None


def _counts_up(cells: Sequence[Cell]) -> bool:
    first = as_text(cells[0])
    if not first.isdecimal():
        return False
    return all(as_text(cell) == str(number) for number, cell in enumerate(cells, int(first)))
