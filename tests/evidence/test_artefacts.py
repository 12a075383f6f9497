"""Clusters that are only the values of one column, or that come from repeated rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.evidence.assess.wording import advice_sentences, artefact_sentences
from scripts.calibrate import advice, claims, tables_of
from scripts.simulations import ARTEFACTS, FEW_VALUED
from tests.reference import same_partition

FILES = Path(__file__).parents[1] / "data" / "inputs" / "other-fields"
ROUNDED = "apart in one rounded variable"


def numbers_in(name, **options):
    return pd.read_csv(FILES / f"{name}.csv", **options).select_dtypes("number")


def measurements(n=120, apart=0, seed=0):
    """One cluster, or two that take turns down the table."""
    values = np.random.default_rng(seed).normal(size=(n, 3)) + apart * (np.arange(n) % 2)[:, None]
    return pd.DataFrame(values, columns=list("xyz"))


def codes(values, n=120, seed=1):
    return np.random.default_rng(seed).choice(values, n)


@pytest.mark.parametrize("standardize", [None, True, False])
@pytest.mark.parametrize(
    ("name", "header", "column", "shows_when_standardized"),
    [
        ("wage_brackets", 0, "wage", False),
        ("region_codes_and_years", 0, "kode_wilayah", False),
        ("class_column_no_headings", None, 4, True),
    ],
)
def test_the_values_of_a_column_are_not_clusters(
    name, header, column, shows_when_standardized, standardize
):
    verdict = cl.assess(numbers_in(name, header=header), standardize=standardize)
    assert not verdict.has_groups
    # The columns share no scale, so by default only the standardized values are tested.
    if shows_when_standardized == (standardize is not False):
        assert verdict.label_columns == (column,)
        assert f"only the values of the column {column!r}" in str(verdict)


@pytest.mark.parametrize("standardize", [None, True, False])
def test_the_rows_of_one_customer_are_counted_once(standardize):
    table = numbers_in("repeated_customers", index_col="CustomerID")
    verdict = cl.assess(table, standardize=standardize)
    assert (verdict.has_groups, verdict.repeated_rows) == (False, len(table) - 20)
    assert "268 of the 288 rows repeat another row, except in the column 'Quantity'" in str(verdict)
    assert verdict.groups.index.equals(table.index)
    assert verdict.plot().axes


@pytest.mark.parametrize("standardize", [None, True, False])
@pytest.mark.parametrize("name", ["party_codes", "shop_regions"])
def test_codes_make_no_clusters(name, standardize):
    assert not cl.assess(numbers_in(name, index_col=0), standardize=standardize).has_groups


@pytest.mark.parametrize("n", [120, 1500])
def test_the_corrected_verdict_is_that_of_the_table_without_the_column(n):
    plain = measurements(n, apart=8)
    table = plain.assign(wage=codes([100, 200, 900], n))
    verdict, expected = cl.assess(table), cl.assess(plain)
    assert (verdict.label_columns, verdict.k, verdict.p_value) == (("wage",), 2, expected.p_value)
    assert verdict.groups.tolist() == expected.groups.tolist()
    assert np.array_equal(verdict.distances.condensed, expected.distances.condensed)
    assert "left out the column 'wage'" in verdict.grouping.words
    assert verdict.plot().axes
    for new in (table[:9], plain[:9], table[:9].to_numpy(), plain[:9].to_numpy()):
        assert verdict.predict(new).tolist() == verdict.groups[:9].tolist()


def test_a_code_is_found_within_a_cluster():
    table = measurements(apart=500).assign(site=codes([0, 40]))
    verdict = cl.assess(table, standardize=False)
    assert (verdict.label_columns, verdict.nesting) == (("site",), (1, 2))


def test_combinations_of_two_columns_name_both_in_any_order():
    table = measurements().assign(site=codes([10, 11, 70]), year=codes([1990, 2020], seed=2))
    for arranged in (table, table.iloc[::-1, ::-1]):
        verdict = cl.assess(arranged, standardize=False)
        assert (verdict.has_groups, set(verdict.label_columns)) == (False, {"site", "year"})


def test_a_column_that_follows_from_the_code_goes_with_it():
    code = codes([10, 40, 90])
    verdict = cl.assess(measurements().assign(code=code, area=code**2))
    assert (verdict.has_groups, set(verdict.label_columns)) == (False, {"code", "area"})


def test_a_label_in_a_mixed_table():
    table = measurements().assign(town=codes(["Ayr", "Ely", "Rye"]), code=codes([10, 50, 90]))
    table.loc[3, "x"] = np.nan
    verdict = cl.assess(table, metric="gower")
    assert (verdict.has_groups, verdict.label_columns) == (False, ("town", "code"))


def test_distances_that_know_their_table_are_checked():
    d = cl.distances(measurements().assign(wage=codes([100, 200, 900])))
    for each in (d, d.take(np.arange(100)[::-1])):
        verdict = cl.assess(each)
        assert (verdict.has_groups, verdict.label_columns) == (False, ("wage",))
        assert verdict.groups.index.equals(each.names)


def test_a_table_of_one_column_of_codes():
    verdict = cl.assess(pd.DataFrame({"code": codes([10, 11, 12, 50, 51, 90])}))
    assert (verdict.kind, verdict.label_columns) == ("too_few", ("code",))
    assert "no other column" in str(verdict)
    assert verdict.plot().axes


def test_a_table_of_two_columns_of_codes():
    table = pd.DataFrame({"site": codes([10, 11, 70]), "year": codes([1990, 2020], seed=2)})
    verdict = cl.assess(table)
    assert (verdict.kind, set(verdict.label_columns)) == ("too_few", {"site", "year"})
    assert verdict.predict(table).tolist() == verdict.groups.tolist()


def test_a_metric_of_your_own_is_given_every_column():
    table = measurements(40).assign(wage=codes([100, 900], 40))
    assert cl.assess(table, metric=lambda a, b: abs(a - b)[[0, 3]].sum()).label_columns == ()


@pytest.mark.parametrize("copies", [8, 30])
def test_true_clusters_are_found_among_repeated_rows(copies):
    table = measurements(40, apart=10).loc[np.arange(40).repeat(copies)]
    verdict = cl.assess(table)
    assert verdict.repeated_rows == len(table) - 40
    assert same_partition(verdict.groups, table.index % 2)
    assert verdict.predict(table).tolist() == verdict.groups.tolist()
    assert len(verdict.distances) == 40


def test_a_label_that_agrees_with_true_clusters_changes_nothing():
    verdict = cl.assess(measurements(apart=8).assign(species=10 * (np.arange(120) % 2)))
    assert (verdict.k, verdict.label_columns, verdict.repeated_rows) == (2, (), 0)
    assert artefact_sentences(verdict._evidence) == advice_sentences(verdict._evidence) == []


def test_counts_that_are_equal_by_coincidence_are_not_repeats():
    counts = np.random.default_rng(0).poisson(np.where(np.arange(300) % 2, 2, 30), (2, 300)).T
    assert pd.DataFrame(counts).duplicated().mean() > 1 / 3
    verdict = cl.assess(counts)
    assert (verdict.k, verdict.repeated_rows) == (2, 0)


def test_a_small_calibration():
    assert np.mean([claims(kind, 96, 2) for kind in ARTEFACTS]) <= 0.1
    assert np.mean([claims(kind, 60, 2) for kind in FEW_VALUED if kind != ROUNDED]) >= 0.85


def test_clusters_in_one_rounded_variable_are_not_an_artefact():
    # That variable is on a scale of its own, so its raw values have to be asked for.
    tables = tables_of(FEW_VALUED[ROUNDED], ROUNDED, 60, 2, series=1)
    assert [cl.assess(table, standardize=False).k for table in tables] == [2, 2]


def test_the_correlation_distance_is_suggested_when_it_finds_clusters():
    table = numbers_in("daily_returns")
    verdict, followed = cl.assess(table), cl.assess(table, metric="correlation")
    assert (verdict.has_groups, verdict.suggested_metric) == (False, "correlation")
    [sentence] = advice_sentences(verdict._evidence)
    assert sentence in str(verdict)
    assert (followed.k, followed.suggested_metric) == (3, None)


@pytest.mark.parametrize("kind", ["normal", "random walks"])
def test_the_correlation_distance_is_not_suggested_for_noise(kind):
    assert advice(kind, 40, 5) == 0
