import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clusterlab as cl
from clusterlab.evidence.assess import null_models
from clusterlab.evidence.assess.monte_carlo import MonteCarloTest
from clusterlab.evidence.bootstrap import RESAMPLED
from clusterlab.notices import listener
from clusterlab.plots.layouts.evidence import verdict_picture
from clusterlab.trees.hierarchy import Method
from scripts.calibrate import GROUP_SHAPES, claims, splits, strong_support
from scripts.simulations import CURVED, GROUPED, SMALL, STRUCTURELESS
from tests.reference import same_partition

TWENTY = cl.datasets.trilobites()


def simulated(kind):
    return cl.datasets.simulated(kind)[["x", "y"]]


def test_a_small_calibration():
    assert np.mean([claims(kind, n, 1) for kind in STRUCTURELESS for n in (20, 90)]) <= 0.05
    assert np.mean([claims(kind, 90, 3) for kind in CURVED]) <= 0.15
    assert np.mean([claims(kind, n, 5) for kind, (_, n) in SMALL.items()]) >= 0.8
    assert np.mean([claims(kind, 90, 3) for kind in GROUPED if "quarter" not in kind]) >= 0.8


def test_the_gentoos_stand_apart():
    penguins = cl.datasets.penguins()
    verdict = cl.assess(penguins.drop(columns="species"))
    assert (verdict.has_groups, verdict.p_value) == (True, 0.01)
    assert cl.agreement(verdict.groups, penguins.species == "Gentoo").adjusted_rand == 1
    assert "scaling" not in verdict.stability  # grams and millimetres cannot be compared


def test_trimerus_is_an_outlier_among_too_few():
    verdict = cl.assess(TWENTY)
    assert (verdict.has_groups, verdict.outliers) == (False, ("Trimerus",))
    assert "too few observations to tell" in str(verdict)
    assert str(verdict) == str(cl.assess(TWENTY))


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (simulated("arc"), "looks like a gradient"),
        (np.arange(60)[:, None] + cl.datasets.noise(60), "looks like a gradient"),
        (cl.datasets.noise(90, seed=1), "No separate clusters were found"),
        (np.ones((30, 2)), "identical"),
        ([1, 2], "too few"),
        (simulated("blobs").assign(legs=2), "evidence of 3 clusters"),
    ],
)
def test_each_answer_has_words_and_a_figure(table, words):
    verdict = cl.assess(table)
    assert words in str(verdict)
    assert verdict.plot().axes


def test_a_small_distant_clump_is_a_group():
    apart = np.arange(66) >= 60
    verdict = cl.assess(np.random.default_rng(0).normal(size=(66, 3)) + 20 * apart[:, None])
    assert verdict.groups.tolist() == (1 + apart).tolist()


@pytest.mark.parametrize("kind", ["blobs", "long", "unequal", "rings"])
def test_groups_of_any_shape_or_size_with_doubt_only_at_the_border(kind):
    table = cl.datasets.simulated(kind)
    verdict = cl.assess(table[["x", "y"]])
    assert cl.agreement(verdict.groups, table.made_as).adjusted_rand > 0.85
    assert len(verdict.doubtful) <= 3


def test_twenty_groups_and_groups_within_groups():
    random, truth = np.random.default_rng(0), np.arange(300) % 20
    centres = np.column_stack([9 * (truth % 2) + 100 * (truth // 10), 9 * (truth % 10 // 2)])
    verdict = cl.assess(centres + random.normal(size=(300, 2)))
    assert (verdict.k, cl.agreement(verdict.groups, truth).adjusted_rand > 0.97) == (20, True)


def test_a_second_look_parts_what_the_first_cannot_see():
    random, truth = np.random.default_rng(0), np.arange(150) % 3
    table = random.normal(size=(150, 14)) + 5 * np.outer(truth == 2, np.arange(14) < 4)
    # The first cluster's spread takes all the leading axes, and so hides the gap between the others.
    table[truth == 0] = 400 * table[truth == 0] + 2000
    table[truth > 0, :4] /= 8
    verdict = cl.assess(table)
    assert (verdict.groups.tolist(), verdict.nesting) == ((truth + 1).tolist(), (1, (2, 3)))
    assert "2 main clusters, one of which holds 2" in str(verdict)
    assert any("Within 2+3" in axes.figure.get_suptitle() for axes in verdict.plot().axes)


def test_a_second_look_seldom_splits_one_group():
    assert np.mean([splits(kind, 30, 3) for kind in GROUP_SHAPES]) <= 0.05


@settings(max_examples=12)
@given(st.integers(0, 999), st.sampled_from([None, "manhattan", "gower", "bray_curtis", "given"]))
def test_order_never_matters(seed, metric):
    random = np.random.default_rng(seed)
    # Rounded, so that there are ties; and just far enough apart for a small change to tell.
    values = 9 + random.normal(size=(36, 3)) + 3.5 * (np.arange(36) % 2)[:, None]
    table = pd.DataFrame(values.round(seed % 2), columns=list("xyz")).add_prefix("s", axis=0)
    shuffled = table.iloc[random.permutation(36), random.permutation(3)]

    def verdict(data):
        if metric == "given":
            return cl.assess(cl.Distances.from_square(cl.distances(data).to_frame()))
        return cl.assess(data, metric=metric)

    first, second = verdict(table), verdict(shuffled)
    assert (first.kind, first.p_value) == (second.kind, second.p_value)
    assert same_partition(first.groups, second.groups[table.index])


@pytest.mark.parametrize(
    ("p_value", "said"), [(0.01, False), (0.04, True), (0.07, True), (0.3, False)]
)
def test_a_close_call_is_called_one(p_value, said, monkeypatch):
    result = MonteCarloTest(p_value, np.ones(2), np.ones((19, 2)))
    monkeypatch.setattr(
        "clusterlab.evidence.assess.examination.monte_carlo_test", lambda *given: result
    )
    assert ("borderline" in str(cl.assess(simulated("blobs")))) == said


def test_a_crowded_stretch_of_a_path_is_not_called_a_gradient():
    random = np.random.default_rng(0)
    angles = np.append(random.uniform(0, 1.5, 160), random.uniform(1.5, 3, 40))
    table = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.04, (200, 2))
    assert cl.assess(table).kind in ("unclear", "groups")


@pytest.mark.parametrize(("pair", "named"), [((10, 50), (0,)), ((0, 1), ())])
def test_two_measured_values_leave_a_gap_but_yes_or_no_does_not(pair, named):
    noise = np.random.default_rng(0).normal(size=80)
    verdict = cl.assess(np.column_stack([np.repeat(pair, 40), noise]), standardize=False)
    assert (verdict.has_groups, verdict.label_columns) == (False, named)


def test_touching_groups_are_unclear_and_not_a_gradient():
    random = np.random.default_rng(0)
    centres = 3.6 * np.array([(0, 0), (1, 0), (0.5, 0.87)])[np.arange(300) % 3]
    verdict = cl.assess(centres + random.normal(size=(300, 2)))
    assert verdict.kind == "unclear"
    assert "clusters that touch" in str(verdict)


def test_with_nothing_found_it_says_what_it_could_have_seen_and_what_to_try():
    assert "In a table of about this size, the test usually finds" in str(cl.assess(TWENTY))
    assert "Size dominates" in str(cl.assess(TWENTY))
    assert "Size dominates" not in str(cl.assess(TWENTY, transform="shape"))
    assert "body_mass_g dominates" in str(
        cl.assess(cl.datasets.penguins().iloc[::2, 1:], standardize=False)
    )


def test_units_may_be_stated_or_be_in_the_headings():
    read = cl.read_table(TWENTY.add_suffix("_mm").to_csv())
    assert str(cl.assess(read)).replace("_mm", "") == str(cl.assess(TWENTY))


@pytest.mark.parametrize("kind", ["blobs", "rings", "arc"])
def test_the_valley_drawn_is_the_one_counted(kind):
    verdict = cl.assess(simulated(kind))
    valley, paths = (
        verdict._evidence.examination.weakest_valley,
        verdict_picture(verdict._evidence).panels["valley"].paths,
    )
    for window, count in zip(paths[1:], valley.counts, strict=True):
        left, right = window.points[[0, -1], 0]
        inside = (valley.positions >= left) & (valley.positions < right)
        starts, heights = paths[0].points[1:-1:2].T  # of the bars
        bars = heights[(starts > left - 1e-9) & (starts < right - 1e-9)]
        assert int(window.label) == count == inside.sum() == bars.sum()


def test_a_detection_limit_makes_no_groups():
    tables = (np.random.default_rng(seed).normal(size=(100, 3)).clip(0) + 0.1 for seed in range(5))
    assert not any(cl.assess(table, transform="log").has_groups for table in tables)


@pytest.mark.parametrize("metric", ["manhattan", "gower", lambda a, b: abs(a - b).max()])
def test_any_metric_and_bare_distances_are_tested(metric):
    for table, k in [(simulated("blobs"), 3), (cl.datasets.noise(75, 2), 1)]:
        bare = cl.Distances.from_square(cl.distances(table, metric).to_frame())
        assert cl.assess(table, metric=metric).k == cl.assess(bare).k == k


def test_a_large_table_is_sampled_and_everyone_is_placed():
    table = (
        np.random.default_rng(0).normal(size=(20_000, 2)) + 12 * (np.arange(20_000) % 2)[:, None]
    )
    table[7, 0] = 9999
    verdict = cl.assess(table)
    assert verdict.outliers == (7,)
    assert "sample of 500 of the 20,000" in str(verdict)
    assert cl.agreement(verdict.groups, np.arange(20_000) % 2).adjusted_rand > 0.99


def test_unimodal_fills_a_valley_and_leaves_a_peak_alone():
    assert null_models.unimodal(np.array([0.0, 3, 4, 5, 8])).tolist() == [0, 3, 4, 5, 8]
    assert np.diff(null_models.unimodal(np.array([0.0, 1, 2, 10, 11, 12]))).max() < 4


@pytest.mark.parametrize("method", ["average", "ward", "divisive"])
def test_clear_groups_recur(method):
    result = cl.bootstrap(simulated("blobs"), method, 100, k=3)
    assert result.group_support.min() >= (0.85 if method == "divisive" else 0.95)
    assert len(result.wanderers) <= (method == "divisive")  # its first split can cut into a blob


def test_support_by_hand(monkeypatch):
    # 0 and 2 pair up whenever both are drawn. 5 joins them unless 2 is left out and 9 is in.
    table, ways = (
        pd.Series([0, 2, 5, 9], list("abcd")),
        {"abcd": 24, "abd": 36, "acd": 36, "bcd": 36},
    )
    assert np.isnan(cl.bootstrap(table, "single", 10).support).all()
    monkeypatch.setattr("clusterlab.evidence.bootstrap.SMALLEST_JUDGED", 1)
    result = cl.bootstrap(table, "single", 4000)
    assert result.support[0] == 1
    assert result.support[1] == pytest.approx(1 - ways["acd"] / sum(ways.values()), abs=0.03)


def test_noise_seldom_gets_strong_support():
    assert (
        np.mean([strong_support(f"normal × {p}", n, 4) for n, p in [(20, 3), (20, 30), (60, 5)]])
        <= 0.1
    )


@pytest.mark.parametrize("resample", ["specimens", "variables"])
def test_breaking_ties_is_not_support(resample):
    result = cl.bootstrap(np.ones((30, 6)), k=2, replicates=50, resample=resample)
    assert np.isnan(result.support).all()
    assert "%" not in str(result)
    assert RESAMPLED[resample] in result.plot().axes[0].figure.get_suptitle()


@pytest.mark.parametrize(("metric", "most"), [("correlation", 2), ("hellinger", 2**0.5)])
def test_variables_are_measured_again_from_the_raw_columns(metric, most, monkeypatch):
    largest, quick_merges = [], Method.quick_merges

    def recorded(method, d):
        largest.append(d.condensed.max())
        return quick_merges(method, d)

    monkeypatch.setattr(Method, "quick_merges", recorded)
    cl.bootstrap(
        cl.datasets.noise(12, 6) ** 6 + 0.01, replicates=200, metric=metric, resample="variables"
    )
    assert 0.8 * most < max(largest) <= most + 1e-9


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
