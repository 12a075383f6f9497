import re
import tracemalloc
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import clusterlab as cl
from tests.reference import METHODS, R_TABLES, R, tied_tables

FIVE = cl.datasets.five_trilobites()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "scaling"), R_TABLES)
def test_equals_r(name, scaling, method):
    expected = R[name][scaling]["trees"][method]
    tree = cl.linkage(getattr(cl.datasets, name)(), method, standardize=scaling != "raw")
    assert tree.to_hclust().merge.tolist() == expected["merge"]
    assert tree.heights == pytest.approx(expected["height"])
    assert tree.cophenetic_correlation == pytest.approx(expected["cophenetic_r"])
    for k, cut in expected["cuts"].items():
        assert tree.cut(k=int(k)).tolist() == cut["groups"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", [(2, 1), (30, 1), (200, 3), (60, 50)])
def test_equals_scipy_on_untied_data(method, shape):
    table = np.random.default_rng(1).normal(size=shape)
    tree, expected = cl.linkage(table, method), hierarchy.linkage(table, method)
    np.testing.assert_allclose(tree.to_scipy(), expected)
    np.testing.assert_allclose(tree.cophenetic().condensed, hierarchy.cophenet(expected))
    assert not tree.tied.any()


def by_definition(method, table, a, b):
    """The distance between two clusters, each a {row: weight}, with no update formula."""
    x, y = table[list(a)], table[list(b)]
    u, v = np.array(list(a.values())), np.array(list(b.values()))
    cross, centres = cdist(x, y), np.linalg.norm(x.mean(axis=0) - y.mean(axis=0))
    return {
        "single": cross.min(),
        "complete": cross.max(),
        "average": cross.mean(),
        "weighted": u @ cross @ v,
        "ward": centres * np.sqrt(2 * len(a) * len(b) / (len(a) + len(b))),
        "centroid": centres,
        "median": np.linalg.norm(u @ x - v @ y),
    }[method]


@pytest.mark.parametrize("method", METHODS)
@given(tied_tables)
def test_each_merge_is_the_first_minimum_and_ties_are_marked(method, table):
    groups = {row: {row: 1.0} for row in range(len(table))}
    for step in cl.linkage(table, method).steps:
        apart = {
            (i, j): by_definition(method, table, groups[i], groups[j])
            for i, j in combinations(sorted(groups), 2)
        }
        closest = [pair for pair in apart if apart[pair] < min(apart.values()) + 1e-9]
        i, j = closest[0]
        assert (set(step.left), set(step.right)) == (set(groups[i]), set(groups[j]))
        assert step.height == pytest.approx(apart[i, j], abs=1e-9)
        assert step.tied == (len(closest) > 1)
        groups[i] = {row: weight / 2 for row, weight in (groups[i] | groups.pop(j)).items()}


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("UPGMA", [1, 2.5, 17 / 3]),
        ("wpgma", [1, 2.5, 5.25]),
        ("Ward", [1, 2.886751, 6.940221]),
        ("centroid", [1, 2.5, 5.666667]),
    ],
)
def test_heights_by_hand(method, heights):
    assert cl.linkage([0, 1, 3, 7], method).heights == pytest.approx(heights)


def test_a_step_shows_its_matrix_and_arithmetic():
    step = cl.linkage(FIVE, "average").steps[1]
    assert (step.left, step.right) == (("Acaste", "Phacops"), ("Cheirurus",))
    assert list(step.matrix) == ["Acaste + Phacops", "Cheirurus", "Rhenops", "Trimerus"]
    assert step.matrix.iloc[0, 1] == pytest.approx((13.3231 + 7.2075) / 2, abs=1e-4)
    assert step.arithmetic[0].working == "(2 × 34.82 + 1 × 26.08) / 3 = 31.91"


@pytest.mark.parametrize("method", METHODS)
def test_the_printed_arithmetic_is_true_and_gives_the_next_matrix(method):
    steps = cl.linkage(cl.datasets.trilobites(), method).steps
    for step, following in pairwise(steps):
        assert step.next_matrix.equals(following.matrix)
        for update in step.arithmetic:
            working, sign, answer = re.split(" ([=≈]) ", update.working)
            python = re.sub("[×−²√]", lambda m: SYMBOLS[m[0]], working)
            assert eval(python) == pytest.approx(
                float(answer), abs=0.00501 if sign == "=" else 0.02
            )
            assert {len(each) for each in re.findall(r"\.(\d+)", update.working)} == {2}
            assert update.distance in step.next_matrix.to_numpy()


SYMBOLS = {"×": "*", "−": "-", "²": "**2", "√": "np.sqrt"}


@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
@pytest.mark.parametrize("metric", ["manhattan", "sqeuclidean"])
def test_geometric_rules_refuse_other_distances(method, metric):
    d = cl.distances(cl.datasets.trilobites(), metric)
    for data in (d, cl.Distances.from_square(d.to_frame())):
        with pytest.raises(cl.InputError, match="needs Euclidean"):
            cl.linkage(data, method)


def test_ward_takes_a_rounded_euclidean_matrix():
    typed = cl.Distances.from_square(cl.distances(FIVE).to_frame().round(2))
    expected = cl.linkage(FIVE, "ward").heights
    assert cl.linkage(typed, "ward").heights == pytest.approx(expected, abs=0.02)


def test_options_are_never_ignored_for_distances():
    with pytest.raises(cl.InputError, match="already measured"):
        cl.linkage(cl.distances(FIVE), standardize=True)


def test_a_long_chain_needs_no_recursion_and_under_two_matrices():
    n = 1500
    tracemalloc.start()
    tree = cl.linkage(np.arange(n) ** 1.5, "single")
    assert len(tree.steps[-1].left) == n - 1
    assert tree.to_newick().count("(") == len(tree.to_hclust().merge) == n - 1
    assert 0 < tree.cophenetic_correlation < 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 8 * n**2


def test_a_method_that_exists_is_not_called_unknown():
    with pytest.raises(cl.InputError, match=r"'density' cannot be used here.*cl\.density"):
        cl.linkage([0, 1, 5], "density")
