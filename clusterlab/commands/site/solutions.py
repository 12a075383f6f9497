"""Finding the solutions in a teacher's cells.

There are three kinds: those that are marked in the ways of nbgrader, Otter and Jupyter Book,
cells that only look like solutions, and the code that gives an Exercise its answer.
"""

import ast
import re

from clusterlab.course.notebooks import Cell, without_magics
from clusterlab.errors import InputError

HIDING_TAG = re.compile(
    r"(solutions?|answers?|hidden|remove[-_]cell|remove[-_]input)", re.IGNORECASE
)
SECRETS = r"(?:SOLUTION|HIDDEN TESTS|MARK SCHEME)"
BEGIN = re.compile(rf"^([ \t]*)\W*BEGIN[ _-]{SECRETS}\b", re.IGNORECASE)
END = re.compile(rf"^\W*END[ _-]{SECRETS}\b", re.IGNORECASE)
ONE_LINE = re.compile(r"^([ \t]*)[^\s#].*#\s*SOLUTION(?: NO PROMPT)?\s*$", re.IGNORECASE)
SOLUTION_COMMENT = re.compile(r"^#+ *(SOLUTION|ANSWER)S?\W*$", re.IGNORECASE | re.MULTILINE)
PUBLISH = "publish"  # the tag by which a teacher says that a cell is meant to be shown
HOW_TO_HIDE = (
    "Put BEGIN SOLUTION and END SOLUTION on lines of their own in one cell, "
    "or give the cell the tag `solution`."
)

# Signs of a solution that nobody has marked.
SUSPECT_TAG_WORDS = re.compile(
    r"solutions?|soln?|answers?|ans|hide|hidden|remove|secret|private|teachers?|instructors?",
    re.IGNORECASE,
)
MARKER = re.compile(rf"\b(BEGIN|END)[ _-]{SECRETS}\b|<solution>|%load \S*sol\S*", re.IGNORECASE)

# The parts of a label such as "Exercise 2: model answer" or "Solution to question 3b".
WORD = r"(?:solutions?|answers?|soln?|ans|mark(?:ing)?\ scheme|hidden\ tests)"
TASK = r"(?:exercises?|ex|questions?|q|problems?|tasks?|parts?|week|lab|homework|challenge)"
NUMBER = r"(?:\d[\d.]*[a-z]?|[a-z]|[ivx]+)\b"
EDGE = r"(?:starts?|begins?|ends?)"
KIND = r"""(?:the|an?|my|our|one|model|sample|example|worked|suggested|possible|reference|correct
    |full|final|official|expected|alternative|teacher(?:'s)?|instructor(?:'s)?|here\ is)"""
NAME = rf"""
    (?:{TASK}\W*{NUMBER}\W*)?
    (?:{EDGE}\ (?:of\ )?)?
    (?:{KIND}\ )*
    {WORD}
    (?:\ (?:key|code|cell|below|{EDGE}(?:\ here)?))?
    (?:\ (?:to|for|of)(?:\ the)?(?:\ {TASK})?|\W*{TASK}(?=\W*\d)(?<!answer\ question))?
    (?:[\ \#.-]*{NUMBER})?
"""
FLAGS = re.IGNORECASE | re.VERBOSE
LABEL = re.compile(rf"{NAME}(?:[^\w?]*$|\s*[:=(}}\]–—]|\.\s|\s-)", FLAGS)
# These would be ordinary words in a paragraph, but not in a heading or a comment.
TITLE = re.compile(
    rf"""{NAME}\ (?:is|are)\b
    | (?:{KIND}\ )*solution\ (?:using|with|via|by|to|for)\b
    | .*(?:[:(\[–—]|\ -)\s*(?:{KIND}\ )*{WORD}[^\w?]*$""",
    FLAGS,
)

FOLDED = re.compile(r"<details\b.*?</details>", re.IGNORECASE | re.DOTALL)
COMMENT = re.compile(r"""(?:#|^\s*(?:"{3}|'{3})).*""", re.MULTILINE)
BEFORE_A_GAP = re.compile(r"^[\W_]*\w+[\W_]*\n\s*\.\.\.$", re.MULTILINE)
HEADING = re.compile(r"\s*(#|<h\d|\*\*.*\*\*\s*$)", re.IGNORECASE)
BOLD_START = re.compile(r"^\s*(\*\*|__|<b>|<strong>)(.+?)(\*\*|__|</b>|</strong>)")
MARKUP = re.compile(r"</?\w[^>]*>|\{admonition\}|@title|[*`]")
ORNAMENT = re.compile(r"^[^\w|]*(?:(?:\d[\d.]*|[a-z][.)])\W+)?")  # a bar starts a table's row


def mark_of_a_solution(cell: Cell) -> str:
    """What marks the whole cell as one, in words. It is empty if nothing does."""
    metadata, source = cell["metadata"], cell["source"]
    tags = metadata.get("tags", ())
    for tag in tags:
        if HIDING_TAG.fullmatch(tag.strip()):
            return f"it has the tag `{tag}`"
    has_region = any(map(BEGIN.match, source.split("\n")))
    if metadata.get("nbgrader", {}).get("solution") and not has_region:
        return "it is one of nbgrader's solution cells"
    heading = SOLUTION_COMMENT.match(source.lstrip())
    if heading and cell["cell_type"] == "code" and PUBLISH not in tags:
        return f"it starts with {heading[0].splitlines()[0]!r}"
    return ""


def without_marked_lines(source: str, place: str) -> str:
    """Each marked part becomes three dots. `place` names the cell, if its markers do not match."""
    kept, is_inside = [], False
    for line in source.split("\n"):
        if is_inside:
            is_inside = not END.match(line)
        elif END.match(line):
            raise InputError(f"{place} ends a solution that it did not begin. {HOW_TO_HIDE}")
        elif marked := BEGIN.match(line) or ONE_LINE.match(line):
            kept.append(f"{marked[1]}...")
            is_inside = marked.re is BEGIN
        else:
            kept.append(line)
    if is_inside:
        raise InputError(f"{place} begins a solution, but does not end it. {HOW_TO_HIDE}")
    return "\n".join(kept)


def sign_of_a_solution(cell: Cell) -> str:
    """What makes the cell look like one, in words. It is empty if nothing does."""
    for tag in cell["metadata"].get("tags", ()):
        if any(map(SUSPECT_TAG_WORDS.fullmatch, re.findall(r"[A-Z]?[a-z]+|[A-Z]+", tag))):
            return f"the tag `{tag}`"
    if marker := MARKER.search(cell["source"]):
        return f"the marker {marker[0]!r}"

    # "Answer:" and then three dots gives nothing away.
    source = BEFORE_A_GAP.sub("", cell["source"])
    if cell["cell_type"] == "code":
        lines = [line for line in COMMENT.findall(source) if _is_title(line)]
    else:
        shown = FOLDED.sub("", source).replace("<!--", "\n# ")
        lines = [line for line in shown.split("\n") if _is_label(line)]
    return f"the line {lines[0].strip()[:60]!r}" if lines else ""


def _is_title(line: str) -> bool:
    words = _words(line)
    return bool(LABEL.match(words) or TITLE.match(words))


def _is_label(line: str) -> bool:
    if HEADING.match(line):
        return _is_title(line)
    if (bold := BOLD_START.match(line)) and LABEL.match(_words(bold[2])):
        return True
    ends_a_sentence = line[:1].islower() and ":" not in line
    return not ends_a_sentence and bool(LABEL.match(_words(line)))


def _words(line: str) -> str:
    plain = MARKUP.sub("", line).replace("_", " ")
    return ORNAMENT.sub("", " ".join(plain.split()))


def without_answers(sources: list[str]) -> list[str]:
    """Each cell, less any statement that makes an Exercise or that only serves one."""
    parsed = [_statements(source) for source in sources]
    hidden = _serving_exercises([each for cell in parsed for each in cell or ()])
    shown = []
    for source, statements in zip(sources, parsed, strict=True):
        if statements is None:  # it is not Python, so nothing shows which part to hide
            shown.append("" if "Exercise" in source else source)
        else:
            shown.append(_without(source, hidden.intersection(statements)))
    return shown


def typed_names(source: str) -> set[str]:
    """Those that a cell gives a value to, with nothing left to fill in."""
    statements = _statements(source) or ()
    return {name for each in statements if not _is_stub(each) for name in _made(each)}


def checked_names(source: str) -> set[str]:
    """Those that a cell passes to `check` as its answer, alone or in a tuple."""
    calls = [call for each in _statements(source) or () for call in _calls_in(each, {"check"})]
    answers = [each for call in calls for each in call.args[1:]]
    answers += [each.value for call in calls for each in call.keywords if each.arg == "answer"]
    parts = [part for answer in answers for part in getattr(answer, "elts", [answer])]
    return {each.id for each in parts if isinstance(each, ast.Name)}


def _is_stub(statement: ast.stmt) -> bool:
    return any(getattr(each, "value", None) is ... for each in ast.walk(statement))


def _name_of(function: ast.expr) -> str:
    return getattr(function, "id", getattr(function, "attr", ""))


def _statements(source: str) -> list[ast.stmt] | None:
    try:
        return ast.parse(without_magics(source)).body
    except SyntaxError:
        return None


def _serving_exercises(statements: list[ast.stmt]) -> set[ast.stmt]:
    makers = {"Exercise"} | {
        each.asname
        for statement in statements
        for each in ast.walk(statement)
        if isinstance(each, ast.alias) and each.name == "Exercise" and each.asname
    }
    hidden = {each for each in statements if _calls_in(each, makers)}
    while True:
        for_answers = {name for each in hidden for name in _used(each)}
        for_learners = {
            name for each in statements if each not in hidden for name in _used(each) - _made(each)
        }
        serving = {each for each in statements if _made(each) & (for_answers - for_learners)}
        if serving <= hidden:
            return hidden
        hidden |= serving


def _calls_in(statement: ast.stmt, names: set[str]) -> list[ast.Call]:
    calls = (each for each in ast.walk(statement) if isinstance(each, ast.Call))
    return [call for call in calls if _name_of(call.func) in names]


def _names(statement: ast.stmt, context: type[ast.expr_context]) -> set[str]:
    names = (each for each in ast.walk(statement) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


def _used(statement: ast.stmt) -> set[str]:
    return _names(statement, ast.Load)


def _made(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if _is_stub(statement) or not isinstance(statement, ast.Assign | ast.AnnAssign):
        return set()
    return _names(statement, ast.Store)


def _without(source: str, hidden: set[ast.stmt]) -> str:
    gone = {line for each in hidden for line in range(each.lineno, (each.end_lineno or 0) + 1)}
    return "\n".join(
        text for line, text in enumerate(source.split("\n"), 1) if line not in gone
    ).strip()
