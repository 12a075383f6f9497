"""Orange and PAST say what each column is, in rows of their own."""

from itertools import islice

from clusterlab.reading.cells import Cell

ORANGE_TYPES = {"c": "measurement", "d": "label", "s": "label", "t": "label"}
ORANGE_TYPES |= {
    "continuous": "measurement",
    "discrete": "label",
    "string": "label",
    "time": "label",
}
ORANGE_FLAGS = {"": "", "class": "label", "c": "label", "meta": "ignored", "m": "ignored"}
ORANGE_FLAGS |= dict.fromkeys(["ignore", "i", "weight", "w"], "ignored")
PAST_LABELS = ("Group", "Nominal", "String")


def without_declarations(
    rows: dict[int, list[Cell]],
) -> tuple[dict[int, list[Cell]], dict[int, str], list[str]]:
    """The other rows, the role declared for each column, and a note."""
    lines = list(islice(rows, 3))
    if len(lines) < 3:
        return rows, {}, []
    first, second, third = (rows[line] for line in lines)
    if first[0] == ":" and len(first) > 3:  # then each row starts with its colour and symbol
        roles = {j: "label" for j, kind in enumerate(first[2:]) if kind in PAST_LABELS}
        return (
            {line: row[2:] for line, row in rows.items() if line != lines[0]},
            roles,
            ["Read as a PAST file."],
        )
    # A discrete column may list its values in place of its type.
    types = [ORANGE_TYPES.get(str(cell), "label" if " " in str(cell) else "") for cell in second]
    if not (
        all(types) and ("c" in second or "continuous" in second or set(second) <= set(ORANGE_TYPES))
    ):
        return rows, {}, []
    flagged = set(third) <= set(ORANGE_FLAGS)
    if (
        not flagged and lines[2] == lines[1] + 1
    ):  # with no flags, their row is still there, but blank
        return rows, {}, []
    roles = {j: (flagged and ORANGE_FLAGS[str(third[j])]) or kind for j, kind in enumerate(types)}
    gone = lines[1 : 2 + flagged]
    return (
        {line: row for line, row in rows.items() if line not in gone},
        roles,
        ["Read as an Orange file."],
    )
