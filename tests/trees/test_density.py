import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from sklearn.cluster import DBSCAN

import clusterlab as cl
from clusterlab.plots.panels import NEUTRAL
from tests.reference import tied_tables

STRAYS = cl.datasets.simulated("strays")


def dbscan(table, radius, neighbours):
    fit = DBSCAN(radius, min_samples=neighbours).fit(table)
    labels = np.full(len(table), np.nan)
    labels[fit.core_sample_indices_] = fit.labels_[fit.core_sample_indices_]
    return np.where(np.isnan(labels), -1, pd.factorize(labels)[0] + 1).tolist()


@pytest.mark.parametrize("neighbours", [1, 2, 5, 12])
@pytest.mark.parametrize("n", [60, 450])
def test_a_cut_equals_scikit_learns_core_points(n, neighbours):
    table = np.random.default_rng(n).normal(size=(n, 2))
    tree = cl.density(table, neighbours)
    for radius in np.linspace(0.05, 1.2, 12):
        assert tree.cut(height=radius).tolist() == dbscan(table, radius, neighbours)


@given(tied_tables)
def test_ties_and_duplicates(table):
    neighbours = min(4, len(table))
    for radius in (0.01, 0.1, 0.2, 0.5):
        assert cl.density(table, neighbours).cut(height=radius).tolist() == dbscan(
            table, radius + 1e-9, neighbours
        )


def test_it_finds_the_rings_that_single_linkage_cannot():
    table = STRAYS[["x", "y"]]
    single = cl.linkage(table, "single")
    assert (
        max(cl.agreement(single.cut(k), STRAYS.made_as).adjusted_rand for k in range(1, 30)) < 0.6
    )
    assert cl.agreement(cl.density(table).cut(k=2), STRAYS.made_as).adjusted_rand > 0.9
    with pytest.raises(cl.InputError, match="No radius gives 99"):
        cl.density(table).cut(k=99)


def test_the_explorer_greys_those_in_no_group():
    w = cl.explore(STRAYS, "density", cut_height=0.9)
    assert w.status.startswith("2 clusters at height 0.9 (noise: 7)")
    assert ((w.scene.picture.grouping.colours == NEUTRAL) == (w.groups == -1)).all()
    w.neighbours = 10
    assert w.groups.equals(eval(w.code, {"cl": cl, "table": STRAYS}))
    w.cut_height = 0
    assert (w.k, w.groups.max()) == (0, -1)
    w.method = "average"
    assert w.groups.min() == 1


def test_the_stepper_shows_the_stretched_distances():
    w = cl.step_through([0, 1, 3, 7], "density", neighbours=3)
    assert w.tree.steps[0].matrix.iloc[0].tolist() == [0, 3, 3, 7]
    assert "mutual reachability" in w.scene.explanation[1]


@pytest.mark.parametrize("neighbours", [1, 2, 5])
@pytest.mark.parametrize(
    "table", [cl.datasets.trilobites(), cl.datasets.simulated("strays")[["x", "y"]]]
)
def test_no_two_of_a_few_groups_share_a_colour(table, neighbours):
    tree = cl.density(table, neighbours)
    for height in np.unique(tree.heights)[-30:]:
        colours = tree.cut(height=height).attrs["colours"]
        assert len(colours) > 10 or len({colour % 10 for colour in colours}) == len(colours)


def test_the_number_that_was_asked_for_returns_after_density():
    explorer = cl.explore(cl.datasets.trilobites(), k=3)
    explorer.method = "density"
    assert explorer.k != 3
    explorer.method = "single"
    assert explorer.k == 3


@pytest.mark.parametrize("name", ["cores", "heights"])
def test_its_attributes_cannot_be_replaced(name):
    tree = cl.density([0, 1, 2, 50], neighbours=2)
    with pytest.raises(AttributeError, match="no setter"):
        setattr(tree, name, [])
    assert (tree.cores.tolist(), tree.heights.tolist()) == ([1, 1, 1, 48], [1, 1, 48])
