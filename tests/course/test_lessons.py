import re
import tomllib

import nbformat
import pytest

from clusterlab.course import Answer, Question, check
from clusterlab.course.challenges import CHALLENGES
from clusterlab.course.exercises import CHECKS
from clusterlab.course.multiple_choice import bank
from tests.reference import ROOT

LESSONS = {path.name: nbformat.read(path, 4) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
CODE = "\n".join(c.source for nb in LESSONS.values() for c in nb.cells if c.cell_type == "code")

PROJECT = "21_project.ipynb"  # it has no checks, since it has no right answer
NO_CHALLENGE = ("00", "11", "15", PROJECT)


def tagged(cells, tag):
    return [i for i, cell in enumerate(cells) if tag in cell.metadata.get("tags", ())]


def attempts_at(lesson):
    """How learners might answer, by each exercise's name: lists of `right` and `wrong` attempts.

    An attempt has its own `code`, or is the solution with one text to `replace` by another.
    A wrong one has some words of the `hint` that it must get.
    """
    return tomllib.loads((ROOT / f"tests/course/attempts/{lesson[:2]}.toml").read_text("utf-8"))


def run_exercise(cell, solution, names, attempts):
    stub, checking = cell.source.rsplit("\n", 1)
    code = re.search(r"```python\n(.*?)```", solution.source, re.DOTALL)[1]
    assert solution.source.startswith("<details>")
    attempts = attempts[re.match(r'check\("(\w+)"', checking)[1]]

    def checked(source):
        scope = dict(names)
        exec(source, scope)
        return eval(checking, scope)

    def tried(attempt):
        source = attempt.get("code") or code.replace(*attempt["replace"])
        assert source != code, attempt
        return checked(source)

    # A challenge to find a mistake starts with code that runs, and is wrong.
    assert checked(stub).heading == ("Not answered yet." if "..." in stub else "✗ Not yet.")
    passing = checked(code)
    assert passing.passed, passing
    assert ("<img" in passing._repr_html_()) == bool(passing.picture)
    assert (len(attempts.get("right", ())) >= 2, len(attempts["wrong"]) >= 3) == (True, True), (
        checking
    )
    for attempt in attempts["right"]:
        feedback = tried(attempt)
        assert feedback.passed, (attempt, feedback)
    for attempt in attempts["wrong"]:
        feedback = tried(attempt)
        assert (feedback.passed, attempt["hint"] in feedback.text) == (False, True), (
            attempt,
            feedback,
        )
    exec(code, names)  # a later exercise may build on this one


@pytest.mark.parametrize("lesson", [name for name in LESSONS if name != PROJECT])
def test_right_answers_pass_and_wrong_ones_get_their_hints(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells, names = LESSONS[lesson].cells, {}
    exercises, solutions = tagged(cells, "exercise"), tagged(cells, "solution")
    for i, cell in enumerate(cells[: exercises[-1] + 1]):
        if i in exercises:
            solution = cells[next(j for j in solutions if j > i)]
            run_exercise(cell, solution, names, attempts_at(lesson))
        elif cell.cell_type == "code":
            exec(cell.source, names)


@pytest.mark.parametrize("lesson", [name for name in LESSONS if not name.startswith(NO_CHALLENGE)])
def test_it_has_a_challenge_whose_help_comes_in_stages(lesson):
    cells = LESSONS[lesson].cells
    challenges = tagged(cells, "challenge")
    assert challenges
    for i in challenges:
        assert (i in tagged(cells, "exercise"), i + 2 in tagged(cells, "solution")) == (True, True)
        assert re.search(r'check\("(\w+)"', cells[i].source)[1] in CHALLENGES
        stages = re.findall("<summary>(.*)</summary>", cells[i + 1].source + cells[i + 2].source)
        assert stages == ["Show a hint", "Show a stronger hint", "Show a solution"]


@pytest.mark.parametrize("lesson", LESSONS)
def test_stored_executed_and_readable_without_a_kernel(lesson):
    notebook = LESSONS[lesson]
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))  # nbval skips a cell that was never run
    text = nbformat.writes(notebook)
    assert "vnd.jupyter.widget" not in text
    assert "image/png" in text
    assert 1 <= notebook.cells[-1].source.partition("## Read next")[2].count("\n- ") <= 3
    assert set(re.findall(r"\]\((\w+\.ipynb)\)", text)) <= set(LESSONS)


def test_words_that_a_page_replaces_are_still_there():
    cells = [cell for notebook in LESSONS.values() for cell in notebook.cells]
    replaced = [(old, cell) for cell in cells for old in cell.metadata.get("instead_on_a_page", {})]
    assert replaced
    assert [old for old, cell in replaced if old not in cell.source] == []


@pytest.mark.parametrize("lesson", LESSONS)
def test_it_opens_with_objectives_and_imports_numpy(lesson):
    cells = LESSONS[lesson].cells
    objectives = cells[0].source.partition("you will learn to:\n\n")[2].partition("\n\n")[0]
    assert 2 <= len(objectives.splitlines()) <= 4
    assert lesson.startswith(("00", "11")) or any("import numpy" in cell.source for cell in cells)


def test_every_exercise_has_a_hint_for_an_unforeseen_answer():
    assert [name for name, each in CHECKS.items() if not (each.otherwise or each.examine)] == []


def test_every_question_and_check_is_used_once():
    assert sorted(re.findall(r'\bask\("(\w+)"', CODE)) == sorted(bank())
    assert sorted(re.findall(r'\bcheck\("(\w+)"', CODE)) == sorted([*CHECKS, *CHALLENGES])


def test_every_answer_has_its_own_explanation():
    reasons = [answer.why for question in bank().values() for answer in question.answers]
    assert len(set(reasons)) == len(reasons) > 0
    assert all(reasons)


def test_questions_keep_text_as_text():
    html = Question("<i>", [Answer("<b>x</b>", "a < b", right=True)])._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in html
    assert "<i>" not in html


def test_a_crash_in_an_answer_is_a_hint():
    assert "ZeroDivisionError" in check("euclidean", lambda a, b: 1 / 0).text


@pytest.mark.parametrize(
    ("text", "place"),
    [('[mine]\nprompt = "Why', "12.toml:"), ('[mine]\nprompt = "Why?"', "12.toml, question mine:")],
)
def test_a_mistake_in_a_question_file_is_located(text, place, tmp_path, monkeypatch):
    (tmp_path / "questions").mkdir()
    (tmp_path / "questions/12.toml").write_text(text, "utf-8")
    monkeypatch.setattr("clusterlab.course.multiple_choice.files", lambda package: tmp_path)
    with pytest.raises(ValueError, match=place):
        bank()
