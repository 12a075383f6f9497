import pytest

import clusterlab as cl

FIVE = cl.datasets.five_trilobites()


def shares(w, panel):
    return w.scene.picture.panels[panel].values.round().tolist()


def test_the_distance_view_takes_a_distance_apart():
    w = cl.measure(FIVE)
    w.operate("select", "matrix", [0], [2])
    assert w.status == "Acaste to Phacops: 6.29 mm"
    assert w.scene.working[0] == "body_length: (23.14 − 27.23)² = 16.73"
    assert (shares(w, "pair"), shares(w, "all")) == ([42, 8, 49], [87, 8, 5])
    w.operate("metric", "manhattan")
    assert w.status == "Acaste to Phacops: 10.3 mm"
    assert shares(w, "all")[0] == 63
    w.operate("metric", "sqeuclidean")
    w.operate("standardize", True)
    assert shares(w, "all") == [33, 33, 33]
    w.operate("transform", "shape")
    assert eval(w.code, {"cl": cl, "table": FIVE}).condensed == pytest.approx(w.distances.condensed)


def test_the_distortion_view_follows_a_pair():
    w = cl.show_distortion(FIVE, "single", pair=("Acaste", "Trimerus"))
    assert "observed 71.39, in the tree 34.78" in w.status
    w.operate("select", "tree", [3], [])
    assert w.selection == w.pair == ("Trimerus", "Rhenops")
    w.operate("method", "average")
    assert "observed 34.78, in the tree 58.08" in w.status


@pytest.mark.parametrize("pair", [("Acaste", "Nobody"), ("Acaste", "Acaste"), "Acaste"])
def test_bad_pairs(pair):
    with pytest.raises(cl.InputError, match=r"Nobody|two different"):
        cl.measure(FIVE, pair=pair)
