"""Units and constant columns do not change the verdict, and its words name what it used."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.evidence.assess.monte_carlo import MonteCarloTest
from clusterlab.evidence.assess.wording import artefact_sentences, outlier_sentences
from clusterlab.tables.variables import share_a_scale

FILES = Path(__file__).parents[1] / "data" / "inputs" / "verdict"


def numbers_in(name):
    return pd.read_csv(FILES / f"{name}.csv").select_dtypes("number")


def awkward_table(random):
    """Clusters near the limit of what is found, with ties, and sometimes a code or a mistake."""
    rows, width = random.integers(24, 60), random.integers(2, 6)
    apart = random.uniform(0, 6) * (np.arange(rows) % 2)[:, None]
    table = pd.DataFrame((20 + apart + random.normal(size=(rows, width))).round(random.integers(3)))
    if random.random() < 0.5:
        table[width] = random.choice([[0, 1], [10, 50], [1, 2, 9]][random.integers(3)], rows)
    if random.random() < 0.3:
        table.iloc[0, 0] *= 10
    return table.add_prefix("v")


def in_other_units(table, random):
    while share_a_scale(changed := table * 10 ** random.uniform(-3, 3, table.shape[1])):
        pass
    return changed


def answer(verdict):
    facts = verdict.kind, verdict.k, verdict.p_value, verdict.label_columns, verdict.doubtful
    return *facts, verdict.groups.tolist(), verdict.stability.to_dict(), verdict.suggested_metric


@pytest.mark.parametrize(
    ("columns", "shared"),
    [
        ({"x": [0, 3], "y": [5, 6]}, True),
        ({"x": [0, 4], "y": [5, 6]}, False),
        ({"x": [0, 1], "y": [0, 1], "tiny": [0, 0.001]}, True),
        ({"x": [0, 900], "y": [0, 1], "z": [0, 1]}, False),
        ({"x_mm": [0, 900], "y (mm)": [0, 1]}, True),
        ({"x_mm": [0, 1], "y_g": [0, 1]}, False),
        ({"x_mm": [0, 900], "y": [0, 1]}, False),
        ({"x_mm": [0, 900], "y_mm": [0, 1], "same_g": [7, 7], "name": ["a", "b"]}, True),
        ({"x": [0, 1, np.nan], "y": [np.nan, 0, 900]}, False),
        ({"x": [1, 1]}, True),
    ],
)
def test_which_variables_share_a_scale(columns, shared):
    assert share_a_scale(pd.DataFrame(columns)) is shared


@pytest.mark.parametrize("seed", range(24))
def test_without_a_shared_scale_a_change_of_unit_changes_nothing(seed):
    random = np.random.default_rng(seed)
    table, metric = awkward_table(random), [None, None, "manhattan", "gower"][seed % 4]
    one, other = (cl.assess(in_other_units(table, random), metric=metric) for _ in range(2))
    assert answer(one) == answer(other)


@pytest.mark.parametrize("seed", range(24))
def test_a_constant_column_changes_nothing(seed):
    random = np.random.default_rng(seed)
    table = awkward_table(random)
    wider = table.copy()
    wider.insert(int(random.integers(table.shape[1])), "same_kg", random.choice([0, 0.1, 2024]))
    ways = [
        cl.assess,
        lambda data: cl.assess(data, standardize=False),
        lambda data: cl.assess(data, standardize=True, transform="sqrt"),
        lambda data: cl.assess(data, metric="manhattan"),
        lambda data: cl.assess(data, metric="gower"),
        lambda data: cl.assess(cl.distances(data, standardize=True)),
    ]
    assess = ways[seed % len(ways)]
    assert answer(assess(wider)) == answer(assess(table))


def test_a_species_counts_unless_it_was_never_seen():
    counts = pd.DataFrame(np.random.default_rng(0).poisson(5, (30, 4)), columns=list("abcd"))
    verdict = cl.assess(counts.assign(never=0, always=1), metric="bray_curtis")
    assert "5 variables: a, b, c, d and always" in str(verdict)


def test_new_rows_may_have_the_constant_column():
    table = cl.datasets.simulated("blobs")[["x", "y"]].assign(legs=2)[["legs", "x", "y"]]
    verdict = cl.assess(table)
    for new in (table, table.to_numpy(), table[["y", "x"]]):
        assert verdict.predict(new).tolist() == verdict.groups.tolist()


def test_the_penguins_in_kilograms():
    penguins = cl.datasets.penguins().drop(columns="species")
    converted = pd.DataFrame(penguins.to_numpy() / [1, 1, 10, 1000], penguins.index)
    assert answer(cl.assess(converted)) == answer(cl.assess(penguins))


def test_two_columns_in_milligrams_make_no_clusters():
    grams, milligrams = (cl.assess(numbers_in(f"two_big_units_{unit}")) for unit in ("g", "mg"))
    assert (grams.kind, answer(grams)) == ("none", answer(milligrams))


def test_a_random_seed_makes_no_clusters():
    survey = numbers_in("survey_with_random_seed").drop(columns="id")
    agrees = survey.filter(like="Q1").mean(axis=1) > 3
    assert cl.agreement(cl.assess(survey).groups, agrees).adjusted_rand == 1


def test_one_mistake_does_not_hide_another():
    verdict = cl.assess(numbers_in("masked_typo"))
    [sentence] = outlier_sentences(verdict._evidence)
    assert "#9 (flipper = 5000) and #14 (flipper = −132)" in sentence
    assert sentence in str(verdict)


def test_no_value_is_blamed_if_only_the_combination_is_unusual():
    along = np.linspace(-2, 2, 60)[:, None]
    table = along + np.random.default_rng(1).normal(0, 0.05, (60, 2))
    table[0] = 2, -2
    assert "not a cluster: #0. It" in outlier_sentences(cl.assess(table)._evidence)[0]


def test_copied_and_constant_columns_are_named():
    constant, copied = artefact_sentences(
        cl.assess(numbers_in("copied_and_constant_columns"))._evidence
    )
    assert constant.startswith("The column 'constant' does not vary")
    assert copied.startswith("The columns 'temp' and 'temp_copy' are the same")


def test_many_variables_are_counted():
    words = str(cl.assess(numbers_in("two_big_units_g")))
    assert "14 variables: salt, protein," in words
    assert "vit3 and 3 more." in words


@pytest.mark.parametrize("seed", range(3))
def test_two_small_distant_clusters_are_stable(seed):
    table = np.random.default_rng(seed).normal(size=(14, 2)) + 50 * (np.arange(14) % 2)[:, None]
    verdict = cl.assess(table)
    assert verdict.stability["sample"].min() > 0.9
    assert "not found again" not in str(verdict)


def test_a_small_cluster_beside_a_large_one_is_stable():
    words = str(cl.assess(numbers_in("stable_but_not_found_again")))
    assert "Clusters 1 and 2 are found again after every change" in words


def test_how_sure_the_clusters_are_is_said_in_one_place(monkeypatch):
    close = MonteCarloTest(0.04, np.ones(2), np.ones((19, 2)))
    monkeypatch.setattr("clusterlab.evidence.assess.examination.monte_carlo_test", lambda *_: close)
    lines = str(cl.assess(numbers_in("stable_but_not_found_again"))).splitlines()
    [line] = [line for line in lines if "found again" in line or "borderline" in line]
    assert "But the evidence is borderline" in line


def test_clusters_with_a_shallow_valley_are_called_fragile_once():
    table = np.random.default_rng(2).normal(size=(120, 2))
    table[::-2, 0] += 4.2
    verdict = cl.assess(table, standardize=False)
    assert verdict.stability["sample"].max() < 0.75
    assert str(verdict).count("fragile") == 1
