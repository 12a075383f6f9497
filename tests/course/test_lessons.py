import re

import nbformat
import pytest

from clusterlab.course import Answer, Question, check
from clusterlab.course.exercises import CHECKS
from clusterlab.course.multiple_choice import bank
from tests.reference import ROOT

LESSONS = {path.name: nbformat.read(path, 4) for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
CODE = "\n".join(c.source for nb in LESSONS.values() for c in nb.cells if c.cell_type == "code")

# How a learner's attempt might differ from the solution, and what the hint should then say.
SLIPS = {
    "first_cut": ("k=4", "height=4", "use k=4"),
    "euclidean": ("np.sqrt", "", "squared distance"),
    "standardize": ("table.std()", "table.var()", "not the variance"),
    "upgma_by_hand": ("(4 * 10 + 1 * 20) / 5", "(10 + 20) / 2", "WPGMA"),
    "merge_loop": ("[a + b]", "[a]", "should be"),
    "greatest_gap": ("len(heights) -", "len(heights) - 1 -", "One too few"),
    "assign": (".argmin(", ".argmax(", "farthest"),
    "silhouette": ("max(a, b)", "a", "larger of"),
    "species_match": ("standardize=True", "standardize=False", "body mass"),
    "e_step": (" / scores.sum()", "", "add up to 1"),
    "stable_pairs": ("first & second", "first | second", "either"),
    "p_value": ("<= observed", ">= observed", "larger value"),
    "bray_curtis": ("np.abs(a - b)", "a - b", "cancel"),
    "indicator_value": ("(inside > 0).mean()", "1", "specificity alone"),
    "spring_trap": ('.drop(columns="lot")', "", "no unit"),
    "rescue": ('decimal=","', 'decimal="."', "thousand"),
    "midrange": (".min() + distances.max()", ".max() - distances.min()", "half the range"),
    "relative": ("np.abs(a - b)", "(a - b)", "cancel"),
    "core_distance": ("neighbours - 1", "neighbours", "one place too far"),
    "medoid": (".argmin()", ".argmax()", "farthest from the rest"),
    "together": ("np.mean", "np.sum", "Give the proportion"),
    "rank_rules": ("twenty, method", "twenty", "All seven are UPGMA's"),
    "scipy_distances": (', "cityblock"', "", "Euclidean"),
    "scipy_linkage": (', "complete"', "", "the default"),
    "scipy_cut": ('"distance"', '"maxclust"', "15 clusters"),
    "scipy_cophenet": ("[0]", "", "Take the first"),
    "scipy_compare": ("[0, 1]", "", "matrix"),
    "sklearn_kmeans": ("n_init=50, ", "", "too few starts"),
    "sklearn_silhouettes": ("score(X,", "score(measurements,", "raw table"),
    "sklearn_probabilities": ("axis=1", "axis=0", "each component"),
    "scipy_jaccard": ('"jaccard"', '"euclidean"', "ponds > 0"),
    "scipy_own_metric": (", largest_difference", "", "second argument"),
    "sklearn_hdbscan": ("size=5", "size=30", "ten points"),
    "country_features": ("np.log10", "np.log", "natural"),
    "country_pipeline": ("StandardScaler(), ", "", "two steps"),
    "country_scores": ("model[0].transform(features)", "features", "unscaled"),
    "country_ward": ("model[0].transform(features)", "features", "unscaled"),
    "country_profiles": (".median()", ".mean()", "the means"),
    "country_continents": (
        'labels, countries["continent"]',
        'countries["continent"], labels',
        "first",
    ),
    "country_distances": ("np.log10(2029)", "2029", "Take the logarithm"),
    "digit_components": ("PCA(10)", "PCA(2)", "ten columns"),
}


def run_exercise(cell, solution, names):
    stub, checking = cell.source.rsplit("\n", 1)
    code = re.search(r"```python\n(.*)```", solution.source, re.DOTALL)[1]
    assert solution.source.startswith("<details>")
    right, wrong, hint = SLIPS[re.match(r'check\("(\w+)"', checking)[1]]

    def attempt(source):
        scope = dict(names)
        exec(source, scope)
        return eval(checking, scope)

    assert attempt(stub).heading == "Not answered yet."
    assert attempt(code).passed, attempt(code)
    slip = attempt(code.replace(right, wrong))
    assert not slip.passed
    assert hint in slip.text
    exec(code, names)  # a later exercise may build on this one


@pytest.mark.parametrize("lesson", LESSONS)
def test_solutions_pass_and_stubs_and_slips_do_not(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells, names = LESSONS[lesson].cells, {}
    exercises = [i for i, cell in enumerate(cells) if "exercise" in cell.metadata.get("tags", ())]
    for i, cell in enumerate(cells[: exercises[-1] + 1]):
        if i in exercises:
            run_exercise(cell, cells[i + 1], names)
        elif cell.cell_type == "code":
            exec(cell.source, names)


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


@pytest.mark.parametrize("lesson", LESSONS)
def test_words_that_a_page_replaces_are_still_there(lesson):
    for cell in LESSONS[lesson].cells:
        assert [
            old for old in cell.metadata.get("instead_on_a_page", {}) if old not in cell.source
        ] == []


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
    assert sorted(re.findall(r'\bcheck\("(\w+)"', CODE)) == sorted(CHECKS)


def test_every_answer_has_its_own_explanation():
    reasons = [answer.why for question in bank().values() for answer in question.answers]
    assert len(set(reasons)) == len(reasons)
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
