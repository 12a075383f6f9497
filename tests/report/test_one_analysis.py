"""The same choices give the same analysis, through either interface and in any order."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import clusterlab as cl
from clusterlab.report.methods import methods
from tests.report.test_account import COURSEWORK, report_text, said
from tests.report.test_report import analysed
from tests.widgets.test_workbench import PENGUINS, download

pytestmark = pytest.mark.usefixtures("remembered_monte_carlo")

TABLES = {
    "penguins": PENGUINS,
    "trilobites": cl.datasets.trilobites(),
    "meadows": cl.datasets.meadows().drop(columns="grazing"),
}
# Each choice as a gesture, and as the command's flags. One is drawn from each list, or none.
CHOICES = [
    [
        *((("method", each), ["--method", each]) for each in ("single", "complete", "average")),
        (("groups_from", "kmedoids"), ["--method", "kmedoids"]),
    ],
    [(("metric", each), ["--metric", each]) for each in ("euclidean", "manhattan")],
    [(("standardize", True), ["--standardize"]), (("standardize", False), ["--no-standardize"])],
    [(("transform", "sqrt"), ["--transform", "sqrt"])],
    [
        *((("k", k), ["-k", str(k)]) for k in (2, 3, 5)),
        (("snap", "silhouette"), ["--rule", "silhouette"]),
    ],
    [(("row", 4, False), ["--drop-rows", "line:4"])],
]


@pytest.mark.parametrize("seed", range(18))
def test_the_command_and_the_workbench_agree(seed, tmp_path):
    random = np.random.default_rng(seed)
    list(TABLES.values())[seed % 3].to_csv(file := tmp_path / "t.csv")
    drawn = [each[random.integers(len(each))] for each in CHOICES if random.random() < 0.5]
    bench = cl.workbench(file)
    for index in random.permutation(len(drawn)):
        bench.operate(*drawn[index][0])
        assert not bench.problem
    command = analysed(file, *(flag for _, flags in drawn for flag in flags))
    assert bench.groups.equals(command.groups)
    assert methods(bench.state.analysis.tested()) == methods(command)


def test_another_metric_keeps_the_standardizing(tmp_path):
    PENGUINS.to_csv(file := tmp_path / "t.csv")
    expected = cl.linkage(PENGUINS.iloc[:, 1:], metric="manhattan", standardize=True).cut(3)
    assert analysed(file, "--metric", "manhattan", "-k", "3").groups.equals(expected)


@pytest.mark.parametrize("table", [PENGUINS, cl.datasets.simulated("rings")[["x", "y"]]])
def test_asking_for_the_number_that_was_found_gives_the_same_clusters(table, tmp_path):
    table.to_csv(file := tmp_path / "t.csv", index_label="name")
    found = analysed(file)
    assert found.support.supported
    assert analysed(file, "-k", str(found.grouping.k)).groups.equals(found.groups)
    assert analysed(file, "--method", "verdict").groups.equals(found.verdict.groups)


def z_scores(table):
    return (table - table.mean()) / table.std()


def test_the_curves_and_the_best_silhouette_are_for_the_method_on_screen():
    bench = cl.workbench(cl.datasets.noise(50, 2, seed=1))
    bench.groups_from = "kmeans"
    scaled = z_scores(bench.table)
    found = {k: cl.kmeans(scaled, k).groups for k in range(1, 11)}
    widths = {k: silhouette_score(scaled, found[k]) for k in range(2, 11)}
    sums = [
        ((scaled - scaled.groupby(each).transform("mean")) ** 2).sum().sum()
        for each in found.values()
    ]
    bench.snap("silhouette")
    panels = bench.scene.picture.panels
    assert panels["silhouettes"].points[:, 1] == pytest.approx(list(widths.values()))
    assert panels["elbow"].points[:, 1] == pytest.approx(sums)
    assert bench.k == max(widths, key=widths.get) != bench.tree.cut(rule="silhouette").max()


@pytest.mark.parametrize("panel", ["elbow", "silhouettes"])
def test_a_click_on_a_curve_chooses_k_and_marks_it(panel):
    bench = cl.workbench(PENGUINS)
    bench.operate(*bench.scene.picture.panels[panel].choices[-3])
    curve = bench.scene.picture.panels[panel]
    assert (bench.groups.max(), curve.points[curve.ringed, 0].tolist()) == (8, [8])
    bench.k = 14
    curve = bench.scene.picture.panels[panel]
    assert curve.points[curve.ringed, 0].tolist() == [14]


def test_when_no_number_stands_out_that_is_said():
    bench = cl.workbench(COURSEWORK / "uniform_many_parts.csv")
    assert "No number of clusters stands out" in " ".join(said(bench))
    assert "No number of clusters stands out" in report_text(download(bench, "html"))
    assert bench.k < 6
    blobs = cl.workbench(cl.datasets.simulated("blobs")[["x", "y"]])
    assert "highest for 3 clusters" in " ".join(said(blobs))


@pytest.mark.parametrize("table", [PENGUINS, cl.datasets.trilobites().add_suffix("_mm")])
def test_a_constant_column_does_not_change_the_first_answer(table):
    assert cl.workbench(table.assign(eyes=2.5)).groups.equals(cl.workbench(table).groups)


def test_a_change_of_unit_does_not_change_the_first_answer():
    penguins = cl.datasets.penguins()[::2]
    converted = penguins.drop(columns=["body_mass_g", "flipper_length_mm"]).assign(
        flipper_length_cm=penguins.flipper_length_mm / 10, body_mass_kg=penguins.body_mass_g / 1000
    )
    assert cl.workbench(converted).groups.equals(cl.workbench(penguins).groups)
