"""Work that lasts: the .clusterlab file, and the copy that is kept as a student works."""

import json
import shutil

import numpy as np
import pytest

import clusterlab as cl
from tests.reference import ROOT
from tests.widgets.test_workbench import PENGUINS, press

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

INPUTS = ROOT / "tests/data/inputs"
CHOICES = [
    ("role", "species", "known"),
    ("role", "body_mass_g", "ignored"),
    ("row", 3, False),
    ("method", "complete"),
    ("metric", "manhattan"),
    ("standardize", False),
    ("transform", "log"),
    ("k", 4),
    ("snap", "greatest_gap"),
    ("groups_from", "kmedoids"),
    ("view", "heat"),
    ("view", "verdict"),
    ("arrows", True),
    ("printed_at", "column"),
    ("test",),
    ("name_of_cluster_1", "Small"),
]


def uploaded(*choices):
    bench = cl.workbench()
    bench.operate("upload", "birds.csv", PENGUINS.to_csv().encode())
    bench.operate("complete")
    for choice in choices:
        bench.operate(*choice)
        bench.operate("complete")
    return bench


def on_screen(bench):
    scene = bench.scene
    controls = {each.name: each.value for each in scene.controls if each.kind != "button"}
    roles = [column["role"] for column in scene.above.sheet.columns]
    return bench.groups.to_dict(), bench.status, scene.feedback, scene.explanation, controls, roles


@pytest.mark.parametrize("seed", range(12))
def test_any_work_comes_back_as_it_was(seed, tmp_path):
    order = np.random.default_rng(seed).permutation(len(CHOICES))[:seed]
    bench = uploaded(*(CHOICES[i] for i in order))
    bench.save(tmp_path / "x.clusterlab")
    assert on_screen(cl.workbench(tmp_path / "x.clusterlab")) == on_screen(bench)
    restarted = cl.workbench()
    press(restarted, "Bring back my work on birds")
    assert on_screen(restarted) == on_screen(bench)


def test_the_first_version_of_the_format_opens():
    bench = cl.workbench(ROOT / "tests/data/work-1.clusterlab")
    table = cl.datasets.trilobites().drop("Acaste").drop(columns="glabella_width")
    assert (
        bench.groups.to_dict() == cl.linkage(table, "complete", standardize=True).cut(k=4).to_dict()
    )


def test_distances_and_an_unanswered_question_are_kept_too(tmp_path):
    for file in ("distances-square.csv", "typo.csv", "same-workbook.xlsx"):
        bench = cl.workbench(INPUTS / file)
        bench.save(path := tmp_path / f"{file}.clusterlab")
        again = cl.workbench()
        again.operate("upload", "renamed.txt", path.read_bytes())
        assert (again.status, again.scene.above.question) == (
            bench.status,
            bench.scene.above.question,
        )


def test_new_work_on_the_same_file_does_not_replace_the_old(notebook_folder):
    first = uploaded(("k", 5))
    assert "birds.autosave.clusterlab" in first.scene.above.footnote
    uploaded(("k", 2))
    kept = sorted(notebook_folder.iterdir())
    assert [cl.workbench(path).k for path in kept] == [2, 5]


def test_two_notebooks_that_bring_back_one_work_keep_a_file_each(notebook_folder):
    uploaded(("k", 5))
    benches = [cl.workbench(), cl.workbench()]
    for bench in benches:
        press(bench, "Bring back")
    for bench, k in zip(benches, (3, 4), strict=True):
        bench.operate("k", k)
    assert sorted(cl.workbench(path).k for path in notebook_folder.iterdir()) == [3, 4]


def test_code_alone_and_looking_write_no_file(notebook_folder):
    bench = cl.workbench(PENGUINS.to_csv())
    bench.k = 4
    bench.operate("select", "tree", [1], [])
    assert not any(notebook_folder.iterdir())


def test_a_question_does_not_cost_the_finished_work(notebook_folder):
    bench = uploaded(("k", 5), ("role", "species", "measurement"))
    assert bench.scene.above.question
    assert cl.workbench(next(notebook_folder.iterdir())).k == 5


def test_forgetting(notebook_folder):
    bench = uploaded(("k", 5), ("forget_work",), ("k", 4))
    assert not any(notebook_folder.iterdir())
    press(bench, "Keep my work again")
    assert cl.workbench(next(notebook_folder.iterdir())).k == 4


def test_a_folder_that_cannot_be_written_costs_nothing_else(notebook_folder):
    bench = uploaded()
    shutil.rmtree(notebook_folder)
    bench.operate("k", 4)
    assert (bench.groups.max(), "could not be saved" in bench.scene.above.footnote) == (4, True)
    notebook_folder.mkdir()
    bench.operate("k", 5)
    assert "are kept in" in bench.scene.above.footnote


def test_a_saved_page_names_no_other_work():
    uploaded()
    bench = cl.workbench(cl.datasets.trilobites().to_csv())
    assert any("birds" in each.label for each in bench.scene.above.controls)
    assert not any("birds" in each.label for each in bench.state.whole_scene().above.controls)


def test_a_function_is_not_saved_and_that_is_said(tmp_path):
    bench = uploaded()
    bench.set(method="average", metric=lambda a, b: abs(a - b).max())
    bench.save(tmp_path / "x.clusterlab")
    again = cl.workbench(tmp_path / "x.clusterlab")
    assert (again.method, "function of your own" in again.scene.above.feedback) == ("average", True)


def entries(document, path=()):
    for name, value in document.items():
        yield (*path, name)
        if isinstance(value, dict):
            yield from entries(value, (*path, name))


@pytest.mark.parametrize("value", [None, "nonsense", -3, [[]], {"a": 1}, 1e400])
def test_any_damaged_entry_gets_a_message_and_no_traceback(value, tmp_path):
    bench = cl.workbench(cl.datasets.five_trilobites().to_csv())
    bench.k = 2
    bench.save(tmp_path / "x.clusterlab")
    text = (tmp_path / "x.clusterlab").read_text("utf-8")
    refused = 0
    for *parents, name in entries(json.loads(text)):
        section = document = json.loads(text)
        for parent in parents:
            section = section[parent]
        section[name] = value
        bench.operate("upload", "x.clusterlab", json.dumps(document).encode())
        refused += bool(bench.problem)
    assert refused > 20


def test_half_a_file_is_refused_and_the_work_on_screen_stays(tmp_path):
    bench = uploaded(("k", 5))
    bench.save(path := tmp_path / "x.clusterlab")
    with pytest.raises(cl.InputError, match="saved work, not a table"):
        cl.read_table(path)
    bench.operate("upload", "x.clusterlab", path.read_bytes()[:900])
    assert ("damaged" in bench.problem, bench.k) == (True, 5)


@pytest.mark.parametrize("name", ["kmedoids", "label-column", "rule", "untouched"])
def test_work_that_the_last_release_saved_has_the_clusters_that_it_had(name):
    folder = ROOT / "tests/data/work-0.3.0"
    saved = json.loads((folder / f"{name}.clusterlab").read_text("utf-8"))["analysis"]["settings"]
    bench = cl.workbench(folder / f"{name}.clusterlab")
    assert bench.groups.tolist() == json.loads((folder / "groups.json").read_text("utf-8"))[name]
    assert {setting: getattr(bench, setting) for setting in saved} == pytest.approx(saved)


def test_refused_files_are_not_saved_and_all_real_work_is_offered(notebook_folder):
    for k in range(2, 7):
        bench = uploaded(("k", k))
    for number in range(3):
        bench.operate("upload", f"bad{number}.csv", b"%PDF")
    assert len(list(notebook_folder.iterdir())) == 5
    restarted = cl.workbench()
    offers = [each for each in restarted.scene.above.controls if each.name == "bring_back"]
    names = [each.value for each in offers[:3]] + [name for name, _ in offers[3].options[1:]]
    found = set()
    for name in names:
        restarted.operate("bring_back", name)
        found.add(restarted.k)
    assert found == set(range(2, 7))
