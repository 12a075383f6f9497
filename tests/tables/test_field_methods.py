import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.tables.metrics import METRICS
from tests.reference import R

CORE = cl.datasets.pollen_core()
MIXED = pd.DataFrame(R["mixed"]["table"])


@pytest.mark.parametrize("metric", sorted(set(R["counts"]) - {"table"}))
def test_counts_equal_r(metric):
    assert cl.distances(R["counts"]["table"], metric, False).condensed == pytest.approx(
        R["counts"][metric]
    )


def test_gower_equals_r():
    assert cl.distances(MIXED, "gower").condensed == pytest.approx(R["mixed"]["gower"])
    assert cl.explore(MIXED, metric="gower").distances.condensed == pytest.approx(
        R["mixed"]["gower"]
    )


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_works_wherever_one_is_chosen(metric):
    d = cl.distances(CORE, metric)
    assert METRICS[metric].terms(*d.points.values[:2]).sum() == pytest.approx(
        d.condensed[0] ** (1 + d.is_euclidean)
    )
    for widget in (
        cl.explore,
        cl.measure,
        cl.show_distortion,
        cl.how_many,
        cl.heat_map,
        cl.step_through,
    ):
        w = widget(CORE)
        w.metric = metric
        assert w.distances.condensed == pytest.approx(d.condensed)
    assert cl.compare(CORE, {"metric": metric}).left.distances.recipe.metric.name == metric
    assert (
        cl.bootstrap(
            CORE, replicates=5, metric=metric, resample="variables"
        ).tree.distances.recipe.metric.name
        == metric
    )
    assert 0 < cl.assess(CORE, metric=metric).p_value <= 1


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ([(1, 2), (0, 0), (3, 1)], {"metric": "bray_curtis"}, "Row 1 is all zeros"),
        ([(1, 2), (-1, 3), (3, 1)], {"metric": "Bray-Curtis"}, "row 1, column 0 is negative"),
        (CORE, {"metric": "jaccard", "standardize": True}, "its own scaling"),
        ([(1, 2), (4, 4), (3, 1)], {"metric": "correlation"}, "Row 1 has one value"),
        ([(1, None), (None, 2), (3, 1)], {"metric": "gower"}, "Rows 0 and 1 have no variable"),
        (CORE, {"metric": "bray_curtis", "method": "ward"}, "needs Euclidean"),
    ],
)
def test_refusals(table, options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.linkage(table, **options)


@pytest.mark.parametrize("seed", range(4))
def test_coniss_by_brute_force(seed):
    table = np.random.default_rng(seed).normal(size=(14, 3)).round(seed)

    def total(borders):
        return sum(
            ((zone - zone.mean(axis=0)) ** 2).sum() for zone in np.split(table, sorted(borders))
        )

    tree, borders = cl.coniss(table), set(range(1, 14))
    for step in tree.steps:
        best = min(total(borders - {border}) for border in borders)
        borders.remove(step.right[0])
        assert step.height == pytest.approx(best) == total(borders)
    assert tree.order.tolist() == list(range(14))


def test_the_core_is_zoned_and_drawn_top_down():
    tree = cl.coniss(CORE, metric="hellinger")
    assert tree.cut(k=4).value_counts(sort=False).tolist() == [7, 5, 6, 6]
    ax = tree.plot(k=4).axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == list(CORE.index)
    assert ax.yaxis_inverted()


def test_profiles_and_the_heat_map_use_the_original_values():
    w = cl.heat_map(pd.DataFrame({"x": [0, 10, 2], "kind": list("aba")}), k=2, standardize=True)
    assert w.profile.to_numpy().tolist() == [[2, 1, "a"], [1, 10, "b"]]
    assert w.scene.picture.panels["heat"].values.tolist() == [[0, 2, 10]]
    w.operate("k", 1)
    assert w.scene.picture.panels["means"].values.tolist() == [[4]]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.Categorical(list("abc"), ordered=True), [0.5, 1, 0.5]),  # as R's daisy
        (pd.Categorical(list("abc")), [1, 1, 1]),
        (pd.to_datetime(["2020-01-01", "2020-01-02", "2024-01-01"]), [1 / 1461, 1, 1460 / 1461]),
        (pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-05"]).date, [0.25, 1, 0.75]),
        (pd.to_timedelta([1, 2, 5], "h"), [0.25, 1, 0.75]),
        ([False, False, True], [0, 1, 1]),  # two falses match
    ],
)
def test_gower_follows_an_order_where_there_is_one(column, expected):
    table = pd.DataFrame({"x": [0, 1, 2], "other": column})
    both = (np.array([0.5, 1, 0.5]) + expected) / 2
    assert cl.distances(table, "gower").condensed == pytest.approx(both)
    if expected != [1, 1, 1]:  # a widget takes labels that never repeat for names
        assert cl.explore(table, metric="gower").distances.condensed == pytest.approx(both)


def test_a_cores_exports_keep_its_levels_in_order():
    tree = cl.coniss(CORE, metric="hellinger")
    assert tree.to_hclust().order.tolist() == list(range(1, 25))
    assert hierarchy.leaves_list(tree.to_scipy()).tolist() == list(range(24))


def test_cosine_equals_scipy_and_refuses_a_row_with_no_direction():
    table = np.random.default_rng(0).normal(size=(12, 5))
    assert cl.distances(table, "cosine").condensed == pytest.approx(pdist(table, "cosine"))
    assert cl.distances([[1, 2], [3, 6]], "cosine").condensed.tolist() == [0]
    with pytest.raises(cl.InputError, match="all zeros"):
        cl.distances([[0, 0], [1, 2], [3, 1]], "cosine")


def test_noise_alone_has_no_indicators():
    with pytest.raises(cl.InputError, match="Every observation is noise"):
        cl.indicators({"oak": [4, 2, 0], "elm": [0, 1, 5]}, [-1, -1, -1])
