"""Taking a teacher's answers out of the code that a page shows."""

import ast
import re

MAGIC = re.compile(r"^([ \t]*)[%!].*", re.MULTILINE)


def without_answers(sources: list[str]) -> list[str]:
    """Each cell, less any statement that makes an Exercise or that only serves one."""
    parsed = [_statements(source) for source in sources]
    statements = [each for cell in parsed for each in cell or ()]
    hidden = _secret(statements)
    return [
        _shown(source, [each for each in cell if each in hidden])
        if cell is not None
        else ""
        if "Exercise" in source
        else source
        for source, cell in zip(sources, parsed, strict=True)
    ]


def typed_names(source: str) -> set[str]:
    """Those that a cell gives a value to, with nothing left to fill in."""
    statements = _statements(source) or ()
    return {name for each in statements if not _is_stub(each) for name in _made(each)}


def checked_names(source: str) -> set[str]:
    """Those that a cell passes to `check` as its answer, alone or in a tuple."""
    nodes = (node for each in _statements(source) or () for node in ast.walk(each))
    calls = [
        each for each in nodes if isinstance(each, ast.Call) and _name_of(each.func) == "check"
    ]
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
        return ast.parse(MAGIC.sub(r"\1pass", source)).body
    except SyntaxError:
        return None


def _secret(statements: list[ast.stmt]) -> set[ast.stmt]:
    makers = {"Exercise"} | {
        each.asname
        for statement in statements
        for each in ast.walk(statement)
        if isinstance(each, ast.alias) and each.name == "Exercise" and each.asname
    }
    hidden = {each for each in statements if _calls(each, makers)}
    while True:
        for_answers = {name for each in hidden for name in _used(each)}
        for_learners = {
            name for each in statements if each not in hidden for name in _used(each) - _made(each)
        }
        serving = {each for each in statements if _made(each) & (for_answers - for_learners)}
        if serving <= hidden:
            return hidden
        hidden |= serving


def _calls(statement: ast.stmt, names: set[str]) -> bool:
    called = (each.func for each in ast.walk(statement) if isinstance(each, ast.Call))
    return any(_name_of(each) in names for each in called)


def _used(statement: ast.stmt) -> set[str]:
    return {
        each.id
        for each in ast.walk(statement)
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)
    }


def _made(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef):
        return {statement.name}
    if _is_stub(statement) or not isinstance(statement, ast.Assign | ast.AnnAssign):
        return set()
    return {
        each.id
        for each in ast.walk(statement)
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
    }


def _shown(source: str, hidden: list[ast.stmt]) -> str:
    gone = {line for each in hidden for line in range(each.lineno, (each.end_lineno or 0) + 1)}
    return "\n".join(
        text for line, text in enumerate(source.split("\n"), 1) if line not in gone
    ).strip()
