import re

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.report.scripts import r_script
from clusterlab.tables.own_functions import TWO_KINDS
from tests.reference import tied_tables
from tests.report.test_report import analysis_of

FIVE, TWENTY = cl.datasets.five_trilobites(), cl.datasets.trilobites()


def largest(a, b):
    return abs(a - b).max()


@pytest.mark.parametrize(
    ("rule", "name"), [(min, "single"), (np.max, "complete"), (np.mean, "average")]
)
@given(tied_tables)
def test_a_rule_gives_the_linkage_that_it_defines(rule, name, table):
    own, ours = cl.linkage(table, rule), cl.linkage(table, name)
    np.testing.assert_allclose(own.to_scipy(), ours.to_scipy())
    assert own.tied.tolist() == ours.tied.tolist()


def test_np_median_is_not_mistaken_for_median_linkage():
    tree = cl.linkage(FIVE, np.median)
    assert tree.heights.round(2).tolist() == [6.29, 10.27, 32.19, 63.07]
    assert (
        repr(tree.steps[1].arithmetic[0]) == "to Rhenops: median of 26.08, 32.19 and 37.46 = 32.19"
    )
    assert cl.linkage(FIVE, np.median, metric="manhattan").method is np.median


def test_a_rule_is_applied_to_lone_pairs_and_asked_only_once():
    calls = []
    tree = cl.linkage([0, 1, 3], lambda d: calls.append(1) or 2 * d.mean())
    assert tree.heights.tolist() == [2, 5]
    assert tree.steps[0].next_matrix.iloc[0, 1] == 5
    assert len(calls) == 4


def test_a_metric_equals_scipys_and_sees_the_scaled_rows():
    scores = (TWENTY - TWENTY.mean()) / TWENTY.std()
    d = cl.distances(TWENTY, largest, standardize=True)
    assert d.condensed == pytest.approx(pdist(scores, "chebyshev"))
    assert d.description == "Your largest distances, standardized"


def test_the_map_and_ward_judge_a_metric_by_its_distances():
    doubled = cl.distances(TWENTY, lambda a, b: 2 * np.linalg.norm(a - b))
    assert cl.pcoa(doubled).eigenvalues[:3] == pytest.approx(4 * cl.pcoa(TWENTY).eigenvalues[:3])
    assert cl.linkage(doubled, "ward").heights == pytest.approx(
        2 * cl.linkage(TWENTY, "ward").heights
    )
    with pytest.raises(cl.InputError, match="needs Euclidean"):
        cl.linkage(TWENTY, "ward", metric=lambda a, b: abs(a - b).sum())


def test_a_metric_may_change_its_arguments_and_round_below_zero():
    def cosine(a, b):
        a /= np.linalg.norm(a)
        return 1 - a @ b / np.linalg.norm(b)

    table = np.vstack([TWENTY, 3 * TWENTY])
    assert cl.distances(table, cosine).condensed == pytest.approx(pdist(table, "cosine"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metric": lambda a, b: a[9]}, "at Acaste and Cheirurus, with IndexError"),
        ({"metric": lambda a, b: (a - b).sum()}, "For Acaste and Cheirurus.* gave -"),
        ({"metric": lambda a, b: abs(a - b)}, "one number"),
        ({"metric": lambda a, b: None}, "return"),
        ({"metric": lambda a, b: np.log(-a[0])}, "gave nan"),
        ({"metric": lambda a, b: a @ b}, "Acaste at .* from itself"),
        ({"metric": lambda a, b: (abs(a - b) / a).sum()}, "from Acaste to Cheirurus, but"),
        ({"method": lambda d: "far"}, "For Acaste and Cheirurus.*'far'"),
        (
            {"method": lambda d: float(d.item())},
            r"at Acaste \+ Phacops and Cheirurus, with ValueError",
        ),
        ({"method": lambda d: np.inf}, "gave inf"),
    ],
)
def test_a_faulty_function_gets_a_message_naming_the_pair(options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.linkage(FIVE, **options)


@pytest.mark.parametrize("options", [{"method": np.median}, {"metric": largest}])
def test_the_size_limit(options):
    with pytest.raises(cl.InputError, match="of your own takes at most 500"):
        cl.linkage(np.arange(501), **options)


@pytest.mark.parametrize("widget", [cl.explore, cl.show_distortion, cl.how_many, cl.heat_map])
def test_widgets_offer_them_by_name_and_can_return_to_them(widget):
    w, expected = (
        widget(TWENTY, np.median, metric=largest),
        cl.linkage(TWENTY, np.median, metric=largest),
    )
    for name, other, title in [
        ("method", "single", "Your median"),
        ("metric", "manhattan", "Your largest"),
    ]:
        w.operate(name, other)
        options = next(control.options for control in w.scene.controls if control.name == name)
        w.operate(name, next(key for key, text in options if text == title))
    assert w.tree.heights == pytest.approx(expected.heights)
    assert "np.median, metric=largest" in w.code


def test_comparing_resampling_and_what_cannot_apply():
    assert cl.compare(TWENTY, np.mean, "average").status.startswith("The trees share 18 of 18")
    stepper = cl.step_through(FIVE, np.median, metric=largest, step=2)
    assert stepper.scene.working[0] == "to Rhenops: median of 24.20, 28.71 and 32.80 = 28.71"
    own, ours = (cl.bootstrap(TWENTY, method, 20) for method in (np.mean, "average"))
    np.testing.assert_array_equal(own.support, ours.support)
    assert "no shares" in cl.measure(FIVE, metric=largest).scene.working[0]
    analysis = analysis_of(FIVE, cl.linkage(FIVE, np.median), 2)
    assert r_script(analysis).count("# R has no such method") == 1


def test_a_rule_in_the_style_of_the_core_is_told_what_it_is_given():
    def single(merge):
        return np.minimum(merge.distances[merge.a], merge.distances[merge.b])

    with pytest.raises(cl.InputError, match=re.escape(TWO_KINDS)):
        cl.linkage([0, 1, 5], single)
