"""Answers as they were typed. They are read from the text of a cell, which is never run."""

import ast
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from IPython.core.getipython import get_ipython

from clusterlab.course.feedback import Feedback
from clusterlab.course.multiple_choice import WAITING, WRONG
from clusterlab.course.notebooks import without_magics
from clusterlab.errors import InputError, unknown
from clusterlab.evidence import KINDS

LONGEST_CELL = 20_000  # characters. Python's parser is not safe from much more
ANSWERING = re.compile(r"\banswer\(\s*(\w+)\s*=")
ASSIGNING = re.compile(r"(?m)^(\w+)[\w, ]*=")
QUOTED_NUMBER = re.compile(r"\s*(-?\d{0,15}[.,]?\d{1,30})\s*(mm)?\s*")
RECEIVED = "#0072b2"  # not the green of a right answer


@dataclass(frozen=True)
class Unread:
    """Code, where a value should have been typed."""

    text: str


def typed_in(cell: str, assigned: bool = False) -> dict[str, object]:
    """What `answer(name=value)` gives in this cell or, if `assigned`, what `name = value` does."""
    code = _parsed(cell)
    if code is None:
        start = cell[:LONGEST_CELL]
        names = (ASSIGNING if assigned else ANSWERING).findall(start)
        return dict.fromkeys(names, Unread(start))
    pairs = _assignments(code) if assigned else _answers(code)
    return {name: _value(node, cell) for name, node in pairs}


def _parsed(cell: str) -> ast.Module | None:
    if len(cell) > LONGEST_CELL:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(without_magics(cell))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _answers(code: ast.Module) -> list[tuple[str, ast.AST]]:
    calls = [
        each
        for each in ast.walk(code)
        if isinstance(each, ast.Call) and getattr(each.func, "id", "") == "answer"
    ]
    return [(each.arg, each.value) for call in calls for each in call.keywords if each.arg]


def _assignments(code: ast.Module) -> list[tuple[str, ast.AST]]:
    pairs: list[tuple[ast.expr, ast.AST]] = []
    for statement in code.body:
        if isinstance(statement, ast.FunctionDef):
            pairs.append((ast.Name(statement.name), statement))
        elif isinstance(statement, ast.Assign):
            target, value = statement.targets[0], statement.value
            names = getattr(target, "elts", [target])
            spread = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
            values = getattr(value, "elts", []) if spread else [value] * len(names)
            pairs += zip(names, values, strict=False)
    return [(target.id, value) for target, value in pairs if isinstance(target, ast.Name)]


def _value(node: ast.AST, cell: str) -> object:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError, MemoryError):
        return Unread(cell)


def as_name(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError('Type one name, in quotes, such as "B12".')
    return value.strip().casefold()


def as_number(value: object) -> float:
    if isinstance(value, str) and (typed := QUOTED_NUMBER.fullmatch(value)):
        return float(typed[1].replace(",", "."))
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15:
        return float(value)
    raise InputError("Type one number, with a point for its decimals, such as 12.34.")


def as_conclusion(value: object) -> str:
    """Such as "gradient" or "3 clusters". Older keys and notebooks say "3 groups"."""
    words = str(value).strip().casefold().replace("_", " ").replace("group", "cluster")
    found = re.fullmatch(r"(\d{1,3})(?: *clusters?)?|clusters?,? *(\d{1,3})", words)
    if found and (k := int(found[1] or found[2])) > 1:
        return f"{k} clusters"
    others = [kind.replace("_", " ") for kind in KINDS if kind != "groups"]
    if value is None or words not in others:
        raise InputError(
            f"Type one of {', '.join(map(repr, others))}, "
            'or a number of clusters above 1, such as "4 clusters".'
        )
    return words


Form = Callable[[object], object]  # puts an answer as it is compared, or refuses it
FORMS: dict[str, Form] = {
    "not_measured": as_name,
    "mistyped": as_name,
    "height": as_number,
    "cluster_size": as_number,
    "inertia": as_number,
    "silhouette": as_number,
    "conclusion": as_conclusion,
    # In notebooks of format 3.
    "slipped": as_name,
    "correlation": as_number,
    "nearest": as_name,
    "group_size": as_number,
}


def answer(**given: object) -> Feedback:
    """Hand in one typed value, as in `answer(height=12.34)`.

    It says whether that can be marked, and never whether it is right. What counts is the text
    of the cell when you save the notebook.
    """
    shell = get_ipython()
    typed = typed_in(shell.user_ns["In"][-1]) if shell else {}
    try:
        if len(given) != 1:
            raise InputError("Give one answer in each cell, as in answer(height=12.34).")
        [(name, value)] = given.items()
        if value is ...:
            return Feedback(WAITING, "Not answered yet.", "Replace the ... with your answer.")
        if name not in FORMS:
            raise unknown("question", name, FORMS)
        if isinstance(typed.get(name), Unread):
            raise InputError(
                f"Your code will not be run, so type its result in its place: {value!s:.60}"
            )
        FORMS[name](value)
    except InputError as error:
        return Feedback(WRONG, "This cannot be marked.", error.problem)
    return Feedback(
        RECEIVED, "This can be marked.", "That does not say whether it is right. Remember to save."
    )
