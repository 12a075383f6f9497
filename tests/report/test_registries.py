"""One new entry in a registry must be enough."""

import html

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.partitions.methods import PARTITIONS, Partition
from clusterlab.prose.code import Call
from clusterlab.report.page import report
from clusterlab.report.scripts import python_script
from clusterlab.tables.distances import options_of
from clusterlab.tables.grouping import Grouping, Procedure
from clusterlab.tables.metrics import METRICS, Metric
from clusterlab.tables.predict import by_nearest
from clusterlab.tables.transforms import TRANSFORMS, Transform
from clusterlab.trees.agglomerative import LINKAGES, Linkage
from tests.report.test_report import analysed, analysis_of, groups_from_r

TWENTY = cl.datasets.trilobites()
OPTIONS = {"metric": "canberra", "transform": "cube_root"}


class ByFounders(Procedure):
    """The first k observations each found a cluster."""

    def __init__(self, d, k):
        self.d, self.k = d, k
        self.numbers = 1 + d.square()[:k].argmin(axis=0)

    def summary(self):
        return f"The first {self.k} observations founded the clusters."

    def call(self):
        return Call("partition", ["founders", self.k], options_of(self.d))

    def place(self, new):
        return by_nearest(self.d.points, self.numbers, new)

    def r(self):
        return f"groups <- apply(m[, 1:{self.k}], 1, which.min)"


def nearest_founder(d, k, seed):
    procedure = ByFounders(d, k)
    return Grouping(procedure.numbers, d, procedure)


def flexible(merge):
    from_a, from_b = merge.distances()
    return 0.625 * (from_a + from_b) - 0.25 * merge.height


@pytest.fixture(autouse=True)
def new_entries(monkeypatch):
    metric = Metric(
        "canberra",
        "Canberra",
        'dist(x, "canberra")',
        lambda a, b: abs(a - b) / (abs(a) + abs(b)),
        "|{0} − {1}| / (|{0}| + |{1}|)",
        scalable=True,
        power=0,
    )
    transform = Transform(
        "cube_root",
        lambda table: np.cbrt(table.values),
        "their cube roots",
        "x^(1/3)",
    )
    method = Linkage(
        "flexible",
        "Flexible",
        flexible,
        "0.625 × ({ac} + {bc}) − 0.25 × {ab}",
        "a blend",
        "0.625 * (ac + bc) - 0.25 * ab",
    )
    partition = Partition("founders", "Founders", nearest_founder)
    entries = [
        (METRICS, metric),
        (TRANSFORMS, transform),
        (LINKAGES, method),
        (PARTITIONS, partition),
    ]
    for registry, entry in entries:
        monkeypatch.setitem(registry, entry.name, entry)


def test_the_numbers():
    assert cl.distances(TWENTY, **OPTIONS).condensed == pytest.approx(
        pdist(np.cbrt(TWENTY), "canberra")
    )
    assert cl.linkage([0, 1, 3], "flexible").heights.tolist() == [1, 0.625 * 5 - 0.25]


def test_every_widget_offers_them_and_follows():
    widgets = [
        cl.explore,
        cl.show_distortion,
        cl.how_many,
        cl.heat_map,
        cl.measure,
        cl.step_through,
    ]
    widgets += [cl.compare, cl.shake, cl.lineup, lambda table: cl.random_tree()]
    for make in widgets:
        w, worked = make(TWENTY), 0
        for control in w.scene.controls:
            for key in {"flexible", *OPTIONS.values()} & set(dict(control.options)):
                w.operate(control.name, key)
                assert (w.problem, getattr(w, control.name)) == ("", key)
                worked += 1
        assert worked
        if make in widgets[:4]:
            assert w.tree.heights == pytest.approx(
                cl.linkage(TWENTY, "flexible", **OPTIONS).heights
            )
    assert cl.step_kmeans(TWENTY, transform="cube_root").fit.points.values == pytest.approx(
        np.cbrt(TWENTY)
    )


def test_their_arithmetic_is_shown():
    assert (
        cl.measure([(1, 2), (3, 2), (5, 9)], metric="canberra")
        .scene.working[0]
        .endswith("|1.000 − 3.000| / (|1.000| + |3.000|) = 0.5000")
    )
    assert (
        "0.625 × (3.000 + 2.000) − 0.25 × 1.000 = 2.875"
        in cl.step_through([0, 1, 3], "flexible", step=1).scene.working[0]
    )


def test_the_bootstrap():
    table = cl.datasets.noise(20, 8) + 1 + 5 * (np.arange(20) % 2)[:, None]
    for resample in ("specimens", "variables"):
        result = cl.bootstrap(table, "flexible", 20, k=2, resample=resample, **OPTIONS)
        assert result.group_support.tolist() == [1, 1]


def test_the_report_with_its_python_and_r(tmp_path):
    analysis = analysis_of(TWENTY, cl.linkage(TWENTY, "flexible", **OPTIONS), 5)
    page = html.unescape(report(analysis).decode())
    assert "their cube roots" in page
    assert "measured by Canberra distance. A tree was built by Flexible linkage" in page
    exec(python_script(analysis), scope := {})
    assert (
        groups_from_r([analysis], tmp_path)
        == [scope["groups"].tolist()]
        == [analysis.groups.tolist()]
    )


def test_a_partition_is_in_the_workbench_how_many_the_command_and_the_report(tmp_path):
    expected = nearest_founder(cl.distances(TWENTY, "manhattan"), 4, 0).numbers.tolist()
    TWENTY.to_csv(file := tmp_path / "t.csv")
    bench = cl.workbench(file)
    (menu,) = (each for each in bench.scene.controls if each.name == "groups_from")
    assert ("founders", "Founders") in menu.options
    bench.set(metric="manhattan", standardize=False, k=4, groups_from="founders")
    scores = cl.how_many(TWENTY, "founders", metric="manhattan", k=4)
    flags = ["--method", "founders", "--metric", "manhattan", "--no-standardize", "-k", "4"]
    analysis = analysed(file, *flags)
    assert [each.groups.tolist() for each in (bench, scores, analysis)] == [expected] * 3
    assert "The first 4 observations founded the clusters." in report(analysis).decode()
    assert groups_from_r([analysis], tmp_path) == [expected]
    assert eval(bench.code, {"cl": cl, "table": TWENTY}).tolist() == expected
