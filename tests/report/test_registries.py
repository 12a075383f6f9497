"""One new entry in a registry must be enough."""

import html

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.report.analysis import Analysis
from clusterlab.report.page import report
from clusterlab.report.scripts import python_script
from clusterlab.tables.metrics import METRICS, Metric
from clusterlab.tables.transforms import TRANSFORMS, Transform
from clusterlab.trees.methods import METHODS, Method
from tests.report.test_report import groups_from_r

TWENTY = cl.datasets.trilobites()
OPTIONS = {"metric": "canberra", "transform": "cube_root"}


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
        lambda table: table.holding(np.cbrt(table.values)),
        "their cube roots",
        "x^(1/3)",
    )
    method = Method(
        "flexible",
        "Flexible",
        flexible,
        "0.625 × ({ac} + {bc}) − 0.25 × {ab}",
        "a blend",
        "0.625 * (ac + bc) - 0.25 * ab",
    )
    for registry, entry in [(METRICS, metric), (TRANSFORMS, transform), (METHODS, method)]:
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
    analysis = Analysis("t", TWENTY, cl.linkage(TWENTY, "flexible", **OPTIONS), 5, "")
    page = html.unescape(report(analysis).decode())
    assert "their cube roots" in page
    assert "Flexible linkage on Canberra distances" in page
    exec(python_script(analysis), scope := {})
    assert (
        groups_from_r([analysis], tmp_path)
        == [scope["groups"].tolist()]
        == [analysis.groups.tolist()]
    )
