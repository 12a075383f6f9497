"""A teacher's own exercises, questions, site and tables."""

import re
from base64 import b64decode
from contextlib import nullcontext
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.commands import launch as cli
from clusterlab.commands.site.solutions import without_answers
from clusterlab.course import Answer, Exercise, Game, Question, ask, check, reveal
from clusterlab.course.exercises import CHECKS
from clusterlab.datasets.mysteries import PLANS, made

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

FIVE = cl.datasets.five_trilobites()
TWENTY, BIRDS = cl.datasets.trilobites(), cl.datasets.penguins()


def test_an_exercise_on_a_function():
    pairs = Exercise(
        lambda n: n * (n - 1) / 2, [(lambda n: n * (n - 1), "Halve it.")], inputs=[(3,), (10,)]
    )
    assert check(pairs, lambda n: sum(range(n))).passed
    assert check(pairs, lambda n: n * n - n).text == "Halve it."
    assert (
        "For 3 it should be 3, but yours gives 6." in check(pairs, lambda n: 2 * n).text
    )  # which fits the slip only at 3
    assert "function itself" in check(pairs, 45).text
    assert check(Exercise("ward"), "ward").passed


@pytest.mark.parametrize(
    ("right", "same", "other"),
    [
        (["Acaste", "Phacops"], TWENTY.loc[["Acaste", "Phacops"]].index, ["Phacops", "Acaste"]),
        (("ward", 3), ["ward", 3.0000001], ("ward", 4)),
        ({"single": 0.5}, pd.Series({"single": 0.5}), {"ward": 0.5}),
        ({"a", "b"}, frozenset("ba"), ["a", "b"]),
        ("ward", "ward", np.array(["ward", "ward"])),
        (BIRDS, BIRDS.copy(), BIRDS[1:]),
    ],
)
def test_answers_need_not_be_numbers(right, same, other):
    assert check(Exercise(right), same).passed
    assert check(Exercise(right), other).text.endswith("which is not right.")


def test_a_rounded_answer_is_called_close():
    assert "is close, but must be within 1e-06" in check(Exercise(31.9098), 31.91).text
    assert check(Exercise(31.9098, tolerance=0.01), 31.91).passed


def test_a_mistake_is_reported_with_its_place(tmp_path):
    with pytest.raises(
        cl.InputError, match=r"test_own_course.py, line \d+: slips entry 2 gives the right"
    ):
        Exercise(45, [(90, "Halve it."), (45, "No.")])
    with pytest.raises(cl.InputError, match=r"test_own_course.py, line \d+: mark at least one"):
        Question("Why?", [Answer("So.", "No.")])
    with pytest.raises(cl.InputError, match=r"line \d+: write each answer"):
        Question("Why?", ["So.", "No."])
    (file := tmp_path / "mine.toml").write_text(
        '[why]\nprompt = "Why?"\nanswers = [{text = "a", why = "b"}]'
    )
    with pytest.raises(cl.InputError, match=r"mine\.toml, question why: no answer has right"):
        ask("why", file)


def test_questions_take_markdown_formulas_and_several_answers():
    answers = [Answer("$x^2$", "*Yes*", right=True), Answer("`x*x`", "Also", right=True)]
    html = Question("Which?", answers)._repr_html_()
    assert [part in html for part in ("<msup>", "<em>Yes", "<code>x*x", "Choose 2")] == [True] * 4


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("first_cut", cl.linkage(TWENTY).cut(k=4).value_counts(), "4 entries"),
        (
            "rank_rules",
            dict.fromkeys(
                ["single", "complete", "average", "weighted", "ward", "centroid", "median"], 0.883
            ),
            "one tree",
        ),
        ("silhouette", lambda own, other: np.max(np.mean(own), np.mean(other)), "use max(a, b)"),
        ("species_match", BIRDS.species, "That is the clusters"),
        ("species_match", BIRDS, "That is a table"),
        ("core_distance", lambda d, n: np.sort(d)[-n], "it should be 2, not 4."),
        ("standardize", lambda table: table - table.mean, "needs brackets"),
        ("standardize", lambda table: (FIVE - FIVE.mean()) / FIVE.std(), "Whatever `table`"),
        ("euclidean", lambda a, b: print(a - b), "`print` only shows"),
        ("core_distance", lambda d, n: d.sort()[n - 1], "Use np.sort(x)"),
        ("euclidean", lambda a, b: (a > 0 and b > 0).sum(), "use & and |"),
        ("euclidean", lambda a, b: (a - b) ^ 2, "x**2"),
        ("species_match", cl.kmeans(TWENTY, 3), "That is the clusters"),
        (
            "silhouette",
            lambda a, b: np.mean(b) - np.mean(a) / max(np.mean(a), np.mean(b)),
            "brackets",
        ),
        ("e_step", lambda weights, each: weights * each / len(each), "not by how many"),
        ("bray_curtis", lambda a, b: np.sum(abs(a - b) / (a + b)), "two sums first"),
        (
            "indicator_value",
            lambda a, b: a.mean() / (a.mean() + b.mean()) * sum(a > 0),
            "not a count",
        ),
        ("merge_loop", lambda d, rule: [d.iloc[:1, :2]] * 4, "one number"),
        ("medoid", lambda d: d.sum(axis=1).argmin, "needs brackets"),
        ("medoid", lambda d: d.sum().argmin(), "axis=1"),
        ("upgma_by_hand", 12.0001, "12.0001 is not"),
    ],
)
def test_hints_are_true(name, answer, words):
    assert words in check(name, answer).text


def test_a_hint_does_not_match_inside_a_word():
    said = check("euclidean", lambda a, b: eval("luxor")).text
    assert said == "It stopped with NameError: name 'luxor' is not defined."


def test_every_function_is_tried_on_more_than_one_input():
    assert min(len(each.inputs) for each in CHECKS.values() if callable(each.right)) > 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cl.explore(FIVE, linkage=np.median), "method=, not linkage="),
        (
            lambda: cl.explore(FIVE, metric=lambda distances: distances.max()),
            "is passed as method=",
        ),
        (lambda: cl.explore(FIVE, "midrange"), "no quotes"),
    ],
)
def test_a_rule_passed_in_the_wrong_way_gets_help(call, words):
    with pytest.raises(cl.InputError, match=words):
        call()


def test_a_page_shows_no_answer():
    cells = [
        "from clusterlab.course import Exercise as E\nsecret = 2718\ndef right(n):\n    return secret * n",
        "%time 1\nshown = 7\nmine = E(\n    right, inputs=[(shown,)])\nprint(shown)",
        "check(mine, ...)",
    ]
    assert without_answers(cells) == [
        "from clusterlab.course import Exercise as E",
        "%time 1\nshown = 7\nprint(shown)",
        "check(mine, ...)",
    ]


@pytest.mark.slow
def test_a_site_from_a_teachers_folder(tmp_path, monkeypatch):
    # Each new process takes seconds to start. test_own_site.py uses real ones.
    in_this_process = nullcontext(SimpleNamespace(map=map))
    monkeypatch.setattr("clusterlab.commands.site.teacher.workers", lambda *most: in_this_process)
    monkeypatch.chdir(tmp_path)  # so that the folder is restored afterwards
    (folder := tmp_path / "Ecology 2").mkdir()
    TWENTY.to_csv(folder / "ours.csv")
    (folder / "mine.py").write_text("from clusterlab.course import Exercise\npairs = Exercise(45)")
    code = [
        "%pwd\nimport clusterlab as cl\nfrom mine import pairs",
        "%%time\nprint(6 * 7, file=open('ran', 'a'))\nprint(6 * 7)",
        "from clusterlab.course import Exercise\nmine = Exercise(31415)",
        "answer = ...\nanswer *",
        "t = cl.read_table('ours.csv').rename(index={'Acaste': '\\U00013000'})\ndisplay(cl.explore(t))",
        "from clusterlab.course import check\ncheck(pairs, ...)",
        "check(pairs, 40 + 5)",
    ]
    (tmp_path / "key.csv").write_text("secret")
    text = "# Week 1\n[data](ours.csv), [not ours](../key.csv)"
    cells = [nbformat.v4.new_markdown_cell(text), *map(nbformat.v4.new_code_cell, code)]
    words = ["html", str(site := tmp_path / "site"), "--lessons", str(folder), "--seconds", "0.1"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "week 1.ipynb")
    with pytest.raises(SystemExit, match="stopped at cell 5, with SyntaxError"):
        cli.main(words)
    cells[4].metadata.tags = ["exercise"]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "week 1.ipynb")
    cli.main(words)
    assert not (folder / "ran").exists()
    page = (site / "week 1.html").read_text(encoding="utf-8")
    assert ("data-recording=" in page, ">42" in page) == (True, True)
    assert re.findall('download="(.*?)"', page.partition("</main>")[0]) == ["ours.csv"]
    assert (">40<" in page, "holds the answer" in page) == (False, True)
    assert (">31415<" in page, page.count("cannot run your answer")) == (False, 2)
    download = b64decode(re.search(r'ipynb\+json;base64,(.*?)"', page)[1]).decode()
    assert ("cl.explore(t)" in download, "31415" in download, "40 + 5" in download) == (
        True,
        False,
        False,
    )
    assert 'href="week%201.html"><b>Week 1' in (site / "index.html").read_text(encoding="utf-8")


def test_copies_give_nothing_away_and_newer_versions_are_named(tmp_path, capsys):
    cli.main([str(tmp_path), "--no-launch"])
    notebooks = {path: nbformat.read(path, 4) for path in sorted(tmp_path.iterdir())}
    assert not any(cell.get("outputs") for each in notebooks.values() for cell in each.cells)
    edited, older, unstamped = list(notebooks)[1:4]
    notebooks[edited].cells[0].source += " My notes."
    notebooks[older].metadata.clusterlab_edition = "0"
    del notebooks[unstamped].metadata["clusterlab_edition"], notebooks[unstamped].cells[0]
    for path in (edited, older, unstamped):
        nbformat.write(notebooks[path], path)
    before = [path.read_bytes() for path in notebooks]
    cli.main([str(tmp_path), "--no-launch"])
    assert "newer version of 02 and 03." in capsys.readouterr().out
    assert [path.read_bytes() for path in notebooks] == before


def test_mysteries_are_as_they_say():
    mysteries = [made(seed) for seed in range(60)]
    assert {each.plan for each in mysteries} == set(PLANS)
    for each in mysteries:
        assert (each.table.attrs, each.table.min().min() > 0) == ({}, True)
        assert (each.k > 1) == (each.kind == "groups")
    with_clusters = [each for each in mysteries if each.k > 1 and not each.mistyped]
    assert len(with_clusters) > 10
    for each in with_clusters:
        shapes = cl.distances(each.table[each.measured], transform="shape")
        clusters = cl.linkage(shapes, "ward").cut(k=each.k)
        assert cl.agreement(clusters, each.made_as).adjusted_rand > 0.8
    assert cl.datasets.mystery(7).equals(mysteries[7].table)
    assert mysteries[7].story in repr(reveal(7))
    assert reveal(7).plot().axes


def test_a_lucky_guess_is_true_but_not_sound():
    seed = next(s for s in range(999) if made(s).plan == "none" and len(made(s).table) == 18)
    for answer, score in [("none", (True, False)), ("too_few", (False, True))]:
        (game := Game(seed)).deal()
        revealed = game.commit(answer, because="I looked")
        assert game.rounds == [score]
    again = repr(game.commit("none", because="now I know"))
    assert again.startswith("You have already answered")
    assert again.endswith(repr(revealed))
    assert game.rounds == [score]


@pytest.mark.parametrize("answer", [("none", "I looked"), ("clusters", 3, "I looked")])
def test_a_reason_needs_words_but_no_keyword(answer):
    (game := Game(258)).deal()
    with pytest.raises(cl.InputError, match="in your own words"):
        game.commit(*answer[:-1], because="...")
    assert "because: I looked" in repr(game.commit(*answer))


def test_a_typing_slip_costs_no_round():
    (game := Game(258)).deal()
    assert game.commit("groups", ..., because="clumps").heading == "Not answered yet."
    with pytest.raises(cl.InputError, match="whole number"):
        game.commit("groups", "a few", because="clumps")
    game.commit("groups", "3", because="clumps")
    assert game.rounds == [(True, True)]


@pytest.mark.parametrize("seed", [1515, 2064])
def test_the_truth_is_judged_on_the_mended_table_and_is_never_unsound(seed):
    (game := Game(seed)).deal()
    told = game.commit(made(seed).kind, made(seed).k, because="I looked")
    assert "That is how the table was made." in str(told)
    assert ("unsound" in str(told), "`" in str(told)) == (False, False)
    assert made(seed).mended.max(axis=None) < 100
    assert told.plot().axes
