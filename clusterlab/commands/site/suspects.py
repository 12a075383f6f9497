"""Noticing a cell that looks like a solution, although nothing marks which part to hide."""

import re

from clusterlab.commands.site.solutions import SECRETS, Cell

TAG_WORDS = re.compile(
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


def sign_of_a_solution(cell: Cell) -> str:
    """What makes the cell look like one, in words. It is empty if nothing does."""
    for tag in cell["metadata"].get("tags", ()):
        if any(map(TAG_WORDS.fullmatch, re.findall(r"[A-Z]?[a-z]+|[A-Z]+", tag))):
            return f"the tag `{tag}`"
    if marker := MARKER.search(cell["source"]):
        return f"the marker {marker[0]!r}"

    source = BEFORE_A_GAP.sub(
        "", cell["source"]
    )  # "Answer:" and then three dots gives nothing away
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
