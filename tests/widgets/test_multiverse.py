import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.report.dependence import dependence_sentence
from tests.report.test_report import analysis_of

TWENTY = cl.datasets.trilobites()


def test_together_is_the_share_of_the_analyses_whose_own_python_joins_a_pair():
    every = cl.multiverse(TWENTY, k=3)
    found = [eval(code, {"cl": cl, "table": TWENTY}).to_numpy() for code in every.analyses.python]
    assert every.together.to_numpy() == pytest.approx(
        np.mean([g[:, None] == g for g in found], axis=0)
    )
    assert "no evidence of clusters" in every.scene.explanation[0]


def test_the_choice_that_matters_is_the_one_that_was_planted():
    """One variable has two clusters and a tiny spread, so only scaling can bring it out."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "a": 0.02 * np.repeat([-1, 1], 20) + random.normal(0, 0.001, 40),
            "b": random.uniform(-9, 9, 40),
        }
    )
    assert "the scaling matters most" in cl.multiverse(table, k=2).status


@pytest.mark.parametrize(
    ("table", "metrics"),
    [
        (cl.datasets.meadows(), {"Bray-Curtis", "Hellinger", "Jaccard"}),
        (cl.datasets.penguins()[::9], {"Euclidean", "Manhattan"}),
        (cl.datasets.beetles()[["colour", "habitat"]], {"Gower"}),
        (cl.distances(TWENTY), {"Euclidean"}),
    ],
)
def test_the_analyses_suit_the_kind_of_table(table, metrics):
    analyses = cl.multiverse(table, k=2).analyses
    assert set(analyses.metric) == metrics
    assert ("raw" in set(analyses.scaling)) != ("body_mass_g" in getattr(table, "columns", ()))


def test_a_core_keeps_its_order():
    every = cl.multiverse(cl.datasets.pollen_core(), k=4, kind="core")
    assert (set(every.analyses.method), every.groups.is_monotonic_increasing) == ({"CONISS"}, True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cl.multiverse(np.arange(1001.0)), "at most 1,000"),
        (lambda: cl.multiverse([1, 2]), "under three"),
        (lambda: cl.multiverse(TWENTY, without=["Euclidean", "Manhattan"]), "nothing to compare"),
        (lambda: cl.multiverse(cl.distances(TWENTY), kind="core"), "nothing to choose"),
    ],
)
def test_past_the_limit_or_with_nothing_to_choose_it_says_so(call, words):
    with pytest.raises(cl.InputError, match=words):
        call()


def test_the_reports_sentence_counts_the_analyses_that_agree():
    tree = cl.linkage(TWENTY, "ward")
    every = cl.multiverse(TWENTY, k=3)
    found = [eval(code, {"cl": cl, "table": TWENTY}) for code in every.analyses.python]
    alike = sum(cl.agreement(each, tree.cut(3)).adjusted_rand >= 0.9 for each in found)
    assert (
        f"39 other reasonable methods with 3 clusters. {alike - 1} of them"
        in dependence_sentence(analysis_of(TWENTY, tree, 3))
    )


def test_the_grouping_is_that_of_the_groups_on_screen():
    table = cl.datasets.trilobites()[:9]
    w = cl.multiverse(table, without=["single"])
    for analysis in (None, w.analyses.index[0], w.analyses.index[-1]):
        w.analysis = analysis
        assert w.grouping.groups.equals(w.groups)
        assert eval(w.grouping.python, {"cl": cl, "table": table}).groups.equals(w.groups)
        assert w.grouping.predict(table).equals(w.groups)


@pytest.mark.parametrize(
    ("offset", "metrics"), [(0, ["Hellinger", "Euclidean"]), (0.37, ["Euclidean"])]
)
def test_a_cores_values_say_whether_it_holds_counts(offset, metrics):
    core = cl.read_table((cl.datasets.pollen_core() * (1 + offset) + offset).to_csv())
    bare = pd.DataFrame(core.to_dict())
    as_read, stated = cl.multiverse(core, kind="core"), cl.multiverse(bare, kind="core")
    assert as_read.analyses.equals(stated.analyses)
    assert stated.analyses.metric.unique().tolist() == metrics
