"""Telling the learner what was decided about their file."""

from clusterlab.prose.words import listing
from clusterlab.reading.layout import quoted
from clusterlab.reading.reading import EMPTY, Reading
from clusterlab.reading.stages import plain_text


class TextNote(str):
    """It names the columns of labels, which later choices can make fewer."""


class HiddenNote(str):
    """It is about what a workbook hides, which an option brings back."""


def text_note(headings: list[str]) -> TextNote:
    return TextNote(f"Read as text, which only Gower's distance can use: {listing(headings, 12)}.")


def _on_capitals(reading: Reading) -> list[str]:
    """Exposed beside exposed is a slip, but AA beside aa is not. Only the learner can tell."""
    notes = []
    for j in (j for j, (role, _) in enumerate(reading.roles) if role == "label"):
        spellings: dict[str, list[str]] = {}
        for label in dict.fromkeys(map(plain_text, reading.cells(j))):
            spellings.setdefault(label.casefold(), []).append(repr(label))
        if alike := next((each for each in spellings.values() if len(each) > 1), None):
            notes.append(
                f"In {reading.headings[j]!r}, {listing(alike)} differ only in capitals, and count as "
                "different labels. If they are the same, correct the file."
            )
    return notes


def decisions(reading: Reading, unnamed: list[int]) -> list[str]:
    grid, layout = reading.grid, reading.layout
    notes: list[str] = [reading.meaning.sentence]
    if len(grid.sheets) > 1:
        notes.append(f"Read the sheet {grid.sheet!r}, of {listing(grid.sheets)}.")
    if grid.guessed:
        cells = (cell for row in grid.rows.values() for cell in row if not str(cell).isascii())
        guess = f"The encoding was guessed to be {grid.guessed}, which gives {next(cells, '')!r}."
        notes.append(f"{guess} If that is wrong, choose another.")
    if grid.hidden and not reading.options.hidden:
        notes.append(HiddenNote(f"Left out, as the sheet hides them: {grid.hidden}."))
    notes += layout.notes + reading.notes
    for why in dict.fromkeys(reading.aside.values()):
        lines = [line for line, reason in reading.aside.items() if reason == why]
        notes.append(f"Set aside, as {why}: {quoted(layout.rows, lines)}.")
    by_role: dict[tuple[str, str], list[str]] = {}
    for j, (role, why) in enumerate(reading.roles):
        if layout.header[j] or why != EMPTY:
            by_role.setdefault((role, why), []).append(reading.headings[j])
    for (role, why), headings in by_role.items():
        if role == "label":
            notes.append(text_note(headings))
        elif role == "name" and why:
            notes.append(f"{headings[0]!r} gives the names, and is not measured.")
        elif role == "depth":
            notes.append(f"{headings[0]!r} places the levels, and is not measured.")
        elif role == "ignored":
            which = listing(map(repr, headings), 12)
            notes.append(f"Not measured, as {why or 'you chose'}: {which}.")
    notes += _on_capitals(reading)
    if unnamed:
        which = listing(f"line {line}" for line in unnamed)
        notes.append(f"Kept as specimens, though they have no name: {which}.")
    if reading.options.names is None and reading.named is None:
        notes.append("No column names the specimens, so they are numbered.")
    return notes
