import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import clusterlab as cl
from tests.reference import R_TABLES, R


@pytest.mark.parametrize(("name", "scaling"), R_TABLES)
def test_indices_equal_r(name, scaling):
    table, scaled = getattr(cl.datasets, name)(), scaling != "raw"
    d = cl.distances(table, standardize=scaled)
    for tree in R[name][scaling]["trees"].values():
        for cut in tree["cuts"].values():
            groups, expected = cut["groups"], pytest.approx(cut["calinski_harabasz"])
            assert cl.calinski_harabasz(table, groups, standardize=scaled) == expected
            assert cl.calinski_harabasz(d, groups) == expected
            assert cl.dunn(d, groups) == pytest.approx(cut["dunn"])
            assert cl.silhouette(d, groups).mean() == pytest.approx(cut["silhouette"])


def test_silhouettes_by_hand():
    assert cl.silhouette([0, 1, 10], ["a", "a", "b"]).tolist() == pytest.approx([0.9, 8 / 9, 0])


@pytest.mark.parametrize("index", [cl.calinski_harabasz, cl.dunn, cl.silhouette])
@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ([1, 1, 1], "undefined"),
        ([1, 2, 3], "undefined"),
        ([1, 2], "each of the 3"),
        ([1, None, 2], "no label"),
    ],
)
def test_undefined(index, groups, cause):
    with pytest.raises(cl.InputError, match=cause):
        index([0, 1, 10], groups)


@pytest.mark.parametrize("index", [cl.calinski_harabasz, cl.dunn])
def test_infinite(index):
    assert index([0.1, 0.1, 0.1, 0.7, 0.7], [1, 1, 1, 2, 2]) == np.inf


def test_groups_are_matched_by_name():
    table = cl.datasets.trilobites()
    groups = cl.linkage(table).cut(k=3)
    assert cl.dunn(table, groups[::-1]) == cl.dunn(table, groups)
    assert cl.agreement(groups, groups[::-1]).adjusted_rand == 1


@pytest.mark.parametrize("seed", range(5))
def test_adjusted_rand_equals_scikit_learn(seed):
    a, b = np.random.default_rng(seed).integers(seed + 1, size=(2, 30))
    assert cl.agreement(a, b).adjusted_rand == pytest.approx(adjusted_rand_score(a, b))


@pytest.mark.parametrize(("standardize", "expected"), [(False, 0.38), (True, 0.92)])
def test_wards_penguins(standardize, expected):
    penguins = cl.datasets.penguins()
    groups = cl.linkage(penguins.iloc[:, 1:], "ward", standardize=standardize).cut(k=3)
    match = cl.agreement(groups, penguins.species)
    assert round(match.adjusted_rand, 2) == expected
    assert match.table.sum().tolist() == [151, 68, 123]


def test_named_groups_are_never_matched_by_position():
    table = cl.datasets.trilobites()
    groups = cl.linkage(table).cut(k=3)
    with pytest.raises(cl.InputError, match="do not match"):
        cl.calinski_harabasz(table.reset_index(drop=True), groups.sort_values())
    assert round(cl.calinski_harabasz(table, groups.reset_index(drop=True)), 2) == 36.73


def test_a_stray_name_is_passed_over_or_named():
    table = cl.datasets.trilobites()
    groups = cl.linkage(table).cut(k=3)
    more = pd.concat([groups[::-1], pd.Series({"Stray": 1})])
    assert cl.agreement(groups, more).adjusted_rand == 1
    assert (cl.explore(table, known=more).scene.picture.known.codes + 1).tolist() == groups.tolist()
    with pytest.raises(cl.InputError, match="none for 'Stray'"):
        cl.agreement(more, groups)


@pytest.mark.parametrize("index", [cl.calinski_harabasz, cl.dunn])
def test_noise_is_left_out_wherever_the_labels_have_been(index, tmp_path):
    table = cl.datasets.simulated("strays")[["x", "y"]]
    groups = cl.density(table).cut(height=0.9)
    in_clusters = (groups != -1).to_numpy()
    expected = index(table[in_clusters], list(groups[in_clusters]))
    groups.to_csv(tmp_path / "labels.csv")
    from_a_file = pd.read_csv(tmp_path / "labels.csv", index_col=0).group
    from_zero = np.where(in_clusters, groups - 1, -1)
    for labels in (groups, table.assign(g=groups).g, list(groups), from_a_file, from_zero):
        assert index(table, labels) == pytest.approx(expected)
