"""What SciPy, polars and scikit-learn hand over is used rightly, or refused with the remedy."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

import clusterlab as cl

LABELS = np.arange(30) % 3
X = np.random.default_rng(0).normal(size=(30, 3)) + 6 * np.eye(3)[LABELS]
TABLE = pd.DataFrame(X, columns=list("xyz"))
SHUFFLED = TABLE.sample(frac=1, random_state=0)
SHUFFLED_LABELS = LABELS[SHUFFLED.index]


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "correlation"])
@pytest.mark.parametrize("rows", [4, 30])
def test_condensed_distances_are_refused(metric, rows):
    with pytest.raises(cl.InputError, match=r"from_square\(squareform"):
        cl.linkage(pdist(X[:rows], metric))


def test_the_remedies_for_condensed_distances_work():
    tree = cl.linkage(cl.Distances.from_square(squareform(pdist(X))), "average")
    assert tree.heights == pytest.approx(hierarchy.linkage(X, "average")[:, 2])
    assert len(cl.linkage(pdist(X).reshape(-1, 1))) == 435


def test_one_variable_is_not_taken_for_distances():
    for values in (np.random.default_rng(0).random(435), np.array([1.0, 2, 3, 10, 11, 12])):
        assert len(cl.linkage(values)) == len(values)


@pytest.mark.parametrize("function", [cl.linkage, cl.assess, lambda data: cl.kmeans(data, 2)])
def test_a_linkage_matrix_and_a_sparse_matrix_are_refused(function):
    with pytest.raises(cl.InputError, match="linkage matrix"):
        function(hierarchy.linkage(X))
    with pytest.raises(cl.InputError, match="toarray"):
        function(sparse.csr_matrix(X))


def test_sparse_new_rows_are_refused():
    with pytest.raises(cl.InputError, match="toarray"):
        cl.kmeans(X, 3).predict(sparse.csr_array(X))


@pytest.mark.parametrize("function", [cl.silhouette, cl.permanova])
@pytest.mark.parametrize(
    ("table", "labels"),
    [
        (SHUFFLED, pd.Series(SHUFFLED_LABELS)),
        (SHUFFLED.to_numpy(), pd.Series(SHUFFLED_LABELS, SHUFFLED.index)),
    ],
)
def test_labels_that_may_go_by_name_or_by_position_are_refused(function, table, labels):
    with pytest.raises(cl.InputError, match="unclear which label"):
        function(table, labels)


def test_labels_that_can_only_go_one_way_are_matched():
    by_position = pd.Series(SHUFFLED_LABELS).to_numpy()
    by_name = pd.Series(LABELS).loc[SHUFFLED.index]
    ours = cl.linkage(TABLE).cut(3)
    for labels in (by_position, by_name, ours):
        assert cl.silhouette(SHUFFLED, labels).mean() == pytest.approx(silhouette_score(X, LABELS))


def test_agreement_asks_unless_both_clusterings_name_their_rows():
    ours, shuffled = cl.linkage(TABLE).cut(3), cl.linkage(SHUFFLED).cut(3)
    assert cl.agreement(ours, shuffled).adjusted_rand == 1
    assert cl.agreement(shuffled, ours).adjusted_rand == 1
    for pair in [(shuffled, pd.Series(SHUFFLED_LABELS)), (pd.Series(SHUFFLED_LABELS), shuffled)]:
        with pytest.raises(cl.InputError, match="unclear which label"):
            cl.agreement(*pair)


@pytest.mark.parametrize("function", [cl.assess, lambda data: cl.kmeans(data, 3)])
def test_a_polars_frame_keeps_its_headings(function):
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame(TABLE.to_dict("list"))
    fit = function(frame)
    assert fit.predict(frame.select("z", "x", "y")).tolist() == fit.groups.tolist()
    assert fit.groups.nunique() == 3
