import numpy as np
import pytest
from hypothesis import given
from scipy.cluster import hierarchy

import clusterlab as cl
from tests.reference import R_TABLES, R, tied_tables


@pytest.mark.parametrize(("name", "scaling"), R_TABLES)
def test_equals_rs_diana(name, scaling):
    expected = R[name][scaling]["trees"]["divisive"]
    tree = cl.divisive(getattr(cl.datasets, name)(), standardize=scaling != "raw")
    # Not the merge table itself: R rebuilds that from the heights, so level splits may swap.
    n, merge = len(tree), np.array(expected["merge"])
    nodes = np.where(merge < 0, -merge - 1, merge + n - 1)
    theirs = np.column_stack([nodes, expected["height"], tree.sizes[n:]])
    np.testing.assert_allclose(tree.cophenetic().condensed, hierarchy.cophenet(theirs))
    assert tree.heights == pytest.approx(expected["height"])
    assert tree.cophenetic_correlation == pytest.approx(expected["cophenetic_r"])
    for k, cut in expected["cuts"].items():
        assert tree.cut(k=int(k)).tolist() == cut["groups"]


@given(tied_tables)
def test_steps_split_the_widest_group_at_its_diameter(table):
    tree = cl.divisive(table)
    assert len(tree.inversions) == 0
    assert len(tree.steps[0].matrix) == len(table)
    for step in tree.steps:
        assert step.height == pytest.approx(step.matrix.max().max())
        assert {move.name for move in step.arithmetic} in (set(step.left), set(step.right))
