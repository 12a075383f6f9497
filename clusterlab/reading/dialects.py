"""Orange, PAST and mothur say what each column is."""

from itertools import islice

from clusterlab.reading.cells import Rows

ORANGE_TYPES = dict.fromkeys(["c", "continuous"], "measurement")
ORANGE_TYPES |= dict.fromkeys(["d", "discrete", "s", "string", "t", "time"], "label")
ORANGE_FLAGS = {"": "", "class": "label", "c": "label"}
ORANGE_FLAGS |= dict.fromkeys(["meta", "m", "ignore", "i", "weight", "w"], "ignored")
PAST_LABELS = ("Group", "Nominal", "String")
MOTHUR = {"label": "ignored", "Group": "label", "numOtus": "ignored"}


def without_declarations(rows: Rows) -> tuple[Rows, dict[int, str], list[str]]:
    """The other rows, the role declared for each column, and a note."""
    lines = list(islice(rows, 3))
    if len(lines) < 3:
        return rows, {}, []
    first, second, third = (rows[line] for line in lines)
    if first[:3] == list(MOTHUR):
        return rows, dict(enumerate(MOTHUR.values())), ["Read as a mothur file."]
    if first[0] == ":" and len(first) > 3:  # then each row starts with its colour and symbol
        roles = {j: "label" for j, kind in enumerate(first[2:]) if kind in PAST_LABELS}
        rest = {line: row[2:] for line, row in rows.items() if line != lines[0]}
        return rest, roles, ["Read as a PAST file."]
    # A discrete column may list its values in place of its type.
    types = [ORANGE_TYPES.get(str(cell), "label" if " " in str(cell) else "") for cell in second]
    typed = all(types) and ("measurement" in types or set(second) <= set(ORANGE_TYPES))
    flagged = set(third) <= set(ORANGE_FLAGS)
    blank_flags = lines[2] > lines[1] + 1  # with no flags, their row is still there
    if not (typed and (flagged or blank_flags)):
        return rows, {}, []
    roles = {j: (flagged and ORANGE_FLAGS[str(third[j])]) or kind for j, kind in enumerate(types)}
    rest = {line: row for line, row in rows.items() if line not in lines[1 : 2 + flagged]}
    return rest, roles, ["Read as an Orange file."]
