"""Tables with far more columns than rows."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import clusterlab as cl
from clusterlab.evidence.assess.ties import jittered
from scripts.calibrate import claims
from scripts.simulations import WIDE


def test_the_null_models_see_the_same_distances_in_few_columns():
    table = np.random.default_rng(0).lognormal(size=(20, 3000))
    examination = cl.assess(table, standardize=False)._evidence.examination
    assert examination.points.shape[1] < 200
    assert pdist(examination.points) == pytest.approx(examination.inliers.condensed)


@pytest.mark.parametrize("kind", WIDE)
def test_clusters_are_claimed_only_where_there_are_some(kind):
    assert claims(kind, 40, 2) == ("two clusters" in kind)


def test_each_tie_is_spread_over_the_room_in_its_own_column():
    values = np.repeat([[0, 5, 7], [1, 5, np.nan], [9, 5, 27]], 200, axis=0)
    moved = abs(jittered(values, (), np.random.default_rng(0)) - values)
    furthest = moved.reshape(3, 200, 3).max(axis=1)
    expected = [[0.5, 0, 10], [0.5, 0, np.nan], [4, 0, 10]]
    np.testing.assert_allclose(furthest, expected, rtol=0.05)
