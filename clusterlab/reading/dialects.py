"""Programs whose files say what each column is: mothur, PAST, Qualtrics and Orange."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from clusterlab.reading.cells import Rows

MOTHUR = {"label": "ignored", "Group": "label", "numOtus": "ignored"}
PAST_LABELS = ("Group", "Nominal", "String")
# The columns that Qualtrics adds to the answers, besides ResponseId.
QUALTRICS = {
    *("StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)"),
    *("Finished", "RecordedDate", "RecipientLastName", "RecipientFirstName", "RecipientEmail"),
    *("ExternalReference", "LocationLatitude", "LocationLongitude", "DistributionChannel"),
    "UserLanguage",
}
QUALTRICS_NO_ID = re.compile(r"(?i).*(response ?id|importid| )")  # a real ID is one word
ORANGE_TYPES = dict.fromkeys(["c", "continuous"], "measurement")
ORANGE_TYPES |= dict.fromkeys(["d", "discrete", "s", "string", "t", "time"], "label")
ORANGE_FLAGS = {"": "", "class": "label", "c": "label"}
ORANGE_FLAGS |= dict.fromkeys(["meta", "m", "ignore", "i", "weight", "w"], "ignored")


@dataclass(frozen=True)
class Dialect:
    rows: Rows
    program: str = ""
    roles: dict[int, str] = field(default_factory=dict)  # by each column's place
    descriptions: Sequence[int] = ()  # the lines that only describe the columns


def dialect_of(rows: Rows) -> Dialect:
    lines = list(islice(rows, 3))
    if len(lines) == 3:
        for recognize in (_mothur, _past, _qualtrics, _orange):
            if dialect := recognize(rows, lines):
                return dialect
    return Dialect(rows)


def _mothur(rows: Rows, lines: list[int]) -> Dialect | None:
    if list(rows[lines[0]][:3]) != list(MOTHUR):
        return None
    return Dialect(rows, "mothur", dict(enumerate(MOTHUR.values())))


def _past(rows: Rows, lines: list[int]) -> Dialect | None:
    """The first line has the types. Every other starts with a colour and a symbol."""
    types = rows[lines[0]]
    if types[0] != ":" or len(types) <= 3:
        return None
    roles = {j: "label" for j, kind in enumerate(types[2:]) if kind in PAST_LABELS}
    table = {line: row[2:] for line, row in rows.items()}
    return Dialect(table, "PAST", roles, lines[:1])


def _qualtrics(rows: Rows, lines: list[int]) -> Dialect | None:
    """Under the headings come the questions in words, and then Qualtrics' codes for them."""
    headings = rows[lines[0]]
    roles = {j: "ignored" for j, heading in enumerate(headings) if heading in QUALTRICS}
    if "ResponseId" not in headings or not roles:
        return None
    ids = {line: str(rows[line][headings.index("ResponseId")]) for line in lines[1:]}
    descriptions = [line for line, cell in ids.items() if QUALTRICS_NO_ID.match(cell)]
    return Dialect(rows, "Qualtrics", roles, descriptions)


def _orange(rows: Rows, lines: list[int]) -> Dialect | None:
    """Under the headings come the types, and then the flags."""
    types, flags = rows[lines[1]], rows[lines[2]]
    # A discrete column may list its values in place of its type.
    roles = [ORANGE_TYPES.get(str(cell), "label" if " " in str(cell) else "") for cell in types]
    if not all(roles) or not ("measurement" in roles or set(types) <= set(ORANGE_TYPES)):
        return None
    if set(flags) <= set(ORANGE_FLAGS):
        roles = [ORANGE_FLAGS[str(flag)] or role for flag, role in zip(flags, roles, strict=True)]
        return Dialect(rows, "Orange", dict(enumerate(roles)), lines[1:])
    flags_are_blank = lines[2] > lines[1] + 1
    if flags_are_blank:
        return Dialect(rows, "Orange", dict(enumerate(roles)), lines[1:2])
    return None
