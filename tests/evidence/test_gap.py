import numpy as np
import pytest

import clusterlab as cl

PENGUINS = cl.datasets.penguins().drop(columns="species")
BLOBS = cl.datasets.simulated("blobs")[["x", "y"]]

# From cluster 2.1.4: clusGap(scale(x), Ward's cutree, K.max = 6, B = 400, d.power = 2).
R_LOG_W = [6.52503, 5.64200, 5.27739, 5.06155, 4.79134, 4.70135]  # its W is half of the WCSS
R_GAP = [0.58071, 1.05267, 1.23902, 1.29419, 1.42936, 1.39966]
R_ERROR = [0.03052, 0.03903, 0.03584, 0.03670, 0.03530, 0.03522]


def test_it_equals_rs_clusgap():
    found = cl.gap_statistic(PENGUINS, max_k=6, references=400, standardize=True)
    curve = found.curve
    assert (curve.log_wcss - np.log(2)).tolist() == pytest.approx(R_LOG_W, abs=1e-5)
    # Each side has its own random numbers, whose standard error is 0.002.
    assert curve.gap.tolist() == pytest.approx(R_GAP, abs=0.009)
    assert curve.standard_error.tolist() == pytest.approx(R_ERROR, abs=0.006)
    assert found.k == 5


@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_random_numbers_are_one_cluster(method):
    found = cl.gap_statistic(cl.datasets.noise(90, 3), method, max_k=4, references=20)
    assert found.k == 1
    assert "too early" not in str(found)


def test_it_says_when_the_rule_stops_below_a_far_higher_gap():
    # Two clusters fit three blobs in a triangle hardly better than one does.
    found = cl.gap_statistic(BLOBS, "kmeans", max_k=4, references=20)
    assert (found.k, cl.gap_statistic(BLOBS).k) == (1, 3)
    assert "clearly higher at k = 3" in str(found)


def test_repeated_rows_limit_k():
    found = cl.gap_statistic([0, 0, 1, 1, 9, 9])
    assert found.curve.index.tolist() == [1, 2]
    assert np.isfinite(found.curve).all(axis=None)
    assert len(found.plot().axes) == 2
    with pytest.raises(cl.InputError, match="three different rows"):
        cl.gap_statistic([0, 0, 1, 1])


@pytest.mark.parametrize("method", ["ward", "kmeans"])
def test_the_elbow_plot_shows_the_sum_of_squares(method):
    w = cl.how_many(BLOBS, method)
    for k in (1, 2, 5):
        w.k = k
        by_hand = ((BLOBS - BLOBS.groupby(w.groups).transform("mean")) ** 2).sum().sum()
        assert w.within_ss[k] == pytest.approx(by_hand)
        assert w.scene.picture.panels["elbow"].points[k - 1] == pytest.approx([k, by_hand])
