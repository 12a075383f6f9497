import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.cluster import hierarchy

import clusterlab as cl
from clusterlab.trees.cophenetic import joining_merges
from tests.reference import METHODS, same_partition, tied_tables

FIVE, TWENTY = cl.datasets.five_trilobites(), cl.datasets.trilobites()


@pytest.mark.parametrize(
    ("method", "r", "greatest", "first_long"),
    [
        ("single", 0.883, [1, 1, 1, 2, 3], 3),
        ("complete", 0.783, [1, 1, 1, 2, 2], 3),
        ("average", 0.910, [1, 1, 1, 1, 2], 3),
        ("weighted", 0.908, [1, 1, 1, 2, 3], 3),
    ],
)
def test_macleods_five_genera(method, r, greatest, first_long):
    tree = cl.linkage(FIVE, method)
    assert round(tree.cophenetic_correlation, 3) == r
    assert tree.cut(rule="greatest_gap").tolist() == greatest
    assert tree.cut(rule="first_long_gap").max() == first_long


def test_macleods_twenty_genera():
    tree = cl.linkage(TWENTY)
    assert tree.cut(rule="greatest_gap").max() == tree.cut(rule="first_long_gap").max() == 2
    groups = tree.cut(k=3)
    large = ["Calymene", "Ptychoparia", "Rhenops", "Toxochasmops", "Zacanthoides"]
    assert list(groups[groups == 2].index) == large
    assert list(groups[groups == 3].index) == ["Trimerus"]
    chained = [step.right for step in cl.linkage(TWENTY, "single").steps[-3:]]
    assert chained == [("Rhenops",), ("Ptychoparia",), ("Trimerus",)]


def test_trimerus_is_an_outlier_in_size_not_shape():
    for standardize, ratio in [(False, 2.15), (True, 2.28)]:
        heights = cl.linkage(TWENTY, standardize=standardize).heights
        assert round(heights[-1] / heights[-2], 2) == ratio
    assert "Trimerus" in cl.linkage(TWENTY, transform="shape").steps[1].right


def test_a_line_keeps_merges_at_its_own_height():
    assert cl.linkage([0, 1, 3, 7], "single").cut(height=2).tolist() == [1, 1, 1, 2]
    assert cl.linkage([0.1, 0.4, 2], "single").cut(height=0.3).tolist() == [1, 1, 2]


def test_an_inversion():
    tree = cl.linkage([(0, 0), (10, 0), (5, 9)], "centroid")
    assert tree.heights == pytest.approx([10, 9])
    assert tree.inversions.tolist() == [1]
    assert tree.cut(k=2).tolist() == [1, 1, 2]
    assert tree.cut(height=9.5).tolist() == [1, 2, 3]


def test_rounding_is_neither_gap_nor_inversion():
    tree = cl.linkage(np.arange(30) * 0.1, "single")
    assert len(tree.inversions) == 0
    with pytest.raises(cl.InputError, match="no gap"):
        tree.cut(rule="greatest_gap")


@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        ({"k": 0}, "from 1 to 4"),
        ({"k": 5}, "from 1 to 4"),
        ({"k": 2.5}, "whole number"),
        ({"height": float("nan")}, "must be a number"),
        ({"height": "2"}, "must be a number"),
        ({"rule": "greatest"}, "Did you mean 'greatest_gap'"),
        ({}, "exactly one"),
        ({"k": 2, "height": 1}, "exactly one"),
    ],
)
def test_bad_cuts(cut, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.linkage([0, 1, 3, 7]).cut(**cut)


@pytest.mark.parametrize("method", METHODS)
@given(tied_tables)
def test_cuts_on_tied_data(method, table):
    tree = cl.linkage(table, method)
    for k in range(1, len(table) + 1):
        assert tree.cut(k=k).unique().tolist() == list(range(1, k + 1))
    for height in tree.heights:
        expected = hierarchy.fcluster(tree.to_scipy(), height * (1 + 1e-10), "distance")
        assert same_partition(tree.cut(height=height), expected)


def test_joining_merges_agree_with_cophenetic_distances():
    tree = cl.linkage(TWENTY, "centroid")
    merges = joining_merges(tree._tree, *np.triu_indices(20, 1))
    np.testing.assert_array_equal(tree.heights[merges], hierarchy.cophenet(tree.to_scipy()))


def test_r_is_undefined_without_variation():
    assert np.isnan(cl.linkage([1, 2]).cophenetic_correlation)
    assert "undefined" in repr(cl.linkage([3, 3, 3]))


def test_hclust_order_is_that_of_r():
    # hclust(dist(five), "average")$order in R 4.2.2
    assert cl.linkage(FIVE).to_hclust().order.tolist() == [5, 4, 2, 1, 3]


def test_newick_quotes_names_and_halves_heights():
    table = pd.Series([0, 2, 10], ["a b", "O'Hara_1", "c"])
    assert cl.linkage(table, "single").to_newick() == "(('a b':1,'O''Hara_1':1):3,c:4);"


def test_newick_holds_every_name_once():
    assert sorted(re.findall(r"[A-Z][a-z]+", cl.linkage(TWENTY).to_newick())) == list(TWENTY.index)


def test_results_are_immutable_and_apart_from_their_input():
    table = np.array([[0.0], [1], [5]])
    tree = cl.linkage(table)
    table[0] = 99
    assert tree.distances.points.values[0, 0] == 0
    with pytest.raises(ValueError, match="read-only"):
        tree.heights[0] = 0
    with pytest.raises(AttributeError):
        tree.method = "ward"


def test_groups_line_up_with_the_table():
    table = pd.DataFrame({"x": [0, 1, 9]}, index=[7, 3, 5])
    assert table.groupby(cl.linkage(table).cut(k=2)).x.mean().tolist() == [0.5, 9]


def test_the_core_loads_no_graphics():
    code = (
        "import sys, clusterlab as cl; cl.linkage([0, 1, 3]).cut(k=2);"
        "print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"
    )
