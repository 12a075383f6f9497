import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.evidence import decoys
from clusterlab.progress import listener
from scripts.calibrate import claims
from scripts.simulations import CURVED, GROUPED, STRUCTURELESS

TWENTY = cl.datasets.trilobites()


def simulated(kind):
    return cl.datasets.simulated(kind)[["x", "y"]]


def test_a_small_calibration():
    assert np.mean([claims(kind, n, 1) for kind in STRUCTURELESS for n in (20, 90)]) <= 0.1
    assert np.mean([claims(kind, 90, 3) for kind in CURVED]) <= 0.2
    assert np.mean([claims(kind, 90, 3) for kind in GROUPED if "quarter" not in kind]) >= 0.8


def test_the_gentoos_stand_apart():
    penguins = cl.datasets.penguins()
    verdict = cl.assess(penguins.drop(columns="species"))
    assert (verdict.has_groups, verdict.p_value) == (True, 0.01)
    assert cl.agreement(verdict.groups, penguins.species == "Gentoo").adjusted_rand == 1
    assert verdict.stability.scaling.tolist() == [0, 0]


def test_trimerus_is_an_outlier_among_too_few():
    verdict = cl.assess(TWENTY)
    assert (verdict.has_groups, verdict.outliers) == (False, ("Trimerus",))
    assert "too few specimens to tell" in str(verdict)
    assert str(verdict) == str(cl.assess(TWENTY))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (simulated("arc"), "a gradient, not groups"),
        (np.arange(60)[:, None] + cl.datasets.noise(60), "a gradient, not groups"),
        (cl.datasets.noise(90), "no evidence of groups"),
        (np.ones((30, 2)), "identical"),
        ([1, 2], "too few"),
        (simulated("blobs").assign(legs=2), "evidence of 3 groups"),
    ],
)
def test_each_answer_has_words_and_a_figure(table, words):
    verdict = cl.assess(table)
    assert words in str(verdict)
    assert verdict.plot().axes


def test_a_small_distant_clump_is_named_and_not_called_a_gradient():
    table = np.random.default_rng(0).normal(size=(65, 3)) + 20 * (np.arange(65) >= 60)[:, None]
    verdict = cl.assess(table)
    assert (verdict.kind, verdict.island) == ("too_few", (60, 61, 62, 63, 64))


def test_a_detection_limit_makes_no_groups():
    tables = (np.random.default_rng(seed).normal(size=(100, 3)).clip(0) + 0.1 for seed in range(5))
    assert not any(cl.assess(table, transform="log").has_groups for table in tables)


def test_bare_distances_get_stability_alone():
    verdict = cl.assess(cl.Distances.from_square(cl.distances(simulated("blobs")).to_frame()))
    assert verdict.has_groups is None
    assert "without their table" in str(verdict)
    assert verdict.stability["sample"].tolist() == [1, 1, 1]


def test_a_large_table_is_sampled_and_everyone_is_placed():
    table = (
        np.random.default_rng(0).normal(size=(20_000, 2)) + 12 * (np.arange(20_000) % 2)[:, None]
    )
    verdict = cl.assess(table)
    assert "sample of 500 of the 20,000" in str(verdict)
    assert cl.agreement(verdict.groups, np.arange(20_000) % 2).adjusted_rand > 0.99


def test_unimodal_fills_a_valley_and_leaves_a_peak_alone():
    assert decoys.unimodal(np.array([0.0, 3, 4, 5, 8])).tolist() == [0, 3, 4, 5, 8]
    assert np.diff(decoys.unimodal(np.array([0.0, 1, 2, 10, 11, 12]))).max() < 4


@pytest.mark.parametrize("method", ["average", "ward", "divisive"])
def test_clear_groups_recur(method):
    result = cl.bootstrap(simulated("blobs"), method, 30, k=3)
    assert result.group_support.min() > 0.9
    assert result.wanderers == ()


def test_support_by_hand():
    # 0 and 2 pair up whenever both are drawn. 5 joins them unless 2 is left out and 9 is in.
    result = cl.bootstrap(pd.Series([0, 2, 5, 9], list("abcd")), "single", 4000)
    ways = {"abcd": 24, "abd": 36, "acd": 36, "bcd": 36}
    assert result.support[0] == 1
    assert result.support[1] == pytest.approx(1 - ways["acd"] / sum(ways.values()), abs=0.03)


def test_resampling_variables():
    table = np.random.default_rng(0).normal(size=(12, 30)) + 3 * (np.arange(12) % 2)[:, None]
    result = cl.bootstrap(table, replicates=50, resample="variables")
    assert result.group_support.tolist() == [1, 1]
    assert np.nanmin(result.support) < 0.7
    with pytest.raises(cl.InputError, match="at least five"):
        cl.bootstrap(TWENTY, resample="variables")


def test_long_work_reports_progress_and_can_be_interrupted():
    shares = []

    def report(task, share):
        shares.append(share)
        if share >= 0.5:
            raise KeyboardInterrupt

    token = listener.set(report)
    with pytest.raises(KeyboardInterrupt):
        cl.bootstrap(TWENTY, replicates=10)
    listener.reset(token)
    assert shares == [0.1, 0.2, 0.3, 0.4, 0.5]
