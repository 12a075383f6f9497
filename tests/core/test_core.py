import ast
import sys

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import clusterlab as cl
from clusterlab.arrays import LESSON_SIZED
from clusterlab.core import kmeans, linkage
from clusterlab.partitions import fast_kmeans
from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.fast_search import agglomerate_large
from tests.reference import ROOT, tied_tables


def test_it_is_short_and_needs_only_numpy():
    sources = [path.read_text(encoding="utf-8") for path in ROOT.glob("clusterlab/core/*.py")]
    assert sum(source.count("\n") for source in sources) <= 400
    imported = {
        (getattr(node, "module", None) or node.names[0].name).split(".")[0]
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    assert imported - sys.stdlib_module_names == {"numpy"}


@pytest.mark.parametrize(
    ("module", "loop", "work"),
    [
        (linkage, "agglomerate", cl.linkage),
        (kmeans, "kmeans", lambda table: cl.kmeans(table, 3, restarts=1)),
    ],
)
def test_it_is_what_runs_for_the_largest_table_in_the_lessons(module, loop, work, monkeypatch):
    calls, real = [], getattr(module, loop)
    monkeypatch.setattr(module, loop, lambda *arguments: calls.append(1) or real(*arguments))
    work(cl.datasets.penguins().iloc[:, 1:])
    assert calls == [1]


def merges(search, table, method):
    matrix = squareform(pdist(table, "sqeuclidean" if method.squared else "euclidean"))
    return [
        (list(m.groups[m.a]), list(m.groups[m.b]), m.height, m.tied)
        for m in search(matrix, method.rule)
    ]


@pytest.mark.parametrize("method", LINKAGES.values(), ids=LINKAGES)
@given(tied_tables)
def test_the_fast_search_makes_the_same_merges(method, table):
    assert merges(agglomerate_large, table, method) == merges(linkage.agglomerate, table, method)


@pytest.mark.parametrize("method", LINKAGES)
def test_a_large_tied_tree_and_its_steps_are_those_of_the_core(method, monkeypatch):
    table = np.random.default_rng(0).integers(9, size=(LESSON_SIZED + 1, 3)) / 10
    fast = cl.linkage(table, method)
    matrix = fast.steps[380].matrix
    monkeypatch.setattr("clusterlab.trees.fast_search.LESSON_SIZED", len(table))
    plain = cl.linkage(table, method)
    np.testing.assert_array_equal(fast.to_scipy(), plain.to_scipy())
    np.testing.assert_array_equal(fast.tied, plain.tied)
    assert matrix.equals(plain.steps[380].matrix)


def assert_single_linkage_is_the_cores(table, metric="euclidean"):
    plain = cl.linkage(table, "single", metric=metric)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("clusterlab.trees.fast_search.LESSON_SIZED", 0)
        fast = cl.linkage(table, "single", metric=metric)
    np.testing.assert_array_equal(fast.children, plain.children)
    np.testing.assert_array_equal(fast.heights, plain.heights)
    np.testing.assert_array_equal(fast.tied, plain.tied)


@given(tied_tables)
def test_fast_single_linkage_breaks_ties_as_the_core_does(table):
    assert_single_linkage_is_the_cores(table)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("values", [3, 12, 40, 300, 10**9])
def test_fast_single_linkage_is_the_cores_with_many_ties_or_none(values, metric):
    for variables in (1, 2, 3):
        table = np.random.default_rng(values).integers(values, size=(120, variables)) / 10
        assert_single_linkage_is_the_cores(table, metric)


@pytest.mark.parametrize("values", [5, 40, 10**9])
@pytest.mark.parametrize("neighbours", [1, 5, 20])
def test_a_fast_density_tree_is_the_cores(values, neighbours, monkeypatch):
    table = np.random.default_rng(values).integers(values, size=(150, 2)) / 10
    plain = cl.density(table, neighbours)
    monkeypatch.setattr("clusterlab.trees.fast_search.LESSON_SIZED", 0)
    fast = cl.density(table, neighbours)
    np.testing.assert_array_equal(fast.children, plain.children)
    np.testing.assert_array_equal(fast.heights, plain.heights)
    assert fast.steps[100].matrix.equals(plain.steps[100].matrix)


def test_single_linkage_is_the_cores_when_each_height_ties_only_with_the_next():
    gaps = 1 + 0.7 * linkage.ROUNDING * np.array([4, 2, 0, 3, 1, 5])
    assert_single_linkage_is_the_cores(np.cumsum([0, *gaps]))


def assert_same_steps(table, seeds):
    for fast, plain in zip(
        fast_kmeans.kmeans_large(table, seeds), kmeans.kmeans(table, seeds), strict=True
    ):
        assert (fast.kind, fast.groups.tolist()) == (plain.kind, plain.groups.tolist())
        np.testing.assert_allclose(fast.centres, plain.centres, atol=1e-12)


@given(tied_tables, st.integers(1, 5), st.integers(0, 99))
def test_fast_kmeans_takes_the_same_steps_through_ties_and_empty_groups(table, k, seed):
    assume(k <= len(np.unique(table, axis=0)))
    assert_same_steps(table, np.random.default_rng(seed).integers(7, size=(k, table.shape[1])) / 10)


@pytest.mark.parametrize("seed", range(6))
def test_fast_kmeans_takes_the_same_steps_on_long_runs(seed, monkeypatch):
    monkeypatch.setattr(fast_kmeans, "BLOCK", 128)
    random = np.random.default_rng(seed)
    table = random.normal(size=(700, 1 + seed % 3)).round(1 + seed % 2)
    assert_same_steps(table, 2 * random.normal(size=(6, table.shape[1])))
