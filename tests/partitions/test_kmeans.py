import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given

import clusterlab as cl
from clusterlab.partitions.initialization import STARTS
from tests.reference import R, same_partition, tied_tables

TWENTY = cl.datasets.trilobites()


def scatter(values, groups):
    residuals = values - values.groupby(groups).transform("mean")
    return (residuals.T @ residuals).to_numpy()


@pytest.mark.parametrize("expected", R["lloyd"])
def test_equals_rs_lloyd(expected):
    for start in (expected["seed_rows"], TWENTY.loc[expected["seed_rows"]].to_numpy()):
        fit = cl.kmeans(TWENTY, 3, start=start)
        assert same_partition(fit.groups, expected["groups"])
        assert fit.within_ss == pytest.approx(expected["within_ss"])
        centres = np.array(expected["centres"])[np.array(expected["groups"]) - 1]
        np.testing.assert_allclose(fit.centres.loc[fit.groups], centres)


@pytest.mark.parametrize("start", STARTS)
def test_restarts_reach_both_exhaustive_optima(start):
    trace, wilks = (cl.kmeans(TWENTY, 3, c, start, restarts=200) for c in ("trace", "wilks"))
    assert trace.within_ss == pytest.approx(1129.589, abs=1e-3)
    assert wilks.wilks_lambda == pytest.approx(0.0408468, abs=1e-7)
    assert list(wilks.groups[wilks.groups == 3].index) == ["Ptychoparia", "Rhenops", "Trimerus"]
    assert trace.outcomes.runs.sum() == 200
    assert trace.outcomes.trace.is_monotonic_increasing


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("criterion", ["trace", "determinant", "wilks"])
def test_the_criterion_never_rises_and_is_what_it_says(criterion, start):
    for seed in range(5):
        fit = cl.kmeans(TWENTY, 4, criterion, start, restarts=1, seed=seed)
        values = np.array([step.value for step in fit.steps if not np.isnan(step.value)])
        assert (np.diff(values) <= 1e-9 * values[1:]).all()
        w, t = scatter(TWENTY, fit.groups), scatter(TWENTY, [0] * 20)
        det = np.linalg.det(w)
        expected = {"trace": w.trace(), "determinant": det, "wilks": det / np.linalg.det(t)}
        assert values[-1] == pytest.approx(expected[criterion])
        assert fit.steps[-1].groups.equals(fit.groups)


def test_no_single_move_improves_a_determinant_fit():
    groups = cl.kmeans(TWENTY, 3, "determinant", restarts=1).groups
    best = np.linalg.det(scatter(TWENTY, groups))
    for name in groups.index:
        for group in (1, 2, 3):
            moved = groups.mask(groups.index == name, group)
            assert np.linalg.det(scatter(TWENTY, moved)) >= best * (1 - 1e-9)


def test_accretion_places_one_specimen_at_a_time():
    steps = cl.kmeans(TWENTY, 3, start="accretion").steps
    assert [(step.groups > 0).sum() for step in steps[:19]] == [0, *range(3, 21)]


def test_an_empty_group_is_reseeded():
    fit = cl.kmeans([0, 1, 10, 11], 3, start=[0, 1, 100])
    assert (fit.groups.max(), fit.within_ss) == (3, 0.5)
    assert [step.kind for step in fit.steps[:4]] == ["seed", "assign", "reseed", "move"]


@pytest.mark.parametrize("start", STARTS)
@given(tied_tables)
def test_duplicates_still_give_k_groups(start, table):
    k = min(3, len(np.unique(table, axis=0)))
    assume(k > 1)
    fit = cl.kmeans(table, k, start=start, restarts=2)
    assert (fit.groups.nunique(), fit.notes) == (k, ())


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ([1, 1, 1, 8, 8], {}, "2 distinct rows"),
        (TWENTY, {"start": ["Acaste"]}, "names of 3 observations"),
        (TWENTY, {"start": np.ones((3, 2))}, "rows of 3"),
        (TWENTY, {"start": "kmeans"}, "Did you mean"),
        (TWENTY, {"seed": -1}, "seed must be"),
        (TWENTY.assign(eyes=2), {"criterion": "wilks"}, "singular: eyes does not vary"),
        (TWENTY.assign(all=TWENTY.sum(axis=1)), {"criterion": "wilks"}, "follows exactly"),
        (TWENTY[:5], {"criterion": "determinant"}, "too few for 3 variables"),
        ([0, 0, 5, 5, 9, 9], {"criterion": "wilks"}, "constant within every cluster"),
        (np.arange(2001), {"start": "accretion"}, "at most 2,000"),
        (np.arange(200_001), {}, "at most 200,000"),
    ],
)
def test_refusals(table, options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.kmeans(table, 3, **options)


def test_a_large_table_and_its_history_take_a_few_tables_of_memory():
    table = np.random.default_rng(0).normal(size=(100_000, 10)) * np.arange(1, 11)
    tracemalloc.start()
    fit = cl.kmeans(table, 4, restarts=1)
    assert len(fit.steps) > 40
    assert fit.steps[20].groups.nunique() == 4
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * table.nbytes


def test_the_determinant_of_shape_has_one_dimension_fewer():
    fit = cl.kmeans(TWENTY, 3, "determinant", transform="shape")
    ratios = fit.points.to_frame()
    assert fit.value == pytest.approx(np.linalg.eigvalsh(scatter(ratios, fit.groups))[1:].prod())
    two = ratios.iloc[:, :2]  # the third follows from these
    within, total = (np.linalg.det(scatter(two, groups)) for groups in (fit.groups, [0] * 20))
    assert fit.wilks_lambda == pytest.approx(within / total)


def screened_and_not(table, k, monkeypatch, **options):
    plain = cl.kmeans(table, k, **options)
    monkeypatch.setattr("clusterlab.partitions.kmeans.MAX_ROWS_UNSCREENED", 0)
    return cl.kmeans(table, k, **options), plain


def test_screening_the_starts_finds_as_good_an_optimum(monkeypatch):
    random = np.random.default_rng(0)
    table = 3 * random.normal(size=(6, 4))[np.arange(3000) % 6] + random.normal(size=(3000, 4))
    fit, plain = screened_and_not(table, 6, monkeypatch, start="specimens")
    assert fit.within_ss == pytest.approx(plain.within_ss, rel=1e-5)
    assert fit.outcomes.trace[0] == pytest.approx(scatter(pd.DataFrame(table), fit.groups).trace())
    assert fit.outcomes.sizes[0] == tuple(fit.groups.value_counts().sort_index())
    as_good = plain.outcomes.trace < plain.within_ss * (1 + 1e-5)
    assert fit.outcomes.runs[0] == plain.outcomes.runs[as_good].sum()
    assert fit.outcomes.runs.sum() == 10
    assert fit.steps[-1].groups.equals(fit.groups)
    assert not fit.steps[-1].moved


def test_a_screening_that_our_own_run_does_not_confirm_is_not_used(monkeypatch):
    monkeypatch.setattr("clusterlab.partitions.kmeans.nearly_converged", lambda *_: (0.0, ()))
    fit, plain = screened_and_not(TWENTY, 3, monkeypatch)
    assert fit.outcomes.equals(plain.outcomes)


def test_a_small_table_does_not_load_scikit_learn():
    code = "import sys, clusterlab as cl; cl.kmeans(range(1000), 3); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_small_clusters_are_found_beside_a_huge_value():
    table = [*np.repeat([0, 1, 2], 200), 1e12]
    fit = cl.kmeans(table, 4, restarts=1)
    assert (fit.within_ss, len(np.unique(fit._run.seeds))) == (0, 4)
